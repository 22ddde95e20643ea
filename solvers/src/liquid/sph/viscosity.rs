//! An implicit step of viscosity, for a liquid so thick that explicit ones would shorten its substeps.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{Neighbourhood, Sph};
use crate::linear::{Stop, conjugate_gradients};
use crate::liquid::divided;
use crate::ops::{axpy, fill, zeros};

const TOLERANCE: f32 = 1e-3;

impl Sph {
    /// The kinematic viscosity over the spacing squared, in 1/s.
    pub(super) fn diffusion(&self) -> f32 {
        self.liquid.settings.kinematic_viscosity() / self.liquid.spacing.powi(2)
    }

    /// Adds viscosity to all the other `accelerations`.
    pub(super) fn diffuse(
        &self,
        g: &mut Graph,
        around: &Neighbourhood,
        accelerations: Buffer<Vec4>,
    ) {
        g.scope("viscosity", |g| {
            let (len, clock) = (accelerations.len(), self.liquid.clock.state);
            let (force, diagonal) = (zeros(g, "force", len), g.transient::<Vec4>("diagonal", len));
            fill(g, diagonal.cast(), 1.0_f32);
            around.over_particles(
                g.pass(&kernel("sph/diffuse").define("STARTS", "1"))
                    .read("clock", clock)
                    .read("phases", self.liquid.phases)
                    .read("x", accelerations)
                    .read("motions", around.motions)
                    .update("result", force)
                    .update("diagonal", diagonal)
                    .constant("diffusion", self.diffusion()),
            );
            let multiply = |g: &mut Graph, x| {
                let product = zeros(g, "product", len);
                around.over_particles(
                    g.pass(&kernel("sph/diffuse"))
                        .read("clock", clock)
                        .read("phases", self.liquid.phases)
                        .read("x", x)
                        .update("result", product)
                        .constant("diffusion", self.diffusion()),
                );
                product
            };
            let stop = Stop::at_residual(TOLERANCE, self.settings.iterations);
            let change =
                conjugate_gradients(g, force, stop, multiply, |g, it| divided(g, it, diagonal));
            axpy(g, 1.0, change.x, accelerations);
        });
    }
}
