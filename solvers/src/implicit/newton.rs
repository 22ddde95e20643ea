//! What Newton's method does with a direction: how far to go along it, and the error left.

use glam::{Vec2, Vec4};
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{Iterate, Unknowns};
use crate::linear::{CgState, Stop};
use crate::ops::{self, partial_sums, sum_lists};

/// The linearisation is rough itself, so solving it more exactly would gain little.
pub(crate) const LINEAR_TOLERANCE: f32 = 0.1;
/// Multigrid needs a handful. This is for the methods that are there to compare with.
const LINEAR_CAP: usize = 1000;

/// The most iterations in a step, by default.
pub(crate) const USUAL_CAP: usize = 40;

/// These reach down to a length of 1/1280. Nearly always the first is enough.
const SEARCH_ROUNDS: usize = 3;

/// The error that a step may leave: `tolerance` times its displacement, or times `least_scale`, in
/// m, if that is more.
#[derive(Clone, Copy)]
pub(crate) struct Accuracy {
    pub tolerance: f32,
    pub least_scale: f32,
    pub linear_tolerance: f32,
    /// As for the linear solver's `Stop`.
    pub least_softness: f32,
    /// The most iterations.
    pub cap: usize,
}

impl Accuracy {
    /// It asks for nothing.
    pub(super) const NONE: Self = Self {
        tolerance: 1.0,
        least_scale: 0.0,
        linear_tolerance: 1.0,
        least_softness: 0.0,
        cap: 1,
    };

    /// For a body that only has to keep up with the others.
    pub const ROUGH: Self =
        Self { tolerance: 0.05, linear_tolerance: LINEAR_TOLERANCE, cap: USUAL_CAP, ..Self::NONE };

    pub(super) fn linear_stop(self) -> Stop {
        Stop::at(self.linear_tolerance, LINEAR_CAP).least_softness(self.least_softness).truncated()
    }

    /// What serves both. Each keeps its own scale.
    pub fn and(self, other: Self) -> Self {
        Self {
            tolerance: self.tolerance.min(other.tolerance),
            linear_tolerance: self.linear_tolerance.min(other.linear_tolerance),
            least_softness: self.least_softness.max(other.least_softness),
            cap: self.cap.max(other.cap),
            ..self
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct NewtonStep {
    pub direction: Buffer<Vec4>,
    /// As in `line_search.glsl`.
    pub search: Buffer<Vec2>,
}

impl NewtonStep {
    /// Terms that sum to the `VertexSums` of `vertex_sums.glsl`.
    pub(super) fn sums(&self, g: &mut Graph, unknowns: Unknowns, iterate: Iterate) -> Buffer<Vec4> {
        let Unknowns { equations, positions, accuracy, conditioning, .. } = unknowns;
        let terms = equations.solver.matrix().kernel("implicit/trial_vertices");
        let terms = if conditioning.is_some() { terms.define("WEIGHTED", "1") } else { terms };
        partial_sums(g, terms, positions.len(), |pass| {
            (conditioning
                .iter()
                .fold(pass, |pass, it| pass.read("energy_weight", it.energy_weight)))
            .read("positions", positions)
            .read("displacement", iterate.displacement)
            .read("direction", self.direction)
            .read("forces", iterate.forces)
            .read("row_sums", equations.row_sums)
            .read("loads", iterate.loads)
            .constant("tolerance", accuracy.tolerance)
            .constant("least_scale", accuracy.least_scale)
        })
    }

    pub(super) fn take(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        g.pass(&kernel("implicit/newton_step"))
            .read("search", self.search)
            .read("direction", self.direction)
            .update("displacement", displacement)
            .over(displacement.len());
    }
}

/// Finds how far to go. `trial` gives the step's vertex sums and, for each trial length, the rise in the
/// elements' energy less its linear part. Returns those sums.
pub(super) fn search(
    g: &mut Graph,
    search: Buffer<Vec2>,
    trial: impl FnOnce(&mut Graph) -> [Buffer<Vec4>; 2],
) -> Buffer<Vec4> {
    let kept = g.transient("vertex sums", 1);
    g.repeat_until("line search", SEARCH_ROUNDS, |g| {
        let ([sums, remainders], found) = (trial(g), g.transient::<u32>("found", 1));
        ops::copy(g, sums, kept);
        g.pass(&kernel("implicit/choose_length"))
            .update("search", search)
            .read("sums", sums)
            .read("remainders", remainders)
            .write("found", found)
            .constant("rounds", SEARCH_ROUNDS as f32)
            .over(1);
        found.is_nonzero()
    });
    kept
}

/// One flag: whether the error will be over the `tolerance`, if contact goes on.
pub(super) fn forecast(
    g: &mut Graph,
    sums: Buffer<Vec4>,
    search: Buffer<Vec2>,
    last_size: Buffer<f32>,
    tolerance: f32,
) -> Buffer<u32> {
    let is_far = g.transient("is far", 1);
    g.pass(&kernel("implicit/forecast"))
        .read("sums", sums)
        .read("search", search)
        .read("last_step", last_size)
        .write("is_far", is_far)
        .constant("tolerance", tolerance)
        .over(1);
    is_far
}

/// The relative error that is left. `last_size` carries the size of this step to the next.
pub(super) fn error(
    g: &mut Graph,
    sums: Buffer<Vec4>,
    search: Buffer<Vec2>,
    solve: Buffer<CgState>,
    overlap: Buffer<Vec4>,
    last_size: Buffer<f32>,
) -> Buffer<f32> {
    let error = g.transient("error", 1);
    g.pass(&kernel("implicit/newton_error"))
        .read("sums", sums)
        .read("search", search)
        .read("solve", solve)
        .read("overlap", overlap)
        .update("last_step", last_size)
        .write("error", error)
        .over(1);
    error
}

/// Shifts bodies that have no pins, unless `overlap` says that they touch a collider, so that their
/// momentum is exact however roughly the step was solved.
pub(crate) fn keep_momentum(
    g: &mut Graph,
    loads: &[Buffer<Vec4>],
    overlap: Buffer<Vec4>,
    displacements: &[Buffer<Vec4>],
) {
    let of_body = |(&loads, &displacement): (&Buffer<Vec4>, _)| {
        partial_sums(g, kernel("implicit/imbalance"), loads.len(), |pass| {
            pass.read("loads", loads).read("displacement", displacement)
        })
    };
    let imbalances: Vec<Buffer<Vec4>> = loads.iter().zip(displacements).map(of_body).collect();
    let imbalance = sum_lists(g, &imbalances);
    for &displacement in displacements {
        g.pass(&kernel("implicit/keep_momentum"))
            .read("overlap", overlap)
            .read("imbalance", imbalance)
            .update("displacement", displacement)
            .over(displacement.len());
    }
}
