//! Linear finite elements, and a plain solver for their systems.

use std::collections::BTreeMap;

use passflow::glam::{DMat3, DVec3, Vec4};
use passflow::linear::SparseMatrix;
use passflow::mesh::TetMesh;
use passflow::{Result, Store};

use super::dot;

pub const DENSITY: f64 = 1000.0;

pub fn lame(young: f64, poisson: f64) -> (f64, f64) {
    (young / (2.0 + 2.0 * poisson), young * poisson / ((1.0 + poisson) * (1.0 - 2.0 * poisson)))
}

/// Each tet's corners, volume and shape gradients, from the areas of its faces.
pub fn elements(mesh: &TetMesh) -> impl Iterator<Item = ([usize; 4], f64, [DVec3; 4])> {
    mesh.tets().iter().map(|tet| {
        let corners = tet.map(|corner| corner as usize);
        let [a, b, c, d] = corners.map(|corner| mesh.vertices()[corner].as_dvec3());
        let areas = [
            (d - b).cross(c - b),
            (c - a).cross(d - a),
            (d - a).cross(b - a),
            (b - a).cross(c - a),
        ];
        let six_volumes = areas[3].dot(d - a);
        (corners, six_volumes / 6.0, areas.map(|area| area / six_volumes))
    })
}

pub fn masses(mesh: &TetMesh) -> Vec<f64> {
    let mut masses = vec![0.0; mesh.vertices().len()];
    for (corners, volume, _) in elements(mesh) {
        corners.iter().for_each(|&corner| masses[corner] += DENSITY * volume / 4.0);
    }
    masses
}

/// M / h² + K, with the identity in the rows and columns of pinned vertices.
pub struct Matrix {
    rows: Vec<Vec<(usize, DMat3)>>,
}

impl Matrix {
    pub fn linear_elastic(mesh: &TetMesh, pinned: &[u32], h: f64, lame: (f64, f64)) -> Self {
        Self::of_materials(mesh, pinned, h, |_| lame)
    }

    /// With Lamé's parameters for each tet.
    pub fn of_materials(
        mesh: &TetMesh,
        pinned: &[u32],
        h: f64,
        lame: impl Fn(usize) -> (f64, f64),
    ) -> Self {
        let outer = |a: DVec3, b: DVec3| DMat3::from_cols(a * b.x, a * b.y, a * b.z);
        Self::new(mesh, pinned, h, |tet, a, b| {
            let (mu, lambda) = lame(tet);
            outer(a, b) * lambda + (outer(b, a) + DMat3::IDENTITY * a.dot(b)) * mu
        })
    }

    pub fn laplacian(mesh: &TetMesh, pinned: &[u32], h: f64, weight: f64) -> Self {
        Self::new(mesh, pinned, h, |_, a, b| DMat3::IDENTITY * weight * a.dot(b))
    }

    /// A scalar matrix, acting on each axis. No two entries may share a place.
    pub fn from_triplets(size: usize, entries: &[(u32, u32, f64)]) -> Self {
        let mut rows = vec![Vec::new(); size];
        for &(row, column, value) in entries {
            rows[row as usize].push((column as usize, DMat3::IDENTITY * value));
        }
        Self { rows }
    }

    fn new(
        mesh: &TetMesh,
        pinned: &[u32],
        h: f64,
        block: impl Fn(usize, DVec3, DVec3) -> DMat3,
    ) -> Self {
        let inertia =
            |(vertex, mass)| BTreeMap::from([(vertex, DMat3::IDENTITY * (mass / (h * h)))]);
        let mut rows: Vec<_> = masses(mesh).into_iter().enumerate().map(inertia).collect();
        for (tet, (corners, volume, gradients)) in elements(mesh).enumerate() {
            for (a, b) in (0..16).map(|pair| (pair / 4, pair % 4)) {
                let entry = rows[corners[a]].entry(corners[b]).or_insert(DMat3::ZERO);
                *entry += block(tet, gradients[a], gradients[b]) * volume;
            }
        }
        for vertex in pinned.iter().map(|&vertex| vertex as usize) {
            for other in std::mem::take(&mut rows[vertex]).into_keys() {
                rows[other].remove(&vertex);
            }
            rows[vertex].insert(vertex, DMat3::IDENTITY);
        }
        Self { rows: rows.into_iter().map(|row| row.into_iter().collect()).collect() }
    }

    pub fn multiply(&self, x: &[DVec3]) -> Vec<DVec3> {
        self.rows
            .iter()
            .map(|row| row.iter().map(|(column, block)| *block * x[*column]).sum())
            .collect()
    }

    /// Diagonally preconditioned CG, run until the true residual is negligible.
    pub fn solve(&self, rhs: &[DVec3]) -> Vec<DVec3> {
        let own = self.entries().filter(|(row, column, _)| row == column);
        let inverses: Vec<_> = own.map(|(.., block)| block.inverse()).collect();
        let (mut x, mut residual) = (vec![DVec3::ZERO; rhs.len()], rhs.to_vec());
        let (mut direction, mut last) = (x.clone(), f64::INFINITY);
        while dot(&residual, &residual) > 1e-20 * dot(rhs, rhs) {
            let z: Vec<_> =
                inverses.iter().zip(&residual).map(|(inverse, r)| *inverse * *r).collect();
            let alignment = dot(&residual, &z);
            direction.iter_mut().zip(z).for_each(|(p, z)| *p = z + *p * (alignment / last));
            let product = self.multiply(&direction);
            let alpha = alignment / dot(&direction, &product);
            x.iter_mut().zip(&direction).for_each(|(x, p)| *x += p * alpha);
            residual.iter_mut().zip(product).for_each(|(r, product)| *r -= product * alpha);
            last = alignment;
        }
        assert!(super::relative_error(&self.multiply(&x), rhs) < 1e-7);
        x
    }

    pub fn upload(&self, store: &mut Store) -> Result<SparseMatrix<Vec4>> {
        let blocks: Vec<_> =
            self.entries().map(|(row, column, block)| (row, column, block.as_mat3())).collect();
        SparseMatrix::from_blocks(store, self.rows.len(), &blocks)
    }

    /// For a matrix whose blocks are multiples of the identity.
    pub fn upload_scalars(&self, store: &mut Store) -> Result<SparseMatrix<Vec4>> {
        let scalars =
            self.entries().map(|(row, column, block)| (row, column, block.x_axis.x as f32));
        SparseMatrix::from_triplets(store, self.rows.len(), &scalars.collect::<Vec<_>>())
    }

    fn entries(&self) -> impl Iterator<Item = (u32, u32, DMat3)> {
        let rows = (0..).zip(&self.rows);
        rows.flat_map(|(row, entries)| {
            entries.iter().map(move |&(column, block)| (row, column as u32, block))
        })
    }
}
