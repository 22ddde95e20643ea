//! Triangle meshes.

use std::sync::Arc;

use glam::{Vec2, Vec2Swizzles, Vec3};

use super::sides::Sides;
use super::{Polygons, grain};
use crate::{Error, Lists, Result};

/// A triangle is flat when its height is under this share of its longest side.
const FLAT: f64 = 1e-7;

/// A surface made of triangles, each with an area, and with no unused vertex.
///
/// As cloth, its weft runs along u if it has UVs. Otherwise it runs along the x axis that the mesh
/// was made with, or along z where the surface faces x.
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleMesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    uvs: Option<Vec<[Vec2; 3]>>,
    /// Each triangle's weft, as a blend of the sides from its first corner, so that it follows
    /// the mesh wherever that is placed.
    grain: Vec<Vec2>,
    polygons: Option<Arc<Polygons>>,
}

impl TriangleMesh {
    /// A mesh from positions (m) and corner indices.
    ///
    /// # Errors
    /// If there are no triangles, an index is out of range, a position is not finite, a vertex
    /// belongs to no triangle, or a triangle has no area. The message names the first such item.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        let mut mesh = Self { vertices, triangles, uvs: None, grain: Vec::new(), polygons: None };
        mesh.check()?;
        mesh.grain = mesh.faces().map(grain::along_axes).collect();
        Ok(mesh)
    }

    /// The mesh with texture coordinates for the corners of each triangle. A triangle whose UVs
    /// have no area takes its weft from a neighbour.
    ///
    /// # Errors
    /// If there is not one entry for each triangle, or one is not finite.
    pub fn with_uvs(mut self, uvs: Vec<[Vec2; 3]>) -> Result<Self> {
        let count = self.triangles.len();
        if uvs.len() != count || !uvs.as_flattened().iter().all(|uv| uv.is_finite()) {
            return Err(Error::input(format!("the mesh needs finite UVs for {count} triangles")));
        }
        let found = grain::from_uvs(&self, &uvs);
        self.grain.iter_mut().zip(found).for_each(|(own, found)| *own = found.unwrap_or(*own));
        Ok(Self { uvs: Some(uvs), ..self })
    }

    /// The positions, in m.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The texture coordinates of each triangle's corners, if it has any.
    pub fn uvs(&self) -> Option<&[[Vec2; 3]]> {
        self.uvs.as_deref()
    }

    /// The unit direction of the weft in each triangle. The warp is at right angles to it.
    pub fn wefts(&self) -> impl Iterator<Item = Vec3> {
        let weft = |([a, b, c], blend): ([Vec3; 3], &Vec2)| {
            ((b - a) * blend.x + (c - a) * blend.y).as_dvec3().normalize().as_vec3()
        };
        self.faces().zip(&self.grain).map(weft)
    }

    /// The total area, in m².
    pub fn area(&self) -> f64 {
        let area = |[a, b, c]: [Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3()).length();
        self.faces().map(area).sum::<f64>() / 2.0
    }

    /// The volume inside it in m³, which is negative if it faces inward. An open mesh has none.
    pub fn volume(&self) -> Option<f64> {
        let origin = self.vertices[0].as_dvec3();
        let cone = |face: [Vec3; 3]| {
            let [a, b, c] = face.map(|corner| corner.as_dvec3() - origin);
            a.cross(b).dot(c) / 6.0
        };
        self.sides().are_closed().then(|| self.faces().map(cone).sum())
    }

    /// The lowest and highest corners of the box around the mesh.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        super::bounds(&self.vertices)
    }

    /// The mesh with every vertex moved by `place`. The weft moves with it.
    ///
    /// # Errors
    /// If that flattens a triangle, or gives a position that is not finite.
    pub fn mapped(&self, place: impl Fn(Vec3) -> Vec3) -> Result<Self> {
        let mut mesh = self.clone();
        mesh.vertices.iter_mut().for_each(|vertex| *vertex = place(*vertex));
        mesh.check().map(|()| mesh)
    }

    /// The mesh with the flagged triangles wound the other way.
    pub(super) fn turned(&self, is_turned: &[bool]) -> Self {
        let mut mesh = self.clone();
        for triangle in (0..self.triangles.len()).filter(|&triangle| is_turned[triangle]) {
            mesh.triangles[triangle].swap(1, 2);
            mesh.uvs.iter_mut().for_each(|uvs| uvs[triangle].swap(1, 2));
            mesh.grain[triangle] = mesh.grain[triangle].yx();
        }
        mesh
    }

    fn check(&self) -> Result<()> {
        if self.triangles.is_empty() {
            return Err(Error::input("the mesh has no triangles"));
        }
        super::check_cells(&self.vertices, &self.triangles, "triangle")?;
        match self.faces().position(|face| Self::is_thinner(face, FLAT, 0.0)) {
            Some(index) => Err(Error::input(format!("triangle {index} has no area"))),
            None => Ok(()),
        }
    }
}

