//! A stable radix sort. It uses no subgroup operations, so it is right at any subgroup width.

use passflow_core::{Buffer, Error};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::reduce::block_count;
use super::{expect_len, scan};

/// As in `digits.glsl`.
const DIGIT_BITS: u32 = 4;

/// Sorts `keys` by their lowest `bits` bits, and `values` with them. Equal keys keep their order.
///
/// Returns the sorted keys and values in new transients. Each four bits cost one round.
pub fn sort(
    g: &mut Graph,
    keys: Buffer<u32>,
    values: Buffer<u32>,
    bits: u32,
) -> (Buffer<u32>, Buffer<u32>) {
    sort_first(g, (keys, values), bits, None)
}

/// The same for only the first `count`, if there is one. The rest of the result holds nothing.
pub(super) fn sort_first(
    g: &mut Graph,
    (keys, values): (Buffer<u32>, Buffer<u32>),
    bits: u32,
    count: Option<Buffer<u32>>,
) -> (Buffer<u32>, Buffer<u32>) {
    expect_len(g, "sort", "values", values.len(), keys.len());
    if !(1..=32).contains(&bits) {
        g.reject(Error::input(format!("`bits` must be from 1 to 32, not {bits}")).at("sort"));
    }
    let (len, blocks) = (keys.len(), block_count(keys.len()));
    let round = |g: &mut Graph, (keys, values), shift: u32| {
        let mask = (1_u32 << DIGIT_BITS.min(bits - shift)) - 1;
        let table = g.transient("digit counts", blocks << DIGIT_BITS);
        digit_pass(g, "ops/count_digits", count)
            .read("keys", keys)
            .write("table", table)
            .constant("shift", shift)
            .constant("mask", mask)
            .over_groups(blocks);
        let starts = scan(g, table).before;
        let sorted = (g.transient("sorted keys", len), g.transient("sorted values", len));
        digit_pass(g, "ops/scatter_digits", count)
            .read("keys", keys)
            .read("values", values)
            .read("starts", starts)
            .write("sorted_keys", sorted.0)
            .write("sorted_values", sorted.1)
            .constant("shift", shift)
            .constant("mask", mask)
            .over_groups(blocks);
        sorted
    };
    let shifts = (0..bits.min(32)).step_by(DIGIT_BITS as usize);
    g.scope("sort", |g| shifts.fold((keys, values), |pairs, shift| round(g, pairs, shift)))
}

fn digit_pass<'g>(
    g: &'g mut Graph,
    path: &'static str,
    count: Option<Buffer<u32>>,
) -> PassBuilder<'g> {
    match count {
        Some(count) => g.pass(&kernel(path).define("COUNTED", "1")).read("key_count", count),
        None => g.pass(&kernel(path)),
    }
}
