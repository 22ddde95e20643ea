//! A soft body in a world.

use passflow_core::{Result, Store};
use passflow_graph::Graph;
use passflow_solvers::collision::Deformable;
use passflow_solvers::coupling::Parties;
use passflow_solvers::soft_body::{SoftBody, TetStress};
use passflow_solvers::{Environment, MaterialScale};

use crate::world::{Field, FieldReader, Geometry, Probe, Solver};

impl Solver for SoftBody {
    fn kind() -> &'static str {
        "soft_body"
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
        self.is_actuated(store) || Deformable::from(self).is_driven(store)
    }

    fn geometry(&self) -> Geometry<'_> {
        match self.surface() {
            Some(it) => Geometry::Surface {
                positions: it.positions(),
                velocities: it.velocities(),
                mesh: it.mesh(),
            },
            None => Geometry::Tets {
                positions: self.positions(),
                velocities: self.velocities(),
                mesh: self.mesh(),
            },
        }
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let readback = Self::measure(self, g);
        let quantities = &[
            "energy",
            "kinetic_energy",
            "potential_energy",
            "elastic_energy",
            "volume",
            "inverted_tets",
        ];
        Probe::new(quantities, move |frame| {
            let it = readback.read(frame)?;
            let inverted = it.inverted_tets as f32;
            Ok([
                it.energy(),
                it.kinetic_energy,
                it.potential_energy,
                it.elastic_energy,
                it.volume,
                inverted,
            ])
        })
    }

    fn fields(&self, g: &mut Graph) -> FieldReader {
        let (stresses, carriers) = (self.stresses(g), self.surface().map(|it| it.tets().to_vec()));
        let stresses = g.readback(stresses);
        Box::new(move |frame| {
            let of_tets = frame.get(stresses)?;
            let carried =
                |tets: &Vec<u32>| Vec::from_iter(tets.iter().map(|&it| of_tets[it as usize]));
            let carried = carriers.as_ref().map(carried);
            let all = carried.as_deref().unwrap_or(of_tets);
            let tensor =
                |&TetStress { normal: n, shear: s, .. }: &TetStress| [n.x, n.y, n.z, s.x, s.y, s.z];
            let fields = [
                Field::on_points("stress", all.iter().map(tensor)),
                Field::on_points("von_mises", all.iter().map(|it| [it.von_mises])),
                Field::on_points("strain", all.iter().map(|it| [it.strain])),
            ];
            Ok(fields.map(|field| Field { is_on_cells: carriers.is_none(), ..field }).into())
        })
    }
}
