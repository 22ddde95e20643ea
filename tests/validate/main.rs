//! Full-size physics checks. They take minutes, so they are ignored unless `scripts/validate`
//! asks for them. Each prints its figures.

mod multigrid;
#[path = "../reference/mod.rs"]
mod reference;
#[path = "../library/rig.rs"]
mod rig;
mod soft_body;

use std::path::PathBuf;

use passflow::Result;
use passflow::mesh::{TetMesh, load_tet_mesh};

/// A mesh in the folder that `PASSFLOW_MESHES` names, scaled to 1 m tall.
fn real_mesh(name: &str) -> Result<TetMesh> {
    let folder = std::env::var_os("PASSFLOW_MESHES").expect("PASSFLOW_MESHES names no folder");
    reference::hanging::one_metre_tall(&load_tet_mesh(PathBuf::from(folder).join(name))?.mesh)
}
