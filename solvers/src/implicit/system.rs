//! The linear system of several bodies at once.

use std::cell::Cell;

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};

use super::Energy;
use crate::linear::{CgState, Stop, conjugate_gradients_with_state, stationary_iteration};
use crate::ops::{copy_range, zeros};

/// A vector for each body.
pub(crate) type Vectors = Vec<Buffer<Vec4>>;

/// Solves the equations of the `bodies` together, each preconditioned by its own solver. `couple` adds to
/// their products what joins them.
pub(super) fn solve_together(
    g: &mut Graph,
    bodies: &[Box<dyn Energy + '_>],
    forces: &[Buffer<Vec4>],
    stop: Stop,
    couple: impl FnOnce(&mut Graph, &Vectors, &Vectors),
) -> (Vectors, Loop, Buffer<CgState>) {
    let uses_cg = bodies.iter().all(|it| it.unknowns().equations.solver.uses_cg());
    // CG multiplies just what it has preconditioned, whose parts are then at hand.
    let preconditioned = Cell::new(None);
    let multiply = |g: &mut Graph, joined| {
        let vectors = preconditioned.take().unwrap_or_else(|| split(g, joined, forces));
        let products = bodies.iter().zip(&vectors).map(|(it, &x)| it.multiply(g, x)).collect();
        couple(g, &vectors, &products);
        join(g, &products)
    };
    let approximate = |g: &mut Graph, joined| {
        let vectors = split(g, joined, forces);
        let results: Vectors =
            bodies.iter().zip(vectors).map(|(it, rhs)| it.approximate(g, rhs)).collect();
        preconditioned.set(uses_cg.then(|| results.clone()));
        join(g, &results)
    };
    let rhs = join(g, forces);
    let (solution, state) = match uses_cg {
        true => conjugate_gradients_with_state(g, rhs, stop, multiply, approximate),
        false => (stationary_iteration(g, rhs, stop, multiply, approximate), zeros(g, "state", 1)),
    };
    (split(g, solution.x, forces), solution.iterations, state)
}

fn join(g: &mut Graph, parts: &[Buffer<Vec4>]) -> Buffer<Vec4> {
    if let [only] = *parts {
        return only;
    }
    let (joined, mut first) = (g.transient("joined", parts.iter().map(|part| part.len()).sum()), 0);
    for &part in parts {
        copy_range(g, (part, 0), (joined, first), part.len());
        first += part.len();
    }
    joined
}

/// Into parts as long as those of `like`.
fn split(g: &mut Graph, joined: Buffer<Vec4>, like: &[Buffer<Vec4>]) -> Vectors {
    if like.len() == 1 {
        return vec![joined];
    }
    let mut first = 0;
    let take = |like: &Buffer<Vec4>| {
        let part = g.transient("part", like.len());
        copy_range(g, (joined, first), (part, 0), part.len());
        first += part.len();
        part
    };
    like.iter().map(take).collect()
}
