//! The most that a file may hold. docs/meshes.md states these.

use passflow_core::{Error, Result};

pub(super) const FILE_BYTES: u64 = 8 << 30;
/// Of vertices, and of cells or triangles.
pub(super) const ITEMS: u64 = 100_000_000;
/// Cutting a concave polygon into triangles can take the square of this.
pub(super) const CONCAVE_CORNERS: usize = 10_000;

/// Refuses a `count` of `what` that is over [`ITEMS`].
pub(super) fn check(count: u64, what: &str) -> Result<usize> {
    if count > ITEMS {
        return Err(Error::input(format!("there are {count} {what}, and the limit is {ITEMS}")));
    }
    Ok(count as usize)
}
