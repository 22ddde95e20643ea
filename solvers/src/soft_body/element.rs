//! The choice between linear and quadratic tets.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use passflow_core::mesh::{Appendages, TET_EDGES, TetMesh};
use passflow_core::{Kernel, Lists, Result, choice};

use super::material::Matter;
use super::proportions::{Proportions, reach};

choice! {
    /// How a tet may deform.
    pub enum TetElement {
        /// Uniformly, with its four corners. It *locks*: it is too stiff in bending unless many lie across
        /// the body, or if the material keeps its volume.
        Linear = "linear",
        /// With six more vertices, at the middles of its edges, which let it bend.
        Quadratic = "quadratic",
    }
}

/// Linear tets serve while they add less than this share to the bending stiffness.
const MOST_LOCKING: f64 = 0.1;
/// More quadratic tets than this do not fit the smallest buffer binding that a device may have.
pub(super) const MOST_TETS: usize = 75_000;

impl TetElement {
    /// The cheapest that does not lock in this `mesh` of these `matters`, `held` at some points.
    pub(super) fn needed_by(
        (mesh, appendages): (&TetMesh, Option<Appendages>),
        matters: &[Matter],
        held: &[Vec3],
        gravity: Vec3,
    ) -> Self {
        if mesh.tets().len() > MOST_TETS {
            return Self::Linear;
        }
        let overhang = gravity.try_normalize().filter(|_| !held.is_empty()).map_or(0.0, |down| {
            let from_above =
                |all: &[Vec3]| Vec::from_iter(all.iter().map(|it| it.reject_from_normalized(down)));
            reach(&from_above(mesh.vertices()), &from_above(held))
        });
        match Proportions::new(mesh, appendages, matters).locking(overhang) > MOST_LOCKING {
            true => Self::Quadratic,
            false => Self::Linear,
        }
    }

    /// The mesh that has all their vertices, and the matter of each of its tets.
    pub(super) fn divide(
        self,
        mesh: &TetMesh,
        matters: Vec<Matter>,
    ) -> Result<(TetMesh, Vec<Matter>)> {
        Ok(match self {
            Self::Linear => (mesh.clone(), matters),
            Self::Quadratic => (
                with_exact_midpoints(mesh)?.refined()?,
                matters.iter().flat_map(|&it| [it; 8]).collect(),
            ),
        })
    }

    /// Each vertex of such a `mesh` that is the middle of an edge, and the ends of that, in order.
    #[doc(hidden)]
    pub fn midpoints(self, mesh: &TetMesh) -> BTreeMap<u32, [u32; 2]> {
        let of_tet = |parts| {
            let nodes = TetMesh::ten_nodes(parts);
            (4..10).map(move |node| (nodes[node], TET_EDGES[node - 4].map(|end| nodes[end])))
        };
        match self {
            Self::Linear => BTreeMap::new(),
            Self::Quadratic => mesh.tets().as_chunks().0.iter().flat_map(of_tet).collect(),
        }
    }

    /// Gives a pinned corner, and the middles of the edges from it whose ends follow the same pin.
    pub(super) fn with_midpoints(
        self,
        mesh: &TetMesh,
        pins: &[Vec<u32>],
    ) -> impl Fn(u32) -> Vec<u32> + use<> {
        let members = pins.iter().enumerate().rev();
        let pin_of: HashMap<u32, usize> =
            members.flat_map(|(pin, all)| all.iter().map(move |&it| (it, pin))).collect();
        let midpoints = self.midpoints(mesh);
        let held = midpoints.iter().filter(|(_, [a, b])| pin_of.get(a) == pin_of.get(b));
        let held =
            Lists::group(mesh.vertices().len(), held.map(|(&middle, ends)| (ends[0], middle)));
        move |corner| [&[corner], &held[corner as usize]].concat()
    }

    /// The tets that stand for one in a body's mesh.
    #[doc(hidden)]
    pub fn parts(self) -> usize {
        match self {
            Self::Linear => 1,
            Self::Quadratic => 8,
        }
    }

    /// For a `kernel` that includes `element.glsl`.
    pub(super) fn shape(self, kernel: Kernel) -> Kernel {
        match self {
            Self::Linear => kernel,
            Self::Quadratic => kernel.define("QUADRATIC", "1"),
        }
    }

    pub(super) fn nodes(self) -> usize {
        match self {
            Self::Linear => 4,
            Self::Quadratic => 10,
        }
    }
}

/// Rounds off the last bit of its vertices. A midpoint that had to be rounded would strain a thin tet, and where
/// it is pinned that would bend the whole body.
fn with_exact_midpoints(mesh: &TetMesh) -> Result<TetMesh> {
    let (low, high) = mesh.bounds();
    let spacing = low.abs().max(high.abs()).map(|it| 2.0 * (it.next_up() - it));
    mesh.mapped(|at| (at / spacing).round() * spacing)
}

#[cfg(test)]
mod tests {
    use passflow_core::mesh::Shape;

    use super::*;

    #[test]
    fn only_bodies_that_would_lock_get_quadratic_tets() -> Result<()> {
        for (sides, resolution, poisson_ratio, wanted) in [
            ([1.0, 1.0, 1.0], 3, 0.45, TetElement::Linear),
            ([1.0, 1.0, 1.0], 12, 0.499, TetElement::Quadratic),
            ([1.0, 0.25, 0.5], 12, 0.4, TetElement::Linear),
            ([1.0, 0.2, 0.2], 12, 0.4, TetElement::Quadratic),
            ([1.0, 0.15, 0.15], 61, 0.4, TetElement::Linear),
            ([1.0, 0.01, 1.0], 12, 0.0, TetElement::Quadratic),
        ] {
            let mesh = TetMesh::from_shape(Shape::Box(sides.into()), resolution)?;
            let matter = Matter { young_modulus: 1e6, poisson_ratio, density: 1e3 };
            let found = TetElement::needed_by(
                (&mesh, None),
                &vec![matter; mesh.tets().len()],
                &[],
                Vec3::NEG_Y,
            );
            assert_eq!(found, wanted, "{sides:?} {resolution} {poisson_ratio}");
        }
        Ok(())
    }

    #[test]
    fn the_most_that_are_chosen_fit_the_least_binding_of_vulkan() {
        let settings = crate::soft_body::SoftBodySettings::default();
        let footprint = settings.footprint(MOST_TETS as f64, Some(TetElement::Quadratic));
        assert!(footprint.largest <= f64::from(1 << 27));
    }

    #[test]
    fn a_short_bar_needs_them_if_it_juts_out_and_not_if_it_hangs() -> Result<()> {
        let mesh = TetMesh::from_shape(Shape::Box(Vec3::new(3.0, 1.0, 1.0)), 12)?;
        let matter = Matter { young_modulus: 1e6, poisson_ratio: 0.4, density: 1e3 };
        let matters = vec![matter; mesh.tets().len()];
        let held = Vec::from_iter(mesh.vertices().iter().copied().filter(|it| it.x < -1.49));
        let found = [Vec3::NEG_Y, Vec3::X]
            .map(|it| TetElement::needed_by((&mesh, None), &matters, &held, it));
        assert_eq!(found, [TetElement::Quadratic, TetElement::Linear]);
        Ok(())
    }
}
