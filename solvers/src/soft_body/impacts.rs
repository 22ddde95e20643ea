//! Steps that are short enough for a body to rebound from a collider.
//!
//! A body is squeezed for a few times as long as sound takes to cross it. A step that is longer
//! than that can only stop it dead. So the frame is stepped up to an impact, through it in short steps,
//! and then to its end.

use glam::Vec4;
use passflow_core::{Buffer, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::rest::Rest;
use super::system::Body;
use crate::environment::Clock;
use crate::ops::sum_terms;
use crate::stepping::Bdf;

/// The steps in the time that sound takes to cross the body.
const STEPS_PER_CROSSING: f32 = 4.0;

/// Of a frame. The clock counts in shares of one, and would round a shorter step away.
const LEAST_SHARE: f32 = 1e-4;

/// The most steps in a frame.
pub(super) const MOST_STEPS: usize = 96;

#[derive(Clone, Copy)]
pub(super) struct Impacts {
    /// As in `tick_to_impact.comp`.
    rebound_steps: Buffer<u32>,
    /// In m: a ball's diameter, or three times a plate's thickness.
    thickness: f32,
    /// In s.
    short_step: f32,
}

impl Impacts {
    /// None if a frame of `frame_time` is short enough as it is.
    pub fn new(store: &mut Store, rest: &Rest, frame_time: f32) -> Option<Self> {
        let thickness = (6.0 * rest.mesh.volume() / rest.mesh.area()) as f32;
        let slowness = rest.mean(|it| (it.density / it.young_modulus).sqrt());
        let way = rest.proportions.map_or(thickness, |it| it.rebound_length(thickness));
        let short_step = (way * slowness / STEPS_PER_CROSSING).max(LEAST_SHARE * frame_time);
        let new = || Self { rebound_steps: store.zeroed("impact", 1), thickness, short_step };
        (short_step < frame_time / 2.0).then(new)
    }

    /// Starts the next step.
    pub fn tick(&self, g: &mut Graph, Body { state, contact, .. }: &Body, bdf: Bdf) {
        let ahead = Clock { state: g.transient("ahead", 1), ..state.clock };
        let falling = g.transient::<Vec4>("falling", state.masses.len());
        g.pass(&kernel("soft_body/look_ahead"))
            .param("timing", state.clock.timing)
            .read("clock", state.clock.state)
            .read("velocities", state.velocities)
            .write("falling", falling)
            .write("ahead", ahead.state)
            .over(falling.len());
        let [momentum, force] = [state.velocities, bdf.accelerations].map(|vectors| {
            sum_terms::<Vec4>(g, kernel("stepping/weighted_sum"), vectors.len(), |pass| {
                pass.read("masses", state.masses).read("vectors", vectors)
            })
        });
        let urgency =
            contact.urgency(g, (&ahead, state.positions), falling, momentum, self.thickness);
        (state.clock.bind_tick(g.pass(&kernel("soft_body/tick_to_impact"))))
            .read("urgency", urgency)
            .read("force", force)
            .update("rebound_steps", self.rebound_steps)
            .constant("short_step", self.short_step)
            .constant("thickness", self.thickness)
            .constant("least", state.clock.substeps as f32)
            .constant("most", MOST_STEPS as u32)
            .over(1);
    }
}
