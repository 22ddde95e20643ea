//! Operators that treat each element alone.

use glam::{UVec4, Vec4};
use passflow_core::{Buffer, Element, Error};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{Value, expect_len, kernel_of};

/// Sets every element of `buffer` to `value`, which may be up to 16 bytes long.
pub fn fill<T: Element>(g: &mut Graph, buffer: Buffer<T>, value: T) {
    let value: Vec<u32> = bytemuck::pod_collect_to_vec(&[value]);
    if value.len() > 4 {
        return g.reject(Error::input("elements of over 16 bytes can only be zeroed").at("fill"));
    }
    fill_words(g, "fill", buffer.cast(), &value);
}

/// Sets every byte of `buffer` to zero.
pub fn zero<T: Element>(g: &mut Graph, buffer: Buffer<T>) {
    fill_words(g, "zero", buffer.cast(), &[0]);
}

/// Repeats a `pattern` of up to four words.
fn fill_words(g: &mut Graph, name: &str, words: Buffer<u32>, pattern: &[u32]) {
    let width = if pattern.len() == 3 { 3 } else { 4 };
    let pass = g.pass(&kernel("ops/fill").define("WIDTH", width.to_string())).named(name);
    let constants = ["x", "y", "z", "w"].into_iter().zip(pattern.iter().cycle());
    (constants.fold(pass, |pass, (name, &word)| pass.constant(name, word)))
        .write("words", words)
        .constant("count", words.len() as u32)
        .over(words.len().div_ceil(width));
}

/// Copies `from` into `to`, which has the same length.
pub fn copy<T: Element>(g: &mut Graph, from: Buffer<T>, to: Buffer<T>) {
    fn copy_as<U: Element>(g: &mut Graph, glsl: &'static str, from: Buffer<U>, to: Buffer<U>) {
        let kernel = kernel("ops/copy").define("Value", glsl);
        g.pass(&kernel).read("from", from).write("to", to).over(to.len());
    }
    expect_len(g, "copy", "to", to.len(), from.len());
    if size_of::<T>().is_multiple_of(size_of::<UVec4>()) {
        copy_as::<UVec4>(g, "uvec4", from.cast(), to.cast());
    } else {
        copy_as::<u32>(g, "uint", from.cast(), to.cast());
    }
}

/// Adds `factor` times `x` to `y`.
pub fn axpy<V: Value>(g: &mut Graph, factor: f32, x: Buffer<V>, y: Buffer<V>) {
    expect_len(g, "axpy", "y", y.len(), x.len());
    g.pass(&kernel_of::<V>("ops/axpy"))
        .read("x", x)
        .update("y", y)
        .constant("factor", factor)
        .over(y.len());
}

/// A copy of `from`, in a new transient.
pub(crate) fn copied<T: Element>(g: &mut Graph, name: &str, from: Buffer<T>) -> Buffer<T> {
    let to = g.transient(name, from.len());
    copy(g, from, to);
    to
}

/// Copies `len` elements. Each buffer comes with the first of its elements to use.
pub(crate) fn copy_range(
    g: &mut Graph,
    from: (Buffer<Vec4>, usize),
    to: (Buffer<Vec4>, usize),
    len: usize,
) {
    g.pass(&kernel("ops/copy_range"))
        .read("from", from.0.cast::<UVec4>())
        .write_within("to", to.0.cast::<UVec4>(), to.1..to.1 + len)
        .constant("from_first", from.1 as u32)
        .constant("to_first", to.1 as u32)
        .over(len);
}

/// Adds the other `terms`, of which there must be one at least, to the first, and returns that.
pub(crate) fn total<V: Value>(g: &mut Graph, terms: &[Buffer<V>]) -> Buffer<V> {
    terms[1..].iter().for_each(|&term| axpy(g, 1.0, term, terms[0]));
    terms[0]
}
