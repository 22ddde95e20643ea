//! A choice of complete solvers behind one interface.

use glam::Vec3;
use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;

use super::{
    Chebyshev, GaussSeidel, InverseDiagonal, Jacobi, Multigrid, MultigridSettings, Smoother,
    Solution, SparseMatrix, Stop, Sweep, conjugate_gradients, stationary_iteration,
};
use crate::ops::Value;

/// The sweeps in one iteration of a smoother used as a solver, between tests of its error.
const SWEEPS: usize = 8;

/// A Chebyshev polynomial of this degree cuts the error about tenfold across this spread.
const CHEBYSHEV_DEGREE: usize = 256;
const CHEBYSHEV_SPREAD: f32 = 30_000.0;

/// How a [`LinearSolver`] iterates. The first is by far the fastest on stiff or fine meshes; the
/// rest are there to compare with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinearMethod {
    /// Conjugate gradients, preconditioned with a multigrid cycle.
    #[default]
    MultigridCg,
    /// Multigrid cycles alone.
    Multigrid,
    /// Conjugate gradients, preconditioned with the inverse block diagonal.
    JacobiCg,
    /// Damped block Jacobi. One iteration is 8 sweeps.
    Jacobi,
    /// Chebyshev-accelerated block Jacobi. One iteration is a polynomial of degree 256.
    Chebyshev,
    /// Coloured block Gauss-Seidel. One iteration is 8 sweeps.
    GaussSeidel,
}

/// Solves systems with one symmetric positive definite matrix, whose entries may change.
pub struct LinearSolver<V> {
    matrix: SparseMatrix<V>,
    inverse: Approximation<V>,
    pub(crate) uses_cg: bool,
}

/// An approximate inverse of the matrix.
enum Approximation<V> {
    Multigrid(Multigrid<V>),
    Diagonal(InverseDiagonal<V>),
    Smoother(Box<dyn Smoother<V>>),
}

impl<V: Value> LinearSolver<V> {
    /// A solver for `matrix`. Only the multigrid methods use `points` and `settings`, as
    /// [`Multigrid::new`] does.
    ///
    /// # Errors
    /// As for [`Multigrid::new`].
    pub fn new(
        store: &mut Store,
        matrix: &SparseMatrix<V>,
        points: &[Vec3],
        method: LinearMethod,
        settings: &MultigridSettings,
    ) -> Result<Self> {
        use LinearMethod as M;
        let inverse = match method {
            M::MultigridCg | M::Multigrid => {
                Approximation::Multigrid(Multigrid::new(store, matrix, points, settings)?)
            }
            M::JacobiCg => Approximation::Diagonal(InverseDiagonal::new(store, matrix)),
            M::Jacobi => Approximation::Smoother(Box::new(Jacobi::new(store, matrix, SWEEPS))),
            M::GaussSeidel => {
                Approximation::Smoother(Box::new(GaussSeidel::new(store, matrix, SWEEPS)))
            }
            M::Chebyshev => {
                let smoother = Chebyshev::new(store, matrix, CHEBYSHEV_DEGREE, CHEBYSHEV_SPREAD);
                Approximation::Smoother(Box::new(smoother))
            }
        };
        Ok(Self {
            matrix: matrix.clone(),
            inverse,
            uses_cg: matches!(method, M::MultigridCg | M::JacobiCg),
        })
    }

    /// The matrix that it solves.
    pub fn matrix(&self) -> &SparseMatrix<V> {
        &self.matrix
    }

    /// The hierarchy of a multigrid method, to look at or to give another smoother.
    pub fn multigrid(&mut self) -> Option<&mut Multigrid<V>> {
        match &mut self.inverse {
            Approximation::Multigrid(multigrid) => Some(multigrid),
            _ => None,
        }
    }

    /// Appends the passes that must run before the first solve, and whenever the matrix's entries
    /// have changed. Their results outlive the graph.
    pub fn refresh(&self, g: &mut Graph) {
        g.scope("refresh", |g| match &self.inverse {
            Approximation::Multigrid(multigrid) => multigrid.refresh(g),
            Approximation::Diagonal(diagonal) => diagonal.refresh(g),
            Approximation::Smoother(smoother) => smoother.refresh(g),
        });
    }

    /// Appends a solve of A x = `rhs`.
    pub fn solve(&self, g: &mut Graph, rhs: Buffer<V>, stop: Stop) -> Solution<V> {
        let multiply = |g: &mut Graph, x| self.matrix.multiply(g, x);
        let approximate = |g: &mut Graph, rhs| self.approximate(g, rhs);
        if self.uses_cg {
            conjugate_gradients(g, rhs, stop, multiply, approximate)
        } else {
            stationary_iteration(g, rhs, stop, multiply, approximate)
        }
    }

    /// Appends one application of the method's approximate inverse, such as one multigrid cycle,
    /// and returns the result in a new transient.
    pub fn approximate(&self, g: &mut Graph, rhs: Buffer<V>) -> Buffer<V> {
        match &self.inverse {
            Approximation::Multigrid(multigrid) => multigrid.cycle(g, rhs, None),
            Approximation::Diagonal(diagonal) => diagonal.apply(g, rhs),
            Approximation::Smoother(smoother) => smoother.smooth(g, rhs, None, Sweep::Forward),
        }
    }
}
