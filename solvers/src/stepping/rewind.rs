//! A copy of the state at the start of each frame, from which the frame can be run again.

use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;

use crate::ops::{copy, zero};

pub(crate) struct Rewind {
    /// Each buffer, and its copy.
    kept: Vec<[Buffer<u32>; 2]>,
    /// The same as of the run that is to be repeated, since when some may have been replaced.
    restored: Vec<[Buffer<u32>; 2]>,
    is_asked: Buffer<u32>,
}

impl Rewind {
    pub fn new(store: &mut Store, buffers: impl Iterator<Item = Buffer<u32>>) -> Self {
        let buffers = buffers.filter(|buffer| !buffer.is_empty());
        let kept: Vec<_> = buffers.map(|buffer| with_copy(store, buffer)).collect();
        Self { restored: kept.clone(), kept, is_asked: store.zeroed("is rewinding", 1) }
    }

    /// Makes the next frame start where the last one did.
    pub fn ask(&mut self, store: &mut Store) -> Result<()> {
        let before = std::mem::replace(&mut self.restored, self.kept.clone());
        let mut unused = before.into_iter().filter(|it| !self.kept.contains(it));
        unused.try_for_each(|[_, copy]| store.free(copy))?;
        store.write(self.is_asked, &[1])
    }

    /// From the next frame on, keeps `new` in place of `old`.
    pub fn replace(&mut self, store: &mut Store, old: Buffer<u32>, new: Buffer<u32>) {
        if let Some(pair) = self.kept.iter_mut().find(|[it, _]| *it == old && old != new) {
            *pair = with_copy(store, new);
        }
    }

    /// Goes back if that was asked for, and keeps the state as it is after `then`.
    pub fn start_frame(&self, g: &mut Graph, then: impl FnOnce(&mut Graph)) {
        g.when("rewind", self.is_asked.is_nonzero(), |g| {
            self.restored.iter().for_each(|&[buffer, kept]| copy(g, kept, buffer));
        });
        zero(g, self.is_asked);
        then(g);
        g.scope("keep", |g| self.kept.iter().for_each(|&[buffer, kept]| copy(g, buffer, kept)));
    }
}

fn with_copy(store: &mut Store, buffer: Buffer<u32>) -> [Buffer<u32>; 2] {
    [buffer, store.zeroed("frame's start", buffer.len())]
}
