//! The scene that a viewer shows, kept up with its files.

use std::path::{Path, PathBuf};

use passflow_core::Result;

use super::watch::Watch;
use crate::formats::digests::Reading;
use crate::{Scene, World};

/// The keys that name meshes and a fabric's curves, and those that name GLSL.
const DATA_KEYS: [&str; 4] = ["mesh", "weft", "warp", "shear"];
const KERNEL_KEYS: [&str; 1] = ["file"];

type Load = Box<dyn Fn() -> Result<Scene> + Send>;

/// A way to read a scene, and the files that call for reading it again.
pub struct SceneSource {
    load: Load,
    file: Watch,
    data: Watch,
    kernels: Watch,
}

impl SceneSource {
    /// A scene that `load` reads, from `file` unless it is built in.
    pub fn new(file: Option<PathBuf>, load: impl Fn() -> Result<Scene> + Send + 'static) -> Self {
        let (data, kernels) = Default::default();
        Self { load: Box::new(load), file: Watch::new(file), data, kernels }
    }

    /// Reads the scene, and watches the files that it names.
    ///
    /// # Errors
    /// As for [`Scene::load`].
    pub fn load(&mut self) -> Result<Scene> {
        let reading = Reading::start();
        let loaded = (self.load)();
        // A wrong curve leaves no scene to ask for its files.
        self.data = Watch::new(reading.finish().0.into_keys());
        let scene = loaded?;
        self.data = Watch::of_keys(&scene, &DATA_KEYS);
        self.kernels = Watch::of_keys(&scene, &KERNEL_KEYS);
        Ok(scene)
    }

    /// Also watches the files that the meshes of `world` name in turn.
    pub(super) fn watch_files_of(&mut self, world: &World) {
        // A saved kernel must not start the world again.
        let is_kernel =
            |file: &PathBuf| world.program.included_files().any(|(it, _)| Path::new(it) == file);
        self.data.add(world.origin.files.0.keys().filter(|file| !is_kernel(file)).cloned());
    }

    /// Comes when a world has taken up the saved kernels. If they then make it fail, they are no news.
    pub(super) fn catch_up_on_kernels(&mut self) {
        self.kernels.catch_up();
    }

    /// Whether to read it again. A running world takes up its own kernels, so those count only if
    /// the scene `is_stuck`, which a mended kernel may cure.
    pub(super) fn is_stale(&mut self, is_stuck: bool) -> bool {
        self.file.was_saved() | self.data.was_saved() | (self.kernels.was_saved() && is_stuck)
    }
}
