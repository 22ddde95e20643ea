//! The manifolds of a substep, and the graph that they join the bodies into.
//!
//! Atomics list the manifolds in any order. Nothing depends on it: sums run over each body's sorted
//! list, and colours come from the bodies' numbers.

use glam::UVec2;
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::RigidBodies;
use super::colours::Colours;
use super::records::{Body, Manifold, Motion};
use crate::environment::ClockState;
use crate::ops::{copy, scan, zero, zeros};

/// In a packed grid, boxes meet 13 others for the 3 that they touch.
const CANDIDATES_PER_MANIFOLD: usize = 4;

/// Each follows a blow through one more body.
const MOST_ROUNDS: usize = 8;

pub(super) struct Found {
    pub manifolds: Buffer<Manifold>,
    pub count: Buffer<u32>,
    /// Whether they and their candidates all had room.
    pub fits: Buffer<u32>,
    /// Whether any has an impact of its own, once they are connected.
    pub has_impact: Buffer<u32>,
    pub has_rebound: Buffer<u32>,
    degrees: Buffer<u32>,
    places: Buffer<UVec2>,
}

impl RigidBodies {
    /// Seeks them again, and further, while they show that a blow will send a body off its path.
    pub(super) fn detect(
        &self,
        g: &mut Graph,
        bodies: Buffer<Body>,
        motions: Buffer<Motion>,
    ) -> Found {
        let (found, clock) = (self.room_for_contacts(g), self.clock.state);
        self.sort_when_due(g);
        let [deflections, raised] =
            ["deflections", "raised deflections"].map(|it| zeros::<u32>(g, it, motions.len()));
        g.repeat_until("", MOST_ROUNDS, |g| {
            let is_short = zeros::<u32>(g, "is short", 1);
            self.collide(g, clock, (bodies, motions), deflections, &found, self.history.needed);
            g.pass(&kernel("rigid/deflect"))
                .read("clock", self.clock.state)
                .param("materials", self.materials)
                .read("geometries", self.geometries.geometries)
                .read("bodies", bodies)
                .read("motions", motions)
                .read("deflections", deflections)
                .read("fits", found.fits)
                .read("count", found.count)
                .read("degrees", found.degrees)
                .read("manifolds", found.manifolds)
                .accumulate("raised", raised)
                .accumulate("is_short", is_short)
                .over(found.manifolds.len());
            copy(g, raised, deflections);
            is_short.is_zero()
        });
        found
    }

    pub(super) fn room_for_contacts(&self, g: &mut Graph) -> Found {
        let capacity = self.history.capacity();
        Found {
            manifolds: g.transient("manifolds", capacity),
            count: g.transient("manifold count", 1),
            fits: g.transient("contacts fit", 1),
            has_impact: zeros(g, "has impact", 1),
            has_rebound: zeros(g, "has rebound", 1),
            degrees: g.transient("degrees", self.count() + 1),
            places: g.transient("places", capacity),
        }
    }

    /// Finds them once, and writes the capacity that they `needed`.
    pub(super) fn collide(
        &self,
        g: &mut Graph,
        clock: Buffer<ClockState>,
        (bodies, motions): (Buffer<Body>, Buffer<Motion>),
        deflections: Buffer<u32>,
        found: &Found,
        needed: Buffer<u32>,
    ) {
        let (capacity, colliders) = (self.history.capacity(), &self.environment.colliders);
        let candidates = g.transient("candidates", CANDIDATES_PER_MANIFOLD * capacity);
        let candidate_count =
            self.find_candidates(g, clock, (bodies, motions), deflections, candidates);
        zero(g, found.count);
        zero(g, found.degrees);
        let filter = &self.environment.filter;
        let collide = filter.fit(colliders.fit(self.fit(kernel("rigid/collide"))));
        let pass = filter.bind(colliders.bind_faces(g.pass(&collide)));
        let pass = self.joints.iter().fold(pass, |pass, it| it.bind_filter(pass));
        let pass = match colliders.has_meshes() {
            true => self.history.bind(pass).read("earlier", self.history.manifolds),
            false => pass,
        };
        pass.param("materials", self.materials)
            .read("clock", clock)
            .read("geometries", self.geometries.geometries)
            .read("facets", self.geometries.facets)
            .read("corners", self.geometries.corners)
            .read("parts", self.geometries.parts)
            .read("order", self.broad_phase.order)
            .read("bodies", bodies)
            .read("motions", motions)
            .read("deflections", deflections)
            .read("candidate_count", candidate_count)
            .read("candidates", candidates)
            .update("count", found.count)
            .update("degrees", found.degrees)
            .write("manifolds", found.manifolds)
            .write("places", found.places)
            .over(candidates.len());
        g.pass(&kernel("rigid/tally"))
            .read("candidate_count", candidate_count)
            .read("count", found.count)
            .write("needed", needed)
            .write("fits", found.fits)
            .constant("capacity", capacity as u32)
            .constant("candidates_each", CANDIDATES_PER_MANIFOLD as u32)
            .over(1);
    }

    /// Carries over what the manifolds had, lists them by body, and colours them.
    pub(super) fn connect(
        &self,
        g: &mut Graph,
        found: &Found,
        bodies: Buffer<Body>,
        motions: Buffer<Motion>,
    ) -> Colours {
        let (&Found { manifolds, count, .. }, history) = (found, &self.history);
        let taken = zeros(g, "colours taken", self.count());
        (history.bind(g.pass(&kernel("rigid/inherit"))))
            .read("clock", self.clock.state)
            .param("materials", self.materials)
            .read("bodies", bodies)
            .read("motions", motions)
            .read("heights", self.heights)
            .read("earlier", history.manifolds)
            .update("manifolds", manifolds)
            .update("taken", taken)
            .read("geometries", self.geometries.geometries)
            .accumulate("is_due", found.has_impact)
            .accumulate("has_rebound", found.has_rebound)
            .over_count(count, manifolds.len());
        let starts = scan(g, found.degrees).before;
        copy(g, starts, history.starts);
        let partners = g.transient::<UVec2>("partners", history.entries.len());
        let ranks = g.transient("ranks", manifolds.len());
        g.pass(&kernel("rigid/enlist"))
            .read("manifolds", manifolds)
            .read("places", found.places)
            .read("starts", starts)
            .write("partners", partners)
            .over_count(count, manifolds.len());
        g.pass(&kernel("rigid/rank"))
            .read("manifolds", manifolds)
            .read("starts", starts)
            .read("partners", partners)
            .write("entries", history.entries)
            .write("ranks", ranks)
            .over_count(count, manifolds.len());
        g.scope("colour", |g| {
            Colours::new(
                g,
                (bodies, self.originals, self.partitions),
                (manifolds, count),
                (ranks, history),
                taken,
            )
        })
    }
}
