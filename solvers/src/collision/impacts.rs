//! The shorter steps in which solids rebound from each other.

use glam::{UVec2, Vec2};
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};

use super::Sweep;
use super::pressed::Pressed;
use super::step::Step;
use crate::deformable::StepLimit;
use crate::environment::{Clock, MOST_IMPACT_STEPS};
use crate::ops::{axpy, copied, copy_range, zeros};

impl Step<'_> {
    /// Sets the `clashes` of `limit_step.comp`, from the pairs that coasting has `pressed`.
    pub fn find_clashes(
        &self,
        g: &mut Graph,
        sweep: Sweep,
        pressed: Pressed,
        clashes: Buffer<Vec2>,
    ) {
        let momenta = zeros(g, "momenta", clashes.len());
        for (index, state) in self.bodies.iter().map(|it| it.0.state()).enumerate() {
            let momentum = state.weighted_sum(g, state.velocities);
            copy_range(g, (momentum, 0), (momenta, index), 1);
        }
        pressed.for_each(g, sweep, "collision/find_clashes", |pass| {
            // Rigid bodies come last.
            let last = self.bodies.len() - 1;
            (sweep.surfaces.attachments[last].bind_points(pass))
                .read("masses", self.bodies[last].0.state().free_masses)
                .param("timing", sweep.clock.timing)
                .read("clock", sweep.clock.state)
                .read("nodes", sweep.surfaces.nodes)
                .read("paths", sweep.paths)
                .read("momenta", momenta)
                .accumulate("clashes", clashes.cast::<UVec2>())
                .constant("thickness", sweep.surfaces.extremes.size / 2.0)
        });
    }

    /// Starts a step that is as short as any body needs, within that of a `whole` clock.
    pub fn tick_for_impacts(
        &self,
        g: &mut Graph,
        clock: &Clock,
        clashes: Buffer<Vec2>,
        whole: Option<&Clock>,
    ) {
        let rate = zeros(g, "rate", 1);
        for (body, (it, name)) in self.bodies.iter().zip(&self.collisions.names).enumerate() {
            g.scope(name, |g| it.0.limit_step(g, StepLimit { rate, clashes, body }));
        }
        clock.tick_at_rate(g, rate, whole);
    }

    /// Takes the short steps of a `whole` sweep, and then as many implicit ones as impacts need.
    pub fn take_nested_steps(
        &self,
        g: &mut Graph,
        whole: Sweep,
        clock: &Clock,
    ) -> Option<[Loop; 2]> {
        let clashes = zeros(g, "clashes", self.bodies.len() + 1);
        g.scope("choose steps", |g| {
            let pressed = self.press_coasting(g, whole);
            self.find_clashes(g, whole, pressed, clashes);
        });
        let mut corrected =
            Vec::from_iter(self.bodies.iter().enumerate().filter_map(|(index, body)| {
                Some((self.corrector(index)?, body.0.state(), body.0.starts(g)))
            }));
        let pushes = self.take_short_steps(g, whole);
        for (_, state, strides) in &mut corrected {
            let starts = std::mem::replace(strides, copied(g, "strides", state.positions));
            axpy(g, -1.0, starts, *strides);
        }

        let sweep = Sweep { clock, ..whole };
        clock.replay(g, "", MOST_IMPACT_STEPS, |g| {
            self.tick_for_impacts(g, clock, clashes, Some(whole.clock));
            for &(corrector, state, strides) in &corrected {
                corrector.interpolate(g, state, [whole.clock, clock], strides);
            }
            let loops = self.take_implicit_step(g, sweep, &pushes);
            axpy(g, 1.0, sweep.paths, sweep.places);
            loops
        })
    }
}
