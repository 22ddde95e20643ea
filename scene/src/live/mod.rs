//! Worlds that a host or a person steers while they run.

mod pick;
mod steering;
mod thread;
pub mod viewer;

pub use steering::Grabbed;
pub(crate) use steering::Steering;
pub use thread::{Pending, WorldThread};
