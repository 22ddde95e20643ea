//! The rigid turn within Newton's direction.
//!
//! A straight step along a turn stretches a body, and the line search would cut a stiff one's step to a
//! fraction of a degree. So the search sees only the deformation, and the step follows the arc.

use glam::{Mat4, Vec4};
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use crate::implicit::NewtonStep;
use crate::ops::sum_matrices;
use crate::stepping::State;

#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// The direction without its rigid motion.
    pub deformation: Buffer<Vec4>,
    arms: Buffer<Vec4>,
    spin: Buffer<Vec4>,
}

impl Turn {
    pub fn new(g: &mut Graph, state: &State) -> Self {
        let [deformation, arms] =
            ["deformation", "arms"].map(|name| g.transient(name, state.masses.len()));
        Self { deformation, arms, spin: g.transient("spin", 1) }
    }

    /// Finds that of a `direction` from the `displacement` so far.
    pub fn find(
        self,
        g: &mut Graph,
        state: &State,
        displacement: Buffer<Vec4>,
        direction: Buffer<Vec4>,
    ) {
        let sums: Buffer<Mat4> =
            sum_matrices(g, kernel("soft_body/turn_sums"), direction.len(), |pass| {
                pass.read("positions", state.positions)
                    .read("displacement", displacement)
                    .read("direction", direction)
                    .read("masses", state.masses)
            });
        g.pass(&kernel("soft_body/split_turn"))
            .read("positions", state.positions)
            .read("displacement", displacement)
            .read("direction", direction)
            .read("sums", sums)
            .write("deformation", self.deformation)
            .write("arms", self.arms)
            .write("spin", self.spin)
            .over(direction.len());
    }

    /// Adds to `displacement` what the straight `step` leaves out.
    pub fn complete(self, g: &mut Graph, step: NewtonStep, displacement: Buffer<Vec4>) {
        g.pass(&kernel("soft_body/complete_turn"))
            .read("search", step.search)
            .read("deformation", self.deformation)
            .read("arms", self.arms)
            .read("spin", self.spin)
            .update("displacement", displacement)
            .over(displacement.len());
    }
}
