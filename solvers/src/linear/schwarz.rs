//! The smoother that solves small patches exactly.

use glam::Vec3;
use passflow_core::{Buffer, Error, Kernel, Result, Store};
use passflow_graph::{Graph, PassBuilder};

use super::multigrid::Finer;
use super::patches::{PATCH_ROWS, patch_order};
use super::pattern::Row;
use super::smoother::{JACOBI_DAMPING, estimate_top_eigenvalue};
use super::{Smoother, SparseMatrix, Sweep};
use crate::ops::{Value, expect_len, zeros};

/// With elements of four nodes the eigenvalue is 4 at most, and meshes give 2 to 2.8. The damping that
/// follows from this value converges up to 3.3.
const TOP_EIGENVALUE_OF_MESHES: f32 = 2.2;
/// Their ten nodes lie in more patches.
const TOP_EIGENVALUE_OF_QUADRATIC_TETS: f32 = 3.5;

/// Factorising it then takes 120 invocations, of the 128 that every device has in a workgroup.
pub(super) const MOST_ROWS_IN_ONE_PATCH: usize = 60;

/// Additive Schwarz without overlap: damped block Jacobi whose blocks are compact patches of up to
/// 32 rows, as in Wu, Wang and Wang (2022). A sweep is one dispatch, and does more than a sweep of
/// Gauss-Seidel, most of all on cloth.
#[derive(Clone, Debug)]
pub struct Schwarz<V> {
    matrix: SparseMatrix<V>,
    /// Patch by patch.
    rows: Buffer<Row>,
    patch_rows: usize,
    /// As in `factors.glsl`.
    factors: Buffer<u32>,
    pivots: Buffer<f32>,
    /// As in `factorise_patches.comp`, if patches that have hardly changed keep their factors.
    diagonals: Option<Buffer<f32>>,
    top_eigenvalue: Buffer<f32>,
    sweeps: usize,
}

impl<V: Value> Schwarz<V> {
    /// A smoother of `sweeps` steps, whose patches follow the rest position of each row. It is
    /// damped as [`Jacobi`](super::Jacobi) is.
    ///
    /// # Errors
    /// If there is not one point for each row.
    pub fn new(
        store: &mut Store,
        matrix: &SparseMatrix<V>,
        points: &[Vec3],
        sweeps: usize,
    ) -> Result<Self> {
        if points.len() != matrix.size() {
            return Err(Error::input(format!(
                "patches need {} points, one for each row",
                matrix.size()
            )));
        }
        let of_nodes = Vec::from_iter(points.iter().copied().step_by(matrix.pattern.node_rows));
        Ok(Self::of_nodes(store, matrix, || of_nodes, sweeps))
    }

    /// The exact solver of a matrix of up to so many `rows`.
    pub(super) fn whole(store: &mut Store, matrix: &SparseMatrix<V>, rows: usize) -> Self {
        Self::of_patches(store, matrix, matrix.rows, rows, 1)
    }

    /// It asks for the position of each node if the matrix is not stored patch by patch.
    pub(super) fn of_nodes(
        store: &mut Store,
        matrix: &SparseMatrix<V>,
        points: impl FnOnce() -> Vec<Vec3>,
        sweeps: usize,
    ) -> Self {
        let (pattern, mut patch_rows) = (&matrix.pattern, PATCH_ROWS);
        if store.require_room("", 4.0 * factor_words(matrix, patch_rows) as f64, 0.0).is_err() {
            patch_rows /= 2;
        }
        let rows = if pattern.has_patches {
            matrix.rows
        } else {
            let order = patch_order(&pattern.coupled, &points(), patch_rows / pattern.node_rows);
            store.upload("patch rows", &pattern.rows_of(&order))
        };
        let floats = matrix.size() * matrix.shape.floats();
        let diagonals = matrix.element_nodes.map(|_| store.zeroed("patch diagonals", floats));
        Self { diagonals, ..Self::of_patches(store, matrix, rows, patch_rows, sweeps) }
    }

    fn of_patches(
        store: &mut Store,
        matrix: &SparseMatrix<V>,
        rows: Buffer<Row>,
        patch_rows: usize,
        sweeps: usize,
    ) -> Self {
        let top_eigenvalue = match matrix.element_nodes {
            Some(5..) => TOP_EIGENVALUE_OF_QUADRATIC_TETS,
            _ => TOP_EIGENVALUE_OF_MESHES,
        };
        Self {
            matrix: matrix.clone(),
            rows,
            patch_rows,
            diagonals: None,
            factors: store.zeroed("patch factors", factor_words(matrix, patch_rows)),
            pivots: store.zeroed(
                "patch pivots",
                matrix.size().next_multiple_of(patch_rows) * matrix.shape.floats(),
            ),
            top_eigenvalue: store.upload("top eigenvalue", &[top_eigenvalue]),
            sweeps,
        }
    }

