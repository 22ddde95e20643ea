//! The forces and torques on colliders and pins, summed on the device.

use glam::UVec2;
use passflow_core::{Buffer, Result};
use passflow_graph::{Frame, Graph, PassBuilder, Readback};

use crate::ops::zeros;

/// As in `wrenches.glsl`.
#[derive(Clone, Copy)]
pub(crate) struct Wrenches(pub Buffer<[UVec2; 6]>);

/// Reads some wrenches.
#[derive(Clone, Copy, Debug)]
pub struct LoadsReadback(Readback<[UVec2; 6]>);

/// As in `reactions.glsl`.
#[derive(Clone, Copy)]
pub(crate) struct Reactions {
    free_masses: Buffer<f32>,
    pub sums: Buffer<[UVec2; 3]>,
}

impl Wrenches {
    pub fn new(g: &mut Graph, count: usize) -> Self {
        Self(zeros(g, "wrenches", count))
    }

    pub fn bind(self, pass: PassBuilder) -> PassBuilder {
        pass.accumulate("wrenches", self.0)
    }

    pub fn send_back(self, g: &mut Graph) -> LoadsReadback {
        LoadsReadback(g.readback(self.0))
    }
}

impl LoadsReadback {
    /// For each collider or pin, the force in N and then the torque in N·m.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn read<'f>(self, frame: &Frame<'f>) -> Result<impl Iterator<Item = [f64; 6]> + use<'f>> {
        let number = |it: UVec2| f64::from(it.y as i32) + f64::from(it.x) / 2_f64.powi(32);
        Ok(frame.get(self.0)?.iter().map(move |it| it.map(number)))
    }
}

impl Reactions {
    pub fn new(g: &mut Graph, free_masses: Buffer<f32>) -> Self {
        Self { free_masses, sums: zeros(g, "reactions", free_masses.len()) }
    }

    pub fn bind(self, pass: PassBuilder) -> PassBuilder {
        pass.read("passflow_free_masses", self.free_masses)
            .accumulate("passflow_reactions", self.sums)
    }
}
