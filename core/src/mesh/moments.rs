//! The box that has the same second moments as a body.

use glam::{DMat3, DVec3, Vec3};

/// The spread of the points within a body.
#[derive(Clone, Copy)]
pub struct Moments {
    /// In m².
    covariance: DMat3,
}

impl Moments {
    /// Of `tets` among some `vertices`. One that is inside out counts against the rest.
    pub fn of(vertices: &[Vec3], tets: impl Iterator<Item = [u32; 4]>) -> Self {
        let origin = vertices[0].as_dvec3();
        let square = |it: DVec3| DMat3::from_cols(it * it.x, it * it.y, it * it.z);
        let (mut volume, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for tet in tets {
            let corners @ [a, b, c, d] = tet.map(|at| vertices[at as usize].as_dvec3() - origin);
            let (own, sum) = ((b - a).cross(c - a).dot(d - a) / 6.0, a + b + c + d);
            volume += own;
            first += sum * own / 4.0;
            second +=
                corners.into_iter().map(square).fold(square(sum), |a, b| a + b) * (own / 20.0);
        }
        Self { covariance: second / volume - square(first / volume) }
    }

    /// Those of the box, in m: the longest, the shortest, and the other.
    pub fn sides(self) -> DVec3 {
        (12.0 * eigenvalues(self.covariance)).max(DVec3::ZERO).map(f64::sqrt)
    }

    /// The direction of one of the `side`s, if no other is as long.
    pub fn axis(self, side: f64) -> DVec3 {
        eigenvector(self.covariance, side.powi(2) / 12.0)
    }
}

/// The unit one of a symmetric `matrix`, for an `eigenvalue` that is not repeated.
fn eigenvector(matrix: DMat3, eigenvalue: f64) -> DVec3 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix - DMat3::IDENTITY * eigenvalue;
    let longer = |a: DVec3, b: DVec3| if a.length() > b.length() { a } else { b };
    longer(longer(x.cross(y), y.cross(z)), z.cross(x)).normalize_or_zero()
}

/// Of a symmetric matrix, by Viète's formula.
fn eigenvalues(matrix: DMat3) -> DVec3 {
    let mean = matrix.diagonal().element_sum() / 3.0;
    let deviator = matrix - DMat3::IDENTITY * mean;
    let size = ((deviator * deviator).diagonal().element_sum() / 6.0).sqrt().max(1e-9 * mean);
    let angle = ((deviator / size).determinant() / 2.0).clamp(-1.0, 1.0).acos();
    let root = |turns: f64| ((angle + turns * std::f64::consts::TAU) / 3.0).cos();
    mean + 2.0 * size * DVec3::new(root(0.0), root(1.0), root(2.0))
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::Result;
    use crate::mesh::{Shape, TetMesh};

    #[test]
    fn a_turned_box_is_its_own_equivalent() -> Result<()> {
        let turn = Quat::from_scaled_axis(Vec3::new(0.3, 1.0, -0.5));
        let mesh = TetMesh::from_shape(Shape::Box(Vec3::new(3.0, 0.1, 1.0)), 5)?;
        let mesh = mesh.mapped(|at| turn * at + 7.0)?;
        let moments = Moments::of(mesh.vertices(), mesh.tets().iter().copied());
        let (sides, normal) = (moments.sides(), moments.axis(0.1));
        assert!(normal.as_vec3().cross(turn * Vec3::Y).length() < 1e-5, "{normal}");
        assert!(sides.abs_diff_eq(DVec3::new(3.0, 0.1, 1.0), 1e-4), "{sides}");
        Ok(())
    }
}
