//! The walls and the colliders, as the grid sees them.

use glam::Vec4;
use passflow_core::{Buffer, Kernel, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::MacGrid;
use crate::environment::Travel;
use crate::liquid::Liquid;

pub(super) struct Solids {
    /// As in `sample_solids.comp`.
    pub samples: Buffer<Vec4>,
    /// These two are as in `open_faces.comp`.
    pub openings: Buffer<Vec4>,
    pub flow: Buffer<Vec4>,
    /// One element: the top speed of any collider's surface in the domain, in m/s.
    pub speed: Buffer<f32>,
    /// The colliders' travels when they were last sampled.
    sampled: Buffer<Travel>,
}

impl Solids {
    pub fn new(store: &mut Store, grid: &MacGrid, colliders: usize) -> Self {
        Self {
            samples: store.zeroed("solids", grid.slots()),
            openings: store.zeroed("openings", grid.slots()),
            flow: store.zeroed("solid flow", grid.slots()),
            speed: store.zeroed("solid speed", 1),
            sampled: store.zeroed("sampled travels", colliders),
        }
    }

    /// They are sampled afresh in the next substep.
    pub fn set_colliders(&mut self, store: &mut Store, colliders: usize) -> Result<()> {
        store.free(self.sampled)?;
        self.sampled = store.zeroed("sampled travels", colliders);
        store.write(self.speed, &[0.0])
    }

    pub fn has_colliders(&self) -> bool {
        !self.sampled.is_empty()
    }

    /// The built-in kernel at `path`, with `COLLIDERS` defined if there are any.
    pub fn kernel(&self, path: &'static str) -> Kernel {
        if self.has_colliders() { kernel(path).define("COLLIDERS", "1") } else { kernel(path) }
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
            let sample = grid.bind(liquid.pass_by_solids(g, kernel("flip/sample_solids")));
            grid.over_slots(sample.write("solids", self.samples).accumulate("speed", speed));
            open_faces(g, grid, [self.samples, self.openings, self.flow]);
        });
    }
}

/// Finds the `openings` and the `flow` from the `samples`.
fn open_faces(g: &mut Graph, grid: &MacGrid, [samples, openings, flow]: [Buffer<Vec4>; 3]) {
    grid.for_each_slot(g, "flip/open_faces", |pass| {
        pass.read("solids", samples).write("openings", openings).write("solid_flow", flow)
    });
}

/// Makes the `velocities` slip along solids on the faces that those close.
pub(super) fn constrain(
    g: &mut Graph,
    grid: &MacGrid,
    kernel: &Kernel,
    [samples, openings, flow]: [Buffer<Vec4>; 3],
    velocities: Buffer<Vec4>,
) {
    let pass = grid.pass(g, kernel).update("velocities", velocities);
    grid.over_slots(
        pass.read("openings", openings).read("solids", samples).read("solid_flow", flow),
    );
}
