//! One implicit Euler step, by minimising its energy with nothing but the energy's formula.

use passflow::glam::{DMat3, DVec3};
use passflow::mesh::TetMesh;

use super::elasticity::{elements, masses};
use super::{dot, minus};

/// Smith, de Goes and Kim (2018), equation 14, with the parameters of their section 3.4.
pub fn stable_neo_hookean(f: DMat3, (mu, lambda): (f64, f64)) -> f64 {
    let (mu, lambda) = (4.0 * mu / 3.0, lambda + 5.0 * mu / 6.0);
    let invariant = squared_norm(f);
    let volume = f.determinant() - (1.0 + 0.75 * mu / lambda);
    (mu * (invariant - 3.0) + lambda * volume * volume - mu * (invariant + 1.0).ln()) / 2.0
}

/// For elements that are not inverted. The rotation comes from Higham's iteration.
pub fn corotated(f: DMat3, (mu, lambda): (f64, f64)) -> f64 {
    let rotation = (0..8).fold(f, |r, _| (r + r.inverse().transpose()) * 0.5);
    let strain = rotation.transpose() * f - DMat3::IDENTITY;
    let trace = strain.x_axis.x + strain.y_axis.y + strain.z_axis.z;
    mu * squared_norm(strain) + lambda / 2.0 * trace * trace
}

fn squared_norm(matrix: DMat3) -> f64 {
    matrix.to_cols_array().iter().map(|entry| entry * entry).sum()
}

pub struct Step<'a> {
    pub mesh: &'a TetMesh,
    pub pinned: &'a [u32],
    pub energy_density: &'a dyn Fn(DMat3) -> f64,
    pub length: f64,
    pub gravity: DVec3,
}

impl Step<'_> {
    /// The elastic energy at `positions`, above that at rest.
    pub fn elastic_energy(&self, positions: &[DVec3]) -> f64 {
        let at_rest = (self.energy_density)(DMat3::IDENTITY);
        self.deformations(positions)
            .map(|(f, (_, volume, _))| volume * ((self.energy_density)(f) - at_rest))
            .sum()
    }

    /// The displacement of each vertex, by Nesterov's accelerated gradient descent.
    pub fn displacement(
        &self,
        positions: &[DVec3],
        velocities: &[DVec3],
        stiffest: f64,
    ) -> Vec<DVec3> {
        let (h, masses) = (self.length, masses(self.mesh));
        let mut scales: Vec<f64> = masses.iter().map(|mass| mass / (h * h)).collect();
        for (corners, volume, gradients) in elements(self.mesh) {
            (0..4).for_each(|k| {
                scales[corners[k]] += 4.0 * stiffest * volume * gradients[k].length_squared()
            });
        }
        let (mut x, mut ahead, mut streak) = (positions.to_vec(), positions.to_vec(), 0.0);
        for _ in 0..3000 {
            let mut forces = self.elastic_forces(&ahead);
            for (i, force) in forces.iter_mut().enumerate() {
                let lag = positions[i] + velocities[i] * h - ahead[i];
                *force += masses[i] * (lag / (h * h) + self.gravity);
            }
            self.pinned.iter().for_each(|&vertex| forces[vertex as usize] = DVec3::ZERO);
            if forces.iter().zip(&masses).all(|(force, mass)| force.length() / mass * h * h < 1e-8)
            {
                return minus(&ahead, positions);
            }
            let next: Vec<_> = (0..x.len()).map(|i| ahead[i] + forces[i] / scales[i]).collect();
            let stride = minus(&next, &x);
            streak = if dot(&forces, &stride) < 0.0 { 0.0 } else { streak + 1.0 };
            ahead = next
                .iter()
                .zip(stride)
                .map(|(x, stride)| x + stride * (streak / (streak + 3.0)))
                .collect();
            x = next;
        }
        panic!("the reference did not converge");
    }

    /// By central differences of the energy density.
    fn elastic_forces(&self, positions: &[DVec3]) -> Vec<DVec3> {
        let mut forces = vec![DVec3::ZERO; positions.len()];
        for (f, (corners, volume, gradients)) in self.deformations(positions) {
            let stress = DMat3::from_cols_array(&std::array::from_fn(|entry| {
                let nudge =
                    DMat3::from_cols_array(&std::array::from_fn(|k| f64::from(k == entry) * 1e-5));
                ((self.energy_density)(f + nudge) - (self.energy_density)(f - nudge)) / 2e-5
            }));
            (0..4).for_each(|k| forces[corners[k]] -= stress * gradients[k] * volume);
        }
        forces
    }

    fn deformations(
        &self,
        x: &[DVec3],
    ) -> impl Iterator<Item = (DMat3, ([usize; 4], f64, [DVec3; 4]))> {
        elements(self.mesh).map(move |element @ (corners, _, gradients)| {
            let column = |axis: usize| (0..4).map(|k| x[corners[k]] * gradients[k][axis]).sum();
            (DMat3::from_cols(column(0), column(1), column(2)), element)
        })
    }
}
