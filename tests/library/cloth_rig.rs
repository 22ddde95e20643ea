//! One cloth on a device, and the experiments that both the quick and the long checks run.

#![allow(dead_code)]

use passflow::cloth::{Cloth, ClothMeasures, ClothReadback, ClothSettings, Curve, Fabric};
use passflow::glam::{DVec3, Vec2, Vec3, Vec4};
use passflow::mesh::{Shape, TriangleMesh};
use passflow::{Buffer, Collider, Environment, Gpu, Graph, Pose, Program, Result, ops};

use crate::devices;
use crate::reference::{narrow, widen};
use crate::rig::GRAVITY;

pub fn sheet(x: f32, z: f32, resolution: usize) -> Result<TriangleMesh> {
    TriangleMesh::from_shape(Shape::Sheet(Vec2::new(x, z)), resolution)
}

pub fn pin_where(mesh: &TriangleMesh, is_wanted: impl Fn(Vec3) -> bool) -> Vec<u32> {
    (0..).zip(mesh.vertices()).filter(|(_, at)| is_wanted(**at)).map(|(index, _)| index).collect()
}

/// A fabric of 0.2 kg/m² that is equally stiff along both threads.
pub fn fabric(stretch: f32) -> Fabric {
    Fabric::default().area_density(0.2).weft(Curve::linear(stretch)).warp(Curve::linear(stretch))
}

/// A 1 m sheet of 0.2 kg at 2,000 N/m, level and pinned by two corners.
pub fn hung_sheet(
    resolution: usize,
    settings: ClothSettings,
) -> Result<(TriangleMesh, ClothSettings)> {
    let pins = vec![vec![0], vec![resolution as u32 - 1]];
    Ok((sheet(1.0, 1.0, resolution)?, settings.fabric(fabric(2000.0)).pins(pins)))
}

pub struct ClothRig {
    pub gpu: Gpu,
    pub cloth: Cloth,
    pub environment: Environment,
    pub program: Program,
    /// Added to the external forces.
    pub loads: Buffer<Vec4>,
    readback: ClothReadback,
}

impl ClothRig {
    pub fn new(
        mesh: &TriangleMesh,
        settings: &ClothSettings,
        fps: f32,
        gravity: Vec3,
        colliders: &[Collider],
    ) -> Result<Self> {
        let mut gpu = devices::open()?;
        let environment = Environment::new(&mut gpu, 1.0 / fps, gravity, colliders)?;
        let cloth = Cloth::new(&mut gpu, mesh, settings, &environment)?;
        let (loads, mut graph) = (gpu.zeroed("loads", mesh.vertices().len()), Graph::new());
        cloth.for_each_substep(&mut graph, |g| {
            let forces = cloth.begin(g);
            ops::axpy(g, 1.0, loads, forces);
            let displacement = cloth.solve(g, forces).displacement;
            cloth.finish(g, displacement);
        });
        let readback = cloth.measure(&mut graph);
        let program = gpu.compile(&graph)?;
        Ok(Self { gpu, cloth, environment, program, loads, readback })
    }

    /// Runs at least one frame, and measures after the last.
    pub fn run(&mut self, frames: usize) -> Result<ClothMeasures> {
        for _ in 1..frames {
            self.gpu.run(&mut self.program)?;
        }
        self.readback.read(&self.gpu.run(&mut self.program)?)
    }

    pub fn positions(&mut self) -> Result<Vec<DVec3>> {
        Ok(widen(&self.gpu.read(self.cloth.positions())?))
    }

    pub fn velocities(&mut self) -> Result<Vec<DVec3>> {
        Ok(widen(&self.gpu.read(self.cloth.velocities())?))
    }

    pub fn masses(&mut self) -> Result<Vec<f64>> {
        Ok(self.gpu.read(self.cloth.masses())?.into_iter().map(f64::from).collect())
    }

    /// Puts the vertices at rest at `positions`.
    pub fn place(&mut self, positions: &[DVec3]) -> Result<()> {
        self.gpu.write(self.cloth.positions(), &narrow(positions))?;
        self.gpu.write(self.cloth.velocities(), &vec![Vec4::ZERO; positions.len()])
    }

