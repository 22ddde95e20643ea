//! A liquid's particles, and all about them that does not depend on the method.

use glam::{UVec2, Vec2, Vec4};
use passflow_core::{Buffer, Result, Store, require};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::colliders::obstacles;
use super::measures::Probes;
use super::mixture::Member;
use super::seeds::{Room, Seeds};
use super::settings::MOST_USUAL_PARTICLES;
use super::sources::Sources;
use super::{LiquidSettings, Region};
use crate::coupling::{Exchange, Particles, Wetness};
use crate::environment::{Clock, Environment};
use crate::ops::max_term;
use crate::ops::over_first;

/// By default emitters have room for this many domains full of particles.
const MOST_FULL: f64 = 1.1;

/// What a solver needs of its particles.
pub(super) struct Needs {
    pub spacing: f32,
    pub is_spacing_default: bool,
    /// Under these a collider and a coupled solid are thin, in m.
    pub least_thickness: [f32; 2],
    /// Whether its pressure comes from a grid.
    pub is_on_grid: bool,
    /// What a particle keeps from solids, in spacings.
    pub clearance: f32,
    /// A particle's bytes in the largest buffer, and in all.
    pub particle_bytes: [f64; 2],
    /// The bytes that it takes besides.
    pub other_bytes: f64,
    /// The most substeps in a frame.
    pub substeps: usize,
}

/// A liquid's particles on the device. A solver, such as [`Flip`](super::Flip), makes and moves them.
///
/// The first [`count`](Self::count) elements of each buffer are particles. They keep their order:
/// emitters add to the end, and drains close the gaps that they leave.
#[derive(Clone)]
pub struct Liquid {
    pub(super) positions: Buffer<Vec4>,
    pub(super) velocities: Buffer<Vec4>,
    pub(super) ids: Buffer<u32>,
    pub(super) count: Buffer<u32>,
    pub(super) spacing: f32,
    pub(super) settings: LiquidSettings,
    pub(super) environment: Environment,
    pub(super) clock: Clock,
    /// As `counts` in `tick_within.comp`.
    pub(super) substeps: Buffer<UVec2>,
    /// One element: the most that the current substep may last, in s.
    pub(super) longest_step: Buffer<f32>,
    pub(super) sources: Sources,
    pub(super) probes: Probes,
    /// Of each collider, as in `thickness.glsl`.
    pub(super) thicknesses: Vec<u32>,
    pub(super) thicknesses_on_device: Buffer<u32>,
    least_thickness: [f32; 2],
    is_spacing_default: bool,
    /// Empty unless it is a mixture: as in `phases.glsl`, and the liquids that it is made of.
    pub(super) phases: Buffer<Vec2>,
    pub(super) members: Vec<Member>,
    clearance: f32,
    pub(super) is_on_grid: bool,
}

impl Liquid {
    pub(super) fn new(
        store: &mut Store,
        settings: &LiquidSettings,
        needs: Needs,
        environment: &Environment,
    ) -> Result<Self> {
        let Needs { spacing, least_thickness, particle_bytes, other_bytes, .. } = needs;
        let room = Room { particle_bytes, other_bytes };
        let (obstacles, thicknesses) = obstacles(environment, settings.domain, least_thickness[0])?;
        let Seeds { mut positions, mut velocities, .. } = settings.seeds_among(
            store,
            (spacing, room),
            (&obstacles, &thicknesses),
            environment,
        )?;

        let (count, sources) = (positions.len(), Sources::new(store, settings, spacing));
        let most = if needs.is_spacing_default { MOST_USUAL_PARTICLES } else { f64::MAX };
        let full = MOST_FULL * (settings.domain.volume() / f64::from(spacing).powi(3)).min(most);
        let asked = settings.capacity.map(|asked| asked as f64);
        let rule = format!("at least the {} particles that it starts with", count.max(1));
        require(
            asked.is_none_or(|it| it >= count.max(1) as f64),
            "capacity",
            &rule,
            settings.capacity.unwrap_or(0),
        )?;
        let capacity = (count as f64 + sources.total).min(asked.unwrap_or(full.max(count as f64)));
        room.require(
            store,
            capacity,
            "capacity",
            "set a lower `capacity`, or give the emitters a `stop`",
        )?;
        positions.resize(capacity as usize, Vec4::ZERO);
        velocities.resize(capacity as usize, Vec4::ZERO);
        Ok(Self {
            positions: store.upload("positions", &positions),
            velocities: store.upload("velocities", &velocities),
            ids: store.upload("ids", &(0..capacity as u32).collect::<Vec<_>>()),
            count: store.upload("particle count", &[count as u32]),
            spacing,
            settings: settings.clone(),
            environment: environment.clone(),
            clock: Clock::new(store, environment, needs.substeps),
            substeps: store.zeroed("substeps", 1),
            longest_step: store.zeroed("longest step", 1),
            sources,
            probes: Probes::new(store, settings, spacing),
            thicknesses_on_device: store.upload("collider thicknesses", &thicknesses),
            thicknesses,
            least_thickness,
            is_spacing_default: needs.is_spacing_default,
            phases: store.zeroed("phases", 0),
            members: Vec::new(),
            clearance: needs.clearance,
            is_on_grid: needs.is_on_grid,
        })
    }

