//! The part in an implicit solve of a body whose own solver has already taken the step.
//!
//! The solve finds a correction to that motion. It blends its forces with the last step's as BDF2 does
//! for the other bodies, so that both sides of a contact get the same impulse. Where an impact cuts the step
//! into shorter ones, the body goes along its path evenly.

use glam::Vec4;
use passflow_core::{Buffer, Store};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{Order, State};
use crate::environment::Clock;

#[derive(Clone, Copy)]
pub(crate) struct Corrector {
    pub order: Buffer<Order>,
    /// As in `correct.comp` and `corrector.glsl`.
    pub shifts: Buffer<Vec4>,
    pub brevity: Buffer<f32>,
    pub gains: Buffer<Vec4>,
    pub slopes: Buffer<[Vec4; 2]>,
    /// Whether its own solver takes over the solve's force for the next step.
    is_carried: bool,
}

/// As `predict.comp` describes them.
#[derive(Clone, Copy)]
pub(crate) struct Inertia {
    pub loads: Buffer<Vec4>,
    pub displacement: Buffer<Vec4>,
}

impl Corrector {
    /// For so many `vertices`, which are solved with some `others`.
    pub fn new<'a>(
        store: &mut Store,
        vertices: usize,
        mut others: impl Iterator<Item = &'a State>,
        is_carried: bool,
    ) -> Self {
        let order = others.find_map(|it| Some(it.bdf?.order));
        Self {
            order: order.unwrap_or_else(|| store.zeroed("first order", 1)),
            shifts: store.zeroed("corrector's shifts", vertices),
            brevity: store.zeroed("corrector's brevity", 1),
            gains: store.zeroed("corrector's gains", vertices),
            slopes: store.zeroed("corrector's slopes", vertices),
            is_carried,
        }
    }

    /// Puts the vertices where their own motion has them when the step `now` ends. In the `whole` step
    /// that has taken them by these `strides`.
    pub fn interpolate(
        &self,
        g: &mut Graph,
        state: &State,
        clocks: [&Clock; 2],
        strides: Buffer<Vec4>,
    ) {
        (bind_clocks(g.pass(&kernel("stepping/interpolate")), clocks))
            .read("strides", strides)
            .write("brevity", self.brevity)
            .update("positions", state.positions)
            .over(strides.len());
    }

    /// Opens the step that `clock` shows, and adds those of inertia to the external `forces`.
    pub fn pose(
        &self,
        g: &mut Graph,
        state: &State,
        clock: &Clock,
        forces: Buffer<Vec4>,
    ) -> Inertia {
        let [loads, displacement] = ["loads", "correction"].map(|it| g.transient(it, forces.len()));
        (self.bind(g.pass(&kernel("stepping/pose_correction"))))
            .read("clock", clock.state)
            .read("free_masses", state.inertias)
            .update("forces", forces)
            .write("loads", loads)
            .write("displacement", displacement)
            .over(forces.len());
        Inertia { loads, displacement }
    }

    /// Binds the blocks of `corrector.glsl`.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("order", self.order)
            .read("brevity", self.brevity)
            .read("gains", self.gains)
            .read("slopes", self.slopes)
    }

    /// Ends it, once it has been judged.
    pub fn finish(
        &self,
        g: &mut Graph,
        state: &State,
        clocks: [&Clock; 2],
        displacement: Buffer<Vec4>,
        is_rough: Buffer<u32>,
    ) {
        (bind_clocks(g.pass(&kernel("stepping/correct")), clocks))
            .read("order", self.order)
            .read("brevity", self.brevity)
            .read("is_rough", is_rough)
            .read("displacement", displacement)
            .update("positions", state.positions)
            .update("velocities", state.velocities)
            .update("shifts", self.shifts)
            .update("gains", self.gains)
            .update("slopes", self.slopes)
            .constant("is_carried", self.is_carried)
            .over(displacement.len());
    }
}

fn bind_clocks<'g>(pass: PassBuilder<'g>, [whole, now]: [&Clock; 2]) -> PassBuilder<'g> {
    pass.read("whole", whole.state).read("now", now.state)
}
