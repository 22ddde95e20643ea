//! Full-size physics checks. They take minutes, so they are ignored unless `scripts/validate`
//! asks for them. Each prints its figures.

#[path = "../library/clash.rs"]
mod clash;
mod cloth;
#[path = "../library/cloth_rig.rs"]
mod cloth_rig;
mod collisions;
#[path = "../library/counts.rs"]
mod counts;
mod coupling;
#[path = "../library/devices.rs"]
mod devices;
#[path = "../library/droplet.rs"]
mod droplet;
#[path = "../library/encounter.rs"]
mod encounter;
#[path = "../library/endurance.rs"]
mod endurance;
mod flip;
mod frames;
mod joints;
#[cfg(feature = "cli")]
#[path = "../program/kills.rs"]
mod kills;
#[path = "../library/linkage.rs"]
mod linkage;
mod liquids;
#[path = "../library/lottery.rs"]
mod lottery;
mod manifest;
mod meshes;
mod mpm;
mod multigrid;
#[path = "../library/pallet.rs"]
mod pallet;
#[path = "../library/pond.rs"]
mod pond;
#[path = "../library/portrait.rs"]
mod portrait;
#[path = "../reference/mod.rs"]
mod reference;
#[path = "../library/rig.rs"]
mod rig;
#[path = "../library/sandpit.rs"]
mod sandpit;
#[path = "../library/shell_rig.rs"]
mod shell_rig;
mod shells;
mod soft_body;
mod sph;
#[path = "../library/spikes.rs"]
mod spikes;
#[path = "../library/squeeze.rs"]
mod squeeze;
mod stacks;
mod stiffness;
mod surfaces;
#[cfg(feature = "cli")]
mod survival;
#[path = "../library/syrup.rs"]
mod syrup;
#[path = "../library/tank.rs"]
mod tank;
mod tools;
#[path = "../library/yard.rs"]
mod yard;

use std::path::PathBuf;

use passflow::Result;
use passflow::mesh::{TetMesh, load_tet_mesh};

/// A file in the folder that `PASSFLOW_MESHES` names.
fn real_file(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PASSFLOW_MESHES").expect("PASSFLOW_MESHES names no folder"))
        .join(name)
}

/// A mesh from there, scaled to 1 m tall.
fn real_mesh(name: &str) -> Result<TetMesh> {
    reference::hanging::one_metre_tall(&load_tet_mesh(real_file(name))?.mesh)
}

/// The rows of a table in the folder `reference`, which lies beside that one.
fn reference_rows(name: &str) -> Vec<csv::StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .comment(Some(b'#'))
        .from_path(real_file("../reference").join(name));
    reader.expect("the table is missing").into_records().map(|row| row.unwrap()).collect()
}
