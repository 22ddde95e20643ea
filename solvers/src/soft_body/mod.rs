//! Tetrahedral finite-element solids, stepped implicitly with multigrid.

mod jerk;
mod measures;
mod newton;
mod projective;
mod rest;
mod settings;
mod system;

use glam::Vec4;
pub use measures::{SoftBodyGauge, SoftBodyMeasures};
use passflow_core::mesh::TetMesh;
use passflow_core::{Buffer, Pose, Result, Store};
use passflow_graph::{Graph, Loop};
use passflow_shaders::kernel;
pub use settings::{SoftBodyMethod, SoftBodySettings};

use self::newton::Newton;
use self::projective::Projective;
use self::rest::Rest;
use self::system::{Problem, System};
use crate::Environment;
use crate::implicit::keep_momentum;
use crate::linear::LinearSolver;
use crate::stepping::{Pins, Prediction};

/// An elastic solid made of tetrahedra.
///
/// [`step`](Self::step) appends a whole frame. It is [`begin`](Self::begin),
/// [`solve`](Self::solve) and [`finish`](Self::finish) for each substep, and a graph may call
/// those itself to put passes between them.
pub struct SoftBody {
    system: System,
    method: Method,
}

enum Method {
    Newton(Newton),
    Projective(Projective),
}

/// The loops of a step, which a frame can be asked about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SoftBodyLoops {
    /// The method's iterations. The value that it tests is the relative error.
    pub iterations: Loop,
    /// The linear solver's iterations, unless there is just one for each of the method's.
    pub linear_iterations: Option<Loop>,
}

/// What [`SoftBody::solve`] found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SoftBodySolution {
    /// How far each vertex moves in the substep, in m, in a transient.
    pub displacement: Buffer<Vec4>,
    /// The loops that found it.
    pub loops: SoftBodyLoops,
}

impl SoftBody {
    /// A body whose rest shape, and starting place, is `mesh`.
    ///
    /// # Errors
    /// If a setting is out of range, or a pin names a vertex that the mesh lacks.
    pub fn new(
        store: &mut Store,
        mesh: &TetMesh,
        settings: &SoftBodySettings,
        environment: &Environment,
    ) -> Result<Self> {
        settings.check()?;
        let pins = Pins::new(store, mesh.vertices(), &settings.pins)?;
        let rest = Rest::new(mesh, settings, &pins.holds);
        let system = System::new(store, mesh, &rest, pins, settings, environment)?;
        let method = match settings.method {
            SoftBodyMethod::Newton => Method::Newton(Newton::new(store, &rest, &system, settings)),
            SoftBodyMethod::Projective => {
                Method::Projective(Projective::new(store, &rest, &system, settings)?)
            }
        };
        Ok(Self { system, method })
    }

    /// The position of each vertex in `xyz`, in m. With the velocities, it is the whole state.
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

    /// The number of substeps in a frame.
    pub fn substeps(&self) -> usize {
        self.system.state.clock.substeps
    }

    /// The solver of its linear systems, through which a multigrid smoother can be replaced.
    pub fn linear_solver(&mut self) -> &mut LinearSolver<Vec4> {
        &mut self.system.equations.solver
    }

    /// Makes a pin move from one pose to another during each run that follows. A pose turns the
    /// pin's vertices about their centre, and then shifts them from where they started.
    ///
    /// # Errors
    /// If there is no such pin, or a pose is not finite.
    pub fn move_pin(&self, store: &mut Store, index: usize, from: Pose, to: Pose) -> Result<()> {
        self.system.state.pins.travels.set(store, index, from, to)
    }

    #[doc(hidden)]
    pub fn particles(&self) -> crate::Particles {
        self.system.state.particles()
    }

    /// Appends one frame.
    pub fn step(&self, g: &mut Graph) -> SoftBodyLoops {
        g.repeat("step", self.substeps(), |g| {
            let forces = self.begin(g);
            let solution = self.solve(g, forces);
            self.finish(g, solution.displacement);
            solution.loops
        })
    }

    /// Starts a substep. Returns the external force on each vertex, in N, in a transient: so far
    /// its weight. Passes may add to it.
    pub fn begin(&self, g: &mut Graph) -> Buffer<Vec4> {
        self.system.state.begin(g)
    }

    /// Finds where the substep takes each vertex, under the external `forces`.
    pub fn solve(&self, g: &mut Graph, forces: Buffer<Vec4>) -> SoftBodySolution {
        let problem = self.pose_problem(g, forces);
        let loops = match &self.method {
            Method::Newton(newton) => newton.minimise(g, &self.system, problem),
            Method::Projective(projective) => projective.minimise(g, &self.system, problem),
        };
        if problem.pin_shift.is_none() {
            let overlap = self.system.contact.overlap(g, problem.contacts, problem.displacement);
            keep_momentum(g, problem.loads, overlap, problem.displacement);
        }
        self.system.contact.push_out(g, &self.system.state, problem.contacts, problem.displacement);
        SoftBodySolution { displacement: problem.displacement, loops }
    }

    /// Ends a substep: moves the vertices by `displacement`, and sets their velocities from it.
    pub fn finish(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        self.system.state.finish(g, displacement);
    }

    fn pose_problem(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Problem {
        let System { state, contact, .. } = &self.system;
        let Prediction { loads, coasting: displacement, falling } = state.predict(g, forces);
        let contacts = contact.find(g, state, falling);
        let (overlap, reach) =
            (contact.overlap(g, contacts, falling), contact.reach(g, contacts, displacement));
        g.pass(&kernel("soft_body/guess"))
            .read("overlap", overlap)
            .read("reach", reach)
            .read("falling", falling)
            .update("displacement", displacement)
            .constant("is_pinned", !state.pins.is_empty())
            .over(loads.len());
        Problem { loads, contacts, displacement, pin_shift: state.move_pins(g, displacement) }
    }
}
