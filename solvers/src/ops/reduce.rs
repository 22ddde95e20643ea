//! Reductions of a buffer to one element, by trees of a fixed shape, so without float atomics
//! and with the same bits on every run.

use glam::{Mat4, Vec4};
use passflow_core::{Buffer, Element, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{Value, expect_len, kernel_of};

/// As in `blocks.glsl` and `reduce.glsl`.
pub(super) const BLOCK: usize = 1024;
/// The terms that one workgroup takes if they are cheap, since that beats another pass.
pub(crate) const FEW_TERMS: usize = 4 * BLOCK;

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

/// Which of some points count.
#[derive(Clone, Copy)]
pub(crate) enum Among {
    All,
    /// As many of the first as the buffer says.
    Counted(Buffer<u32>),
    /// So many, from the one that the buffer says.
    From(Buffer<u32>, usize),
}

/// The boxes around some points and around their velocities, as `bounds.comp` has them.
pub(crate) fn bounds(
    g: &mut Graph,
    [positions, velocities]: [Buffer<Vec4>; 2],
    among: Among,
) -> Buffer<Mat4> {
    let terms = kernel("ops/bounds").define("OF_POINTS", "1");
    let (terms, limit, count) = match among {
        Among::All => (terms, None, positions.len()),
        Among::Counted(count) => (terms.define("COUNTED", "1"), Some(count), positions.len()),
        Among::From(first, count) => (terms.define("OFFSET", "1"), Some(first), count),
    };
    let partials = combine_blocks(g, &terms, count, |pass| {
        let pass = pass.read("positions", positions).read("velocities", velocities);
        limit.into_iter().fold(pass, |pass, limit| pass.read("limit", limit))
    });
    finish(g, &kernel("ops/bounds"), partials)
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
    let partials = partial_sums(g, terms, count, bind);
    sum_lists(g, &[partials])
}

/// The same, for terms that are each a `mat4`.
pub(crate) fn sum_matrices(
    g: &mut Graph,
    terms: Kernel,
    count: usize,
    bind: impl FnOnce(PassBuilder) -> PassBuilder,
) -> Buffer<Mat4> {
    let partials = combine_blocks(g, &terms.define("Total", "mat4"), count, bind);
    finish(g, &kernel("ops/sum").define("Total", "mat4"), partials)
}

/// As [`sum_terms`], but for the last pass: a few sums, for [`sum_lists`] to finish.
pub(crate) fn partial_sums<V: Value>(
    g: &mut Graph,
    terms: Kernel,
    count: usize,
    bind: impl FnOnce(PassBuilder) -> PassBuilder,
) -> Buffer<V> {
    combine_blocks(g, &terms.define("Total", V::GLSL), count, bind)
}

/// One element: the sum of all the elements of the `lists`, none of which is empty. It may be one
/// of them.
pub(crate) fn sum_lists<V: Value>(g: &mut Graph, lists: &[Buffer<V>]) -> Buffer<V> {
    const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
    if let [only] = *lists {
        return finish(g, &kernel("ops/sum").define("Total", V::GLSL), only);
    }
    let sum_some = |some: &[Buffer<V>]| match *some {
        [only] => only,
        _ => {
            partial_sums(g, kernel("ops/sum_lists"), some.iter().map(|it| it.len()).sum(), |pass| {
                let bound = NAMES.into_iter().zip(some.iter().cycle());
                bound.fold(pass, |pass, (name, &list)| pass.read(name, list))
            })
        }
    };
    let fewer: Vec<_> = lists.chunks(NAMES.len()).map(sum_some).collect();
    sum_lists(g, &fewer)
}

fn finish<T: Element>(g: &mut Graph, kernel: &Kernel, mut partials: Buffer<T>) -> Buffer<T> {
    while partials.len() > 1 {
        let count = partials.len();
        let groups = if count <= FEW_TERMS { 1 } else { block_count(count) };
        partials = combine(g, kernel, count, groups, |pass| pass.read("x", partials));
    }
    partials
}

/// The workgroups of a kernel that includes `blocks.glsl`.
pub(super) fn block_count(items: usize) -> usize {
    items.div_ceil(BLOCK).max(1)
}

/// Runs a `kernel` that includes `reduce.glsl`, and returns a result for each block.
pub(crate) fn combine_blocks<T: Element>(
    g: &mut Graph,
    kernel: &Kernel,
    count: usize,
    bind: impl FnOnce(PassBuilder) -> PassBuilder,
) -> Buffer<T> {
    combine(g, kernel, count, block_count(count), bind)
}

fn combine<T: Element>(
    g: &mut Graph,
    kernel: &Kernel,
    count: usize,
    groups: usize,
    bind: impl FnOnce(PassBuilder) -> PassBuilder,
) -> Buffer<T> {
    let partials = g.transient(kernel.name(), groups);
    bind(g.pass(kernel))
        .write("partials", partials)
        .constant("term_count", count as u32)
        .over_groups(groups);
    partials
}
