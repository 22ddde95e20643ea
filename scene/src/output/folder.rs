//! A run's files, as the thread that writes them has them.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use passflow_core::{Pose, Result};
use passflow_solvers::rigid::JointReading;

use super::checkpoints::Checkpoints;
use super::files::{Growing, create_folder, require_vacant, sync, write_with};
use super::joints::{self, JointsFile};
use super::layout::Layout;
use super::manifest::Manifest;
use super::pictures::Pictures;
use super::skin::Skinner;
use super::usd::UsdFile;
use super::{Format, metrics, obj, pictures, ply, poses, usd, vtk};
use crate::world::{Field, Snapshot};
use crate::{Checkpoint, World};

/// A checkpoint waits for the disk to have this many of the last files. The system has long since
/// stored any before them, and an interrupt should not wait for thousands.
const MOST_UNSYNCED: usize = 256;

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
    pub joints: Vec<JointReading>,
    pub pixels: Option<Vec<u8>>,
}

/// All that grows during a run.
pub(super) struct Files {
    folder: PathBuf,
    sequences: Vec<(Format, &'static str)>,
    metrics: Growing,
    joints: Option<JointsFile>,
    objects: Vec<ObjectFiles>,
    usd: Option<UsdFile>,
    pictures: Pictures,
    checkpoints: Checkpoints,
    manifest: Manifest,
    /// The last frames' own files, since the last checkpoint.
    unsynced: VecDeque<PathBuf>,
}

struct ObjectFiles {
    name: String,
    pvd: Option<Growing>,
    poses: Option<Growing>,
    skinner: Skinner,
}

impl Files {
    /// Starts the files, or cuts them back to the checkpoint that the run `resumes` from.
    pub fn open(
        folder: &Path,
        Layout { options, rigid_objects, has_joints, picture_size, .. }: &Layout,
        world: &World,
        resumes: Option<&Checkpoint>,
        manifest: Manifest,
    ) -> Result<Self> {
        let (formats, frame) = (&options.formats, resumes.map(Checkpoint::frame));
        let last_written = frame.map(|frame| options.last_written_by(frame));
        let animation = resumes.and_then(|it| it.0.pictures.animation);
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
                    .then(|| vtk::open_series(folder, name, last_written))
                    .transpose()?,
                poses: rigid_objects
                    .iter()
                    .any(|it| it == name)
                    .then(|| poses::open(folder, name, last_written))
                    .transpose()?,
                skinner: Skinner::default(),
            })
        };
        Ok(Self {
            folder: folder.to_owned(),
            usd: formats
                .contains(&Format::Usd)
                .then(|| UsdFile::open(folder, world, last_written))
                .transpose()?,
            pictures: Pictures::open(folder, formats, *picture_size, animation)?,
            joints: has_joints
                .then(|| JointsFile::open(folder, world.joint_names(), last_written))
                .transpose()?,
            metrics: metrics::open(folder, world, frame)?,
            objects: world.names().map(of_object).collect::<Result<_>>()?,
            unsynced: VecDeque::new(),
            checkpoints: Checkpoints::open(folder),
            manifest,
            sequences,
        })
    }

    pub fn add_row(&mut self, row: &str) -> Result<()> {
        self.metrics.append(row.as_bytes())
    }

    /// The disk gets all that came before it first.
    pub fn add_checkpoint(&mut self, mut checkpoint: Checkpoint) -> Result<()> {
        let (animation, end) = self.pictures.animation().unzip();
        checkpoint.0.pictures.animation = end;
        let of_objects = self.objects.iter().flat_map(|it| it.pvd.iter().chain(&it.poses));
        let spool = self.usd.iter().map(|usd| &usd.spool.file);
        let lists = of_objects
            .chain(self.joints.iter().map(|it| &it.file))
            .chain(spool)
            .chain(animation)
            .chain([&self.metrics]);
        let files = lists.map(Growing::path).chain(self.unsynced.iter().map(PathBuf::as_path));
        let folders = BTreeSet::from_iter(files.clone().filter_map(Path::parent));
        files.chain(folders).for_each(sync);
        self.unsynced.clear();
        self.checkpoints.add(&checkpoint)
    }

    /// Returns all that the run wrote, even if this fails.
    pub fn finish(mut self) -> (Manifest, Result<()>) {
        let of_objects = self.objects.iter().flat_map(|it| it.pvd.iter().chain(&it.poses));
        let mut names = Vec::from_iter(
            of_objects.filter_map(|it| Some(it.path().file_name()?.to_str()?.to_owned())),
        );
        names.extend(self.pictures.has_animation().then(|| pictures::ANIMATION.into()));
        names.extend(self.joints.iter().map(|_| joints::FILE.into()));
        names.extend(self.usd.iter().map(|_| usd::FILE.into()));
        let finished = self.usd.map_or(Ok(()), |usd| usd.finish(!self.checkpoints.is_empty()));
        names.iter().for_each(|name| self.manifest.add(&self.folder, name));
        (self.manifest, finished)
    }

    pub fn add_frame(
        &mut self,
        Capture { frame, time, shots, joints, pixels }: Capture,
    ) -> Result<()> {
        for (index, (object, shot)) in self.objects.iter_mut().zip(&shots).enumerate() {
            let is_skinned =
                self.usd.is_some() || self.sequences.iter().any(|it| it.0 != Format::Vtu);
            let boundary =
                is_skinned.then(|| object.skinner.skin(&shot.geometry, &shot.fields)).flatten();
            let (skin, fields) =
                boundary.as_ref().map_or((&shot.geometry, &shot.fields), |it| (&it.0, &it.1));
            for &(format, extension) in &self.sequences {
                let file = format!("{0}/{0}_{frame:05}.{extension}", object.name);
                require_vacant(&self.folder.join(&file))?;
                write_with(&self.folder.join(&file), |to| match format {
                    Format::Ply => ply::write(to, skin),
                    Format::Obj => {
                        obj::write(to, &object.name, skin, &self.folder.join(&object.name))
                    }
                    _ => vtk::write(to, &shot.geometry, &shot.fields),
                })?;
                self.manifest.add(&self.folder, &file);
                self.unsynced.push_back(self.folder.join(&file));
                let mut series = object.pvd.iter_mut().filter(|_| format == Format::Vtu);
                series.try_for_each(|pvd| pvd.append(vtk::series_entry(time, &file).as_bytes()))?;
            }
            object
                .poses
                .iter_mut()
                .try_for_each(|it| it.append(poses::rows(frame, &shot.poses).as_bytes()))?;
            self.usd
                .iter_mut()
                .try_for_each(|usd| usd.sample(frame, index, (skin, fields), &shot.poses))?;
        }
        self.joints.iter_mut().try_for_each(|it| it.append(frame, &joints))?;
        self.usd.iter_mut().try_for_each(|usd| usd.end_frame(frame))?;
        pixels.map_or(Ok(()), |pixels| self.pictures.append(frame, time, pixels))?;
        if let Some(file) = self.pictures.still(frame) {
            self.manifest.add(&self.folder, &file);
            self.unsynced.push_back(self.folder.join(file));
        }
        self.unsynced.drain(..self.unsynced.len().saturating_sub(MOST_UNSYNCED));
        Ok(())
    }
}
