//! The parts of an implicit Euler step that do not depend on the material.

mod equations;
mod links;
mod newton;

pub(crate) use equations::{Corners, Equations, Iterate};
pub(crate) use links::{LinkLists, Links};
pub(crate) use newton::{
    Accuracy, LINEAR_CAP, LINEAR_TOLERANCE, NewtonStep, USUAL_CAP, keep_momentum,
};
