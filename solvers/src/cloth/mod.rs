//! Cloth: finite elements with measured curves, springs, or position-based constraints.

mod bending;
mod colliding;
mod constraints;
mod curve;
mod elasticity;
mod explicit;
mod fabric;
mod measures;
mod newton;
mod pressure;
mod rest;
mod settings;
mod system;
mod tethers;
mod xpbd;

pub use curve::Curve;
pub use fabric::Fabric;
use glam::{Vec3, Vec4};
pub use measures::{ClothMeasures, ClothReadback};
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Buffer, Error, Pose, Result, Store, require_finite};
use passflow_graph::{Graph, Loop};
pub use settings::{Air, ClothMethod, ClothSettings, PbdStiffness};

use self::newton::Newton;
use self::rest::Rest;
use self::system::System;
use self::xpbd::Xpbd;
use crate::collision::EdgeContact;
use crate::constraints::Constraints;
use crate::deformable::PositionBased;
use crate::environment::{Clock, Environment};
use crate::implicit::minimise;
use crate::linear::LinearSolver;
use crate::ops::zeros;
pub use crate::stepping::Integrator;
use crate::stepping::{MaterialScale, Pins, Start, State};

/// A piece of cloth made of triangles.
///
/// [`step`](Self::step) appends a whole frame. It is [`begin`](Self::begin),
/// [`solve`](Self::solve) and [`finish`](Self::finish) for each substep, and a graph may call
/// those itself, within [`for_each_substep`](Self::for_each_substep), to put passes between them.
/// The phases meet colliders by vertices alone, so among sharp ones `step` is that of
/// [`Collisions`](crate::collision::Collisions), whose `step_with` also takes passes.
pub struct Cloth {
    system: System,
    method: Method,
    edges: Option<EdgeContact>,
    mesh: TriangleMesh,
    settings: ClothSettings,
    /// What short steps must resolve as it was made, in rad/s, and the frame that they divide, in s.
    frequency: f32,
    frame_time: f32,
}

enum Method {
    Newton(Box<Newton>),
    Explicit { own_viscosity: f32 },
    Xpbd(Xpbd),
}

/// The loops of an implicit step, which a frame can be asked about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClothLoops {
    /// Newton's iterations. The value that it tests is the relative error.
    pub iterations: Loop,
    /// The linear solver's iterations.
    pub linear_iterations: Loop,
}

/// What [`Cloth::solve`] found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClothSolution {
    /// How far each vertex moves in the substep, in `xyz`, in m, in a transient.
    pub displacement: Buffer<Vec4>,
    /// The loops that found it. XPBD and the explicit step have none.
    pub loops: Option<ClothLoops>,
}

