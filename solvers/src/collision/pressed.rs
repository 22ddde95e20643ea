//! The pairs that press at one moment, and the shifts that part them.

use glam::{IVec4, Vec4};
use passflow_core::{Buffer, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::Sweep;
use crate::environment::Clock;
use crate::ops::{zero, zeros};

/// As in `press.glsl`, where shifts split a node's mass among its pairs.
const CROWD_STEPS: f32 = 64.0;

/// As in `press.glsl`.
#[derive(Clone, Copy)]
pub(super) struct Pressed {
    indices: Buffer<u32>,
    pub count: Buffer<u32>,
    /// With a last element of zero, so that its scan ends with the total.
    pub crowds: Buffer<u32>,
}

/// Sums of shifts in fixed point, as in `project.comp`.
#[derive(Clone, Copy)]
pub(super) struct Totals {
    sums: Buffer<IVec4>,
    range: f32,
}

impl Pressed {
    pub fn new(g: &mut Graph, sweep: Sweep) -> Self {
        Self {
            indices: g.transient("pressed", sweep.lists.pairs.len()),
            count: zeros(g, "pressed count", 1),
            crowds: zeros(g, "crowds", sweep.places.len() + 1),
        }
    }

    /// Lists the pairs that press on position-based bodies, at the end of the substep `now`.
    pub fn find_short(self, g: &mut Graph, sweep: Sweep, now: &Clock) {
        let linearise = kernel("collision/linearise").specialize("CROWD_STEPS", CROWD_STEPS);
        self.find(g, sweep, &linearise, |pass| {
            pass.read("whole", sweep.clock.state)
                .read("now", now.state)
                .constant("is_implicit", false)
        });
    }

    /// Lists those that press in the implicit solve. The crowds are then each node's number of them.
    pub fn find_implicit(self, g: &mut Graph, sweep: Sweep) {
        self.find(g, sweep, &kernel("collision/linearise"), |pass| {
            pass.read("whole", sweep.clock.state)
                .read("now", sweep.clock.state)
                .constant("is_implicit", true)
        });
    }

    /// Lists those that may cross.
    pub fn find_dangers(self, g: &mut Graph, sweep: Sweep, is_for_zones: bool) {
        self.find(
            g,
            sweep,
            &kernel("collision/find_impacts").specialize("CROWD_STEPS", CROWD_STEPS),
            |pass| pass.constant("is_for_zones", is_for_zones),
        );
    }

    /// Runs a kernel over the list.
    pub fn over(self, pass: PassBuilder) {
        pass.read("pressed", self.indices).over_count(self.count, self.indices.len());
    }

    /// Runs the kernel at `path` over the list, with the pairs to read.
    pub fn for_each(
        self,
        g: &mut Graph,
        sweep: Sweep,
        path: &'static str,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        self.over(bind(g.pass(&kernel(path))).read("pairs", sweep.lists.pairs));
    }

    /// Adds to `totals` the shifts that part the pairs in one of the step's short `substeps`. With none,
    /// they are impulses against crossing.
    pub fn project(self, g: &mut Graph, sweep: Sweep, totals: Totals, substeps: usize) {
        self.over(
            g.pass(&kernel("collision/project"))
                .read("clock", sweep.clock.state)
                .read("nodes", sweep.surfaces.nodes)
                .read("crowds", self.crowds)
                .read("paths", sweep.paths)
                .update("pairs", sweep.lists.pairs)
                .accumulate("totals", totals.sums)
                .constant("range", totals.range)
                .constant("crowd_steps", CROWD_STEPS)
                .constant("substeps", substeps as f32),
        );
    }

    fn find(
        self,
        g: &mut Graph,
        sweep: Sweep,
        kernel: &Kernel,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        zero(g, self.count);
        zero(g, self.crowds);
        sweep.lists.for_each_pair(g, kernel, |pass| {
            bind(pass)
                .read("nodes", sweep.surfaces.nodes)
                .read("places", sweep.places)
                .read("paths", sweep.paths)
                .update("pairs", sweep.lists.pairs)
                .write("pressed", self.indices)
                .update("pressed_count", self.count)
                .accumulate("crowds", self.crowds)
        });
    }
}

impl Totals {
    /// For shifts of up to so many `edges`.
    pub fn new(g: &mut Graph, sweep: Sweep, edges: f32) -> Self {
        Self {
            sums: zeros(g, "totals", sweep.places.len()),
            range: 4.0 * edges * sweep.surfaces.extremes.spacing,
        }
    }

    /// Adds them to the `paths` by a variant of `shift.comp`, and empties them.
    pub fn take(self, shift: PassBuilder, paths: Buffer<Vec4>) {
        shift
            .update("totals", self.sums)
            .update("paths", paths)
            .constant("range", self.range)
            .over(paths.len());
    }
}
