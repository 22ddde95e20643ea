//! From the nodes and cells that a file holds to a mesh that can be simulated.

use std::collections::HashMap;

use glam::Vec3;
use passflow_core::mesh::{TetMesh, keep_used};
use passflow_core::{Error, Result};

use super::Loaded;
use super::cursor::Cursor;

#[derive(Default)]
pub(super) struct RawMesh {
    vertices: Vec<Vec3>,
    /// The vertex that each of the file's node numbers stands for.
    indices: HashMap<u64, u32>,
    /// Each tet, with its number in the file.
    tets: Vec<(u64, [u32; 4])>,
    pub curved_tets: usize,
    pub other_solids: usize,
    pub lower_cells: usize,
}

impl RawMesh {
    pub fn add_node(&mut self, cursor: &Cursor, number: u64, position: Vec3) -> Result<()> {
        if self.indices.insert(number, self.vertices.len() as u32).is_some() {
            return Err(cursor.error(format!("node {number} is given twice")));
        }
        self.vertices.push(position);
        Ok(())
    }

    pub fn add_tet(&mut self, cursor: &Cursor, number: u64, nodes: [u64; 4]) -> Result<()> {
        let mut corners = [0; 4];
        for (corner, node) in corners.iter_mut().zip(nodes) {
            let missing =
                || cursor.error(format!("element {number} uses node {node}, which is not given"));
            *corner = *self.indices.get(&node).ok_or_else(missing)?;
        }
        self.tets.push((number, corners));
        Ok(())
    }

    pub fn repair(self) -> Result<Loaded<TetMesh>> {
        let Self { vertices, tets: numbered, curved_tets, other_solids, lower_cells, .. } = self;
        let (mut tets, mut flat, mut inverted) = (Vec::new(), Vec::new(), 0);
        for (number, corners) in numbered {
            match TetMesh::signed_volume(corners.map(|corner| vertices[corner as usize])) {
                None => flat.push(number),
                Some(volume) => {
                    inverted += usize::from(volume < 0.0);
                    tets.push(corners);
                }
            }
        }
        if tets.is_empty() {
            let others = other_solids + lower_cells + flat.len();
            let message =
                format!("there are no tetrahedra with a volume, only {others} other cells");
            return Err(Error::input(message).help("mesh the volume with tets, as `gmsh -3` does"));
        }
        let stored = vertices.len();
        let vertices = keep_used(vertices, tets.as_flattened_mut());

        let first_flat = flat.first().copied().unwrap_or_default();
        let dropped =
            format!("tetrahedra with no volume were dropped, the first element {first_flat}");
        let repairs = counted([
            (lower_cells, "points, lines and faces were left out"),
            (other_solids, "solid cells that are not tetrahedra were left out"),
            (curved_tets, "higher-order tetrahedra were reduced to their corners"),
            (flat.len(), &dropped),
            (inverted, "inverted tetrahedra were turned the right way"),
            (stored - vertices.len(), "nodes that no tetrahedron uses were dropped"),
        ]);
        Ok(Loaded { mesh: TetMesh::new(vertices, tets)?, repairs })
    }
}

/// A line for each repair that was made at least once.
pub(super) fn counted<const N: usize>(repairs: [(usize, &str); N]) -> Vec<String> {
    let made = repairs.into_iter().filter(|&(count, _)| count > 0);
    made.map(|(count, what)| format!("{count} {what}")).collect()
}
