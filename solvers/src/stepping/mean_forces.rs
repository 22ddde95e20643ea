//! Forces that another solver has already felt for a whole step.
//!
//! BDF2 would spread their impulse over the steps that follow. Here they act at once, so that
//! momentum is kept whatever the steps' lengths and orders are.

use glam::Vec4;
use passflow_core::{Buffer, Store};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::Order;
use crate::environment::Clock;

#[derive(Clone, Copy)]
pub(crate) struct MeanForces {
    order: Buffer<Order>,
    /// As in `mean_forces.glsl`.
    pub last: Buffer<[Vec4; 2]>,
}

impl MeanForces {
    /// On so many `vertices`, which step by this `order`.
    pub fn new(store: &mut Store, vertices: usize, order: Buffer<Order>) -> Self {
        Self { order, last: store.zeroed("last mean forces", vertices) }
    }

    /// Adds to a step's `forces` what has the impulse of the `means`.
    pub fn add(&self, g: &mut Graph, clock: &Clock, means: Buffer<Vec4>, forces: Buffer<Vec4>) {
        (self.pass(g, "stepping/add_mean_forces", clock, means))
            .read("last", self.last)
            .update("forces", forces)
            .over(means.len());
    }

    /// Comes once that step has been judged.
    pub fn keep(&self, g: &mut Graph, clock: &Clock, means: Buffer<Vec4>, is_rough: Buffer<u32>) {
        (self.pass(g, "stepping/keep_mean_forces", clock, means))
            .read("is_rough", is_rough)
            .update("last", self.last)
            .over(means.len());
    }

    fn pass<'g>(
        &self,
        g: &'g mut Graph,
        path: &'static str,
        clock: &Clock,
        means: Buffer<Vec4>,
    ) -> PassBuilder<'g> {
        g.pass(&kernel(path))
            .read("clock", clock.state)
            .read("order", self.order)
            .read("means", means)
    }
}
