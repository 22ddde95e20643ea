//! The shell solver against a plain CPU version, and filling against the number of tets.
//!
//! It fills `spot.obj` if `PASSFLOW_MESHES` names its folder, and a generated ring if not.

mod common;
#[path = "../tests/library/devices.rs"]
mod devices;
#[path = "../tests/reference/mod.rs"]
mod reference;
#[path = "../tests/library/shell_rig.rs"]
mod shell_rig;

use std::path::PathBuf;

use criterion::Criterion;
use passflow::Result;
use passflow::glam::DVec3;
use passflow::mesh::{Shape, TetMesh, TriangleMesh, load_triangle_mesh};
use passflow::shell_body::ShellBodySettings;

use self::common::median;
use self::reference::shell::CpuShell;
use self::shell_rig::{ShellRig, ball};

const SUBSTEPS: usize = 4;

fn main() -> Result<()> {
    let mut criterion = common::criterion();
    fill(&mut criterion)?;
    shells(&mut criterion)
}

fn fill(criterion: &mut Criterion) -> Result<()> {
    let surface = match std::env::var_os("PASSFLOW_MESHES") {
        Some(folder) => load_triangle_mesh(PathBuf::from(folder).join("spot.obj"))?.mesh,
        None => TriangleMesh::from_shape(Shape::Torus { radius: 1.0, tube: 0.35 }, 64)?,
    };
    for resolution in [20, 40, 80] {
        let fill = || TetMesh::from_surface(&surface, Some(resolution));
        let count = fill()?.tets().len();
        let seconds = median(criterion, "fill", &format!("{count} tets"), || fill().map(drop));
        println!("filling with {count} tets takes {:.1} µs a tet\n", 1e6 * seconds / count as f64);
    }
    Ok(())
}

fn shells(criterion: &mut Criterion) -> Result<()> {
    let settings = ShellBodySettings::default().substeps(SUBSTEPS);
    for resolution in [8, 25, 76, 237] {
        let mut rig = ShellRig::new(&ball(resolution, 0.0)?, &settings, 1e4)?;
        let masses = rig.gpu.read(rig.body.masses())?;
        let (mut cpu, count) = (CpuShell::new(rig.body.layers(), &masses, &settings), masses.len());
        let group = format!("shell of {count} particles");
        let device = median(criterion, &group, "device", || rig.run(1).map(drop));
        let host = median(criterion, &group, "one CPU core", || {
            (0..SUBSTEPS).for_each(|_| cpu.step(1e-4 / SUBSTEPS as f64, DVec3::Y * -9.81));
            Ok(())
        });
        let [device, host] =
            [device, host].map(|seconds| 1e9 * seconds / (SUBSTEPS * count) as f64);
        println!(
            "{group}: a particle's step takes {device:.0} ns on {}, and {host:.0} ns on one core\n",
            rig.gpu.info().name
        );
    }
    Ok(())
}
