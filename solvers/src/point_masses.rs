//! A position-based solver with no constraints of its own.

use glam::{Vec3, Vec4};
use passflow_core::mesh::bounds;
use passflow_core::{
    Buffer, Error, Pose, Result, Store, require, require_finite, require_positive, settings,
};
use passflow_graph::Graph;

use crate::collider_contact::{ColliderContact, Skin};
use crate::constraints::Constraints;
use crate::coupling::{Particles, Parties, collide};
use crate::deformable::PositionBased;
use crate::environment::Clock;
use crate::ops::copied;
use crate::settings::{MAX_PROJECTIONS, MAX_SUBSTEPS};
use crate::stepping::{Pins, Start, State};
use crate::{Collider, Environment};

settings! {
    /// How [`PointMasses`] start and step.
    pub struct PointMassSettings {
        /// How far each stays from colliders, in m.
        radius: f32 = 0.0 => NonNegative,
        /// The Coulomb coefficient.
        friction: f32 = Collider::DEFAULT_FRICTION => NonNegative,
        /// Drag on velocity, in 1/s.
        damping: f32 = 0.0 => NonNegative,
        /// The velocity at the start, in m/s.
        velocity: Vec3 = Vec3::ZERO => Finite,
        /// The points of each pin. A point that is in several follows the first.
        pins: Vec<Vec<u32>> = Vec::new(),
        /// The iterations in a substep.
        iterations: usize = 1 => 1..=MAX_PROJECTIONS,
        /// The steps in a frame. By default there are 1,200 a second.
        substeps: usize => 1..=MAX_SUBSTEPS,
    }
}

/// Points that fall, follow their pins and meet colliders, but not each other. Add [`Constraints`]
/// to make them a rope, a net or a truss, or add forces between their phases.
///
/// [`step`](Self::step) appends a whole frame. It is [`begin`](Self::begin),
/// [`solve`](Self::solve) and [`finish`](Self::finish) for each substep, and a graph may call
/// those itself, within [`for_each_substep`](Self::for_each_substep), to put passes between them.
pub struct PointMasses {
    state: State,
    contact: ColliderContact,
    projection: PositionBased,
    radius: f32,
}

impl PointMasses {
    /// Points that start at these `positions` (m), with these `masses` (kg).
    ///
    /// # Errors
    /// If there are none, they have not a positive mass and a finite position each, a setting is
    /// out of range, or a pin names a point that is not there.
    pub fn new(
        store: &mut Store,
        positions: &[Vec3],
        masses: &[f32],
        settings: &PointMassSettings,
        environment: &Environment,
    ) -> Result<Self> {
        settings.check()?;
        let count = positions.len();
        require(count > 0, "positions", "at least 1 in number", count)?;
        require(masses.len() == count, "masses", "one for each position", masses.len())?;
        positions.iter().try_for_each(|&it| require_finite("positions", it))?;
        masses.iter().try_for_each(|&it| require_positive("masses", it))?;

        let PointMassSettings { radius, friction, damping, velocity, iterations, .. } = *settings;
        let pins = Pins::new(store, positions, &settings.pins)?;
        let free = (0..count as u32).filter(|&it| !pins.holds[it as usize]);
        let vertices = Vec::from_iter(free);
        let (low, high) = bounds(positions);
        let size = low.distance(high) / 2.0 + radius;
        let spacing = 2.0 * size / (count as f32).sqrt();
        let skin = Skin { vertices: &vertices, spacing, radius, size, ..Skin::default() };
        let substeps = environment.substeps_at(PositionBased::LEAST_RATE);
        let clock = Clock::new(store, environment, settings.substeps.unwrap_or(substeps));
        let (material, has_tiny_steps) = (environment.material(friction), true);
        let start = Start { positions, masses, velocity, damping, has_tiny_steps, material };
        let state = State::new(store, clock, pins, &start);
        Ok(Self {
            contact: ColliderContact::new(store, environment, state.materials(), &skin),
            state,
            projection: PositionBased { constraints: Vec::new(), iterations },
            radius,
        })
    }