    pub(super) fn factorise(&self, g: &mut Graph) {
        let pass = match self.diagonals {
            Some(diagonals) => (g.pass(&self.kernel("linear/factorise_patches", &["LAZY"])))
                .update("diagonals", diagonals)
                .update("factors", self.factors)
                .update("pivots", self.pivots),
            None => (g.pass(&self.kernel("linear/factorise_patches", &[])))
                .write("factors", self.factors)
                .write("pivots", self.pivots),
        };
        self.over_patches(self.matrix.bind_entries(pass));
    }

    /// Restricts the residual of the `finer` level, and smooths from zero. Returns the right-hand
    /// side and the result.
    pub(super) fn descend(&self, g: &mut Graph, finer: Finer<V>) -> [Buffer<V>; 2] {
        let [rhs, x] = ["coarse rhs", "x"].map(|name| g.transient(name, self.matrix.size()));
        let pass = self.solving(g, &["RESTRICT"], finer.rhs, JACOBI_DAMPING).named("restrict");
        let pass = finer.matrix.bind_entries(finer.transfer.bind_clusters(pass));
        self.over_patches(pass.read("x", finer.x).write("restricted", rhs).write("next", x));
        [rhs, (1..self.sweeps).fold(x, |x, _| self.sweep(g, rhs, Some(x), JACOBI_DAMPING))]
    }

    /// Smooths `x`, and adds the result to the `finer` level.
    pub(super) fn ascend(&self, g: &mut Graph, rhs: Buffer<V>, x: Buffer<V>, finer: Finer<V>) {
        let x = (1..self.sweeps).fold(x, |x, _| self.sweep(g, rhs, Some(x), JACOBI_DAMPING));
        let pass = self.solving(g, &["GUESS", "PROLONG"], rhs, JACOBI_DAMPING).named("prolong");
        let pass = self.matrix.bind_entries(finer.transfer.bind_clusters(pass));
        self.over_patches(pass.read("x", x).update("fine", finer.x));
    }

    /// Corrects the `finer` level exactly. The matrix must be a single patch.
    pub(super) fn correct(&self, g: &mut Graph, finer: Finer<V>) {
        let pass = self.solving(g, &["RESTRICT", "PROLONG"], finer.rhs, 0.0).named("correct");
        let pass = finer.matrix.bind_entries(finer.transfer.bind_clusters(pass));
        self.over_patches(pass.update("x", finer.x));
    }

    fn sweep(
        &self,
        g: &mut Graph,
        rhs: Buffer<V>,
        guess: Option<Buffer<V>>,
        damping: f64,
    ) -> Buffer<V> {
        let next = g.transient("x", self.matrix.size());
        let pass = match guess {
            Some(x) => {
                self.matrix.bind_entries(self.solving(g, &["GUESS"], rhs, damping)).read("x", x)
            }
            None => self.solving(g, &[], rhs, damping),
        };
        self.over_patches(pass.write("next", next));
        next
    }

    /// Starts a pass of `schwarz.comp`.
    fn solving<'g>(
        &self,
        g: &'g mut Graph,
        options: &[&'static str],
        rhs: Buffer<V>,
        damping: f64,
    ) -> PassBuilder<'g> {
        g.pass(&self.kernel("linear/schwarz", options))
            .read("factors", self.factors)
            .read("pivots", self.pivots)
            .read("top_eigenvalue", self.top_eigenvalue)
            .read("rhs", rhs)
            .constant("damping", damping as f32)
    }

    fn kernel(&self, path: &'static str, options: &[&'static str]) -> Kernel {
        let kernel =
            self.matrix.node_kernel(path).define("PATCH_ROWS", self.patch_rows.to_string());
        options.iter().fold(kernel, |kernel, &option| kernel.define(option, "1"))
    }

    fn over_patches(&self, pass: PassBuilder) {
        pass.read("rows", self.rows).over_groups(self.rows.len().div_ceil(self.patch_rows));
    }
}

fn factor_words<V: Value>(matrix: &SparseMatrix<V>, patch_rows: usize) -> usize {
    let blocks = matrix.size().next_multiple_of(patch_rows) * (patch_rows - 1) / 2;
    blocks * matrix.shape.floats().div_ceil(2)
}

impl<V: Value> Smoother<V> for Schwarz<V> {
    fn refresh(&self, g: &mut Graph) {
        self.factorise(g);
        if self.matrix.element_nodes.is_none() {
            let solve = |g: &mut Graph, rhs| self.sweep(g, rhs, None, 0.0);
            estimate_top_eigenvalue(g, &self.matrix, self.top_eigenvalue, solve);
        }
    }

    fn smooth(
        &self,
        g: &mut Graph,
        rhs: Buffer<V>,
        guess: Option<Buffer<V>>,
        _: Sweep,
    ) -> Buffer<V> {
        expect_len(g, "schwarz", "rhs", rhs.len(), self.matrix.size());
        expect_len(g, "schwarz", "guess", guess.unwrap_or(rhs).len(), self.matrix.size());
        let x = (0..self.sweeps).fold(guess, |x, _| Some(self.sweep(g, rhs, x, JACOBI_DAMPING)));
        x.unwrap_or_else(|| zeros(g, "x", self.matrix.size()))
    }
}
