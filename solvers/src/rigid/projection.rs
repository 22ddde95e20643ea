//! Takes back the overlaps that a substep has made, as in the last stage of Erleben (2007).
//!
//! Its solves follow planes that were found at its start, and in a crash they do not converge. So the
//! contacts are found afresh where the bodies end, and those that are too deep are moved apart.

use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::RigidBodies;
use super::narrow_phase::Found;
use super::records::Body;
use crate::ops::zeros;

/// Each finds the contacts once.
const MOST_ROUNDS: usize = 64;
/// About as many barriers as it takes to find the contacts.
const ITERATIONS: usize = 12;

/// As in `shift.glsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Shift {
    linear: glam::IVec3,
    pushers: u32,
    angular: glam::IVec3,
    padding: u32,
}
passflow_core::element!(Shift { linear, pushers, angular });

impl RigidBodies {
    /// Appends it, for a substep that has ended, to run if any body `is_stirred`.
    pub(super) fn project(&self, g: &mut Graph, is_stirred: Buffer<u32>) {
        let (clock, rounds) = (g.transient("stopped clock", 1), zeros::<u32>(g, "rounds", 1));
        g.pass(&kernel("rigid/stop_clock"))
            .read("clock", self.clock.state)
            .write("stopped", clock)
            .over(1);
        let count = self.geometries.geometry_of.len();
        let (still, deflections) = (zeros(g, "still", count), zeros(g, "deflections", count));
        let round = |g: &mut Graph| {
            let (bodies, _) = self.start(g, clock);
            let (found, needed) = (self.room_for_contacts(g), g.transient("needed", 1));
            self.collide(g, clock, (bodies, still), deflections, &found, needed);
            let (shifts, is_deep) = (zeros(g, "shifts", count), zeros::<u32>(g, "is deep", 1));
            (self.history.bind(g.pass(&kernel("rigid/find_deep"))))
                .read("earlier", self.history.manifolds)
                .read("geometries", self.geometries.geometries)
                .read("count", found.count)
                .update("manifolds", found.manifolds)
                .accumulate("shifts", shifts)
                .accumulate("is_deep", is_deep)
                .over(found.manifolds.len());
            let has_moved = zeros(g, "has moved", 1);
            g.when("deep", is_deep.is_nonzero(), |g| {
                self.part(g, bodies, &found, shifts, [rounds, has_moved]);
            });
            has_moved.is_zero()
        };
        g.when("project", is_stirred.is_nonzero(), |g| g.repeat_until("", MOST_ROUNDS, round));
    }

    fn part(
        &self,
        g: &mut Graph,
        bodies: Buffer<Body>,
        &Found { manifolds, count, fits, .. }: &Found,
        first: Buffer<Shift>,
        [rounds, has_moved]: [Buffer<u32>; 2],
    ) {
        let shifts = (0..ITERATIONS).fold(first, |shifts, _| {
            let next = zeros(g, "shifts", shifts.len());
            g.pass(&kernel("rigid/project"))
                .read("clock", self.clock.state)
                .read("geometries", self.geometries.geometries)
                .read("bodies", bodies)
                .read("rounds", rounds)
                .update("manifolds", manifolds)
                .read("shifts", shifts)
                .accumulate("next", next)
                .over_count(count, manifolds.len());
            next
        });
        g.pass(&kernel("rigid/shift"))
            .read("geometries", self.geometries.geometries)
            .read("bodies", bodies)
            .read("fits", fits)
            .read("shifts", shifts)
            .update("positions", self.positions)
            .update("rotations", self.rotations)
            .update("spins", self.spins)
            .update("rounds", rounds)
            .accumulate("has_moved", has_moved)
            .over(self.count());
    }
}
