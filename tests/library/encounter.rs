//! Two solvers that meet with no gravity, coupled through the facade.

#![allow(dead_code)]

use passflow::cloth::{Cloth, ClothMethod, ClothSettings, Fabric, Integrator};
use passflow::collision::CollisionSettings;
use passflow::coupling::{Coupling, Parties};
use passflow::glam::{DVec3, Vec2, Vec3, Vec4};
use passflow::liquid::{
    Fill, Flip, FlipMethod, FlipSettings, Liquid, LiquidSettings, Region, Sph, SphMethod,
    SphSettings,
};
use passflow::mesh::{Shape, TetMesh, TriangleMesh};
use passflow::rigid::{RigidBodies, RigidGroup, RigidSettings};
use passflow::shell_body::{ShellBody, ShellBodySettings};
use passflow::soft_body::{SoftBody, SoftBodyMethod, SoftBodySettings};
use passflow::{Buffer, Environment, Gpu, Graph, Pose, Program, Result};

use crate::devices;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Rigid,
    Soft(SoftBodyMethod),
    Shell,
    Cloth(ClothMethod, Integrator),
    Flip(FlipMethod),
    Sph(SphMethod),
}

pub const SOFT: Kind = Kind::Soft(SoftBodyMethod::Newton);
pub const CLOTH: Kind = Kind::Cloth(ClothMethod::Fem, Integrator::Implicit);
pub const XPBD_CLOTH: Kind = Kind::Cloth(ClothMethod::Xpbd, Integrator::Implicit);
pub const FLIP: Kind = Kind::Flip(FlipMethod::Flip);
pub const PCISPH: Kind = Kind::Sph(SphMethod::Pcisph);

pub enum Solver {
    Rigid(Box<RigidBodies>),
    Soft(Box<SoftBody>),
    Shell(Box<ShellBody>),
    Cloth(Box<Cloth>),
    Flip(Box<Flip>),
    Sph(Box<Sph>),
}

impl Solver {
    /// About 0.1 m across, with `fineness` vertices or particles along that.
    fn new(
        gpu: &mut Gpu,
        kind: Kind,
        centre: Vec3,
        fineness: usize,
        environment: &Environment,
    ) -> Result<Self> {
        let (pose, block) =
            (Pose::from_degrees(centre, Vec3::new(10.0, 5.0, 85.0)), Shape::Box(Vec3::splat(0.1)));
        let surface = |shape, resolution| {
            TriangleMesh::from_shape(shape, resolution)?.mapped(|at| pose.apply(at))
        };
        let liquid = LiquidSettings::default()
            .domain(Region::new([-0.4; 3], [0.6, 0.4, 0.4]))
            .fills(vec![Fill::new(Region::new(centre - 0.05, centre + 0.05))])
            .particle_spacing(0.1 / fineness as f32);
        Ok(match kind {
            Kind::Rigid => {
                let groups = [RigidGroup::new(block)?.poses([pose]).density(600.0)];
                Self::Rigid(
                    RigidBodies::new(gpu, &groups, &RigidSettings::default(), environment)?.into(),
                )
            }
            Kind::Soft(method) => {
                let mesh = TetMesh::from_shape(block, fineness)?.mapped(|at| pose.apply(at))?;
                let settings = SoftBodySettings::default().method(method).young_modulus(2e4);
                Self::Soft(SoftBody::new(gpu, &mesh, &settings, environment)?.into())
            }
            Kind::Shell => {
                let mesh = surface(Shape::Sphere(0.06), fineness)?;
                Self::Shell(
                    ShellBody::new(gpu, &mesh, &ShellBodySettings::default(), environment)?.into(),
                )
            }
            Kind::Cloth(method, integrator) => {
                let mesh = surface(Shape::Sheet(Vec2::splat(0.3)), 2 * fineness)?;
                let fabric = Fabric::knit().area_density(2.0);
                let settings =
                    ClothSettings::default().method(method).integrator(integrator).fabric(fabric);
                Self::Cloth(Cloth::new(gpu, &mesh, &settings, environment)?.into())
            }
            Kind::Flip(method) => Self::Flip(
                Flip::new(gpu, &liquid, &FlipSettings::default().method(method), environment)?
                    .into(),
            ),
            Kind::Sph(method) => {
                let settings = SphSettings::default().method(method).reference_speed(1.0);
                Self::Sph(Sph::new(gpu, &liquid, &settings, environment)?.into())
            }
        })
    }

