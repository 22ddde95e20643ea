//! One shell body on a device, over a floor.

#![allow(dead_code)]

use passflow::glam::{DVec3, Vec3};
use passflow::mesh::{Shape, TriangleMesh};
use passflow::shell_body::{ShellBody, ShellBodyMeasures, ShellBodyReadback, ShellBodySettings};
use passflow::{Collider, Environment, Gpu, Graph, Program, Result};

use crate::devices;
use crate::reference::widen;

/// A ball of 1 m across, whose underside is at `height`.
pub fn ball(resolution: usize, height: f32) -> Result<TriangleMesh> {
    TriangleMesh::from_shape(Shape::Sphere(0.5), resolution)?
        .mapped(|at| at + Vec3::Y * (0.5 + height))
}

pub struct ShellRig {
    pub gpu: Gpu,
    pub body: ShellBody,
    pub environment: Environment,
    pub program: Program,
    readback: ShellBodyReadback,
}

impl ShellRig {
    pub fn new(surface: &TriangleMesh, settings: &ShellBodySettings, fps: f32) -> Result<Self> {
        let (mut gpu, floor) = (devices::open()?, Collider::new(Shape::Plane(Vec3::Y)));
        let environment =
            Environment::new(&mut gpu, 1.0 / fps, Environment::EARTH_GRAVITY, &[floor])?;
        let (body, mut graph) =
            (ShellBody::new(&mut gpu, surface, settings, &environment)?, Graph::new());
        body.step(&mut graph);
        let readback = body.measure(&mut graph);
        Ok(Self { program: gpu.compile(&graph)?, gpu, body, environment, readback })
    }

    /// Runs at least one frame, and measures after the last.
    pub fn run(&mut self, frames: usize) -> Result<ShellBodyMeasures> {
        for _ in 1..frames {
            self.gpu.run(&mut self.program)?;
        }
        self.readback.read(&self.gpu.run(&mut self.program)?)
    }

    pub fn positions(&mut self) -> Result<Vec<DVec3>> {
        Ok(widen(&self.gpu.read(self.body.positions())?))
    }
}

/// How much shorter than 1 m a ball is once it has settled under its weight.
pub fn squash(resolution: usize, settings: ShellBodySettings) -> Result<f64> {
    let mut rig = ShellRig::new(&ball(resolution, 0.0)?, &settings.damping(15.0), 30.0)?;
    rig.run(40)?;
    Ok(1.0 - rig.positions()?.iter().map(|at| at.y).fold(0.0, f64::max))
}
