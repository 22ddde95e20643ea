//! Shock propagation, and the weight that it would otherwise lose.
//!
//! Going up, each body settles on supports that do not yield. That stops a whole stack in one sweep,
//! but the supports never feel the impulses that they gave. So a sweep down hands each body those
//! impulses with the inertia of all that it carries, and a last sweep up lets the loads follow
//! whatever moved. For a stack whose contacts hold, the pair is an exact elimination.

use passflow_core::Buffer;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::energy_limiter::Guess;
use super::records::{Load, Motion};
use super::{RigidBodies, Substep};
use crate::ops::copied;

impl RigidBodies {
    /// Appends the sweeps through the stacks' layers, unless `shock_propagation` is 0. Bodies that no
    /// collider holds up are left as they are.
    pub fn propagate_shock(&self, g: &mut Graph, substep: &Substep) {
        let (weight, iterations) = (self.settings.shock_propagation, self.settings.iterations);
        if weight == 0.0 || !self.has_free_bodies() {
            return;
        }
        self.history.keep(g, substep.manifolds, substep.count);
        self.brake(g, substep, iterations);
        let before = copied(g, "braked motions", substep.motions);
        g.pass(&kernel("rigid/rewind"))
            .read("heights_before", substep.heights_before)
            .read("roots", substep.islands.roots)
            .read("structures", substep.structures)
            .read("heights", self.heights)
            .read("velocities", self.velocities)
            .read("spins", self.spins)
            .read("clock", self.clock.state)
            .update("motions", substep.motions)
            .over(self.count());
        let loads = self.unloaded(g, substep, false);
        g.scope("weight", |g| {
            self.bear(g, substep, loads, iterations.div_ceil(2));
            self.rise(g, substep, substep.motions, loads, iterations / 2);
        });
        g.scope("limit energy", |g| self.limit_energy(g, substep, Guess::Shock(before)));
        g.scope("tipping", |g| self.tip(g, substep));
    }

    /// Lifts the bodies of columns out of their supports. In a heap that would push them into others.
    pub(super) fn correct_columns(
        &self,
        g: &mut Graph,
        substep: &Substep,
        corrections: Buffer<Motion>,
        iterations: usize,
    ) {
        let loads = self.unloaded(g, substep, true);
        self.rise(g, substep, corrections, loads, iterations);
    }

    /// Each body's own mass and inertia.
    fn unloaded(&self, g: &mut Graph, substep: &Substep, only_columns: bool) -> Buffer<Load> {
        let loads = g.transient("loads", self.count());
        (self.history.bind(g.pass(&kernel("rigid/unload"))))
            .read("bodies", substep.bodies)
            .read("manifolds", substep.manifolds)
            .read("heights", self.heights)
            .read("roots", substep.islands.roots)
            .read("structures", substep.structures)
            .write("loads", loads)
            .constant("only_columns", u32::from(only_columns))
            .over(loads.len());
        loads
    }

    fn rise(
        &self,
        g: &mut Graph,
        substep: &Substep,
        motions: Buffer<Motion>,
        loads: Buffer<Load>,
        iterations: usize,
    ) {
        substep.layers.sweep(g, &kernel("rigid/rise"), iterations, |pass| {
            self.bind_settling(pass, substep).read("loads", loads).update("motions", motions)
        });
    }

    fn brake(&self, g: &mut Graph, substep: &Substep, iterations: usize) {
        substep.layers.sweep(g, &kernel("rigid/shock"), iterations, |pass| {
            self.bind_settling(pass, substep)
                .read("roots", substep.islands.roots)
                .read("carriers", substep.islands.carriers)
                .read("structures", substep.structures)
                .read("clock", self.clock.state)
                .update("velocity_residuals", self.velocity_residuals)
                .update("motions", substep.motions)
        });
    }

    fn bear(&self, g: &mut Graph, substep: &Substep, loads: Buffer<Load>, iterations: usize) {
        substep.layers.sweep(g, &kernel("rigid/bear"), iterations, |pass| {
            self.bind_settling(pass, substep)
                .read("clock", self.clock.state)
                .read("unhindered", substep.unhindered)
                .read("velocities", self.velocities)
                .read("spins", self.spins)
                .update("loads", loads)
                .update("motions", substep.motions)
        });
    }

    /// Binds the blocks of `settle.glsl`, but for the motions.
    fn bind_settling<'g>(&self, pass: PassBuilder<'g>, substep: &Substep) -> PassBuilder<'g> {
        (self.history.bind(substep.layers.read(pass)))
            .read("bodies", substep.bodies)
            .read("heights", self.heights)
            .update("manifolds", substep.manifolds)
    }
}
