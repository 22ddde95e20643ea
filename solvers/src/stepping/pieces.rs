//! The separate pieces of a body, and damping that leaves each one's rigid motion alone.

use glam::{Mat4, UVec2};
use passflow_core::{Buffer, Lists, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::State;
use crate::ops::Segments;

pub(crate) struct Pieces {
    pub segments: Segments,
    /// For each vertex, its piece and that piece's first vertex.
    pub labels: Buffer<UVec2>,
}

impl Pieces {
    /// From the vertices of each piece.
    pub fn new(store: &mut Store, pieces: &Lists<u32>) -> Self {
        let mut labels = vec![UVec2::ZERO; pieces.items.len()];
        for (piece, vertices) in (0..).zip(pieces.iter()) {
            vertices.iter().for_each(|&at| labels[at as usize] = UVec2::new(piece, vertices[0]));
        }
        Self { segments: Segments::new(store, pieces), labels: store.upload("pieces", &labels) }
    }
}

/// After Müller et al. (2007). Short steps lose so little energy that a body would ring on.
pub(crate) struct InternalDamping {
    pieces: Pieces,
    /// In 1/s.
    rate: f32,
}

impl InternalDamping {
    /// What position-based bodies have by default, in 1/s.
    pub const USUAL_RATE: f32 = 20.0;

    /// None if the `rate` is zero.
    pub fn new(store: &mut Store, rate: f32, pieces: impl FnOnce() -> Lists<u32>) -> Option<Self> {
        (rate > 0.0).then(|| Self { pieces: Pieces::new(store, &pieces()), rate })
    }

    /// Appends the damping of a whole frame.
    pub fn apply(&self, g: &mut Graph, state: &State) {
        let Pieces { segments, labels } = &self.pieces;
        g.scope("damp", |g| {
            let sums: Buffer<Mat4> =
                segments.sum(g, "mat4", kernel("stepping/piece_motion"), |pass| {
                    pass.read("labels", *labels)
                        .read("masses", state.masses)
                        .read("positions", state.positions)
                        .read("velocities", state.velocities)
                });
            g.pass(&kernel("stepping/calm").define("MAT3_BLOCKS", "1"))
                .param("timing", state.clock.timing)
                .read("labels", *labels)
                .read("sums", sums)
                .read("free_masses", state.particles().masses)
                .read("positions", state.positions)
                .update("velocities", state.velocities)
                .constant("rate", self.rate)
                .over(labels.len());
        });
    }
}
