//! Takes the flat triangles out of a surface, and leaves no gap where they were.

use std::collections::{HashMap, VecDeque};

use glam::Vec3;
use passflow_core::mesh::TriangleMesh;

use super::surface::{Corner, Face};

/// A triangle is flat if its height is under this share of its longest side.
const FLAT: f64 = 1e-5;
/// Flips among slivers could go round for ever, so each that a file has may lead to only so many.
const FLIPS_EACH: usize = 64;

struct Surface<'a> {
    vertices: &'a [Vec3],
    faces: Vec<Option<Face>>,
    /// For each vertex, its faces and perhaps some that were.
    around: HashMap<u32, Vec<usize>>,
    /// The faces that may be flat.
    waiting: VecDeque<usize>,
    /// The face of the file that each is a part of.
    origins: Vec<usize>,
}

/// Returns how many there were. A flat triangle between others joins them, so a *needle* has its short side
/// collapsed, and the face across the long side of a *cap* is split at its middle corner.
pub(super) fn remove(vertices: &[Vec3], faces: &mut Vec<Face>) -> usize {
    let waiting = VecDeque::from_iter((0..faces.len()).filter(|&at| is_flat(vertices, &faces[at])));
    let (count, around) = (waiting.len(), HashMap::new());
    if count == 0 {
        return 0;
    }
    let origins = (0..faces.len()).collect();
    let mut surface =
        Surface { vertices, faces: faces.drain(..).map(Some).collect(), around, waiting, origins };
    (0..surface.faces.len()).for_each(|at| surface.list(at));
    let mut flips = FLIPS_EACH * count;
    while let Some(at) = surface.waiting.pop_front() {
        surface.cancel(at);
        if let Some(face) = surface.faces[at].take_if(|it| is_flat(vertices, it)) {
            surface.close_gap(face.vertices(), flips > 0);
            flips = flips.saturating_sub(1);
        }
    }
    let mut left = Vec::from_iter(surface.origins.into_iter().zip(surface.faces));
    left.sort_by_key(|it| it.0);
    faces.extend(left.into_iter().filter_map(|it| it.1));
    count
}

fn rounding(point: Vec3) -> f64 {
    (2.0 * f32::EPSILON * point.abs().max_element()).into()
}

pub(super) fn is_flat(vertices: &[Vec3], face: &Face) -> bool {
    let points = face.vertices().map(|it| vertices[it as usize]);
    TriangleMesh::is_thinner(points, FLAT, rounding(points[0]))
}

impl Surface<'_> {
    /// Closes the gap that a flat triangle with these `corners` has left.
    fn close_gap(&mut self, [a, b, c]: [u32; 3], may_flip: bool) {
        let mut sides = [[a, b, c], [b, c, a], [c, a, b]];
        sides.sort_by(|x, y| self.distance(x[0], x[1]).total_cmp(&self.distance(y[0], y[1])));
        let [[from, to, tip], _, [first, last, middle]] = sides;
        let least = 2.0 * (FLAT * self.distance(first, last) + rounding(self.vertices[a as usize]));
        let [at_first, at_last] = [first, last].map(|end| !self.along(end, middle).is_empty());
        let (is_needle, is_on_rim) = (
            self.distance(from, to) <= least,
            [from, to].iter().any(|&it| self.along(it, tip).is_empty()),
        );
        if from == to || if is_needle { is_on_rim } else { !at_first && !at_last } {
            return;
        }
        if may_flip && !is_needle {
            let runs_back = |&at: &usize| {
                self.faces[at].is_some_and(|it| {
                    it.vertices().repeat(2).windows(2).any(|it| it == [last, first])
                })
            };
            self.along(first, last)
                .into_iter()
                .max_by_key(runs_back)
                .into_iter()
                .for_each(|at| self.split(at, [first, last], middle));
        } else {
            self.collapse(from.max(to), from.min(to));
        }
    }

    fn split(&mut self, at: usize, ends: [u32; 2], middle: u32) {
        let Some(face) = self.faces[at] else { return };
        let place = |end| face.vertices().iter().position(|&it| it == end).unwrap_or(0);
        let [first, last] = ends.map(place);
        let share = (self.distance(ends[0], middle) / self.distance(ends[0], ends[1])) as f32;
        let uv = face.corners[first].uv.zip(face.corners[last].uv).map(|(a, b)| a.lerp(b, share));
        let half = |replaced: usize| {
            let mut half = face;
            half.corners[replaced] = Corner { vertex: middle, uv };
            half.provenance.leads &= replaced != 0;
            Some(half)
        };
        self.faces[at] = half(last);
        self.faces.push(half(first));
        self.origins.push(self.origins[at]);
        for at in [at, self.faces.len() - 1] {
            self.list(at);
            self.waiting.push_back(at);
        }
    }

    fn collapse(&mut self, gone: u32, kept: u32) {
        for at in self.around.remove(&gone).unwrap_or_default() {
            let corners = self.faces[at].iter_mut().flat_map(|it| &mut it.corners);
            corners.filter(|it| it.vertex == gone).for_each(|it| it.vertex = kept);
            self.around.entry(kept).or_default().push(at);
            self.waiting.push_back(at);
        }
    }

    /// Removes the face `at` together with any that it has been folded onto.
    fn cancel(&mut self, at: usize) {
        let Some([a, b, c]) = self.faces[at].map(|it| it.vertices()) else { return };
        let is_twin = |&other: &usize| {
            other != at
                && self.faces[other]
                    .is_some_and(|it| it.vertices().repeat(2).windows(3).any(|it| it == [c, b, a]))
        };
        if let Some(twin) = self.along(a, b).into_iter().find(is_twin) {
            (self.faces[at], self.faces[twin]) = (None, None);
        }
    }

    /// The faces with three different corners on the edge between two vertices.
    fn along(&self, one: u32, other: u32) -> Vec<usize> {
        let has_both = |it: Face| {
            let corners @ [a, b, c] = it.vertices();
            a != b && b != c && c != a && corners.contains(&one) && corners.contains(&other)
        };
        let fewer =
            [one, other].iter().filter_map(|it| self.around.get(it)).min_by_key(|it| it.len());
        fewer
            .into_iter()
            .flatten()
            .copied()
            .filter(|&at| self.faces[at].is_some_and(has_both))
            .collect()
    }

    fn list(&mut self, at: usize) {
        for vertex in self.faces[at].iter().flat_map(Face::vertices) {
            self.around.entry(vertex).or_default().push(at);
        }
    }

    fn distance(&self, one: u32, other: u32) -> f64 {
        self.vertices[one as usize].as_dvec3().distance(self.vertices[other as usize].as_dvec3())
    }
}
