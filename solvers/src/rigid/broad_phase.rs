//! The pairs that may touch within a substep.
//!
//! The shared tree has a fixed shape, and loose bodies mix. So its leaves are dealt the bodies
//! afresh from time to time, in their order along a space-filling curve.

use glam::{UVec2, Vec3};
use passflow_core::{Buffer, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::RigidBodies;
use super::joints::Start;
use super::members::Members;
use super::records::{Body, Motion};
use crate::environment::ClockState;
use crate::ops::{Bvh, copy, sort};

/// As in `hilbert.comp`, for three axes.
const KEY_BITS: u32 = 30;
const SUBSTEPS_BETWEEN_SORTS: u32 = 16;
/// Fewer bodies than this are not worth the sort's dispatches.
const LEAST_SORTED: usize = 64;

pub(super) struct BroadPhase {
    tree: Bvh,
    /// The part at each leaf.
    pub order: Buffer<u32>,
    countdown: Buffer<u32>,
    cell_size: f32,
}

impl BroadPhase {
    /// For these `parts` of the bodies that have these `starts`. Each copy has a tree of its own, which is never sorted.
    pub fn new(store: &mut Store, parts: &[UVec2], groups: &[Members], starts: &[Start]) -> Self {
        let copy_of = |part: u32| {
            let body = parts[part as usize].x as usize;
            groups[groups.partition_point(|it| it.bodies.end <= body)].group.copy
        };
        let mut order = Vec::from_iter(0..parts.len() as u32);
        order.sort_by_key(|&it| copy_of(it));
        let copies = Vec::from_iter(order.chunk_by(|&a, &b| copy_of(a) == copy_of(b)));
        let place = |&part: &u32| match copies.len() {
            1 => Vec3::X * part as f32,
            _ => starts[parts[part as usize].x as usize].pose.position,
        };
        let centres = Vec::from_iter(copies.iter().map(|it| Vec::from_iter(it.iter().map(place))));
        Self {
            tree: Bvh::of_forest(store, centres.iter().map(|it| (&it[..], true)), true),
            order: store.upload("bodies at leaves", &order),
            countdown: store.zeroed("substeps until sorting", 1),
            cell_size: groups.iter().map(|it| it.matter.thickness).fold(f32::MAX, f32::min),
        }
    }
}

impl RigidBodies {
    /// Writes each candidate as a leaf, and another leaf or a manifold's key. Returns their count.
    pub(super) fn find_candidates(
        &self,
        g: &mut Graph,
        clock: Buffer<ClockState>,
        (bodies, motions): (Buffer<Body>, Buffer<Motion>),
        deflections: Buffer<u32>,
        candidates: Buffer<UVec2>,
    ) -> Buffer<u32> {
        let (BroadPhase { tree, order, .. }, colliders) =
            (&self.broad_phase, &self.environment.colliders);
        let boxes = g.transient::<glam::Mat4>("boxes", order.len());
        g.pass(&kernel("rigid/bound"))
            .read("clock", clock)
            .read("geometries", self.geometries.geometries)
            .read("parts", self.geometries.parts)
            .read("order", *order)
            .read("bodies", bodies)
            .read("motions", motions)
            .read("deflections", deflections)
            .write("boxes", boxes)
            .over(order.len());
        let count = tree.refit(g, boxes.cast()).find_pairs(g, candidates);
        (colliders.bind(g.pass(&colliders.fit(kernel("rigid/near_colliders")))))
            .read("clock", clock)
            .param("travels", self.environment.colliders.travels.param)
            .read("geometries", self.geometries.geometries)
            .read("parts", self.geometries.parts)
            .read("order", *order)
            .read("bodies", bodies)
            .read("motions", motions)
            .read("deflections", deflections)
            .update("count", count)
            .write("candidates", candidates)
            .over(order.len());
        count
    }

    pub(super) fn sort_when_due(&self, g: &mut Graph) {
        let BroadPhase { order, countdown, cell_size, .. } = self.broad_phase;
        if order.len() < LEAST_SORTED || self.originals.is_some() {
            return;
        }
        g.when("sort leaves", countdown.is_zero(), |g| {
            let [keys, indices] = ["keys", "indices"].map(|name| g.transient(name, order.len()));
            g.pass(&kernel("rigid/hilbert"))
                .read("parts", self.geometries.parts)
                .read("positions", self.positions)
                .write("keys", keys)
                .write("indices", indices)
                .constant("cells_per_metre", 1.0 / cell_size)
                .over(order.len());
            let (_, sorted) = sort(g, keys, indices, KEY_BITS);
            copy(g, sorted, order);
        });
        g.pass(&kernel("rigid/count_down"))
            .update("countdown", countdown)
            .constant("period", SUBSTEPS_BETWEEN_SORTS)
            .over(1);
    }
}
