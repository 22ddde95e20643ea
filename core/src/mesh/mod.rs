//! Meshes on the host, for set-up and output.

mod appendages;
mod fill;
mod generate;
mod grain;
mod hierarchy;
mod moments;
mod pieces;
#[allow(missing_docs)]
mod polygons;
mod shape;
mod sides;
mod slivers;
mod solid;
mod splitting;
mod surfaces;
mod tet;
mod triangle;

#[doc(hidden)]
pub use appendages::Appendages;
#[doc(hidden)]
pub use fill::CutCell;
pub use fill::{Embedded, embed};
use glam::Vec3;
pub use hierarchy::{Crossing, Hierarchy, Node};
#[doc(hidden)]
pub use moments::Moments;
pub use pieces::{pieces, roots};
#[doc(hidden)]
pub use polygons::{Labels, Polygon, Polygons, Provenance};
pub use shape::Shape;
pub use sides::Sides;
#[doc(hidden)]
pub use slivers::without_slivers;
pub use solid::Solid;
#[doc(hidden)]
pub use splitting::split_edges;
pub use tet::{TET_EDGES, TetMesh};
pub use triangle::TriangleMesh;

use crate::{Error, Result};

/// The lowest and highest corners of the box around `points`.
pub fn bounds(points: &[Vec3]) -> (Vec3, Vec3) {
    let grow = |(min, max): (Vec3, Vec3), &point| (min.min(point), max.max(point));
    points.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow)
}

/// The vertices that `corners` use, in their order, with `corners` renumbered to match.
pub fn keep_used<T>(vertices: Vec<T>, corners: &mut [u32]) -> Vec<T> {
    let mut renumbered = vec![None; vertices.len()];
    corners.iter().for_each(|&corner| renumbered[corner as usize] = Some(0));
    (0..).zip(renumbered.iter_mut().flatten()).for_each(|(next, index)| *index = next);
    corners
        .iter_mut()
        .for_each(|corner| *corner = renumbered[*corner as usize].unwrap_or_default());
    vertices.into_iter().zip(renumbered).filter_map(|(vertex, kept)| kept.map(|_| vertex)).collect()
}

/// Checks that every vertex is finite and is used, and that every corner is a vertex.
fn check_cells<const N: usize>(vertices: &[Vec3], cells: &[[u32; N]], cell: &str) -> Result<()> {
    if let Some(vertex) = vertices.iter().position(|vertex| !vertex.is_finite()) {
        return Err(Error::input(format!("vertex {vertex} is not at a finite position")));
    }
    let mut used = vec![false; vertices.len()];
    for (at, &corner) in cells.as_flattened().iter().enumerate() {
        *used.get_mut(corner as usize).ok_or_else(|| {
            let (index, count) = (at / N, vertices.len());
            Error::input(format!("{cell} {index} uses vertex {corner}, of only {count}"))
        })? = true;
    }
    match used.iter().position(|used| !used) {
        Some(vertex) => Err(Error::input(format!("vertex {vertex} belongs to no {cell}"))),
        None => Ok(()),
    }
}