    /// Adds constraints to the iterations, in the graphs built from now on.
    ///
    /// # Errors
    /// If they are among another number of particles.
    pub fn add_constraints(&mut self, constraints: Constraints) -> Result<()> {
        self.projection.add(constraints, &self.state)
    }

    /// The position of each in `xyz`, in m.
    pub fn positions(&self) -> Buffer<Vec4> {
        self.state.positions
    }

    /// The velocity of each in `xyz`, in m/s.
    pub fn velocities(&self) -> Buffer<Vec4> {
        self.state.velocities
    }

    /// The mass of each, in kg, for kernels to read.
    pub fn masses(&self) -> Buffer<f32> {
        self.state.masses
    }

    /// The number of substeps in a frame.
    pub fn substeps(&self) -> usize {
        self.state.clock.substeps
    }

    /// Makes a pin move from one pose to another during each run that follows. A pose turns the
    /// pin's points about their centre, and then shifts them from where they started.
    ///
    /// # Errors
    /// If there is no such pin, or a pose is not finite.
    pub fn move_pin(&self, store: &mut Store, index: usize, from: Pose, to: Pose) -> Result<()> {
        self.state.pins.travels.set(store, index, from, to)
    }

    /// Meets the colliders of another `environment`, in the graphs built from now on.
    ///
    /// # Errors
    /// If `store` is not its own.
    pub fn set_colliders(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        self.contact.set_colliders(store, environment)
    }

    /// Appends one frame.
    pub fn step(&self, g: &mut Graph) {
        self.for_each_substep(g, |g| {
            let forces = self.begin(g);
            let displacement = self.solve(g, forces);
            self.finish(g, displacement);
        });
    }

    /// Adds them to `parties`, as particles that push the solids and are pushed back. For that they
    /// need a `radius` and equal masses.
    pub fn join<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        let State { positions, velocities, clock, ref host_masses, .. } = self.state;
        let particles = Particles::new(positions, velocities, self.radius, host_masses[0])
            .friction(self.state.material.get().friction)
            .substeps(clock.substeps);
        parties.particles(
            name,
            Particles { meet_each_other: false, ..particles },
            move |g, solids| {
                if host_masses.iter().any(|&mass| mass != host_masses[0]) {
                    g.reject(Error::input(
                        "points of different masses cannot be coupled to solids",
                    ));
                }
                let before = copied(g, "before", positions);
                let (substeps, division) = solids.substeps;
                let forces = self.state.begin_by(g, clock.with_substeps(substeps, division), None);
                let displacement = self.solve(g, forces);
                self.finish(g, displacement);
                collide(g, &particles, before, solids);
            },
        )
    }

    /// Repeats the passes of `substep` for a whole frame. They must include those of
    /// [`begin`](Self::begin) once.
    pub fn for_each_substep<R>(&self, g: &mut Graph, substep: impl FnOnce(&mut Graph) -> R) -> R {
        self.state.clock.repeat(g, substep)
    }

    /// Starts a substep. Returns the external force on each point, in N, in a transient: so far its
    /// weight. Passes may add to it.
    pub fn begin(&self, g: &mut Graph) -> Buffer<Vec4> {
        self.state.begin(g)
    }

    /// Moves the points under the external `forces`, and projects the constraints and contacts.
    /// Returns how far each moves, in `xyz`, in m, in a transient.
    pub fn solve(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Buffer<Vec4> {
        let displacement = self.state.integrate(g, forces, None);
        self.projection.project(g, &self.state, &self.contact, displacement, |_| ());
        displacement
    }

    /// Ends a substep: moves the points by `displacement`, and sets their velocities from it.
    pub fn finish(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        self.state.finish(g, displacement);
    }
}
