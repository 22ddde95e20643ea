//! The stress in each tet, for looking at.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use passflow_core::{Buffer, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::SoftBody;

/// The state of one tet, by its material's law.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct TetStress {
    /// The Cauchy stresses xx, yy and zz, in Pa. Tension is positive.
    pub normal: Vec3,
    /// In Pa.
    pub von_mises: f32,
    /// The stresses xy, yz and xz, in Pa.
    pub shear: Vec3,
    /// The largest change of length in any direction, as a share. It is negative if that is a shortening.
    pub strain: f32,
}
element!(TetStress { normal, von_mises, shear, strain });

impl SoftBody {
    /// Appends a pass that finds the stress in each tet. Returns those, in a transient.
    pub fn stresses(&self, g: &mut Graph) -> Buffer<TetStress> {
        let stresses = g.transient("stresses", self.rest.tets.len());
        let roundings = self.body.state.roundings(g);
        (self.body.pass(g, kernel("soft_body/stresses")))
            .read("positions", self.positions())
            .read("roundings", roundings)
            .write("stresses", stresses)
            .over(stresses.len());
        stresses
    }
}
