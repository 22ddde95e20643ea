//! Shell bodies: a closed surface, held in shape by layers of particles beneath it.

mod colliding;
mod depths;
mod layers;
mod links;
mod pressure;
mod settings;

use glam::Vec4;
pub use layers::Layers;
use passflow_core::mesh::{Solid, TriangleMesh};
use passflow_core::{Buffer, Kernel, Pose, Result, Store};
use passflow_graph::{Frame, Graph, PassBuilder, Readback};
use passflow_shaders::kernel;
pub use settings::ShellBodySettings;

use self::pressure::Pressure;
use crate::collider_contact::{ColliderContact, Skin};
use crate::collision::EdgeContact;
use crate::environment::{Clock, Environment};
use crate::stepping::{Enclosure, InternalDamping, MaterialScale, Pins, Start, State};

/// Verlet steps stay stable while an iteration overshoots by less than a third.
const OVERSHOOT: f32 = 1.3;

/// A substep passes a push on by about one edge. By default that makes this many times the speed
/// of a fall through the body's own size.
const SIGNAL_SPEED: f32 = 15.0;
/// The fewest and the most substeps in a second, by default.
const RATES: [f32; 2] = [360.0, 24_000.0];

/// A soft body that needs only a closed surface, and no material constants.
///
/// [`step`](Self::step) appends a whole frame. It is [`begin`](Self::begin),
/// [`solve`](Self::solve) and [`finish`](Self::finish) for each substep, and a graph may call
/// those itself, within [`for_each_substep`](Self::for_each_substep), to put passes between them.
/// The phases meet colliders by vertices alone, so among sharp ones `step` is that of
/// [`Collisions`](crate::collision::Collisions), whose `step_with` also takes passes.
pub struct ShellBody {
    layers: Layers,
    state: State,
    contact: ColliderContact,
    edges: Option<EdgeContact>,
    /// As in `relax.comp`.
    rest: Buffer<Vec4>,
    share: Buffer<f32>,
    starts: Buffer<u32>,
    neighbours: Buffer<u32>,
    pressure: Option<Pressure>,
    damping: InternalDamping,
    enclosure: Enclosure,
    settings: ShellBodySettings,
    /// As it was made, in s.
    frame_time: f32,
}

/// Totals over a shell body at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShellBodyMeasures {
    /// In J.
    pub kinetic_energy: f32,
    /// In gravity, in J, from the origin's height.
    pub potential_energy: f32,
    /// Inside the outer layer, in m³.
    pub volume: f32,
}

/// The readbacks of [`ShellBody::measure`].
#[derive(Clone, Copy, Debug)]
pub struct ShellBodyReadback {
    energies: Readback<Vec4>,
    volume: Readback<f32>,
}

impl ShellBodyReadback {
    /// The measures that `frame` sent back.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn read(&self, frame: &Frame) -> Result<ShellBodyMeasures> {
        let (energies, volume) = (frame.get(self.energies)?[0], frame.get(self.volume)?[0]);
        Ok(ShellBodyMeasures { kinetic_energy: energies.x, potential_energy: energies.y, volume })
    }
}

impl ShellBody {
    /// A body whose rest shape, and starting place, is `surface`. That may face either way, and
    /// have small holes.
    ///
    /// # Errors
    /// If a setting is out of range, a pin names a vertex that the surface lacks, or the surface is
    /// too open to have an inside.
    pub fn new(
        store: &mut Store,
        surface: &TriangleMesh,
        settings: &ShellBodySettings,
        environment: &Environment,
    ) -> Result<Self> {
        settings.check()?;
        let ShellBodySettings { velocity, damping, friction, .. } = *settings;
        let solid = Solid::new(surface)?;
        let layers = Layers::new(&solid, settings)?;
        let (positions, masses) = (layers.points(), &layers.masses);
        let pins = Pins::through(store, surface.vertices(), &settings.pins, positions, |it| {
            layers.copies(&[it])
        })?;
        let at_rest = |particle: usize| {
            let freedom = f32::from(!pins.holds[particle]);
            positions[particle].extend(freedom * layers.crowding(particle) / masses[particle])
        };
        let rest = store.upload("rest", &(0..positions.len()).map(at_rest).collect::<Vec<_>>());

        let ((low, high), spacing) = (surface.bounds(), layers.edge_length);
        let speed =
            SIGNAL_SPEED * (Environment::EARTH_GRAVITY.length() * low.distance(high)).sqrt();
        let rate = (speed / spacing).clamp(RATES[0], RATES[1]);
        let clock = Clock::new(
            store,
            environment,
            settings.substeps.unwrap_or(environment.substeps_at(rate)),
        )
        .divisible(store);
        let free = (0..positions.len() as u32).filter(|&it| !pins.holds[it as usize]);
        let vertices = Vec::from_iter(free);
        let skin = Skin {
            vertices: &vertices,
            elasticity: &vec![0.0; vertices.len()],
            spacing,
            open_gap: settings.exterior().thickness(spacing, low.distance(high)) / 2.0,
            is_reported: true,
            size: low.distance(high) / 4.0,
            ..Skin::default()
        };
        let pieces = layers.pieces().iter().map(|piece| layers.copies(piece)).collect();
        let (material, has_tiny_steps) = (environment.material(friction), true);
        let start = Start { positions, masses, velocity, damping, has_tiny_steps, material };
        let state = State::new(store, clock, pins, &start);
        let mut body = Self {
            edges: None,
            contact: ColliderContact::new(store, environment, state.materials(), &skin),
            state,
            rest,
            share: store.upload("share", &[OVERSHOOT * settings.stiffness]),
            starts: store.upload("link starts", &layers.links.starts),
            neighbours: store.upload("links", &layers.links.items),
            pressure: settings
                .preserve_volume
                .then(|| Pressure::new(store, &solid, &layers))
                .transpose()?,
            damping: InternalDamping::new(
                store,
                &pieces,
                settings.internal_damping,
                settings.rolling_friction,
            ),
            enclosure: Enclosure::new(store, &solid),
            layers,
            settings: settings.clone(),
            frame_time: environment.frame_time,
        };
        body.fit_edges(store, environment).map(|()| body)
    }

