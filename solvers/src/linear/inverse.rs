//! Inverses of the square blocks on a matrix's diagonal.

use passflow_core::{Buffer, Store};
use passflow_graph::Graph;

use super::SparseMatrix;
use crate::ops::{Value, expect_len};

/// The inverse of a matrix's block diagonal: the block-Jacobi preconditioner.
///
/// A block is one entry, or a whole node on a coarse level. Directions in which a block is
/// singular get zero, so the unknowns that a flat cluster does not need stay at zero.
#[derive(Clone, Debug)]
pub struct InverseDiagonal<V> {
    pub(super) matrix: SparseMatrix<V>,
    /// Entry `(row, column within the block)` is at `column * rows + row`.
    pub(super) inverses: Buffer<f32>,
    block_rows: usize,
}

impl<V: Value> InverseDiagonal<V> {
    /// Makes room for the inverse. [`refresh`](Self::refresh) computes it.
    pub fn new(store: &mut Store, matrix: &SparseMatrix<V>) -> Self {
        Self::with_blocks_of(store, matrix, matrix.pattern.node_rows)
    }

    /// With the whole matrix as one block, which makes it a direct solver.
    pub(super) fn whole(store: &mut Store, matrix: &SparseMatrix<V>) -> Self {
        Self::with_blocks_of(store, matrix, matrix.size().max(1))
    }

    /// Computes the inverse from the matrix's current entries.
    pub fn refresh(&self, g: &mut Graph) {
        let (rows, size) = (self.matrix.size(), self.block_rows);
        let after_steps = |g: &mut Graph, steps: usize| match size {
            _ if size == 1 || steps == size => self.inverses,
            _ => g.transient("partly inverted", self.inverses.len()),
        };
        let mut blocks = after_steps(g, 0);
        (self.matrix.pass(g, &self.matrix.kernel("linear/extract_blocks")))
            .write("blocks", blocks)
            .constant("size", size as u32)
            .over(rows * size);
        for pivot in (0..size).filter(|_| size > 1) {
            let after = after_steps(g, pivot + 1);
            g.pass(&self.matrix.kernel("linear/eliminate"))
                .read("before", std::mem::replace(&mut blocks, after))
                .write("after", after)
                .constant("row_count", rows as u32)
                .constant("size", size as u32)
                .constant("pivot", pivot as u32)
                .constant("scale", if pivot + 1 == size { -1.0 } else { 1.0 })
                .over(rows * size);
        }
    }

    /// The inverse times `rhs`, in a new transient.
    pub fn apply(&self, g: &mut Graph, rhs: Buffer<V>) -> Buffer<V> {
        expect_len(g, "apply_inverse", "rhs", rhs.len(), self.matrix.size());
        let x = g.transient("x", rhs.len());
        g.pass(&self.matrix.kernel("linear/apply_inverse"))
            .read("inverses", self.inverses)
            .read("rhs", rhs)
            .write("x", x)
            .constant("size", self.block_rows as u32)
            .over(x.len());
        x
    }

    fn with_blocks_of(store: &mut Store, matrix: &SparseMatrix<V>, block_rows: usize) -> Self {
        let floats = matrix.size() * block_rows * matrix.shape.floats();
        Self {
            matrix: matrix.clone(),
            inverses: store.zeroed("inverse diagonal", floats),
            block_rows,
        }
    }
}
