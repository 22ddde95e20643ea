//! Ties points near a mesh's boundary to its tets.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, UVec4, Vec3, Vec4};

use crate::mesh::{Hierarchy, TetMesh};
use crate::{Lists, element};

/// A point as a blend of a tet's corners. A weight is negative if it lies outside.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Embedded {
    /// The tet's vertices.
    pub corners: UVec4,
    /// They sum to one.
    pub weights: Vec4,
}
element!(Embedded { corners, weights });

impl Embedded {
    /// `point` as a blend of these `corners` among the `vertices`.
    #[doc(hidden)]
    pub fn new(vertices: &[Vec3], corners: [u32; 4], point: Vec3) -> Self {
        let [a, b, c, d] = corners.map(|corner| vertices[corner as usize].as_dvec3());
        let others = DMat3::from_cols(b - a, c - a, d - a).inverse() * (point.as_dvec3() - a);
        Self {
            corners: corners.into(),
            weights: Vec4::from((1.0 - others.element_sum() as f32, others.as_vec3())),
        }
    }

    /// The vertex with the greatest weight.
    pub fn nearest_corner(&self) -> u32 {
        self.corners[self.weights.max_position()]
    }
}

/// Each of `points` in the tet that holds it, or that it is least far outside.
pub fn embed(mesh: &TetMesh, points: &[Vec3]) -> Vec<Embedded> {
    among(mesh.vertices(), mesh.tets(), &mesh.stars(), &mesh.boundary(), points)
}

pub(super) fn among(
    vertices: &[Vec3],
    tets: &[[u32; 4]],
    stars: &Lists<u32>,
    boundary: &[[u32; 3]],
    points: &[Vec3],
) -> Vec<Embedded> {
    let hierarchy = Hierarchy::new(vertices, boundary);
    let mut last_foot = vertices[boundary[0][0] as usize];
    let embed = |&point: &Vec3| {
        // The last point's foot bounds the search, and is usually close by.
        let reach =
            point.distance(last_foot) * 1.001 + 1e-6 * point.length() + f32::MIN_POSITIVE.sqrt();
        let (face, foot) = hierarchy.nearest(point, reach).unwrap_or((0, last_foot));
        last_foot = foot;
        let best_around = |corners: &[u32]| {
            let around = corners.iter().flat_map(|&vertex| &stars[vertex as usize]);
            let blends = around.map(|&tet| Embedded::new(vertices, tets[tet as usize], point));
            blends.max_by(|a, b| a.weights.min_element().total_cmp(&b.weights.min_element()))
        };
        let mut best = best_around(&boundary[face]).unwrap_or(Embedded::zeroed());
        while best.weights.min_element() < 0.0
            && let Some(next) = best_around(&best.corners.to_array())
            && next.weights.min_element() > best.weights.min_element()
        {
            best = next;
        }
        best
    };
    points.iter().map(embed).collect()
}
