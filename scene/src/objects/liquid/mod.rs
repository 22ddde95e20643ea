//! `[liquid.NAME]`

mod fill;
mod keys;
mod metrics;
mod surface;

use std::path::Path;

pub(crate) use keys::LiquidKeys;
pub(crate) use metrics::of_solves;
use passflow_core::{Result, Store};
use passflow_graph::Graph;
use passflow_solvers::Environment;
use passflow_solvers::coupling::{Outlines, Parties};
use passflow_solvers::liquid::{Flip, Liquid, Sph};
use passflow_vk::Gpu;
pub(crate) use surface::SurfaceObject;

use super::{Appearance, Cells, Field, Object, Probe, Query, Resolve, Snapshot};

enum Solver {
    Flip(Box<Flip>),
    Sph(Box<Sph>),
}

pub(crate) struct LiquidObject {
    solver: Solver,
    density: f32,
    /// The columns of the pressure probes, then of the height probes.
    probes: Vec<String>,
    has_surface: bool,
    pressures: Query<f32>,
}

impl LiquidObject {
    /// The object, and what its author should know.
    pub fn new(
        store: &mut Store,
        keys: &LiquidKeys,
        solids: Outlines,
        environment: &Environment,
        resolve: Resolve,
    ) -> Result<(Self, Vec<String>)> {
        let (mut settings, mut notes) = (keys.liquid_settings()?.solids(solids), Vec::new());
        for (index, fill) in keys.fill.iter().enumerate() {
            let loaded = (fill.load(keys.velocity, &|_, file: &Path| resolve("fill", file)))
                .map_err(|error| error.at(format_args!("fill {index}")).about("fill"))?;
            settings.fills.push(loaded.mesh);
            notes.extend(loaded.repairs);
        }
        let solver = match keys.is_sph() {
            true => {
                Solver::Sph(Sph::new(store, &settings, &keys.sph_settings(), environment)?.into())
            }
            false => Solver::Flip(
                Flip::new(store, &settings, &keys.flip_settings(), environment)?.into(),
            ),
        };
        let probes = (keys.pressure_probes.keys().map(|name| format!("pressure_{name}")))
            .chain(keys.height_probes.keys().map(|name| format!("height_{name}")));
        let object = Self {
            solver,
            density: settings.density,
            probes: probes.collect(),
            has_surface: keys.surface,
            pressures: Query::new(),
        };

        notes.extend(keys.idle_keys());
        Ok((object, notes))
    }

    /// A warning for each of the `colliders` that is too thin for it.
    pub fn thin_colliders<'a>(
        &self,
        colliders: impl Iterator<Item = &'a String>,
    ) -> impl Iterator<Item = String> {
        let needed = 1e3 * self.liquid().least_thickness();
        let thin =
            colliders.zip(self.liquid().swellings()).filter(|(_, swelling)| **swelling > 0.0);
        thin.map(move |(name, swelling)| {
            format!(
                "`{name}` is too thin for these particles: it needs a thickness of {needed:.2} mm, so the liquid stays {:.2} mm off each side of it",
                1e3 * swelling
            )
        })
    }

    pub fn liquid(&self) -> &Liquid {
        match &self.solver {
            Solver::Flip(flip) => flip.liquid(),
            Solver::Sph(sph) => sph.liquid(),
        }
    }
}

impl Object for LiquidObject {
    fn pour_into<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        match &self.solver {
            Solver::Flip(flip) => parties.flip(name, flip),
            Solver::Sph(sph) => parties.sph(name, sph),
        }
    }

    fn step(&self, g: &mut Graph) -> Probe {
        of_solves(match &self.solver {
            Solver::Flip(flip) => flip.step(g).all(),
            Solver::Sph(sph) => sph.step(g).pressure.into_iter().collect(),
        })
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        match &self.solver {
            Solver::Flip(flip) => metrics::of_flip(g, flip, &self.probes),
            Solver::Sph(sph) => metrics::of_sph(g, sph, &self.probes),
        }
    }

    fn appearance(&self) -> Appearance<'_> {
        if self.has_surface { Appearance::Hidden } else { Appearance::Particles(self.liquid()) }
    }

    fn snapshot(&self, gpu: &mut Gpu, _from: f32, _to: f32) -> Result<Snapshot<'_>> {
        let liquid = self.liquid();
        let (count, mut ids) = (gpu.read(liquid.count())?[0] as usize, gpu.read(liquid.ids())?);
        ids.truncate(count);
        let snapshot =
            Snapshot::of_first(gpu, liquid.positions(), liquid.velocities(), count, Cells::Points)?;
        Ok(Snapshot { ids: Some(ids), ..snapshot })
    }

    fn particle_width(&self) -> Option<f32> {
        Some(self.liquid().spacing())
    }

    fn fields(&self, gpu: &mut Gpu) -> Result<Vec<Field>> {
        let count = gpu.read(self.liquid().count())?[0] as usize;
        let (compressions, pressures) = match &self.solver {
            Solver::Sph(sph) => (gpu.read(sph.compressions())?, gpu.read(sph.pressures())?),
            Solver::Flip(flip) => {
                (vec![0.0; count], self.pressures.ask(gpu, |g| flip.particle_pressures(g))?)
            }
        };
        Ok(vec![
            Field::on_points(
                "density",
                compressions[..count].iter().map(|it| [self.density * (1.0 + it)]),
            ),
            Field::on_points("pressure", pressures[..count].iter().map(|&it| [it])),
        ])
    }
}