impl Cloth {
    /// A cloth whose rest shape, and starting place, is `mesh`. Default substeps are chosen for
    /// the frame time that `environment` was made with.
    ///
    /// # Errors
    /// If a setting is out of range, a pin names a vertex that the mesh lacks, or an explicit frame
    /// would need over 100,000 substeps.
    pub fn new(
        store: &mut Store,
        mesh: &TriangleMesh,
        settings: &ClothSettings,
        environment: &Environment,
    ) -> Result<Self> {
        settings.check()?;
        let (mut settings, frame_time) = (settings.clone(), environment.frame_time);
        let pins = Pins::new(store, mesh.vertices(), &settings.pins)?;
        let rest = Rest::new(mesh, &settings.fabric, &pins.holds);
        let is_xpbd = settings.method == ClothMethod::Xpbd;
        let is_explicit = settings.integrator == Integrator::Explicit;
        let usual =
            if is_xpbd { environment.substeps_at(xpbd::substep_rate(&rest, &settings)) } else { 1 };
        let mut substeps = settings.substeps.unwrap_or(usual);
        let has_true_stiffness = substeps >= usual && settings.pbd.is_none();
        settings.tethers.get_or_insert(!has_true_stiffness);
        let frequency = match is_explicit {
            true => explicit::frequency(&rest, &settings),
            false => xpbd::frequency(&rest, &settings.fabric),
        };
        let own_viscosity = settings.fabric.viscosity;
        if is_explicit {
            substeps =
                substeps.max(explicit::stable_substeps(frequency, own_viscosity, frame_time)?);
            settings.fabric.viscosity += explicit::added_viscosity(frame_time, substeps);
        }

        let start = Start {
            positions: mesh.vertices(),
            masses: &rest.masses,
            velocity: settings.velocity,
            damping: settings.damping,
            has_tiny_steps: is_xpbd || is_explicit,
            material: environment.material(settings.friction),
        };
        let clock = Clock::new(store, environment, substeps);
        let clock = if start.has_tiny_steps { clock.divisible(store) } else { clock };
        let state = State::new(store, clock, pins, &start)
            .with_bdf(store, !is_xpbd && settings.integrator == Integrator::Implicit);
        let inflation = settings
            .pressure
            .map(|it| pressure::inflation(store, mesh, &state.pins.holds, it))
            .transpose()?;
        let system = System::new(store, (state, inflation), &rest, &settings, environment);
        let method = if is_xpbd {
            Method::Xpbd(Xpbd::new(
                store,
                mesh,
                &rest,
                &system.state.pins.holds,
                &settings,
                has_true_stiffness,
            )?)
        } else if is_explicit {
            Method::Explicit { own_viscosity }
        } else {
            Method::Newton(Newton::new(store, mesh.vertices(), &rest, &system, &settings)?.into())
        };
        let mesh = mesh.clone();
        let mut cloth = Self { system, method, edges: None, mesh, settings, frequency, frame_time };
        cloth.fit_edges(store, environment).map(|()| cloth)
    }

    /// The position of each vertex in `xyz`, in m.
    pub fn positions(&self) -> Buffer<Vec4> {
        self.system.state.positions
    }

    /// The velocity of each vertex in `xyz`, in m/s.
    pub fn velocities(&self) -> Buffer<Vec4> {
        self.system.state.velocities
    }

    /// The mass of each vertex, in kg, for kernels to read.
    pub fn masses(&self) -> Buffer<f32> {
        self.system.state.masses
    }

    /// Its shape at rest.
    pub fn mesh(&self) -> &TriangleMesh {
        &self.mesh
    }

    /// The number of substeps in a frame.
    pub fn substeps(&self) -> usize {
        self.system.state.substeps()
    }

    /// The solver of an implicit step's linear systems, through which a smoother can be replaced.
    pub fn linear_solver(&mut self) -> Option<&mut LinearSolver<Vec4>> {
        match &mut self.method {
            Method::Newton(newton) => Some(&mut newton.equations.solver),
            _ => None,
        }
    }

    /// Adds constraints on its vertices to XPBD's iterations, in the graphs built from now on.
    ///
    /// # Errors
    /// If the method is not XPBD, or they are among another number of particles.
    pub fn add_constraints(&mut self, constraints: Constraints) -> Result<()> {
        let Method::Xpbd(xpbd) = &mut self.method else {
            return Err(Error::input("only cloth with the method `Xpbd` takes constraints"));
        };
        xpbd.projection.add(constraints, &self.system.state)
    }

    /// Makes a pin move from one pose to another during each run that follows. A pose turns the
    /// pin's vertices about their centre, and then shifts them from where they started.
    ///
    /// # Errors
    /// If there is no such pin, or a pose is not finite.
    pub fn move_pin(&self, store: &mut Store, index: usize, from: Pose, to: Pose) -> Result<()> {
        self.system.state.pins.travels.set(store, index, from, to)
    }

    /// Whether a wind or a pressure works on it in the next run.
    #[doc(hidden)]
    pub fn is_blown(&self, store: &Store) -> bool {
        self.system.wind.as_ref().is_some_and(|it| !store.is_zero(it.velocity))
            || self.system.inflation.is_some_and(|it| it.pushes(store))
    }

    /// Changes the wind, in m/s, for the runs that follow.
    ///
    /// # Errors
    /// If its settings had no air, or the wind is not finite.
    pub fn set_wind(&self, store: &mut Store, wind: Vec3) -> Result<()> {
        require_finite("wind", wind)?;
        let no_air = || Error::input("the cloth has no air").help("give its settings `air`");
        store.set(self.system.wind.as_ref().ok_or_else(no_air)?.velocity, wind);
        Ok(())
    }

