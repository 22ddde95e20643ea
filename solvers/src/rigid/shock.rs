//! Shock propagation, and the weight that it would otherwise lose.
//!
//! Going up, each body settles on supports that do not yield. That stops a whole stack in one sweep,
//! but the supports never feel the impulses that they gave. So a sweep down hands each body those
//! impulses with the articulated inertia of all that it carries, and a sweep up lets the loads follow
//! whatever moved. The pair is an exact elimination if every point goes on pressing, sticking or sliding
//! as it did. Otherwise it is repeated, which is an active-set method.

use passflow_core::Buffer;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::energy_limiter::Guess;
use super::layers::Layers;
use super::records::{Load, Motion};
use super::rounds::Rounds;
use super::{RigidBodies, Substep};
use crate::ops::copied;

const MOST_ROUNDS: usize = 24;

/// Each body's load, and the layers up to the highest that is swept.
#[derive(Clone, Copy)]
struct Loads {
    loads: Buffer<Load>,
    layers: Layers,
}

impl RigidBodies {
    /// Appends the sweeps through the stacks' layers, unless `shock_propagation` is 0. Bodies that no
    /// collider holds up are left as they are.
    pub fn propagate_shock(&self, g: &mut Graph, substep: &Substep) {
        let (weight, iterations) = (self.settings.shock_propagation, self.settings.iterations);
        if weight == 0.0 || !self.has_free_bodies() {
            return;
        }
        self.history.keep(g, substep.manifolds, substep.count);
        let loads = self.unloaded(g, substep, false);
        let rounds = Rounds::new(g, substep.islands.roots);
        self.brake(g, substep, iterations);
        let before = copied(g, "braked motions", substep.motions);
        rounds.repeat(g, "weight", MOST_ROUNDS, |g, any_unsolved| {
            self.bear(g, substep, loads, rounds);
            self.rise(g, substep, substep.motions, loads, iterations);
            (self.history.bind(rounds.ask(g.pass(&kernel("rigid/find_unbalanced")), any_unsolved)))
                .read("clock", self.clock.state)
                .read("bodies", substep.bodies)
                .read("manifolds", substep.manifolds)
                .read("motions", substep.motions)
                .read("unhindered", substep.unhindered)
                .read("loads", loads.loads)
                .over(self.count());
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

    /// Each body's own inertia.
    fn unloaded(&self, g: &mut Graph, substep: &Substep, only_columns: bool) -> Loads {
        let (loads, (layers, bind)) =
            (g.transient("loads", self.count()), substep.layers.lowest(g));
        (self.history.bind(bind(g.pass(&kernel("rigid/unload")))))
            .read("bodies", substep.bodies)
            .read("manifolds", substep.manifolds)
            .read("heights", self.heights)
            .read("roots", substep.islands.roots)
            .read("structures", substep.structures)
            .write("loads", loads)
            .constant("only_columns", u32::from(only_columns))
            .over(loads.len());
        Loads { loads, layers }
    }

    fn brake(&self, g: &mut Graph, substep: &Substep, iterations: usize) {
        substep.layers.sweep(g, &kernel("rigid/shock"), iterations, &|pass| {
            self.bind_stacks(pass, substep, substep.layers)
                .read("roots", substep.islands.roots)
                .read("carriers", substep.islands.carriers)
                .read("structures", substep.structures)
                .read("clock", self.clock.state)
                .update("manifolds", substep.manifolds)
                .update("velocity_residuals", self.velocity_residuals)
                .update("motions", substep.motions)
        });
    }

    fn bear(
        &self,
        g: &mut Graph,
        substep: &Substep,
        Loads { loads, layers }: Loads,
        rounds: Rounds,
    ) {
        layers.sweep(g, &kernel("rigid/bear"), 0, &|pass| {
            self.bind_stacks(rounds.read(pass), substep, layers)
                .read("manifolds", substep.manifolds)
                .read("unhindered", substep.unhindered)
                .update("loads", loads)
                .update("motions", substep.motions)
        });
    }

    fn rise(
        &self,
        g: &mut Graph,
        substep: &Substep,
        motions: Buffer<Motion>,
        Loads { loads, layers }: Loads,
        iterations: usize,
    ) {
        layers.sweep(g, &kernel("rigid/rise"), iterations, &|pass| {
            self.bind_stacks(pass, substep, layers)
                .update("manifolds", substep.manifolds)
                .update("loads", loads)
                .update("motions", motions)
        });
    }

    /// Binds what every sweep reads.
    fn bind_stacks<'g>(
        &self,
        pass: PassBuilder<'g>,
        substep: &Substep,
        layers: Layers,
    ) -> PassBuilder<'g> {
        (self.history.bind(layers.read(pass)))
            .read("bodies", substep.bodies)
            .read("heights", self.heights)
    }
}
