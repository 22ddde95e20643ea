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
use crate::linear::LinearSolver;
use crate::ops::sum_terms;
use crate::stepping::Pins;

/// An elastic solid made of tetrahedra.
///
/// [`step`](Self::step) appends a whole frame. It is [`begin`](Self::begin),
/// [`solve`](Self::solve) and [`finish`](Self::finish) for each substep, and a graph may call
/// those itself to put passes between them.
pub struct SoftBody {
    system: System,
    method: Method,
    velocities: Buffer<Vec4>,
    masses: Buffer<f32>,
    /// As `masses`, but zero for pinned vertices.
    free_masses: Buffer<f32>,
    pins: Pins,
    damping: f32,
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
        let system = System::new(store, mesh, &rest, settings, environment)?;
        let method = match settings.method {
            SoftBodyMethod::Newton => Method::Newton(Newton::new(store, &rest, &system, settings)),
            SoftBodyMethod::Projective => {
                Method::Projective(Projective::new(store, &rest, &system, settings)?)
            }
        };
        let freedom = || pins.holds.iter().map(|&is_held| f32::from(!is_held));
        let velocities: Vec<_> =
            freedom().map(|free| settings.velocity.extend(0.0) * free).collect();
        let free_masses: Vec<_> =
            freedom().zip(&rest.masses).map(|(free, mass)| free * mass).collect();
        Ok(Self {
            system,
            method,
            velocities: store.upload("velocities", &velocities),
            masses: store.upload("masses", &rest.masses),
            free_masses: store.upload("free masses", &free_masses),
            pins,
            damping: settings.damping,
        })
    }

    /// The position of each vertex in `xyz`, in m. With the velocities, it is the whole state.
    pub fn positions(&self) -> Buffer<Vec4> {
        self.system.positions
    }

    /// The velocity of each vertex in `xyz`, in m/s.
    pub fn velocities(&self) -> Buffer<Vec4> {
        self.velocities
    }

    /// The mass of each vertex, in kg, for kernels to read.
    pub fn masses(&self) -> Buffer<f32> {
        self.masses
    }

    /// The number of substeps in a frame.
    pub fn substeps(&self) -> usize {
        self.system.clock.substeps
    }

    /// The solver of its linear systems, through which a multigrid smoother can be replaced.
    pub fn linear_solver(&mut self) -> &mut LinearSolver<Vec4> {
        &mut self.system.solver
    }

    /// Makes a pin move from one pose to another during each run that follows. A pose turns the
    /// pin's vertices about their centre, and then shifts them from where they started.
    ///
    /// # Errors
    /// If there is no such pin, or a pose is not finite.
    pub fn move_pin(&self, store: &mut Store, index: usize, from: Pose, to: Pose) -> Result<()> {
        self.pins.travels.set(store, index, from, to)
    }

    #[doc(hidden)]
    pub fn particles(&self) -> crate::Particles {
        let (clock, positions) = (self.system.clock, self.positions());
        crate::Particles { clock, positions, velocities: self.velocities, masses: self.free_masses }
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
        self.system.clock.tick(g);
        let forces = g.transient("external forces", self.masses.len());
        g.pass(&kernel("soft_body/weigh"))
            .read("clock", self.system.clock.state)
            .read("masses", self.masses)
            .write("forces", forces)
            .over(forces.len());
        forces
    }

    /// Finds where the substep takes each vertex, under the external `forces`.
    pub fn solve(&self, g: &mut Graph, forces: Buffer<Vec4>) -> SoftBodySolution {
        let problem = self.pose_problem(g, forces);
        let loops = match &self.method {
            Method::Newton(newton) => newton.minimise(g, &self.system, problem),
            Method::Projective(projective) => projective.minimise(g, &self.system, problem),
        };
        if self.pins.is_empty() {
            self.keep_momentum(g, problem);
        }
        self.system.contact.push_out(g, problem.contacts, problem.displacement);
        SoftBodySolution { displacement: problem.displacement, loops }
    }

    /// Ends a substep: moves the vertices by `displacement`, and sets their velocities from it.
    pub fn finish(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        crate::ops::expect_len(g, "finish", "displacement", displacement.len(), self.masses.len());
        g.pass(&kernel("soft_body/move"))
            .read("clock", self.system.clock.state)
            .read("displacement", displacement)
            .update("positions", self.positions())
            .write("velocities", self.velocities)
            .over(displacement.len());
    }

    fn pose_problem(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Problem {
        let System { clock, contact, positions, .. } = &self.system;
        let len = positions.len();
        crate::ops::expect_len(g, "solve", "forces", forces.len(), len);
        let [loads, displacement, falling] =
            ["loads", "displacement", "free fall"].map(|name| g.transient(name, len));
        g.pass(&kernel("soft_body/predict"))
            .read("clock", clock.state)
            .read("free_masses", self.free_masses)
            .read("velocities", self.velocities)
            .read("forces", forces)
            .write("loads", loads)
            .write("coasting", displacement)
            .write("falling", falling)
            .constant("damping", self.damping)
            .over(len);
        let contacts = contact.find(g, clock, *positions, falling);
        let (overlap, reach) =
            (contact.overlap(g, contacts, falling), contact.reach(g, contacts, displacement));
        let is_pinned = !self.pins.is_empty();
        g.pass(&kernel("soft_body/guess"))
            .read("overlap", overlap)
            .read("reach", reach)
            .read("falling", falling)
            .update("displacement", displacement)
            .constant("is_pinned", is_pinned)
            .over(len);
        let pin_shift = is_pinned.then(|| self.pins.displace(g, clock, *positions, displacement));
        Problem { loads, contacts, displacement, pin_shift }
    }

    fn keep_momentum(&self, g: &mut Graph, problem: Problem) {
        let Problem { loads, contacts, displacement, .. } = problem;
        let overlap = self.system.contact.overlap(g, contacts, displacement);
        let imbalance: Buffer<Vec4> =
            sum_terms(g, kernel("soft_body/imbalance"), loads.len(), |pass| {
                pass.read("loads", loads).read("displacement", displacement)
            });
        g.pass(&kernel("soft_body/keep_momentum"))
            .read("overlap", overlap)
            .read("imbalance", imbalance)
            .update("displacement", displacement)
            .over(loads.len());
    }
}
