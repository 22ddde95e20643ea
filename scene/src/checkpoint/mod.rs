//! A world between two frames, kept so that it can go on. docs/checkpoints.md gives the format.

mod buffers;
mod container;
mod hulls;
mod lattices;
mod midpoints;
mod origin;
mod roles;
mod spacings;
mod world;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::path::Path;

use glam::Vec3;
use passflow_core::{Error, Result};
use passflow_solvers::liquid::Window;
use passflow_solvers::rigid::Command;
use serde::{Deserialize, Serialize};

use self::buffers::SavedBuffer;
pub(crate) use self::container::{SIGNATURE, is_too_new};
pub(crate) use self::origin::{SavedScene, files_read_by};
use crate::output::PictureHistory;
use crate::output::files::write_durably;
use crate::world::{Budget, Course, MadeCut, Values};

/// All that a [`World`](crate::World)'s next step depends on, copied to the host.
///
/// ```no_run
/// # use passflow_scene::{Checkpoint, Scene, World};
/// # let (mut gpu, scene) = (passflow_vk::Gpu::open()?, Scene::built_in("jelly", &[])?);
/// let mut world = World::new(&mut gpu, &scene)?;
/// world.step(&mut gpu)?;
/// world.checkpoint(&mut gpu)?.save("jelly.checkpoint")?;
///
/// let checkpoint = Checkpoint::load("jelly.checkpoint")?;
/// let again = World::new(&mut gpu, &scene)?.resume(&mut gpu, &checkpoint)?;
/// assert_eq!(again.frame(), 1);
/// # Ok::<(), passflow_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Checkpoint(pub(crate) Contents);

/// As the file's header has it.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Contents {
    frame: u32,
    release: String,
    device: String,
    driver: String,
    scene: SavedScene,
    metrics: BTreeMap<String, f64>,
    /// Of the lists that grow.
    capacities: BTreeMap<String, usize>,
    buffers: Vec<SavedBuffer>,
    /// Those that a host has moved, by name.
    #[serde(default)]
    colliders: BTreeMap<String, Course>,
    #[serde(default)]
    gravity: Option<Vec3>,
    /// The names of the objects in each. The first release stepped all together.
    #[serde(default)]
    islands: Vec<Vec<String>>,
    /// What a host has set in each object.
    #[serde(default)]
    values: BTreeMap<String, Values>,
    #[serde(default)]
    cuts: Vec<MadeCut>,
    #[serde(default)]
    needing_contact: BTreeSet<String>,
    /// How often the frame's loops and branches have run lately, which the next counts depend on.
    #[serde(default)]
    trip_counts: Vec<Vec<u32>>,
    /// These two are of each liquid, by its name. The first release had neither.
    #[serde(default)]
    spacings: BTreeMap<String, f32>,
    #[serde(default)]
    windows: BTreeMap<String, Window>,
    #[serde(default)]
    budget: Option<Budget>,
    /// What a host has asked of each motor.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    commands: Vec<Option<Command>>,
    /// Whether each of its own copies has failed, and the copies that are worlds of their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failures: Vec<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    copies: Vec<Contents>,
    #[serde(default)]
    pub pictures: PictureHistory,
}

impl Checkpoint {
    /// Reads a checkpoint that this release or an earlier one saved.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or is of a later format.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let bytes =
            std::fs::read(&path).map_err(|cause| Error::input(format!("cannot be read: {cause}")));
        let contents = bytes.and_then(|bytes| container::decode(&bytes));
        contents.map(Self).map_err(|error| error.at(path.as_ref().display()))
    }

    /// Writes it through to the disk. Whenever that is cut short, `path` holds what it held before.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_durably(path.as_ref(), |to| container::encode(to, &self.0))
    }

    /// The number of frames that the world had simulated.
    pub fn frame(&self) -> usize {
        self.0.frame as usize
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("frame", &self.frame()).finish_non_exhaustive()
    }
}

/// Tells apart the things that share a name.
#[derive(Default)]
struct Namesakes(HashMap<(String, String), usize>);

impl Namesakes {
    /// `name` the first time in `scope`, then `name #2` and so on.
    fn number(&mut self, scope: &str, name: &str) -> String {
        let count = self.0.entry((scope.into(), name.into())).or_default();
        *count += 1;
        if *count == 1 { name.into() } else { format!("{name} #{count}") }
    }
}
