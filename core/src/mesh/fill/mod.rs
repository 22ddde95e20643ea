//! Fills a surface with tetrahedra, after Molino, Bridson, Teran and Fedkiw (2003).
//!
//! It chooses tets from a regular lattice, and then presses their boundary onto the surface as far
//! as their shapes allow. Parts that are thinner than a cell keep the tets that cover them, so they
//! are not lost.

mod choose;
mod cover;
mod cut_cells;
mod embed;
mod lattice;
mod press;
mod roots;
mod section;
mod sweep;

pub use cut_cells::CutCell;
pub use embed::{Embedded, embed};

use self::lattice::Lattice;
use super::{Solid, TetMesh, TriangleMesh, keep_used};
use crate::Result;

/// The default resolution aims at this many tets, but a thin wall does not take it past the second.
const USUAL_TETS: f64 = 8000.0;
const USUAL_MOST: usize = 64;

/// How the boundary of the tets lies to the surface.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// On either side of it.
    Near,
    Outside,
}

impl TetMesh {
    /// Fills a surface with well-shaped tets, with about `resolution` vertices along its longest
    /// side, or by default with about 8,000 tets. The surface may face either way and have small
    /// holes. Gaps of under a cell are bridged.
    ///
    /// # Errors
    /// If the surface is too open to have an inside, or the resolution is under 2 or too large.
    pub fn from_surface(surface: &TriangleMesh, resolution: Option<usize>) -> Result<Self> {
        Self::from_solid(&Solid::new(surface)?, resolution)
    }

    /// About the tets that [`from_surface`](Self::from_surface) would give.
    #[doc(hidden)]
    pub fn count_filling(surface: &TriangleMesh, resolution: usize) -> f64 {
        let (low, high) = surface.bounds();
        let cell = f64::from((high - low).max_element()) / resolution.saturating_sub(1) as f64;
        let volume = surface.volume().or_else(|| Solid::new(surface).ok().map(|it| it.volume));
        12.0 * volume.unwrap_or(0.0).abs() / cell.powi(3)
    }

    #[doc(hidden)]
    pub fn from_solid(solid: &Solid, resolution: Option<usize>) -> Result<Self> {
        Self::from_lattice(solid, resolution.unwrap_or_else(|| usual_resolution(solid)), Fit::Near)
    }

    fn from_lattice(solid: &Solid, resolution: usize, fit: Fit) -> Result<Self> {
        let lattice = Lattice::around(solid.surface.bounds(), resolution)?;
        let mut tets = choose::tets(&lattice, solid, fit);
        let nodes = (0..lattice.node_count()).map(|node| lattice.position(node)).collect();
        let rough = Self::new(keep_used(nodes, tets.as_flattened_mut()), tets)?;
        Self::new(press::onto(solid, &rough, lattice.spacing, fit), rough.tets().to_vec())
    }
}

fn usual_resolution(solid: &Solid) -> usize {
    let (low, high) = solid.surface.bounds();
    let cells = f64::from((high - low).max_element()) / (12.0 * solid.volume / USUAL_TETS).cbrt();
    (cells as usize + 1).min(USUAL_MOST)
}
