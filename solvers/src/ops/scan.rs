//! Prefix sums, and the compaction of lists.

use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::reduce::{block_count, combine_blocks};
use super::zeros;

/// The result of [`scan`], in transients.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scan {
    /// For each element, the sum of those before it.
    pub before: Buffer<u32>,
    /// One element: the sum of them all.
    pub total: Buffer<u32>,
}

/// The result of [`compact`], in transients.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Compacted {
    /// The indices that were kept, in order. Only the first `count` elements hold anything.
    pub indices: Buffer<u32>,
    /// One element: how many were kept. It suits [`over_count`](passflow_graph::PassBuilder::over_count).
    pub count: Buffer<u32>,
}

/// The exclusive prefix sums of `x`, which wrap at 2³².
pub fn scan(g: &mut Graph, x: Buffer<u32>) -> Scan {
    let block_sums = kernel("ops/sum").define("Total", "uint");
    let totals = combine_blocks(g, &block_sums, x.len(), |pass| pass.read("x", x));
    let blocks = match totals.len() {
        1 => Scan { before: zeros(g, "offsets", 1), total: totals },
        _ => scan(g, totals),
    };
    let before = g.transient("prefix sums", x.len());
    g.pass(&kernel("ops/scan"))
        .read("x", x)
        .read("offsets", blocks.before)
        .write("sums", before)
        .over_groups(block_count(x.len()));
    Scan { before, total: blocks.total }
}

/// The indices at which `keep` is not zero.
pub fn compact(g: &mut Graph, keep: Buffer<u32>) -> Compacted {
    g.scope("compact", |g| {
        let (flags, indices) = (g.transient("flags", keep.len()), g.transient("kept", keep.len()));
        g.pass(&kernel("ops/flag"))
            .read("keep", keep)
            .write::<u32>("flags", flags)
            .over(keep.len());
        let places = scan(g, flags);
        g.pass(&kernel("ops/compact"))
            .read("keep", keep)
            .read("places", places.before)
            .write("indices", indices)
            .over(keep.len());
        Compacted { indices, count: places.total }
    })
}
