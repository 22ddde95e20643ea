//! Profiles a built-in scene, and reads the result.

use passflow::scene::{Scene, World};
use passflow::{CompileOptions, Gpu, Result, Timing};

fn main() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let options = CompileOptions::default().profile(Timing::Passes);
    let mut world = World::with_options(&mut gpu, &Scene::built_in("cantilever", &[])?, options)?;
    for _ in 0..3 {
        world.step(&mut gpu)?;
    }

    let profile = world.program().profile().expect("the world is profiled");
    println!("{profile}");
    for pass in profile.passes().iter().take(3) {
        println!("{:.0}% in {} calls of {}", 100.0 * pass.share, pass.calls, pass.path);
    }
    let cg = profile.find("beam/step/newton/cg").expect("Newton's method solves by CG");
    println!("CG takes {:.1} ms a frame, and skipped {} iterations", cg.median_ms, cg.skipped);
    assert!(profile.frames == 3 && cg.calls > 0);
    Ok(())
}
