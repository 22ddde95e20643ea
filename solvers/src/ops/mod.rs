//! General operators on buffers. Each appends a few passes to a graph.
//!
//! Arguments that do not fit each other, such as buffers of different lengths, are reported when
//! the graph is compiled.

mod bvh;
pub(crate) mod colouring;
mod elementwise;
mod growth;
mod jobs;
mod neighbours;
mod reduce;
mod scan;
mod segments;
mod sets;
mod sort;

pub use bvh::{Bvh, FittedBvh, SweptBox};
pub use elementwise::{axpy, copy, fill, zero};
pub(crate) use elementwise::{copied, copy_range, total};
use glam::{Vec3, Vec4};
pub(crate) use growth::{SAFE_BINDING, grown};
pub(crate) use jobs::{JobDraft, Jobs};
pub use neighbours::NeighbourGrid;
pub(crate) use neighbours::{Taken, over_first};
use passflow_core::{Element, Error, ErrorKind, Kernel, Store};
use passflow_graph::Graph;
pub(crate) use reduce::{
    Among, FEW_TERMS, bounds, combine_blocks, max_term, partial_sums, sum_lists, sum_matrices,
    sum_terms,
};
pub use reduce::{dot, max, max_abs, min, sum};
pub use scan::{Compacted, Scan, compact, scan};
pub(crate) use segments::Segments;
pub(crate) use sets::Sets;
pub use sort::sort;

/// What vectors are made of: `f32`, or `Vec4` for three-dimensional unknowns with a zero `w`.
pub trait Value: Element + sealed::Sealed {}

impl Value for f32 {}
impl Value for Vec4 {}

mod sealed {
    pub trait Sealed {
        const GLSL: &str;
    }

    impl Sealed for f32 {
        const GLSL: &str = "float";
    }

    impl Sealed for glam::Vec4 {
        const GLSL: &str = "vec4";
    }
}

/// The built-in kernel at `path`, with `Value` standing for `V`.
pub(crate) fn kernel_of<V: Value>(path: &'static str) -> Kernel {
    passflow_shaders::kernel(path).define("Value", V::GLSL)
}

/// A new transient of `len` zeros.
pub fn zeros<T: Element>(g: &mut Graph, name: &str, len: usize) -> passflow_core::Buffer<T> {
    let buffer = g.transient(name, len);
    zero(g, buffer);
    buffer
}

/// Rejects the graph unless the argument `name` of `operator` is `wanted` elements long.
pub(crate) fn expect_len(g: &mut Graph, operator: &str, name: &str, len: usize, wanted: usize) {
    if len != wanted {
        let message = format!("`{name}` has {len} elements, and {wanted} are needed");
        g.reject(Error::new(ErrorKind::Graph, message).at(operator));
    }
}

/// Appends passes, never to be run, of the kernels that operators use only at some sizes.
pub(crate) fn rehearse(store: &mut Store, g: &mut Graph) {
    let len = 2 * FEW_TERMS;
    let [vectors, others] = [(); 2].map(|()| zeros::<Vec4>(g, "vectors", len));
    let boxes = zeros(g, "boxes", len);
    sum(g, vectors);
    sum::<f32>(g, vectors.cast());
    max(g, vectors.cast());
    scan(g, vectors.cast());
    bounds(g, [vectors, others], Among::All);
    copy_range(g, (vectors, 0), (others, 0), len);
    Bvh::new(store, &vec![Vec3::ZERO; len]).refit(g, boxes);
}
