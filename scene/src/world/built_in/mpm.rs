//! Material points in a world.

use passflow_core::{Result, Store};
use passflow_graph::Graph;
use passflow_solvers::Environment;
use passflow_solvers::coupling::Parties;
use passflow_solvers::mpm::Mpm;

use crate::world::{Field, FieldReader, Geometry, PointCloud, Probe, Solver};

const QUANTITIES: [&str; 13] = [
    "energy",
    "kinetic_energy",
    "potential_energy",
    "elastic_energy",
    "volume",
    "mass",
    "momentum_x",
    "momentum_y",
    "momentum_z",
    "top_speed",
    "particles",
    "substeps",
    "needed_substeps",
];

impl Solver for Mpm {
    fn kind() -> &'static str {
        "mpm"
    }

    fn geometry(&self) -> Geometry<'_> {
        Geometry::Points(PointCloud::new(
            self.positions(),
            self.velocities(),
            self.spacing() / 2.0,
            self.settings().domain,
        ))
    }

    fn join<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        Self::join(self, name, parties)
    }

    fn step(&self, g: &mut Graph) -> Probe {
        Self::step(self, g);
        Probe::default()
    }

    fn set_colliders(&mut self, _store: &mut Store, environment: &Environment) -> Result<()> {
        Self::set_colliders(self, environment);
        Ok(())
    }

    fn set_parameter(&self, store: &mut Store, name: &str, values: &[f32]) -> Result<()> {
        Self::set_parameter(self, store, name, values)
    }

    fn is_driven(&self, _store: &Store) -> bool {
        false
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let (readback, particles) = (Self::measure(self, g), self.positions().len() as f32);
        Probe::new(&QUANTITIES, move |frame| {
            let it = readback.read(frame)?;
            let (kinetic, potential, elastic, [x, y, z]) =
                (it.kinetic_energy, it.potential_energy, it.elastic_energy, it.momentum.into());
            let [substeps, needed] = [it.substeps, it.needed_substeps].map(|it| it as f32);
            Ok([
                kinetic + potential + elastic,
                kinetic,
                potential,
                elastic,
                it.volume,
                it.mass,
                x,
                y,
                z,
                it.top_speed,
                particles,
                substeps,
                needed,
            ])
        })
    }

    fn fields(&self, g: &mut Graph) -> FieldReader {
        let stresses = self.stresses(g);
        let stresses = g.readback(stresses);
        Box::new(move |frame| {
            let all = frame.get(stresses)?;
            let field =
                |(at, name): (usize, _)| Field::on_points(name, all.iter().map(|it| [it[at]]));
            Ok(["pressure", "von_mises", "state"].into_iter().enumerate().map(field).collect())
        })
    }
}
