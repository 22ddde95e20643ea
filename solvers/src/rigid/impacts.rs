//! Impacts, taken one pair at a time and in the order of their moments.
//!
//! A blow then runs down a row of balls, and no step can add energy. The rest of the substep sees each body's
//! mean velocity, which takes it to where it ends.

use passflow_core::Buffer;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::RigidBodies;
use super::joints::Articulated;
use super::narrow_phase::Found;
use super::records::{Body, Motion};
use crate::ops::{zero, zeros};

/// Each passes a blow on by one body at least. What is left after these is inelastic.
const MOST_SWEEPS: usize = 128;
/// The sweeps between two tests of whether any impact is left.
const ROUND: usize = 2;

impl RigidBodies {
    /// If any is due, changes the `motions`. Returns what each body's last velocity has beyond its mean.
    pub(super) fn bounce(
        &self,
        g: &mut Graph,
        (bodies, motions): (Buffer<Body>, Buffer<Motion>),
        &Found { manifolds, count, has_impact: is_due, .. }: &Found,
        joints: Option<Articulated>,
    ) -> Buffer<Motion> {
        let surpluses = zeros(g, "surpluses", motions.len());
        g.when("impacts", is_due.is_nonzero(), |g| {
            g.repeat_until("sweep", MOST_SWEEPS / ROUND, |g| {
                let next = g.transient::<u32>("next impacts", self.count());
                let bind = |g: &mut Graph, kernel, finish: &dyn Fn(PassBuilder) -> PassBuilder| {
                    finish(self.history.bind(g.pass(&kernel)))
                        .read("clock", self.clock.state)
                        .read("geometries", self.geometries.geometries)
                        .read("facets", self.geometries.facets)
                        .read("corners", self.geometries.corners)
                        .read("bodies", bodies)
                        .read("heights", self.heights)
                        .update("manifolds", manifolds)
                        .update("motions", motions)
                        .update("surpluses", surpluses)
                        .over(self.count());
                };
                for _ in 0..ROUND {
                    zero(g, is_due);
                    bind(g, kernel("rigid/find_next_impacts"), &|pass| pass.write("next", next));
                    bind(g, self.fit(kernel("rigid/bounce")), &|pass| {
                        (joints.iter().fold(pass, |pass, it| it.bind_mobilities(pass)))
                            .param("materials", self.materials)
                            .read("next", next)
                            .accumulate("has_struck", is_due)
                    });
                }
                is_due.is_zero()
            });
            g.pass(&kernel("rigid/allow_surplus"))
                .read("bodies", bodies)
                .read("surpluses", surpluses)
                .update("manifolds", manifolds)
                .over_count(count, manifolds.len());
        });
        surpluses
    }
}
