//! Tetrahedral meshes.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use crate::{Error, Lists, Result};

/// The corners that each of a tet's six edges joins.
pub const TET_EDGES: [[usize; 2]; 6] = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];

/// The corners of each face, anticlockwise from outside.
const TET_FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];

/// A tet is flat when its volume is under this share of its longest edge cubed. Below that, f32
/// rounding of the corners decides its orientation.
const FLAT: f64 = 1e-8;

/// A solid made of tetrahedra, each with a positive volume, and with no unused vertex.
#[derive(Clone, Debug, PartialEq)]
pub struct TetMesh {
    vertices: Vec<Vec3>,
    tets: Vec<[u32; 4]>,
    tags: Vec<i32>,
}

impl TetMesh {
    /// A mesh from positions (m) and corner indices. Tets of either orientation are accepted.
    ///
    /// # Errors
    /// If there are no tets, an index is out of range, a position is not finite, a vertex
    /// belongs to no tet, or a tet has no volume. The message names the first such item.
    pub fn new(vertices: Vec<Vec3>, mut tets: Vec<[u32; 4]>) -> Result<Self> {
        if tets.is_empty() {
            return Err(Error::input("the mesh has no tetrahedra"));
        }
        super::check_cells(&vertices, &tets, "tet")?;
        for (index, tet) in tets.iter_mut().enumerate() {
            let corners = tet.map(|corner| vertices[corner as usize]);
            match Self::signed_volume(corners) {
                None => return Err(Error::input(format!("tet {index} has no volume"))),
                Some(volume) if volume < 0.0 => tet.swap(2, 3),
                Some(_) => {}
            }
        }
        Ok(Self { tags: vec![0; tets.len()], vertices, tets })
    }

    /// The mesh with a tag on each tet, by which a soft body's materials can choose them.
    ///
    /// # Errors
    /// If there is not one for each tet.
    pub fn with_tags(self, tags: Vec<i32>) -> Result<Self> {
        let (given, wanted) = (tags.len(), self.tets.len());
        match given == wanted {
            true => Ok(Self { tags, ..self }),
            false => Err(Error::input(format!("there are {given} tags for {wanted} tets"))),
        }
    }

    /// The volume (m³) of a tet, negative if it is inverted, and none if it is flat.
    #[doc(hidden)]
    pub fn signed_volume(corners: [Vec3; 4]) -> Option<f64> {
        let corners = corners.map(|corner| corner.as_dvec3());
        let longest = TET_EDGES.iter().map(|&[a, b]| corners[a].distance(corners[b]));
        let volume = triple_product(corners) / 6.0;
        (volume.abs() > FLAT * longest.fold(0.0, f64::max).powi(3)).then_some(volume)
    }

    /// The positions, in m.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The corners of each tet.
    pub fn tets(&self) -> &[[u32; 4]] {
        &self.tets
    }

    /// The tag of each tet: zero, unless its file or [`with_tags`](Self::with_tags) gave another.
    pub fn tags(&self) -> &[i32] {
        &self.tags
    }

    /// The total volume, in m³.
    pub fn volume(&self) -> f64 {
        self.volumes().sum()
    }

    /// That of each tet.
    #[doc(hidden)]
    pub fn volumes(&self) -> impl Iterator<Item = f64> {
        let corners = |tet: &[u32; 4]| tet.map(|corner| self.vertices[corner as usize].as_dvec3());
        self.tets.iter().map(move |tet| triple_product(corners(tet)) / 6.0)
    }

