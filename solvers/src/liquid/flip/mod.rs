//! FLIP and APIC: particles carry the liquid, and a staggered grid keeps its volume.

mod coupled;
mod following;
mod level_set;
mod measures;
mod mixture;
mod pressure;
mod settings;
mod solids;
mod surface_tension;
mod transfer;
mod viscosity;

use glam::Vec4;
pub use level_set::LevelSet;
pub use measures::{FlipMeasures, FlipReadback};
use passflow_core::{Buffer, Kernel, Result, Store, require};
use passflow_graph::{Graph, Loop};
use passflow_shaders::kernel;
pub use pressure::Pressure;
pub use settings::{FlipMethod, FlipSettings};
pub use transfer::Faces;

use self::solids::Solids;
use super::particles::Needs;
use super::settings::USUAL_MAX_SUBSTEPS;
use super::window::Lattice;
use super::{Liquid, LiquidSettings, MacGrid, Window, grid};
use crate::Environment;
use crate::coupling::Exchange;

const SPACINGS_PER_CELL: f32 = 2.0;
/// The layers of faces that velocity is extended by: before the pressure, to reach every face that
/// it acts on, and after it, as far as a particle looks.
const LAYERS_BEFORE: usize = 1;
const LAYERS_AFTER: usize = 2;

/// A liquid that is stepped by FLIP or APIC.
///
/// [`step`](Self::step) is made of the public phases, in the order in which it calls them. Copy it to
/// replace one, or to put a pass between two.
#[derive(Clone)]
pub struct Flip {
    liquid: Liquid,
    grid: MacGrid,
    lattice: Lattice,
    /// The part of that which the grid covers.
    window: Window,
    settings: FlipSettings,
    solids: Solids,
    /// APIC's, as in `scatter.comp`.
    gradients: Option<Buffer<[Vec4; 3]>>,
    pressures: Buffer<f32>,
    /// Its components sum to the volume by which the particles overfill their cells, in cells.
    excess: Buffer<Vec4>,
}

/// The solves of a [`Flip`]'s substep, whose outcomes give their iterations and relative residuals.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FlipLoops {
    /// The pressure's.
    pub pressure: Loop,
    /// If the liquid is viscous: the viscosity's, and the second one of the pressure.
    pub viscous: Option<[Loop; 2]>,
}

impl FlipLoops {
    /// All of them, the pressure's last.
    pub fn all(self) -> Vec<Loop> {
        self.viscous.into_iter().flatten().chain([self.pressure]).collect()
    }
}

impl Flip {
    /// Fills the `liquid` with particles, and makes its grid.
    ///
    /// # Errors
    /// If a setting is out of range, a fill is outside the domain or holds nothing, or the device
    /// has no room for the grid or the particles.
    pub fn new(
        store: &mut Store,
        liquid: &LiquidSettings,
        settings: &FlipSettings,
        environment: &Environment,
    ) -> Result<Self> {
        liquid.check().and(settings.check())?;
        let spacing = liquid.spacing(settings.cell_size.map(|size| size / SPACINGS_PER_CELL))?;
        let cell_size = settings.cell_size.unwrap_or(SPACINGS_PER_CELL * spacing);
        let (domain, swarms) = (liquid.domain, liquid.filled().chain(liquid.pouring()));
        let lattice = Lattice { domain, cell_size, whole: Window::whole(domain, cell_size)? };
        let window = match settings.follows {
            true => following::choose(
                lattice,
                None,
                swarms,
                (environment.frame_time, environment.gravity),
            ),
            false => lattice.whole,
        };
        let grid = MacGrid::over(store, domain, cell_size, window)?;
        let rule = format!("from 0.5 to 8 times the particle spacing of {spacing} m");
        require((0.499..8.01).contains(&(cell_size / spacing)), "cell_size", &rule, cell_size)?;

        // Without gradients, evening out the noise would add to the viscosity.
        let is_affine = settings.method == FlipMethod::Apic || liquid.viscosity > 0.0;
        let needs = Needs {
            is_spacing_default: liquid.particle_spacing.or(settings.cell_size).is_none(),
            spacing,
            // A thick collider holds all the corners of a cell, however it is turned. A body floats more
            // smoothly as a thick one, even if it is a little porous.
            least_thickness: [3_f32.sqrt() * cell_size, cell_size],
            is_on_grid: true,
            clearance: transfer::CLEARANCE,
            particle_bytes: if is_affine { [48.0, 160.0] } else { [16.0, 80.0] },
            other_bytes: grid::SLOT_BYTES[1] * grid.slots() as f64,
            substeps: liquid.substeps.or(liquid.max_substeps).unwrap_or(USUAL_MAX_SUBSTEPS),
        };
        let liquid = Liquid::new(store, liquid, needs, environment)?;
        Ok(Self {
            grid,
            lattice,
            window,
            settings: settings.clone(),
            solids: Solids::new(store, &grid, &liquid),
            gradients: is_affine
                .then(|| store.zeroed("velocity gradients", liquid.positions.len())),
            pressures: store.zeroed("pressures", grid.slots()),
            excess: store.zeroed("excess", 1),
            liquid,
        })
    }

