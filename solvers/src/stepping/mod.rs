//! The state of a body's vertices, and the passes that open and close its steps.

mod bdf;
mod corrector;
mod custom;
mod mean_forces;
mod pieces;
mod pins;
mod rewind;
mod scale;
mod state;
mod volume;

pub use bdf::Integrator;
pub(crate) use bdf::{Bdf, Order, judge_step};
pub(crate) use corrector::{Corrector, Inertia};
pub use custom::{CustomCode, CustomPass, Vertices};
pub(crate) use mean_forces::MeanForces;
pub(crate) use pieces::{InternalDamping, Pieces};
pub(crate) use pins::Pins;
pub(crate) use rewind::Rewind;
pub use scale::{MaterialScale, Moduli};
pub(crate) use state::{Prediction, Start, State};
pub(crate) use volume::Enclosure;
