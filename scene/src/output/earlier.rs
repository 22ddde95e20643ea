//! What an earlier run left in a folder.

use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::Path;

use passflow_core::Result;

use super::files::unwritable;
use super::{metrics, record};

/// Whether a run has written to `folder`.
pub fn holds_a_run(folder: &Path) -> bool {
    [record::FILE, metrics::FILE].iter().any(|file| folder.join(file).exists())
}

/// Removes the frames of the objects that the earlier run's record lists, and nothing else, so
/// that none is mistaken for the new run's and the user's own files stay.
pub(super) fn remove(folder: &Path) -> Result<()> {
    let is_plain =
        |name: &String| Path::new(name).file_name().is_some_and(|file| file == name.as_str());
    for name in record::object_names(folder).into_iter().filter(is_plain) {
        let frames = folder.join(&name);
        for entry in frames.read_dir().into_iter().flatten().flatten() {
            if is_frame_of(&name, &entry.file_name().to_string_lossy()) {
                remove_file(&entry.path())?;
            }
        }
        // It fails if the user has put something there, which then stays.
        fs::remove_dir(&frames).ok();
        remove_file(&folder.join(format!("{name}.pvd")))?;
    }
    Ok(())
}

fn is_frame_of(name: &str, file: &str) -> bool {
    let rest = file.strip_prefix(name).and_then(|rest| rest.strip_prefix('_'));
    rest.and_then(|rest| rest.split_once('.')).is_some_and(|(number, extension)| {
        number.len() >= 5
            && number.parse::<u64>().is_ok()
            && extension.trim_end_matches(".partial") == "vtu"
    })
}

fn remove_file(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != NotFound => Err(unwritable(path, cause)),
        _ => Ok(()),
    }
}
