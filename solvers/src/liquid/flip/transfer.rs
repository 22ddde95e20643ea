//! Between the particles and the grid.

use std::f32::consts::PI;

use glam::Vec4;
use passflow_core::{Buffer, Kernel};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{Flip, FlipMethod, LevelSet};
use crate::ops::zeros;

/// What a particle keeps from solids, in spacings: a little less than it starts from a wall.
pub(super) const CLEARANCE: f32 = 0.45;

/// What the particles give each slot's three faces, in transients.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Faces {
    /// The velocity through each, in m/s. `w` is 1, 2 and 4 summed for those that are known.
    pub velocities: Buffer<Vec4>,
    /// The mass at each, in kg.
    pub masses: Buffer<Vec4>,
}

impl Flip {
    /// P2G: spreads each particle's mass and momentum trilinearly, and sums them in fixed point.
    /// Particles that share their faces are summed first, which spares most atomic additions.
    pub fn particles_to_grid(&self, g: &mut Graph) -> Faces {
        let Self { grid, liquid, .. } = self;
        g.scope("p2g", |g| {
            // Whole vectors are cleared faster.
            let slots = grid.slots().next_multiple_of(4);
            let [volumes, momenta] =
                ["volumes", "momenta"].map(|it| zeros::<[i32; 3]>(g, it, slots));
            let top_speed = liquid.top_speed(g);
            let heads = zeros::<u32>(g, "heads", slots);
            let links = g.transient::<u32>("links", liquid.positions.len());
            liquid.over_particles(
                (grid.pass(g, &kernel("flip/bin")).read("positions", liquid.positions))
                    .update("heads", heads)
                    .write("links", links),
            );
            // A particle of up to an eighth of a cell is 2¹⁷ steps, which leaves room for its gradient.
            let eighths = (2.0 * liquid.spacing / grid.cell_size()).powi(3).round() as u32;
            let unit = eighths.next_power_of_two() as i32;
            let kernel = self.transfer_kernel("flip/scatter").specialize("UNIT", unit);
            let mut scatter = grid.pass(g, &kernel);
            if let Some(gradients) = self.gradients {
                scatter = scatter.read("gradients", gradients);
            }
            grid.over_slots(
                scatter
                    .read("heads", heads)
                    .read("links", links)
                    .read("positions", liquid.positions)
                    .read("velocities", liquid.velocities)
                    .read("top_speed", top_speed)
                    .accumulate("volumes", volumes)
                    .accumulate("momenta", momenta),
            );
            let faces = Faces {
                velocities: grid.field(g, "face velocities"),
                masses: grid.field(g, "face masses"),
            };
            grid.for_each_slot(g, "flip/normalise", |pass| {
                pass.read("volumes", volumes)
                    .read("momenta", momenta)
                    .read("top_speed", top_speed)
                    .write("velocities", faces.velocities)
            });
            // In a pass of its own, which is culled unless a user wants them.
            grid.for_each_slot(g, "flip/face_masses", |pass| {
                pass.read("volumes", volumes)
                    .write("masses", faces.masses)
                    .constant("cell_mass", self.cell_mass())
            });
            faces
        })
    }

    /// G2P: gives the particles their velocities, from the grid's `before` and `after` its forces.
    /// Given a `level_set`, those above its surface take `before` and gravity.
    pub fn grid_to_particles(
        &self,
        g: &mut Graph,
        before: Buffer<Vec4>,
        after: Buffer<Vec4>,
        level_set: impl Into<Option<LevelSet>>,
    ) {
        let Self { grid, liquid, .. } = self;
        grid.expect(g, "g2p", "before", before);
        grid.expect(g, "g2p", "after", after);
        let kernel = self.transfer_kernel("flip/gather");
        let level_set = level_set.into();
        let gather = match level_set {
            Some(it) => grid
                .pass(g, &kernel.define("SPRAY", "1"))
                .read("distances", it.distances)
                .read("sides", it.sides),
            None => grid.pass(g, &kernel),
        };
        let gather =
            self.gradients.into_iter().fold(gather, |pass, it| pass.write("gradients", it));
        let is_flip = self.settings.method == FlipMethod::Flip;
        liquid.over_particles(
            gather
                .named("g2p")
                .read("phases", liquid.phases)
                .read("longest", liquid.longest_step)
                .read("clock", liquid.clock.state)
                .read("positions", liquid.positions)
                .read("before", before)
                .read("after", after)
                .update("velocities", liquid.velocities)
                .constant("flip_share", if is_flip { self.settings.flip_ratio } else { 0.0 })
                .constant("damping", liquid.settings.damping)
                .constant("blurring", self.blurring())
                .constant(
                    "cohesion",
                    self.settings.surface_tension * grid.cell_size() / self.cell_mass(),
                ),
        );
        level_set.into_iter().for_each(|it| self.separate(g, [before, after], it));
    }

    /// Moves the particles through the grid's `flow` by a second-order Runge-Kutta step, and keeps
    /// them out of solids. Those above the surface fly at their own velocity, and those beside a
    /// solid feel its drag.
    pub fn advect(&self, g: &mut Graph, flow: Buffer<Vec4>, level_set: LevelSet) {
        let Self { grid, liquid, solids, .. } = self;
        grid.expect(g, "advect", "flow", flow);
        let kernel = self.kernel_by_colliders("flip/advect");
        let advect = match liquid.meets_colliders() {
            true => (grid.bind(liquid.pass_by_solids(g, kernel)))
                .read("solids", solids.fields.samples)
                .read("thin", solids.fields.thin)
                .read("solid_speed", solids.speed),
            false => grid.pass(g, &kernel).read("clock", liquid.clock.state),
        };
        liquid.over_particles(
            advect
                .read("sides", level_set.sides)
                .read("distances", level_set.distances)
                .read("flow", flow)
                .update("positions", liquid.positions)
                .update("velocities", liquid.velocities)
                .constant("spacing", liquid.spacing)
                .constant("clearance", CLEARANCE * liquid.spacing)
                .constant("drag", liquid.settings.wall_drag),
        );
    }

    /// The rate at which viscosity evens out what is too fine for the grid, in 1/s.
    pub(super) fn blurring(&self) -> f32 {
        self.liquid.settings.kinematic_viscosity() * (PI / self.grid.cell_size()).powi(2)
    }

    fn transfer_kernel(&self, path: &'static str) -> Kernel {
        if self.gradients.is_some() { kernel(path).define("AFFINE", "1") } else { kernel(path) }
    }
}
