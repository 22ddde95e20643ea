//! Writes files so that a reader never finds half of one.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use passflow_core::{Error, ErrorKind, Result};

pub(super) fn unwritable(path: &Path, cause: impl Display) -> Error {
    Error::new(ErrorKind::Output, format!("cannot be written: {cause}")).at(path.display())
}

pub(super) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| unwritable(path, cause))
}

/// Writes under another name, then renames.
pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let partial = path.with_added_extension("partial");
    fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path)).map_err(|cause| {
        fs::remove_file(&partial).ok();
        unwritable(path, cause)
    })
}
