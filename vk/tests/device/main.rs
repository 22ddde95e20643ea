//! The graph on a real device. With no device these tests fail; they never skip.

mod hazards;
mod kernels;
mod mistakes;
mod random;
mod regions;
mod running;
mod sanitizer;
mod schedule;
mod speculation;
mod tools;

use passflow_core::Kernel;

/// A kernel that runs `body` for each `i`.
fn each(name: &'static str, blocks: &str, body: &str) -> Kernel {
    let head = "#version 450\n#include <passflow/each.glsl>";
    Kernel::glsl(name, format!("{head}\n{blocks}\nvoid each(uint i) {{ {body} }}"))
}

fn increment() -> Kernel {
    each("increment", "buffer X { uint x[]; };", "x[i] += 1;")
}

/// `y = x + 1`.
fn successor() -> Kernel {
    let blocks = "readonly buffer X { uint x[]; }; writeonly buffer Y { uint y[]; };";
    each("successor", blocks, "y[i] = x[i] + 1;")
}
