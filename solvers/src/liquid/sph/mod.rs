//! SPH: each particle sums its density and its forces over its neighbours.

mod air;
mod cohesion;
mod ghosts;
mod limits;
mod measures;
mod neighbours;
mod pressure;
mod settings;
mod viscosity;
mod walls;

use glam::{UVec2, Vec2, Vec4};
pub use measures::{SphMeasures, SphReadback};
pub use neighbours::Neighbourhood;
use passflow_core::{Buffer, Result, Store, require};
use passflow_graph::{Graph, Loop, PassBuilder};
use passflow_shaders::kernel;
pub use settings::{SphMethod, SphSettings};

use self::cohesion::Cohesion;
use self::limits::Limits;
use self::neighbours::{Neighbours, ROW};
use super::particles::Needs;
use super::{Liquid, LiquidSettings};
use crate::Environment;
use crate::coupling::Exchange;
use crate::ops::{expect_len, zeros};

/// The kernel's reach in spacings. A wall of less is thin.
const SUPPORT: f32 = 2.0;
/// As in `space.glsl`.
const CLEARANCE: f32 = 0.35;

/// A liquid that is stepped by WCSPH or PCISPH.
///
/// [`step`](Self::step) is made of the public phases, in the order in which it calls them. Copy it to
/// replace one, or to put a pass between two.
pub struct Sph {
    liquid: Liquid,
    settings: SphSettings,
    limits: Limits,
    neighbours: Neighbours,
    cohesion: Option<Cohesion>,
    compressions: Buffer<f32>,
    pressures: Buffer<f32>,
    /// As in `speed_scales.glsl`.
    speed_scales: Buffer<Vec2>,
    /// As in `progress.glsl`.
    progress: Buffer<UVec2>,
    /// These two have one element each.
    is_fresh: Buffer<u32>,
    escaped: Buffer<u32>,
}

/// What an [`Sph`]'s particles sum over their neighbours before the pressure, in transients.
#[derive(Clone, Copy, Debug)]
pub struct Sums {
    /// Each particle's acceleration by gravity, viscosity and surface tension, in m/s².
    pub accelerations: Buffer<Vec4>,
    /// As `sums` in `gather.comp`.
    densities: Buffer<Vec2>,
}

/// The solves of an [`Sph`]'s substep.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SphLoops {
    /// PCISPH's, whose outcome gives its iterations and the mean density error that it predicts.
    pub pressure: Option<Loop>,
}

impl Sph {
    /// Fills the `liquid` with particles, and covers the colliders with ghosts.
    ///
    /// # Errors
    /// If a setting is out of range, a fill is outside the domain or holds nothing, a frame may not
    /// take the substeps that it needs, or the device has no room for the particles.
    pub fn new(
        store: &mut Store,
        liquid: &LiquidSettings,
        settings: &SphSettings,
        environment: &Environment,
    ) -> Result<Self> {
        liquid.check().and(settings.check())?;
        let (spacing, most) =
            (liquid.spacing(None)?, liquid.domain.sides().min_element() / SUPPORT);
        let rule = format!("at most {most} m for SPH in this domain");
        require(spacing <= 1.001 * most, "particle_spacing", &rule, spacing)?;
        let limits = Limits::new(liquid, settings, spacing, environment);
        let needs = Needs {
            is_spacing_default: liquid.particle_spacing.is_none(),
            spacing,
            least_thickness: [SUPPORT * spacing; 2],
            is_on_grid: false,
            clearance: CLEARANCE,
            particle_bytes: [4.0 * ROW as f64, 390.0],
            other_bytes: 0.0,
            substeps: limits.most_substeps(liquid, environment.frame_time)?,
        };
        let liquid = Liquid::new(store, liquid, needs, environment)?;
        Self::of_particles(store, liquid, settings, limits)
    }

