//! A checkpoint as docs/checkpoints.md describes it, read and written without the library.

use passflow::Result;
use passflow::scene::Checkpoint;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

#[derive(Clone)]
pub struct CheckpointFile {
    pub version: u32,
    /// Without its list of buffers.
    pub header: Value,
    /// Each with all its words, the last zeros too.
    pub buffers: Vec<(Value, Vec<u32>)>,
}

impl CheckpointFile {
    pub fn parse(bytes: &[u8]) -> Self {
        let number = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
        let mut at = 24 + number(16) as usize;
        let mut header: Value = serde_json::from_slice(&bytes[24..at]).unwrap();
        let with_words = |buffer: Value| {
            let stored = buffer["stored_words"].as_u64().unwrap() as usize;
            let mut words: Vec<_> = (0..stored).map(|word| number(at + 4 * word)).collect();
            at += 4 * stored;
            let each = buffer["element"].as_array().unwrap().len();
            words.resize(each * buffer["count"].as_u64().unwrap() as usize, 0);
            (buffer, words)
        };
        let listed: Vec<Value> = serde_json::from_value(header["buffers"].take()).unwrap();
        Self { version: number(12), buffers: listed.into_iter().map(with_words).collect(), header }
    }

    pub fn of(checkpoint: &Checkpoint) -> Result<Self> {
        let folder = tempfile::tempdir().unwrap();
        checkpoint.save(folder.path().join("saved"))?;
        Ok(Self::parse(&std::fs::read(folder.path().join("saved")).unwrap()))
    }

    /// Without the overrides that have asked for the first release's defaults, and with no islands.
    pub fn of_first_release(mut self) -> Self {
        self.header["scene"]["overrides"] = serde_json::json!([]);
        self.header["islands"] = serde_json::json!([]);
        self
    }

    pub fn buffer(&mut self, scope: &str, name: &str) -> &mut (Value, Vec<u32>) {
        let found =
            self.buffers.iter_mut().find(|(it, _)| it["scope"] == scope && it["name"] == name);
        found.unwrap_or_else(|| panic!("there is no {name} of {scope}"))
    }

    /// All but the checksum.
    pub fn body(&self) -> Vec<u8> {
        let mut header = self.header.clone();
        let listed = self.buffers.iter().cloned().map(|(mut buffer, words)| {
            buffer["stored_words"] = words.len().into();
            buffer
        });
        header["buffers"] = listed.collect();
        let header = header.to_string().into_bytes();
        let (version, length) = (self.version.to_le_bytes(), (header.len() as u64).to_le_bytes());
        let mut bytes = [&b"passflow.ckp"[..], &version, &length, &header].concat();
        bytes.extend(self.buffers.iter().flat_map(|it| &it.1).flat_map(|word| word.to_le_bytes()));
        bytes
    }

    pub fn load(&self) -> Result<Checkpoint> {
        load(&sealed(&self.body()))
    }
}

pub fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &xxh3_128(body).to_le_bytes()].concat()
}

pub fn load(bytes: &[u8]) -> Result<Checkpoint> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Checkpoint::load(&file)
}
