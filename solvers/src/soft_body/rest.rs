//! What set-up derives from a mesh at rest.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3, UVec4, Vec3};
use passflow_core::mesh::TetMesh;
use passflow_core::{Lists, element};

use super::SoftBodySettings;

/// As in `tet.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tet {
    corners: UVec4,
    gradient1: Vec3,
    volume: f32,
    gradient2: Vec3,
    lame_mu: f32,
    gradient3: Vec3,
    lame_lambda: f32,
}
element!(Tet { corners, gradient1, volume, gradient2, lame_mu, gradient3, lame_lambda });

impl Tet {
    pub fn corner(&self, corner: usize) -> u32 {
        self.corners[corner]
    }

    /// The entry of its Laplacian between two corners, in m.
    pub fn laplacian(&self, a: usize, b: usize) -> f32 {
        let others = [self.gradient1, self.gradient2, self.gradient3];
        let gradient = |corner: usize| match corner {
            0 => -others.iter().sum::<Vec3>(),
            _ => others[corner - 1],
        };
        self.volume * gradient(a).dot(gradient(b))
    }
}

pub(super) struct Rest {
    pub tets: Vec<Tet>,
    pub masses: Vec<f32>,
    /// For each vertex, `4 * tet + corner` of each corner that it is; none if it is pinned.
    pub corners: Lists<u32>,
    /// The radius of gyration about the centre of mass, in m.
    pub radius: f32,
    /// The mean length of an edge, in m.
    pub spacing: f32,
}

impl Rest {
    pub fn new(mesh: &TetMesh, settings: &SoftBodySettings, pinned: &[bool]) -> Self {
        let (lame_mu, lame_lambda) = settings.lame();
        let points: Vec<DVec3> = mesh.vertices().iter().map(|vertex| vertex.as_dvec3()).collect();
        let mut volumes = vec![0.0; points.len()];
        let tet = |corners: &[u32; 4]| {
            let [a, b, c, d] = corners.map(|corner| points[corner as usize]);
            let edges = DMat3::from_cols(b - a, c - a, d - a);
            let (volume, inverse) = (edges.determinant() / 6.0, edges.inverse());
            corners.iter().for_each(|&corner| volumes[corner as usize] += volume / 4.0);
            let [gradient1, gradient2, gradient3] = [0, 1, 2].map(|row| inverse.row(row).as_vec3());
            let (corners, volume) = (UVec4::from(*corners), volume as f32);
            Tet { corners, gradient1, volume, gradient2, lame_mu, gradient3, lame_lambda }
        };
        let tets = mesh.tets().iter().map(tet).collect();

        let (weighted, total) = (points.iter().zip(&volumes), volumes.iter().sum::<f64>());
        let centre = weighted.clone().map(|(point, volume)| point * volume).sum::<DVec3>() / total;
        let spread: f64 =
            weighted.map(|(point, volume)| volume * point.distance_squared(centre)).sum();
        let first_edge = |&[a, b, ..]: &[u32; 4]| points[a as usize].distance(points[b as usize]);
        let uses = mesh.tets().as_flattened().iter().copied().zip(0..);
        Self {
            tets,
            masses: volumes.iter().map(|&volume| volume as f32 * settings.density).collect(),
            corners: Lists::group(
                points.len(),
                uses.filter(|&(vertex, _)| !pinned[vertex as usize]),
            ),
            radius: (spread / total).sqrt() as f32,
            spacing: (mesh.tets().iter().map(first_edge).sum::<f64>() / mesh.tets().len() as f64)
                as f32,
        }
    }

    /// Each tet around `vertex`, with its index and the corner that the vertex is.
    pub fn around(&self, vertex: usize) -> impl Iterator<Item = (usize, &Tet, usize)> {
        let codes = self.corners[vertex].iter().map(|&code| code as usize);
        codes.map(|code| (code / 4, &self.tets[code / 4], code % 4))
    }

    /// The vertices that share an edge with each unpinned one.
    pub fn neighbours(&self) -> Lists<u32> {
        let of_vertex = |vertex| {
            let others = self
                .around(vertex)
                .flat_map(|(_, tet, own)| [1, 2, 3].map(|k| tet.corner((own + k) % 4)));
            let mut others: Vec<u32> = others.collect();
            others.sort_unstable();
            others.dedup();
            others
        };
        (0..self.masses.len()).map(of_vertex).collect()
    }
}
