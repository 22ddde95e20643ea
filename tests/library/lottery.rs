//! Seeded random scenes of two objects on which nothing works from outside.

#![allow(dead_code)]

use fastrand::Rng;
use passflow::Result;

use crate::pond::Pond;

pub const LIQUIDS: [&str; 4] = ["flip", "apic", "pcisph", "wcsph"];
/// Each kind, with the keys of its method.
pub const SOLIDS: [[&str; 2]; 9] = [
    ["rigid", ""],
    ["soft_body", "method = 'newton'"],
    ["soft_body", "method = 'projective'"],
    ["soft_body", "method = 'xpbd'"],
    ["soft_body", "method = 'shape_matching'"],
    ["shell_body", ""],
    ["cloth", "method = 'fem'"],
    ["cloth", "method = 'xpbd'"],
    ["cloth", "method = 'springs'"],
];

fn within(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

/// A slab 0.1 m high, or a sheet, of this `side` and `mass`.
fn solid([kind, method]: [&str; 2], name: &str, side: f64, mass: f64) -> String {
    let (per_area, slab) = (mass / side.powi(2), format!("shape.box = [{side}, 0.1, {side}]"));
    let keys = match kind {
        "cloth" => {
            format!("shape.sheet = [{side}, {side}]\nresolution = 7\narea_density = {per_area}")
        }
        "rigid" => format!("{slab}\ndensity = {}", 10.0 * per_area),
        _ => format!("{slab}\nresolution = 4\ndensity = {}", 10.0 * per_area),
    };
    format!("[{kind}.{name}]\n{keys}\n{method}\n")
}

/// A `body` with a density from 20 to 8,000, or cloth as heavy as a millimetre of that, is thrown into a pool.
pub fn plunge(liquid: &str, body: [&str; 2], seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let (side, height) =
        if body[0] == "cloth" { (0.33, 1e-3) } else { (within(random, 0.12, 0.22), 0.1) };
    let mass = 20.0 * 400_f64.powf(random.f64()) * side * side * height;
    let mut around =
        |middle: [f64; 3], reach: f64| middle.map(|it| it + within(random, -reach, reach));
    format!(
        "[liquid.pool]\nmethod = '{liquid}'\nparticle_spacing = 0.04\ndomain = {{ min = [-0.3, 0, -0.3], max = [0.3, 1, 0.3] }}\n\
         fill = [{{ min = [-0.3, 0, -0.3], max = [0.3, 0.2, 0.3] }}]\n{}position = {:?}\nrotation = {:?}\nvelocity = {:?}",
        solid(body, "body", side, mass),
        around([0.0, 0.4, 0.0], 0.04),
        around([0.0; 3], 30.0),
        around([0.0, -1.0, 0.0], 1.0)
    )
}

/// A `load` from 0.001 to 1,000 times as heavy as its `bearer` falls on that, or `is_tied` to it by one side.
pub fn landing(bearer: [&str; 2], load: [&str; 2], is_tied: bool, seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let ratio = 10_f64.powf(within(random, -3.0, 3.0));
    let half = |[kind, _]: [&str; 2]| if kind == "cloth" { 0.003 } else { 0.05 };
    let pins = "pins = [{ min = [-1, -1, -1], max = [-0.199, 2, 1] }, { min = [0.199, -1, -1], max = [1, 2, 1] }]";
    let (height, pins) = if bearer[0] == "rigid" { (0.051, "") } else { (0.5, pins) };
    let gap = if is_tied { 0.012 } else { within(random, 0.02, 0.2) };
    let [x, z] = [(); 2].map(|()| within(random, -0.05, 0.05));
    let (y, velocity) =
        (height + half(bearer) + gap + half(load), [(); 3].map(|()| within(random, -0.5, 0.5)));
    let tie = format!(
        "attach = [{{ to = 'bearer', min = [-1, -1, -1], max = [{}, {}, 1] }}]",
        x - 0.06,
        y + 0.001
    );
    format!(
        "[collider.floor]\nshape.plane = [0, 1, 0]\n{}position = [0, {height}, 0]\n{pins}\n{}position = {:?}\nvelocity = {velocity:?}\n{}",
        solid(bearer, "bearer", 0.4, 8.0 / ratio.max(1.0)),
        solid(load, "load", 0.14, 8.0 * ratio.min(1.0)),
        [x, y, z],
        if is_tied { &tie } else { "" }
    )
}

/// The most by which a scene's energy passes its first in so many frames, as a share of that.
pub fn greatest_gain(scene: &str, frames: usize) -> Result<f64> {
    let mut pond = Pond::new(scene)?;
    let start = pond.world.energy();
    (0..frames).try_fold(0.0, |most: f64, _| {
        pond.run(1).map(|()| most.max(pond.world.energy() / start - 1.0))
    })
}
