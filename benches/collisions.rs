//! What self-collision adds to a sheet that does not touch itself, and how detection grows.

#[path = "../tests/library/cloth_rig.rs"]
mod cloth_rig;
#[path = "../tests/library/devices.rs"]
mod devices;
#[path = "../tests/reference/mod.rs"]
mod reference;
#[path = "../tests/library/rig.rs"]
mod rig;

use std::time::{Duration, Instant};

use passflow::cloth::{Cloth, ClothSettings};
use passflow::collision::{CollisionSettings, Collisions};
use passflow::glam::{Quat, Vec3};
use passflow::{CompileOptions, Environment, Gpu, Graph, ProfileEntry, Program, Result, Timing};

const FRAMES: usize = 30;

/// Each frame differs from the last, so the two sheets take turns, frame by frame, without criterion.
fn main() -> Result<()> {
    let mut gpu = Gpu::open()?;
    println!("on {}", gpu.info().name);
    for (resolution, tilt) in [(64, 0.0), (64, 0.5), (128, 0.0), (128, 0.5)] {
        let options = CompileOptions::default();
        let mut programs = [
            hanging(&mut gpu, resolution, tilt, false, options)?,
            hanging(&mut gpu, resolution, tilt, true, options)?,
        ];
        programs.iter_mut().try_for_each(|program| gpu.run(program).map(drop))?;
        let mut times = [Duration::ZERO; 2];
        for which in (0..2).cycle().take(2 * FRAMES) {
            let start = Instant::now();
            gpu.run(&mut programs[which])?;
            times[which] += start.elapsed();
        }
        let [alone, colliding] = times.map(|time| 1e3 * time.as_secs_f64() / FRAMES as f64);
        let ratio = colliding / alone;
        println!(
            "{resolution}², swinging from {tilt} rad: {alone:.0} ms, and {colliding:.0} ms with self-collision: {ratio:.2} times"
        );
    }

    let mut times = Vec::new();
    for resolution in [64, 200] {
        let mut program = hanging(
            &mut gpu,
            resolution,
            0.5,
            true,
            CompileOptions::default().profile(Timing::Passes),
        )?;
        gpu.run(&mut program)?;
        program.reset_profile();
        (0..8).try_for_each(|_| gpu.run(&mut program).map(drop))?;
        let root = program.profile().expect("it is profiled").root;
        let total: f64 = find(&root, "/detect").iter().map(|it| it.total_ms).sum();
        times.push(total / find(&root, "/boxes").iter().map(|it| it.calls).sum::<u64>() as f64);
    }
    println!(
        "detection takes {times:.1?} ms for 7,938 and 79,202 triangles: {:.1} times",
        times[1] / times[0]
    );
    Ok(())
}

/// A sheet of 1 m that hangs by its top edge, and starts at a `tilt` from the vertical.
fn hanging(
    gpu: &mut Gpu,
    resolution: usize,
    tilt: f32,
    collides: bool,
    options: CompileOptions,
) -> Result<Program> {
    let turn = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2 - tilt);
    let mesh = cloth_rig::sheet(1.0, 1.0, resolution)?.mapped(|at| turn * (at + Vec3::Z / 2.0))?;
    let settings = ClothSettings::default().pins(vec![(0..resolution as u32).collect()]);
    let environment = Environment::new(gpu, 1.0 / 60.0, rig::GRAVITY, &[])?;
    let (cloth, mut graph) = (Cloth::new(gpu, &mesh, &settings, &environment)?, Graph::new());
    if collides {
        let bodies = [(&cloth).into()];
        Collisions::new(gpu, &bodies, &CollisionSettings::default(), &environment)?
            .step(&mut graph, &bodies);
    } else {
        cloth.step(&mut graph);
    }
    gpu.compile_with(&graph, options)
}

/// The entries whose paths have this `ending`.
fn find<'a>(entry: &'a ProfileEntry, ending: &str) -> Vec<&'a ProfileEntry> {
    if entry.path.ends_with(ending) {
        vec![entry]
    } else {
        entry.children.iter().flat_map(|it| find(it, ending)).collect()
    }
}
