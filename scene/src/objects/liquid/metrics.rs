//! A liquid's columns in the metrics.

use passflow_graph::{Ending, Graph, Loop};
use passflow_solvers::liquid::{Flip, LiquidMeasures, Sph};

use crate::objects::Probe;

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
const SPH_QUANTITIES: [&str; 3] = ["mean_density_error", "largest_density_error", "escaped"];

/// How the `solves` of a frame's substeps went.
pub(crate) fn of_solves(solves: Vec<Loop>) -> Probe {
    Probe::new(&["iterations", "residual", "capped_steps"], move |frame| {
        let [mut iterations, mut residual, mut capped] = [0.0_f32; 3];
        for &solve in &solves {
            let outcome = frame.outcome(solve)?;
            iterations += outcome.total_iterations as f32;
            capped += outcome.capped_runs as f32;
            let is_lost = outcome.ending == Ending::NonFinite;
            residual = residual.max(if is_lost { f32::INFINITY } else { outcome.value });
        }
        Ok([iterations, residual, capped])
    })
}

/// `probes` are the columns of the pressure probes, then of the height probes.
pub(super) fn of_flip(g: &mut Graph, flip: &Flip, probes: &[String]) -> Probe {
    let gauge = flip.measure(g);
    Probe::of_many(names(probes, &[]), move |frame| {
        let it = gauge.read(frame)?;
        Ok(values(it.liquid, it.volume, it.pressures))
    })
}

pub(super) fn of_sph(g: &mut Graph, sph: &Sph, probes: &[String]) -> Probe {
    let gauge = sph.measure(g);
    Probe::of_many(names(probes, &SPH_QUANTITIES), move |frame| {
        let it = gauge.read(frame)?;
        let volume = it.liquid.rest_volume / (1.0 + it.mean_density_error);
        let own =
            [it.mean_density_error.into(), it.largest_density_error.into(), it.escaped.into()];
        Ok(values(it.liquid, volume, it.pressures).chain(own))
    })
}

fn names(probes: &[String], own: &[&str]) -> Vec<String> {
    let probes = probes.iter().map(String::as_str);
    QUANTITIES.into_iter().chain(probes).chain(own.iter().copied()).map(String::from).collect()
}

fn values(it: LiquidMeasures, volume: f32, pressures: Vec<f32>) -> impl Iterator<Item = f64> {
    let (kinetic, potential) = (it.kinetic_energy, it.potential_energy);
    let amounts = [kinetic + potential, kinetic, potential, volume, it.top_speed];
    let counts =
        [it.particles, it.emitted, it.drained, it.withheld, it.substeps, it.needed_substeps];
    let readings = pressures.into_iter().chain(it.heights).map(f64::from);
    amounts.map(f64::from).into_iter().chain(counts.map(f64::from)).chain(readings)
}
