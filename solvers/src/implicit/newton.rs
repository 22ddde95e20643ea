//! What Newton's method does with a direction: how far to go along it, and the error left.

use glam::{Vec2, Vec4};
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{Equations, Iterate};
use crate::ops::{self, sum_terms, zeros};

/// The linearisation is rough itself, so solving it more exactly would gain little.
pub(crate) const LINEAR_TOLERANCE: f32 = 0.1;
/// Multigrid needs a handful. This is for the methods that are there to compare with.
pub(crate) const LINEAR_CAP: usize = 1000;

/// The most iterations in a step, by default.
pub(crate) const USUAL_CAP: usize = 40;

/// These reach down to a length of 1/2048. Nearly always the first is enough.
const SEARCH_ROUNDS: usize = 3;

/// The error that a step may leave: `tolerance` times its displacement, or times `least_scale`, in
/// m, if that is more.
#[derive(Clone, Copy)]
pub(crate) struct Accuracy {
    pub tolerance: f32,
    pub least_scale: f32,
}

pub(crate) struct NewtonStep {
    pub direction: Buffer<Vec4>,
    /// As in `vertex_sums.glsl`.
    sums: Buffer<Vec4>,
    /// As in `line_search.glsl`.
    pub search: Buffer<Vec2>,
}

impl NewtonStep {
    pub fn new(
        g: &mut Graph,
        equations: &Equations,
        positions: Buffer<Vec4>,
        iterate: Iterate,
        direction: Buffer<Vec4>,
        accuracy: Accuracy,
    ) -> Self {
        let terms = equations.solver.matrix().kernel("implicit/trial_vertices");
        let terms = terms
            .specialize("TOLERANCE", accuracy.tolerance)
            .specialize("LEAST_SCALE", accuracy.least_scale);
        let sums = sum_terms(g, terms, direction.len(), |pass| {
            pass.read("positions", positions)
                .read("displacement", iterate.displacement)
                .read("direction", direction)
                .read("forces", iterate.forces)
                .read("row_sums", equations.row_sums)
        });
        Self { direction, sums, search: zeros(g, "search", 1) }
    }

    /// Finds how far to go. `remainders` sums, for each trial length, the rise in the elements'
    /// energy less its linear part.
    pub fn search(&self, g: &mut Graph, remainders: impl FnOnce(&mut Graph) -> Buffer<Vec4>) {
        g.repeat_until("line search", SEARCH_ROUNDS, |g| {
            let remainders = remainders(g);
            let (next, found) = (g.transient("search", 1), g.transient::<u32>("found", 1));
            g.pass(&kernel("implicit/choose_length"))
                .read("search", self.search)
                .read("sums", self.sums)
                .read("remainders", remainders)
                .write("next", next)
                .write("found", found)
                .over(1);
            ops::copy(g, next, self.search);
            found.is_nonzero()
        });
    }

    pub fn take(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        g.pass(&kernel("implicit/newton_step"))
            .read("search", self.search)
            .read("direction", self.direction)
            .update("displacement", displacement)
            .over(displacement.len());
    }

    /// The relative error that is left. `last_size` carries the size of this step to the next.
    pub fn error(
        &self,
        g: &mut Graph,
        overlap: Buffer<Vec4>,
        last_size: Buffer<f32>,
    ) -> Buffer<f32> {
        let error = g.transient("error", 1);
        g.pass(&kernel("implicit/newton_error"))
            .read("sums", self.sums)
            .read("search", self.search)
            .read("overlap", overlap)
            .update("last_step", last_size)
            .write("error", error)
            .over(1);
        error
    }
}

/// Shifts a body that has no pins, unless `overlap` says that it touches something, so that its
/// momentum is exact however roughly the step was solved.
pub(crate) fn keep_momentum(
    g: &mut Graph,
    loads: Buffer<Vec4>,
    overlap: Buffer<Vec4>,
    displacement: Buffer<Vec4>,
) {
    let imbalance: Buffer<Vec4> = sum_terms(g, kernel("implicit/imbalance"), loads.len(), |pass| {
        pass.read("loads", loads).read("displacement", displacement)
    });
    g.pass(&kernel("implicit/keep_momentum"))
        .read("overlap", overlap)
        .read("imbalance", imbalance)
        .update("displacement", displacement)
        .over(loads.len());
}
