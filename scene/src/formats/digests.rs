//! The files that a world is built from. They are noted as they are read, since a mesh file may
//! name others that no key of the scene does.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

thread_local! {
    static NOTED: RefCell<Option<Digests>> = const { RefCell::new(None) };
}

/// A hash of each file, by its absolute path.
#[derive(Clone, Debug, Default)]
pub(crate) struct Digests(pub BTreeMap<PathBuf, u128>);

impl Digests {
    pub fn insert(&mut self, path: &Path, bytes: &[u8]) {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.0.insert(whole, xxh3_128(bytes));
    }
}

/// While it lives, the files that this thread reads are noted.
pub(crate) struct Reading(());

impl Reading {
    pub fn start() -> Self {
        NOTED.set(Some(Digests::default()));
        Self(())
    }

    pub fn finish(self) -> Digests {
        NOTED.take().unwrap_or_default()
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        NOTED.set(None);
    }
}

pub(super) fn note(path: &Path, bytes: &[u8]) {
    NOTED.with_borrow_mut(|noted| noted.iter_mut().for_each(|noted| noted.insert(path, bytes)));
}
