//! A deformable body's surface, cut into patches that particles push as wholes.

use std::ops::Range;

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};
use passflow_core::{Buffer, Lists, Store, element};
use passflow_graph::PassBuilder;

use crate::deformable::Hull;

/// A patch's side in spacings. A smaller one might have no particle to give it added mass.
const SIDE: f32 = 2.0;
/// One invocation goes through a patch.
const MOST_MEMBERS: usize = 256;

/// As in `patches.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Member {
    vertex: u32,
    share: f32,
}
element!(Member { vertex, share });

pub(super) struct Patches {
    starts: Buffer<u32>,
    members: Buffer<Member>,
    /// The numbers of its first mover, its first vertex and its solid.
    firsts: [usize; 3],
}

impl Patches {
    /// Also returns the points of the `hull` in their order. `masses` are zero for pinned vertices.
    pub fn new(
        store: &mut Store,
        hull: &Hull,
        masses: &[f32],
        spacing: f32,
        firsts: [usize; 3],
    ) -> (Self, Vec<u32>) {
        let vertex = |point: u32| hull.carriers[point as usize].corners.x;
        let mass = |point: u32| masses[vertex(point) as usize];
        let patches = grow(hull, (SIDE * spacing).powi(2), |point| mass(point) > 0.0);
        let mut members = Vec::new();
        for points in patches.iter() {
            let total: f32 = points.iter().map(|&it| mass(it)).sum();
            let share = |it| if total > 0.0 { mass(it) / total } else { 1.0 / points.len() as f32 };
            members
                .extend(points.iter().map(|&it| Member { vertex: vertex(it), share: share(it) }));
        }
        let starts = store.upload("patch starts", &patches.starts);
        (Self { starts, members: store.upload("patch members", &members), firsts }, patches.items)
    }

    /// Its own among all.
    pub fn movers(&self) -> Range<usize> {
        self.firsts[0]..self.firsts[0] + self.len()
    }

    /// Likewise.
    pub fn vertices(&self) -> Range<usize> {
        self.firsts[1]..self.firsts[1] + self.members.len()
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Runs a `pass` whose kernel includes `patches.glsl`.
    pub fn over(&self, pass: PassBuilder) {
        let [mover, vertex, solid] = self.firsts.map(|it| it as u32);
        pass.read("starts", self.starts)
            .read("members", self.members)
            .constant("first_mover", mover)
            .constant("first_vertex", vertex)
            .constant("solid", solid)
            .over(self.len());
    }
}

/// Connected sets of points of about this `area`, none of which mixes free ones with others.
fn grow(hull: &Hull, area: f32, is_free: impl Fn(u32) -> bool) -> Lists<u32> {
    let count = hull.points.len();
    let sides = hull.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let neighbours = Lists::group(count, sides.flat_map(|(a, b)| [(a, b), (b, a)])).sorted_unique();
    let mut areas = vec![0.0; count];
    for corners in &hull.triangles {
        let [a, b, c] = corners.map(|at| hull.points[at as usize]);
        corners.iter().for_each(|&at| areas[at as usize] += (b - a).cross(c - a).length() / 6.0);
    }
    let mut is_taken = vec![false; count];
    let from_seed = |seed: u32| {
        let (mut patch, mut open, mut covered) = (Vec::new(), VecDeque::from([seed]), 0.0);
        while let Some(point) = open.pop_front().filter(|_| patch.len() < MOST_MEMBERS) {
            let at = point as usize;
            let fits = patch.is_empty() || covered + areas[at] / 2.0 < area;
            if fits
                && is_free(point) == is_free(seed)
                && !std::mem::replace(&mut is_taken[at], true)
            {
                patch.push(point);
                covered += areas[at];
                open.extend(&neighbours[at]);
            }
        }
        patch
    };
    (0..count as u32).map(from_seed).filter(|patch| !patch.is_empty()).collect()
}
