//! A shell body in a world.

use glam::Vec3;
use passflow_core::{Result, Store};
use passflow_graph::Graph;
use passflow_solvers::collision::Deformable;
use passflow_solvers::coupling::Parties;
use passflow_solvers::shell_body::ShellBody;
use passflow_solvers::{Environment, MaterialScale};

use crate::world::{Field, FieldReader, Geometry, Probe, Solver};

impl Solver for ShellBody {
    fn kind() -> &'static str {
        "shell_body"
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

    fn is_driven(&self, store: &Store) -> bool {
        Deformable::from(self).is_driven(store)
    }

    fn geometry(&self) -> Geometry<'_> {
        let (positions, velocities) = (self.positions(), self.velocities());
        Geometry::Surface { positions, velocities, mesh: self.layers().surface() }
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let readback = Self::measure(self, g);
        Probe::new(&["energy", "kinetic_energy", "potential_energy", "volume"], move |frame| {
            let it = readback.read(frame)?;
            Ok([
                it.kinetic_energy + it.potential_energy,
                it.kinetic_energy,
                it.potential_energy,
                it.volume,
            ])
        })
    }

    fn fields(&self, g: &mut Graph) -> FieldReader {
        let (positions, rest) = (g.readback(self.positions()), self.layers().surface().clone());
        Box::new(move |frame| {
            let now = frame.get(positions)?;
            let strain = |(corners, face): (&[u32; 3], [Vec3; 3])| {
                let of_side = |(a, b): (usize, usize)| {
                    (now[corners[a] as usize] - now[corners[b] as usize]).truncate().length()
                        / face[a].distance(face[b])
                        - 1.0
                };
                [[(0, 1), (1, 2), (2, 0)]
                    .map(of_side)
                    .into_iter()
                    .fold(0.0, |most: f32, it| if it.abs() > most.abs() { it } else { most })]
            };
            Ok(vec![Field::on_cells(
                "strain",
                rest.triangles().iter().zip(rest.faces()).map(strain),
            )])
        })
    }
}
