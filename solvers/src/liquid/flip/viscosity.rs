//! Viscosity, by an implicit step on the whole stress, so that it does not brake a rigid motion.

use glam::{Vec3, Vec4};
use passflow_core::{Buffer, element};
use passflow_graph::{Graph, Loop, PassBuilder};
use passflow_shaders::kernel;

use super::{Flip, LevelSet};
use crate::linear::conjugate_gradients;
use crate::liquid::divided;
use crate::ops::axpy;

/// As in `viscous_faces.glsl`.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct ViscousFaces {
    masses: Vec4,
    viscosities: Vec3,
    walls: u32,
    springs: Vec4,
    forces: Vec4,
}
element!(ViscousFaces { masses, viscosities, walls, springs, forces });

impl Flip {
    /// Applies viscosity to `velocities`, which have been [`project`](Self::project)ed. They stick to
    /// walls, colliders and nozzles. Project them again afterwards.
    pub fn diffuse(&self, g: &mut Graph, velocities: Buffer<Vec4>, level_set: LevelSet) -> Loop {
        let grid = &self.grid;
        g.scope("viscosity", |g| {
            grid.expect(g, "diffuse", "velocities", velocities);
            let faces = self.viscous_faces(g, velocities, level_set);
            let weights = grid.field::<[Vec4; 3]>(g, "weights");
            grid.for_each_slot(g, "flip/viscous_weights", |pass| {
                pass.read("faces", faces).write("weights", weights)
            });
            let sum_stresses =
                |g: &mut Graph, x, kernel, bind: &dyn Fn(PassBuilder) -> PassBuilder| {
                    let (stresses, result) =
                        (grid.field::<[Vec4; 3]>(g, "stresses"), grid.field(g, "result"));
                    grid.for_each_slot(g, "flip/viscous_stress", |pass| {
                        pass.read("weights", weights).read("x", x).write("stresses", stresses)
                    });
                    let pass =
                        bind(grid.pass(g, &kernel)).read("faces", faces).read("stresses", stresses);
                    grid.over_slots(pass.write("result", result));
                    result
                };
            let (diagonal, sum) = (grid.field(g, "diagonal"), || kernel("flip/viscous_force"));
            let force = sum_stresses(g, velocities, sum().define("STARTS", "1"), &|pass| {
                pass.read("weights", weights).write("diagonal", diagonal)
            });
            let change = conjugate_gradients(
                g,
                force,
                self.stop(),
                |g, x| sum_stresses(g, x, sum(), &|pass| pass.read("x", x)),
                |g, residual| divided(g, residual, diagonal),
            );
            axpy(g, 1.0, change.x, velocities);
            change.iterations
        })
    }

    fn viscous_faces(
        &self,
        g: &mut Graph,
        velocities: Buffer<Vec4>,
        level_set: LevelSet,
    ) -> Buffer<ViscousFaces> {
        let Self { grid, liquid, solids, .. } = self;
        let (masses, faces) = (self.particles_to_grid(g).masses, grid.field(g, "faces"));
        grid.for_each_slot(g, "flip/viscous_faces", |pass| {
            pass.read("clock", liquid.clock.state)
                .read("masses", masses)
                .read("blend", level_set.blend)
                .read("velocities", velocities)
                .read("openings", level_set.openings)
                .read("solids", solids.fields.samples)
                .read("thin", solids.fields.thin)
                .read("solid_flow", solids.fields.flow)
                .read("nozzles", liquid.sources.nozzles)
                .read("mouths", liquid.sources.mouths)
                .write("faces", faces)
                .constant("viscosity", liquid.settings.kinematic_viscosity())
                .constant("cell_mass", self.cell_mass())
        });
        faces
    }
}