    /// Its particles at rest, and their links.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// The position of each particle in `xyz`, in m. The surface's vertices come first.
    pub fn positions(&self) -> Buffer<Vec4> {
        self.state.positions
    }

    /// The velocity of each particle in `xyz`, in m/s: its last displacement over the step.
    pub fn velocities(&self) -> Buffer<Vec4> {
        self.state.velocities
    }

    /// The mass of each particle, in kg, for kernels to read.
    pub fn masses(&self) -> Buffer<f32> {
        self.state.masses
    }

    /// The number of substeps in a frame.
    pub fn substeps(&self) -> usize {
        self.state.substeps()
    }

    /// Makes a pin move from one pose to another during each run that follows. A pose turns the
    /// pin's vertices about their centre, and then shifts them from where they started.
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
        self.contact.set_colliders(store, environment)?;
        self.fit_edges(store, environment)
    }

    /// Changes its material for the runs that follow, but for its [`moduli`](crate::collision::Deformable::moduli).
    #[doc(hidden)]
    pub fn rescale(&mut self, store: &mut Store, scale: MaterialScale) -> Result<()> {
        let share = scale.stiffness * self.settings.stiffness;
        self.state.rescale(store, scale, self.state.clock.substeps as f32 * share.sqrt())
    }

    /// Appends one frame.
    pub fn step(&self, g: &mut Graph) {
        if let Some(edges) = &self.edges {
            edges.step(g, self.into());
            return;
        }
        self.for_each_substep(g, |g| {
            let forces = self.begin(g);
            let displacement = self.solve(g, forces);
            self.finish(g, displacement);
        });
    }

    /// Repeats the passes of `substep` for a whole frame, and then ends the frame. They must
    /// include those of [`begin`](Self::begin) once.
    pub fn for_each_substep<R>(&self, g: &mut Graph, substep: impl FnOnce(&mut Graph) -> R) -> R {
        let result = self.state.clock.repeat(g, substep);
        self.damping.apply(g, &self.state);
        result
    }

    /// Starts a substep. Returns the external force on each particle, in N, in a transient: so far
    /// its weight. Passes may add to it.
    pub fn begin(&self, g: &mut Graph) -> Buffer<Vec4> {
        self.state.begin(g)
    }

    /// Takes a Verlet step under the external `forces`, and relaxes it. Returns how far each
    /// particle moves, in `xyz`, in m, in a transient.
    pub fn solve(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Buffer<Vec4> {
        let displacement = self.state.integrate(g, forces, None);
        self.contact.iterate(g, &self.state, displacement, self.settings.iterations, |g| {
            if let Some(pressure) = &self.pressure {
                let placed = self.place(g, displacement);
                pressure.project(g, placed, displacement);
            }
            self.relax(g, displacement);
        });
        displacement
    }

    /// Ends a substep: moves the particles by `displacement`, and sets their velocities from it.
    pub fn finish(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        self.state.finish(g, displacement);
    }

    /// Appends passes that sum the body's energies and volume, and send them to the host.
    pub fn measure(&self, g: &mut Graph) -> ShellBodyReadback {
        g.scope("measure", |g| ShellBodyReadback {
            energies: self.state.measure(g),
            volume: self.enclosure.measure(g, self.positions()),
        })
    }

    fn fit_edges(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        let edges = EdgeContact::new(store, (&*self).into(), environment)?;
        EdgeContact::replace(store, &mut self.edges, edges);
        Ok(())
    }

    fn relax(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        let placed = self.place(g, displacement);
        self.link_pass(g, kernel("shell_body/relax"), placed)
            .update("displacement", displacement)
            .over(placed.len());
    }

    /// A pass of a form of `relax.comp`.
    fn link_pass<'g>(
        &self,
        g: &'g mut Graph,
        kernel: Kernel,
        placed: Buffer<Vec4>,
    ) -> PassBuilder<'g> {
        g.pass(&kernel.specialize("SHELLS", (self.rest.len() / self.layers.links.len()) as u32))
            .read("starts", self.starts)
            .read("neighbours", self.neighbours)
            .read("rest", self.rest)
            .read("placed", placed)
            .read("correction", self.share)
            .read("clock", self.state.clock.state)
            .constant("own_substeps", self.state.clock.substeps as f32)
            .constant("own_step", self.frame_time / self.state.clock.substeps as f32)
            .constant("iterations", self.settings.iterations as f32)
    }

    fn place(&self, g: &mut Graph, displacement: Buffer<Vec4>) -> Buffer<Vec4> {
        let placed = g.transient("placed", displacement.len());
        g.pass(&kernel("shell_body/place"))
            .read("positions", self.positions())
            .read("displacement", displacement)
            .write("placed", placed)
            .over(placed.len());
        placed
    }
}
