//! Closes the seams at which a file repeats its vertices. Closed parts that touch stay apart.

use std::collections::{HashMap, HashSet};

use glam::{BVec3, IVec3, Vec3};
use passflow_core::mesh::{Sides, bounds, roots};

/// Vertices within this share of the seams' extent are one.
const EQUAL: f32 = 2e-6;
/// Two open edges are one if their ends are within this share of that extent, and within the next of
/// a usual open edge.
const NEAR: [f32; 2] = [1e-4, 0.01];

/// A side of a triangle that has none across it.
#[derive(Clone, Copy)]
struct OpenSide {
    ends: [u32; 2],
    /// The triangle's third corner.
    apex: u32,
}

/// Renumbers the corners of `triangles`, and returns how many vertices that leaves unused.
pub(super) fn weld(vertices: &[Vec3], triangles: &mut [[u32; 3]]) -> usize {
    let open = open_sides(vertices.len(), triangles);
    let ends: Vec<_> =
        open.iter().flat_map(|side| side.ends.map(|at| vertices[at as usize])).collect();
    let mut lengths: Vec<_> = ends.chunks(2).map(|ends| ends[0].distance(ends[1])).collect();
    if lengths.is_empty() {
        return 0;
    }
    let ((low, high), middle) = (bounds(&ends), lengths.len() / 2);
    let equal =
        EQUAL * low.distance(high) + 2.0 * f32::EPSILON * low.abs().max(high.abs()).max_element();
    let usual = *lengths.select_nth_unstable_by(middle, f32::total_cmp).1;
    let near = equal.max((NEAR[0] * low.distance(high)).min(NEAR[1] * usual));

    // The wider tolerance could flatten fine detail, so it must close something that the other does not.
    let (mut joined, left_open) = stitch(&open, &places(vertices, &open, low, equal));
    if left_open > 0 {
        let (wider, still_open) = stitch(&open, &places(vertices, &open, low, near));
        joined = if still_open < left_open { wider } else { joined };
    }
    let stitched = renumber(triangles, &joined);
    // What is still open may be held together at single points.
    stitched
        + renumber(triangles, &places(vertices, &open_sides(vertices.len(), triangles), low, equal))
}

/// Returns how many vertices have `joined` another.
fn renumber(triangles: &mut [[u32; 3]], joined: &[u32]) -> usize {
    triangles.as_flattened_mut().iter_mut().for_each(|at| *at = joined[*at as usize]);
    (0..).zip(joined).filter(|(vertex, kept)| vertex != *kept).count()
}

/// In the order of their triangles.
fn open_sides(vertex_count: usize, triangles: &[[u32; 3]]) -> Vec<OpenSide> {
    let sides = Sides::new(vertex_count, triangles);
    let mut open: Vec<_> =
        sides.edges.iter().filter(|it| it.len() == 1).map(|it| it[0] as usize).collect();
    open.sort_unstable();
    open.into_iter()
        .map(|side| OpenSide { ends: sides.ends[side], apex: triangles[side / 3][side % 3] })
        .collect()
}

/// For each vertex, the first end of an `open` side within `tolerance` of it, if it is such an end itself.
fn places(vertices: &[Vec3], open: &[OpenSide], low: Vec3, tolerance: f32) -> Vec<u32> {
    let mut is_open = vec![false; vertices.len()];
    open.iter().flat_map(|side| side.ends).for_each(|end| is_open[end as usize] = true);
    // A cell is far wider than the tolerance, so most vertices need look in only one.
    let cell = |point: Vec3| ((point - low) / (16.0 * tolerance)).floor().as_ivec3();
    let mut kept = HashMap::<IVec3, Vec<u32>>::new();
    let place = |(vertex, &own): (u32, &Vec3)| {
        if !is_open[vertex as usize] {
            return vertex;
        }
        let (first, last) = (cell(own - tolerance), cell(own + tolerance));
        let corners = (0..8).map(|at| BVec3::new(at & 1 > 0, at & 2 > 0, at & 4 > 0));
        let cells = corners.filter(|&is_last| !(is_last & first.cmpeq(last)).any());
        let mut near =
            cells.filter_map(|is_last| kept.get(&IVec3::select(is_last, last, first))).flatten();
        let found =
            near.find(|&&other| vertices[other as usize].distance(own) <= tolerance).copied();
        found.unwrap_or_else(|| {
            kept.entry(cell(own)).or_default().push(vertex);
            vertex
        })
    };
    (0..).zip(vertices).map(place).collect()
}

/// The vertex that each becomes when open sides in the same `places` are joined in twos. Where parts
/// touch, more than two meet, and those of one part are next to each other in the file. Also returns how
/// many sides stay open.
fn stitch(open: &[OpenSide], places: &[u32]) -> (Vec<u32>, usize) {
    let place = |vertex: u32| places[vertex as usize];
    let in_order = |side: &OpenSide| {
        let [a, b] = side.ends;
        if place(a) < place(b) { [a, b] } else { [b, a] }
    };
    let distinct: HashSet<_> =
        open.iter().map(|side| (in_order(side).map(place), place(side.apex))).collect();
    // A sheet that is drawn from both sides is not two parts.
    if 2 * distinct.len() <= open.len() + open.len() / 10 {
        return (places.to_vec(), 0);
    }
    let mut sides = open.to_vec();
    sides.sort_by_key(|side| in_order(side).map(place));
    let (mut joins, mut left_open) = (Vec::new(), 0);
    for edge in sides.chunk_by(|a, b| in_order(a).map(place) == in_order(b).map(place)) {
        left_open += usize::from(edge.len() == 1);
        for together in edge.chunks(if edge.len() % 2 == 0 { 2 } else { edge.len() }) {
            for pair in together.windows(2) {
                let (first, second) = (in_order(&pair[0]), in_order(&pair[1]));
                joins.extend([[first[0], second[0]], [first[1], second[1]]]);
            }
        }
    }
    (roots(places.len(), joins), left_open)
}
