//! A coarse-grid correction, by which a stack with any contact graph tips as one body.
//!
//! Local solves hardly move a tall stack along its rigid modes, and shock propagation damps those. Between each
//! two layers of an island is an *interface*. All that is above one is taken as a single body, and solved exactly on the
//! interface's points. The island then takes the motion that gains most. Where the other solves have converged that is none.

use bytemuck::{Pod, Zeroable};
use glam::{IVec4, UVec4};
use passflow_core::element;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::records::Motion;
use super::{RigidBodies, Substep};
use crate::ops::zeros;

/// As in `solve_interfaces.comp`.
const LANES: usize = 32;
/// Up to this many interfaces may have a workgroup each.
const MOST_SHARED: usize = 512;

/// As in `stack.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Stack {
    depth: u32,
    first: u32,
    best: u32,
    blocked: u32,
}
element!(Stack { depth, first, best, blocked });

/// As in `layer.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Layer {
    bounds: [UVec4; 4],
    sums: [IVec4; 4],
    count: u32,
    head: u32,
    padding: [u32; 2],
}
element!(Layer { bounds, sums, count, head });

impl RigidBodies {
    pub(super) fn tip(&self, g: &mut Graph, substep: &Substep) {
        let (&Substep { bodies, motions, .. }, count) = (substep, self.count());
        let stacks = zeros::<Stack>(g, "stacks", count);
        let (slots, layers) = (zeros::<u32>(g, "slots", 1), zeros::<Layer>(g, "layers", count));
        let next = zeros::<u32>(g, "next", count);
        let changes = g.transient::<Motion>("changes", count);

        (self.layered(g, "rigid/tipping/find_depths", substep))
            .update("stacks", stacks)
            .over(count);
        g.pass(&kernel("rigid/tipping/allot"))
            .update("stacks", stacks)
            .update("count", slots)
            .over(count);
        for has_ranges in [0_u32, 1] {
            (self.layered(g, "rigid/tipping/sum_layers", substep))
                .read("clock", self.clock.state)
                .read("stacks", stacks)
                .read("bodies", bodies)
                .read("motions", motions)
                .read("unhindered", substep.unhindered)
                .update("layers", layers)
                .update("next", next)
                .constant("has_ranges", has_ranges)
                .over(count);
        }
        (self.at_interfaces(g, "rigid/tipping/solve_interfaces", substep))
            .read("clock", self.clock.state)
            .read("layers", layers)
            .read("next", next)
            .update("stacks", stacks)
            .write("changes", changes)
            .read("slot_count", slots)
            .over_groups(count.div_ceil(LANES).max(count.min(MOST_SHARED)));
        (self.at_interfaces(g, "rigid/tipping/check_interfaces", substep))
            .read("changes", changes)
            .read("layers", layers)
            .update("stacks", stacks)
            .over(count);
        (self.layered(g, "rigid/tipping/tip", substep))
            .read("bodies", bodies)
            .read("stacks", stacks)
            .read("changes", changes)
            .update("motions", motions)
            .update("velocity_residuals", self.velocity_residuals)
            .over(count);
    }

    fn layered<'g>(
        &self,
        g: &'g mut Graph,
        path: &'static str,
        substep: &Substep,
    ) -> PassBuilder<'g> {
        g.pass(&kernel(path)).read("roots", substep.islands.roots).read("heights", self.heights)
    }

    /// A pass of a kernel that includes `interface.glsl`.
    fn at_interfaces<'g>(
        &self,
        g: &'g mut Graph,
        path: &'static str,
        substep: &Substep,
    ) -> PassBuilder<'g> {
        (self.history.bind(self.layered(g, path, substep)))
            .read("bodies", substep.bodies)
            .read("manifolds", substep.manifolds)
            .read("motions", substep.motions)
    }
}
