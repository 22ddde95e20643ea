//! New values for a sparse matrix, from a kernel.

use passflow_core::{Buffer, Error, Lists, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::SparseMatrix;
use super::matrix::slot_of;
use super::pattern::MAX_LOOP;
use crate::ops::{Value, expect_len};

/// Sums a list of terms, which a kernel has written, into the entries of a [`SparseMatrix`].
#[derive(Clone, Debug)]
pub struct Assembly {
    /// Its entries, and its row sums if it has any.
    targets: Vec<Sums>,
    terms: usize,
    floats: usize,
}

/// As in `sum_terms.comp`.
#[derive(Clone, Copy, Debug)]
struct Sums {
    starts: Buffer<u32>,
    terms: Buffer<u32>,
    sums: Buffer<f32>,
}

impl Assembly {
    /// For terms at these `(row, column)` `places` of `matrix`. Terms at one place are summed, and an entry with none is zero.
    ///
    /// # Errors
    /// If the matrix was made with no entry at one of them, or a row has over 30,000 terms.
    pub fn new<V: Value>(
        store: &mut Store,
        matrix: &SparseMatrix<V>,
        places: &[(u32, u32)],
    ) -> Result<Self> {
        let slots =
            places.iter().map(|&(row, column)| Ok(slot_of(&matrix.pattern, row, column)? as u32));
        let of_slots = Lists::group(
            matrix.columns.len(),
            slots.collect::<Result<Vec<_>>>()?.into_iter().zip(0..),
        );
        let of_rows = Lists::group(matrix.size(), places.iter().map(|it| it.0).zip(0..));
        if let Some(row) = of_rows.iter().position(|it| it.len() > MAX_LOOP) {
            return Err(Error::input(format!("row {row} has over {MAX_LOOP} terms")));
        }
        let upload = |(lists, sums): (Lists<u32>, Option<Buffer<f32>>)| {
            let sums = sums?;
            Some(Sums {
                starts: store.upload("term starts", &lists.starts),
                terms: store.upload("terms", &lists.items),
                sums,
            })
        };
        let targets = [(of_slots, Some(matrix.entries)), (of_rows, matrix.row_sums)];
        Ok(Self {
            targets: targets.into_iter().filter_map(upload).collect(),
            terms: places.len(),
            floats: matrix.shape.floats(),
        })
    }

    /// Replaces the matrix's entries. `values` has a float for each term, or for a block nine, column by column.
    /// Refresh its solver or its smoother afterwards.
    pub fn assemble(&self, g: &mut Graph, values: Buffer<f32>) {
        expect_len(g, "assemble", "values", values.len(), self.floats * self.terms);
        for &Sums { starts, terms, sums } in &self.targets {
            g.pass(&kernel("linear/sum_terms").specialize("FLOATS", self.floats as u32))
                .read("starts", starts)
                .read("terms", terms)
                .read("values", values)
                .write("sums", sums)
                .over(sums.len());
        }
    }
}
