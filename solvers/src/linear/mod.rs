//! Sparse symmetric positive definite systems: matrices, smoothers, multigrid and conjugate
//! gradients.
//!
//! [`LinearSolver`] puts the parts together. Each part is also an operator in its own right.

mod assembly;
mod grid;
mod inverse;
mod iterate;
mod matrix;
mod multigrid;
mod patches;
mod pattern;
mod schwarz;
mod smoother;
mod solver;

pub use assembly::Assembly;
pub use grid::GridPoisson;
pub(crate) use grid::over_box;
pub use inverse::InverseDiagonal;
pub(crate) use iterate::{CgState, conjugate_gradients_with_state};
pub use iterate::{Solution, Stop, conjugate_gradients, stationary_iteration};
pub(crate) use matrix::BlockShape;
pub use matrix::SparseMatrix;
pub use multigrid::{Cycle, Multigrid, MultigridSettings, NodeKind, Smoothing, Transfer};
pub(crate) use pattern::{Parting, Pattern};
pub use schwarz::Schwarz;
pub use smoother::{Chebyshev, GaussSeidel, Jacobi, Smoother, Sweep};
pub use solver::{LinearMethod, LinearSolver};
