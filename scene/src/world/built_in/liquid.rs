//! Liquids in a world.

use passflow_core::Buffer;
use passflow_core::{Result, Store};
use passflow_graph::{Ending, Graph, Loop};
use passflow_solvers::Environment;
use passflow_solvers::coupling::Parties;
use passflow_solvers::liquid::{Flip, Liquid, LiquidMeasures, Sph};

use crate::world::{Field, FieldReader, Geometry, PointCloud, Probe, Solver};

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

impl Solver for Flip {
    fn kind() -> &'static str {
        "liquid"
    }

    fn set_colliders(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        Self::set_colliders(self, store, environment)
    }

    fn is_driven(&self, _store: &Store) -> bool {
        self.is_cohesive()
    }

    fn geometry(&self) -> Geometry<'_> {
        points(self.liquid())
    }

    fn join<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        parties.flip(name, self)
    }

    fn step(&self, g: &mut Graph) -> Probe {
        of_solves(Self::step(self, g).all())
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let readback = Self::measure(self, g);
        Probe::of_many(names(self.liquid(), &[]), move |frame, values| {
            let it = readback.read(frame)?;
            let readings =
                readback.pressures(frame)?.iter().copied().chain(readback.liquid().heights(frame)?);
            set(values, it.liquid, it.volume, readings.map(f64::from));
            Ok(())
        })
    }

    fn fields(&self, g: &mut Graph) -> FieldReader {
        let pressures = self.particle_pressures(g);
        fields(g, self.liquid(), None, pressures)
    }
}

impl Solver for Sph {
    fn kind() -> &'static str {
        "liquid"
    }

    fn set_colliders(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        Self::set_colliders(self, store, environment)
    }

    fn is_driven(&self, _store: &Store) -> bool {
        self.is_cohesive()
    }

    fn geometry(&self) -> Geometry<'_> {
        points(self.liquid())
    }

    fn join<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        parties.sph(name, self)
    }

    fn step(&self, g: &mut Graph) -> Probe {
        of_solves(Self::step(self, g).pressure.into_iter().collect())
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let readback = Self::measure(self, g);
        Probe::of_many(names(self.liquid(), &SPH_QUANTITIES), move |frame, values| {
            let it = readback.read(frame)?;
            let volume = it.liquid.rest_volume / (1.0 + it.mean_density_error);
            let own =
                [it.mean_density_error.into(), it.largest_density_error.into(), it.escaped.into()];
            let readings =
                readback.pressures(frame)?.iter().copied().chain(readback.liquid().heights(frame)?);
            set(values, it.liquid, volume, readings.map(f64::from).chain(own));
            Ok(())
        })
    }

    fn fields(&self, g: &mut Graph) -> FieldReader {
        fields(g, self.liquid(), Some(self.compressions()), self.pressures())
    }
}

fn points(liquid: &Liquid) -> Geometry<'static> {
    let cloud = PointCloud::new(
        liquid.positions(),
        liquid.velocities(),
        liquid.spacing() / 2.0,
        liquid.domain(),
    );
    Geometry::Points(cloud.counted(liquid.count(), liquid.ids()))
}

fn fields(
    g: &mut Graph,
    liquid: &Liquid,
    compressions: Option<Buffer<f32>>,
    pressures: Buffer<f32>,
) -> FieldReader {
    let (count, pressures) = (g.readback(liquid.count()), g.readback(pressures));
    let (compressions, density) =
        (compressions.map(|it| g.readback(it)), liquid.settings().density);
    Box::new(move |frame| {
        let (count, pressures) = (frame.get(count)?[0] as usize, frame.get(pressures)?);
        let compressions = compressions.map(|it| frame.get(it)).transpose()?;
        let density_at = |at: usize| [density * (1.0 + compressions.map_or(0.0, |it| it[at]))];
        Ok(vec![
            Field::on_points("density", (0..count).map(density_at)),
            Field::on_points("pressure", pressures[..count].iter().map(|&it| [it])),
        ])
    })
}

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

fn names(liquid: &Liquid, own: &[&str]) -> Vec<String> {
    let settings = liquid.settings();
    let pressures = (0..settings.pressure_probes.len()).map(|it| format!("pressure_{it}"));
    let heights = (0..settings.height_probes.len()).map(|it| format!("height_{it}"));
    let own = own.iter().copied().map(String::from);
    QUANTITIES.map(String::from).into_iter().chain(pressures).chain(heights).chain(own).collect()
}

fn set(values: &mut [f64], it: LiquidMeasures, volume: f32, rest: impl Iterator<Item = f64>) {
    let (kinetic, potential) = (it.kinetic_energy, it.potential_energy);
    let amounts = [kinetic + potential, kinetic, potential, volume, it.top_speed];
    let counts =
        [it.particles, it.emitted, it.drained, it.withheld, it.substeps, it.needed_substeps];
    let all = amounts.map(f64::from).into_iter().chain(counts.map(f64::from)).chain(rest);
    values.iter_mut().zip(all).for_each(|(value, read)| *value = read);
}
