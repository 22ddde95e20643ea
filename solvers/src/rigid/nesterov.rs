//! More iterations for the deep stacks that the first ones leave unsolved, with Nesterov's acceleration.
//!
//! Gauss-Seidel alone needs iterations as the square of a stack's depth, and with momentum as the depth itself.

use glam::Vec4;
use passflow_core::{Buffer, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::records::Motion;
use super::{RigidBodies, Substep};
use crate::ops::{axpy, fill, zeros};

/// The iterations between two tests of the error.
const ROUND: usize = 10;
const MOST_ROUNDS: usize = 40;

/// Each is described in `nesterov.glsl`.
#[derive(Clone, Copy)]
pub(super) struct Nesterov {
    roots: Buffer<u32>,
    rounds: Buffer<u32>,
    done: Buffer<f32>,
    last_motions: Buffer<Motion>,
    last_impulses: Buffer<[Vec4; 4]>,
}

impl Nesterov {
    pub fn fit(self, kernel: Kernel) -> Kernel {
        kernel.define("NESTEROV", ROUND.to_string())
    }

    pub fn bind(self, pass: PassBuilder) -> PassBuilder {
        pass.read("roots", self.roots)
            .read("rounds", self.rounds)
            .read("done", self.done)
            .update("last_motions", self.last_motions)
            .update("last_impulses", self.last_impulses)
    }
}

impl RigidBodies {
    /// Goes on with a solve of these `motions`, once the stacks have been found.
    pub(super) fn converge(
        &self,
        g: &mut Graph,
        substep: &Substep,
        motions: [Buffer<Motion>; 3],
        is_correction: bool,
    ) {
        if self.settings.shock_propagation == 0.0 || !self.has_free_bodies() {
            return;
        }
        let (&Substep { bodies, manifolds, count, .. }, roots) = (substep, substep.islands.roots);
        let (rounds, done) = (zeros(g, "rounds", self.count()), zeros(g, "rounds done", 1));
        let find_unsolved = |g: &mut Graph, is_after_round: bool| {
            let any_unsolved = zeros::<u32>(g, "any unsolved", 1);
            g.pass(&kernel("rigid/find_unsolved"))
                .read("clock", self.clock.state)
                .read("bodies", bodies)
                .read("motions", motions[2])
                .read("manifolds", manifolds)
                .read("roots", roots)
                .read("structures", substep.structures)
                .read("done", done)
                .update("rounds", rounds)
                .accumulate("any_unsolved", any_unsolved)
                .constant("is_after_round", u32::from(is_after_round))
                .constant("is_correction", u32::from(is_correction))
                .over_count(count, manifolds.len());
            any_unsolved
        };
        let any_unsolved = find_unsolved(g, false);
        g.when("converge", any_unsolved.is_nonzero(), |g| {
            g.pass(&kernel("rigid/drop_residuals"))
                .read("roots", roots)
                .read("rounds", rounds)
                .read("structures", substep.structures)
                .update("velocity_residuals", motions[1])
                .update("motions", motions[2])
                .over(self.count());
            let one = g.transient("one", 1);
            fill(g, one, 1.0);
            let last_motions = zeros(g, "last motions", self.count());
            let last_impulses = zeros(g, "last impulses", manifolds.len());
            let nesterov = Nesterov { roots, rounds, done, last_motions, last_impulses };
            g.repeat_until("round", MOST_ROUNDS, |g| {
                self.relax_free(g, substep, motions, ROUND, Some(nesterov));
                let any_unsolved = find_unsolved(g, true);
                axpy(g, 1.0, one, done);
                any_unsolved.is_zero()
            });
        });
    }
}
