//! Cloth in a world.

use passflow_core::{Result, Store};
use passflow_graph::Graph;
use passflow_solvers::cloth::Cloth;
use passflow_solvers::collision::Deformable;
use passflow_solvers::coupling::Parties;
use passflow_solvers::{Environment, MaterialScale};

use crate::world::{Field, FieldReader, Geometry, Probe, Solver};

impl Solver for Cloth {
    fn kind() -> &'static str {
        "cloth"
    }

    fn join<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        parties.deformable(name, self)
    }

    fn set_colliders(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        Self::set_colliders(self, store, environment)
    }

    fn rescale(&mut self, store: &mut Store, scale: MaterialScale) -> Result<()> {
        Self::rescale(self, store, scale)
    }

    fn set_parameter(&self, store: &mut Store, name: &str, values: &[f32]) -> Result<()> {
        Self::set_parameter(self, store, name, values)
    }

    fn is_driven(&self, store: &Store) -> bool {
        self.is_blown(store) || Deformable::from(self).is_driven(store)
    }

    fn geometry(&self) -> Geometry<'_> {
        let (positions, velocities) = (self.positions(), self.velocities());
        Geometry::Surface { positions, velocities, mesh: self.mesh() }
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let readback = Self::measure(self, g);
        let quantities = &[
            "energy",
            "kinetic_energy",
            "potential_energy",
            "elastic_energy",
            "area",
            "mean_stretch",
        ];
        Probe::new(quantities, move |frame| {
            let it = readback.read(frame)?;
            Ok([
                it.energy(),
                it.kinetic_energy,
                it.potential_energy,
                it.elastic_energy,
                it.area,
                it.mean_stretch,
            ])
        })
    }

    fn fields(&self, g: &mut Graph) -> FieldReader {
        let stresses = self.stresses(g);
        let stresses = g.readback(stresses);
        Box::new(move |frame| {
            let all = frame.get(stresses)?;
            let field = |(at, name): (usize, _)| {
                Field::on_cells(name, all.iter().map(|it| it[at].truncate().to_array()))
            };
            Ok([(0, "strain"), (1, "stress")].map(field).into())
        })
    }
}
