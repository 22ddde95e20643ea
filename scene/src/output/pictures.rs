//! Frames as PNG files, and as one animated GIF.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use gif::{Encoder, Repeat};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use passflow_core::Result;
use passflow_vk::Gpu;

use super::Format;
use super::files::{create_folder, unwritable, write_whole};
use crate::picture::Portrait;
use crate::{Scene, World};

pub(super) const FOLDER: &str = "frames";
pub(super) const ANIMATION: &str = "animation.gif";

/// Viewers slow down a GIF whose frames are shorter than this, in hundredths of a second.
const SHORTEST_DELAY: u64 = 2;
/// From 1, the best palette, to 30, the quickest.
const PALETTE_SPEED: i32 = 10;

pub(super) struct Pictures {
    portrait: Portrait,
    stills: Option<PathBuf>,
    animation: Option<Animation>,
}

impl Pictures {
    /// None if no picture is among `formats`.
    pub fn create(
        folder: &Path,
        formats: &[Format],
        gpu: &mut Gpu,
        scene: &Scene,
        world: &World,
    ) -> Result<Option<Self>> {
        let stills = formats.contains(&Format::Png).then(|| folder.join(FOLDER));
        let is_animated = formats.contains(&Format::Gif);
        if stills.is_none() && !is_animated {
            return Ok(None);
        }
        stills.iter().try_for_each(|folder| create_folder(folder))?;
        let portrait = Portrait::new(gpu, scene, world)?;
        let animation =
            is_animated.then(|| Animation::create(folder.join(ANIMATION), portrait.size()));
        Ok(Some(Self { portrait, stills, animation: animation.transpose()? }))
    }

    pub fn append(&mut self, gpu: &mut Gpu, world: &World) -> Result<()> {
        let (pixels, [width, height]) = (self.portrait.draw(gpu, world)?, self.portrait.size());
        if let Some(folder) = &self.stills {
            let (path, mut bytes) =
                (folder.join(format!("frame_{:05}.png", world.frame())), Vec::new());
            (PngEncoder::new(&mut bytes).write_image(
                &pixels,
                width,
                height,
                ExtendedColorType::Rgba8,
            ))
            .map_err(|cause| unwritable(&path, cause))?;
            write_whole(&path, &bytes)?;
        }
        self.animation.as_mut().map_or(Ok(()), |animation| animation.append(pixels, world.time()))
    }

    pub fn finish(self) -> Result<()> {
        self.animation.map_or(Ok(()), Animation::finish)
    }
}

struct Animation {
    path: PathBuf,
    encoder: Encoder<BufWriter<File>>,
    size: [u16; 2],
    /// The last picture and its time, held until the next one gives its length.
    held: Option<(Vec<u8>, u64)>,
}

impl Animation {
    fn create(path: PathBuf, size: [u32; 2]) -> Result<Self> {
        let size = size.map(|side| side as u16);
        let file = File::create(&path).map_err(|cause| unwritable(&path, cause))?;
        let encoder = Encoder::new(BufWriter::new(file), size[0], size[1], &[])
            .and_then(|mut encoder| encoder.set_repeat(Repeat::Infinite).map(|()| encoder))
            .map_err(|cause| unwritable(&path, cause))?;
        Ok(Self { path, encoder, size, held: None })
    }

    /// Leaves out a picture that comes too soon, so that the animation plays in real time.
    fn append(&mut self, pixels: Vec<u8>, time: f64) -> Result<()> {
        let now = (time * 100.0).round() as u64;
        let delay = self.held.as_ref().map_or(SHORTEST_DELAY, |&(_, then)| now - then);
        if delay >= SHORTEST_DELAY {
            self.write_held(delay)?;
            self.held = Some((pixels, now));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        self.write_held(50)?;
        let file = self.encoder.into_inner().map_err(|cause| unwritable(&self.path, cause))?;
        file.into_inner().map(drop).map_err(|cause| unwritable(&self.path, cause.error()))
    }

    fn write_held(&mut self, delay: u64) -> Result<()> {
        let Some((mut pixels, _)) = self.held.take() else { return Ok(()) };
        let mut frame =
            gif::Frame::from_rgba_speed(self.size[0], self.size[1], &mut pixels, PALETTE_SPEED);
        frame.delay = delay.try_into().unwrap_or(u16::MAX);
        self.encoder.write_frame(&frame).map_err(|cause| unwritable(&self.path, cause))
    }
}
