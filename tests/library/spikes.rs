//! Coarse cloth on sharp colliders and under loads, for both the quick and the long checks.

use passflow::scene::{Scene, World};
use passflow::{CompileOptions, Gpu, Result};

/// No vertex is over the middle.
pub const SHEET: &str =
    "[cloth.it]\nshape.sheet = [0.5, 0.5]\nresolution = 6\nposition = [0, 0.03, 0]\n";

/// Each has its top at the origin.
pub const COLLIDERS: [&str; 4] = [
    "shape.capsule = { radius = 0.005, length = 1 }\nposition = [0, -0.505, 0]",
    "shape.capsule = { radius = 0.005, length = 1 }\nrotation = [90, 0, 0]\nposition = [0, -0.005, 0]",
    "shape.box = [0.17, 0.1, 0.17]\nrotation = [0, 20, 0]\nposition = [0, -0.05, 0]",
    "shape.torus = { radius = 0.03, tube = 0.01 }\nposition = [0, -0.01, 0]",
];

pub const PRESS: &str = "[collider.press]\nshape.box = [0.25, 0.1, 0.25]\nposition = [0, 0.06, 0]\n\
    keyframes = [{ time = 0.1, position = [0, 0.0501, 0] }]";
pub const STEEL: &str = "[soft_body.steel]\nshape.box = [0.15, 0.15, 0.15]\nresolution = 2\n\
    position = [0, 0.08, 0]\ndensity = 7800\nyoung_modulus = 1e9";

/// Runs a scene in whose `frames` the check must find no crossing of `it`. Returns its greatest energy too.
fn run_checked(gpu: &mut Gpu, text: &str, frames: usize) -> Result<(World, f64)> {
    let options = CompileOptions::default().check(true);
    let mut world = World::with_options(gpu, &Scene::parse(text, &[])?, options)?;
    let mut energy = f64::MIN;
    for _ in 0..frames {
        world.step(gpu)?;
        let metric = |name: &str| world.metrics().find(|it| it.0 == name).unwrap().1;
        assert_eq!(metric("it.intersections"), 0.0, "{text}");
        energy = energy.max(metric("it.energy"));
    }
    Ok((world, energy))
}

pub fn assert_hangs(gpu: &mut Gpu, collider: &str, keys: &str) -> Result<()> {
    let text = format!("[collider.under]\n{collider}\n{SHEET}{keys}");
    let (world, energy) = run_checked(gpu, &text, 30)?;
    let points = world.positions(gpu, "it")?;
    let height = points.iter().map(|it| it.y).sum::<f32>() / points.len() as f32;
    assert!(energy < 0.0375 * 9.81 * 0.0301 && height > -0.25, "{energy}, {height}: {text}");
    Ok(())
}

pub fn assert_pinched(gpu: &mut Gpu, load: &str, resolution: usize) -> Result<()> {
    let sheet = SHEET.replace("0.03", "0.002").replace("= 6", &format!("= {resolution}"));
    let text = format!("[collider.floor]\nshape.plane = [0, 1, 0]\n{load}\n{sheet}");
    run_checked(gpu, &text, 10).map(drop)
}
