//! Scenes: their files, the mesh formats that they name, the worlds that they describe, and the
//! files that a run writes.
//!
//! This package is internal and may change in any release. Use the `passflow` crate.

mod cast;
mod checkpoint;
mod contact;
mod coupled;
mod cuts;
mod file;
mod formats;
pub mod live;
mod metrics;
mod objects;
pub mod output;
pub mod picture;
mod stage;
mod tank;
mod world;

pub use checkpoint::Checkpoint;
pub use file::{BUILT_IN_SCENES, Scene};
pub use formats::{Loaded, Mesh, load_curve, load_mesh, load_tet_mesh, load_triangle_mesh};
pub use world::World;
