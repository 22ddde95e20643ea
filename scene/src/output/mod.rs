//! The folder that a run writes. The simulation's thread reads the device, and another writes the files.

mod earlier;
mod files;
mod metrics;
mod obj;
mod pictures;
mod ply;
mod poses;
mod record;
mod skin;
mod usd;
mod vtk;
mod writer;

use std::path::{Path, PathBuf};

pub use earlier::holds_a_run;
use passflow_core::Result;
use passflow_vk::Gpu;
pub use record::RunEnding;

use self::record::Record;
use self::writer::{Capture, Files, Shot, Writer};
use crate::picture::Portrait;
use crate::{Scene, World};

const PROFILE: &str = "profile.json";
const TRACE: &str = "trace.json";

/// What a run writes beside the objects' folders.
pub(crate) const RESERVED_NAMES: [&str; 7] =
    [PROFILE, TRACE, record::FILE, metrics::FILE, pictures::FOLDER, pictures::ANIMATION, usd::FILE];

/// The ends of the names of its other files there.
pub(crate) const RESERVED_ENDINGS: [&str; 4] = [".pvd", poses::ENDING, files::PARTIAL, usd::SPOOL];

/// A kind of file that frames are written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// VTK's unstructured grids, with a PVD file for each object.
    Vtu,
    /// A binary PLY file for each object and frame.
    Ply,
    /// An OBJ file for each object and frame.
    Obj,
    /// One USD file of the whole scene.
    Usd,
    /// A picture of each frame.
    Png,
    /// One animated picture.
    Gif,
}

impl Format {
    /// Those that have a file for each object and frame, with their extensions.
    const SEQUENCES: [(Self, &str); 3] =
        [(Self::Vtu, "vtu"), (Self::Ply, "ply"), (Self::Obj, "obj")];
}

/// A run's folder, open for writing.
pub struct Output {
    folder: PathBuf,
    formats: Vec<Format>,
    record: Record,
    portrait: Option<Portrait>,
    writer: Writer,
    last_written: Option<usize>,
}

impl Output {
    /// Starts a run in `folder`, and removes the files of any earlier run there.
    ///
    /// # Errors
    /// If the folder cannot be written.
    pub fn create(
        folder: &Path,
        formats: &[Format],
        gpu: &mut Gpu,
        scene: &Scene,
        world: &World,
    ) -> Result<Self> {
        let has_pictures = formats.contains(&Format::Png) || formats.contains(&Format::Gif);
        let portrait = has_pictures.then(|| Portrait::new(gpu, scene, world)).transpose()?;
        files::create_folder(folder)?;
        earlier::remove(folder)?;
        let record = Record::new(gpu, scene, world);
        record.write(folder)?;
        let writer = Writer::start(Files::create(folder, formats, scene, world)?)?;
        Ok(Self {
            folder: folder.to_owned(),
            formats: formats.to_vec(),
            record,
            portrait,
            writer,
            last_written: None,
        })
    }

    /// Adds the world's current frame to `metrics.csv`.
    ///
    /// # Errors
    /// If a file could not be written. That may be of an earlier frame.
    pub fn log(&mut self, world: &World) -> Result<()> {
        self.writer.add_row(metrics::row(world))
    }

    /// Writes the geometry of the world's current frame, unless that has been done. It waits only
    /// if two frames are still being written.
    ///
    /// # Errors
    /// As for [`log`](Self::log), or if the device was lost.
    pub fn write_frame(&mut self, gpu: &mut Gpu, world: &World) -> Result<()> {
        if self.last_written.replace(world.frame()) == Some(world.frame()) {
            return Ok(());
        }
        self.writer.wait_for_room()?;
        let has = |format| self.formats.contains(&format);
        let mut shots = Vec::new();
        for (name, object) in world.names().zip(world.objects()) {
            let poses = object.poses(gpu)?;
            let has_geometry = Format::SEQUENCES.iter().any(|it| has(it.0))
                || has(Format::Usd) && poses.is_empty();
            let geometry = has_geometry.then(|| world.snapshot(gpu, name)).transpose()?;
            let fields = if has(Format::Vtu) { object.fields(gpu)? } else { Vec::new() };
            shots.push(Shot { geometry: geometry.unwrap_or_default().into_owned(), fields, poses });
        }
        let pixels = self.portrait.as_mut().map(|it| it.draw(gpu, world)).transpose()?;
        self.writer.add_frame(Capture { frame: world.frame(), time: world.time(), shots, pixels })
    }

    /// Waits for the frames, closes the files that hold several, and records how the run ended.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn finish(mut self, world: &World, ending: RunEnding) -> Result<()> {
        let profile = world.program().profile();
        let written = self.writer.finish().and_then(|()| {
            profile.iter().try_for_each(|profile| {
                files::write_whole(&self.folder.join(PROFILE), profile.to_json().as_bytes())?;
                files::write_whole(&self.folder.join(TRACE), profile.to_chrome_trace().as_bytes())
            })
        });
        let ending = match (ending, &written) {
            (RunEnding::Failed(error), _) | (_, Err(error)) => RunEnding::Failed(error),
            _ => ending,
        };
        self.record.end(world, ending);
        let recorded = self.record.write(&self.folder);
        written.and(recorded)
    }
}
