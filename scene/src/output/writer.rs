//! The thread that encodes and writes a run's frames.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use passflow_core::{Error, ErrorKind, Pose, Result};

use super::files::{Growing, create_folder, write_with};
use super::pictures::Pictures;
use super::skin::Skinner;
use super::usd::UsdFile;
use super::{Format, metrics, obj, ply, poses, vtk};
use crate::objects::{Field, Snapshot};
use crate::{Scene, World};

/// The frames that may be in memory at once, and the rows that may wait behind them.
const FRAMES_AHEAD: usize = 2;
const ROWS_AHEAD: usize = 1024;

/// One object in one frame. What no format needs is left empty.
pub(super) struct Shot {
    pub geometry: Snapshot<'static>,
    pub fields: Vec<Field>,
    pub poses: Vec<Pose>,
}

pub(super) struct Capture {
    pub frame: usize,
    pub time: f64,
    pub shots: Vec<Shot>,
    pub pixels: Option<Vec<u8>>,
}

enum Job {
    Row(String),
    Frame(Capture),
}

pub(super) struct Writer {
    /// None once it has been told to finish.
    running: Option<(SyncSender<Job>, JoinHandle<Result<()>>)>,
    /// Holds a token for each frame that is in memory.
    tokens: SyncSender<()>,
}

impl Writer {
    pub fn start(files: Files) -> Result<Self> {
        let ((jobs, queue), (tokens, taken)) =
            (sync_channel(ROWS_AHEAD), sync_channel(FRAMES_AHEAD));
        let thread =
            thread::Builder::new().name("writer".into()).spawn(move || files.serve(queue, taken));
        let thread = thread.map_err(|cause| stopped().at(cause))?;
        Ok(Self { running: Some((jobs, thread)), tokens })
    }

    pub fn add_row(&mut self, row: String) -> Result<()> {
        self.send(Job::Row(row))
    }

    /// Must come before each frame is read from the device.
    pub fn wait_for_room(&mut self) -> Result<()> {
        self.tokens.send(()).or_else(|_| self.finish().and(Err(stopped())))
    }

    pub fn add_frame(&mut self, capture: Capture) -> Result<()> {
        self.send(Job::Frame(capture))
    }

    /// Waits for all that has been added.
    pub fn finish(&mut self) -> Result<()> {
        let Some((jobs, thread)) = self.running.take() else { return Ok(()) };
        drop(jobs);
        thread.join().unwrap_or_else(|_| Err(stopped()))
    }

    /// The thread ends at its first error, which is then the reason that it takes no more.
    fn send(&mut self, job: Job) -> Result<()> {
        let is_sent = self.running.as_ref().is_some_and(|(jobs, _)| jobs.send(job).is_ok());
        if is_sent { Ok(()) } else { self.finish().and(Err(stopped())) }
    }
}

fn stopped() -> Error {
    Error::new(ErrorKind::Output, "the thread that writes the files has stopped")
}

/// All that grows during a run.
pub(super) struct Files {
    folder: PathBuf,
    sequences: Vec<(Format, &'static str)>,
    metrics: Growing,
    objects: Vec<ObjectFiles>,
    usd: Option<UsdFile>,
    pictures: Pictures,
}

struct ObjectFiles {
    name: String,
    pvd: Option<Growing>,
    poses: Option<Growing>,
    skinner: Skinner,
}

impl Files {
    pub fn create(folder: &Path, formats: &[Format], scene: &Scene, world: &World) -> Result<Self> {
        let sequences: Vec<_> =
            Format::SEQUENCES.into_iter().filter(|it| formats.contains(&it.0)).collect();
        let of_object = |name: &str| {
            if !sequences.is_empty() {
                create_folder(&folder.join(name))?;
            }
            Ok(ObjectFiles {
                name: name.to_owned(),
                pvd: formats
                    .contains(&Format::Vtu)
                    .then(|| vtk::create_series(folder, name))
                    .transpose()?,
                poses: scene
                    .keys
                    .rigid
                    .contains_key(name)
                    .then(|| poses::create(folder, name))
                    .transpose()?,
                skinner: Skinner::default(),
            })
        };
        Ok(Self {
            folder: folder.to_owned(),
            metrics: metrics::create(folder, world)?,
            objects: world.names().map(of_object).collect::<Result<_>>()?,
            usd: formats
                .contains(&Format::Usd)
                .then(|| UsdFile::create(folder, scene, world))
                .transpose()?,
            pictures: Pictures::create(folder, formats, scene.keys.camera.size)?,
            sequences,
        })
    }

    /// After an error, it still closes the files around the frames that are whole.
    fn serve(mut self, queue: Receiver<Job>, tokens: Receiver<()>) -> Result<()> {
        let served = queue.into_iter().try_for_each(|job| match job {
            Job::Row(row) => self.metrics.append(row.as_bytes()),
            Job::Frame(capture) => self.write(capture).map(|()| _ = tokens.try_recv()),
        });
        let (animation, usd) = (self.pictures.finish(), self.usd.map_or(Ok(()), UsdFile::finish));
        served.and(animation).and(usd)
    }

    fn write(&mut self, Capture { frame, time, shots, pixels }: Capture) -> Result<()> {
        for (index, (object, shot)) in self.objects.iter_mut().zip(&shots).enumerate() {
            let is_skinned =
                self.usd.is_some() || self.sequences.iter().any(|it| it.0 != Format::Vtu);
            let boundary = if is_skinned { object.skinner.skin(&shot.geometry) } else { None };
            let skin = boundary.as_ref().unwrap_or(&shot.geometry);
            for &(format, extension) in &self.sequences {
                let file = format!("{0}/{0}_{frame:05}.{extension}", object.name);
                write_with(&self.folder.join(&file), |to| match format {
                    Format::Ply => ply::write(to, skin),
                    Format::Obj => obj::write(to, &object.name, skin),
                    _ => vtk::write(to, &shot.geometry, &shot.fields),
                })?;
                let mut series = object.pvd.iter_mut().filter(|_| format == Format::Vtu);
                series.try_for_each(|pvd| pvd.append(vtk::series_entry(time, &file).as_bytes()))?;
            }
            object
                .poses
                .iter_mut()
                .try_for_each(|it| it.append(poses::rows(frame, &shot.poses).as_bytes()))?;
            self.usd.iter_mut().try_for_each(|usd| usd.sample(index, skin, &shot.poses))?;
        }
        self.usd.iter_mut().for_each(|usd| usd.end_frame(frame));
        pixels.map_or(Ok(()), |pixels| self.pictures.append(frame, time, pixels))
    }
}
