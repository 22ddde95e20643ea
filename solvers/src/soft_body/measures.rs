//! Totals over a soft body, summed on the device.

use glam::Vec4;
use passflow_core::Result;
use passflow_graph::{Frame, Graph, Readback};
use passflow_shaders::kernel;

use super::{Method, SoftBody};
use crate::ops::sum_terms;

/// Totals over a soft body at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftBodyMeasures {
    /// In J.
    pub kinetic_energy: f32,
    /// In gravity, in J, from the origin's height.
    pub potential_energy: f32,
    /// In J. For a position-based body it is that of
    /// [`Constraints::energy`](crate::constraints::Constraints::energy).
    pub elastic_energy: f32,
    /// In m³: of the carried surface if there is one, or else of the tets, with inverted ones
    /// counted against it.
    pub volume: f32,
    /// The number of tets that are flat or inverted.
    pub inverted_tets: u32,
}

impl SoftBodyMeasures {
    /// The sum of the three energies, in J. It is finite only if the whole state is.
    pub fn energy(&self) -> f32 {
        self.kinetic_energy + self.potential_energy + self.elastic_energy
    }
}

/// The readbacks of [`SoftBody::measure`].
#[derive(Clone, Copy, Debug)]
pub struct SoftBodyReadback {
    vertices: Readback<Vec4>,
    tets: Readback<Vec4>,
    constraints: Option<Readback<f32>>,
    enclosed: Option<Readback<f32>>,
}

impl SoftBodyReadback {
    /// The measures that `frame` sent back.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn read(&self, frame: &Frame) -> Result<SoftBodyMeasures> {
        let (vertices, tets) = (frame.get(self.vertices)?[0], frame.get(self.tets)?[0]);
        let either = |better: Option<Readback<f32>>, usual| {
            better.map_or(Ok(usual), |it| frame.get(it).map(|it| it[0]))
        };
        Ok(SoftBodyMeasures {
            kinetic_energy: vertices.x,
            potential_energy: vertices.y,
            elastic_energy: either(self.constraints, tets.x)?,
            volume: either(self.enclosed, tets.y)?,
            inverted_tets: tets.z as u32,
        })
    }
}

impl SoftBody {
    /// Appends passes that sum the body's energies and volume, and send them to the host.
    pub fn measure(&self, g: &mut Graph) -> SoftBodyReadback {
        let (state, quadrature) = (&self.body.state, self.body.quadrature);
        let of_tets = self.body.with_law(kernel("soft_body/measure_tets"));
        g.scope("measure", |g| {
            let roundings = state.roundings(g);
            let tets = sum_terms(g, of_tets, quadrature.points(), |pass| {
                self.body
                    .bind_law(pass)
                    .read("positions", state.positions)
                    .read("roundings", roundings)
            });
            let held = match &self.method {
                Method::PositionBased(method, _) => Some(method.energy(g, state)),
                _ => None,
            };
            SoftBodyReadback {
                vertices: state.measure(g),
                tets: g.readback(tets),
                constraints: held.map(|energy| g.readback(energy)),
                enclosed: self.surface().map(|it| it.enclosure.measure(g, it.positions())),
            }
        })
    }
}
