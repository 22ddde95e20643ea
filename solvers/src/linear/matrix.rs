//! Sparse matrices on the device.

use std::marker::PhantomData;
use std::sync::Arc;

use glam::{Mat3, Vec4};
use passflow_core::{Buffer, Draft, Error, Kernel, Lists, Result, Store};
use passflow_graph::{Graph, PassBuilder};

use super::pattern::{Parting, Pattern, Row};
use crate::ops::{Value, expect_len, kernel_of};

/// What one entry of a matrix is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockShape {
    Scalar,
    Mat3,
}

impl BlockShape {
    pub fn floats(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Mat3 => 9,
        }
    }
}

/// A square sparse matrix that acts on buffers of `V`. Clones share their entries.
#[derive(Clone, Debug)]
pub struct SparseMatrix<V> {
    pub(crate) pattern: Arc<Pattern>,
    pub(crate) shape: BlockShape,
    pub(crate) rows: Buffer<Row>,
    pub(crate) columns: Buffer<u32>,
    pub(crate) entries: Buffer<f32>,
    /// The sum of each row, for a matrix whose rows nearly cancel. Products then use these and the
    /// differences between unknowns, and keep what rounding the diagonal would lose.
    pub(crate) row_sums: Option<Buffer<f32>>,
    /// If it is a sum of positive semidefinite elements, the most nodes that one couples.
    pub(crate) element_nodes: Option<usize>,
    value: PhantomData<V>,
}

impl SparseMatrix<Vec4> {
    /// A matrix of `size` × `size` blocks, each 3×3, from `(row, column, block)` entries. Entries
    /// at one place are summed. Give both triangles of a symmetric matrix.
    ///
    /// # Errors
    /// If an entry lies outside the matrix or is not finite, or a row has over 30,000 entries.
    pub fn from_blocks(
        store: &mut Store,
        size: usize,
        blocks: &[(u32, u32, Mat3)],
    ) -> Result<Self> {
        Self::from_entries(store, size, BlockShape::Mat3, blocks.iter().map(widened))
    }

    /// As [`set_triplets`](Self::set_triplets), for a matrix of blocks.
    ///
    /// # Errors
    /// The same.
    pub fn set_blocks(&self, store: &mut Store, blocks: &[(u32, u32, Mat3)]) -> Result<()> {
        self.set_entries(store, blocks.iter().map(widened))
    }
}

fn widened(&(row, column, block): &(u32, u32, Mat3)) -> (u32, u32, [f64; 9]) {
    (row, column, block.as_dmat3().to_cols_array())
}

impl<V: Value> SparseMatrix<V> {
    /// A `size` × `size` matrix from `(row, column, value)` entries. Entries at one place are
    /// summed. Give both triangles of a symmetric matrix. On `Vec4`s it acts on each component.
    ///
    /// Entries are stored as `f32`. Where rows nearly cancel, as a Laplacian's do, `f64` values
    /// still make products more exact.
    ///
    /// # Errors
    /// If an entry lies outside the matrix or is not finite, or a row has over 30,000 entries.
    pub fn from_triplets<T: Copy + Into<f64>>(
        store: &mut Store,
        size: usize,
        triplets: &[(u32, u32, T)],
    ) -> Result<Self> {
        let entries = triplets.iter().map(|&(row, column, value)| (row, column, [value.into()]));
        Self::from_entries(store, size, BlockShape::Scalar, entries)
    }

    /// Gives it new values for the runs that follow, with no compiling. Entries at one place are summed, and those
    /// that are left out are zero. Its solver or its smoother must be refreshed afterwards.
    ///
    /// # Errors
    /// If it was made with no entry at one of these places or with another kind of entry, or a value is not finite.
    pub fn set_triplets<T: Copy + Into<f64>>(
        &self,
        store: &mut Store,
        triplets: &[(u32, u32, T)],
    ) -> Result<()> {
        self.set_entries(
            store,
            triplets.iter().map(|&(row, column, value)| (row, column, [value.into()])),
        )
    }

