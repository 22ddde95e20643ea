//! The backward differentiation formula of second order (BDF2), for steps of any length.
//!
//! A step's slope is a blend of the last step's and of that at its own end, for positions and for
//! velocities alike. That is implicit Euler again, from a shifted start and with a shorter step.
//!
//! BDF2 extrapolates, so it would turn a stop within one step into a rebound that gains energy. As in
//! other solvers of stiff equations, the order therefore falls to one while the motion is rough.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use passflow_core::{Buffer, Result, Store, choice, element};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::State;
use crate::ops::{expect_len, sum_terms, zero, zeros};

choice! {
    /// How finite elements or springs take a step.
    pub enum Integrator {
        /// BDF2, which is of second order and stable at any step. It takes steps of implicit Euler
        /// through changes that are too sudden for it.
        Implicit = "implicit" | "bdf2",
        /// Implicit Euler. It damps motion that takes few steps.
        Euler = "euler",
        /// Symplectic Euler, in as many substeps as stability needs. Only cloth has it.
        Explicit = "explicit",
    }
}

/// As in `bdf.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Order {
    last_step: f32,
    scale: f32,
    euler_steps: u32,
}
element!(Order { last_step, scale, euler_steps });

/// What BDF2 keeps of a body's last step. Both slopes are relative to the velocity, so a change to that
/// between two steps needs no change here.
#[derive(Clone, Copy)]
pub(crate) struct Bdf {
    pub order: Buffer<Order>,
    /// What rounding has left out of each position.
    roundings: Buffer<Vec4>,
    /// Each vertex's mean velocity, less that at the end.
    lags: Buffer<Vec4>,
    /// Its mean acceleration.
    pub accelerations: Buffer<Vec4>,
}

impl Bdf {
    /// For so many `vertices`. Its first step is implicit Euler's.
    pub fn new(store: &mut Store, vertices: usize) -> Self {
        Self {
            order: store.zeroed("order", 1),
            roundings: store.zeroed("roundings", vertices),
            lags: store.zeroed("lags", vertices),
            accelerations: store.zeroed("accelerations", vertices),
        }
    }

    /// Forgets the last step.
    pub fn restart(&self, store: &mut Store) -> Result<()> {
        store.write(self.roundings, &vec![Vec4::ZERO; self.roundings.len()])?;
        store.write(self.order, &[Order::zeroed()])
    }

    /// The same, by a pass.
    pub fn restart_in(&self, g: &mut Graph) {
        zero(g, self.roundings);
        zero(g, self.order);
    }

    /// Makes this step one of first order if `is_mixed`. BDF2 spreads an impulse over several steps,
    /// and so would not keep the momentum that it trades with a body that takes Euler's.
    pub fn lower_order(&self, g: &mut Graph, is_mixed: Buffer<u32>) {
        g.pass(&kernel("stepping/lower_order"))
            .read("is_mixed", is_mixed)
            .update("order", self.order)
            .over(1);
    }

    pub fn buffers(&self) -> [Buffer<u32>; 4] {
        [self.order.cast(), self.roundings.cast(), self.lags.cast(), self.accelerations.cast()]
    }

    pub(super) fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("order", self.order)
            .read("roundings", self.roundings)
            .read("lags", self.lags)
            .read("accelerations", self.accelerations)
    }
}

/// One flag: whether the step that some bodies have solved together, each with its displacement, has been too
/// rough for BDF2. All take one order, or the forces between them would not keep their momentum.
pub(crate) fn judge_step(g: &mut Graph, bodies: &[(&State, Buffer<Vec4>)]) -> Buffer<u32> {
    let is_rough = zeros::<u32>(g, "is rough", 1);
    for &(state, displacement) in bodies {
        let Some(bdf) = state.bdf else { continue };
        expect_len(g, "finish", "displacement", displacement.len(), state.masses.len());
        let sums: Buffer<Vec4> =
            sum_terms(g, kernel("stepping/roughness"), displacement.len(), |pass| {
                (bdf.bind(pass).read("clock", state.clock.state))
                    .read("free_masses", state.free_masses)
                    .read("positions", state.positions)
                    .read("velocities", state.velocities)
                    .read("displacement", displacement)
            });
        g.pass(&kernel("stepping/judge_step"))
            .read("clock", state.clock.state)
            .read("sums", sums)
            .update("order", bdf.order)
            .accumulate("is_rough", is_rough)
            .over(1);
    }
    is_rough
}

impl State {
    /// What rounding has left out of the positions, or zeros if that is not kept. Far from the origin it is
    /// more than a stiff body's strain.
    pub fn roundings(&self, g: &mut Graph) -> Buffer<Vec4> {
        self.bdf.map_or_else(|| zeros(g, "roundings", self.positions.len()), |it| it.roundings)
    }

    /// Carries the accelerations among some `slopes` over from the `last` inertias to the present ones.
    pub fn reweigh_slopes(&self, g: &mut Graph, last: Buffer<f32>, slopes: Buffer<Vec4>) {
        g.pass(&kernel("stepping/reweigh_slopes"))
            .read("last_inertias", last)
            .read("inertias", self.inertias)
            .update("slopes", slopes)
            .constant("stride", (slopes.len() / last.len()) as u32)
            .over(last.len());
    }

    /// Ends a step that has been [judged](judge_step).
    pub fn finish_judged(&self, g: &mut Graph, displacement: Buffer<Vec4>, is_rough: Buffer<u32>) {
        let Some(bdf) = self.bdf else { return self.finish_first_order(g, displacement) };
        g.pass(&kernel("stepping/move_bdf"))
            .named("move")
            .read("clock", self.clock.state)
            .read("order", bdf.order)
            .read("is_rough", is_rough)
            .read("free_masses", self.free_masses)
            .read("displacement", displacement)
            .update("positions", self.positions)
            .update("velocities", self.velocities)
            .update("roundings", bdf.roundings)
            .update("lags", bdf.lags)
            .write("accelerations", bdf.accelerations)
            .over(displacement.len());
        g.pass(&kernel("stepping/choose_order"))
            .read("clock", self.clock.state)
            .read("is_rough", is_rough)
            .update("order", bdf.order)
            .over(1);
    }
}
