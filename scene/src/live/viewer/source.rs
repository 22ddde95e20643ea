//! The scene that a viewer shows, kept up with its files.

use std::path::PathBuf;

use passflow_core::Result;

use super::watch::Watch;
use crate::Scene;

type Load = Box<dyn Fn() -> Result<Scene> + Send>;

/// A way to read a scene, and the files that call for reading it again.
pub struct SceneSource {
    load: Load,
    file: Watch,
    meshes: Watch,
    kernels: Watch,
}

impl SceneSource {
    /// A scene that `load` reads, from `file` unless it is built in.
    pub fn new(file: Option<PathBuf>, load: impl Fn() -> Result<Scene> + Send + 'static) -> Self {
        let (meshes, kernels) = Default::default();
        Self { load: Box::new(load), file: Watch::new(file), meshes, kernels }
    }

    /// Reads the scene, and watches the files that it names.
    ///
    /// # Errors
    /// As for [`Scene::load`].
    pub fn load(&mut self) -> Result<Scene> {
        let scene = (self.load)()?;
        (self.meshes, self.kernels) =
            (Watch::of_key(&scene, "mesh"), Watch::of_key(&scene, "file"));
        Ok(scene)
    }

    /// Whether to read it again. A running world takes up its own kernels, so those count only if
    /// the scene `is_stuck`, which a mended kernel may cure.
    pub(super) fn is_stale(&mut self, is_stuck: bool) -> bool {
        self.file.was_saved() | self.meshes.was_saved() | (self.kernels.was_saved() && is_stuck)
    }
}
