//! `[liquid.NAME]`

mod fill;
mod keys;
mod surface;

use std::path::Path;

pub(crate) use keys::LiquidKeys;
use passflow_core::{Result, Store};
use passflow_graph::{Ending, Frame, Graph};
use passflow_solvers::Environment;
use passflow_solvers::liquid::{Flip, Liquid};
use passflow_vk::Gpu;
pub(crate) use surface::SurfaceObject;

use super::{Appearance, Cells, Object, Probe, Resolve, Snapshot};

const QUANTITIES: [&str; 11] = [
    "energy",
    "kinetic_energy",
    "potential_energy",
    "volume",
    "top_speed",
    "particles",
    "emitted",
    "drained",
    "withheld",
    "substeps",
    "needed_substeps",
];

pub(crate) struct LiquidObject {
    flip: Flip,
    /// The columns of the pressure probes, then of the height probes.
    probes: Vec<String>,
    has_surface: bool,
}

impl LiquidObject {
    /// The object, and what its author should know.
    pub fn new<'a>(
        store: &mut Store,
        keys: &LiquidKeys,
        environment: &Environment,
        collider_names: impl Iterator<Item = &'a String>,
        resolve: Resolve,
    ) -> Result<(Self, Vec<String>)> {
        let (mut settings, mut notes) = (keys.liquid_settings()?, Vec::new());
        for (index, fill) in keys.fill.iter().enumerate() {
            let loaded = (fill.load(keys.velocity, &|_, file: &Path| resolve("fill", file)))
                .map_err(|error| error.at(format_args!("fill {index}")).about("fill"))?;
            settings.fills.push(loaded.mesh);
            notes.extend(loaded.repairs);
        }
        let flip = Flip::new(store, &settings, &keys.flip_settings(), environment)?;
        if keys.friction.is_some_and(|friction| friction > 0.0) {
            notes
                .push("`friction` does nothing to a liquid; use `wall_drag` or `viscosity`".into());
        }
        let thin =
            collider_names.zip(flip.liquid().swellings()).filter(|(_, swelling)| **swelling > 0.0);
        notes.extend(thin.map(|(name, swelling)| {
            format!(
                "`{name}` is {:.2} mm too thin for the grid, so the liquid stays {:.2} mm off each side of it",
                2e3 * swelling,
                1e3 * swelling
            )
        }));
        let probes = (keys.pressure_probes.keys().map(|name| format!("pressure_{name}")))
            .chain(keys.height_probes.keys().map(|name| format!("height_{name}")));
        Ok((Self { flip, probes: probes.collect(), has_surface: keys.surface }, notes))
    }

    pub fn liquid(&self) -> &Liquid {
        self.flip.liquid()
    }
}

impl Object for LiquidObject {
    fn step(&self, g: &mut Graph) -> Probe {
        let loops = self.flip.step(g);
        Probe::new(&["iterations", "residual", "capped_steps"], move |frame| {
            let [mut iterations, mut residual, mut capped] = [0.0_f32; 3];
            for solve in loops.viscous.into_iter().flatten().chain([loops.pressure]) {
                let outcome = frame.outcome(solve)?;
                iterations += outcome.total_iterations as f32;
                capped += outcome.capped_runs as f32;
                residual = residual.max(if outcome.ending == Ending::NonFinite {
                    f32::INFINITY
                } else {
                    outcome.value
                });
            }
            Ok([iterations, residual, capped])
        })
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let gauge = self.flip.measure(g);
        let names = QUANTITIES.map(String::from).into_iter().chain(self.probes.iter().cloned());
        Probe::of_many(names.collect(), move |frame: &Frame| {
            let measures = gauge.read(frame)?;
            let (it, probes) =
                (&measures.liquid, measures.pressures.iter().chain(&measures.liquid.heights));
            let (kinetic, potential) = (it.kinetic_energy, it.potential_energy);
            let amounts = [kinetic + potential, kinetic, potential, measures.volume, it.top_speed];
            let counts = [
                it.particles,
                it.emitted,
                it.drained,
                it.withheld,
                it.substeps,
                it.needed_substeps,
            ];
            let fixed = amounts.map(f64::from).into_iter().chain(counts.map(f64::from));
            Ok(fixed.chain(probes.map(|&reading| reading.into())).collect::<Vec<_>>())
        })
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
}
