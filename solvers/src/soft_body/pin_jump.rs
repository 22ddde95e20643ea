//! A sudden move of the pins.
//!
//! Made on its own it would turn the elements beside the pins inside out, and Newton's method may
//! never right them. So it is held back from the guess and made in the first iteration, together
//! with the body's linear response.

use glam::{Vec2, Vec4};
use passflow_core::{Buffer, Condition};
use passflow_graph::Graph;

use super::system::Body;
use crate::implicit::Energy;
use crate::ops;

/// A move is sudden when it departs from the pins' velocity by this many edge lengths.
const SUDDEN: f32 = 0.2;

pub(super) struct PinJump {
    shift: Buffer<Vec4>,
    /// The largest part of the shift, until it has been made.
    size: Buffer<f32>,
    is_pending: Condition,
}

impl PinJump {
    /// Takes `shift` back out of `displacement` if it is sudden.
    pub fn hold_back(
        g: &mut Graph,
        body: &Body,
        shift: Buffer<Vec4>,
        displacement: Buffer<Vec4>,
    ) -> Self {
        let size = ops::max_abs(g, shift);
        let is_pending = size.above(SUDDEN * body.spacing);
        g.when("pin_jump", is_pending, |g| ops::axpy(g, -1.0, shift, displacement));
        Self { shift, size, is_pending }
    }

    /// Adds the forces that the shift puts on the free vertices.
    pub fn add_forces(&self, g: &mut Graph, energy: &dyn Energy, forces: Buffer<Vec4>) {
        g.when("pin_jump", self.is_pending, |g| {
            let resisting = energy.multiply(g, self.shift);
            ops::axpy(g, -1.0, resisting, forces);
            // A pinned row is the identity, and must come to nothing.
            ops::axpy(g, 1.0, self.shift, forces);
        });
    }

    /// Makes the shift, and has the line `search` take the whole of the response.
    pub fn complete(&self, g: &mut Graph, search: Buffer<Vec2>, displacement: Buffer<Vec4>) {
        g.when("pin_jump", self.is_pending, |g| {
            ops::fill(g, search, Vec2::ONE);
            ops::axpy(g, 1.0, self.shift, displacement);
            ops::zero(g, self.size);
        });
    }
}
