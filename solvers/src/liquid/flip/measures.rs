//! What the grid adds to the measures of a liquid.

use glam::Vec4;
use passflow_core::{Buffer, Result};
use passflow_graph::{Frame, Graph, PassBuilder, Readback};
use passflow_shaders::kernel;

use super::{Flip, LevelSet};
use crate::liquid::{LiquidMeasures, LiquidReadback};
use crate::loads::Wrenches;
use crate::ops::zeros;

/// The state of a [`Flip`] after a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlipMeasures {
    /// Those of its particles.
    pub liquid: LiquidMeasures,
    /// The space that they took up in the last substep, in m³. It drifts from their rest volume as
    /// they bunch or spread.
    pub volume: f32,
}

/// Reads [`FlipMeasures`] from a frame.
#[derive(Clone, Copy, Debug)]
pub struct FlipReadback {
    liquid: LiquidReadback,
    excess: Readback<Vec4>,
    readings: Readback<f32>,
    cell_volume: f32,
}

impl FlipReadback {
    /// The measures in `frame`.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn read(&self, frame: &Frame) -> Result<FlipMeasures> {
        let liquid = self.liquid.read(frame)?;
        let volume =
            liquid.rest_volume - self.cell_volume * frame.get(self.excess)?[0].element_sum();
        Ok(FlipMeasures { liquid, volume })
    }

    /// The pressure at each probe in the last substep, in Pa over the air's.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn pressures<'f>(&self, frame: &Frame<'f>) -> Result<&'f [f32]> {
        frame.get(self.readings)
    }

    /// The read-back of its particles, which has the height probes too.
    pub fn liquid(&self) -> LiquidReadback {
        self.liquid
    }
}

impl Flip {
    /// Appends the passes that measure the liquid.
    pub fn measure(&self, g: &mut Graph) -> FlipReadback {
        g.scope("measure", |g| FlipReadback {
            liquid: self.liquid.measure(g),
            excess: g.readback(self.excess),
            readings: g.readback(self.liquid.probes.readings),
            cell_volume: self.grid.cell_size().powi(3),
        })
    }

    /// Appends passes that find the last substep's pressure at each particle, in Pa over the air's.
    /// Returns a transient with room for all that there can be.
    pub fn particle_pressures(&self, g: &mut Graph) -> Buffer<f32> {
        let (level_set, positions) = (self.level_set(g), self.liquid.positions());
        let pressures = zeros(g, "particle pressures", positions.len());
        let probe = self.probing(g, "flip/probe", level_set);
        self.liquid.over_particles(probe.read("probes", positions).write("readings", pressures));
        pressures
    }

    pub(in crate::liquid) fn load_colliders(&self, g: &mut Graph, loads: Wrenches) {
        self.grid.over_slots(
            loads
                .bind(self.grid.bind(self.liquid.pass_by_solids(g, kernel("loads/of_cells"))))
                .read("solids", self.solids.fields.samples)
                .read("subcells", self.solids.subcells)
                .read("openings", self.solids.fields.openings)
                .read("pressures", self.pressures)
                .constant("density", self.liquid.settings.density),
        );
    }

    /// A pass of the built-in kernel at `path`, which includes `probe.glsl`.
    pub(super) fn probing<'g>(
        &self,
        g: &'g mut Graph,
        path: &'static str,
        level_set: LevelSet,
    ) -> PassBuilder<'g> {
        (self.bind_surface(self.grid.pass(g, &kernel(path)), level_set))
            .read("clock", self.liquid.clock.state)
            .read("pressures", self.pressures)
            .constant("density", self.liquid.settings.density)
    }
}
