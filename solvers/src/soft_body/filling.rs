//! The tets that stand for the inside of a surface.

use passflow_core::Result;
use passflow_core::mesh::{Appendages, CutCell, Solid, TetMesh};

use super::TetElement;
use super::clamps::Clamps;
use super::element::MOST_TETS;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Pressed onto the surface of a bulky body.
    Lattice,
    /// The flat prisms of a beam or a plate.
    Swept,
    /// Quadratic tets around any other body that is thin, in whole or in part.
    Covering,
}

pub(super) struct Filling {
    pub kind: Kind,
    pub mesh: TetMesh,
    /// What each tet holds of the solid, or nothing if all count as full.
    pub cut_cells: Vec<CutCell>,
    /// Those of a solid that it covers.
    pub appendages: Option<Appendages>,
}

impl Filling {
    /// A lattice, if a linear `element` is asked for.
    pub fn new(
        solid: &Solid,
        resolution: Option<usize>,
        clamps: &Clamps,
        element: Option<TetElement>,
    ) -> Result<Self> {
        let full = |kind, mesh| Self { kind, mesh, cut_cells: Vec::new(), appendages: None };
        if element != Some(TetElement::Linear) {
            if let Some(mesh) = TetMesh::swept(solid, resolution, &|at| clamps.contain(at)) {
                return Ok(full(Kind::Swept, mesh));
            }
            let appendages = Appendages::of(&solid.hierarchy);
            if let Some(mesh) = TetMesh::covering(solid, appendages, resolution)?
                && mesh.tets().len() <= MOST_TETS
            {
                return Ok(Self {
                    kind: Kind::Covering,
                    cut_cells: CutCell::all_of(&mesh, solid, appendages),
                    mesh,
                    appendages,
                });
            }
        }
        TetMesh::from_solid(solid, resolution).map(|mesh| full(Kind::Lattice, mesh))
    }

    /// Of all that counts as solid, in m³.
    pub fn volume(&self) -> f64 {
        let shares =
            self.cut_cells.iter().map(|it| f64::from(it.share)).chain(std::iter::repeat(1.0));
        self.mesh.volumes().zip(shares).map(|(volume, share)| volume * share).sum()
    }
}
