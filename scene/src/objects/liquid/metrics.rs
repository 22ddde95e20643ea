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
    Probe::of_many(names(probes, &[]), move |frame, values| {
        let it = gauge.read(frame)?;
        let readings =
            gauge.pressures(frame)?.iter().copied().chain(gauge.liquid().heights(frame)?);
        set(values, it.liquid, it.volume, readings.map(f64::from));
        Ok(())
    })
}

pub(super) fn of_sph(g: &mut Graph, sph: &Sph, probes: &[String]) -> Probe {
    let gauge = sph.measure(g);
    Probe::of_many(names(probes, &SPH_QUANTITIES), move |frame, values| {
        let it = gauge.read(frame)?;
        let volume = it.liquid.rest_volume / (1.0 + it.mean_density_error);
        let own =
            [it.mean_density_error.into(), it.largest_density_error.into(), it.escaped.into()];
        let readings =
            gauge.pressures(frame)?.iter().copied().chain(gauge.liquid().heights(frame)?);
        set(values, it.liquid, volume, readings.map(f64::from).chain(own));
        Ok(())
    })
}

fn names(probes: &[String], own: &[&str]) -> Vec<String> {
    let probes = probes.iter().map(String::as_str);
    QUANTITIES.into_iter().chain(probes).chain(own.iter().copied()).map(String::from).collect()
}

fn set(values: &mut [f64], it: LiquidMeasures, volume: f32, rest: impl Iterator<Item = f64>) {
    let (kinetic, potential) = (it.kinetic_energy, it.potential_energy);
    let amounts = [kinetic + potential, kinetic, potential, volume, it.top_speed];
    let counts =
        [it.particles, it.emitted, it.drained, it.withheld, it.substeps, it.needed_substeps];
    let all = amounts.map(f64::from).into_iter().chain(counts.map(f64::from)).chain(rest);
    values.iter_mut().zip(all).for_each(|(value, read)| *value = read);
}
