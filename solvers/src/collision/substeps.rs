//! The substeps of the position-based and explicit bodies, within one step of all.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::pressed::{Pressed, Totals};
use super::step::Step;
use super::{Phase, Stepping, Sweep};
use crate::ops::{axpy, copy, zeros};

/// The longest shift in a short step, in edge lengths.
const LONGEST_SHIFT: f32 = 4.0;

impl Step<'_> {
    /// Meanwhile free particles stand in for the implicit bodies' nodes. Returns the forces on those,
    /// if any body takes short steps.
    pub fn take_short_steps(&self, g: &mut Graph, sweep: Sweep) -> Option<Buffer<Vec4>> {
        let now = self.short().next()?.1.0.state().clock;
        let (substeps, attachments) = (self.collisions.pace.substeps, &sweep.surfaces.attachments);
        let strides = g.scope("contact", |g| self.predict(g, sweep));
        let (pressed, totals) = (Pressed::new(g, sweep), Totals::new(g, sweep, LONGEST_SHIFT));
        let shifted = zeros::<Vec4>(g, "shifted", strides.len());
        now.repeat_some(g, "substep", substeps, |g| {
            let mut solved = Vec::new();
            for (index, body) in self.short() {
                if let Stepping::Solved(displacement) = self.open(g, index, None) {
                    (self.extend)(g, index, Phase::Displacement(displacement));
                    solved.push((&attachments[index], body.0.state(), displacement));
                }
            }
            g.when("contact", sweep.lists.pair_count.is_nonzero(), |g| {
                solved.iter().for_each(|&(it, _, displacement)| {
                    it.trace(g, displacement, sweep.places, sweep.paths)
                });
                pressed.find_short(g, sweep, &now);
                pressed.project(g, sweep, totals, false);
                let shifts = g.transient("shifts", strides.len());
                let shift = g.pass(&kernel("collision/shift").define("SUBSTEP", "1"));
                totals.take(
                    shift
                        .write("shifts", shifts)
                        .update("shifted", shifted)
                        .update("strides", strides),
                    sweep.paths,
                );
                solved
                    .iter()
                    .for_each(|&(it, _, displacement)| it.add_shifts(g, shifts, displacement));
            });
            solved.iter().for_each(|&(_, state, displacement)| state.finish(g, displacement));
        });
        let pushes = g.transient("pushes", shifted.len());
        g.pass(&kernel("collision/stand_in_forces"))
            .read("nodes", sweep.surfaces.nodes)
            .read("clock", sweep.clock.state)
            .read("shifted", shifted)
            .write("forces", pushes)
            .constant("substeps", substeps as f32)
            .over(pushes.len());
        Some(pushes)
    }

    /// Finds the pairs along the paths that the nodes would coast on. Returns a substep's share of
    /// those paths, and leaves the sweep after the first such stride.
    fn predict(&self, g: &mut Graph, sweep: Sweep) -> Buffer<Vec4> {
        self.coast(g, sweep);
        let (colliders, start) = (&self.collisions.colliders, (sweep.clock, sweep.places));
        let planes = colliders.find(g, start, sweep.paths);
        colliders.push_out(g, start, planes, sweep.paths);
        sweep.lists.cover(g, sweep);

        let strides = zeros(g, "strides", sweep.paths.len());
        axpy(g, (self.collisions.pace.substeps as f32).recip(), sweep.paths, strides);
        copy(g, strides, sweep.paths);
        strides
    }
}
