//! Islands that have come to rest are not solved, until something that they depend on changes.
//!
//! Their contacts are still found, so whatever touches them, moves or goes away shows in their manifolds.

use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{RigidBodies, Substep};
use crate::ops::zeros;

impl RigidBodies {
    /// Appends the `phases` for the islands that are awake.
    pub(super) fn while_awake(
        &self,
        g: &mut Graph,
        substep: &Substep,
        phases: impl FnOnce(&mut Graph, &Substep),
    ) {
        let &Substep { bodies, motions, manifolds, count, islands, .. } = substep;
        let (are_awake, any_awake) =
            (zeros::<u32>(g, "are awake", self.count()), zeros::<u32>(g, "any awake", 1));
        g.scope("sleep", |g| {
            let pass = self.history.bind(g.pass(&self.fit(kernel("rigid/time_rest"))));
            (self
                .articulated(substep.joints)
                .iter()
                .fold(pass, |pass, it| it.bind_stirrings(pass)))
            .read("clock", self.clock.state)
            .read("geometries", self.geometries.geometries)
            .read("bodies", bodies)
            .read("motions", motions)
            .read("velocities", self.velocities)
            .read("spins", self.spins)
            .read("manifolds", manifolds)
            .read("roots", islands.roots)
            .update("rests", self.rests)
            .accumulate("are_awake", are_awake)
            .accumulate("any_awake", any_awake)
            .over(self.count());
            g.pass(&kernel("rigid/still_bodies"))
                .read("roots", islands.roots)
                .read("are_awake", are_awake)
                .update("motions", motions)
                .update("velocities", self.velocities)
                .update("spins", self.spins)
                .over(self.count());
        });
        g.when("asleep", any_awake.is_zero(), |g| self.history.keep(g, manifolds, count));
        g.when("", any_awake.is_nonzero(), |g| {
            g.pass(&kernel("rigid/hide_points"))
                .read("roots", islands.roots)
                .read("are_awake", are_awake)
                .update("manifolds", manifolds)
                .over_count(count, manifolds.len());
            phases(g, &Substep { are_awake: Some(are_awake), ..substep.clone() });
            g.pass(&kernel("rigid/keep_heights"))
                .read("roots", islands.roots)
                .read("are_awake", are_awake)
                .read("heights_before", substep.heights_before)
                .update("heights", self.heights)
                .over(self.count());
        });
    }
}
