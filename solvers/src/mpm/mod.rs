//! Sand, snow, paste and elastic solids, by the moving least squares material point method (Hu and others 2018).
//!
//! It uses only what any crate can, and a test compiles this folder as one.

mod measures;
mod settings;

pub use measures::{MpmMeasures, MpmReadback};
use passflow::coupling::{Continuum, Particles, Parties};
use passflow::glam::Vec4;
use passflow::liquid::{Region, Seeds};
use passflow::material::DeviceMaterial;
use passflow::sparse_grid::{Affine, SparseGrid};
use passflow::{Buffer, Environment, Error, Graph, Kernel, Param, PassBuilder, Result, Store, ops};
pub use settings::{MATERIALS, MpmSettings, material};

use self::settings::Matter;

/// What a particle takes, in its largest buffer and in all.
const PARTICLE_BYTES: [f64; 2] = [48.0, 400.0];
/// A velocity that is too fine for the grid fades in the time that a wave takes to cross so many cells.
const SUBGRID_MEMORY: f32 = 100.0;

/// A body of material points in a closed box.
pub struct Mpm {
    positions: Buffer<Vec4>,
    velocities: Buffer<Vec4>,
    /// As in `response.glsl`.
    deformations: Buffer<[Vec4; 3]>,
    /// As in `advect.comp`, as are the next two.
    subgrid: Buffer<Vec4>,
    gradients: Buffer<[Vec4; 3]>,
    residues: Buffer<Vec4>,
    grid: SparseGrid,
    continuum: Continuum,
    material: DeviceMaterial,
    matter: Matter,
    corners: Param<Vec4>,
    settings: MpmSettings,
    environment: Environment,
}

impl Mpm {
    /// Particles at rest in the fills of the `settings`.
    ///
    /// # Errors
    /// If a setting is out of range, a fill is outside the domain or holds no particle, or the device has no room.
    pub fn new(
        store: &mut Store,
        settings: &MpmSettings,
        environment: &Environment,
    ) -> Result<Self> {
        let settings = settings.resolved()?;
        let (Some(model), false) = (&settings.model, settings.fills.is_empty()) else {
            return Err(Error::input("there is no material in it").help("give it a `fill`"));
        };
        let Seeds { positions, velocities, spacing, .. } =
            settings.layout().seeds(store, PARTICLE_BYTES, environment)?;
        let (count, matter, Region { min, max }) =
            (positions.len(), settings.matter(), settings.domain);
        let (positions, velocities) =
            (store.upload("positions", &positions), store.upload("velocities", &velocities));
        let particles =
            Particles::new(positions, velocities, spacing / 2.0, matter.density * spacing.powi(3))
                .friction(settings.friction)
                .substeps(settings.substeps)
                .bounds(settings.domain);
        Ok(Self {
            positions,
            velocities,
            deformations: store.zeroed("deformations", count),
            gradients: store.zeroed("velocity gradients", count),
            subgrid: store.zeroed("subgrid velocities", count),
            residues: store.zeroed("residues", count),
            grid: SparseGrid::new(store, settings.domain, 2.0 * spacing)?,
            continuum: Continuum::new(store, particles, matter.wave_speed(), environment)?,
            material: model.upload(store),
            matter,
            corners: store.param_array("domain", &[min.extend(0.0), max.extend(0.0)]),
            settings,
            environment: environment.clone(),
        })
    }

    /// The position of each particle in `xyz`, in m, and its volume at the start in `w`, in m³. They keep their order.
    pub fn positions(&self) -> Buffer<Vec4> {
        self.positions
    }

    /// The velocity of each in `xyz`, in m/s.
    pub fn velocities(&self) -> Buffer<Vec4> {
        self.velocities
    }

    /// The distance between particles at the start, in m.
    pub fn spacing(&self) -> f32 {
        self.grid.cell_size() / 2.0
    }

    /// Its settings, with its material's defaults filled in.
    pub fn settings(&self) -> &MpmSettings {
        &self.settings
    }

    /// Changes one of its material model's parameters for the runs that follow.
    ///
    /// # Errors
    /// If the model has no such parameter, or the `values` do not suit that.
    pub fn set_parameter(&self, store: &mut Store, name: &str, values: &[f32]) -> Result<()> {
        self.material.set(store, name, values)
    }

    /// Meets the colliders of another `environment`, in the graphs built from now on.
    pub fn set_colliders(&mut self, environment: &Environment) {
        self.continuum.set_colliders(environment);
    }

    /// Appends one frame.
    pub fn step(&self, g: &mut Graph) {
        self.continuum.step(g, |g, contact| self.substep(g, contact));
    }

    /// Adds it to `parties`, whose solids it pushes and is pushed by.
    pub fn join<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        self.continuum.join(name, parties, |g, contact| self.substep(g, contact))
    }

    fn substep(&self, g: &mut Graph, contact: Buffer<Vec4>) {
        let Self { positions, velocities, gradients, ref continuum, .. } = *self;
        let whole = Affine { values: g.transient("whole velocities", positions.len()), gradients };
        let changes = Affine { values: contact, gradients: g.transient("pushes", positions.len()) };
        let stiffest = ops::zeros::<u32>(g, "stiffest", 1);
        (continuum.bind_clock(self.material_pass(g, "stress", include_str!("stress.comp"))))
            .update("deformations", self.deformations)
            .read("velocities", velocities)
            .read("subgrid", self.subgrid)
            .read("gradients", gradients)
            .write("wholes", whole.values)
            .write("pushes", changes.gradients)
            .update("stiffest", stiffest)
            .over(positions.len());
        let sums = self.grid.particles_to_grid(g, positions, whole, Some(changes));
        g.pass(&Kernel::glsl("limit_step", include_str!("limit_step.comp")))
            .read("stiffest", stiffest.cast::<f32>())
            .read("top_speed", sums.top_speed)
            .write("longest", continuum.longest_step())
            .constant("reach", Continuum::COURANT * self.spacing())
            .constant("least_modulus", self.matter.modulus())
            .constant("density", self.matter.density)
            .over(1);
        let flow = sums.update(
            g,
            &Kernel::glsl("accelerate", include_str!("accelerate.comp")),
            |g, kernel| {
                continuum.bind_clock(g.pass(kernel)).constant("damping", self.settings.damping)
            },
        );
        (flow.bind(
            continuum.bind_clock(g.pass(&Kernel::glsl("advect", include_str!("advect.comp")))),
        ))
        .param("domain", self.corners)
        .update("positions", positions)
        .update("residues", self.residues)
        .read("wholes", whole.values)
        .write("subgrid", self.subgrid)
        .constant("memory", SUBGRID_MEMORY * self.grid.cell_size() / self.matter.wave_speed())
        .write("velocities", velocities)
        .write("gradients", gradients)
        .over(positions.len());
    }

    /// Starts a pass of a kernel whose `text` follows `response.glsl`.
    fn material_pass<'g>(
        &self,
        g: &'g mut Graph,
        name: &'static str,
        text: &str,
    ) -> PassBuilder<'g> {
        let kernel =
            Kernel::glsl(name, [include_str!("response.glsl"), "#line 1", text].join("\n"));
        (self.material.bind(g.pass(&self.material.fit(kernel))))
            .constant("mu", self.matter.mu)
            .constant("lambda", self.matter.lambda)
            .constant("density", self.matter.density)
            .constant("cell_size", self.grid.cell_size())
    }
}
