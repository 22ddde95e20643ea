//! One soft body on a device, with its frame compiled and checked for hazards.

#![allow(dead_code)]

use passflow::glam::{DVec3, Vec3};
use passflow::mesh::{Shape, TetMesh};
use passflow::soft_body::{
    SoftBody, SoftBodyLoops, SoftBodyMeasures, SoftBodyReadback, SoftBodySettings,
};
use passflow::{Collider, Environment, Gpu, Graph, Outcome, Program, Result};

use crate::devices;
use crate::reference::elasticity::masses;
use crate::reference::{narrow, widen};

pub const GRAVITY: Vec3 = Environment::EARTH_GRAVITY;

/// A box of these sides, with the middle of its underside at `foot`.
pub fn block(sides: [f32; 3], resolution: usize, foot: Vec3) -> Result<TetMesh> {
    let mesh = TetMesh::from_shape(Shape::Box(sides.into()), resolution)?;
    mesh.mapped(|vertex| vertex + Vec3::Y * sides[1] / 2.0 + foot)
}

pub fn vertices_where(mesh: &TetMesh, is_wanted: impl Fn(Vec3) -> bool) -> Vec<u32> {
    (0..)
        .zip(mesh.vertices())
        .filter(|(_, vertex)| is_wanted(**vertex))
        .map(|(index, _)| index)
        .collect()
}

pub struct Rig {
    pub gpu: Gpu,
    pub body: SoftBody,
    pub environment: Environment,
    /// How the last frame's iterations ended.
    pub outcome: Option<Outcome>,
    pub program: Program,
    loops: Option<SoftBodyLoops>,
    readback: SoftBodyReadback,
}

impl Rig {
    pub fn new(
        mesh: &TetMesh,
        settings: &SoftBodySettings,
        fps: f32,
        gravity: Vec3,
        colliders: &[Collider],
    ) -> Result<Self> {
        let mut gpu = devices::open()?;
        let environment = Environment::new(&mut gpu, 1.0 / fps, gravity, colliders)?;
        let body = SoftBody::new(&mut gpu, mesh, settings, &environment)?;
        let (program, loops, readback) = compile(&mut gpu, &body)?;
        Ok(Self { gpu, body, environment, outcome: None, program, loops, readback })
    }

    pub fn compile(&mut self) -> Result<()> {
        (self.program, self.loops, self.readback) = compile(&mut self.gpu, &self.body)?;
        Ok(())
    }

    /// Returns the number of vertices that it gains.
    pub fn cut(&mut self, point: Vec3, normal: Vec3) -> Result<usize> {
        let positions = self.gpu.read(self.body.positions())?;
        let twins = self.body.cut(&mut self.gpu, &positions, point, normal)?;
        self.compile().map(|()| twins)
    }

    pub fn masses(&mut self) -> Result<Vec<f64>> {
        Ok(self.gpu.read(self.body.masses())?.into_iter().map(f64::from).collect())
    }

    /// Runs at least one frame, and measures after the last.
    pub fn run(&mut self, frames: usize) -> Result<SoftBodyMeasures> {
        for _ in 1..frames {
            self.gpu.run(&mut self.program)?;
        }
        let frame = self.gpu.run(&mut self.program)?;
        self.outcome = self.loops.map(|loops| frame.outcome(loops.iterations)).transpose()?;
        self.readback.read(&frame)
    }

    pub fn positions(&mut self) -> Result<Vec<DVec3>> {
        Ok(widen(&self.gpu.read(self.body.positions())?))
    }

    pub fn velocities(&mut self) -> Result<Vec<DVec3>> {
        Ok(widen(&self.gpu.read(self.body.velocities())?))
    }

    /// Changes each vertex's position and velocity, as a function of its position.
    pub fn set_state(&mut self, state: impl Fn(DVec3) -> (DVec3, DVec3)) -> Result<()> {
        let (positions, velocities): (Vec<_>, Vec<_>) =
            self.positions()?.into_iter().map(state).unzip();
        self.gpu.write(self.body.positions(), &narrow(&positions))?;
        self.gpu.write(self.body.velocities(), &narrow(&velocities))
    }

    /// The position and velocity of the centre of mass.
    pub fn centre(&mut self) -> Result<(DVec3, DVec3)> {
        let (positions, velocities) = (self.positions()?, self.velocities()?);
        let masses = masses(self.body.mesh());
        let total: f64 = masses.iter().sum();
        let mean =
            |all: Vec<DVec3>| all.iter().zip(&masses).map(|(it, mass)| it * mass / total).sum();
        Ok((mean(positions), mean(velocities)))
    }

    pub fn lowest(&mut self) -> Result<f64> {
        Ok(self.positions()?.iter().map(|position| position.y).fold(f64::INFINITY, f64::min))
    }
}

fn compile(
    gpu: &mut Gpu,
    body: &SoftBody,
) -> Result<(Program, Option<SoftBodyLoops>, SoftBodyReadback)> {
    let mut graph = Graph::new();
    let (loops, readback) = (body.step(&mut graph), body.measure(&mut graph));
    let program = gpu.compile(&graph)?;
    program.check_hazards().map(|()| (program, loops, readback))
}

/// How far the tip of a clamped bar of 0.3 m × 0.1 m × 0.1 m sinks under its weight, in m.
pub fn bar_sag(resolution: usize, settings: SoftBodySettings) -> Result<f64> {
    let mesh = block([0.3, 0.1, 0.1], resolution, Vec3::ZERO)?;
    let settings = settings.damping(30.0).pins(vec![vertices_where(&mesh, |at| at.x < -0.149)]);
    let mut rig = Rig::new(&mesh, &settings, 60.0, GRAVITY, &[])?;
    rig.run(30)?;
    let (positions, tip) = (rig.positions()?, vertices_where(&mesh, |at| at.x > 0.149));
    Ok(0.05 - tip.iter().map(|&it| positions[it as usize].y).sum::<f64>() / tip.len() as f64)
}