    pub(super) fn set_colliders(
        &mut self,
        store: &mut Store,
        environment: &Environment,
    ) -> Result<()> {
        self.thicknesses = obstacles(environment, self.domain(), self.least_thickness[0])?.1;
        store.free(self.thicknesses_on_device)?;
        self.thicknesses_on_device = store.upload("collider thicknesses", &self.thicknesses);
        self.environment = environment.clone();
        Ok(())
    }

    /// Each particle's position in m, and in `w` its volume in m³.
    pub fn positions(&self) -> Buffer<Vec4> {
        self.positions
    }

    /// Each particle's velocity in m/s, as of the middle of the last substep.
    pub fn velocities(&self) -> Buffer<Vec4> {
        self.velocities
    }

    /// Each particle's number, in the order in which they came to be.
    pub fn ids(&self) -> Buffer<u32> {
        self.ids
    }

    /// One element: the number of particles.
    pub fn count(&self) -> Buffer<u32> {
        self.count
    }

    /// The distance between particles, in m.
    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    /// If its spacing is the default: what it fills and ever pours, in m³, and its narrowest opening or side.
    #[doc(hidden)]
    pub fn default_measures(&self) -> Option<(f64, f64, f32)> {
        self.is_spacing_default.then(|| self.settings.measures(f32::MAX))
    }

    /// What it was made with.
    pub fn settings(&self) -> &LiquidSettings {
        &self.settings
    }

    /// The box that holds it.
    pub fn domain(&self) -> Region {
        self.settings.domain
    }

    /// A buffer whose first element is the length of the current substep, in s.
    pub fn time_step(&self) -> Buffer<f32> {
        self.clock.step()
    }

    pub(super) fn is_viscous(&self) -> bool {
        self.settings.viscosity > 0.0
    }

    /// Runs a `pass` over the particles.
    pub fn over_particles(&self, pass: PassBuilder) {
        over_first(pass, self.changing_count(), self.positions.len());
    }

    /// Its count, unless that is always its capacity.
    pub(super) fn changing_count(&self) -> Option<Buffer<u32>> {
        self.sources.change_the_count().then_some(self.count)
    }

    /// One element: the speed of the fastest particle, or of an emitter that is about to pour.
    pub(super) fn top_speed(&self, g: &mut Graph) -> Buffer<f32> {
        let terms = self.velocities.len() + self.sources.nozzles.len();
        max_term(g, kernel("liquid/top_speed"), terms, |pass| {
            pass.param("timing", self.clock.timing)
                .read("clock", self.clock.state)
                .read("velocities", self.velocities)
                .read("count", self.count)
                .read("nozzles", self.sources.nozzles)
        })
    }

    /// Starts as long a substep as the settings and the solver's `limit` pass allow. That is given the
    /// particles' top speed.
    pub(super) fn tick(
        &self,
        g: &mut Graph,
        exchange: Option<&Exchange>,
        limit: impl FnOnce(&mut Graph, Buffer<f32>) -> PassBuilder,
    ) {
        let top_speed = self.top_speed(g);
        (limit(g, top_speed).param("timing", self.clock.timing))
            .read("top_speed", top_speed)
            .write("longest", self.longest_step)
            .over(1);
        let (least, exchange) = (self.settings.substeps.unwrap_or(1), exchange.map(|it| it.clock));
        self.clock.tick_within(g, self.longest_step, least, self.substeps, exchange);
    }

    /// As the solids that it is coupled to see it.
    pub(super) fn coupled(&self) -> Particles {
        let Self { settings, spacing, .. } = self;
        let (radius, mass) = (self.clearance * spacing, settings.density * spacing.powi(3));
        let wetness = Wetness {
            spacing: *spacing,
            drag: settings.wall_drag,
            viscosity: settings.kinematic_viscosity(),
            least_thickness: self.least_thickness[1],
            is_monolithic: self.is_on_grid,
        };
        Particles {
            has_volumes: true,
            count: self.sources.change_the_count().then_some(self.count),
            liquid: Some(wetness),
            phases: Some(self.phases),
            ..Particles::new(self.positions, self.velocities, radius, mass)
                .friction(0.0)
                .bounds(settings.domain)
        }
    }
}
