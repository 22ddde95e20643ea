//! Pictures, drawn by compute passes: no display and no graphics pipeline is needed.

mod camera;
pub(crate) mod keys;
mod painter;
mod portrait;
mod posed;
mod raster;

pub use camera::Camera;
pub use painter::{Paint, Painter};
pub use portrait::Portrait;
