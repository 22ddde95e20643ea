//! The folder that a run writes. The simulation's thread reads the device, and another writes the files.

mod checkpoints;
mod earlier;
pub(crate) mod files;
mod folder;
mod joints;
mod layout;
mod manifest;
mod metrics;
pub(crate) mod names;
mod obj;
mod options;
mod pictures;
mod ply;
mod poses;
mod record;
mod resume;
mod skin;
mod usd;
mod vtk;
mod writer;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

pub use earlier::holds_a_run;
pub use options::{Format, Request};
use passflow_core::{Error, ErrorKind, Result};
use passflow_vk::Gpu;
pub(crate) use pictures::PictureHistory;
pub use record::RunEnding;

use self::earlier::Handover;
use self::folder::{Capture, Files, Shot};
use self::layout::Layout;
use self::metrics::Columns;
use self::options::Options;
use self::record::Record;
use self::resume::Resumption;
use self::writer::Writer;
use crate::picture::Portrait;
use crate::world::Snapshot;
use crate::{Checkpoint, World};

const PROFILE: &str = "profile.json";
const TRACE: &str = "trace.json";

/// What a run writes beside the objects' folders.
const RESERVED_NAMES: [&str; 8] = [
    PROFILE,
    TRACE,
    record::FILE,
    joints::FILE,
    metrics::FILE,
    pictures::FOLDER,
    pictures::ANIMATION,
    usd::FILE,
];

/// The ends of the names of its other files there.
const RESERVED_ENDINGS: [&str; 4] = [".pvd", poses::ENDING, files::PARTIAL, usd::SPOOL];

/// Writes a world's frames and metrics to a folder, as `passflow run` does.
pub struct Recorder {
    /// Those of the world's objects.
    names: Vec<String>,
    folder: PathBuf,
    options: Options,
    record: Record,
    columns: Columns,
    portrait: Option<Portrait>,
    writer: Writer,
    /// The last frames that have a row, their files, and a checkpoint.
    last_logged: Option<usize>,
    last_written: Option<usize>,
    last_kept: Option<usize>,
    _claim: Option<File>,
}

impl Recorder {
    /// Starts to record `world` in `folder`, from its current frame. It replaces the files of an earlier
    /// run there, and no others.
    ///
    /// # Errors
    /// If an object's name cannot name a file, the folder cannot be written, another run is writing to
    /// it, or a file that no run wrote is in the way.
    pub fn new(
        gpu: &mut Gpu,
        world: &World,
        folder: impl AsRef<Path>,
        formats: &[Format],
    ) -> Result<Self> {
        let request = Request { formats: Some(formats.into()), ..Request::default() };
        let mut recorder = Self::create(folder.as_ref(), &request, gpu, world)?;
        recorder.write(gpu, world).map(|()| recorder)
    }

