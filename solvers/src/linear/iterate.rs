//! Outer iterations, for any matrix and preconditioner that can append their own passes.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use passflow_core::{Buffer, Condition, element};
use passflow_graph::{Graph, Loop};
use passflow_shaders::kernel;

use crate::ops::{self, Value, kernel_of, zeros};

/// When an iterative solve ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    pub(super) tolerance: f32,
    pub(super) cap: usize,
    by_residual: bool,
}

impl Stop {
    /// Once the estimated error is under `tolerance`, or after `cap` iterations.
    ///
    /// The error is measured in the matrix's energy norm, relative to the solution. It is an
    /// estimate, not a bound, and does not see the floor that `f32` rounding sets.
    pub fn at(tolerance: f32, cap: usize) -> Self {
        Self { tolerance, cap, by_residual: false }
    }

    /// Once the 2-norm of the residual is under `tolerance` times that of the right-hand side, or
    /// after `cap` iterations.
    pub fn at_residual(tolerance: f32, cap: usize) -> Self {
        Self { tolerance, cap, by_residual: true }
    }

    /// After exactly this many iterations.
    pub fn after(iterations: usize) -> Self {
        Self::at(0.0, iterations)
    }

    /// Returns what ends an iteration, given its residual and its estimate of the error.
    fn test<V: Value>(
        self,
        g: &mut Graph,
        rhs: Buffer<V>,
    ) -> impl Fn(&mut Graph, Buffer<V>, Buffer<f32>) -> Condition + use<V> {
        let rhs_norm = self.by_residual.then(|| ops::dot(g, rhs, rhs));
        move |g, residual, error| {
            if let Some(rhs_norm) = rhs_norm {
                let norm = ops::dot(g, residual, residual);
                g.pass(&kernel("linear/relative_residual"))
                    .read("residual", norm)
                    .read("rhs", rhs_norm)
                    .update("error", error)
                    .over(1);
            }
            error.below(self.tolerance)
        }
    }
}

/// What a solve leaves in its graph.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Solution<V> {
    /// The solution, in a transient.
    pub x: Buffer<V>,
    /// The loop, whose outcome gives the iterations and the estimated error.
    pub iterations: Loop,
}

/// As in `cg.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CgState {
    alignment: f32,
    direction_norm: f32,
    energy: f32,
    softness: f32,
    iterations: u32,
    alphas: [f32; LANCZOS_STEPS],
    betas: [f32; LANCZOS_STEPS],
}
element!(CgState { alignment, direction_norm, energy, softness, iterations, alphas, betas });

pub(super) const LANCZOS_STEPS: usize = 16;

/// Solves A x = `rhs` by preconditioned conjugate gradients, from x = 0.
///
/// `multiply` appends the passes that apply A to a vector, and `precondition` those that apply an
/// approximate inverse. Both must be symmetric and positive definite, and leave their argument as
/// it is. If A turns out not to be, the loop ends as non-finite.
pub fn conjugate_gradients<V: Value>(
    g: &mut Graph,
    rhs: Buffer<V>,
    stop: Stop,
    multiply: impl FnOnce(&mut Graph, Buffer<V>) -> Buffer<V>,
    precondition: impl FnOnce(&mut Graph, Buffer<V>) -> Buffer<V>,
) -> Solution<V> {
    conjugate_gradients_with_state(g, rhs, stop, multiply, precondition).0
}

pub(super) fn conjugate_gradients_with_state<V: Value>(
    g: &mut Graph,
    rhs: Buffer<V>,
    stop: Stop,
    multiply: impl FnOnce(&mut Graph, Buffer<V>) -> Buffer<V>,
    precondition: impl FnOnce(&mut Graph, Buffer<V>) -> Buffer<V>,
) -> (Solution<V>, Buffer<CgState>) {
    let len = rhs.len();
    let (x, direction) = (zeros::<V>(g, "x", len), zeros::<V>(g, "direction", len));
    let (residual, state) = (ops::copied(g, "residual", rhs), zeros(g, "state", 1));
    let test = stop.test(g, rhs);
    let iterations = g.repeat_until("cg", stop.cap, |g| {
        let preconditioned = precondition(g, residual);
        let alignment = ops::dot(g, residual, preconditioned);
        g.pass(&kernel_of::<V>("linear/cg_direction"))
            .read("state", state)
            .read("alignment", alignment)
            .read("preconditioned", preconditioned)
            .update("direction", direction)
            .over(len);
        let product = multiply(g, direction);
        let curvature = ops::dot(g, direction, product);
        g.pass(&kernel_of::<V>("linear/cg_step"))
            .read("alignment", alignment)
            .read("curvature", curvature)
            .read("direction", direction)
            .read("product", product)
            .update("x", x)
            .update("residual", residual)
            .over(len);
        let error = g.transient::<f32>("error", 1);
        g.pass(&kernel("linear/cg_error"))
            .read("alignment", alignment)
            .read("curvature", curvature)
            .update("state", state)
            .write("error", error)
            .over(1);
        test(g, residual, error)
    });
    (Solution { x, iterations }, state)
}

/// Solves A x = `rhs` from x = 0, by adding `correct` of the residual to x again and again.
///
/// `multiply` appends the passes that apply A to a vector, and `correct` those that apply an
/// approximate inverse, such as a multigrid cycle or some sweeps of a smoother.
pub fn stationary_iteration<V: Value>(
    g: &mut Graph,
    rhs: Buffer<V>,
    stop: Stop,
    multiply: impl FnOnce(&mut Graph, Buffer<V>) -> Buffer<V>,
    correct: impl FnOnce(&mut Graph, Buffer<V>) -> Buffer<V>,
) -> Solution<V> {
    let (x, history) = (zeros(g, "x", rhs.len()), zeros::<Vec2>(g, "history", 1));
    let (residual, test) = (ops::copied(g, "residual", rhs), stop.test(g, rhs));
    let iterations = g.repeat_until("iterate", stop.cap, |g| {
        let correction = correct(g, residual);
        let alignment = ops::dot(g, residual, correction);
        let product = multiply(g, correction);
        ops::axpy(g, 1.0, correction, x);
        ops::axpy(g, -1.0, product, residual);
        let error = g.transient::<f32>("error", 1);
        g.pass(&kernel("linear/iteration_error"))
            .read("alignment", alignment)
            .update("history", history)
            .write("error", error)
            .over(1);
        test(g, residual, error)
    });
    Solution { x, iterations }
}
