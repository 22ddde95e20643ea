//! The real meshes that docs/validation.md lists, where a folder of them is at hand.

#![allow(dead_code)]

use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Each mesh's path, and its row in the folder's `MANIFEST.tsv`. There are none without the folder.
pub fn real_meshes() -> Vec<(PathBuf, HashMap<String, String>)> {
    let usual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/meshes");
    let folder = std::env::var_os("PASSFLOW_MESHES").map_or(usual, PathBuf::from);
    let reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .quoting(false)
        .from_path(folder.join("MANIFEST.tsv"));
    let rows = reader
        .into_iter()
        .flat_map(|it| it.into_deserialize::<HashMap<String, String>>())
        .map(Result::unwrap);
    let meshes = rows.filter(|row| row["triangles"] != "-");
    meshes.map(|row| (folder.join(row["file"].split(" + ").next().unwrap()), row)).collect()
}
