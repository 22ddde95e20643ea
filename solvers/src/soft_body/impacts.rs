//! Steps that are short enough for a body to rebound.
//!
//! A body is squeezed for a few times as long as sound takes to cross it. A step that is longer
//! than that can only stop it dead. So the frame is stepped up to an impact, through it in short steps,
//! and then to its end.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use passflow_core::{Buffer, Param, Result, Store, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::rest::Rest;
use super::system::Body;
use crate::deformable::StepLimit;
use crate::environment::{Clock, MOST_IMPACT_STEPS};
use crate::ops::zeros;
use crate::stepping::Bdf;

/// The steps in the time that sound takes to cross the body.
const STEPS_PER_CROSSING: f32 = 4.0;

/// Of a frame. The clock counts in shares of one, and would round a shorter step away.
const LEAST_SHARE: f32 = 1e-4;

/// As in `limit_step.comp`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Rebound {
    most: u32,
    least: u32,
    step: f32,
}
element!(Rebound { most, least, step });

#[derive(Clone, Copy)]
pub(super) struct Impacts {
    pub rebound: Buffer<Rebound>,
    /// In m: a ball's diameter, or three times a plate's thickness.
    thickness: f32,
    /// The time that sound takes to cross it as it was made, and the step that resolves that now, in s.
    crossing_time: f32,
    short_step: Param<f32>,
    /// Not if a frame is short enough as it is.
    is_needed: Buffer<u32>,
}

impl Impacts {
    pub fn new(store: &mut Store, rest: &Rest, frame_time: f32) -> Result<Self> {
        let thickness = (6.0 * rest.mesh.volume() / rest.mesh.area()) as f32;
        let slowness = rest.mean(|it| (it.density / it.young_modulus).sqrt());
        let way = rest.proportions.map_or(thickness, |it| it.rebound_length(thickness));
        let impacts = Self {
            rebound: store.zeroed("impact", 1),
            thickness,
            crossing_time: way * slowness,
            short_step: store.param("short step", 0.0),
            is_needed: store.zeroed("needs short steps", 1),
        };
        impacts.tune(store, frame_time, 1.0).map(|()| impacts)
    }

    /// For sound that is `speedup` times as fast as it was made to be.
    pub fn tune(&self, store: &mut Store, frame_time: f32, speedup: f32) -> Result<()> {
        let step = self.crossing_time / (STEPS_PER_CROSSING * speedup);
        store.set(self.short_step, step.max(LEAST_SHARE * frame_time));
        store.write(self.is_needed, &[u32::from(step < frame_time / 2.0)])
    }

    /// Asks for the next step to be as short as it needs.
    pub fn limit(&self, g: &mut Graph, body: &Body, bdf: Bdf, limit: StepLimit) {
        g.when("impacts", self.is_needed.is_nonzero(), |g| self.ask(g, body, bdf, limit));
    }

    fn ask(&self, g: &mut Graph, body: &Body, bdf: Bdf, limit: StepLimit) {
        let Body { state, contact, .. } = body;
        let urgency =
            if contact.can_touch() { self.urgency(g, body) } else { zeros(g, "urgency", 1) };
        let force = state.weighted_sum(g, bdf.accelerations);
        g.pass(&kernel("soft_body/limit_step"))
            .param("timing", state.clock.timing)
            .read("clock", state.clock.state)
            .read("urgency", urgency)
            .read("clashes", limit.clashes)
            .read("force", force)
            .update("rebound", self.rebound)
            .accumulate("rate", limit.rate.cast::<u32>())
            .param("own", self.short_step)
            .constant("thickness", self.thickness)
            .constant("most", MOST_IMPACT_STEPS as u32)
            .constant("body", limit.body as u32)
            .over(1);
    }

    fn urgency(&self, g: &mut Graph, Body { state, contact, reactions, .. }: &Body) -> Buffer<f32> {
        let ahead = Clock { state: g.transient("ahead", 1), ..state.clock };
        let falling = g.transient::<Vec4>("falling", state.masses.len());
        g.pass(&kernel("soft_body/look_ahead"))
            .param("timing", state.clock.timing)
            .read("clock", state.clock.state)
            .read("velocities", state.velocities)
            .write("falling", falling)
            .write("ahead", ahead.state)
            .over(falling.len());
        let momentum = state.weighted_sum(g, state.velocities);
        contact.urgency(
            g,
            (&ahead, state.positions),
            falling,
            (momentum, *reactions),
            self.thickness,
        )
    }
}
