//! From the polygons that a file holds to a surface that can be simulated.

use std::collections::{HashMap, HashSet};

use glam::{Vec2, Vec3};
use passflow_core::mesh::{
    Labels, Polygons, Provenance, Sides, Solid, TriangleMesh, keep_used, roots,
};
use passflow_core::{Error, Result};

use super::{Loaded, Mesh, counted, flat, limits, seams};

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

#[derive(Clone, Copy)]
pub(super) struct Face {
    pub corners: [Corner; 3],
    pub provenance: Provenance,
}

impl Face {
    pub fn vertices(&self) -> [u32; 3] {
        self.corners.map(|it| it.vertex)
    }
}

#[derive(Default)]
pub(super) struct RawSurface {
    pub vertices: Vec<Vec3>,
    /// What the reader left out.
    pub notes: Vec<String>,
    /// Those of the faces that are added from now on.
    pub labels: Labels,
    /// Without its provenances, which the faces hold.
    pub polygons: Polygons,
    faces: Vec<Face>,
}

impl RawSurface {
    pub fn of(vertices: Vec<Vec3>, triangles: &[[u32; 3]]) -> Self {
        let mut surface = Self { vertices, ..Self::default() };
        triangles.iter().for_each(|it| surface.add_triangles(&it.map(Corner::at), &[0, 1, 2]));
        surface
    }

    /// Adds a polygon of three or more corners, which may be concave.
    pub fn add_polygon(&mut self, corners: &[Corner]) -> Result<()> {
        limits::check(
            self.vertices.len().max(self.faces.len() + corners.len()) as u64,
            "vertices or triangles",
        )?;
        if corners.len() == 3 {
            self.add_triangles(corners, &[0, 1, 2]);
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
        self.add_triangles(corners, &indices);
        Ok(())
    }

    /// Adds those of one polygon, as `indices` of its `corners`.
    fn add_triangles(&mut self, corners: &[Corner], indices: &[usize]) {
        let all = &mut self.polygons.labels;
        if all.last() != Some(&self.labels) {
            all.push(self.labels.clone());
        }
        let (polygon, labels) = (self.faces.len() as u32, all.len() as u32 - 1);
        for mut triangle in indices.as_chunks::<3>().0.iter().copied() {
            let first = triangle.iter().position(|&it| it == 0);
            triangle.rotate_left(first.unwrap_or(0));
            let provenance = Provenance { polygon, leads: first.is_some(), labels };
            self.faces.push(Face { corners: triangle.map(|at| corners[at]), provenance });
        }
    }

    pub fn repair(self) -> Result<Loaded<Mesh>> {
        self.repair_surface()?.try_map(|mesh| Ok(Mesh::Surface(mesh)))
    }

    pub fn repair_surface(mut self) -> Result<Loaded<TriangleMesh>> {
        let stored = self.vertices.len();
        // Welding a seam can flatten triangles, and dropping those can lay two rims together.
        let [mut welded, mut repeated, mut flat] = [0; 3];
        for _ in 0..2 {
            welded += self.weld_seams();
            repeated += self.drop_repeated();
            flat += flat::remove(&self.vertices, &mut self.faces);
            if flat == 0 {
                break;
            }
        }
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
        if self.faces.iter().flat_map(|it| it.corners).any(|corner| corner.uv.is_some()) {
            let uvs = |face: &Face| match face.corners.map(|corner| corner.uv) {
                [Some(a), Some(b), Some(c)] => [a, b, c],
                _ => [Vec2::ZERO; 3],
            };
            mesh = mesh.with_uvs(self.faces.iter().map(uvs).collect())?;
        }
        let provenances = Vec::from_iter(self.faces.iter().map(|it| it.provenance));
        let has_polygons = provenances.array_windows().any(|[a, b]| a.polygon == b.polygon);
        if has_polygons || self.polygons.labels != [Labels::default()] {
            mesh = mesh.with_polygons(Polygons { provenances, ..self.polygons });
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
        self.faces.iter().map(Face::vertices).collect()
    }

    fn weld_seams(&mut self) -> usize {
        let mut triangles = self.triangles();
        let welded = seams::weld(&self.vertices, &mut triangles);
        let corners = self.faces.iter_mut().flat_map(|it| &mut it.corners);
        corners.zip(triangles.as_flattened()).for_each(|(corner, &vertex)| corner.vertex = vertex);
        welded
    }

    /// A mesh that is drawn from both sides often has each triangle twice, and one of them is kept.
    fn drop_repeated(&mut self) -> usize {
        let sorted = |mut vertices: [u32; 3]| {
            vertices.sort_unstable();
            vertices
        };
        let (keys, mut counts) =
            (Vec::from_iter(self.triangles().into_iter().map(sorted)), HashMap::new());
        keys.iter().for_each(|key| *counts.entry(key).or_insert(0) += 1);
        if counts.len() == keys.len() {
            return 0;
        }
        let are_inner = self.inner_walls(&Vec::from_iter(keys.iter().map(|it| counts[it] == 2)));
        let (mut each, mut seen) = (keys.iter().zip(are_inner), HashSet::new());
        self.faces.retain(|face| {
            each.next().is_some_and(|(key, is_inner)| !is_inner && seen.insert(key))
                || flat::is_flat(&self.vertices, face)
        });
        keys.len() - self.faces.len()
    }

    /// Which of the faces that `are_paired` stand between two closed parts. One of each pair would leave both open.
    fn inner_walls(&self, are_paired: &[bool]) -> Vec<bool> {
        let sides = Sides::new(self.vertices.len(), &self.triangles());
        let paired = |edge: &[u32]| {
            Vec::from_iter(edge.iter().map(|it| it / 3).filter(|&it| are_paired[it as usize]))
        };
        let joins = sides
            .edges
            .iter()
            .map(paired)
            .flat_map(|it| Vec::from_iter(it.array_windows::<2>().copied()));
        let (patches, mut enclosed, mut free) =
            (roots(are_paired.len(), joins), HashSet::new(), HashSet::new());
        for edge in sides.edges.iter() {
            let (own, is_shared) = (paired(edge), edge.len() >= 4 && edge.len() % 2 == 0);
            let patch = own.first().map(|&it| patches[it as usize]);
            free.extend(patch.filter(|_| !is_shared));
            enclosed.extend(patch.filter(|_| own.len() < edge.len()));
        }
        patches.iter().map(|it| enclosed.contains(it) && !free.contains(it)).collect()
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
                self.faces[triangle].corners.swap(1, 2);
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
