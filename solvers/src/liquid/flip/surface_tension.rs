//! Surface tension, as a jump in the pressure at the ghost-fluid method's surface (Kang et al. 2000).

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::Graph;

use super::{Flip, Pressure};

impl Flip {
    /// Whether its surface holds energy.
    #[doc(hidden)]
    pub fn is_cohesive(&self) -> bool {
        self.settings.surface_tension > 0.0
    }

    /// Gives the `velocities` at the surface the push of its curvature, if the liquid has any surface tension.
    pub fn add_surface_tension(
        &self,
        g: &mut Graph,
        pressure: &Pressure,
        velocities: Buffer<Vec4>,
    ) {
        let Self { grid, liquid, settings, .. } = self;
        if settings.surface_tension == 0.0 {
            return;
        }
        g.scope("surface tension", |g| {
            grid.expect(g, "add_surface_tension", "velocities", velocities);
            let (level_set, fullness) = (pressure.level_set, grid.field::<f32>(g, "fullness"));
            grid.for_each_slot(g, "flip/blur", |pass| {
                (self.bind_surface(pass, level_set))
                    .read("filled", level_set.filled)
                    .write("fullness", fullness)
            });
            grid.for_each_slot(g, "flip/tension", |pass| {
                pass.read("clock", liquid.clock.state)
                    .read("distances", level_set.distances)
                    .read("fullness", fullness)
                    .read("mobilities", pressure.mobilities)
                    .update("velocities", velocities)
                    .constant("tension", settings.surface_tension / liquid.settings.density)
            });
        });
    }
}
