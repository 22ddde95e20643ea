//! Edges through triangles, by signed volumes in f64.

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

fn passes_through([p, q]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let volume = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| (b - a).cross(c - a).dot(d - a);
    let around = [volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)];
    volume(a, b, c, p) * volume(a, b, c, q) < 0.0
        && (around.iter().all(|&it| it >= 0.0) || around.iter().all(|&it| it <= 0.0))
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
