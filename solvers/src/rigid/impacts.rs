//! Impacts that gravity does not drive, taken one pair at a time and each at its own moment.
//!
//! A blow then runs down a row of balls, and no step can add energy. The rest of the substep sees each body's
//! mean velocity, which takes it to where it ends.

use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::RigidBodies;
use super::colours::{COLOURS, Colours};
use super::narrow_phase::Found;
use super::records::{Body, Motion};
use crate::ops::{zero, zeros};

/// Each passes a blow on by one body at least. What is left after these is inelastic.
const MOST_SWEEPS: usize = 64;

impl RigidBodies {
    /// If any is due, changes the `motions`. Returns what each body's last velocity has beyond its mean.
    pub(super) fn bounce(
        &self,
        g: &mut Graph,
        (bodies, motions): (Buffer<Body>, Buffer<Motion>),
        &Found { manifolds, count, has_impact: is_due, .. }: &Found,
        colours: Colours,
    ) -> Buffer<Motion> {
        let surpluses = zeros(g, "surpluses", motions.len());
        g.when("impacts", is_due.is_nonzero(), |g| {
            g.repeat_until("sweep", MOST_SWEEPS, |g| {
                zero(g, is_due);
                for colour in 0..=COLOURS {
                    let kernel = kernel("rigid/bounce");
                    let (pass, count) = match colour {
                        COLOURS => (
                            self.history.bind(g.pass(&kernel.define("COLLIDERS", "1"))),
                            self.count(),
                        ),
                        _ => {
                            let pass = g
                                .pass(&kernel)
                                .read("sizes", colours.sizes)
                                .read("members", colours.members);
                            (
                                pass.constant("colour", colour as u32),
                                colours.members.len() / COLOURS,
                            )
                        }
                    };
                    pass.read("clock", self.clock.state)
                        .param("materials", self.materials)
                        .read("geometries", self.geometries.geometries)
                        .read("facets", self.geometries.facets)
                        .read("corners", self.geometries.corners)
                        .read("bodies", bodies)
                        .update("manifolds", manifolds)
                        .update("motions", motions)
                        .update("surpluses", surpluses)
                        .accumulate("has_struck", is_due)
                        .over(count);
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
