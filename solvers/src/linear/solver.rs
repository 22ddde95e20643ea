//! A choice of complete solvers behind one interface.

use glam::Vec3;
use passflow_core::{Buffer, Result, Store, choice};
use passflow_graph::Graph;

use super::{
    Chebyshev, GaussSeidel, InverseDiagonal, Jacobi, Multigrid, MultigridSettings, Parting,
    Smoother, Solution, SparseMatrix, Stop, Sweep, conjugate_gradients, stationary_iteration,
};
use crate::ops::Value;

/// The sweeps in one iteration of a smoother used as a solver, between tests of its error.
const SWEEPS: usize = 8;

/// A Chebyshev polynomial of this degree cuts the error about tenfold across this spread.
const CHEBYSHEV_DEGREE: usize = 256;
const CHEBYSHEV_SPREAD: f32 = 30_000.0;

choice! {
    /// How a [`LinearSolver`] iterates. The first is by far the fastest on stiff or fine meshes; the
    /// rest are there to compare with.
    #[derive(Default)]
    pub enum LinearMethod {
        /// Conjugate gradients, preconditioned with a multigrid cycle.
        #[default]
        MultigridCg = "multigrid_cg",
        /// Multigrid cycles alone.
        Multigrid = "multigrid",
        /// Conjugate gradients, preconditioned with the inverse block diagonal.
        JacobiCg = "jacobi_cg",
        /// Damped block Jacobi. One iteration is 8 sweeps.
        Jacobi = "jacobi",
        /// Chebyshev-accelerated block Jacobi. One iteration is a polynomial of degree 256.
        Chebyshev = "chebyshev",
        /// Coloured block Gauss-Seidel. One iteration is 8 sweeps.
        GaussSeidel = "gauss_seidel",
    }
}

/// Solves systems with one symmetric positive definite matrix, whose entries may change.
pub struct LinearSolver<V> {
    matrix: SparseMatrix<V>,
    inverse: Approximation<V>,
    method: LinearMethod,
}

/// An approximate inverse of the matrix.
enum Approximation<V> {
    Multigrid(Box<Multigrid<V>>),
    Diagonal(InverseDiagonal<V>),
    Smoother(Box<dyn Smoother<V>>),
}

impl<V: Value> Approximation<V> {
    /// None for the multigrid methods.
    fn of_one_level(
        store: &mut Store,
        matrix: &SparseMatrix<V>,
        method: LinearMethod,
    ) -> Option<Self> {
        use LinearMethod as M;
        Some(match method {
            M::MultigridCg | M::Multigrid => return None,
            M::JacobiCg => Self::Diagonal(InverseDiagonal::new(store, matrix)),
            M::Jacobi => Self::Smoother(Box::new(Jacobi::new(store, matrix, SWEEPS))),
            M::GaussSeidel => Self::Smoother(Box::new(GaussSeidel::new(store, matrix, SWEEPS))),
            M::Chebyshev => Self::Smoother(Box::new(Chebyshev::new(
                store,
                matrix,
                CHEBYSHEV_DEGREE,
                CHEBYSHEV_SPREAD,
            ))),
        })
    }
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
        let inverse = match Approximation::of_one_level(store, matrix, method) {
            Some(inverse) => inverse,
            None => {
                Approximation::Multigrid(Multigrid::new(store, matrix, points, settings)?.into())
            }
        };
        Ok(Self { matrix: matrix.clone(), inverse, method })
    }

    /// Replaces its matrix, by one of zeros, and its hierarchy after a `parting`.
    pub(crate) fn part(&mut self, store: &mut Store, parting: &Parting) -> Result<()> {
        let moved;
        (self.matrix, moved) = self.matrix.parted(store, parting)?;
        if let Approximation::Multigrid(multigrid) = &mut self.inverse {
            multigrid.repair(store, &self.matrix, &parting.origins, moved)?;
        } else if let Some(inverse) = Approximation::of_one_level(store, &self.matrix, self.method)
        {
            self.inverse = inverse;
        }
        Ok(())
    }

    /// As [`Multigrid::rehearse`].
    pub(crate) fn rehearse(&self, store: &mut Store, g: &mut Graph) {
        if let Approximation::Multigrid(multigrid) = &self.inverse {
            multigrid.rehearse(store, g);
        }
    }

    pub(crate) fn uses_cg(&self) -> bool {
        matches!(self.method, LinearMethod::MultigridCg | LinearMethod::JacobiCg)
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
        if self.uses_cg() {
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