    /// Its particles.
    pub fn liquid(&self) -> &Liquid {
        &self.liquid
    }

    /// Its grid.
    pub fn grid(&self) -> &MacGrid {
        &self.grid
    }

    /// The pressure in each slot's cell in the last substep, in Pa over the air's.
    pub fn pressures(&self) -> Buffer<f32> {
        self.pressures
    }

    /// Meets the colliders of another `environment`, in the graphs built from now on.
    ///
    /// # Errors
    /// If `store` is not its own.
    pub fn set_colliders(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        self.liquid.set_colliders(store, environment)?;
        self.solids.set_colliders(store, &self.grid, &self.liquid)
    }

    /// Appends one frame.
    pub fn step(&self, g: &mut Graph) -> FlipLoops {
        self.for_each_substep(g, |g| {
            self.begin(g);
            let faces = self.particles_to_grid(g);
            let level_set = self.level_set(g);
            let before = self.extend(g, faces.velocities, level_set, LAYERS_BEFORE);

            let velocities = self.add_gravity(g, before);
            let equations = self.pressure(g, level_set);
            self.add_surface_tension(g, &equations, velocities);
            let pressure = self.project(g, &equations, velocities);
            let viscous = self.liquid.is_viscous().then(|| {
                [self.diffuse(g, velocities, level_set), self.project(g, &equations, velocities)]
            });
            let after = self.extend(g, velocities, level_set, LAYERS_AFTER);
            self.constrain(g, after);

            self.grid_to_particles(g, before, after, level_set);
            let flow = self.conserve_volume(g, &equations, after);
            self.advect(g, flow, level_set);
            self.finish(g, level_set);
            FlipLoops { pressure, viscous }
        })
    }

    /// Runs `substep`, which must [`begin`](Self::begin), until the frame is over.
    pub fn for_each_substep<R>(&self, g: &mut Graph, substep: impl FnOnce(&mut Graph) -> R) -> R {
        let clock = self.liquid.clock;
        clock.replay(g, "step", clock.substeps, substep)
    }

    /// Samples the colliders if they have moved, and starts as long a substep as the speeds allow.
    pub fn begin(&self, g: &mut Graph) {
        self.begin_in(g, None);
    }

    fn begin_in(&self, g: &mut Graph, exchange: Option<&Exchange>) {
        g.scope("begin", |g| {
            self.solids.refresh(g, &self.grid, &self.liquid);
            self.liquid.tick(g, exchange, |g, _| {
                g.pass(&kernel("flip/limit_step"))
                    .read("solid_speed", self.solids.speed)
                    .read(
                        "mover_speed",
                        exchange.map_or(self.solids.speed, |it| it.surface.speed()),
                    )
                    .constant("cell_size", self.grid.cell_size())
                    .constant("cfl", self.settings.cfl)
                    .constant(
                        "tension",
                        self.settings.surface_tension / self.liquid.settings.density,
                    )
            });
        });
    }

    /// The `velocities` after a substep of gravity, in a new transient.
    pub fn add_gravity(&self, g: &mut Graph, velocities: Buffer<Vec4>) -> Buffer<Vec4> {
        self.grid.expect(g, "add_gravity", "velocities", velocities);
        let after = self.grid.field(g, "accelerated");
        self.grid.for_each_slot(g, "flip/accelerate", |pass| {
            pass.read("clock", self.liquid.clock.state)
                .read("before", velocities)
                .write("after", after)
        });
        after
    }

    /// Stops `velocities` from running into solids on the faces that those close.
    pub fn constrain(&self, g: &mut Graph, velocities: Buffer<Vec4>) {
        self.grid.expect(g, "constrain", "velocities", velocities);
        let kernel = self.kernel_by_colliders("flip/constrain");
        self.constrain_by(g, &kernel, self.solids.fields, velocities);
    }

    /// That of the liquid in a full cell, in kg.
    fn cell_mass(&self) -> f32 {
        self.liquid.settings.density * self.grid.cell_size().powi(3)
    }

    /// The built-in kernel at `path`, with `COLLIDERS` defined if the liquid meets any.
    fn kernel_by_colliders(&self, path: &'static str) -> Kernel {
        if self.liquid.meets_colliders() {
            kernel(path).define("COLLIDERS", "1")
        } else {
            kernel(path)
        }
    }

    /// Reads the pressure probes, and lets the drains and the emitters act.
    pub fn finish(&self, g: &mut Graph, level_set: LevelSet) {
        self.liquid.finish(g, &self.carried(), |g| self.probing(g, "flip/probe", level_set));
    }

    /// What else it holds for each particle.
    pub(super) fn carried(&self) -> Vec<Buffer<u32>> {
        Vec::from_iter(self.gradients.map(Buffer::cast))
    }
}
