//! A plan as text, as JSON, and as a picture.

mod dot;
mod listing;
pub(crate) mod outline;

pub use dot::to_dot;
pub use listing::{to_json, to_text};
