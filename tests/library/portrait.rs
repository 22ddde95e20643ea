//! Pictures of how a check ended, to look at.

use std::path::Path;

use passflow::picture::Portrait;
use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};

/// Saves one, if `PASSFLOW_PICTURES` names a folder.
pub fn save(gpu: &mut Gpu, scene: &Scene, world: &World, name: &str) -> Result<()> {
    if let Some(folder) = std::env::var_os("PASSFLOW_PICTURES") {
        let mut portrait = Portrait::new(gpu, scene, world)?;
        let (pixels, [width, height]) = (portrait.draw(gpu, world)?, portrait.size());
        let path = Path::new(&folder).join(format!("{name}.png"));
        image::save_buffer(path, &pixels, width, height, image::ColorType::Rgba8).unwrap();
    }
    Ok(())
}
