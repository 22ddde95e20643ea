//! What SPH adds to the measures of a liquid.

use passflow_core::Result;
use passflow_graph::{Frame, Graph, PassBuilder, Readback};
use passflow_shaders::kernel;

use super::pressure::signed;
use super::{Neighbourhood, Sph};
use crate::liquid::{LiquidMeasures, LiquidReadback};
use crate::loads::Wrenches;
use crate::ops::{max_term, sum_terms};

/// The state of an [`Sph`] after a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SphMeasures {
    /// Those of its particles.
    pub liquid: LiquidMeasures,
    /// Their mean compression in the last substep. With negative pressure, expansion counts too.
    pub mean_density_error: f32,
    /// The same of the worst one.
    pub largest_density_error: f32,
    /// How many times a particle has got through a wall or deep into a collider, and been put back.
    pub escaped: u32,
}

/// Reads [`SphMeasures`] from a frame.
#[derive(Clone, Copy, Debug)]
pub struct SphReadback {
    liquid: LiquidReadback,
    total_error: Readback<f32>,
    largest_error: Readback<f32>,
    escaped: Readback<u32>,
    readings: Readback<f32>,
}

impl SphReadback {
    /// The measures in `frame`.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn read(&self, frame: &Frame) -> Result<SphMeasures> {
        let liquid = self.liquid.read(frame)?;
        Ok(SphMeasures {
            mean_density_error: frame.get(self.total_error)?[0] / liquid.particles.max(1) as f32,
            largest_density_error: frame.get(self.largest_error)?[0],
            escaped: frame.get(self.escaped)?[0],
            liquid,
        })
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

impl Sph {
    /// Appends the passes that measure the liquid.
    pub fn measure(&self, g: &mut Graph) -> SphReadback {
        g.scope("measure", |g| {
            let (errors, len) =
                (signed("sph/errors", self.settings.negative_pressure), self.compressions.len());
            let total = sum_terms(g, errors.clone(), len, |pass| self.bind_errors(pass));
            let largest =
                max_term(g, errors.define("GREATEST", "1"), len, |pass| self.bind_errors(pass));
            SphReadback {
                liquid: self.liquid.measure(g),
                total_error: g.readback(total),
                largest_error: g.readback(largest),
                escaped: g.readback(self.escaped),
                readings: g.readback(self.liquid.probes.readings),
            }
        })
    }

    pub(in crate::liquid) fn collider_loads(&self) -> Wrenches {
        self.neighbours.collider_loads
    }

    fn bind_errors<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("compressions", self.compressions).read("count", self.liquid.count)
    }

    /// A pass of the built-in kernel at `path`, which includes `probe.glsl`.
    pub(super) fn probing<'g>(
        &self,
        g: &'g mut Graph,
        path: &'static str,
        around: &Neighbourhood,
    ) -> PassBuilder<'g> {
        (around.bind(g.pass(&kernel(path))))
            .read("clock", self.liquid.clock.state)
            .read("pressures", self.pressures)
            .constant("density", self.liquid.settings.density)
    }
}
