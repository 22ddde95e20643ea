//! A coarse-grid correction, by which a stack with any contact graph tips as one body.
//!
//! Local solves hardly move a tall stack along its rigid modes, and shock propagation damps those. Between each
//! two layers of an island is a *joint*. All that is above one is taken as a single body, and solved exactly on the
//! joint's points. The island then takes the motion that gains most. Where the other solves have converged that is none.

use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use passflow_core::element;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::records::Motion;
use super::{RigidBodies, Substep};
use crate::ops::zeros;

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

impl RigidBodies {
    pub(super) fn tip(&self, g: &mut Graph, substep: &Substep) {
        let (&Substep { bodies, motions, islands, .. }, count) = (substep, self.count());
        let stacks = zeros::<Stack>(g, "stacks", count);
        let (slots, heads) = (zeros::<u32>(g, "slots", 1), zeros::<u32>(g, "heads", count));
        let (next, sums) = (g.transient::<u32>("next", count), g.transient::<Mat4>("sums", count));
        let changes = g.transient::<Motion>("changes", count);

        (self.layered(g, "rigid/tipping/find_depths", substep))
            .update("stacks", stacks)
            .over(count);
        g.pass(&kernel("rigid/tipping/allot"))
            .update("stacks", stacks)
            .update("count", slots)
            .over(count);
        (self.layered(g, "rigid/tipping/link", substep))
            .read("stacks", stacks)
            .update("heads", heads)
            .write("next", next)
            .over(count);
        g.pass(&kernel("rigid/tipping/sum_layers"))
            .read("clock", self.clock.state)
            .read("roots", islands.roots)
            .read("bodies", bodies)
            .read("motions", motions)
            .read("unhindered", substep.unhindered)
            .update("heads", heads)
            .update("next", next)
            .write("sums", sums)
            .over_count(slots, count);
        (self.at_joints(g, "rigid/tipping/solve_joints", substep))
            .read("clock", self.clock.state)
            .read("heads", heads)
            .read("next", next)
            .read("sums", sums)
            .update("stacks", stacks)
            .write("changes", changes)
            .over_count(slots, count);
        (self.at_joints(g, "rigid/tipping/check_joints", substep))
            .read("changes", changes)
            .read("sums", sums)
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

    /// A pass of a kernel that includes `joint.glsl`.
    fn at_joints<'g>(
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
