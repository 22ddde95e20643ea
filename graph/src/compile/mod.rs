//! From a graph to a plan, in stages.

mod batch;
mod check;
mod control;
mod cull;
mod edges;
mod emit;
mod expand;
mod gates;
mod ir;
mod kernel_set;
mod kernels;
mod link;
mod options;
mod place;
mod resources;
mod signature;
mod sizes;
mod validate;
mod witnesses;

use std::sync::Arc;

use passflow_core::{Interface, Kernel, Result, Store};

use self::kernel_set::KernelSet;
pub use self::options::{CompileOptions, Timing};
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
    /// Says which kernels are about to be asked for, so that they can be compiled together.
    fn prepare(&mut self, _kernels: &[&Kernel]) {}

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
    options: CompileOptions,
    reflect: &mut dyn Reflect,
) -> Result<Plan> {
    let own_kernels = graph.kernels();
    reflect.prepare(&own_kernels);
    let mut kernels = KernelSet::new(reflect);
    validate::validate(graph, store, limits, &mut kernels)?;
    let mut program = expand::expand(graph, store, limits, kernels)?;
    cull::cull(&mut program);
    if options.check {
        check::check(&mut program, &own_kernels, limits)?;
    }
    if options.profile.is_some() {
        witnesses::watch_gates(&mut program);
    }
    let mut flows = edges::derive(&program);
    let mut batches = batch::batch(&program, &flows);
    if program.segments.len() > 1 {
        link::link(&mut program, &mut batches)?;
        flows = edges::derive(&program);
    }
    let placement = place::place(&program, &batches, limits.alignment);
    Ok(emit::emit(graph, options, program, &flows, &batches, &placement))
}

/// The full name of something called `name` inside the scope `scope`.
pub(crate) fn join(scope: &str, name: &str) -> String {
    if scope.is_empty() || name.is_empty() {
        [scope, name].concat()
    } else {
        format!("{scope}/{name}")
    }
}
