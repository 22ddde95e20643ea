//! What an earlier run left in a folder.

use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::Path;

use passflow_core::Result;

use super::files::{PARTIAL, ended, unwritable};
use super::{Format, PROFILE, TRACE, metrics, pictures, poses, record, usd};

/// Whether a run has written to `folder`.
pub fn holds_a_run(folder: &Path) -> bool {
    [record::FILE, metrics::FILE].iter().any(|file| folder.join(file).exists())
}

/// Removes what the earlier run wrote, for the objects that its record lists, and nothing else, so
/// that none is mistaken for the new run's and the user's own files stay.
pub(super) fn remove(folder: &Path) -> Result<()> {
    let is_plain =
        |name: &String| Path::new(name).file_name().is_some_and(|file| file == name.as_str());
    for name in record::object_names(folder).into_iter().filter(is_plain) {
        Format::SEQUENCES
            .iter()
            .try_for_each(|it| remove_frames(&folder.join(&name), &name, it.1))?;
        remove_file(&folder.join(format!("{name}.pvd")))?;
        remove_file(&folder.join(format!("{name}{}", poses::ENDING)))?;
    }
    if holds_a_run(folder) {
        remove_frames(&folder.join(pictures::FOLDER), "frame", "png")?;
        for path in [pictures::ANIMATION, usd::FILE, PROFILE, TRACE].map(|file| folder.join(file)) {
            [ended(&path, PARTIAL), ended(&path, usd::SPOOL), path]
                .iter()
                .try_for_each(|it| remove_file(it))?;
        }
    }
    Ok(())
}

/// Removes the files `STEM_00000.EXTENSION` and so on.
fn remove_frames(folder: &Path, stem: &str, extension: &str) -> Result<()> {
    let is_frame = |file: &str| {
        let rest = file.strip_prefix(stem).and_then(|rest| rest.strip_prefix('_'));
        rest.and_then(|rest| rest.split_once('.')).is_some_and(|(number, end)| {
            number.len() >= 5
                && number.parse::<u64>().is_ok()
                && end.trim_end_matches(PARTIAL) == extension
        })
    };
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if is_frame(&entry.file_name().to_string_lossy()) {
            remove_file(&entry.path())?;
        }
    }
    // It fails if the user has put something there, which then stays.
    fs::remove_dir(folder).ok();
    Ok(())
}

fn remove_file(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != NotFound => Err(unwritable(path, cause)),
        _ => Ok(()),
    }
}
