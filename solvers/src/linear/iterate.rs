//! Outer iterations, for any matrix and preconditioner that can append their own passes.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use passflow_core::{Buffer, Condition, Element, element};
use passflow_graph::{Graph, Loop, PassBuilder};
use passflow_shaders::kernel;

use crate::ops::{self, FEW_TERMS, Value, combine_blocks, kernel_of, zeros};

/// When an iterative solve ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    pub(super) tolerance: f32,
    pub(super) cap: usize,
    by_residual: bool,
    is_truncated: bool,
    least_softness: f32,
    softer_than: Option<Buffer<f32>>,
    relaxed_while: Option<Buffer<u32>>,
}

impl Stop {
    /// Once the estimated error is under `tolerance`, or after `cap` iterations.
    ///
    /// The error is measured in the matrix's energy norm, relative to the solution. It is an
    /// estimate, not a bound, and does not see the floor that `f32` rounding sets.
    pub fn at(tolerance: f32, cap: usize) -> Self {
        Self {
            tolerance,
            cap,
            by_residual: false,
            is_truncated: false,
            least_softness: 0.0,
            softer_than: None,
            relaxed_while: None,
        }
    }

    /// Once the 2-norm of the residual is under `tolerance` times that of the right-hand side, or
    /// after `cap` iterations.
    pub fn at_residual(tolerance: f32, cap: usize) -> Self {
        Self { by_residual: true, ..Self::at(tolerance, cap) }
    }

    /// After exactly this many iterations.
    pub fn after(iterations: usize) -> Self {
        Self::at(0.0, iterations)
    }

    /// Also where conjugate gradients find the matrix indefinite, as in the truncated Newton method of Dembo and
    /// Steihaug (1983). The solution so far still leads downhill.
    pub(crate) fn truncated(self) -> Self {
        Self { is_truncated: true, ..self }
    }

    /// For a preconditioner that is known to be this many times too stiff for some motions. Conjugate gradients
    /// would otherwise stop before they had found those.
    pub(crate) fn least_softness(self, least_softness: f32) -> Self {
        Self { least_softness, ..self }
    }

    /// The same, from the first element of a buffer.
    pub(crate) fn softer_than(self, softness: Option<Buffer<f32>>) -> Self {
        Self { softer_than: softness, ..self }
    }

