//! Notices when a scene's files are saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;

use crate::Scene;

/// None for a file that is not there.
type Stamp = Option<(SystemTime, u64)>;

/// Some files, by their paths, since editors replace a file as often as they write to it.
#[derive(Default)]
pub(super) struct Watch(Vec<Watched>);

struct Watched {
    path: PathBuf,
    taken: Stamp,
    last_seen: Stamp,
}

impl Watch {
    pub fn new(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut watch = Self::default();
        watch.add(paths);
        watch
    }

    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let watched = |path: PathBuf| {
            let now = stamp(&path);
            Watched { path, taken: now, last_seen: now }
        };
        self.0.extend(paths.into_iter().map(watched));
    }

    /// The files that `scene` names by any of `keys`, at any depth.
    pub fn of_keys(scene: &Scene, keys: &[&str]) -> Self {
        let mut waiting = vec![scene.to_json()];
        let mut paths = Vec::new();
        while let Some(value) = waiting.pop() {
            let named = keys.iter().filter_map(|key| value.get(key)?.as_str());
            paths.extend(named.map(|file| scene.source.resolve(&[], Path::new(file))));
            match value {
                Value::Array(items) => waiting.extend(items),
                Value::Object(table) => waiting.extend(table.into_values()),
                _ => {}
            }
        }
        Self::new(paths)
    }

    /// Forgets the changes so far.
    pub fn catch_up(&mut self) {
        *self = Self::new(self.0.drain(..).map(|it| it.path));
    }

    /// Whether one has changed, and then stayed the same from one call to the next, so that it is
    /// not half written.
    pub fn was_saved(&mut self) -> bool {
        let mut was_saved = false;
        for Watched { path, taken, last_seen } in &mut self.0 {
            let now = stamp(path);
            if std::mem::replace(last_seen, now) == now {
                was_saved |= std::mem::replace(taken, now) != now;
            }
        }
        was_saved
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_named_file_counts_once_it_has_stopped_changing() -> passflow_core::Result<()> {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
        write("scene.toml", "[cloth.it]\nmesh = 'it.obj'\nweft = 'weft.csv'\nwarp = 50");
        write("weft.csv", "0,0\n0.1,50\n");
        let scene = Scene::load(folder.path().join("scene.toml"), &[])?;
        let mut watch = Watch::of_keys(&scene, &["mesh", "weft", "warp"]);
        for name in ["it.obj", "weft.csv"] {
            write(name, "half");
            assert!(!watch.was_saved());
            write(name, "all of it");
            assert_eq!([(); 3].map(|()| watch.was_saved()), [false, true, false], "{name}");
        }
        write("it.obj", "taken up elsewhere");
        watch.catch_up();
        assert!(!watch.was_saved() && !watch.was_saved());
        Ok(())
    }
}
