//! `scene.usda`: the whole scene through time, as USD text. No well-kept crate writes USD.
//!
//! An attribute's samples must stand together, and frames bring one of each. So during a run the
//! file has blank room after each attribute's samples, and is readable after every frame. When the
//! room runs out it is written anew from a spool, and at the end without any.

mod attributes;
mod prims;
mod spool;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use passflow_core::{Pose, Result};

use self::attributes::{TRANSLATION, split_metadata};
use self::prims::Prim;
use self::spool::{Samples, Spool};
use super::checkpoints;
use super::files::{ended, lost_frames, remove_file, rename, unwritable, write_at, write_with};
use crate::World;
use crate::world::{Field, Snapshot};

pub(super) const FILE: &str = "scene.usda";
pub(super) const SPOOL: &str = ".spool";
pub(super) const SIGNATURE: &str =
    "#usda 1.0\n(\n    defaultPrim = \"World\"\n    metersPerUnit = 1\n    upAxis = \"Y\"\n";

/// The digits that `endTimeCode` has room for during a run.
const END_DIGITS: usize = 10;

pub(super) struct UsdFile {
    path: PathBuf,
    pub spool: Spool,
    fps: f64,
    prims: Vec<Prim>,
    /// None when the file must be written anew.
    room: Option<Room>,
}

/// Where the file can take more.
#[derive(Default)]
struct Room {
    end_time_code: u64,
    /// By prim and declaration, for the attributes that change.
    samples: HashMap<(usize, String), Range<u64>>,
}

/// Where the spool waits for the run to resume, from the run's folder.
pub(super) fn kept_spool() -> String {
    format!("{}/{FILE}{SPOOL}", checkpoints::FOLDER)
}

/// Refuses to resume a file whose samples are gone.
pub(super) fn require_spool(folder: &Path) -> Result<()> {
    let (path, kept) = (folder.join(FILE), folder.join(kept_spool()));
    if path.exists() && !ended(&path, SPOOL).exists() && !kept.exists() {
        return Err(lost_frames(&path, &format!("{} is gone", kept.display())));
    }
    Ok(())
}

impl UsdFile {
    /// Starts the file, or goes on with it after its `last_frame`.
    pub fn open(folder: &Path, world: &World, last_frame: Option<usize>) -> Result<Self> {
        let (path, kept) = (folder.join(FILE), folder.join(kept_spool()));
        let spool = ended(&path, SPOOL);
        if last_frame.is_some() && !spool.exists() && kept.exists() {
            rename(&kept, &spool)?;
        }
        let spool = Spool::open(spool, last_frame)?;
        let tracks = spool.index(world.names().count())?.tracks;
        let prims = Prim::of_objects(world, |at| {
            !tracks[at].is_empty() && !tracks[at].contains_key(TRANSLATION)
        });
        let file = Self { path, spool, fps: world.fps, prims, room: None };
        file.rewrite(false).map(|_| file)
    }

    /// Adds this frame's values for the object at `index`.
    pub fn sample(
        &mut self,
        frame: usize,
        index: usize,
        skin: (&Snapshot, &[Field]),
        poses: &[Pose],
    ) -> Result<()> {
        for (declaration, value) in self.prims[index].attributes(skin, poses) {
            let has_changed = self.spool.add(frame, index, &declaration, &value)?;
            let Some(room) = &mut self.room else { continue };
            let line = format!("#           {frame}: {value},\n");
            match room.samples.get_mut(&(index, declaration)) {
                Some(blank) if blank.start + line.len() as u64 <= blank.end => {
                    // It is a comment until it is whole.
                    write_at(&self.path, blank.start, line.as_bytes())
                        .and_then(|_| write_at(&self.path, blank.start, b" "))
                        .map_err(|cause| unwritable(&self.path, cause))?;
                    blank.start += line.len() as u64;
                }
                None if !has_changed => {}
                _ => self.room = None,
            }
        }
        Ok(())
    }