    fn join<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        match self {
            Self::Rigid(it) => parties.rigid(it),
            Self::Soft(it) => parties.deformable(name, &**it),
            Self::Shell(it) => parties.deformable(name, &**it),
            Self::Cloth(it) => parties.deformable(name, &**it),
            Self::Flip(it) => parties.flip(name, it),
            Self::Sph(it) => parties.sph(name, it),
        }
    }

    fn masses_and_velocities(&self, gpu: &mut Gpu) -> Result<(Vec<f32>, Buffer<Vec4>)> {
        let of_liquid = |gpu: &mut Gpu, it: &Liquid| -> Result<_> {
            Ok((
                gpu.read(it.positions())?.iter().map(|it| 1000.0 * it.w).collect(),
                it.velocities(),
            ))
        };
        Ok(match self {
            Self::Rigid(it) => (vec![it.mass(0)?], it.velocities()),
            Self::Soft(it) => (gpu.read(it.masses())?, it.velocities()),
            Self::Shell(it) => (gpu.read(it.masses())?, it.velocities()),
            Self::Cloth(it) => (gpu.read(it.masses())?, it.velocities()),
            Self::Flip(it) => of_liquid(gpu, it.liquid())?,
            Self::Sph(it) => of_liquid(gpu, it.liquid())?,
        })
    }
}

/// The first solver flies at the second at 1 m/s.
pub struct Encounter {
    pub gpu: Gpu,
    pub program: Program,
    /// How often the lists of contacts have grown.
    pub growths: usize,
    solvers: [Solver; 2],
    coupling: Coupling,
}

/// Over an [`Encounter`], as shares of what there was at the start.
#[derive(Debug)]
pub struct Books {
    /// The momentum that the second solver has at the end.
    pub handed_on: f64,
    /// The furthest that the total momentum is off after any frame.
    pub error: f64,
    /// The most kinetic energy after any frame.
    pub energy: f64,
}

fn parties([first, second]: &[Solver; 2]) -> Parties<'_> {
    second.join("second", first.join("first", Parties::new()))
}

fn compile(gpu: &mut Gpu, coupling: &Coupling, solvers: &[Solver; 2]) -> Result<Program> {
    let mut graph = Graph::new();
    coupling.step(&mut graph, &parties(solvers));
    gpu.compile(&graph)
}

impl Encounter {
    pub fn new(
        [first, second]: [Kind; 2],
        fineness: usize,
        settings: CollisionSettings,
    ) -> Result<Self> {
        let mut gpu = devices::open()?;
        let environment = Environment::new(&mut gpu, 1.0 / 60.0, Vec3::ZERO, &[])?;
        let start = if matches!(second, Kind::Cloth(..)) { -0.11 } else { -0.15 };
        let solvers = [
            Solver::new(&mut gpu, first, Vec3::X * start, fineness, &environment)?,
            Solver::new(&mut gpu, second, Vec3::new(0.0, 0.012, -0.007), fineness, &environment)?,
        ];
        let velocities = solvers[0].masses_and_velocities(&mut gpu)?.1;
        gpu.write(velocities, &vec![Vec4::X; velocities.len()])?;
        let coupling = Coupling::new(&mut gpu, &parties(&solvers), &settings, &environment)?;
        Ok(Self {
            program: compile(&mut gpu, &coupling, &solvers)?,
            gpu,
            growths: 0,
            solvers,
            coupling,
        })
    }

    pub fn run(&mut self, frames: usize) -> Result<Books> {
        let [(start, energy), _] = self.motions()?;
        let mut books = Books { handed_on: 0.0, error: 0.0, energy: 0.0 };
        for _ in 0..frames {
            self.step()?;
            let [first, second] = self.motions()?;
            books.handed_on = second.0.x / start.x;
            books.error = books.error.max((first.0 + second.0).distance(start) / start.x);
            books.energy = books.energy.max((first.1 + second.1) / energy);
        }
        Ok(books)
    }

    /// Each solver's momentum and kinetic energy.
    pub fn motions(&mut self) -> Result<[(DVec3, f64); 2]> {
        let mut totals = [(DVec3::ZERO, 0.0); 2];
        for (solver, (momentum, energy)) in self.solvers.iter().zip(&mut totals) {
            let (masses, velocities) = solver.masses_and_velocities(&mut self.gpu)?;
            for (mass, velocity) in masses.into_iter().zip(self.gpu.read(velocities)?) {
                let (mass, velocity) = (f64::from(mass), velocity.truncate().as_dvec3());
                *momentum += mass * velocity;
                *energy += mass * velocity.length_squared() / 2.0;
            }
        }
        Ok(totals)
    }

    fn step(&mut self) -> Result<()> {
        while let Err(error) = self.gpu.run(&mut self.program) {
            let rigid = self.solvers.iter_mut().find_map(|it| match it {
                Solver::Rigid(bodies) => Some(&mut **bodies),
                _ => None,
            });
            self.coupling.grow(&mut self.gpu, rigid, error)?;
            self.program = compile(&mut self.gpu, &self.coupling, &self.solvers)?;
            self.growths += 1;
        }
        Ok(())
    }
}
