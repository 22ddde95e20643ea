//! More iterations for the deep stacks that the first ones leave unsolved, with Nesterov's acceleration.
//!
//! Gauss-Seidel alone needs iterations as the square of a stack's depth, and with momentum as the depth itself.

use glam::{UVec4, Vec4};
use passflow_core::{Buffer, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::records::Motion;
use super::rounds::Rounds;
use super::{RigidBodies, Substep};
use crate::ops::zeros;

/// The iterations between two tests of the error.
const ROUND: usize = 10;
/// `restart.glsl` keeps a round's number in a byte.
const MOST_ROUNDS: usize = 200;

/// Each is described in `nesterov.glsl`.
#[derive(Clone, Copy)]
pub(super) struct Nesterov {
    rounds: Rounds,
    restarts: Buffer<UVec4>,
    last_motions: Buffer<Motion>,
    last_impulses: Buffer<[Vec4; 4]>,
}

impl Nesterov {
    pub fn fit(self, kernel: Kernel) -> Kernel {
        kernel.define("NESTEROV", ROUND.to_string())
    }

    pub fn bind(self, pass: PassBuilder) -> PassBuilder {
        (self.rounds.read(pass))
            .read("restarts", self.restarts)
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
        let &Substep { bodies, manifolds, count, .. } = substep;
        let rounds = Rounds::new(g, substep.islands.roots);
        let restarts = zeros(g, "restarts", self.count());
        let find_unsolved = |g: &mut Graph, any_unsolved: Buffer<u32>, is_after_round: bool| {
            (rounds.ask(g.pass(&kernel("rigid/find_unsolved")), any_unsolved))
                .read("clock", self.clock.state)
                .read("bodies", bodies)
                .read("motions", motions[2])
                .read("manifolds", manifolds)
                .read("structures", substep.structures)
                .update("restarts", restarts)
                .constant("is_after_round", u32::from(is_after_round))
                .constant("is_correction", u32::from(is_correction))
                .over_count(count, manifolds.len());
        };
        let any_unsolved = zeros(g, "any unsolved", 1);
        find_unsolved(g, any_unsolved, false);
        g.when("converge", any_unsolved.is_nonzero(), |g| {
            (rounds.read(g.pass(&kernel("rigid/drop_residuals"))))
                .read("structures", substep.structures)
                .update("velocity_residuals", motions[1])
                .update("motions", motions[2])
                .over(self.count());
            let last_motions = zeros(g, "last motions", self.count());
            let last_impulses = zeros(g, "last impulses", manifolds.len());
            let nesterov = Nesterov { rounds, restarts, last_motions, last_impulses };
            rounds.repeat(g, "round", MOST_ROUNDS, |g, any_unsolved| {
                self.relax_free(g, substep, motions, ROUND, Some(nesterov));
                find_unsolved(g, any_unsolved, true);
            });
        });
    }
}
