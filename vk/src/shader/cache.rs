//! Compiled kernels on disk. Any failure to read or write one only costs a compilation.

use std::io::Write;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_128;

/// A file holds a checksum, then the SPIR-V.
pub(super) struct DiskCache {
    pub folder: Option<PathBuf>,
}

impl DiskCache {
    pub fn load(&self, key: u128) -> Option<Vec<u32>> {
        let bytes = std::fs::read(self.path(key)?).ok()?;
        let (stored, code) = bytes.split_first_chunk()?;
        (*stored == checksum(key, code)).then(|| bytemuck::pod_collect_to_vec(code))
    }

    /// Renames a finished file into place, since other processes share the folder.
    pub fn store(&self, key: u128, words: &[u32]) -> Option<()> {
        let (folder, code) = (self.folder.as_ref()?, bytemuck::cast_slice(words));
        std::fs::create_dir_all(folder).ok()?;
        let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
        file.write_all(&[&checksum(key, code)[..], code].concat()).ok()?;
        file.persist(self.path(key)?).ok().map(drop)
    }

    fn path(&self, key: u128) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{key:032x}.kernel")))
    }
}

/// It covers the key too, so that a file under another's name is not taken for it.
fn checksum(key: u128, code: &[u8]) -> [u8; 16] {
    (xxh3_128(code) ^ key).to_le_bytes()
}
