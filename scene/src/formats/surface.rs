//! From the polygons that a file holds to a surface that can be simulated.

use std::collections::HashSet;

use glam::{Vec2, Vec3};
use passflow_core::mesh::{Sides, Solid, TriangleMesh, keep_used};
use passflow_core::{Error, Result};

use super::{Loaded, Mesh, counted, limits, seams};

/// A triangle is dropped if its height is under this share of its longest side.
const FLAT: f64 = 1e-5;

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub vertex: u32,
    pub uv: Option<Vec2>,
}

impl Corner {
    pub fn at(vertex: u32) -> Self {
        Self { vertex, uv: None }
    }
}

#[derive(Default)]
pub(super) struct RawSurface {
    pub vertices: Vec<Vec3>,
    /// What the reader left out.
    pub notes: Vec<String>,
    faces: Vec<[Corner; 3]>,
}

impl RawSurface {
    pub fn of(vertices: Vec<Vec3>, triangles: &[[u32; 3]]) -> Self {
        Self {
            vertices,
            notes: Vec::new(),
            faces: triangles.iter().map(|it| it.map(Corner::at)).collect(),
        }
    }

    /// Adds a polygon of three or more corners, which may be concave.
    pub fn add_polygon(&mut self, corners: &[Corner]) -> Result<()> {
        limits::check(
            self.vertices.len().max(self.faces.len() + corners.len()) as u64,
            "vertices or triangles",
        )?;
        if let &[a, b, c] = corners {
            self.faces.push([a, b, c]);
            return Ok(());
        }
        let origin = self.vertices[corners[0].vertex as usize].as_dvec3();
        let points: Vec<_> = corners
            .iter()
            .map(|it| self.vertices[it.vertex as usize].as_dvec3() - origin)
            .collect();
        let fan = || points[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
        let normal = fan().sum::<glam::DVec3>().normalize_or_zero();
        let mut indices = Vec::new();
        if fan().any(|area| area.dot(normal) <= 0.0) && normal.length() > 0.0 {
            if corners.len() > limits::CONCAVE_CORNERS {
                return Err(Error::input(format!(
                    "a concave polygon has over {} corners",
                    limits::CONCAVE_CORNERS
                )));
            }
            let across = normal.any_orthonormal_vector();
            let flat = points.iter().map(|at| [at.dot(across), at.dot(normal.cross(across))]);
            earcut::Earcut::new().earcut(flat, &[] as &[usize], &mut indices);
        }
        if indices.is_empty() {
            indices.extend((2..corners.len()).flat_map(|last| [0, last - 1, last]));
        }
        self.faces.extend(indices.as_chunks().0.iter().map(|face| face.map(|at| corners[at])));
        Ok(())
    }

    pub fn repair(self) -> Result<Loaded<Mesh>> {
        self.repair_surface()?.try_map(|mesh| Ok(Mesh::Surface(mesh)))
    }

    pub fn repair_surface(mut self) -> Result<Loaded<TriangleMesh>> {
        let stored = self.vertices.len();
        // Welding a seam can flatten triangles, and dropping those can open another.
        let (welded, flat) = (self.weld_seams(), self.drop_flat());
        let welded = welded + if flat > 0 { self.weld_seams() } else { 0 };
        let (flat, repeated) = (flat + self.drop_flat(), self.drop_repeated());
        if self.faces.is_empty() {
            return Err(Error::input(format!(
                "there are no faces with an area, and {flat} without"
            )));
        }
        let turned = self.wind_alike();

        let mut triangles = self.triangles();
        let vertices = keep_used(self.vertices, triangles.as_flattened_mut());
        let unused = stored - welded - vertices.len();
        let mut mesh = TriangleMesh::new(vertices, triangles)?;
        if self.faces.as_flattened().iter().any(|corner| corner.uv.is_some()) {
            let uvs = |face: &[Corner; 3]| match face.map(|corner| corner.uv) {
                [Some(a), Some(b), Some(c)] => [a, b, c],
                _ => [Vec2::ZERO; 3],
            };
            mesh = mesh.with_uvs(self.faces.iter().map(uvs).collect())?;
        }
        self.notes.extend(counted([
            (welded, "vertices repeated along seams were welded"),
            (flat, "triangles with no area were dropped"),
            (repeated, "repeated triangles were dropped"),
            (turned, "triangles were turned to face as their neighbours do"),
            (unused, "vertices that no triangle uses were dropped"),
            (
                mesh.count_without_uv_area(),
                "triangles have no UV area; as cloth they take a neighbour's weft",
            ),
        ]));
        let outward = Solid::facing_outward(&mesh);
        self.notes.extend(outward.iter().flat_map(|outward| turned_outward(&mesh, outward)));
        Ok(Loaded { mesh: outward.unwrap_or(mesh), repairs: self.notes })
    }

    fn triangles(&self) -> Vec<[u32; 3]> {
        self.faces.iter().map(|face| face.map(|corner| corner.vertex)).collect()
    }

    fn weld_seams(&mut self) -> usize {
        let mut triangles = self.triangles();
        let welded = seams::weld(&self.vertices, &mut triangles);
        let corners = self.faces.as_flattened_mut().iter_mut();
        corners.zip(triangles.as_flattened()).for_each(|(corner, &vertex)| corner.vertex = vertex);
        welded
    }

    fn drop_flat(&mut self) -> usize {
        let before = self.faces.len();
        self.faces.retain(|face| {
            let points = face.map(|corner| self.vertices[corner.vertex as usize]);
            let rounding = 2.0 * f32::EPSILON * points[0].abs().max_element();
            !TriangleMesh::is_thinner(points, FLAT, rounding.into())
        });
        before - self.faces.len()
    }

    /// A mesh that is drawn from both sides often has each triangle twice.
    fn drop_repeated(&mut self) -> usize {
        let (before, mut seen) = (self.faces.len(), HashSet::new());
        self.faces.retain(|face| {
            let mut vertices = face.map(|corner| corner.vertex);
            vertices.sort_unstable();
            seen.insert(vertices)
        });
        before - self.faces.len()
    }

    /// Turns the fewer triangles of each piece, where its winding is mixed.
    fn wind_alike(&mut self) -> usize {
        let sides = Sides::new(self.vertices.len(), &self.triangles());
        let twins = sides.twins();
        let (mut differs, mut turned) = (vec![None; self.faces.len()], 0);
        for seed in 0..self.faces.len() {
            if differs[seed].is_some() {
                continue;
            }
            differs[seed] = Some(false);
            let (mut piece, mut next) = (vec![(seed, false)], 0);
            while let Some(&(triangle, is_other)) = piece.get(next) {
                for (side, twin) in (3 * triangle..).zip(&twins[3 * triangle..][..3]) {
                    if let Some(twin) = twin.filter(|twin| differs[twin / 3].is_none()) {
                        let is_other = is_other == sides.agree(side, twin);
                        differs[twin / 3] = Some(is_other);
                        piece.push((twin / 3, is_other));
                    }
                }
                next += 1;
            }
            let fewer = 2 * piece.iter().filter(|(_, is_other)| *is_other).count() <= piece.len();
            for (triangle, _) in piece.into_iter().filter(|&(_, is_other)| is_other == fewer) {
                self.faces[triangle].swap(1, 2);
                turned += 1;
            }
        }
        turned
    }
}

/// The repair that makes one mesh of the other, if they differ.
pub(super) fn turned_outward(before: &TriangleMesh, after: &TriangleMesh) -> Vec<String> {
    let turned = before.triangles().iter().zip(after.triangles()).filter(|(a, b)| a != b);
    counted([(turned.count(), "triangles were turned to face outward")])
}
