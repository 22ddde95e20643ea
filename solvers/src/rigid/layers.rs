//! The layers of the stacks, by breadth-first search from the colliders, and sweeps through them.

use glam::UVec2;
use passflow_core::{Buffer, Condition, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::copies::{Partitions, pass_among};
use super::{RigidBodies, Substep};
use crate::ops::{fill, zero, zeros};

/// The layers that a sweep visits between two tests of whether any are left.
const STRIDE: usize = 8;
const STRIDE_OF_ONE_GROUP: usize = 16;

fn stride_in(partitions: Partitions) -> usize {
    partitions.size.min(if partitions.are_small() { STRIDE_OF_ONE_GROUP } else { STRIDE })
}

/// Binds a sweep's own blocks.
type Bind<'a> = &'a dyn Fn(PassBuilder) -> PassBuilder;

/// A kernel that includes `sweep.glsl`, and what it needs.
#[derive(Clone, Copy)]
struct Visit<'a> {
    kernel: &'a Kernel,
    iterations: usize,
    bind: Bind<'a>,
}

/// The lists are described in `climb.glsl`.
#[derive(Clone, Copy)]
pub(super) struct Layers {
    layers: Buffer<UVec2>,
    stacked: Buffer<u32>,
    depth: Buffer<u32>,
    /// The layers that a sweep has passed at its start.
    none: Buffer<f32>,
    /// Those that the search had passed at its end, and whether a sweep takes more than one stride.
    climbed: Buffer<f32>,
    is_deep: Condition,
    partitions: Partitions,
}

impl Layers {
    pub fn new(g: &mut Graph, partitions: Partitions) -> Self {
        let bodies = partitions.count * partitions.size;
        let climbed = zeros::<f32>(g, "layers climbed", 1);
        Self {
            partitions,
            layers: zeros(g, "layers", bodies),
            stacked: zeros(g, "stacked", bodies),
            depth: zeros(g, "layer count", 1),
            none: zeros(g, "no layers", 1),
            climbed,
            is_deep: climbed.above(stride_in(partitions) as f32),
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

    /// Only as many as `unload.comp` asks for. Returns those, and what binds that kernel.
    pub fn lowest(self, g: &mut Graph) -> (Self, impl Fn(PassBuilder) -> PassBuilder + use<>) {
        let (depth, is_deep) = (zeros(g, "layers swept", 1), zeros::<u32>(g, "is deep", 1));
        (Self { depth, is_deep: is_deep.is_nonzero(), ..self }, move |pass| {
            let stride = stride_in(self.partitions) as u32;
            pass.update("depth", depth).accumulate("is_deep", is_deep).constant("stride", stride)
        })
    }

    /// Runs a kernel that includes `sweep.glsl` through all the layers. Most worlds have so few that they need no loop.
    pub fn sweep(&self, g: &mut Graph, kernel: &Kernel, iterations: usize, bind: Bind) {
        let (stride, visit) = (stride_in(self.partitions), Visit { kernel, iterations, bind });
        g.scope(kernel.name(), |g| self.take_stride(g, visit, self.none));
        if stride < self.partitions.size {
            g.when("deep", self.is_deep, |g| {
                let passed = g.transient("layers passed", 1);
                fill(g, passed, stride as f32);
                self.go_on(g, visit, passed);
            });
        }
    }

    /// Visits all the layers after those `passed`.
    fn go_on(&self, g: &mut Graph, visit: Visit, passed: Buffer<f32>) {
        let (stride, goes_on) = (stride_in(self.partitions), g.transient::<u32>("goes on", 1));
        g.repeat_until(visit.kernel.name(), self.partitions.size.div_ceil(stride), |g| {
            self.take_stride(g, visit, passed);
            g.pass(&kernel("rigid/pass_layers"))
                .read("depth", self.depth)
                .update("passed", passed)
                .write("goes_on", goes_on)
                .constant("stride", stride as u32)
                .over(1);
            goes_on.is_zero()
        });
    }

    fn take_stride(&self, g: &mut Graph, visit: Visit, passed: Buffer<f32>) {
        let Visit { kernel: visit, iterations, bind } = visit;
        // Most layers hold a small part of the bodies, and an invocation can take several.
        let (bodies, stride) = (self.partitions.size, stride_in(self.partitions));
        let lanes = bodies.min(1024).max(bodies / 16);
        let is_small = self.partitions.are_small();
        let visit = if is_small { visit.clone().define("ONE_GROUP", "1") } else { visit.clone() };
        for ahead in if is_small { stride..stride + 1 } else { 0..stride } {
            let pass = bind(g.pass(&visit))
                .read("passed", passed)
                .constant("ahead", ahead as u32)
                .constant("iterations", iterations as u32)
                .constant("stretch", bodies as u32);
            if is_small { pass.over_groups(self.partitions.count) } else { pass.over(lanes) }
        }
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
        let bind: Bind = &|pass| {
            let pass = self.history.bind(layers.update(pass));
            pass.update("heights", self.heights).read("manifolds", manifolds)
        };
        let climb = Visit { kernel: &kernel("rigid/climb"), iterations: 0, bind };
        layers.go_on(g, climb, layers.climbed);
    }
}
