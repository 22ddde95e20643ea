//! Several liquids on one grid.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{Flip, LevelSet};
use crate::liquid::Liquid;
use crate::ops::{axpy, copy, zero};

impl Flip {
    /// The solver of a `liquid` that the `members` are mixed in, on the first one's grid.
    pub(in crate::liquid) fn of_mixture(
        members: &[&Self],
        liquid: &Liquid,
        gradients: Option<Buffer<[Vec4; 3]>>,
        excess: Buffer<Vec4>,
    ) -> Self {
        let tension = members.iter().map(|it| it.settings.surface_tension).fold(0.0, f32::max);
        let settings = members[0].settings.clone().surface_tension(tension);
        Self {
            liquid: liquid.with_colliders_of(&members[0].liquid),
            settings,
            gradients,
            excess,
            ..members[0].clone()
        }
    }

    /// Tells the `members` of its pressure, and shares out by how much it overfills its cells.
    pub(in crate::liquid) fn report_to(&self, g: &mut Graph, members: &[&Self]) {
        members[1..].iter().for_each(|it| copy(g, self.pressures, it.pressures));
        for Self { liquid, excess, .. } in members {
            zero(g, *excess);
            axpy(
                g,
                liquid.positions.len() as f32 / self.liquid.positions.len() as f32,
                self.excess,
                *excess,
            );
        }
    }

    /// Lets the particles of a mixture rise or sink, under the pressure that has changed these velocities.
    pub(super) fn separate(
        &self,
        g: &mut Graph,
        [before, after]: [Buffer<Vec4>; 2],
        level_set: LevelSet,
    ) {
        let Self { grid, liquid, .. } = self;
        let densities = liquid.members.iter().map(|it| it.liquid.settings.density);
        let contrast = densities.fold(0.0, f32::max) / liquid.settings.density - 1.0;
        if contrast > 0.0 {
            liquid.over_particles(
                (grid.pass(g, &kernel("flip/separate")).read("clock", liquid.clock.state))
                    .read("phases", liquid.phases)
                    .read("blend", level_set.blend)
                    .read("before", before)
                    .read("after", after)
                    .update("positions", liquid.positions)
                    .constant("spacing", liquid.spacing)
                    .constant("contrast", contrast)
                    .constant("viscosity", liquid.settings.kinematic_viscosity()),
            );
        }
    }
}
