//! A file's bytes, as text and as binary numbers.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use passflow_core::{Error, Result};

use super::digests;
use super::limits::FILE_BYTES;

pub(crate) const BACKSLASH_HELP: &str =
    "a backslash in \"double quotes\" starts an escape; use / or 'single quotes'";

/// A file's bytes, just as they are.
pub(super) fn read_binary(path: &Path) -> Result<Vec<u8>> {
    // One that cannot be read counts as empty, so that a viewer can wait for it.
    digests::note(path, &[]);
    let failed =
        |cause: String| Error::input(format!("cannot be read: {cause}")).at(path.display());
    let metadata = path.metadata().map_err(|cause| {
        let is_escaped = path.to_string_lossy().contains(char::is_control);
        let error = failed(cause.to_string());
        if is_escaped { error.help(BACKSLASH_HELP) } else { error }
    })?;
    if metadata.len() > FILE_BYTES {
        return Err(failed(format!("it is over the limit of {} GiB", FILE_BYTES >> 30)));
    }
    let bytes = std::fs::read(path).map_err(|cause| failed(cause.to_string()))?;
    digests::note(path, &bytes);
    Ok(bytes)
}

/// The same, but that text with a byte-order mark comes back as UTF-8 without one.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let (stored, mut bytes) = (read_binary(path)?, Vec::new());
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&stored[..]);
    decoder
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::input(cause.to_string()).at(path.display()))?;
    Ok(bytes)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(path)?).into_owned())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// A kind of binary number, with its bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scalar {
    Signed(usize),
    Unsigned(usize),
    Real(usize),
}

impl Scalar {
    pub fn size(self) -> usize {
        let (Self::Signed(size) | Self::Unsigned(size) | Self::Real(size)) = self;
        size
    }

    /// The number in `bytes`, which are its size. Every count and index fits an `f64` exactly.
    pub fn decode(self, bytes: &[u8], encoding: Encoding) -> f64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match encoding {
            Encoding::BigEndian => bytes.iter().fold(0, append),
            _ => bytes.iter().rev().fold(0, append),
        };
        match self {
            Self::Signed(size) => ((bits as i64) << (64 - 8 * size) >> (64 - 8 * size)) as f64,
            Self::Unsigned(_) => bits as f64,
            Self::Real(4) => f32::from_bits(bits as u32).into(),
            Self::Real(_) => f64::from_bits(bits),
        }
    }
}

/// `value`, if it is a whole number and not negative.
pub(super) fn whole(value: f64) -> Option<u64> {
    Some(value as u64).filter(|&whole| whole as f64 == value)
}
