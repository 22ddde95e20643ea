//! From a graph to a plan, in stages.

mod batch;
mod control;
mod cull;
mod edges;
mod emit;
mod expand;
mod ir;
mod kernel_set;
mod place;
mod resources;
mod signature;
mod sizes;
mod validate;

use std::sync::Arc;

use passflow_core::{Interface, Kernel, Result, Store};

use self::kernel_set::KernelSet;
use crate::Graph;
use crate::plan::Plan;

/// What the compiler must know of the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The largest storage binding, in bytes.
    pub storage_bytes: u64,
    /// The largest uniform binding, in bytes.
    pub uniform_bytes: u64,
    /// What a binding's offset must be a multiple of.
    pub alignment: u64,
}

/// Compiles kernels, and says what they declare.
pub trait Reflect {
    /// The interface of `kernel`.
    ///
    /// # Errors
    /// If it does not compile, or the device cannot run it.
    fn reflect(&mut self, kernel: &Kernel) -> Result<Arc<Interface>>;
}

/// Checks and schedules `graph`.
///
/// # Errors
/// If a kernel does not compile, a pass disagrees with its kernel, a transient is read before it
/// is written, or the work is beyond `limits`. The message names the pass and the buffer.
pub fn compile(
    graph: &Graph,
    store: &Store,
    limits: Limits,
    reflect: &mut dyn Reflect,
) -> Result<Plan> {
    let mut kernels = KernelSet::new(reflect);
    validate::validate(graph, store, limits, &mut kernels)?;
    let mut program = expand::expand(graph, store, limits, kernels)?;
    cull::cull(&mut program);
    let flows: Vec<_> = program.segments.iter().map(|ops| edges::derive(ops)).collect();
    let batches = batch::batch(&program, &flows);
    let placement = place::place(&program, &batches, limits.alignment);
    Ok(emit::emit(program, &flows, &batches, &placement))
}

/// The full name of something called `name` inside the scope `scope`.
fn join(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.to_owned() } else { format!("{scope}/{name}") }
}
