//! `run.json`: what ran, on what, and how it ended.

use std::path::Path;

use passflow_core::{Error, Result};
use passflow_vk::Gpu;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files::{unwritable, write_whole};
use super::options::Options;
use crate::checkpoint::SavedScene;
use crate::file::keys::SceneKeys;
use crate::{Scene, World};

pub(super) const FILE: &str = "run.json";

/// How a run ended.
#[derive(Clone, Copy, Debug)]
pub enum RunEnding<'a> {
    /// It simulated all its frames.
    Done,
    /// The user stopped it.
    Interrupted,
    /// It met this error.
    Failed(&'a Error),
}

#[derive(Serialize)]
pub(super) struct Record {
    version: &'static str,
    device: String,
    device_kind: String,
    driver: String,
    status: &'static str,
    error: Option<String>,
    frames_done: usize,
    objects: Vec<String>,
    notes: Vec<String>,
    #[serde(flatten)]
    options: Options,
    scene: SceneKeys,
    source: SavedScene,
}

impl Record {
    pub fn new(gpu: &Gpu, scene: &Scene, world: &World, options: &Options) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            device: gpu.info().name.clone(),
            device_kind: gpu.info().kind.to_string(),
            driver: gpu.info().driver.clone(),
            status: "running",
            error: None,
            frames_done: world.frame(),
            objects: world.names().map(String::from).collect(),
            notes: world.notes().to_vec(),
            scene: scene.keys.clone(),
            options: options.clone(),
            source: SavedScene::of(world),
        }
    }

    pub fn end(&mut self, world: &World, ending: RunEnding) {
        self.frames_done = world.frame();
        (self.status, self.error) = match ending {
            RunEnding::Done => ("done", None),
            RunEnding::Interrupted => ("interrupted", None),
            RunEnding::Failed(error) => ("failed", Some(error.to_string())),
        };
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE);
        let json = serde_json::to_string_pretty(self).map_err(|cause| unwritable(&path, cause))?;
        write_whole(&path, (json + "\n").as_bytes())
    }
}

/// What resuming needs of an earlier run's record.
#[derive(Deserialize)]
pub(super) struct Earlier {
    pub frames_done: usize,
    #[serde(flatten)]
    pub options: Options,
    pub source: SavedScene,
}

impl Earlier {
    pub fn read(folder: &Path) -> Option<Self> {
        read(folder)
    }
}

/// The objects of the run in `folder`; none if it has no record that can be read.
pub(super) fn object_names(folder: &Path) -> Vec<String> {
    #[derive(Deserialize)]
    struct Names {
        objects: Vec<String>,
    }
    read::<Names>(folder).map(|names| names.objects).unwrap_or_default()
}

fn read<T: DeserializeOwned>(folder: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(folder.join(FILE)).ok()?).ok()
}
