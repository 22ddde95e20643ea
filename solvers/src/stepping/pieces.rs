//! The separate pieces of a body, and the damping that brings each to rest.

use glam::{Mat4, UVec2};
use passflow_core::{Buffer, Lists, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::State;
use crate::ops::{Segments, zero};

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

/// Damps all but a body's rigid motion, after Müller et al. (2007), and adds rolling friction.
pub(crate) struct InternalDamping {
    pieces: Pieces,
    /// In 1/s.
    rate: f32,
    rolling_friction: f32,
}

impl InternalDamping {
    pub fn new(store: &mut Store, pieces: &Lists<u32>, rate: f32, rolling_friction: f32) -> Self {
        Self { pieces: Pieces::new(store, pieces), rate, rolling_friction }
    }

    /// Appends the damping of a whole frame.
    pub fn apply(&self, g: &mut Graph, state: &State) {
        if self.rate == 0.0 && self.rolling_friction == 0.0 {
            return;
        }
        let Pieces { segments, labels } = &self.pieces;
        g.scope("damp", |g| {
            let sums: Buffer<Mat4> =
                segments.sum(g, "mat4", kernel("stepping/piece_motion"), |pass| {
                    pass.read("labels", *labels)
                        .read("masses", state.masses)
                        .read("inertias", state.inertias)
                        .read("positions", state.positions)
                        .read("velocities", state.velocities)
                });
            let touches: Buffer<f32> =
                segments.sum(g, "float", kernel("ops/sum_segments"), |pass| {
                    pass.read("partials", state.touched)
                });
            zero(g, state.touched);
            g.pass(&kernel("stepping/damp"))
                .param("timing", state.clock.timing)
                .read("labels", *labels)
                .read("sums", sums)
                .read("touches", touches)
                .read("free_masses", state.free_masses)
                .read("positions", state.positions)
                .update("velocities", state.velocities)
                .constant("rate", self.rate)
                .constant("rolling_friction", self.rolling_friction)
                .over(labels.len());
        });
    }
}