    /// The number of rows, which is the length of the vectors that it acts on.
    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// The product with `x`, in a new transient.
    pub fn multiply(&self, g: &mut Graph, x: Buffer<V>) -> Buffer<V> {
        self.product(g, "multiply", None, x)
    }

    /// `rhs` minus the product with `x`, in a new transient.
    pub fn residual(&self, g: &mut Graph, rhs: Buffer<V>, x: Buffer<V>) -> Buffer<V> {
        expect_len(g, "residual", "rhs", rhs.len(), self.size());
        self.product(g, "residual", Some(rhs), x)
    }

    /// A matrix of zeros, for kernels to fill.
    pub(crate) fn zeroed(store: &mut Store, pattern: Pattern, shape: BlockShape) -> Self {
        Self {
            rows: store.upload("matrix rows", &pattern.rows_of(&pattern.order)),
            columns: store.upload("matrix columns", &pattern.columns()),
            entries: store.zeroed("matrix blocks", pattern.slot_count * shape.floats()),
            row_sums: None,
            element_nodes: None,
            pattern: Arc::new(pattern),
            shape,
            value: PhantomData,
        }
    }

    /// A matrix of zeros that replaces this one after a `parting`, and the nodes with new slots.
    pub(crate) fn parted(&self, store: &mut Store, parting: &Parting) -> Result<(Self, Vec<u32>)> {
        let (pattern, moved) = self.pattern.parted(parting);
        let (before, floats, size) = (self.columns.len(), self.shape.floats(), pattern.node_rows);
        let mut columns = Draft::new(Some(self.columns));
        columns.added.resize(pattern.slot_count - before, 0);
        let rows =
            parting.neighbours.iter().flat_map(|&(node, _)| (node as usize * size..).take(size));
        for (column, slot) in rows.flat_map(|row| pattern.entries(row)) {
            match slot.checked_sub(before) {
                Some(added) => columns.added[added] = column as u32,
                None if column >= self.size() => columns.set(slot, column as u32),
                None => {}
            }
        }
        let matrix = Self {
            rows: store.upload("matrix rows", &pattern.rows_of(&pattern.order)),
            columns: columns.finish(store, "matrix columns")?,
            entries: store.zeroed("matrix blocks", pattern.slot_count * floats),
            row_sums: self.row_sums.map(|_| store.zeroed("row sums", pattern.size() * floats)),
            pattern: Arc::new(pattern),
            ..*self
        };
        Ok((matrix, moved))
    }

    /// The built-in kernel at `path`, for this matrix's types.
    pub(crate) fn kernel(&self, path: &'static str) -> Kernel {
        match self.shape {
            BlockShape::Scalar => kernel_of::<V>(path),
            BlockShape::Mat3 => kernel_of::<V>(path).define("MAT3_BLOCKS", "1"),
        }
    }

    /// As [`kernel`](Self::kernel), for one that depends on the rows in a node.
    pub(crate) fn node_kernel(&self, path: &'static str) -> Kernel {
        self.kernel(path).define("NODE_ROWS", self.pattern.node_rows.to_string())
    }

