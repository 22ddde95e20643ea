//! The built-in solvers as [`Solver`](super::Solver)s.

mod cloth;
mod liquid;
mod mpm;
mod shell_body;
mod soft_body;

pub(super) use liquid::of_solves;
