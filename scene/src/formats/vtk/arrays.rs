//! The binary arrays of an XML file: raw or in Base64, and perhaps compressed.

use std::borrow::Cow;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::ZlibDecoder;
use passflow_core::{Error, Result};

use crate::formats::bytes::{Encoding, Scalar};

/// LZ4 cannot shrink anything by more than this.
const LZ4_RATIO: usize = 255;

#[derive(Clone, Copy)]
pub(super) enum Compressor {
    Zlib,
    Lz4,
}

/// How a file stores its arrays.
#[derive(Clone, Copy)]
pub(super) struct Storage {
    pub encoding: Encoding,
    /// Of the sizes before an array.
    pub header: Scalar,
    pub compressor: Option<Compressor>,
}

pub(super) enum Source<'a> {
    Raw(&'a [u8]),
    /// The text that is left, and the bytes that have been decoded but not taken.
    Base64(&'a [u8], Vec<u8>),
}

impl<'a> Source<'a> {
    fn take(&mut self, count: usize) -> Result<Cow<'a, [u8]>> {
        let short = || Error::input(format!("it ends before the {count} bytes that it promises"));
        match self {
            Self::Raw(bytes) => bytes.split_off(..count).map(Cow::from).ok_or_else(short),
            Self::Base64(text, decoded) => {
                // Sizes and data may be encoded apart, each with its own padding.
                while decoded.len() < count {
                    let wanted = (count - decoded.len()).div_ceil(3).saturating_mul(4);
                    let ahead = text.get(..wanted).ok_or_else(short)?;
                    let length =
                        ahead.iter().position(|&it| it == b'=').map_or(wanted, |at| at / 4 * 4 + 4);
                    let broken = |cause| Error::input(format!("its Base64 is damaged: {cause}"));
                    BASE64_STANDARD.decode_vec(&ahead[..length], decoded).map_err(broken)?;
                    *text = &text[length..];
                }
                let rest = decoded.split_off(count);
                Ok(std::mem::replace(decoded, rest).into())
            }
        }
    }
}

impl Storage {
    /// The bytes of the array that `source` starts with, which must be `wanted` long.
    pub fn bytes(self, mut source: Source, wanted: usize) -> Result<Vec<u8>> {
        let wrong =
            |held: usize| Error::input(format!("it holds {held} bytes, and {wanted} are needed"));
        let Some(compressor) = self.compressor else {
            let held = self.size(&mut source)?;
            return if held < wanted {
                Err(wrong(held))
            } else {
                Ok(source.take(wanted)?.into_owned())
            };
        };
        let (blocks, block_size) = (self.size(&mut source)?, self.size(&mut source)?);
        let _last_block_size = self.size(&mut source)?;
        let lengths = (0..blocks).map(|_| self.size(&mut source)).collect::<Result<Vec<_>>>()?;
        let mut bytes = Vec::new();
        for length in lengths {
            let most = block_size.min(wanted.saturating_sub(bytes.len()));
            compressor.expand(&source.take(length)?, most, &mut bytes)?;
        }
        if bytes.len() == wanted { Ok(bytes) } else { Err(wrong(bytes.len())) }
    }

    fn size(self, source: &mut Source) -> Result<usize> {
        Ok(self.header.decode(&source.take(self.header.size())?, self.encoding) as usize)
    }
}

impl Compressor {
    /// Appends what `block` holds, which is `most` bytes or fewer.
    fn expand(self, block: &[u8], most: usize, bytes: &mut Vec<u8>) -> Result<()> {
        let expanded = match self {
            // Asking for a byte more makes it reach the checksum.
            Self::Zlib => (ZlibDecoder::new(block).take(most as u64 + 1).read_to_end(bytes))
                .map(drop)
                .map_err(|cause| cause.to_string()),
            Self::Lz4 => lz4_flex::block::decompress(block, most.min(LZ4_RATIO * block.len()))
                .map(|block| bytes.extend(block))
                .map_err(|cause| cause.to_string()),
        };
        expanded.map_err(|cause| Error::input(format!("its compressed data is damaged: {cause}")))
    }
}