    /// Meets the colliders of another `environment`, in the graphs built from now on.
    ///
    /// # Errors
    /// If `store` is not its own.
    pub fn set_colliders(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        self.system.contact.set_colliders(store, environment)?;
        self.fit_edges(store, environment)
    }

    /// Changes its material for the runs that follow, but for its [`moduli`](crate::collision::Deformable::moduli).
    #[doc(hidden)]
    pub fn rescale(&mut self, store: &mut Store, scale: MaterialScale) -> Result<()> {
        let (state, frequency) = (&mut self.system.state, self.frequency * scale.frequency());
        let ClothSettings { ref pbd, substeps, projection, .. } = self.settings;
        let needed = match self.method {
            Method::Explicit { own_viscosity } => {
                explicit::stable_substeps(frequency, own_viscosity, self.frame_time)? as f32
            }
            Method::Xpbd(_) if pbd.is_some() => {
                state.clock.substeps as f32 * scale.stiffness.sqrt()
            }
            Method::Xpbd(_) if substeps.is_none() => {
                (self.frame_time * PositionBased::rate(frequency, projection)).round()
            }
            Method::Xpbd(_) | Method::Newton(_) => 0.0,
        };
        if let Method::Newton(newton) = &self.method {
            newton.frequencies.rescale(store, scale.frequency());
        }
        state.rescale(store, scale, needed)
    }

    /// Appends one frame.
    pub fn step(&self, g: &mut Graph) -> Option<ClothLoops> {
        if let Some(edges) = &self.edges {
            let [iterations, linear_iterations] = edges.step(g, self.into())?;
            return Some(ClothLoops { iterations, linear_iterations });
        }
        self.for_each_substep(g, |g| {
            let forces = self.begin(g);
            let solution = self.solve(g, forces);
            self.finish(g, solution.displacement);
            solution.loops
        })
    }

    /// Repeats the passes of `substep` for a whole frame. It must call [`begin`](Self::begin) once.
    pub fn for_each_substep<R>(&self, g: &mut Graph, substep: impl FnOnce(&mut Graph) -> R) -> R {
        self.system.state.clock.repeat(g, substep)
    }

    /// Starts a substep. Returns the external force on each vertex, in N, in a transient: so far
    /// its weight. Passes may add to it.
    pub fn begin(&self, g: &mut Graph) -> Buffer<Vec4> {
        self.system.state.begin(g)
    }

    /// Finds where the substep takes each vertex, under the external `forces` and the air.
    pub fn solve(&self, g: &mut Graph, forces: Buffer<Vec4>) -> ClothSolution {
        let problem = self.system.pose_problem(g, forces);
        // An implicit step follows the pressure as it iterates.
        if let Some(inflation) =
            self.system.inflation.filter(|_| !matches!(self.method, Method::Newton(_)))
        {
            let places = [self.positions(), zeros(g, "no displacement", forces.len())];
            inflation.add_forces(g, places, problem.forces);
        }
        let (displacement, loops) = match &self.method {
            Method::Newton(newton) => {
                let step = newton.pose(g, &self.system, problem);
                let displacement = step.unknowns().displacement;
                let [iterations, linear_iterations] = minimise(g, &mut [step], &[]);
                (displacement, Some(ClothLoops { iterations, linear_iterations }))
            }
            Method::Explicit { .. } => (explicit::advance(g, &self.system, problem), None),
            Method::Xpbd(xpbd) => (xpbd.advance(g, &self.system, problem), None),
        };
        ClothSolution { displacement, loops }
    }

    /// Ends a substep: moves the vertices by `displacement`, and sets their velocities from it.
    pub fn finish(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        self.system.state.finish(g, displacement);
    }

    fn fit_edges(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        let edges = EdgeContact::new(store, (&*self).into(), environment)?;
        EdgeContact::replace(store, &mut self.edges, edges);
        Ok(())
    }
}