    /// Starts a pass that reads the whole matrix.
    pub(crate) fn pass<'g>(&self, g: &'g mut Graph, kernel: &Kernel) -> PassBuilder<'g> {
        self.bind_entries(g.pass(kernel).read("rows", self.rows))
    }

    /// Binds the blocks of `product.glsl`.
    pub(crate) fn bind_entries<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("columns", self.columns).read("entries", self.entries)
    }

    fn product(
        &self,
        g: &mut Graph,
        name: &str,
        rhs: Option<Buffer<V>>,
        x: Buffer<V>,
    ) -> Buffer<V> {
        expect_len(g, name, "x", x.len(), self.size());
        let mut kernel = self.kernel("linear/multiply");
        for (option, is_on) in [("RESIDUAL", rhs.is_some()), ("ROW_SUMS", self.row_sums.is_some())]
        {
            if is_on {
                kernel = kernel.define(option, "1");
            }
        }
        let result = g.transient(name, self.size());
        let mut pass = self.pass(g, &kernel).named(name).read("x", x).write("result", result);
        if let Some(rhs) = rhs {
            pass = pass.read("rhs", rhs);
        }
        if let Some(row_sums) = self.row_sums {
            pass = pass.read("row_sums", row_sums);
        }
        pass.over(self.size());
        result
    }

    fn from_entries<const N: usize>(
        store: &mut Store,
        size: usize,
        shape: BlockShape,
        entries: impl Iterator<Item = (u32, u32, [f64; N])> + Clone,
    ) -> Result<Self> {
        if let Some((row, column, _)) = entries.clone().find(|it| it.0.max(it.1) as usize >= size) {
            return Err(Error::input(format!(
                "the entry at ({row}, {column}) lies outside a matrix of size {size}"
            )));
        }
        let links = entries.clone().map(|(row, column, _)| (row, column));
        let neighbours = Lists::group(size, links.filter(|(row, column)| row != column));
        let pattern = Pattern::new(&neighbours.sorted_unique(), 1, None)?;
        let sums = summed(&pattern, entries)?;
        let row_sums =
            suits_differences(&pattern, &sums).then(|| store.zeroed("row sums", N * size));
        let matrix = Self { row_sums, ..Self::zeroed(store, pattern, shape) };
        matrix.write(store, &sums).map(|()| matrix)
    }

    fn set_entries<const N: usize>(
        &self,
        store: &mut Store,
        entries: impl Iterator<Item = (u32, u32, [f64; N])>,
    ) -> Result<()> {
        if N != self.shape.floats() {
            return Err(Error::input(
                "a matrix of blocks takes only blocks, and one of scalars only triplets",
            ));
        }
        self.write(store, &summed(&self.pattern, entries)?)
    }

    fn write<const N: usize>(&self, store: &mut Store, slots: &[[f64; N]]) -> Result<()> {
        let of_row = |row| {
            (0..N).map(move |k| {
                self.pattern.entries(row).map(|(_, slot)| slots[slot][k]).sum::<f64>() as f32
            })
        };
        if let Some(row_sums) = self.row_sums {
            store.write(row_sums, &Vec::from_iter((0..self.size()).flat_map(of_row)))?;
        }
        store.write(self.entries, &Vec::from_iter(slots.as_flattened().iter().map(|&it| it as f32)))
    }
}

pub(super) fn slot_of(pattern: &Pattern, row: u32, column: u32) -> Result<usize> {
    let slot =
        ((row as usize) < pattern.size()).then(|| pattern.slot(row as usize, column as usize));
    slot.flatten().ok_or_else(|| {
        Error::input(format!("the matrix was made with no entry at ({row}, {column})"))
            .help("give it one there, if only a zero")
    })
}

/// The sum of the `entries` in each slot.
fn summed<const N: usize>(
    pattern: &Pattern,
    entries: impl Iterator<Item = (u32, u32, [f64; N])>,
) -> Result<Vec<[f64; N]>> {
    let mut sums = vec![[0.0; N]; pattern.slot_count];
    for (row, column, block) in entries {
        if !block.iter().all(|&value| (value as f32).is_finite()) {
            return Err(Error::input(format!("the entry at ({row}, {column}) is not finite")));
        }
        sums[slot_of(pattern, row, column)?]
            .iter_mut()
            .zip(block)
            .for_each(|(sum, value)| *sum += value);
    }
    Ok(sums)
}

/// Whether no entry is so much larger than its diagonal that differences would lose more than they keep.
fn suits_differences<const N: usize>(pattern: &Pattern, slots: &[[f64; N]]) -> bool {
    let size = |(_, slot): (usize, usize)| {
        slots[slot].iter().fold(0.0, |most, entry| entry.abs().max(most))
    };
    (0..pattern.size()).all(|row| {
        let mut sizes = pattern.entries(row).map(size);
        sizes.next().is_some_and(|diagonal| sizes.all(|it| it <= 4.0 * diagonal))
    })
}
