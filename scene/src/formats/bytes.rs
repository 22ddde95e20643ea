//! A file's bytes, as text and as binary numbers.

use std::path::Path;

use passflow_core::{Error, Result};

use super::digests;
use super::limits::FILE_BYTES;

/// A file's bytes, just as they are.
pub(super) fn read_binary(path: &Path) -> Result<Vec<u8>> {
    // One that cannot be read counts as empty, so that a viewer can wait for it.
    digests::note(path, &[]);
    let failed =
        |cause: String| Error::input(format!("cannot be read: {cause}")).at(path.display());
    let metadata = path.metadata().map_err(|cause| {
        let is_escaped = path.to_string_lossy().contains(char::is_control);
        let help = "a backslash in \"double quotes\" starts an escape; use / or 'single quotes'";
        if is_escaped { failed(cause.to_string()).help(help) } else { failed(cause.to_string()) }
    })?;
    if metadata.len() > FILE_BYTES {
        return Err(failed(format!("it is over the limit of {} GiB", FILE_BYTES >> 30)));
    }
    let bytes = std::fs::read(path).map_err(|cause| failed(cause.to_string()))?;
    digests::note(path, &bytes);
    Ok(bytes)
}

/// A file's bytes. Text in UTF-16, as Windows tools save it, comes back as UTF-8, and no
/// byte-order mark is left.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = read_binary(path)?;
    let from_utf16 = |units: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = units.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units).into_bytes()
    };
    Ok(match &bytes[..] {
        [0xff, 0xfe, units @ ..] => from_utf16(units, u16::from_le_bytes),
        [0xfe, 0xff, units @ ..] => from_utf16(units, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => bytes.split_off(3),
        _ => bytes,
    })
}

pub(crate) fn decode_text(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        Error::input(format!("line {line} is not UTF-8 text")).help("save the file as UTF-8")
    })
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
