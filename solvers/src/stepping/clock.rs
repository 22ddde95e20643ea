//! A solver's place within a frame, kept on the device so that one recorded substep serves all.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use passflow_core::{Buffer, Param, Store, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::Environment;
use super::environment::Timing;

/// As in `clock.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ClockState {
    gravity: Vec3,
    step: f32,
    start: f32,
    end: f32,
    next_substep: u32,
    padding: u32,
}
element!(ClockState { gravity, step, start, end, next_substep });

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub state: Buffer<ClockState>,
    pub timing: Param<Timing>,
    pub substeps: usize,
}

impl Clock {
    pub fn new(store: &mut Store, environment: &Environment, substeps: usize) -> Self {
        Self { state: store.zeroed("clock", 1), timing: environment.timing, substeps }
    }

    /// Starts the next substep.
    pub fn tick(&self, g: &mut Graph) {
        g.pass(&kernel("stepping/tick"))
            .param("timing", self.timing)
            .update("clock", self.state)
            .constant("substeps", self.substeps as u32)
            .over(1);
    }
}
