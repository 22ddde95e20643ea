//! What every solver needs to step through time: gravity, colliders, a clock and pins.

mod clock;
mod custom;
mod environment;
mod pins;
mod state;
mod travel;

pub(crate) use clock::Clock;
pub use custom::{CustomPass, Particles};
pub use environment::Environment;
pub(crate) use pins::Pins;
pub(crate) use state::{Prediction, Start, State};
