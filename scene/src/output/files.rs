//! Writes files so that a reader never finds half of one, even if the disk fills up.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use passflow_core::{Error, ErrorKind, Result};

/// Ends the name of a file until it is whole.
pub(super) const PARTIAL: &str = ".partial";

pub(super) fn unwritable(path: &Path, cause: impl Display) -> Error {
    Error::new(ErrorKind::Output, format!("cannot be written: {cause}")).at(path.display())
}

pub(super) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| unwritable(path, cause))
}

/// `path`, with `ending` after its name.
pub(super) fn ended(path: &Path, ending: &str) -> PathBuf {
    path.with_added_extension(ending.trim_start_matches('.'))
}

pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// Writes under another name, then renames.
pub(super) fn write_with(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<()> {
    let partial = ended(path, PARTIAL);
    let attempt = || {
        let mut file = BufWriter::new(File::create(&partial)?);
        write(&mut file).and_then(|()| file.flush())?;
        drop(file);
        fs::rename(&partial, path)
    };
    attempt().map_err(|cause| {
        fs::remove_file(&partial).ok();
        unwritable(path, cause)
    })
}

/// A file that grows during a run. It is open only while it does, since a scene may have thousands.
pub(super) struct Growing {
    path: PathBuf,
    /// What follows the last entry.
    ending: &'static [u8],
    /// Without that.
    length: u64,
}

impl Growing {
    pub fn create(path: PathBuf, start: &[u8], ending: &'static [u8]) -> Result<Self> {
        write_whole(&path, &[start, ending].concat())?;
        Ok(Self { path, ending, length: start.len() as u64 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Adds all of `entry`, or none of it.
    pub fn append(&mut self, entry: &[u8]) -> Result<()> {
        if let Err(cause) = self.end_with(entry) {
            self.end_with(&[]).ok();
            return Err(unwritable(&self.path, cause));
        }
        self.length += entry.len() as u64;
        Ok(())
    }

    /// Goes back to an earlier `length`.
    pub fn shorten(&mut self, length: u64) -> Result<()> {
        self.length = length;
        self.append(&[])
    }

    fn end_with(&self, entry: &[u8]) -> io::Result<()> {
        let mut file = File::options().write(true).open(&self.path)?;
        file.seek(SeekFrom::Start(self.length))?;
        file.write_all(&[entry, self.ending].concat())?;
        file.set_len(self.length + (entry.len() + self.ending.len()) as u64)
    }
}
