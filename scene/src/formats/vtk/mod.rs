//! VTK's unstructured grids, in the legacy format and in XML.

mod arrays;
mod legacy;
mod xml;

pub(super) use legacy::parse as parse_legacy;
use passflow_core::{Error, Result};
pub(super) use xml::parse as parse_xml;

use super::volume::{Cell, RawMesh};

const POLYGON: u64 = 7;
const STRIP: u64 = 6;
const POLY_LINE: u64 = 4;

/// What meshio, Gmsh, TetGen and people call an array of cells' tags, the likeliest first.
const TAG_NAMES: [&str; 12] = [
    "material",
    "materialid",
    "materialids",
    "material_id",
    "region",
    "tag",
    "tags",
    "gmsh:physical",
    "medit:ref",
    "tetgen:ref",
    "cellentityids",
    "cell_scalars",
];

/// How good a name for tags it is, the best being least.
fn tag_rank(name: &[u8]) -> Option<usize> {
    TAG_NAMES.iter().position(|it| name.eq_ignore_ascii_case(it.as_bytes()))
}

/// The nodes of some cells, end to end.
#[derive(Default)]
struct Connectivity {
    nodes: Vec<u64>,
    /// Where each cell's end among those.
    ends: Vec<u64>,
}

impl Connectivity {
    /// Adds the cells, with one of VTK's `kinds` for each.
    fn add_to(&self, mesh: &mut RawMesh, kinds: impl Iterator<Item = u64>) -> Result<()> {
        let mut start = 0;
        for ((number, &end), kind) in (0..).zip(&self.ends).zip(kinds) {
            let count = self.nodes.len();
            let outside = || {
                Error::input(format!("cell {number} runs from {start} to {end}, of {count} nodes"))
            };
            add_cell(
                mesh,
                number,
                kind,
                self.nodes.get(start as usize..end as usize).ok_or_else(outside)?,
            )?;
            start = end;
        }
        Ok(())
    }
}

fn add_cell(mesh: &mut RawMesh, number: u64, kind: u64, nodes: &[u64]) -> Result<()> {
    let cell = match (kind, nodes) {
        (STRIP, _) => {
            return (0..).zip(nodes.windows(3)).try_for_each(|(at, it): (usize, _)| {
                mesh.add_cell(number, Cell::Polygon(3), &[it[at % 2], it[1 - at % 2], it[2]])
            });
        }
        // A pixel and a voxel give their corners in rows.
        (8, &[a, b, d, c]) => return mesh.add_cell(number, Cell::Polygon(4), &[a, b, c, d]),
        (11, &[a, b, d, c, e, f, h, g]) => {
            return mesh.add_cell(number, Cell::Hexahedron, &[a, b, c, d, e, f, g, h]);
        }
        (0..=POLY_LINE | 21 | 35 | 68 | 75, _) => Cell::Line,
        (5 | 22 | 34 | 69 | 76, _) => Cell::Polygon(3),
        (9 | 23 | 28 | 30 | 70 | 77, _) => Cell::Polygon(4),
        (POLYGON, _) => Cell::Polygon(nodes.len()),
        (10 | 24 | 71 | 78, _) => Cell::Tet,
        (12 | 25 | 29 | 33 | 72 | 79, _) => Cell::Hexahedron,
        (13 | 26 | 31 | 32 | 73 | 80, _) => Cell::Wedge,
        (14 | 27 | 37, _) => Cell::Pyramid,
        // A polyhedron's list holds counts as well as nodes.
        (15 | 16 | 36 | 41 | 42, _) => return mesh.add_cell(number, Cell::Other, &[]),
        _ => {
            return Err(Error::input(format!(
                "cell {number}, with {} nodes, is of the unknown type {kind}",
                nodes.len()
            )));
        }
    };
    mesh.add_cell(number, cell, nodes)
}
