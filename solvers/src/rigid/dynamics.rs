//! Ordinary dynamics by coloured projected Gauss-Seidel, and the end of a substep.

use passflow_core::{Buffer, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::colours::COLOURS;
use super::copies::Partitions;
use super::energy_limiter::Guess;
use super::joints::Solve;
use super::nesterov::Nesterov;
use super::records::Motion;
use super::{RigidBodies, Substep};
use crate::ops::{copy, zeros};

/// In one dispatch. More could reach the cap that Mesa 22 puts on loops.
const ITERATIONS_OF_ONE_GROUP: usize = 5;
/// Two bodies of more parts can have so many manifolds that a dispatch takes only one.
const MANY_PARTS: usize = 32;

impl RigidBodies {
    /// Appends ordinary dynamics: every contact acts on both its sides, starting from the impulses
    /// of the last substep. Then it finds the stacks' heights.
    pub fn solve(&self, g: &mut Graph, substep: &Substep) {
        g.scope("solve", |g| {
            copy(g, substep.motions, substep.unhindered);
            (self.history.bind(g.pass(&kernel("rigid/warm_start"))))
                .read("bodies", substep.bodies)
                .read("manifolds", substep.manifolds)
                .read("velocities", self.velocities)
                .read("spins", self.spins)
                .read("velocity_residuals", self.velocity_residuals)
                .update("motions", substep.motions)
                .over(self.count());
            let joints = self.articulated(substep.joints);
            joints.iter().for_each(|it| g.scope("joints", |g| it.meet(g, substep)));
            g.scope("limit energy", |g| self.limit_energy(g, substep, Guess::WarmStart));
            let motions = [substep.unhindered, self.velocity_residuals, substep.motions];
            let iterations = self.settings.iterations;
            // The joints' regimes follow the contacts twice, with iterations left for those to follow them.
            let solve_after = |done: usize| match done {
                _ if done == iterations => Some(Solve::Last),
                _ => [iterations.div_ceil(5), iterations / 2]
                    .contains(&done)
                    .then_some(Solve::Between),
            };
            self.relax(g, substep, motions, iterations, &solve_after);
            joints.iter().for_each(|it| g.scope("joints", |g| it.settle(g, substep, motions)));
        });
        g.scope("find stacks", |g| self.find_stacks(g, substep));
        self.converge(
            g,
            substep,
            [substep.unhindered, self.velocity_residuals, substep.motions],
            false,
        );
    }

    /// Appends the passes that correct overlaps, with no change to any velocity, and move the bodies.
    pub fn advance(&self, g: &mut Graph, substep: &Substep) {
        g.when("limit rebounds", substep.has_rebound.is_nonzero(), |g| {
            self.limit_rebounds(g, substep)
        });
        let corrections = g.scope("correct", |g| self.correct(g, substep));
        let is_stirred = zeros::<u32>(g, "is stirred", 1);
        (self.history.bind(g.pass(&kernel("rigid/advance"))))
            .read("manifolds", self.history.manifolds)
            .read("roots", substep.islands.roots)
            .read("carriers", substep.islands.carriers)
            .read("clock", self.clock.state)
            .read("geometries", self.geometries.geometries)
            .read("facets", self.geometries.facets)
            .read("corners", self.geometries.corners)
            .read("bodies", substep.bodies)
            .read("motions", substep.motions)
            .read("corrections", corrections)
            .read("surpluses", substep.surpluses)
            .update("positions", self.positions)
            .update("rotations", self.rotations)
            .write("velocities", self.velocities)
            .write("spins", self.spins)
            .read("unhindered", substep.unhindered)
            .write("losses", self.losses)
            .accumulate("is_stirred", is_stirred)
            .over(self.count());
        self.articulated(substep.joints)
            .iter()
            .for_each(|it| g.scope("joints", |g| it.finish(g, substep)));
        self.project(g, is_stirred);
    }

    /// Keeps the manifolds, and returns the motions that would undo their overlaps.
    fn correct(&self, g: &mut Graph, substep: &Substep) -> Buffer<Motion> {
        let has_overlap = zeros::<u32>(g, "has overlap", 1);
        let corrections = zeros(g, "corrections", substep.motions.len());
        g.pass(&kernel("rigid/keep"))
            .read("roots", substep.islands.roots)
            .read("structures", substep.structures)
            .read("clock", self.clock.state)
            .read("bodies", substep.bodies)
            .read("motions", substep.motions)
            .update("manifolds", substep.manifolds)
            .write("kept", self.history.manifolds)
            .update("has_overlap", has_overlap)
            .over_count(substep.count, substep.manifolds.len());
        g.when("overlaps", has_overlap.is_nonzero(), |g| {
            self.articulated(substep.joints)
                .iter()
                .for_each(|it| g.scope("joints", |g| it.still(g)));
            let iterations = self.settings.iterations;
            let layered = if self.settings.shock_propagation > 0.0 && self.has_free_bodies() {
                iterations / 5
            } else {
                0
            };
            let still = zeros(g, "still", corrections.len());
            self.relax(g, substep, [still, still, corrections], iterations - layered, &|_| None);
            self.converge(g, substep, [still, still, corrections], true);
            (self.history.bind(g.pass(&kernel("rigid/squeeze"))))
                .read("clock", self.clock.state)
                .read("bodies", substep.bodies)
                .read("manifolds", substep.manifolds)
                .update("kept", self.history.manifolds)
                .update("corrections", corrections)
                .over(self.count());
            if layered > 0 {
                self.correct_columns(g, substep, corrections, layered);
            }
        });
        corrections
    }

    /// Changes `motions`, which are the `unhindered` ones with the manifolds' impulses added, less `velocity_residuals`.
    /// After so many iterations as `solve_after` says, the joints are solved afresh.
    fn relax(
        &self,
        g: &mut Graph,
        substep: &Substep,
        motions: [Buffer<Motion>; 3],
        iterations: usize,
        solve_after: &dyn Fn(usize) -> Option<Solve>,
    ) {
        let Some(joints) = self.articulated(substep.joints) else {
            return self.relax_free(g, substep, motions, iterations, None);
        };
        g.scope("joints", |g| joints.propagate(g, substep, motions));
        for done in 1..=iterations {
            let solve = solve_after(done);
            g.scope("joints", |g| {
                joints.sweep(g, substep, motions[2]);
                if solve.is_none() || self.has_free_bodies() {
                    joints.propagate(g, substep, motions);
                }
                solve.into_iter().for_each(|it| joints.solve(g, substep, it));
            });
            if self.has_free_bodies() {
                self.relax_free(g, substep, motions, 1, None);
            }
        }
    }

    /// The same for the manifolds of no link.
    pub(super) fn relax_free(
        &self,
        g: &mut Graph,
        &Substep { bodies, manifolds, colours, .. }: &Substep,
        [unhindered, velocity_residuals, motions]: [Buffer<Motion>; 3],
        iterations: usize,
        nesterov: Option<Nesterov>,
    ) {
        let stage =
            |g: &mut Graph, kernel: Kernel, iteration: usize, finish: &dyn Fn(PassBuilder)| {
                let pass = nesterov.iter().fold(g.pass(&kernel), |pass, it| it.bind(pass));
                finish(
                    (self.history.bind(colours.bind(pass)))
                        .constant("iteration", iteration as u32)
                        .read("bodies", bodies)
                        .read("unhindered", unhindered)
                        .read("velocity_residuals", velocity_residuals)
                        .update("manifolds", manifolds)
                        .update("motions", motions),
                );
            };
        let iterate = nesterov.iter().fold(kernel("rigid/iterate"), |kernel, it| it.fit(kernel));
        if self.partitions.are_small() {
            let Partitions { count: groups, bodies: lists, .. } = self.partitions;
            let all = lists
                .iter()
                .fold(iterate.define("ONE_GROUP", "1"), |it, _| it.define("PARTITIONS", "1"));
            let together =
                if self.geometries.most_parts() > MANY_PARTS { 1 } else { ITERATIONS_OF_ONE_GROUP };
            return g.scope("iteration", |g| {
                for done in (0..iterations).step_by(together) {
                    let count = together.min(iterations - done) as u32;
                    stage(g, all.clone(), done, &|pass| {
                        let pass =
                            lists.into_iter().fold(pass, |pass, it| pass.read("partitions", it));
                        pass.constant("iterations", count).over_groups(groups);
                    });
                }
            });
        }
        let [coloured, left, of_bodies, extrapolate] =
            ["0", "1", "2", "3"].map(|it| iterate.clone().define("STAGE", it));
        let over_bodies = |pass: PassBuilder| pass.constant("colour", 0_u32).over(self.count());
        let iteration = |g: &mut Graph, done: usize, count: usize| {
            nesterov.iter().for_each(|_| stage(g, extrapolate.clone(), done, &over_bodies));
            for colour in 0..count as u32 {
                let most = colours.members.len() / COLOURS;
                stage(g, coloured.clone(), done, &|it| it.constant("colour", colour).over(most));
            }
            stage(g, left.clone(), done, &|it| {
                it.constant("colour", 0_u32).over_count(colours.left_count, colours.left.len());
            });
            stage(g, of_bodies.clone(), done, &over_bodies);
        };
        colours.with_count(g, |g, count| {
            g.scope("iteration", |g| (0..iterations).for_each(|done| iteration(g, done, count)));
        });
    }
}
