//! Edges through triangles, in f64.

use std::collections::{BTreeSet, HashMap};

use passflow::glam::{DVec3, IVec3};

/// How many edges pass through a triangle that they share no vertex with.
pub fn crossings(points: &[DVec3], triangles: &[[u32; 3]]) -> usize {
    let at = |vertex: u32| points[vertex as usize];
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: BTreeSet<_> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    let cell = edges.iter().map(|&[a, b]| at(a).distance(at(b))).sum::<f64>() / edges.len() as f64;
    let mut grid = HashMap::<_, Vec<_>>::new();
    for &triangle in triangles {
        cells(&triangle.map(at), cell).for_each(|key| grid.entry(key).or_default().push(triangle));
    }
    let of_edge = |edge: &[u32; 2]| {
        let near = cells(&edge.map(at), cell).filter_map(|key| grid.get(&key)).flatten();
        let apart = near.filter(|face| !edge.iter().any(|end| face.contains(end)));
        apart
            .filter(|face| passes_through(edge.map(at), face.map(at)))
            .collect::<BTreeSet<_>>()
            .len()
    };
    edges.iter().map(of_edge).sum()
}

/// Signed volumes about the edge would be noise where all five points lie in one plane.
fn passes_through([p, q]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    let (from, to) = (normal.dot(p - a), normal.dot(q - a));
    let point = p.lerp(q, from / (from - to));
    let is_within =
        |(start, end): (DVec3, DVec3)| (end - start).cross(point - start).dot(normal) >= 0.0;
    from * to < 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(is_within)
}

fn cells(corners: &[DVec3], size: f64) -> impl Iterator<Item = IVec3> + use<> {
    let keys = corners.iter().map(|corner| (corner / size).floor().as_ivec3());
    let (low, high) =
        (keys.clone().fold(IVec3::MAX, IVec3::min), keys.fold(IVec3::MIN, IVec3::max));
    let layer = move |x| {
        (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
    };
    (low.x..=high.x).flat_map(layer)
}
