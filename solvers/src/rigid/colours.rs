//! Colours the manifolds on the device, so that those of one colour share no body.
//!
//! A manifold keeps its colour, so few need one in a substep. The number of colours is fixed, and
//! with it the dispatches: what is left over, as on a plank under fifty boxes, is solved by Jacobi.

use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::records::Manifold;
use crate::ops::zeros;

/// As in `manifold.glsl`.
pub(super) const COLOURS: usize = 16;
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
        manifolds: Buffer<Manifold>,
        count: Buffer<u32>,
        ranks: Buffer<u32>,
        taken: Buffer<u32>,
    ) -> Self {
        let (bodies, capacity) = (taken.len(), manifolds.len());
        let claims = zeros::<u32>(g, "claims", COLOURS * bodies);
        let wanted = g.transient::<u32>("wanted colours", capacity);
        for round in 0..ROUNDS {
            g.pass(&kernel("rigid/claim"))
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
        let colours = Self {
            sizes: zeros(g, "colour sizes", COLOURS),
            members: g.transient("colour members", COLOURS * (bodies / 2)),
            left_count: zeros(g, "uncoloured count", 1),
            left: g.transient("uncoloured", capacity),
            crowding: zeros(g, "crowding", bodies),
        };
        g.pass(&kernel("rigid/group_colours"))
            .read("manifolds", manifolds)
            .update("sizes", colours.sizes)
            .write("members", colours.members)
            .update("left_count", colours.left_count)
            .write("left", colours.left)
            .update("crowding", colours.crowding)
            .over_count(count, capacity);
        colours
    }
}
