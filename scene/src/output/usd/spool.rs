//! The samples of a USD file, in the order in which frames bring them.
//!
//! Each is a line of its frame, prim, declaration and value, with tabs between. So nothing grows in
//! memory during a run, and one that resumes needs only the file.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::PathBuf;

use indexmap::IndexMap;
use passflow_core::Result;
use xxhash_rust::xxh3::xxh3_128;

use crate::output::files::{Growing, frame_at_start, unwritable, whole_lines};

pub(in crate::output) struct Spool {
    pub file: Growing,
    /// Up to the end of the last frame that is whole.
    whole_length: u64,
    /// By prim and declaration. A value that repeats the last is left empty.
    last_hashes: HashMap<(usize, String), u128>,
}

/// Where everything is in a spool.
pub(super) struct Samples {
    pub frames: Vec<usize>,
    /// For each prim, by their declarations.
    pub tracks: Vec<IndexMap<String, Track>>,
}

#[derive(Clone, Default)]
pub(super) struct Track {
    /// The frames before its first sample. A run that an earlier release began may lack it.
    pub first: usize,
    /// Each frame's value. Equal neighbours have one place.
    pub samples: Vec<Range<u64>>,
    last_hash: u128,
}

impl Spool {
    pub fn open(path: PathBuf, last_frame: Option<usize>) -> Result<Self> {
        let file = Growing::open(path, [b"", b""], last_frame, frame_at_start)?;
        Ok(Self { whole_length: file.length(), file, last_hashes: HashMap::new() })
    }

    /// Says whether the value has changed.
    pub fn add(
        &mut self,
        frame: usize,
        prim: usize,
        declaration: &str,
        value: &str,
    ) -> Result<bool> {
        let hash = xxh3_128(value.as_bytes());
        let is_repeat = self.last_hashes.insert((prim, declaration.into()), hash) == Some(hash);
        let value = if is_repeat { "" } else { value };
        self.file.append(format!("{frame}\t{prim}\t{declaration}\t{value}\n").as_bytes())?;
        Ok(!is_repeat)
    }

    pub fn end_frame(&mut self) {
        self.whole_length = self.file.length();
    }

    /// Finds the samples of the whole frames, for this many `prims`.
    pub(super) fn index(&self, prims: usize) -> Result<Samples> {
        let scan = || {
            let mut samples = Samples { frames: Vec::new(), tracks: vec![IndexMap::new(); prims] };
            let (file, mut end) = (File::open(self.file.path())?.take(self.whole_length), 0);
            for line in whole_lines(BufReader::new(file)) {
                let line = line?;
                end += line.len() as u64;
                samples.add(&line, end).ok_or_else(|| io::Error::other("it is damaged"))?;
            }
            io::Result::Ok(samples)
        };
        scan().map_err(|cause| unwritable(self.file.path(), cause))
    }
}

impl Samples {
    /// Takes in the `line` that ends at `end`.
    fn add(&mut self, line: &str, end: u64) -> Option<()> {
        let mut parts = line.strip_suffix('\n')?.splitn(4, '\t');
        let [frame, prim] = [parts.next()?.parse().ok()?, parts.next()?.parse().ok()?];
        let (declaration, value) = (parts.next()?, parts.next()?);
        self.frames.pop_if(|last| *last == frame);
        self.frames.push(frame);
        let new = Track { first: self.frames.len() - 1, ..Track::default() };
        let track = self.tracks.get_mut(prim)?.entry(declaration.into()).or_insert(new);
        let hash = if value.is_empty() { track.last_hash } else { xxh3_128(value.as_bytes()) };
        let repeated = track.samples.last().filter(|_| hash == track.last_hash).cloned();
        track.samples.push(repeated.unwrap_or(end - 1 - value.len() as u64..end - 1));
        track.last_hash = hash;
        Some(())
    }
}