    /// The solver of a `liquid` that the `members` are mixed in.
    pub(super) fn of_mixture(store: &mut Store, members: &[&Self], liquid: Liquid) -> Result<Self> {
        let tension = members.iter().map(|it| it.settings.surface_tension).fold(0.0, f32::max);
        let (first, settings) = (members[0], members[0].settings.clone().surface_tension(tension));
        let limits = Limits::new(&liquid.settings, &settings, liquid.spacing, &liquid.environment);
        let Self { speed_scales, progress, is_fresh, escaped, .. } = *first;
        let own = Self::of_particles(store, liquid, &settings, limits)?;
        Ok(Self { speed_scales, progress, is_fresh, escaped, ..own })
    }

    fn of_particles(
        store: &mut Store,
        liquid: Liquid,
        settings: &SphSettings,
        limits: Limits,
    ) -> Result<Self> {
        Ok(Self {
            settings: settings.clone(),
            limits,
            cohesion: (settings.surface_tension > 0.0)
                .then(|| Cohesion::new(store, &liquid, settings.surface_tension))
                .transpose()?,
            neighbours: Neighbours::new(store, &liquid, settings)?,
            compressions: store.zeroed("compressions", liquid.positions.len()),
            pressures: store.zeroed("pressures", liquid.positions.len()),
            // Checkpoints know it by this name.
            speed_scales: store.zeroed("pace", 1),
            progress: store.zeroed("progress", 1),
            is_fresh: store.upload("is fresh", &[1]),
            escaped: store.zeroed("escaped", 1),
            liquid,
        })
    }

    /// Its particles.
    pub fn liquid(&self) -> &Liquid {
        &self.liquid
    }

    /// Each particle's density as the last substep started, over the rest density, less one.
    pub fn compressions(&self) -> Buffer<f32> {
        self.compressions
    }

    /// Each particle's pressure in that substep, in Pa over the air's.
    pub fn pressures(&self) -> Buffer<f32> {
        self.pressures
    }

    /// Meets the colliders of another `environment`, in the graphs built from now on.
    ///
    /// # Errors
    /// If they need too many ghosts.
    pub fn set_colliders(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        self.liquid.set_colliders(store, environment)?;
        self.neighbours.sample_colliders(store, &self.liquid)
    }

    /// Appends one frame.
    pub fn step(&self, g: &mut Graph) -> SphLoops {
        self.for_each_substep(g, |g| {
            let around = self.begin(g);
            let sums = self.gather(g, &around);
            let (accelerations, loops) = self.add_pressure(g, &around, sums);
            self.advect(g, accelerations);
            self.finish(g, &around);
            loops
        })
    }

    /// Runs `substep`, which must [`begin`](Self::begin), until the frame is over. Before the first
    /// frame it relaxes the particles, which keep their velocities.
    pub fn for_each_substep<R>(&self, g: &mut Graph, substep: impl FnOnce(&mut Graph) -> R) -> R {
        self.relax(g, None);
        let clock = self.liquid.clock;
        clock.replay(g, "step", clock.substeps, substep)
    }

    /// Finds the neighbours, and starts as long a substep as is stable.
    pub fn begin(&self, g: &mut Graph) -> Neighbourhood {
        self.begin_in(g, None)
    }

    fn begin_in(&self, g: &mut Graph, exchange: Option<&Exchange>) -> Neighbourhood {
        g.scope("begin", |g| {
            let around = self.neighbours.find(g, &self.liquid, self.compressions);
            self.liquid.tick(g, exchange, |g, top_speed| {
                (self.limits.bind(g.pass(&kernel("sph/limit_step"))))
                    .read("solid_speed", self.neighbours.solid_speed)
                    .read("mover_speed", exchange.map_or(top_speed, |it| it.surface.speed()))
                    .write("speed_scales", self.speed_scales)
            });
            around
        })
    }

