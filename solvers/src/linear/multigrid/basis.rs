//! The basis functions of each coarse node: 1, x, y and z over its cluster, made orthonormal.
//!
//! That centres and scales them, without which f32 loses the solve. It also finds the functions
//! that a flat or tiny cluster cannot tell apart. Those get zero weights, and so zero rows in
//! the coarse matrix, which the inverses pass over and coarser levels never see.

use glam::{DVec3, DVec4, Vec3, Vec4};
use passflow_core::Lists;

/// A cluster is flat along an axis where it is thinner than this share of its length.
const FLAT: f64 = 1e-4;

/// Where the rows of one level are.
pub(super) struct Geometry {
    /// The position of each node.
    pub centres: Vec<DVec3>,
    /// What each row holds when the whole level represents the functions 1, x, y and z.
    functions: Vec<DVec4>,
}

impl Geometry {
    pub fn of_points(points: &[Vec3], node_rows: usize) -> Self {
        let functions = points.iter().map(|p| DVec4::from((1.0, p.as_dvec3()))).collect();
        Self {
            centres: points.iter().step_by(node_rows).map(|p| p.as_dvec3()).collect(),
            functions,
        }
    }

    /// The weights of each row in the first `node_rows` functions of its cluster, and the
    /// geometry of the level that the clusters form.
    pub fn coarsen(&self, children: &Lists<u32>, node_rows: usize) -> (Vec<Vec4>, Self) {
        let mut weights = vec![Vec4::ZERO; self.functions.len()];
        let mut coarse = Self { centres: Vec::new(), functions: Vec::new() };
        for rows in children.iter() {
            let mut rest: Vec<_> = rows.iter().map(|&row| self.functions[row as usize]).collect();
            let mut length = 0.0_f64;
            // Gram-Schmidt: the constant first, then always the longest axis that is left.
            for axis in 0..node_rows {
                let squares: DVec4 = rest.iter().map(|row| row * row).sum();
                let pivot = if axis == 0 { 0 } else { squares.with_x(0.0).max_position() };
                let norm = squares[pivot].sqrt();
                let is_kept = norm > FLAT * length && (axis == 0 || pivot != 0);
                let scale = if is_kept { 1.0 / norm } else { 0.0 };
                let shares: DVec4 = rest.iter().map(|row| row * (row[pivot] * scale)).sum();
                for (left, &row) in rest.iter_mut().zip(rows) {
                    let weight = left[pivot] * scale;
                    weights[row as usize] += Vec4::AXES[axis] * weight as f32;
                    *left -= shares * weight;
                }
                if axis == 0 {
                    coarse.centres.push(DVec3::new(shares.y, shares.z, shares.w) * scale);
                } else {
                    length = length.max(norm);
                }
                coarse.functions.push(shares);
            }
        }
        (weights, coarse)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_orthonormal_and_span_only_what_the_cluster_does() {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::ONE, Vec3::new(0.0, 1.0, 1.0), Vec3::Y];
        let points = corners.map(|corner| corner * 0.25 + 1000.0);
        for (count, rank) in [(1, 1), (2, 2), (3, 3), (4, 3), (5, 4)] {
            let children: Lists<u32> = std::iter::once(0..count).collect();
            let (weights, coarse) = Geometry::of_points(&points, 1).coarsen(&children, 4);
            for (a, b) in (0..16).map(|pair| (pair / 4, pair % 4)) {
                let product: f32 = weights.iter().map(|weight| weight[a] * weight[b]).sum();
                assert!((product - f32::from(a == b && a < rank)).abs() < 1e-6, "{count}: {a} {b}");
            }
            for (weight, point) in weights.iter().zip(points).take(count as usize) {
                let parts = coarse.functions.iter().zip(weight.to_array());
                let rebuilt: DVec4 =
                    parts.map(|(function, share)| function * f64::from(share)).sum();
                assert!(rebuilt.abs_diff_eq(DVec4::from((1.0, point.as_dvec3())), 1e-3));
            }
        }
    }
}
