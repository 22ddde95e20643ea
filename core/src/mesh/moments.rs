//! A body's moments up to the second, and the box that has the same.

use glam::{DMat3, DVec3, Vec3};

/// Of a body's size times its area over its volume. A ball has 8.
const THIN_WALLED: f64 = 45.0;

/// The integrals of 1, x and x xᵀ over a body.
#[derive(Clone, Copy)]
pub struct Moments {
    volume: f64,
    first: DVec3,
    second: DMat3,
}

impl Default for Moments {
    fn default() -> Self {
        Self { volume: 0.0, first: DVec3::ZERO, second: DMat3::ZERO }
    }
}

impl Moments {
    /// Of `tets` among some `vertices`, about the first of those.
    pub fn of(vertices: &[Vec3], tets: impl Iterator<Item = [u32; 4]>) -> Self {
        let (origin, mut sums) = (vertices[0].as_dvec3(), Self::default());
        tets.for_each(|tet| sums.add(tet.map(|at| vertices[at as usize].as_dvec3() - origin), 1.0));
        sums
    }

    /// Adds a tet with some `weight`. One that is inside out counts against the rest.
    pub(super) fn add(&mut self, corners @ [a, b, c, d]: [DVec3; 4], weight: f64) {
        let (own, sum) = (weight * (b - a).cross(c - a).dot(d - a) / 6.0, a + b + c + d);
        self.volume += own;
        self.first += sum * own / 4.0;
        self.second +=
            corners.into_iter().map(square).fold(square(sum), |a, b| a + b) * (own / 20.0);
    }

    pub(super) fn volume(self) -> f64 {
        self.volume
    }

    pub(super) fn centre(self) -> DVec3 {
        self.first / self.volume
    }

    fn covariance(self) -> DMat3 {
        self.second / self.volume - square(self.centre())
    }

    /// The lower Cholesky factor of its covariance.
    pub(super) fn root(self) -> DMat3 {
        let mut left = self.covariance();
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let column = left.col(axis) / left.col(axis)[axis].sqrt();
            left -= square(column);
            column
        });
        DMat3::from_cols(x, y, z)
    }

    /// Those of the box, in m: the longest, the shortest, and the other.
    pub fn sides(self) -> DVec3 {
        (12.0 * eigenvalues(self.covariance())).max(DVec3::ZERO).map(f64::sqrt)
    }

    /// Whether a body with this `area` is thin, even if it is curved.
    pub fn is_thin_walled(self, area: f64) -> bool {
        self.sides().length() * area / self.volume > THIN_WALLED
    }

    /// The direction of one of the `side`s, if no other is as long.
    pub fn axis(self, side: f64) -> DVec3 {
        eigenvector(self.covariance(), side.powi(2) / 12.0)
    }
}

fn square(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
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
