//! An object as the formats for artists have it: triangles or points, and no solid cells.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::Vec3;
use passflow_core::mesh::{TetMesh, keep_used};

use crate::world::{Cells, Field, Snapshot};

#[derive(Default)]
pub(super) struct Skinner {
    boundary: Option<Boundary>,
    /// Of the object then. A cut adds some.
    points: usize,
}

/// That of some tets.
struct Boundary {
    vertices: Vec<u32>,
    /// Between those.
    triangles: Vec<[u32; 3]>,
    /// The one behind each triangle.
    tets: Vec<u32>,
}

impl Boundary {
    fn of(points: usize, tets: &[[u32; 4]]) -> Self {
        let sorted = |mut face: [u32; 3]| {
            face.sort_unstable();
            face
        };
        let mut triangles = TetMesh::boundary_of(points, tets);
        let places = HashMap::<_, usize>::from_iter(triangles.iter().copied().map(sorted).zip(0..));
        let mut behind = vec![0; triangles.len()];
        for (tet, &[a, b, c, d]) in (0..).zip(tets) {
            let faces = [[b, c, d], [a, c, d], [a, b, d], [a, b, c]].map(sorted);
            faces.iter().filter_map(|it| places.get(it)).for_each(|&at| behind[at] = tet);
        }
        let vertices = keep_used((0..points as u32).collect(), triangles.as_flattened_mut());
        Self { vertices, triangles, tets: behind }
    }
}

impl Skinner {
    /// The boundary of an object of tets, and its `fields` there. Any other object is its own skin, and gives `None`.
    pub fn skin(
        &mut self,
        whole: &Snapshot,
        fields: &[Field],
    ) -> Option<(Snapshot<'_>, Vec<Field>)> {
        let Cells::Tets(tets) = &whole.cells else { return None };
        if std::mem::replace(&mut self.points, whole.points.len()) != whole.points.len() {
            self.boundary = None;
        }
        let boundary = self.boundary.get_or_insert_with(|| Boundary::of(whole.points.len(), tets));
        let of_kept = |all: &[Vec3]| boundary.vertices.iter().map(|&at| all[at as usize]).collect();
        let on_skin = |field: &Field| {
            let kept = if field.is_on_cells { &boundary.tets } else { &boundary.vertices };
            let values = kept.iter().flat_map(|&at| field.at(at as usize)).copied().collect();
            Field { values, ..*field }
        };
        let skin = Snapshot {
            points: of_kept(&whole.points),
            velocities: of_kept(&whole.velocities),
            cells: Cells::Triangles(Cow::from(&*boundary.triangles)),
            ..Snapshot::default()
        };
        Some((skin, fields.iter().map(on_skin).collect()))
    }
}