    /// Sums the densities, and all accelerations but the pressure's and a thick liquid's viscosity.
    pub fn gather(&self, g: &mut Graph, around: &Neighbourhood) -> Sums {
        let accelerations = g.transient("accelerations", self.liquid.positions.len());
        let densities = g.transient("densities", around.samples.len());
        around.over_particles(
            g.pass(&kernel("sph/gather"))
                .read("clock", self.liquid.clock.state)
                .read("speed_scales", self.speed_scales)
                .read("motions", around.motions)
                .read("air", around.air)
                .read("phases", self.liquid.phases)
                .write("sums", densities)
                .write("accelerations", accelerations)
                .constant("diffusion", self.diffusion())
                .constant("explicit_share", f32::from(!self.limits.diffuses_implicitly))
                .constant("xsph", self.settings.xsph),
        );
        if let Some(cohesion) = &self.cohesion {
            cohesion.add(g, around, accelerations);
        }
        Sums { accelerations, densities }
    }

    /// Moves the particles with these `accelerations` (m/s²), and keeps them out of the solids.
    pub fn advect(&self, g: &mut Graph, accelerations: Buffer<Vec4>) {
        expect_len(g, "advect", "accelerations", accelerations.len(), self.liquid.positions.len());
        let Liquid { positions, spacing, .. } = self.liquid;
        let sides = self.liquid.sides(g, positions.len(), SUPPORT * spacing, false);
        self.liquid.over_particles(
            (self.neighbours.collider_loads.bind(self.moving_pass(g, "sph/advect")))
                .read("phases", self.liquid.phases)
                .constant("density", self.liquid.settings.density)
                .read("sides", sides)
                .read("nozzles", self.liquid.sources.nozzles)
                .read("mouths", self.liquid.sources.mouths)
                .read("solid_speed", self.neighbours.solid_speed)
                .read("accelerations", accelerations)
                .update("velocities", self.liquid.velocities)
                .accumulate("escaped", self.escaped)
                .constant("drag", self.liquid.settings.wall_drag)
                .constant("damping", self.liquid.settings.damping),
        );
    }

    /// Reads the pressure probes, and lets the drains and the emitters act.
    pub fn finish(&self, g: &mut Graph, around: &Neighbourhood) {
        self.separate(g, around);
        self.liquid.finish(g, &self.carried(), |g| self.probing(g, "sph/probe", around));
    }

    /// Lets the particles of a mixture rise or sink through each other.
    fn separate(&self, g: &mut Graph, around: &Neighbourhood) {
        let Liquid { phases, positions, clock, .. } = self.liquid;
        if phases.is_empty() {
            return;
        }
        let choices = zeros::<u32>(g, "choices", phases.len());
        around.over_particles(
            (g.pass(&kernel("sph/choose_swap")).read("clock", clock.state))
                .read("phases", phases)
                .read("pressures", self.pressures)
                .update("choices", choices)
                .constant("viscosity", self.liquid.settings.kinematic_viscosity()),
        );
        let swap = g.pass(&kernel("sph/swap")).read("choices", choices);
        self.liquid.over_particles(swap.update("positions", positions));
    }

    /// Whether its particles attract each other.
    #[doc(hidden)]
    pub fn is_cohesive(&self) -> bool {
        self.settings.surface_tension > 0.0 || self.settings.negative_pressure
    }

    /// What else it holds for each particle.
    pub(super) fn carried(&self) -> Vec<Buffer<u32>> {
        let carried = [self.compressions, self.pressures, self.neighbours.air_shares];
        carried.into_iter().filter(|it| !it.is_empty()).map(Buffer::cast).collect()
    }

    /// A pass of a kernel that includes `confine.glsl`.
    fn moving_pass<'g>(&self, g: &'g mut Graph, path: &'static str) -> PassBuilder<'g> {
        let pass = self.liquid.pass_by_solids(g, kernel(path));
        pass.param("space", self.neighbours.space).update("positions", self.liquid.positions)
    }
}

/// Refuses the setting `name` if the device has no room for a word in each of its `cells`.
fn require_cells(store: &Store, cells: f64, purpose: &str, name: &'static str) -> Result<()> {
    (store.require_room(&format!("{cells:.0} cells {purpose}"), 4.0 * cells, 4.0 * cells))
        .map_err(|error| error.help("shrink `domain`, or raise `particle_spacing`").about(name))
}
