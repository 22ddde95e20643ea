//! The substeps and the contact of particles that carry a strain.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3, Vec4};
use passflow_core::{Buffer, Param, Result, Store, element, require, require_positive};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{Exchange, ParticleSolver, Particles, Parties};
use crate::environment::{Clock, Collider, Environment};
use crate::loads::Wrenches;
use crate::settings::MAX_SUBSTEPS;

/// As in `touch.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Touch {
    stretch: Vec3,
    inset: f32,
    normal: Vec3,
    gap: f32,
    acceleration: Vec3,
    padding: u32,
}
element!(Touch { stretch, inset, normal, gap, acceleration });

#[derive(Clone, Copy)]
struct Touches {
    touched: Buffer<u32>,
    touches: Buffer<Touch>,
}

/// As in `press_colliders.comp`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Walls {
    low: Vec3,
    friction: f32,
    high: Vec3,
    padding: u32,
}
element!(Walls { low, friction, high });

/// What an explicit solver of a continuum needs besides its own passes: substeps of the length that it asks for, and
/// contact with its box, the colliders and the solids.
///
/// [`collide`](super::collide) moves particles, which a deformation gradient would not see. This contact only pushes
/// them, by springs that are as stiff as the material.
pub struct Continuum {
    particles: Particles,
    environment: Environment,
    clock: Clock,
    /// As in `tick_within.comp`.
    counts: Buffer<UVec2>,
    longest: Buffer<f32>,
    /// Of a particle on a contact's spring, in rad/s.
    frequency: f32,
    walls: Param<Walls>,
    /// With the walls and the colliders, and with the solids.
    touches: [Touches; 2],
}

impl Continuum {
    /// The share of the particles' spacing that a wave may cross in a substep.
    pub const COURANT: f32 = 0.8;

    /// For `particles` that have their volumes (m³) in their positions' `w`. Their radius is half their spacing, their mass is
    /// that of a cube of it, and their bounds are closed walls. Pressure waves cross them at the `wave_speed`, in m/s.
    ///
    /// # Errors
    /// If a number is out of range, their count varies, or a frame would take over 100,000 substeps.
    pub fn new(
        store: &mut Store,
        particles: Particles,
        wave_speed: f32,
        environment: &Environment,
    ) -> Result<Self> {
        particles.check().and(require_positive("wave_speed", wave_speed))?;
        require(
            particles.count.is_none(),
            "count",
            "left out, since the particles must stay the same",
            "given",
        )?;
        let frequency = wave_speed / particles.spacing();
        let substeps = (environment.frame_time * frequency / Self::COURANT).ceil();
        require(substeps <= MAX_SUBSTEPS as f32, "substeps", "at most 100,000", substeps).map_err(
            |it| it.help("make it softer, space its particles further apart, or raise `fps`"),
        )?;
        let (len, bounds) = (particles.positions.len(), particles.bounds);
        let walls = Walls {
            low: bounds.min,
            friction: Collider::DEFAULT_FRICTION,
            high: bounds.max,
            padding: 0,
        };
        let touches = ["collider", "solid"].map(|it| Touches {
            touched: store.zeroed(format!("touched {it}s"), len),
            touches: store.zeroed(format!("{it} touches"), len),
        });
        Ok(Self {
            particles: Particles { has_volumes: true, ..particles },
            environment: environment.clone(),
            clock: Clock::new(store, environment, MAX_SUBSTEPS),
            counts: store.zeroed("substeps", 1),
            longest: store.upload("longest step", &[Self::COURANT / frequency]),
            frequency,
            walls: store.param("walls", walls),
            touches,
        })
    }

    /// One element, which a substep's passes set: the longest that the next may be, in s. It must be no more than
    /// [`COURANT`](Self::COURANT) times the spacing over the wave speed.
    pub fn longest_step(&self) -> Buffer<f32> {
        self.longest
    }

    /// One element: the substeps of the last frame, and how many it needed if that was over 100,000.
    pub fn substeps(&self) -> Buffer<UVec2> {
        self.counts
    }

    /// Binds the block that `<passflow/clock.glsl>` declares.
    pub fn bind_clock<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("clock", self.clock.state)
    }

    /// Meets the colliders of another `environment`, in the graphs built from now on.
    pub fn set_colliders(&mut self, environment: &Environment) {
        self.environment = environment.clone();
    }

    /// Appends a frame in which it meets no solids. `substep` appends the solver's own passes. It is given the change of
    /// each particle's velocity that contact asks for, and must make that.
    pub fn step(&self, g: &mut Graph, substep: impl Fn(&mut Graph, Buffer<Vec4>)) {
        self.run(g, None, &substep);
    }

    /// Adds it to `parties`, with the same `substep`.
    pub fn join<'a>(
        &'a self,
        name: &str,
        parties: Parties<'a>,
        substep: impl Fn(&mut Graph, Buffer<Vec4>) + 'a,
    ) -> Parties<'a> {
        let step = Rc::new(move |g: &mut Graph, exchange: &Exchange, _: &Clock| {
            self.run(g, Some(exchange), &substep);
            Vec::new()
        });
        parties.with_particles(
            name,
            ParticleSolver { particles: self.particles, step, liquid: None, continuum: Some(self) },
        )
    }

    pub(super) fn load_colliders(&self, g: &mut Graph, loads: Wrenches) {
        let (Touches { touched, touches }, particles) = (self.touches[0], self.particles);
        (loads.bind(g.pass(&kernel("loads/of_touches"))))
            .param("travels", self.environment.colliders.travels.param)
            .read("positions", particles.positions)
            .read("touched", touched)
            .read("touches", touches)
            .constant("density", particles.mass / particles.spacing().powi(3))
            .over(touched.len());
    }

    fn run(
        &self,
        g: &mut Graph,
        exchange: Option<&Exchange>,
        substep: &dyn Fn(&mut Graph, Buffer<Vec4>),
    ) {
        self.clock.replay(g, "step", MAX_SUBSTEPS, |g| {
            self.clock.tick_within(
                g,
                self.longest,
                self.particles.substeps,
                self.counts,
                exchange.map(|it| it.clock),
            );
            let changes = g.transient("contact changes", self.particles.positions.len());
            let pass = self.environment.pass(g, &kernel("coupling/press_colliders"));
            self.press(pass.param("walls", self.walls).write("changes", changes), self.touches[0]);
            if let Some(exchange) = exchange {
                exchange.substep(g, self.clock.step(), |g, surface| {
                    let pass =
                        surface.bind_with_impulses(self.particles.pass(g, "coupling/press_solids"));
                    self.press(pass.update("changes", changes), self.touches[1]);
                });
            }
            substep(g, changes);
        });
    }

    /// Runs a `pass` whose kernel includes `penalty.glsl`.
    fn press(&self, pass: PassBuilder, Touches { touched, touches }: Touches) {
        let Particles { positions, velocities, radius, friction, mass, .. } = self.particles;
        (self.bind_clock(pass).read("positions", positions))
            .read("velocities", velocities)
            .update("touched", touched)
            .update("touches", touches)
            .constant("radius", radius)
            .constant("frequency", self.frequency)
            .constant("friction", friction)
            .constant("mass", mass)
            .over(positions.len());
    }
}
