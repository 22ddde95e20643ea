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
    pub volume: f32,
    gradient2: Vec3,
    lame_mu: f32,
    gradient3: Vec3,
    lame_lambda: f32,
}
element!(Tet { corners, gradient1, volume, gradient2, lame_mu, gradient3, lame_lambda });

impl Tet {
    /// Of the shape functions of corners 1, 2 and 3, in 1/m.
    pub fn gradients(&self) -> [Vec3; 3] {
        [self.gradient1, self.gradient2, self.gradient3]
    }

    /// The entry of its Laplacian between two corners, in m.
    pub fn laplacian(&self, a: usize, b: usize) -> f32 {
        let others = self.gradients();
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
    /// For each of those, the tet's vertices. Copied once, they spare set-up a cache miss at each use.
    pub rings: Vec<[u32; 4]>,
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
        let corners: Lists<u32> =
            Lists::group(points.len(), uses.filter(|&(vertex, _)| !pinned[vertex as usize]));
        Self {
            tets,
            masses: volumes.iter().map(|&volume| volume as f32 * settings.density).collect(),
            rings: corners.items.iter().map(|&code| mesh.tets()[code as usize / 4]).collect(),
            corners,
            radius: (spread / total).sqrt() as f32,
            spacing: (mesh.tets().iter().map(first_edge).sum::<f64>() / mesh.tets().len() as f64)
                as f32,
        }
    }

    /// Each tet around `vertex`: its index, the corner that the vertex is, and all its vertices.
    pub fn around(&self, vertex: usize) -> impl Iterator<Item = (usize, usize, [u32; 4])> {
        let rings = &self.rings[self.corners.starts[vertex] as usize..];
        let codes = self.corners[vertex].iter().map(|&code| code as usize);
        codes.zip(rings).map(|(code, &vertices)| (code / 4, code % 4, vertices))
    }

    /// How stiffly the tets around an unpinned vertex hold it, in N/m.
    pub fn elasticity(&self, vertex: usize, settings: &SoftBodySettings) -> f32 {
        let (mu, lambda) = settings.lame();
        let laplacian = self.around(vertex).map(|(tet, own, _)| self.tets[tet].laplacian(own, own));
        (2.0 * mu + lambda) * laplacian.sum::<f32>()
    }

    /// The vertices that share an edge with each unpinned one.
    pub fn neighbours(&self) -> Lists<u32> {
        let of_vertex = |vertex| {
            let mut others: Vec<u32> =
                self.around(vertex).flat_map(|(.., vertices)| vertices).collect();
            others.sort_unstable();
            others.dedup();
            others.retain(|&other| other as usize != vertex);
            others
        };
        (0..self.masses.len()).map(of_vertex).collect()
    }
}
