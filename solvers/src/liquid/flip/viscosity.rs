//! Viscosity, by an implicit step on the whole stress, so that it does not brake a rigid motion.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};

use super::{Flip, LevelSet};
use crate::linear::conjugate_gradients;
use crate::ops::axpy;

impl Flip {
    /// Applies viscosity to `velocities`, which [`project`](Self::project) has marked. They stick to
    /// solids. Project them again afterwards.
    pub fn diffuse(&self, g: &mut Graph, velocities: Buffer<Vec4>, level_set: LevelSet) -> Loop {
        let Self { grid, liquid, .. } = self;
        g.scope("viscosity", |g| {
            grid.expect(g, "diffuse", "velocities", velocities);
            let [weights, start] = ["weights", "start"].map(|it| grid.field::<Vec4>(g, it));
            grid.for_each_slot(g, "flip/viscous_weights", |pass| {
                (self.bind_surface(pass, level_set))
                    .read("clock", liquid.clock.state)
                    .read("velocities", velocities)
                    .read("solid_flow", self.solids.fields.flow)
                    .write("weights", weights)
                    .write("start", start)
                    .constant("viscosity", liquid.settings.kinematic_viscosity())
            });
            let combine = |g: &mut Graph, x: Buffer<Vec4>, inertia: f32, sense: f32| {
                let [stretches, shears, result] =
                    ["stretches", "shears", "result"].map(|it| grid.field(g, it));
                grid.for_each_slot(g, "flip/viscous_stress", |pass| {
                    pass.read("weights", weights)
                        .read("x", x)
                        .write("stretches", stretches)
                        .write("shears", shears)
                });
                grid.for_each_slot(g, "flip/viscous_force", |pass| {
                    pass.read("velocities", velocities)
                        .read("stretches", stretches)
                        .read("shears", shears)
                        .read("x", x)
                        .write("result", result)
                        .constant("inertia", inertia)
                        .constant("sense", sense)
                });
                result
            };
            let force = combine(g, start, 0.0, 1.0);
            let change = conjugate_gradients(
                g,
                force,
                self.stop(),
                |g, x| combine(g, x, 1.0, -1.0),
                |_, residual| residual,
            );
            axpy(g, 1.0, change.x, velocities);
            change.iterations
        })
    }
}
