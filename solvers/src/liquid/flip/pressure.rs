//! What keeps the liquid's volume: the pressure on its velocities, and the same on its positions.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop, PassBuilder};

use super::coupled::Cuts;
use super::{Flip, LevelSet};
use crate::linear::{GridPoisson, Stop};
use crate::ops::{copy, sum, zero, zeros};

/// What the density projection leaves, the next substep's takes up.
const DENSITY_ITERATIONS: usize = 2;
/// The share of the hydrostatic pressure that the liquid's trace of compressibility may take.
const GIVE: f32 = 1e-3;

/// The pressure's equations in one substep, in transients: a free surface by the ghost-fluid method,
/// and faces that solids partly close.
#[derive(Clone, Debug)]
pub struct Pressure {
    poisson: GridPoisson,
    pub(super) level_set: LevelSet,
    /// As in `assemble.comp`.
    pub(super) mobilities: Buffer<Vec4>,
}

impl Flip {
    /// Builds the pressure's equations on every level, and starts the [`pressures`](Self::pressures)
    /// from zero.
    pub fn pressure(&self, g: &mut Graph, level_set: LevelSet) -> Pressure {
        g.scope("equations", |g| {
            zero(g, self.pressures);
            let mobilities = self.grid.field(g, "mobilities");
            let cells = self.grid.cells();
            let poisson = GridPoisson::assembled(g, cells, |g, couplings| {
                self.grid.for_each_slot(g, "flip/assemble", |pass| {
                    (self.bind_surface(pass, level_set))
                        .read("blend", level_set.blend)
                        .write("mobilities", mobilities)
                        .write("couplings", couplings)
                        .constant("give", GIVE / (cells.max_element() as f32).powi(2))
                });
            });
            Pressure { poisson, level_set, mobilities }
        })
    }

    /// Makes `velocities` free of divergence, by conjugate gradients with a multigrid cycle.
    /// Afterwards only the open faces beside liquid are known, and in a viscous one their neighbours.
    pub fn project(&self, g: &mut Graph, pressure: &Pressure, velocities: Buffer<Vec4>) -> Loop {
        self.project_among(g, pressure, velocities, None)
    }

    /// The same, together with the motion of the solids in the `cuts`.
    pub(super) fn project_among(
        &self,
        g: &mut Graph,
        pressure: &Pressure,
        velocities: Buffer<Vec4>,
        cuts: Option<&Cuts>,
    ) -> Loop {
        g.scope("pressure", |g| {
            self.grid.expect(g, "project", "velocities", velocities);
            let inflow = pressure.poisson.vector(g, "inflow");
            self.grid.for_each_slot(g, "flip/inflow", |pass| {
                (self.bind_surface(pass, pressure.level_set))
                    .read("velocities", velocities)
                    .read("solid_flow", self.solids.fields.flow)
                    .write("inflow", inflow)
            });
            let solution = match cuts {
                Some(cuts) => cuts.solve(g, &pressure.poisson, inflow, self.stop()),
                None => pressure.poisson.solve_in_blocks(g, inflow, self.stop()),
            };
            // Extending the velocities themselves would keep a thin thread from bending.
            let changes = self.liquid.is_viscous().then(|| zeros(g, "changes", velocities.len()));
            self.grid.for_each_slot(g, "flip/push", |pass| {
                pass.read("mobilities", pressure.mobilities)
                    .read("clock", self.liquid.clock.state)
                    .read("potential", solution.x.cast::<f32>())
                    .update("velocities", changes.unwrap_or(velocities))
                    .update("pressures", self.pressures)
                    .constant("density", self.liquid.settings.density)
            });
            if let Some(changes) = changes {
                let changes = self.extend(g, changes, pressure.level_set, 1);
                self.grid.for_each_slot(g, "flip/add_extended", |pass| {
                    pass.read("changes", changes).update("velocities", velocities)
                });
            }
            solution.iterations
        })
    }

    /// Returns the flow that the particles are to move by: `velocities`, and what brings each cell
    /// back to as much of their volume as it has room for. Their own velocities do not take that up.
    ///
    /// If the settings turn it off, this only measures the volume and returns `velocities`.
    pub fn conserve_volume(
        &self,
        g: &mut Graph,
        pressure: &Pressure,
        velocities: Buffer<Vec4>,
    ) -> Buffer<Vec4> {
        g.scope("density", |g| {
            self.grid.expect(g, "conserve_volume", "velocities", velocities);
            let (level_set, excess) = (pressure.level_set, pressure.poisson.vector(g, "excess"));
            self.grid.for_each_slot(g, "flip/excess", |pass| {
                self.bind_surface(pass, level_set)
                    .read("filled", level_set.filled)
                    .read("clock", self.liquid.clock.state)
                    .read("pressures", self.pressures)
                    .write("excess", excess)
                    .constant("density", self.liquid.settings.density)
            });
            let total = sum(g, excess.cast::<Vec4>());
            copy(g, total, self.excess);
            if !self.settings.conserve_volume {
                return velocities;
            }
            let potential =
                pressure.poisson.solve_in_blocks(g, excess, Stop::after(DENSITY_ITERATIONS)).x;
            let flow = self.grid.field(g, "flow");
            self.grid.for_each_slot(g, "flip/spread", |pass| {
                pass.read("mobilities", pressure.mobilities)
                    .read("clock", self.liquid.clock.state)
                    .read("potential", potential.cast::<f32>())
                    .read("velocities", velocities)
                    .write("flow", flow)
            });
            flow
        })
    }

    pub(super) fn stop(&self) -> Stop {
        Stop::at_residual(self.settings.tolerance, self.settings.iterations)
    }

    /// Binds the blocks of `surface.glsl`.
    pub(super) fn bind_surface<'g>(
        &self,
        pass: PassBuilder<'g>,
        level_set: LevelSet,
    ) -> PassBuilder<'g> {
        pass.read("openings", level_set.openings).read("distances", level_set.distances)
    }
}