    pub fn end_frame(&mut self, frame: usize) -> Result<()> {
        self.spool.end_frame();
        match &self.room {
            Some(room) => write_at(&self.path, room.end_time_code, frame.to_string().as_bytes())
                .map(drop)
                .map_err(|cause| unwritable(&self.path, cause)),
            None => self.rewrite(true).map(|room| self.room = Some(room)),
        }
    }

    /// If the disk is too full for this, the file stays as it was after the last frame. The spool
    /// goes with the checkpoints, if the run `is_resumable`.
    pub fn finish(self, is_resumable: bool) -> Result<()> {
        let (written, spool) = (self.rewrite(false), self.spool.file.path());
        written.and(match is_resumable {
            true => rename(spool, &self.path.with_file_name(kept_spool())),
            false => remove_file(spool),
        })
    }

    fn rewrite(&self, leaves_room: bool) -> Result<Room> {
        let (samples, mut room) = (self.spool.index(self.prims.len())?, Room::default());
        write_with(&self.path, |to| self.write(to, &samples, leaves_room).map(|it| room = it))?;
        Ok(room)
    }

    fn write(
        &self,
        to: &mut BufWriter<File>,
        Samples { frames, tracks }: &Samples,
        leaves_room: bool,
    ) -> io::Result<Room> {
        let (fps, mut spool) = (self.fps, File::open(self.spool.file.path())?);
        let [start, end] = [frames.first(), frames.last()].map(|it| it.map_or(0, |&it| it));
        write!(to, "{SIGNATURE}    startTimeCode = {start}\n    endTimeCode = ")?;
        let mut room = Room { end_time_code: to.stream_position()?, ..Room::default() };
        writeln!(to, "{end:<0$}", if leaves_room { END_DIGITS } else { 0 })?;
        writeln!(to, "    timeCodesPerSecond = {fps}\n    framesPerSecond = {fps}\n)\n")?;
        writeln!(to, "def Xform \"World\"\n{{")?;
        for (index, (prim, tracks)) in self.prims.iter().zip(tracks).enumerate() {
            to.write_all(prim.opening.as_bytes())?;
            for (declaration, track) in tracks {
                let samples = (&frames[track.first..], &track.samples[..]);
                let blank = write_track(to, &mut spool, declaration, samples, leaves_room)?;
                room.samples.extend(blank.map(|blank| ((index, declaration.clone()), blank)));
            }
            writeln!(to, "    }}")?;
        }
        writeln!(to, "}}").map(|()| room)
    }
}

/// Returns the room that it leaves, unless the value is constant.
fn write_track(
    to: &mut BufWriter<File>,
    spool: &mut File,
    declaration: &str,
    (frames, samples): (&[usize], &[Range<u64>]),
    leaves_room: bool,
) -> io::Result<Option<Range<u64>>> {
    let mut copy = |range: &Range<u64>, to: &mut dyn Write| {
        spool.seek(SeekFrom::Start(range.start))?;
        io::copy(&mut Read::take(&mut *spool, range.end - range.start), to).map(drop)
    };
    let (name, metadata) = split_metadata(declaration);
    if samples.len() > 1 && samples.iter().all(|it| *it == samples[0]) {
        write!(to, "        {name} = ")?;
        return copy(&samples[0], to).and_then(|()| writeln!(to, "{metadata}")).map(|()| None);
    }
    writeln!(to, "        {declaration}\n        {name}.timeSamples = {{")?;
    let start = to.stream_position()?;
    for (frame, sample) in frames.iter().zip(samples) {
        write!(to, "            {frame}: ")?;
        copy(sample, to).and_then(|()| writeln!(to, ","))?;
    }
    // Room in proportion keeps the cost of all the rewriting in proportion too.
    let end = to.stream_position()?;
    let blank = end..end + if leaves_room { (end - start) / 2 } else { 0 };
    io::copy(&mut io::repeat(b' ').take(blank.end - blank.start), to)?;
    writeln!(to, "{}        }}", if leaves_room { "\n" } else { "" }).map(|()| Some(blank))
}
