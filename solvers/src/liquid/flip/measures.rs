//! What the grid adds to the measures of a liquid.

use glam::Vec4;
use passflow_core::Result;
use passflow_graph::{Frame, Graph, Readback};
use passflow_shaders::kernel;

use super::{Flip, LevelSet};
use crate::liquid::{LiquidGauge, LiquidMeasures};

/// The state of a [`Flip`] after a frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlipMeasures {
    /// Those of its particles.
    pub liquid: LiquidMeasures,
    /// The space that they took up in the last substep, in m³. It drifts from their rest volume as
    /// they bunch or spread.
    pub volume: f32,
    /// The pressure at each probe in that substep, in Pa over the air's.
    pub pressures: Vec<f32>,
}

/// Reads [`FlipMeasures`] from a frame.
#[derive(Clone, Copy, Debug)]
pub struct FlipGauge {
    liquid: LiquidGauge,
    excess: Readback<Vec4>,
    readings: Readback<f32>,
    cell_volume: f32,
}

impl FlipGauge {
    /// The measures in `frame`.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn read(&self, frame: &Frame) -> Result<FlipMeasures> {
        let liquid = self.liquid.read(frame)?;
        let volume =
            liquid.rest_volume - self.cell_volume * frame.get(self.excess)?[0].element_sum();
        Ok(FlipMeasures { liquid, volume, pressures: frame.get(self.readings)?.to_vec() })
    }
}

impl Flip {
    /// Appends the passes that measure the liquid.
    pub fn measure(&self, g: &mut Graph) -> FlipGauge {
        g.scope("measure", |g| FlipGauge {
            liquid: self.liquid.measure(g),
            excess: g.readback(self.excess),
            readings: g.readback(self.readings),
            cell_volume: self.grid.cell_size().powi(3),
        })
    }

    pub(super) fn read_probes(&self, g: &mut Graph, level_set: LevelSet) {
        if self.readings.is_empty() {
            return;
        }
        (self.bind_surface(self.grid.pass(g, &kernel("flip/probe")), level_set))
            .read("clock", self.liquid.clock.state)
            .read("pressures", self.pressures)
            .read("probes", self.liquid.gauges.points)
            .write("readings", self.readings)
            .constant("density", self.liquid.settings.density)
            .over(self.readings.len());
    }
}
