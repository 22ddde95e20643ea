//! Liquids: particles in a closed box, a solver that moves them, and a mesh around them.
//!
//! [`Liquid`] is what all methods share: the particles, where they come from and go, and what is
//! measured of them. [`Flip`] steps one on a grid, and [`Sph`] by sums over neighbours.
//! [`Surfacer`] makes a mesh from any particles.

mod colliders;
mod disks;
mod fill;
mod flip;
mod gaps;
mod grid;
mod joining;
mod measures;
mod particles;
mod settings;
mod sources;
mod sph;
mod surfacing;

pub use fill::{Fill, Sampling};
pub use flip::{
    Faces, Flip, FlipLoops, FlipMeasures, FlipMethod, FlipReadback, FlipSettings, LevelSet,
    Pressure,
};
pub use grid::MacGrid;
pub use measures::{LiquidMeasures, LiquidReadback};
pub use particles::Liquid;
pub use settings::LiquidSettings;
pub use sources::Emitter;
pub use sph::{
    Neighbourhood, Sph, SphLoops, SphMeasures, SphMethod, SphReadback, SphSettings, Sums,
};
pub use surfacing::{SurfaceMesh, Surfacer};

pub use crate::environment::Region;
