//! The walls and the colliders, as the grid sees them.

use glam::{UVec2, Vec4};
use passflow_core::{Buffer, Kernel, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{Flip, MacGrid};
use crate::environment::Travel;
use crate::liquid::Liquid;
use crate::ops::zeros;

/// Some solids on the grid.
#[derive(Clone, Copy)]
pub(super) struct SolidFields {
    /// These two are as in `sample_solids.comp`.
    pub samples: Buffer<Vec4>,
    pub thin: Buffer<Vec4>,
    /// These two are as in `open_faces.comp`.
    pub openings: Buffer<Vec4>,
    pub flow: Buffer<Vec4>,
}

#[derive(Clone, Copy)]
pub(super) struct Solids {
    pub fields: SolidFields,
    /// As in `sample_solids.comp`.
    pub subcells: Buffer<UVec2>,
    /// One element: the top speed of any collider's surface in the domain, in m/s.
    pub speed: Buffer<f32>,
    /// The colliders' travels when they were last sampled.
    sampled: Buffer<Travel>,
}

impl Solids {
    pub fn new(store: &mut Store, grid: &MacGrid, liquid: &Liquid) -> Self {
        let thin_slots = if liquid.has_thin_colliders() { grid.slots() } else { 0 };
        Self {
            fields: SolidFields {
                samples: store.zeroed("solids", grid.slots()),
                thin: store.zeroed("thin solids", thin_slots),
                openings: store.zeroed("openings", grid.slots()),
                flow: store.zeroed("solid flow", grid.slots()),
            },
            subcells: store.zeroed("subcells", grid.slots()),
            speed: store.zeroed("solid speed", 1),
            sampled: store.zeroed("sampled travels", liquid.thicknesses.len()),
        }
    }

    /// Follows a change to the `grid` or to the colliders, which are sampled afresh in the next substep.
    pub fn set_colliders(
        &mut self,
        store: &mut Store,
        grid: &MacGrid,
        liquid: &Liquid,
    ) -> Result<()> {
        let SolidFields { samples, thin, openings, flow } = self.fields;
        [samples, thin, openings, flow].into_iter().try_for_each(|it| store.free(it))?;
        store.free(self.subcells).and(store.free(self.speed)).and(store.free(self.sampled))?;
        *self = Self::new(store, grid, liquid);
        Ok(())
    }

    /// Samples them for the next substep, unless nothing has moved.
    pub fn refresh(&self, g: &mut Graph, grid: &MacGrid, liquid: &Liquid) {
        let (is_stale, speed) = (g.transient::<u32>("is stale", 1), self.speed.cast::<u32>());
        g.pass(&kernel("flip/check_solids"))
            .param("travels", liquid.environment.colliders.travels.param)
            .update("sampled", self.sampled)
            .update("speed", speed)
            .write("is_stale", is_stale)
            .over(1);
        g.when("solids", is_stale.is_nonzero(), |g| {
            let (SolidFields { samples, thin, openings, flow }, taken) =
                (self.fields, none_taken(g, grid));
            grid.over_slots(
                (grid.bind(liquid.pass_by_solids(g, kernel("flip/sample_solids"))))
                    .write("solids", samples)
                    .write("thin", thin)
                    .write("subcells", self.subcells)
                    .accumulate("taken", taken)
                    .accumulate("speed", speed),
            );
            grid.for_each_slot(g, "flip/open_faces", |pass| {
                pass.read("solids", samples)
                    .read("taken", taken)
                    .write("openings", openings)
                    .write("solid_flow", flow)
            });
        });
    }
}

/// As in `taken.glsl`.
pub(super) fn none_taken(g: &mut Graph, grid: &MacGrid) -> Buffer<[i32; 3]> {
    // Whole vectors are cleared faster.
    zeros(g, "taken", grid.slots().next_multiple_of(4))
}

impl Flip {
    /// Makes the `velocities` slip along solids on the faces that those close.
    pub(super) fn constrain_by(
        &self,
        g: &mut Graph,
        kernel: &Kernel,
        SolidFields { samples, thin, openings, flow }: SolidFields,
        velocities: Buffer<Vec4>,
    ) {
        self.grid.over_slots(
            (self.grid.pass(g, kernel).update("velocities", velocities))
                .read("step", self.liquid.time_step())
                .read("openings", openings)
                .read("solids", samples)
                .read("thin", thin)
                .read("solid_flow", flow)
                .constant("blurring", self.blurring()),
        );
    }
}