    /// The position and velocity of the centre of mass.
    pub fn centre(&mut self) -> Result<(DVec3, DVec3)> {
        let masses = self.masses()?;
        let total: f64 = masses.iter().sum();
        let mean =
            |all: Vec<DVec3>| all.iter().zip(&masses).map(|(it, mass)| it * mass / total).sum();
        Ok((mean(self.positions()?), mean(self.velocities()?)))
    }

    pub fn mean_of(&mut self, vertices: &[u32]) -> Result<DVec3> {
        let positions = self.positions()?;
        Ok(vertices.iter().map(|&it| positions[it as usize]).sum::<DVec3>() / vertices.len() as f64)
    }

    pub fn lowest(&mut self) -> Result<f64> {
        Ok(self.positions()?.iter().map(|position| position.y).fold(f64::INFINITY, f64::min))
    }
}

/// The elongation of a strip along `axis`, x or z, under each force per width in turn.
pub fn tensile_test(settings: ClothSettings, axis: Vec3, forces: &[f32]) -> Result<Vec<f64>> {
    let sides = Vec3::splat(0.05) + axis * 0.15;
    let mesh = sheet(sides.x, sides.z, 17)?;
    let [held, pulled] = [-1.0, 1.0].map(|end| pin_where(&mesh, |at| end * at.dot(axis) > 0.099));
    let mut rig = ClothRig::new(&mesh, &settings.pins(vec![held]), 10.0, Vec3::ZERO, &[])?;
    let elongation = |&force: &f32| {
        let mut loads = vec![Vec4::ZERO; mesh.vertices().len()];
        for &vertex in pulled.windows(2).flatten() {
            loads[vertex as usize] += axis.extend(0.0) * force * 0.025 / (pulled.len() - 1) as f32;
        }
        rig.gpu.write(rig.loads, &loads)?;
        rig.run(4)?;
        Ok((rig.mean_of(&pulled)?.dot(axis.as_dvec3()) - 0.1) / 0.2)
    };
    forces.iter().map(elongation).collect()
}

/// A strip along x that is clamped where x is not positive, and has `cells` in its free 0.1 m.
pub fn cantilever_strip(cells: usize) -> Result<TriangleMesh> {
    let edge = 0.1 / cells as f32;
    sheet(0.1 + edge, 0.02, cells + 2)?.mapped(|at| at + Vec3::X * (0.1 - edge) / 2.0)
}

/// The drop of such a strip's tip over its reach, when weight over stiffness is `gamma`.
pub fn cantilever(strip: &TriangleMesh, gamma: f32, settings: ClothSettings) -> Result<f64> {
    let fabric = fabric(2000.0).bending(0.2 * 9.81 * 1e-3 / gamma);
    let settings =
        settings.fabric(fabric).damping(20.0).pins(vec![pin_where(strip, |at| at.x < 1e-6)]);
    let mut rig = ClothRig::new(strip, &settings, 60.0, GRAVITY, &[])?;
    rig.run(50)?;
    let tip = rig.mean_of(&pin_where(strip, |at| at.x > 0.0999))?;
    Ok(-tip.y / tip.x)
}

/// How far a limp strip of 1.2 m, whose ends are brought to 1 m apart, lies from the catenary at
/// worst, as a share of the sag.
pub fn catenary_error(resolution: usize, settings: ClothSettings) -> Result<f64> {
    // 2a sinh(1 / 2a) = 1.2
    const A: f64 = 0.469_542;
    let mesh = sheet(1.2, 0.04, resolution)?;
    let ends = [-1.0, 1.0].map(|end| pin_where(&mesh, |at| end * at.x > 0.599));
    let settings = settings.fabric(fabric(2000.0).bending(1e-7)).damping(8.0).pins(ends.to_vec());
    let mut rig = ClothRig::new(&mesh, &settings, 30.0, GRAVITY, &[])?;
    for frame in 0..75 {
        let [from, to] =
            [frame, frame + 1].map(|it| Pose::at(Vec3::X * -0.2 * (it as f32 / 30.0).min(1.0)));
        rig.cloth.move_pin(&mut rig.gpu, 1, from, to)?;
        rig.run(1)?;
    }
    let sag = A * ((0.5 / A).cosh() - 1.0);
    let error = |at: &DVec3| (at.y - (A * (((at.x + 0.1) / A).cosh() - 1.0) - sag)).abs() / sag;
    Ok(rig.positions()?.iter().map(error).fold(0.0, f64::max))
}
