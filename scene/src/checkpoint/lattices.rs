//! Thin bodies that a lattice filled in the first release, and that are now swept or covered.

use glam::{Vec3, Vec4};
use passflow_core::mesh::{Embedded, TetMesh};
use passflow_core::{Lists, Result};
use passflow_solvers::soft_body::SoftBody;

use super::buffers::SavedBuffer;
use crate::World;
use crate::world::MadeCut;

/// The mesh that a checkpoint has for a body.
pub(super) struct Lattice {
    name: String,
    mesh: TetMesh,
    /// Its tet that is nearest to each of the body's elements.
    nearest: Vec<usize>,
    /// For each of its tets, the side of each cut.
    sides: Vec<Vec<bool>>,
}

impl Lattice {
    /// Those of a `world` that has not been cut.
    pub fn all_of(world: &World) -> Result<Vec<Self>> {
        let of_object = |(name, body): (&str, &SoftBody)| {
            Some(body.surface()?.lattice()?.map(|mesh| {
                let centres = centres(&mesh, 1);
                let elements = self::centres(body.mesh(), body.element().parts());
                let nearest = elements.iter().map(|&at| nearest(&centres, at, |_| true)).collect();
                Self { name: name.into(), sides: vec![Vec::new(); centres.len()], nearest, mesh }
            }))
        };
        let objects = world.assembly.objects.iter();
        objects.filter_map(|(name, it)| of_object((name, it.as_solver()?.downcast()?))).collect()
    }

    /// If a `cut` is of its body, makes it, and rewrites it for the body's elements.
    pub fn follow(&mut self, cut: &mut MadeCut) {
        let leaves = Vec::from_iter(cut.beyond().take(self.sides.len()));
        if cut.object != self.name || leaves.len() < self.sides.len() {
            return;
        }
        let uses = self
            .mesh
            .tets()
            .iter()
            .zip(&leaves)
            .flat_map(|(tet, &leaves)| tet.map(|at| (at, leaves)));
        let uses = Lists::group(self.mesh.vertices().len(), uses);
        let seam =
            (0..).zip(uses.iter()).filter(|(_, it)| it.contains(&true) && it.contains(&false));
        self.mesh
            .part(&Vec::from_iter(seam.map(|it| it.0)), (0..leaves.len()).filter(|&it| leaves[it]));
        self.sides.iter_mut().zip(&leaves).for_each(|(sides, &leaves)| sides.push(leaves));
        *cut = MadeCut::new(&self.name, &Vec::from_iter(self.nearest.iter().map(|&it| leaves[it])));
    }

    /// Gives each vertex of its body, which has been cut likewise, the `saved` motion of the nearest tet of its piece.
    pub fn resample(&self, world: &World, saved: &mut [SavedBuffer]) -> Option<()> {
        let solver = world.object(&self.name).ok()?.as_solver()?;
        let (body, centres) = (solver.downcast::<SoftBody>()?, centres(&self.mesh, 1));
        let mut elements = vec![0; body.mesh().vertices().len()];
        for (index, tet) in body.mesh().tets().iter().enumerate() {
            tet.iter().for_each(|&at| elements[at as usize] = index / body.element().parts());
        }
        let carrier = |(&point, element): (&Vec3, usize)| {
            let is_alike = |tet: usize| self.sides[tet] == self.sides[self.nearest[element]];
            let corners = self.mesh.tets()[nearest(&centres, point, is_alike)];
            Embedded::new(self.mesh.vertices(), corners, point)
        };
        let carriers = Vec::from_iter(body.mesh().vertices().iter().zip(elements).map(carrier));
        for buffer in saved.iter_mut().filter(|it| it.scope == solver.scope) {
            if matches!(&*buffer.name, "positions" | "velocities")
                && buffer.words.len() == 4 * self.mesh.vertices().len()
            {
                let vectors: Vec<Vec4> = bytemuck::pod_collect_to_vec(&buffer.words);
                let blend = |it: &Embedded| {
                    let [a, b, c, d] = it.corners.to_array().map(|at| vectors[at as usize]);
                    a + (b - a) * it.weights.y + (c - a) * it.weights.z + (d - a) * it.weights.w
                };
                buffer.words =
                    bytemuck::pod_collect_to_vec(&Vec::from_iter(carriers.iter().map(blend)));
                buffer.count = carriers.len() as u64;
            }
        }
        Some(())
    }
}

/// Of each run of so many `parts` among the tets.
fn centres(mesh: &TetMesh, parts: usize) -> Vec<Vec3> {
    let sum = |tets: &[[u32; 4]]| {
        tets.as_flattened().iter().map(|&it| mesh.vertices()[it as usize]).sum::<Vec3>()
    };
    mesh.tets().chunks(parts).map(|it| sum(it) / (4 * parts) as f32).collect()
}

fn nearest(points: &[Vec3], to: Vec3, may_be: impl Fn(usize) -> bool) -> usize {
    let distances = points.iter().map(|it| it.distance_squared(to)).enumerate();
    distances.filter(|it| may_be(it.0)).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0)
}