    /// The lowest and highest corners of the box around the mesh.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        super::bounds(&self.vertices)
    }

    /// The mesh with every vertex moved by `place`.
    ///
    /// # Errors
    /// If that flattens a tet, or gives a position that is not finite.
    pub fn mapped(&self, place: impl Fn(Vec3) -> Vec3) -> Result<Self> {
        Self::new(self.vertices.iter().map(|&vertex| place(vertex)).collect(), self.tets.clone())?
            .with_tags(self.tags.clone())
    }

    /// Adds a twin of each of the `origins`, which must ascend, and gives those to the tets that `leave`.
    #[doc(hidden)]
    pub fn part(&mut self, origins: &[u32], leave: impl Iterator<Item = usize>) {
        let first_twin = self.vertices.len();
        origins.iter().for_each(|&origin| self.vertices.push(self.vertices[origin as usize]));
        let twin =
            |corner| origins.binary_search(&corner).map_or(corner, |at| (first_twin + at) as u32);
        leave.for_each(|tet| self.tets[tet] = self.tets[tet].map(twin));
    }

    /// The faces that belong to one tet only, anticlockwise from outside.
    pub fn boundary(&self) -> Vec<[u32; 3]> {
        Self::boundary_of(self.vertices.len(), &self.tets)
    }

    /// The same, of any `tets` whose corners are under `vertex_count`.
    #[doc(hidden)]
    pub fn boundary_of(vertex_count: usize, tets: &[[u32; 4]]) -> Vec<[u32; 3]> {
        let sorted = |mut face: [u32; 3]| {
            face.sort_unstable();
            face
        };
        let faces = tets.iter().flat_map(|tet| TET_FACES.map(|face| face.map(|c| tet[c])));
        let by_lowest = faces.map(|face| {
            let [lowest, middle, highest] = sorted(face);
            (lowest, (u64::from(middle) << 32 | u64::from(highest), face))
        });
        let (Lists { starts, mut items }, mut boundary) =
            (Lists::group(vertex_count, by_lowest), Vec::new());
        for ends in starts.windows(2) {
            let faces = &mut items[ends[0] as usize..ends[1] as usize];
            faces.sort_unstable_by_key(|it| it.0);
            let twins = faces.chunk_by(|a, b| a.0 == b.0);
            boundary.extend(twins.filter(|twins| twins.len() == 1).map(|alone| alone[0].1));
        }
        boundary
    }

    /// The tets around each vertex.
    #[doc(hidden)]
    pub fn stars(&self) -> Lists<u32> {
        let uses = (0..).zip(&self.tets).flat_map(|(tet, corners)| corners.map(|at| (at, tet)));
        Lists::group(self.vertices.len(), uses)
    }

    /// The corners of the tet that [`refined`](Self::refined) has split into these `parts`, and then the
    /// midpoints of its [`TET_EDGES`].
    #[doc(hidden)]
    pub fn ten_nodes(parts: &[[u32; 4]; 8]) -> [u32; 10] {
        let [[a, ab, ac, ad], [b, _, bd, bc], [c, _, _, cd], [d, ..], ..] = *parts;
        [a, b, c, d, ab, ac, ad, bc, bd, cd]
    }

    /// The area of its boundary, in m².
    #[doc(hidden)]
    pub fn area(&self) -> f64 {
        let area = |corners: [u32; 3]| {
            let [a, b, c] = corners.map(|it| self.vertices[it as usize]);
            f64::from((b - a).cross(c - a).length()) / 2.0
        };
        self.boundary().into_iter().map(area).sum()
    }

    /// The mesh with each tet split into eight. The old vertices keep their indices.
    ///
    /// # Errors
    /// If a sliver becomes too flat for `f32`.
    pub fn refined(&self) -> Result<Self> {
        let mut vertices = self.vertices.clone();
        let mut midpoints = HashMap::new();
        let mut tets = Vec::with_capacity(8 * self.tets.len());
        for tet in &self.tets {
            let [ab, ac, ad, bc, bd, cd] = TET_EDGES.map(|[from, to]| {
                let (from, to) = (tet[from].min(tet[to]), tet[from].max(tet[to]));
                *midpoints.entry((from, to)).or_insert_with(|| {
                    vertices.push(vertices[from as usize].midpoint(vertices[to as usize]));
                    vertices.len() as u32 - 1
                })
            });
            let [a, b, c, d] = *tet;
            tets.extend([[a, ab, ac, ad], [b, ab, bd, bc], [c, ac, bc, cd], [d, ad, cd, bd]]);

            // Cutting the inner octahedron along its shortest diagonal keeps the shapes good.
            let length = |[p, q]: &[u32; 2]| vertices[*p as usize].distance(vertices[*q as usize]);
            let mut diagonals = [[ab, cd], [ac, bd], [ad, bc]];
            diagonals.sort_by(|a, b| length(a).total_cmp(&length(b)));
            let [[top, bottom], [p, r], [q, s]] = diagonals;
            tets.extend([[p, q], [q, r], [r, s], [s, p]].map(|[from, to]| [top, bottom, from, to]));
        }
        Self::new(vertices, tets)?.with_tags(self.tags.iter().flat_map(|&tag| [tag; 8]).collect())
    }
}

fn triple_product([a, b, c, d]: [DVec3; 4]) -> f64 {
    (b - a).cross(c - a).dot(d - a)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CORNERS: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];

    #[test]
    fn inverted_tets_are_turned_and_faces_point_outward() -> Result<()> {
        let mesh = TetMesh::new(CORNERS.to_vec(), vec![[1, 0, 2, 3]])?;
        assert!((mesh.volume() - 1.0 / 6.0).abs() < 1e-12);
        for [a, b, c] in mesh.boundary().iter().map(|face| face.map(|i| CORNERS[i as usize])) {
            assert!((b - a).cross(c - a).dot(a - Vec3::splat(0.25)) > 0.0);
        }
        Ok(())
    }

    #[test]
    fn refining_keeps_the_volume_and_conforms() -> Result<()> {
        let mesh = TetMesh::new(CORNERS.to_vec(), vec![[0, 1, 2, 3]])?.refined()?.refined()?;
        assert_eq!((mesh.tets().len(), mesh.boundary().len()), (64, 64));
        assert!((mesh.volume() - 1.0 / 6.0).abs() < 1e-12);
        Ok(())
    }

    #[test]
    fn a_flat_tet_is_named() {
        let mut vertices = CORNERS.to_vec();
        vertices.push(Vec3::new(1.0, 1.0, 0.0));
        let error = TetMesh::new(vertices, vec![[0, 1, 2, 3], [0, 1, 2, 4]]).unwrap_err();
        assert_eq!(error.to_string(), "tet 1 has no volume");
    }
}