/// What solvers and loaders need.
#[doc(hidden)]
impl TriangleMesh {
    /// They must have a provenance for each triangle.
    pub fn with_polygons(self, polygons: Polygons) -> Self {
        Self { polygons: Some(polygons.into()), ..self }
    }

    /// None unless its file had polygons, groups or materials.
    pub fn polygons(&self) -> Option<Arc<Polygons>> {
        self.polygons.clone()
    }

    /// The positions of each triangle's corners.
    pub fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        (0..self.triangles.len()).map(|triangle| self.face(triangle))
    }

    pub fn face(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|corner| self.vertices[corner as usize])
    }

    pub fn sides(&self) -> Sides {
        Sides::new(self.vertices.len(), &self.triangles)
    }

    /// For each vertex, the far side of each triangle around it.
    pub fn fans(&self) -> Lists<[u32; 2]> {
        Lists::group(self.vertices.len(), Self::far_sides(&self.triangles))
    }

    /// Each corner of some `triangles`, and the side across from it.
    pub fn far_sides(triangles: &[[u32; 3]]) -> impl Iterator<Item = (u32, [u32; 2])> + Clone {
        triangles.iter().flat_map(|&[a, b, c]| [(a, [b, c]), (b, [c, a]), (c, [a, b])])
    }

    /// A third of the area of the triangles around each vertex, in m².
    pub fn vertex_areas(&self) -> Vec<f32> {
        let mut areas = vec![0.0; self.vertices.len()];
        for (corners, [a, b, c]) in self.triangles.iter().zip(self.faces()) {
            let third = (b - a).as_dvec3().cross((c - a).as_dvec3()).length() as f32 / 6.0;
            corners.iter().for_each(|&corner| areas[corner as usize] += third);
        }
        areas
    }

    /// In m.
    pub fn mean_edge_length(&self) -> f32 {
        let perimeter =
            |[a, b, c]: [Vec3; 3]| f64::from(a.distance(b) + b.distance(c) + c.distance(a));
        (self.faces().map(perimeter).sum::<f64>() / (3 * self.triangles.len()) as f64) as f32
    }

    /// Whether a triangle's height is at most `share` of its longest side, plus `least`.
    pub fn is_thinner(face: [Vec3; 3], share: f64, least: f64) -> bool {
        let [a, b, c] = face.map(|corner| corner.as_dvec3());
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        (b - a).cross(c - a).length() <= longest * (share * longest + least)
    }

    /// The number of triangles whose UVs give no direction.
    pub fn count_without_uv_area(&self) -> usize {
        self.uvs.iter().flatten().filter(|&&uvs| grain::along_u(uvs).is_none()).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Shape;

    #[test]
    fn a_flat_triangle_is_named() {
        let vertices = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X * 2.0];
        let error = TriangleMesh::new(vertices, vec![[0, 1, 2], [0, 1, 3]]).unwrap_err();
        assert_eq!(error.to_string(), "triangle 1 has no area");
    }

    #[test]
    fn the_weft_follows_u_and_crosses_a_fold_to_triangles_without_uvs() -> Result<()> {
        let sheet = TriangleMesh::from_shape(Shape::Sheet(Vec2::ONE), 5)?;
        let folded = sheet.mapped(|at| Vec3::new(at.x.min(0.0), at.x.max(0.0), at.z))?;
        let slanted = |at: Vec3| Vec2::new(at.x + at.z, at.x - at.z) * 7.0;
        let uvs =
            |(index, face): (usize, [Vec3; 3])| face.map(|at| slanted(at) * f32::from(index == 0));
        let mesh = folded.with_uvs(sheet.faces().enumerate().map(uvs).collect())?;
        assert_eq!(mesh.count_without_uv_area(), 31);
        for (weft, face) in mesh.wefts().zip(mesh.faces()) {
            let across = if face.iter().all(|at| at.y == 0.0) { Vec3::X } else { Vec3::Y };
            assert!(weft.abs_diff_eq((across + Vec3::Z).normalize(), 1e-5), "{weft}");
        }
        Ok(())
    }

    #[test]
    fn without_uvs_the_weft_is_the_meshs_own_x() -> Result<()> {
        let mesh = TriangleMesh::new(vec![Vec3::Z, Vec3::X, -Vec3::X], vec![[0, 1, 2]])?;
        let turned = mesh.mapped(|at| Vec3::new(at.y, at.x, at.z))?;
        assert!(turned.wefts().all(|weft| weft.abs_diff_eq(Vec3::Y, 1e-6)));
        Ok(())
    }
}
