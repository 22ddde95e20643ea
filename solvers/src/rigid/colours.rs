//! Colours the pairs of bodies on the device, so that those of one colour share no body.
//!
//! A pair of convex bodies keeps its colour, so few need one in a substep. There are at most 16, of which the lowest are
//! preferred. What is left over, as on a plank under fifty boxes, is solved by Jacobi.

use passflow_core::Buffer;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::copies::{Partitions, pass_among};
use super::history::History;
use super::records::{Body, Manifold};
use crate::ops::zeros;

/// As in `manifold.glsl`.
pub(super) const COLOURS: usize = 16;
/// A solve is recorded for each of these numbers of colours.
const COUNTS: [usize; 3] = [4, 8, COLOURS];
const ROUNDS: u32 = 4;

/// Each is described in `group_colours.comp`.
#[derive(Clone, Copy)]
pub(super) struct Colours {
    pub sizes: Buffer<u32>,
    pub members: Buffer<u32>,
    pub left_count: Buffer<u32>,
    pub left: Buffer<u32>,
    pub crowding: Buffer<u32>,
}

impl Colours {
    /// `taken` has the colours that each body's manifolds start with, as bits.
    pub fn new(
        g: &mut Graph,
        (states, originals, partitions): (Buffer<Body>, Option<Buffer<glam::UVec2>>, Partitions),
        (manifolds, count): (Buffer<Manifold>, Buffer<u32>),
        (ranks, history): (Buffer<u32>, &History),
        taken: Buffer<u32>,
    ) -> Self {
        let (bodies, capacity) = (taken.len(), manifolds.len());
        let claims = zeros::<u32>(g, "claims", COLOURS * bodies);
        let wanted = g.transient::<u32>("wanted colours", capacity);
        for round in 0..ROUNDS {
            (history.bind(pass_among(g, kernel("rigid/claim"), originals)))
                .read("manifolds", manifolds)
                .read("taken", taken)
                .update("claims", claims)
                .write("wanted", wanted)
                .read("ranks", ranks)
                .constant("round", round)
                .over_count(count, capacity);
            g.pass(&kernel("rigid/award"))
                .read("claims", claims)
                .read("wanted", wanted)
                .update("manifolds", manifolds)
                .update("taken", taken)
                .read("ranks", ranks)
                .constant("round", round)
                .over_count(count, capacity);
        }
        let lists = COLOURS * partitions.count;
        let colours = Self {
            sizes: zeros(g, "colour sizes", lists),
            members: g.transient("colour members", lists * (partitions.size / 2)),
            left_count: zeros(g, "uncoloured count", 1),
            left: g.transient("uncoloured", capacity),
            crowding: zeros(g, "crowding", bodies),
        };
        (history.bind(pass_among(g, kernel("rigid/group_colours"), originals)))
            .read("ranks", ranks)
            .read("bodies", states)
            .read("manifolds", manifolds)
            .update("sizes", colours.sizes)
            .write("members", colours.members)
            .update("left_count", colours.left_count)
            .write("left", colours.left)
            .update("crowding", colours.crowding)
            .over_count(count, capacity);
        colours
    }

    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("sizes", self.sizes)
            .read("members", self.members)
            .read("left_count", self.left_count)
            .read("left", self.left)
            .read("crowding", self.crowding)
    }

    /// Appends the `passes` for a number of colours that has those in use, and few more.
    pub fn with_count(&self, g: &mut Graph, passes: impl Fn(&mut Graph, usize)) {
        let least = [0].into_iter().chain(COUNTS.map(|it| it + 1));
        let flags = Vec::from_iter(least.zip(COUNTS).map(|(least, most)| {
            let is_fit = g.transient::<u32>("is fit", 1);
            g.pass(&kernel("rigid/count_colours"))
                .read("sizes", self.sizes)
                .write("is_fit", is_fit)
                .constant("least", least as u32)
                .constant("most", most as u32)
                .over(1);
            is_fit
        }));
        for (is_fit, count) in flags.into_iter().zip(COUNTS) {
            g.when("", is_fit.is_nonzero(), |g| passes(g, count));
        }
    }
}
