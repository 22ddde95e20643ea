//! Reductions of a buffer to one element, by trees of a fixed shape, so without float atomics
//! and with the same bits on every run.

use passflow_core::{Buffer, Element, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{Value, expect_len, kernel_of};

// As in `blocks.glsl`.
const GROUP_SIZE: usize = 64;
const ITEMS_PER_INVOCATION: usize = 16;

/// The sum of the elements of `x`, in a transient of one element.
pub fn sum<V: Value>(g: &mut Graph, x: Buffer<V>) -> Buffer<V> {
    sum_terms(g, kernel("ops/sum"), x.len(), |pass| pass.read("x", x))
}

/// The dot product of `x` and `y`, in a transient of one element.
pub fn dot<V: Value>(g: &mut Graph, x: Buffer<V>, y: Buffer<V>) -> Buffer<f32> {
    expect_len(g, "dot", "y", y.len(), x.len());
    sum_terms(g, kernel_of::<V>("ops/dot"), x.len(), |pass| pass.read("x", x).read("y", y))
}

/// The largest magnitude of any component of `x`, in a transient of one element. It is a NaN if
/// any component is.
pub fn max_abs<V: Value>(g: &mut Graph, x: Buffer<V>) -> Buffer<f32> {
    let (kernel, bits) = (kernel("ops/max_abs").define("Total", "uint"), x.cast::<u32>());
    let partials = combine_blocks::<u32>(g, &kernel, bits.len(), |pass| pass.read("x", bits));
    finish(g, &kernel, partials).cast()
}

/// The least element of `x`, or `f32::MAX` if there is none, in a transient of one element.
pub fn min(g: &mut Graph, x: Buffer<f32>) -> Buffer<f32> {
    extreme(g, kernel("ops/extreme"), x)
}

/// The greatest element of `x`, or `f32::MIN` if there is none, in a transient of one element.
pub fn max(g: &mut Graph, x: Buffer<f32>) -> Buffer<f32> {
    extreme(g, kernel("ops/extreme").define("GREATEST", "1"), x)
}

/// The greatest of `count` terms that are not negative, which `terms` computes as for `sum_terms`.
pub(crate) fn max_term(
    g: &mut Graph,
    terms: Kernel,
    count: usize,
    bind: impl FnOnce(PassBuilder) -> PassBuilder,
) -> Buffer<f32> {
    let partials = combine_blocks(g, &terms.define("Total", "float"), count, bind);
    if partials.len() == 1 { partials } else { max(g, partials) }
}

fn extreme(g: &mut Graph, kernel: Kernel, x: Buffer<f32>) -> Buffer<f32> {
    let kernel = kernel.define("Total", "float");
    let partials = combine_blocks(g, &kernel, x.len(), |pass| pass.read("x", x));
    finish(g, &kernel, partials)
}

/// Sums `count` terms that `terms` computes. That kernel includes `reduce.glsl`, and `bind` binds
/// the blocks that it adds.
pub(crate) fn sum_terms<V: Value>(
    g: &mut Graph,
    terms: Kernel,
    count: usize,
    bind: impl FnOnce(PassBuilder) -> PassBuilder,
) -> Buffer<V> {
    let partials = combine_blocks(g, &terms.define("Total", V::GLSL), count, bind);
    finish(g, &kernel("ops/sum").define("Total", V::GLSL), partials)
}

fn finish<T: Element>(g: &mut Graph, kernel: &Kernel, mut partials: Buffer<T>) -> Buffer<T> {
    while partials.len() > 1 {
        partials = combine_blocks(g, kernel, partials.len(), |pass| pass.read("x", partials));
    }
    partials
}

/// The workgroups of a kernel that includes `blocks.glsl`.
pub(super) fn block_count(items: usize) -> usize {
    items.div_ceil(GROUP_SIZE * ITEMS_PER_INVOCATION).max(1)
}

pub(super) fn combine_blocks<T: Element>(
    g: &mut Graph,
    kernel: &Kernel,
    count: usize,
    bind: impl FnOnce(PassBuilder) -> PassBuilder,
) -> Buffer<T> {
    let groups = block_count(count);
    let partials = g.transient(kernel.name(), groups);
    bind(g.pass(kernel))
        .write("partials", partials)
        .constant("term_count", count as u32)
        .over_groups(groups);
    partials
}
