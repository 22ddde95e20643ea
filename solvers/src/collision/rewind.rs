//! A copy of the state at the start of each frame, from which the frame can be run again.

use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;

use crate::ops::{copy, zero};

pub(super) struct Rewind {
    /// Each buffer, and its copy.
    kept: Vec<[Buffer<u32>; 2]>,
    is_asked: Buffer<u32>,
}

impl Rewind {
    pub fn new(store: &mut Store, buffers: impl Iterator<Item = Buffer<u32>>) -> Self {
        let buffers = buffers.filter(|buffer| !buffer.is_empty());
        let kept =
            buffers.map(|buffer| [buffer, store.zeroed("frame's start", buffer.len())]).collect();
        Self { kept, is_asked: store.zeroed("is rewinding", 1) }
    }

    /// Makes the next frame start where the last one did.
    pub fn ask(&self, store: &mut Store) -> Result<()> {
        store.write(self.is_asked, &[1])
    }

    pub fn start_frame(&self, g: &mut Graph) {
        g.when("rewind", self.is_asked.is_nonzero(), |g| {
            self.kept.iter().for_each(|&[buffer, kept]| copy(g, kept, buffer));
        });
        zero(g, self.is_asked);
        g.scope("keep", |g| self.kept.iter().for_each(|&[buffer, kept]| copy(g, buffer, kept)));
    }
}
