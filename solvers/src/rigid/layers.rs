//! The layers of the stacks, by breadth-first search from the colliders, and sweeps through them.

use glam::UVec2;
use passflow_core::{Buffer, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::copies::{Partitions, pass_among};
use super::{RigidBodies, Substep};
use crate::ops::{zero, zeros};

/// The layers that a sweep visits between two tests of whether any are left.
const STRIDE: usize = 8;
const STRIDE_OF_ONE_GROUP: usize = 16;

/// Each is described in `climb.glsl`.
#[derive(Clone, Copy)]
pub(super) struct Layers {
    layers: Buffer<UVec2>,
    stacked: Buffer<u32>,
    depth: Buffer<u32>,
    partitions: Partitions,
}

impl Layers {
    pub fn new(g: &mut Graph, partitions: Partitions) -> Self {
        let bodies = partitions.count * partitions.size;
        Self {
            partitions,
            layers: zeros(g, "layers", bodies),
            stacked: zeros(g, "stacked", bodies),
            depth: zeros(g, "layer count", 1),
        }
    }

    pub fn read<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("layers", self.layers).read("stacked", self.stacked).read("depth", self.depth)
    }

    fn update<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.update("layers", self.layers)
            .update("stacked", self.stacked)
            .update("depth", self.depth)
    }

    /// Runs a kernel that includes `sweep.glsl` through all the layers.
    pub fn sweep(
        &self,
        g: &mut Graph,
        visit: &Kernel,
        iterations: usize,
        bind: impl Fn(PassBuilder) -> PassBuilder,
    ) {
        // Most layers hold a small part of the bodies, and an invocation can take several.
        let bodies = self.partitions.size;
        let lanes = bodies.min(1024).max(bodies / 16);
        let (passed, goes_on) =
            (zeros::<u32>(g, "layers passed", 1), g.transient::<u32>("goes on", 1));
        let is_small = self.partitions.are_small();
        let stride = bodies.min(if is_small { STRIDE_OF_ONE_GROUP } else { STRIDE });
        let visit = if is_small { visit.clone().define("ONE_GROUP", "1") } else { visit.clone() };
        g.repeat_until(visit.name(), bodies.div_ceil(stride), |g| {
            for ahead in if is_small { stride..stride + 1 } else { 0..stride } {
                let pass = bind(g.pass(&visit))
                    .read("passed", passed)
                    .constant("ahead", ahead as u32)
                    .constant("iterations", iterations as u32)
                    .constant("stretch", bodies as u32);
                if is_small { pass.over_groups(self.partitions.count) } else { pass.over(lanes) }
            }
            g.pass(&kernel("rigid/pass_layers"))
                .read("depth", self.depth)
                .update("passed", passed)
                .write("goes_on", goes_on)
                .constant("stride", stride as u32)
                .over(1);
            goes_on.is_zero()
        });
    }
}

impl RigidBodies {
    pub(super) fn find_stacks(&self, g: &mut Graph, substep: &Substep) {
        if self.has_free_bodies() {
            self.find_heights(g, substep);
        }
        (self.history.bind(g.pass(&kernel("rigid/find_structures"))))
            .read("clock", self.clock.state)
            .read("bodies", substep.bodies)
            .read("motions", substep.motions)
            .read("velocities", self.velocities)
            .read("velocity_residuals", self.velocity_residuals)
            .read("manifolds", substep.manifolds)
            .read("heights", self.heights)
            .read("roots", substep.islands.roots)
            .read("carriers", substep.islands.carriers)
            .accumulate("structures", substep.structures)
            .over(self.count());
    }

    fn find_heights(&self, g: &mut Graph, substep: &Substep) {
        let &Substep { manifolds, count, layers, .. } = substep;
        zero(g, self.heights);
        (layers.update(pass_among(g, kernel("rigid/find_supports"), self.originals)))
            .read("clock", self.clock.state)
            .read("bodies", substep.bodies)
            .update("heights", self.heights)
            .update("manifolds", manifolds)
            .constant("partitions", self.partitions.count as u32)
            .over_count(count, manifolds.len());
        layers.sweep(g, &kernel("rigid/climb"), 0, |pass| {
            let pass = self.history.bind(layers.update(pass));
            pass.update("heights", self.heights).read("manifolds", manifolds)
        });
    }
}
