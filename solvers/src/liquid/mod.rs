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
mod mixture;
mod particles;
mod seeds;
mod settings;
mod sources;
mod sph;
mod surfacing;
mod window;

pub use fill::{Fill, Sampling};
pub use flip::{
    Faces, Flip, FlipLoops, FlipMeasures, FlipMethod, FlipReadback, FlipSettings, LevelSet,
    Pressure,
};
use glam::Vec4;
pub use grid::MacGrid;
pub use measures::{LiquidMeasures, LiquidReadback};
pub use particles::Liquid;
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;
pub use seeds::Seeds;
pub use settings::LiquidSettings;
pub use sources::Emitter;
pub use sph::{
    Neighbourhood, Sph, SphLoops, SphMeasures, SphMethod, SphReadback, SphSettings, Sums,
};
pub use surfacing::{SurfaceMesh, Surfacer};
#[doc(hidden)]
pub use window::Window;

pub use crate::environment::Region;

/// Jacobi's preconditioner: the `residual` over the `diagonal`, in a new transient.
fn divided(g: &mut Graph, residual: Buffer<Vec4>, diagonal: Buffer<Vec4>) -> Buffer<Vec4> {
    let result = g.transient("divided", residual.len());
    g.pass(&kernel("liquid/divide"))
        .read("residual", residual)
        .read("diagonal", diagonal)
        .write("result", result)
        .over(result.len());
    result
}
