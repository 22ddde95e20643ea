//! Frames as PNG files, and as one animated GIF.

use std::fs;
use std::path::{Path, PathBuf};

use gif::{Encoder, Repeat};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use passflow_core::Result;

use super::Format;
use super::files::{Growing, PARTIAL, create_folder, ended, unwritable, write_whole};

pub(super) const FOLDER: &str = "frames";
pub(super) const ANIMATION: &str = "animation.gif";

/// Viewers slow down a GIF whose frames are shorter than this, in hundredths of a second.
const SHORTEST_DELAY: u64 = 2;
/// From 1, the best palette, to 30, the quickest.
const PALETTE_SPEED: i32 = 10;
/// The byte that ends a GIF.
const TRAILER: &[u8] = b";";

pub(super) struct Pictures {
    size: [u32; 2],
    stills: Option<PathBuf>,
    animation: Option<Animation>,
}

impl Pictures {
    pub fn create(folder: &Path, formats: &[Format], size: [u32; 2]) -> Result<Self> {
        let stills = formats.contains(&Format::Png).then(|| folder.join(FOLDER));
        stills.iter().try_for_each(|folder| create_folder(folder))?;
        let animation =
            formats.contains(&Format::Gif).then(|| Animation::create(folder.join(ANIMATION), size));
        Ok(Self { size, stills, animation: animation.transpose()? })
    }

    pub fn append(&mut self, frame: usize, time: f64, pixels: Vec<u8>) -> Result<()> {
        if let Some(folder) = &self.stills {
            let (path, [width, height], mut bytes) =
                (folder.join(format!("frame_{frame:05}.png")), self.size, Vec::new());
            let encoded = PngEncoder::new(&mut bytes).write_image(
                &pixels,
                width,
                height,
                ExtendedColorType::Rgba8,
            );
            encoded.map_err(|cause| unwritable(&path, cause))?;
            write_whole(&path, &bytes)?;
        }
        self.animation.as_mut().map_or(Ok(()), |animation| animation.append(pixels, time))
    }

    pub fn finish(self) -> Result<()> {
        self.animation.map_or(Ok(()), Animation::finish)
    }
}

struct Animation {
    path: PathBuf,
    partial: Growing,
    /// Holds what has not yet been added to the file.
    encoder: Encoder<Vec<u8>>,
    size: [u16; 2],
    /// The last picture and its time, held until the next one gives its length.
    held: Option<(Vec<u8>, u64)>,
}

impl Animation {
    fn create(path: PathBuf, size: [u32; 2]) -> Result<Self> {
        let size = size.map(|side| side as u16);
        let mut encoder = Encoder::new(Vec::new(), size[0], size[1], &[])
            .and_then(|mut encoder| encoder.set_repeat(Repeat::Infinite).map(|()| encoder))
            .map_err(|cause| unwritable(&path, cause))?;
        let partial =
            Growing::create(ended(&path, PARTIAL), &std::mem::take(encoder.get_mut()), TRAILER)?;
        Ok(Self { path, partial, encoder, size, held: None })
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
        let last = self.write_held(50);
        last.and(
            fs::rename(self.partial.path(), &self.path)
                .map_err(|cause| unwritable(&self.path, cause)),
        )
    }

    fn write_held(&mut self, delay: u64) -> Result<()> {
        let Some((mut pixels, _)) = self.held.take() else { return Ok(()) };
        let mut frame =
            gif::Frame::from_rgba_speed(self.size[0], self.size[1], &mut pixels, PALETTE_SPEED);
        frame.delay = delay.try_into().unwrap_or(u16::MAX);
        self.encoder.write_frame(&frame).map_err(|cause| unwritable(&self.path, cause))?;
        self.partial.append(&std::mem::take(self.encoder.get_mut()))
    }
}
