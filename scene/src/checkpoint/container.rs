//! A checkpoint's bytes: a signature, a version, a header in JSON, the buffers, and a checksum.

use std::fmt::Display;
use std::io::{self, Write};

use passflow_core::{Error, Result};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::Contents;

pub(crate) const SIGNATURE: &[u8; 12] = b"passflow.ckp";
const VERSION: u32 = 1;

pub(super) fn encode(to: &mut impl Write, contents: &Contents) -> io::Result<()> {
    let header = serde_json::to_vec(contents)?;
    let (version, length) = (VERSION.to_le_bytes(), (header.len() as u64).to_le_bytes());
    let buffers = contents
        .buffers
        .iter()
        .chain(contents.copies.iter().flat_map(|it| &it.buffers))
        .map(|buffer| bytemuck::cast_slice(&buffer.words));
    let mut checksum = Xxh3::new();
    for part in [&SIGNATURE[..], &version, &length, &header].into_iter().chain(buffers) {
        checksum.update(part);
        to.write_all(part)?;
    }
    to.write_all(&checksum.digest128().to_le_bytes())
}

/// It allocates for what the file holds, never for what it claims.
pub(super) fn decode(bytes: &[u8]) -> Result<Contents> {
    let cut_short = || damaged("it is cut short");
    if !bytes.starts_with(SIGNATURE) && !SIGNATURE.starts_with(bytes) {
        return Err(Error::input("this is not a checkpoint, or its start is damaged"));
    }
    // The checksum comes first, so that damage to the version is not taken for a later release.
    let (summed, checksum) = bytes.split_last_chunk().ok_or_else(cut_short)?;
    if xxh3_128(summed) != u128::from_le_bytes(*checksum) {
        return Err(damaged("its checksum does not match"));
    }
    let rest = summed.strip_prefix(SIGNATURE).ok_or_else(cut_short)?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    check_version(u32::from_le_bytes(*version))?;
    let (length, mut rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let mut take = |bytes: u64| {
        let bytes = usize::try_from(bytes).ok();
        bytes.and_then(|bytes| rest.split_off(..bytes)).ok_or_else(cut_short)
    };
    let mut contents: Contents =
        serde_json::from_slice(take(u64::from_le_bytes(*length))?).map_err(damaged)?;
    for buffer in
        contents.buffers.iter_mut().chain(contents.copies.iter_mut().flat_map(|it| &mut it.buffers))
    {
        buffer.words = bytemuck::pod_collect_to_vec(take(buffer.stored_words.saturating_mul(4))?);
        if !buffer.is_consistent() {
            return Err(damaged(format_args!("the sizes of {buffer} disagree")));
        }
    }
    Ok(contents)
}

/// Whether a file was refused for its version, and so is whole.
pub(crate) fn is_too_new(error: &Error) -> bool {
    error.setting() == Some("version")
}

fn check_version(version: u32) -> Result<()> {
    match version {
        0 => Err(damaged("its version is 0")),
        1..=VERSION => Ok(()),
        _ => {
            let message = format!(
                "the checkpoint is of version {version}, and this passflow reads {VERSION}"
            );
            Err(Error::input(message).help("use a newer passflow").about("version"))
        }
    }
}

fn damaged(how: impl Display) -> Error {
    Error::input(format!("the checkpoint is damaged: {how}"))
}
