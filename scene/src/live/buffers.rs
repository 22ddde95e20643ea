//! Frees all that was made between two moments. A store numbers its buffers in order of making.

use std::ops::Range;

use passflow_core::{Buffer, Id, Store};

/// A number above that of every buffer so far, and below that of every later one.
pub(crate) fn mark(store: &mut Store) -> usize {
    let index = store.zeroed::<u32>("mark", 0).raw().id.index;
    free(store, index..index + 1);
    index
}

/// Frees the buffers between two marks, but for those that are free already.
pub(crate) fn free(store: &mut Store, marks: Range<usize>) {
    for index in marks {
        store.free(Buffer::<u32>::new(Id { owner: store.owner(), index }, 0)).ok();
    }
}
