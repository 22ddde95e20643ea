//! The folder of a run's checkpoints.

use std::path::{Path, PathBuf};

use passflow_core::Result;

use super::files::{PARTIAL, create_folder, numbered_files, remove_file};
use crate::Checkpoint;

pub(super) const FOLDER: &str = "checkpoints";
pub(super) const STEM: &str = "frame";
pub(super) const EXTENSION: &str = "checkpoint";

/// The last, and one to fall back to.
const KEPT: usize = 2;

/// The checkpoints of the run in `folder`, with their frames, newest first.
pub(super) fn list(folder: &Path) -> Vec<(usize, PathBuf)> {
    let mut all = numbered_files(&folder.join(FOLDER), STEM, EXTENSION);
    all.retain(|(_, path)| !path.to_string_lossy().ends_with(PARTIAL));
    all.sort_by(|a, b| b.cmp(a));
    all
}

/// Saves it, and only then removes the old ones.
pub(super) fn add(folder: &Path, checkpoint: &Checkpoint) -> Result<()> {
    let own = folder.join(FOLDER);
    create_folder(&own)?;
    checkpoint.save(own.join(format!("{STEM}_{:05}.{EXTENSION}", checkpoint.frame())))?;
    list(folder).iter().skip(KEPT).try_for_each(|(_, path)| remove_file(path))
}