    /// Waits for the frames to be written, and closes the files.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn finish(self, world: &World) -> Result<()> {
        self.end(world, RunEnding::Done)
    }

    /// Starts a run of a new `world` in `folder`, and removes the files of any earlier run there.
    ///
    /// # Errors
    /// If the folder cannot be written, another run is writing to it, or an input or a file that
    /// no run wrote is in the way.
    #[doc(hidden)]
    pub fn create(folder: &Path, request: &Request, gpu: &mut Gpu, world: &World) -> Result<Self> {
        let all = Vec::from_iter(world.names());
        (0..all.len()).try_for_each(|at| names::check(all[at], &all[..at]))?;
        let options = Options::new(request);
        let portrait = portrait(&options, gpu, request, world)?;
        let opening = Opening { folder, claim: claim(folder)?, options, portrait };
        opening.open(gpu, request, world, None)
    }

    /// Takes a new `world`, and the run in `folder`, to the run's last usable checkpoint. A run
    /// that has none starts again. The world's warnings say what was passed over.
    ///
    /// # Errors
    /// As for [`create`](Self::create) and [`World::resume`], or if going on would lose frames or
    /// mix two kinds of them.
    #[doc(hidden)]
    pub fn resume(
        folder: &Path,
        request: &Request,
        gpu: &mut Gpu,
        mut world: World,
    ) -> Result<(Self, World)> {
        let claim = claim(folder)?;
        let Resumption { checkpoint, options, warnings } =
            Resumption::find(folder, request, &world)?;
        world.warnings.extend(warnings);
        // It measures displacements from the world as it first sees it.
        let mut portrait = portrait(&options, gpu, request, &world)?;
        if let Some(checkpoint) = &checkpoint {
            world = world.resume(gpu, checkpoint).map_err(|error| error.at(folder.display()))?;
            if let Some((portrait, camera)) = portrait.as_mut().zip(checkpoint.0.pictures.camera) {
                portrait.set_history(camera);
            }
        }
        let opening = Opening { folder, claim, options, portrait };
        Ok((opening.open(gpu, request, &world, checkpoint.as_ref())?, world))
    }

    /// Shows `watch` the frame and the metrics of each row that the run had when it was opened.
    #[doc(hidden)]
    pub fn replay_metrics(&self, world: &World, watch: impl FnMut(usize, &[(&str, f64)])) {
        self.columns.replay(&self.folder, world, watch);
    }

    /// Adds the world's current frame, unless it has that: its row, and its files and a checkpoint if
    /// they are due. It waits only if two frames are still being written.
    ///
    /// # Errors
    /// If the device was lost, the world's objects have changed, or a file could not be written. That may be
    /// of an earlier frame.
    pub fn write(&mut self, gpu: &mut Gpu, world: &World) -> Result<()> {
        if !world.names().eq(&self.names) {
            let error =
                Error::input("the world's objects are not those that the recording began with");
            return Err(error.help("start another recorder after adding or removing one"));
        }
        let frame = world.frame();
        if self.last_logged.replace(frame) == Some(frame) {
            return Ok(());
        }
        self.writer.add_row(self.columns.row(world))?;
        if frame % self.options.every == 0 {
            self.write_frame(gpu, world)?;
        }
        match self.options.checkpoint_every {
            Some(interval) if frame % interval == 0 => self.write_checkpoint(gpu, world),
            _ => Ok(()),
        }
    }

    /// Writes the frame that the run stops at, due or not, and a checkpoint if the run has been
    /// interrupted or takes them.
    ///
    /// # Errors
    /// As for [`write`](Self::write).
    #[doc(hidden)]
    pub fn write_last(&mut self, gpu: &mut Gpu, world: &World, is_interrupted: bool) -> Result<()> {
        // It comes first, since a run that goes on would not have written this frame.
        if is_interrupted || self.options.checkpoint_every.is_some() {
            self.write_checkpoint(gpu, world)?;
        }
        self.write_frame(gpu, world)
    }

    /// Waits for the frames, closes the files that hold several, and records how the run ended.
    ///
    /// # Errors
    /// If a file cannot be written.
    #[doc(hidden)]
    pub fn end(mut self, world: &World, ending: RunEnding) -> Result<()> {
        let profile = world.program().profile();
        let written = self.writer.finish();
        if let Some(manifest) = self.writer.manifest.take() {
            self.record.files = manifest;
        }
        let reports =
            profile.iter().flat_map(|it| [(PROFILE, it.to_json()), (TRACE, it.to_chrome_trace())]);
        let written = written.and_then(|()| {
            reports.into_iter().try_for_each(|(name, text)| {
                let path = self.folder.join(name);
                files::require_vacant(&path)?;
                files::write_whole(&path, text.as_bytes())?;
                self.record.files.add(&self.folder, name);
                Ok(())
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

    fn write_checkpoint(&mut self, gpu: &mut Gpu, world: &World) -> Result<()> {
        if self.last_kept.replace(world.frame()) == Some(world.frame()) {
            return Ok(());
        }
        self.writer.wait_for_room()?;
        let mut checkpoint = world.checkpoint(gpu)?;
        checkpoint.0.pictures.camera = self.portrait.as_ref().map(Portrait::history);
        self.writer.add_checkpoint(checkpoint)
    }

    fn write_frame(&mut self, gpu: &mut Gpu, world: &World) -> Result<()> {
        if self.last_written.replace(world.frame()) == Some(world.frame()) {
            return Ok(());
        }
        self.writer.wait_for_room()?;
        let has = |format| self.options.has(format);
        let mut shots = Vec::new();
        for (name, object) in world.names().zip(world.objects()) {
            let has_geometry = Format::SEQUENCES.iter().any(|it| has(it.0))
                || has(Format::Usd) && object.as_rigid().is_none();
            let mut geometry = match has_geometry {
                true => world.snapshot(gpu, name)?.into_owned(),
                false => Snapshot { poses: world.poses(gpu, name)?, ..Snapshot::default() },
            };
            let has_fields = has(Format::Vtu) || has(Format::Usd) && object.as_solver().is_some();
            let fields = if has_fields { world.fields(gpu, name)? } else { Vec::new() };
            shots.push(Shot { poses: std::mem::take(&mut geometry.poses), geometry, fields });
        }
        let pixels = self.portrait.as_mut().map(|it| it.draw(gpu, world)).transpose()?;
        self.writer.add_frame(Capture {
            frame: world.frame(),
            time: world.time(),
            shots,
            joints: world.joints(gpu)?,
            pixels,
        })
    }
}

/// What is settled before the folder changes.
struct Opening<'a> {
    folder: &'a Path,
    claim: Option<File>,
    options: Options,
    portrait: Option<Portrait>,
}

impl Opening<'_> {
    /// Whenever this is cut short, doing it again gives the same folder.
    fn open(
        self,
        gpu: &Gpu,
        request: &Request,
        world: &World,
        resumes: Option<&Checkpoint>,
    ) -> Result<Recorder> {
        let Self { folder, claim, options, portrait } = self;
        let frame = resumes.map(Checkpoint::frame);
        let last_written = frame.map(|frame| options.last_written_by(frame));
        let (layout, kept) = (Layout::new(request, world, &options), frame.zip(last_written));
        let handover =
            Handover::plan(folder, &layout, request.frames, world, kept.map(Into::into))?;
        if let Some(checkpoint) = resumes {
            checkpoint.0.pictures.animation.iter().try_for_each(|end| end.require_in(folder))?;
            options.has(Format::Usd).then(|| usd::require_spool(folder)).transpose()?;
        }
        handover.clear(folder)?;
        let record = Record::new(gpu, request, world, &options, handover.manifest);
        record.write(folder)?;
        let files = Files::open(folder, &layout, world, resumes, record.files.clone())?;
        Ok(Recorder {
            names: world.names().map(String::from).collect(),
            folder: folder.to_owned(),
            options,
            record,
            columns: Columns::of_file(folder, world),
            portrait,
            writer: Writer::start(files)?,
            last_logged: frame,
            last_written,
            last_kept: frame,
            _claim: claim,
        })
    }
}

fn portrait(
    options: &Options,
    gpu: &mut Gpu,
    request: &Request,
    world: &World,
) -> Result<Option<Portrait>> {
    let has_pictures = options.has(Format::Png) || options.has(Format::Gif);
    has_pictures.then(|| Portrait::with_keys(gpu, request.camera.clone(), world, true)).transpose()
}

/// Makes the folder, and keeps other runs out of it where the system can lock one.
fn claim(folder: &Path) -> Result<Option<File>> {
    files::create_folder(folder)?;
    let handle = File::open(folder).ok();
    match handle.as_ref().map(File::try_lock) {
        Some(Err(TryLockError::WouldBlock)) => {
            Err(Error::new(ErrorKind::Output, "another run is writing to it").at(folder.display()))
        }
        _ => Ok(handle),
    }
}
