//! What an earlier run left in a folder.

use std::fs;
use std::path::Path;

use passflow_core::Result;

use super::files::{PARTIAL, ended, numbered_files, remove_file};
use super::{Format, PROFILE, TRACE, checkpoints, metrics, pictures, poses, record, usd};

/// Whether a run has written to `folder`.
pub fn holds_a_run(folder: &Path) -> bool {
    [record::FILE, metrics::FILE].iter().any(|file| folder.join(file).exists())
        || !checkpoints::list(folder).is_empty()
}

/// Removes what the earlier run wrote, for the objects that its record lists, and nothing else, so
/// that none is mistaken for the new run's and the user's own files stay.
pub(super) fn remove(folder: &Path) -> Result<()> {
    if !holds_a_run(folder) {
        return Ok(());
    }
    let mut names = record::object_names(folder);
    names.retain(|name| Path::new(name).file_name().is_some_and(|file| file == name.as_str()));
    remove_frames(folder, names.iter().map(String::as_str), None)?;
    for name in names {
        remove_file(&folder.join(format!("{name}.pvd")))?;
        remove_file(&folder.join(format!("{name}{}", poses::ENDING)))?;
        remove_if_empty(&folder.join(name));
    }
    for path in [pictures::ANIMATION, usd::FILE, PROFILE, TRACE].map(|file| folder.join(file)) {
        [ended(&path, PARTIAL), ended(&path, usd::SPOOL), path]
            .iter()
            .try_for_each(|it| remove_file(it))?;
    }
    remove_file(&usd::kept_spool(folder))?;
    [pictures::FOLDER, checkpoints::FOLDER].iter().for_each(|it| remove_if_empty(&folder.join(it)));
    Ok(())
}

/// Removes the files of single frames: all, or those after the last checkpoint and the last written
/// frame that are `kept`. Checkpoints go first, so that none outlasts the frames before it.
pub(super) fn remove_frames<'a>(
    folder: &Path,
    objects: impl Iterator<Item = &'a str>,
    kept: Option<[usize; 2]>,
) -> Result<()> {
    let [checkpoint, written] = kept.map_or([None; 2], |frames| frames.map(Some));
    let of_objects =
        objects.flat_map(|name| Format::SEQUENCES.map(|it| (name, name, it.1, written)));
    let others = [
        (checkpoints::FOLDER, checkpoints::STEM, checkpoints::EXTENSION, checkpoint),
        (pictures::FOLDER, "frame", "png", written),
    ];
    for (within, stem, extension, last) in others.into_iter().chain(of_objects) {
        let mut files = numbered_files(&folder.join(within), stem, extension).into_iter();
        files.try_for_each(
            |(frame, path)| if Some(frame) > last { remove_file(&path) } else { Ok(()) },
        )?;
    }
    Ok(())
}

/// What the user has put there stays.
fn remove_if_empty(folder: &Path) {
    fs::remove_dir(folder).ok();
}
