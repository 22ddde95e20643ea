//! Operators and solvers. Each is a function, or a struct of buffer handles, that appends passes
//! to a graph through the same API that users have.
//!
//! This package is internal and may change in any release. Use the `passflow` crate.

pub mod cloth;
pub mod constraints;
mod contact;
mod implicit;
pub mod linear;
pub mod ops;
mod settings;
pub mod soft_body;
mod stepping;

pub use contact::Collider;
pub use stepping::{CustomPass, Environment, Particles};

// TEMPORARY
fn knobs(mut kernel: passflow_core::Kernel) -> passflow_core::Kernel {
    for (name, value) in std::env::vars().filter(|(name, _)| name.starts_with("KNOB_")) {
        kernel = kernel.define(name, value);
    }
    kernel
}
fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |it| it.parse().unwrap())
}
