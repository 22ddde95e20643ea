//! The folder that a run writes.

mod earlier;
mod files;
mod metrics;
mod pictures;
mod poses;
mod record;
mod vtk;

use std::path::{Path, PathBuf};

pub use earlier::holds_a_run;
use passflow_core::Result;
use passflow_vk::Gpu;
pub use record::RunEnding;

use self::metrics::MetricsFile;
use self::pictures::Pictures;
use self::poses::PosesFile;
use self::record::Record;
use self::vtk::Series;
use crate::{Scene, World};

const PROFILE: &str = "profile.json";
const TRACE: &str = "trace.json";

/// What a run writes beside the objects' folders.
pub(crate) const RESERVED_NAMES: [&str; 6] =
    [PROFILE, TRACE, record::FILE, metrics::FILE, pictures::FOLDER, pictures::ANIMATION];

/// A kind of file that frames are written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// VTK's unstructured grids, with a PVD file for each object.
    Vtu,
    /// A picture of each frame.
    Png,
    /// One animated picture.
    Gif,
}

/// A run's folder, open for writing.
pub struct Output {
    folder: PathBuf,
    record: Record,
    metrics: MetricsFile,
    series: Vec<Series>,
    poses: Vec<PosesFile>,
    pictures: Option<Pictures>,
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
        files::create_folder(folder)?;
        earlier::remove(folder)?;
        let record = Record::new(gpu, scene, world);
        record.write(folder)?;
        let written = world.names().filter(|_| formats.contains(&Format::Vtu));
        Ok(Self {
            folder: folder.to_owned(),
            record,
            metrics: MetricsFile::create(folder, world)?,
            series: written.map(|name| Series::create(folder, name)).collect::<Result<_>>()?,
            poses: scene
                .keys
                .rigid
                .keys()
                .map(|name| PosesFile::create(folder, name))
                .collect::<Result<_>>()?,
            pictures: Pictures::create(folder, formats, gpu, scene, world)?,
            last_written: None,
        })
    }

    /// Adds the world's current frame to `metrics.csv`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn log(&mut self, world: &World) -> Result<()> {
        self.metrics.append(world)
    }

    /// Writes the geometry of the world's current frame, unless that has been done.
    ///
    /// # Errors
    /// If a file cannot be written, or the device was lost.
    pub fn write_frame(&mut self, gpu: &mut Gpu, world: &World) -> Result<()> {
        if self.last_written.replace(world.frame()) == Some(world.frame()) {
            return Ok(());
        }
        for series in &mut self.series {
            let snapshot = world.snapshot(gpu, &series.name)?;
            series.append(&self.folder, world.frame(), world.time(), &snapshot)?;
        }
        for file in &mut self.poses {
            file.append(world.frame(), &world.poses(gpu, &file.name)?)?;
        }
        self.pictures.as_mut().map_or(Ok(()), |pictures| pictures.append(gpu, world))
    }

    /// Records how the run ended, closes its animation, and writes its profile if it has one.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn finish(mut self, world: &World, ending: RunEnding) -> Result<()> {
        self.record.end(world, ending);
        self.record.write(&self.folder)?;
        if let Some(profile) = world.program().profile() {
            files::write_whole(&self.folder.join(PROFILE), profile.to_json().as_bytes())?;
            files::write_whole(&self.folder.join(TRACE), profile.to_chrome_trace().as_bytes())?;
        }
        self.pictures.map_or(Ok(()), Pictures::finish)
    }
}
