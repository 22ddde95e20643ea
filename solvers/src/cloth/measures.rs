//! Totals over a cloth, summed on the device.

use glam::Vec4;
use passflow_core::{Buffer, Result};
use passflow_graph::{Frame, Graph, Readback};

use super::{Cloth, Method, System};
use crate::ops::sum_lists;

/// Totals over a cloth at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClothMeasures {
    /// In J.
    pub kinetic_energy: f32,
    /// In gravity, in J, from the origin's height.
    pub potential_energy: f32,
    /// Of stretching and bending, in J. For XPBD it is that of
    /// [`Constraints::energy`](crate::constraints::Constraints::energy).
    pub elastic_energy: f32,
    /// In m².
    pub area: f32,
    /// How much longer or shorter than at rest the edges are on average, as a share.
    pub mean_stretch: f32,
}

impl ClothMeasures {
    /// The sum of the three energies, in J. It is finite only if the whole state is.
    pub fn energy(&self) -> f32 {
        self.kinetic_energy + self.potential_energy + self.elastic_energy
    }
}

/// The readbacks of [`Cloth::measure`].
#[derive(Clone, Copy, Debug)]
pub struct ClothReadback {
    vertices: Readback<Vec4>,
    triangles: Readback<Vec4>,
    constraints: Option<Readback<f32>>,
}

impl ClothReadback {
    /// The measures that `frame` sent back.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn read(&self, frame: &Frame) -> Result<ClothMeasures> {
        let (vertices, triangles) = (frame.get(self.vertices)?[0], frame.get(self.triangles)?[0]);
        let held = self.constraints.map(|energy| frame.get(energy)).transpose()?;
        Ok(ClothMeasures {
            kinetic_energy: vertices.x,
            potential_energy: vertices.y,
            elastic_energy: held.map_or(triangles.x, |energy| energy[0]),
            area: triangles.y,
            mean_stretch: triangles.z / triangles.w,
        })
    }
}

impl Cloth {
    /// Appends a pass that finds each triangle's strains, and then its forces per width at rest in N/m,
    /// each as weft, warp and shear in `xyz`. These are the axes of a fabric's curves. Returns a transient.
    pub fn stresses(&self, g: &mut Graph) -> Buffer<[Vec4; 2]> {
        self.system.elasticity.stresses(g, &self.system.state)
    }

    /// Appends passes that sum the cloth's energies, area and stretch, and send them to the host.
    pub fn measure(&self, g: &mut Graph) -> ClothReadback {
        let System { state, elasticity, .. } = &self.system;
        g.scope("measure", |g| {
            let roundings = state.roundings(g);
            let triangles = elasticity.partial_sums(g, state, "cloth/measure_triangles", |pass| {
                pass.read("roundings", roundings)
            });
            let triangles = sum_lists(g, &[triangles]);
            let held = match &self.method {
                Method::Xpbd(xpbd) => Some(xpbd.projection.energy(g, state)),
                _ => None,
            };
            ClothReadback {
                vertices: state.measure(g),
                triangles: g.readback(triangles),
                constraints: held.map(|energy| g.readback(energy)),
            }
        })
    }
}
