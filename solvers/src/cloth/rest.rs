//! What set-up derives from a cloth at rest.

use bytemuck::{Pod, Zeroable};
use glam::{DMat2, DVec2, UVec3, Vec2, Vec3};
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Lists, element};

use super::Fabric;
use super::bending::Bending;

/// As in `triangle.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Triangle {
    pub corners: UVec3,
    pub area: f32,
    gradient1: Vec2,
    gradient2: Vec2,
}
element!(Triangle { corners, area, gradient1, gradient2 });

impl Triangle {
    fn new(corners: [u32; 3], [a, b, c]: [Vec3; 3], weft: Vec3) -> Self {
        let [first, second] = [b, c].map(|corner| corner.as_dvec3() - a.as_dvec3());
        let normal = first.cross(second).normalize();
        let warp = normal.cross(weft.as_dvec3()).normalize();
        let flat = |side: glam::DVec3| DVec2::new(side.dot(warp.cross(normal)), side.dot(warp));
        let sides = DMat2::from_cols(flat(first), flat(second));
        let [gradient1, gradient2] = [0, 1].map(|row| sides.inverse().row(row).as_vec2());
        Self {
            corners: corners.into(),
            area: sides.determinant() as f32 / 2.0,
            gradient1,
            gradient2,
        }
    }

    /// The gradient of each corner's shape function, along the weft and the warp, in 1/m.
    pub fn gradients(&self) -> [Vec2; 3] {
        [-self.gradient1 - self.gradient2, self.gradient1, self.gradient2]
    }
}

pub(super) struct Rest {
    pub triangles: Vec<Triangle>,
    pub bending: Bending,
    pub masses: Vec<f32>,
    /// For each vertex, `3 * triangle + corner` of each corner that it is; none if it is pinned.
    pub corners: Lists<u32>,
    /// The mean length of an edge, in m.
    pub spacing: f32,
    /// The diagonal of the box around it, in m.
    pub size: f32,
}

impl Rest {
    pub fn new(mesh: &TriangleMesh, fabric: &Fabric, pinned: &[bool]) -> Self {
        let shapes = mesh.triangles().iter().zip(mesh.faces()).zip(mesh.wefts());
        let triangles: Vec<_> =
            shapes.map(|((&corners, face), weft)| Triangle::new(corners, face, weft)).collect();
        let masses: Vec<_> =
            mesh.vertex_areas().iter().map(|area| area * fabric.area_density).collect();
        let uses = mesh.triangles().as_flattened().iter().copied().zip(0..);
        let (low, high) = mesh.bounds();
        Self {
            bending: Bending::new(mesh, &triangles, fabric.bending, pinned),
            corners: Lists::group(masses.len(), uses.filter(|&(it, _)| !pinned[it as usize])),
            spacing: mesh.mean_edge_length(),
            size: low.distance(high),
            triangles,
            masses,
        }
    }

    /// The triangles around an unpinned vertex, each with the corner that the vertex is.
    pub fn around(&self, vertex: usize) -> impl Iterator<Item = (&Triangle, usize)> {
        self.corners[vertex]
            .iter()
            .map(|&code| (&self.triangles[code as usize / 3], code as usize % 3))
    }
}
