//! Weightless SPH liquid, and the experiments on it that the quick and the long checks share.

#![allow(dead_code)]

use std::f32::consts::{PI, TAU};

use passflow::glam::{Vec3, Vec4};
use passflow::liquid::{Fill, LiquidSettings, Region, Sampling, Sph, SphSettings};
use passflow::mesh::{Shape, TriangleMesh};
use passflow::{Environment, Gpu, Graph, Program, Result};

use crate::devices;

pub struct Droplet {
    pub gpu: Gpu,
    pub sph: Sph,
    program: Program,
}

/// A fill in a cube from -`half` to `half`.
pub fn floating(fill: Fill, half: f32, spacing: f32) -> LiquidSettings {
    let domain = Region::new([-half; 3], [half; 3]);
    LiquidSettings::default().domain(domain).fills(vec![fill]).particle_spacing(spacing)
}

impl Droplet {
    pub fn new(liquid: &LiquidSettings, settings: &SphSettings, frame_time: f32) -> Result<Self> {
        let (mut gpu, mut graph) = (devices::open()?, Graph::new());
        let environment = Environment::new(&mut gpu, frame_time, Vec3::ZERO, &[])?;
        let sph = Sph::new(&mut gpu, liquid, settings, &environment)?;
        sph.step(&mut graph);
        Ok(Self { program: gpu.compile(&graph)?, gpu, sph })
    }

    pub fn run(&mut self, frames: usize) -> Result<()> {
        (0..frames).try_for_each(|_| self.gpu.run(&mut self.program).map(drop))
    }

    pub fn positions(&mut self) -> Result<Vec<Vec3>> {
        Ok(self.gpu.read(self.sph.liquid().positions())?.into_iter().map(Vec4::truncate).collect())
    }

    pub fn velocities(&mut self) -> Result<Vec<Vec3>> {
        Ok(self.gpu.read(self.sph.liquid().velocities())?.into_iter().map(Vec4::truncate).collect())
    }

    pub fn set_velocities(&mut self, field: impl Fn(Vec3) -> Vec3) -> Result<()> {
        let all: Vec<_> = self.positions()?.into_iter().map(|at| field(at).extend(0.0)).collect();
        self.gpu.write(self.sph.liquid().velocities(), &all)
    }
}

/// A cube `across` particles wide, with negative pressure, after some seconds. Returns how far the
/// worst corner has moved along its diagonal, in spacings, and the mean relative density of the
/// particles that started at the surface.
pub fn cube(
    across: usize,
    sampling: Sampling,
    settings: SphSettings,
    seconds: usize,
) -> Result<[f32; 2]> {
    const SPACING: f32 = 0.02;
    let half = across as f32 * SPACING / 2.0;
    let fill = Fill::new(Region::new([-half; 3], [half; 3]));
    let liquid = floating(fill, 2.5 * half, SPACING).sampling(sampling);
    let mut cube = Droplet::new(&liquid, &settings.negative_pressure(true), 0.02)?;
    let first = cube.positions()?;
    cube.run(50 * seconds)?;
    let last = cube.positions()?;

    let diagonals =
        (0..8).map(|at| Vec3::from([1, 2, 4].map(|bit| if at & bit > 0 { 1.0 } else { -1.0 })));
    let reach =
        |all: &[Vec3], way: Vec3| all.iter().map(|at| at.dot(way.normalize())).fold(0.0, f32::max);
    let moved = diagonals.map(|way| (reach(&last, way) - reach(&first, way)).abs() / SPACING);
    let compressions = cube.gpu.read(cube.sph.compressions())?;
    let outer =
        first.iter().zip(compressions).filter(|(at, _)| at.abs().max_element() > half - SPACING);
    let (count, total) =
        outer.fold((0.0, 0.0), |(count, total), (_, it)| (count + 1.0, total + it));
    Ok([moved.fold(0.0, f32::max), 1.0 + total / count])
}

/// The period of a drop's lowest mode over Rayleigh's, with `radius` particles from its centre out.
pub fn drop_period(radius: f32, settings: SphSettings) -> Result<f32> {
    const RADIUS: f32 = 0.003;
    const TENSION: f32 = 0.072;
    const FRAMES_PER_PERIOD: f32 = 40.0;
    let ball = Fill::from_mesh(TriangleMesh::from_shape(Shape::Sphere(RADIUS), 32)?);
    let liquid = floating(ball, 2.0 * RADIUS, RADIUS / radius).sampling(Sampling::Poisson);
    let period = TAU * (1e3 * RADIUS.powi(3) / (8.0 * TENSION)).sqrt();
    let mut drop =
        Droplet::new(&liquid, &settings.surface_tension(TENSION), period / FRAMES_PER_PERIOD)?;
    drop.run(20)?;
    drop.set_velocities(|at| at * Vec3::new(2.0, -1.0, -1.0) * 0.12 * TAU / period)?;
    // It is longest after a quarter of a period, and shortest after three.
    let (mut turns, mut before) = (Vec::new(), 1.0);
    for frame in 1..60 {
        drop.run(1)?;
        let rates = drop.positions()?.into_iter().zip(drop.velocities()?);
        let now: f32 =
            rates.map(|(at, velocity)| (at * velocity).dot(Vec3::new(2.0, -1.0, -1.0))).sum();
        if now * before < 0.0 {
            turns.push(frame as f32 - now / (now - before));
        }
        before = now;
    }
    Ok(2.0 * (turns[1] - turns[0]) / FRAMES_PER_PERIOD)
}

/// The rate at which a slow shear between two walls dies away, over the closed form's.
pub fn shear_decay(across: usize, settings: SphSettings) -> Result<f32> {
    const WIDTH: f32 = 0.02;
    const VISCOSITY: f32 = 2.0;
    let (spacing, rate) = (WIDTH / across as f32, VISCOSITY / 1e3 * (PI / WIDTH).powi(2));
    let slab = Region::new([0.0; 3], [5.0 * WIDTH, WIDTH, WIDTH]);
    let liquid = LiquidSettings::default()
        .domain(Region::new([-WIDTH, 0.0, 0.0], [6.0 * WIDTH, WIDTH, WIDTH]))
        .fills(vec![Fill::new(slab)])
        .particle_spacing(spacing)
        .viscosity(VISCOSITY);
    let mut duct = Droplet::new(&liquid, &settings.xsph(0.0), 0.25 / rate)?;
    duct.set_velocities(|at| {
        1e-3 * Vec3::X * (PI * at.y / WIDTH).sin() * (PI * at.z / WIDTH).sin()
    })?;
    let mut flow = || duct.run(1).and_then(|()| Ok(duct.velocities()?.iter().sum::<Vec3>().x));
    Ok(2.0 * (flow()? / flow()?).ln())
}
