//! Pictures, drawn by compute passes: no display and no graphics pipeline is needed.

mod camera;
mod drawing;
pub(crate) mod keys;
mod orbit;
mod painter;
mod portrait;
mod posed;
mod raster;
mod size;

pub use camera::Camera;
pub use painter::{Paint, Painter};
pub use portrait::Portrait;
pub(crate) use size::fitted;
