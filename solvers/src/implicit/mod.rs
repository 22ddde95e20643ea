//! The parts of an implicit Euler step that do not depend on the material.

mod conditioning;
mod equations;
mod links;
mod minimise;
mod newton;
mod system;

pub(crate) use conditioning::{Conditioning, Frequencies, substeps_for_rounding};
pub(crate) use equations::{Corners, Equations, Iterate};
pub(crate) use links::{LinkLists, Links};
pub(crate) use minimise::{Bonds, Couple, Energy, Unknowns, minimise};
pub(crate) use newton::{Accuracy, LINEAR_TOLERANCE, NewtonStep, USUAL_CAP, keep_momentum};
pub(crate) use system::Vectors;
