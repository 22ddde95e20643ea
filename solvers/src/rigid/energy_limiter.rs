//! Keeps the two guesses of a substep, and its bounces, from adding energy, island by island.
//!
//! A warm start replays the last impact, and a support that does not yield lifts any load for nothing.
//! On the way to the exact velocities, energy only falls. So each island takes only as much of either
//! guess as lowers its own.

use glam::Vec2;
use passflow_core::Buffer;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::narrow_phase::Found;
use super::records::{Account, Motion};
use super::{RigidBodies, Substep};
use crate::ops::{Sets, zeros};

/// As in `island.glsl`.
#[derive(Clone, Copy)]
pub(super) struct Islands {
    pub roots: Buffer<u32>,
    pub sizes: Buffer<u32>,
    /// At each root, a moving collider that the island stands on, or else 0.
    pub carriers: Buffer<u32>,
}

impl Islands {
    fn sum(self, g: &mut Graph, terms: Buffer<Vec2>, accounts: Buffer<Account>) {
        g.pass(&kernel("rigid/sum_islands"))
            .read("roots", self.roots)
            .read("sizes", self.sizes)
            .read("terms", terms)
            .update("accounts", accounts)
            .over(terms.len());
    }
}

#[derive(Clone, Copy)]
pub(super) enum Guess {
    WarmStart,
    /// From these motions, and the manifolds that were saved with the stacks.
    Shock(Buffer<Motion>),
}

impl RigidBodies {
    pub(super) fn find_islands(
        &self,
        g: &mut Graph,
        found: &Found,
        motions: Buffer<Motion>,
    ) -> Islands {
        let (&Found { manifolds, count, .. }, sets) = (found, Sets::apart(g, self.count()));
        g.pass(&kernel("rigid/join_islands"))
            .read("manifolds", manifolds)
            .update("parents", sets.parents)
            .over_count(count, manifolds.len());
        if let Some(joints) = &self.joints {
            let pass = joints.bind(g.pass(&kernel("rigid/joints/join_islands")));
            pass.update("parents", sets.parents).over(joints.link_count());
        }
        let ([roots, sizes], carriers) = (sets.count(g), zeros(g, "carriers", self.count()));
        g.pass(&kernel("rigid/find_carriers"))
            .read("clock", self.clock.state)
            .read("roots", roots)
            .read("manifolds", manifolds)
            .read("motions", motions)
            .update("carriers", carriers)
            .over_count(count, manifolds.len());
        Islands { roots, sizes, carriers }
    }

    /// Takes back what would add energy of a `guess` that has been made.
    pub(super) fn limit_energy(&self, g: &mut Graph, substep: &Substep, guess: Guess) {
        let &Substep { bodies, motions, manifolds, count, islands, .. } = substep;
        let accounts = zeros::<Account>(g, "accounts", self.count());
        let terms = g.transient::<Vec2>("terms", self.count());
        let weight =
            if let Guess::Shock(_) = guess { self.settings.shock_propagation } else { 1.0 };
        (self.history.bind(self.comparing(g, "rigid/limit_energy", substep, guess)))
            .read("bodies", bodies)
            .read("manifolds", manifolds)
            .read("motions", motions)
            .read("carriers", islands.carriers)
            .read("velocity_residuals", self.velocity_residuals)
            .update("accounts", accounts)
            .write("terms", terms)
            .over(self.count());
        islands.sum(g, terms, accounts);
        self.comparing(g, "rigid/blend_impulses", substep, guess)
            .read("accounts", accounts)
            .update("manifolds", manifolds)
            .constant("weight", weight)
            .over_count(count, manifolds.len());
        (self.history.bind(self.comparing(g, "rigid/blend", substep, guess)))
            .read("bodies", bodies)
            .read("manifolds", manifolds)
            .read("accounts", accounts)
            .read("unhindered", substep.unhindered)
            .read("structures", substep.structures)
            .update("motions", motions)
            .write("velocity_residuals", self.velocity_residuals)
            .constant("weight", weight)
            .over(self.count());
    }

    /// With friction, or at several points, the ordinary solve can give a bounce more energy than it took. This takes that back.
    pub(super) fn limit_rebounds(&self, g: &mut Graph, substep: &Substep) {
        let (accounts, flags) =
            (zeros(g, "accounts", self.count()), zeros::<u32>(g, "flags", self.count()));
        let terms = g.transient("terms", self.count());
        let bind = |pass: PassBuilder| {
            pass.read("roots", substep.islands.roots)
                .read("velocities", self.velocities)
                .read("spins", self.spins)
                .read("surpluses", substep.surpluses)
                .over(self.count());
        };
        bind(
            (self.history.bind(g.pass(&kernel("rigid/weigh_rebounds"))))
                .read("clock", self.clock.state)
                .read("bodies", substep.bodies)
                .read("manifolds", substep.manifolds)
                .read("unhindered", substep.unhindered)
                .read("motions", substep.motions)
                .read("losses", self.losses)
                .accumulate("flags", flags)
                .update("accounts", accounts)
                .write("terms", terms),
        );
        substep.islands.sum(g, terms, accounts);
        bind(
            g.pass(&kernel("rigid/limit_rebounds"))
                .read("flags", flags)
                .read("accounts", accounts)
                .update("motions", substep.motions),
        );
    }

    /// A pass of a kernel that includes `before.glsl` and `island.glsl`.
    fn comparing<'g>(
        &self,
        g: &'g mut Graph,
        path: &'static str,
        substep: &Substep,
        guess: Guess,
    ) -> PassBuilder<'g> {
        let pass = match guess {
            Guess::WarmStart => g
                .pass(&kernel(path).define("WARM_START", "1"))
                .read("motions_before", substep.unhindered),
            Guess::Shock(before) => g
                .pass(&kernel(path))
                .read("motions_before", before)
                .read("manifolds_before", self.history.manifolds),
        };
        pass.read("roots", substep.islands.roots)
    }
}
