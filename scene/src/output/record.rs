//! `run.json`: what ran, on what, and how it ended.

use std::collections::BTreeMap;
use std::path::Path;

use passflow_core::{Error, Result};
use passflow_vk::Gpu;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::files::{unwritable, write_whole};
use super::layout::Layout;
use super::manifest::Manifest;
use super::options::{Options, Request};
use crate::World;
use crate::checkpoint::SavedScene;

pub(super) const FILE: &str = "run.json";
const RUNNING: &str = "running";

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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    joints: Vec<String>,
    notes: Vec<String>,
    #[serde(flatten)]
    options: Options,
    scene: Value,
    source: SavedScene,
    pub files: Manifest,
}

impl Record {
    pub fn new(
        gpu: &Gpu,
        request: &Request,
        world: &World,
        options: &Options,
        files: Manifest,
    ) -> Self {
        // A later run needs these, which a world that was built in Rust has no keys for.
        let mut scene = world.origin.keys.clone();
        scene["camera"]["size"] = request.camera.size.into();
        let others =
            Vec::from_iter(world.rigid_names().filter(|&name| scene["robot"].get(name).is_none()));
        others.into_iter().for_each(|name| _ = &mut scene["rigid"][name]);
        Self {
            version: env!("CARGO_PKG_VERSION"),
            device: gpu.info().name.clone(),
            device_kind: gpu.info().kind.to_string(),
            driver: gpu.info().driver.clone(),
            status: RUNNING,
            error: None,
            frames_done: world.frame(),
            objects: world.names().map(String::from).collect(),
            joints: world.joint_names().map(String::from).collect(),
            notes: world.notes().to_vec(),
            scene,
            options: options.clone(),
            source: SavedScene::of(world),
            files,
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

/// What a later run needs of a record.
#[derive(Deserialize)]
pub(super) struct Earlier {
    status: String,
    pub frames_done: usize,
    objects: Vec<String>,
    #[serde(default)]
    joints: Vec<String>,
    #[serde(flatten)]
    pub options: Options,
    scene: EarlierScene,
    pub source: SavedScene,
    pub files: Option<Manifest>,
}

#[derive(Deserialize)]
struct EarlierScene {
    #[serde(default)]
    rigid: BTreeMap<String, IgnoredAny>,
    #[serde(default)]
    robot: BTreeMap<String, IgnoredAny>,
    camera: EarlierCamera,
}

#[derive(Deserialize)]
struct EarlierCamera {
    size: [u32; 2],
}

impl Earlier {
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.join(FILE)).ok()?).ok()
    }

    pub fn has_ended(&self) -> bool {
        self.status != RUNNING
    }

    pub fn layout(&self) -> Layout {
        let is_plain = |name: &&String| Path::new(name).file_name() == Some(name.as_ref());
        Layout {
            objects: self.objects.iter().filter(is_plain).cloned().collect(),
            rigid_objects: self
                .scene
                .rigid
                .keys()
                .chain(self.scene.robot.keys())
                .filter(is_plain)
                .cloned()
                .collect(),
            has_joints: !self.joints.is_empty(),
            options: self.options.clone(),
            picture_size: self.scene.camera.size,
            // The record does not say.
            has_profile: true,
        }
    }
}