    /// Conjugate gradients stop sooner, as in `cg_sums.comp`, while the `flag` is not zero.
    pub(crate) fn relaxed_while(self, flag: Option<Buffer<u32>>) -> Self {
        Self { relaxed_while: flag, ..self }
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
pub(crate) struct CgState {
    alpha: f32,
    beta: f32,
    rhs_norm: f32,
    alignment: f32,
    direction_norm: f32,
    energy: f32,
    softness: f32,
    iterations: u32,
    was_truncated: u32,
    alphas: [f32; LANCZOS_STEPS],
    betas: [f32; LANCZOS_STEPS],
}
element!(CgState {
    alpha,
    beta,
    rhs_norm,
    alignment,
    direction_norm,
    energy,
    softness,
    iterations,
    was_truncated,
    alphas,
    betas
});

pub(super) const LANCZOS_STEPS: usize = 16;

/// Solves A x = `rhs` by preconditioned conjugate gradients, from x = 0.
///
/// `multiply` appends the passes that apply A to a vector, and `precondition` those that apply an
/// approximate inverse. Both must be symmetric and positive definite, and leave their argument as
/// it is. If A turns out not to be, the loop ends as non-finite.
///
/// It is the form of Chronopoulos and Gear (1989), in which all of an iteration's sums are taken at once.
pub fn conjugate_gradients<V: Value>(
    g: &mut Graph,
    rhs: Buffer<V>,
    stop: Stop,
    multiply: impl FnOnce(&mut Graph, Buffer<V>) -> Buffer<V>,
    precondition: impl FnOnce(&mut Graph, Buffer<V>) -> Buffer<V>,
) -> Solution<V> {
    conjugate_gradients_with_state(g, rhs, stop, multiply, precondition).0
}

pub(crate) fn conjugate_gradients_with_state<V: Value>(
    g: &mut Graph,
    rhs: Buffer<V>,
    stop: Stop,
    multiply: impl FnOnce(&mut Graph, Buffer<V>) -> Buffer<V>,
    precondition: impl FnOnce(&mut Graph, Buffer<V>) -> Buffer<V>,
) -> (Solution<V>, Buffer<CgState>) {
    let len = rhs.len();
    let [x, direction, image] = ["x", "direction", "image"].map(|name| zeros::<V>(g, name, len));
    let (residual, state) = (ops::copied(g, "residual", rhs), zeros(g, "state", 1));
    let iterations = g.repeat_until("cg", stop.cap, |g| {
        let mut preconditioned = precondition(g, residual);
        if preconditioned == residual {
            preconditioned = ops::copied(g, "preconditioned", residual);
        }
        let product = multiply(g, preconditioned);
        let vectors = [
            ("residual", residual),
            ("preconditioned", preconditioned),
            ("product", product),
            ("direction", direction),
            ("image", image),
        ];
        let error = match stop.by_residual {
            true => choose_step::<V, [Vec4; 3]>(g, vectors, state, stop),
            false => choose_step::<V, Vec4>(g, vectors, state, stop),
        };
        g.pass(&kernel_of::<V>("linear/cg_step"))
            .read("state", state)
            .read("preconditioned", preconditioned)
            .read("product", product)
            .update("direction", direction)
            .update("image", image)
            .update("x", x)
            .update("residual", residual)
            .over(len);
        error.below(stop.tolerance)
    });
    (Solution { x, iterations }, state)
}

/// Runs `cg_sums.comp`, whose `Total` is `T`. Returns the error.
fn choose_step<V: Value, T: Element>(
    g: &mut Graph,
    vectors: [(&'static str, Buffer<V>); 5],
    state: Buffer<CgState>,
    stop: Stop,
) -> Buffer<f32> {
    let sums = match size_of::<T>() == size_of::<Vec4>() {
        true => kernel_of::<V>("linear/cg_sums").define("Total", "vec4"),
        false => {
            kernel_of::<V>("linear/cg_sums").define("Total", "mat3x4").define("BY_RESIDUAL", "1")
        }
    };
    let (len, error) = (vectors[0].1.len(), g.transient("error", 1));
    let last = sums.clone().define("FINISH", "1").specialize("IS_TRUNCATED", stop.is_truncated);
    let last = stop.relaxed_while.iter().fold(last, |last, _| last.define("RELAXED", "1"));
    let last = stop.softer_than.iter().fold(last, |last, _| last.define("SOFTER", "1"));
    fn bind<'g, V: Value>(
        pass: PassBuilder<'g>,
        vectors: &[(&'static str, Buffer<V>)],
    ) -> PassBuilder<'g> {
        vectors.iter().fold(pass, |pass, &(name, vector)| pass.read(name, vector))
    }
    let (pass, count) = if len <= FEW_TERMS {
        (bind(g.pass(&last), &vectors), len)
    } else {
        let partials: Buffer<T> = combine_blocks(g, &sums, len, |pass| bind(pass, &vectors));
        (
            g.pass(&last.define("PARTIALS", "1")).named("cg_error").read("x", partials),
            partials.len(),
        )
    };
    let pass = stop.softer_than.into_iter().fold(pass, |pass, it| pass.read("softer_than", it));
    (stop.relaxed_while.into_iter().fold(pass, |pass, flag| pass.read("is_relaxed", flag)))
        .update("state", state)
        .constant("least_softness", stop.least_softness)
        .write("error", error)
        .constant("term_count", count as u32)
        .over_groups(1);
    error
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
