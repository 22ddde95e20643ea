//! The experiments on viscosity, tension and streams that the quick and the long checks share.

#![allow(dead_code)]

use std::f64::consts::TAU;

use passflow::Result;
use passflow::glam::{DVec3, Vec3};

use crate::tank::{G, Tank};

/// What a film runs down.
#[derive(Clone, Copy, Debug)]
pub enum Slope {
    /// The domain's floor, under a gravity that is tilted.
    Floor,
    /// The same, but a collider of this `shape` that lies between two layers of cells.
    Raised(&'static str),
    /// A plane that is tilted itself.
    Tilted,
}

/// The mean speed in the middle of a film `layers` particles deep on a slope of 20°, over g sin θ H² / 3ν.
pub fn film_speed(method: &str, viscosity: f64, layers: usize, slope: Slope) -> Result<f64> {
    let (angle, nu) = (20_f64.to_radians(), viscosity / 1e3);
    // Its Reynolds number is the same at any viscosity.
    let depth = 0.02 * (viscosity / 10.0).powf(2.0 / 3.0);
    let (spacing, length, width) = (depth / layers as f64, 16.0 * depth, 6.0 * depth);
    let (tilt, lift, shape) = match slope {
        Slope::Floor => (0.0, 0.0, "plane = [0, 1, 0]"),
        Slope::Raised(shape) => (0.0, 1.3 * spacing, shape),
        Slope::Tilted => (angle, length / 2.0 * angle.sin(), "plane = [0, 1, 0]"),
    };
    let (foot, rotation) =
        (DVec3::new(length / 2.0, lift, width / 2.0), [0.0, 0.0, -tilt.to_degrees()]);
    let along = DVec3::new(tilt.cos(), -tilt.sin(), 0.0);
    let middle = foot + depth / 2.0 * DVec3::new(tilt.sin(), tilt.cos(), 0.0);
    let (fps, gravity) =
        (5.0 * nu / depth.powi(2), [G * (angle - tilt).sin(), -G * (angle - tilt).cos(), 0.0]);
    let fill = match slope {
        Slope::Tilted => format!(
            "box = {:?}, rotation = {rotation:?}, position = {:?}",
            [0.6 * length, depth, 0.999 * width],
            middle.to_array()
        ),
        _ => format!(
            "min = [{}, {lift}, 0], max = [{}, {}, {width}]",
            0.2 * length,
            0.8 * length,
            lift + depth
        ),
    };
    let mut tank = Tank::new(
        &format!(
            "fps = {fps}\ngravity = {gravity:?}\n[collider.slope]\nshape.{shape}\nrotation = {rotation:?}\nposition = {:?}",
            foot.to_array()
        ),
        &format!(
            "method = '{method}'\nviscosity = {viscosity}\nparticle_spacing = {spacing}\nfill = [{{ {fill} }}]\n\
             domain = {{ min = [0, 0, 0], max = [{length}, {}, {width}] }}",
            2.0 * (lift + depth)
        ),
    )?;
    tank.run(9)?;
    let before = tank.positions()?;
    tank.run(1)?;
    let paths = before
        .into_iter()
        .zip(tank.positions()?)
        .map(|(from, to)| (from.as_dvec3() - foot, (to - from).as_dvec3()));
    let central = paths.filter(|(at, _)| at.dot(along).abs() < depth && at.z.abs() < depth / 2.0);
    let speeds = Vec::from_iter(central.map(|it| it.1.dot(along) * fps));
    Ok(speeds.iter().sum::<f64>()
        / speeds.len() as f64
        / (G * angle.sin() * depth.powi(2) / (3.0 * nu)))
}

/// Honey that falls from this `height` out of a nozzle of 6 mm, with particles so far apart.
pub fn honey(viscosity: f64, height: f64, spacing: f64) -> Result<Tank> {
    let keys = format!(
        "domain = {{ min = [-0.05, 0, -0.05], max = [0.05, {}, 0.05] }}\nparticle_spacing = {spacing}\ndensity = 1420\n\
         viscosity = {viscosity}\nemitters = [{{ position = [0.001, {height}, 0], velocity = [0, -0.2, 0], radius = 0.006, stop = 2 }}]",
        height + 0.01
    );
    Tank::new("", &keys)
}

/// The period of a weightless FLIP drop's lowest mode over Rayleigh's, with `radius` particles from its centre out.
/// Also how far its furthest particle then is, in radii.
pub fn flip_drop(method: &str, radius: f64) -> Result<[f64; 2]> {
    const RADIUS: f64 = 0.01;
    const FRAMES_PER_PERIOD: f64 = 30.0;
    let period = TAU * (1e3 * RADIUS.powi(3) / (8.0 * 0.072)).sqrt();
    let keys = format!(
        "method = '{method}'\nsurface_tension = 0.072\nparticle_spacing = {}\nfill = [{{ sphere = {RADIUS} }}]\n\
         domain = {{ min = [-0.016, -0.016, -0.016], max = [0.016, 0.016, 0.016] }}",
        RADIUS / radius
    );
    let mut tank =
        Tank::new(&format!("gravity = [0, 0, 0]\nfps = {}", FRAMES_PER_PERIOD / period), &keys)?;
    let (mode, rate) = (Vec3::new(2.0, -1.0, -1.0), (0.05 * TAU / period) as f32);
    let velocities =
        Vec::from_iter(tank.positions()?.iter().map(|at| (at * mode * rate).extend(0.0)));
    let liquid = tank.world.find::<passflow::liquid::Flip>("water").expect("a liquid").liquid();
    tank.gpu.write(liquid.velocities(), &velocities)?;
    let (mut crossings, mut before) = (Vec::new(), 1.0);
    while crossings.len() < 2 && tank.world.frame() < 60 {
        tank.run(1)?;
        let now = f64::from(tank.positions()?.iter().map(|at| (at * at).dot(mode)).sum::<f32>());
        if now * before < 0.0 {
            crossings.push(tank.world.frame() as f64 - now / (now - before));
        }
        before = now;
    }
    let furthest = tank.positions()?.iter().map(|at| at.length()).fold(0.0, f32::max);
    Ok([crossings[1] / FRAMES_PER_PERIOD, f64::from(furthest) / RADIUS])
}

/// Pours a stream 2.6 cm wide on a ball of 3.6 cm, from 1 cm over it. Returns the median distance of the liquid
/// from the axis under the ball, in m, and the top speed that it has had over a free fall's.
pub fn stream_on_ball(keys: &str) -> Result<[f64; 2]> {
    let mut tank = Tank::new(
        "[collider.ball]\nshape.sphere = 0.018\nposition = [0, 0.06, 0]",
        &format!(
            "particle_spacing = 0.003\ncapacity = 4000\ndomain = {{ min = [-0.09, 0, -0.09], max = [0.09, 0.14, 0.09] }}\n\
             emitters = [{{ position = [0, 0.088, 0], velocity = [0, -0.4, 0], radius = 0.013 }}]\n\
             drains = [{{ min = [-1, -1, -1], max = [1, 0.01, 1] }}]\n{keys}"
        ),
    )?;
    let (mut speed, mut radii) = (0.0_f64, Vec::new());
    for frame in 0..14 {
        tank.run(1)?;
        speed = speed.max(tank.get("top_speed"));
        let under = tank.positions()?.into_iter().filter(|at| frame > 9 && at.y < 0.035);
        radii.extend(under.map(|at| f64::from(at.x.hypot(at.z))));
    }
    radii.sort_by(f64::total_cmp);
    Ok([radii[radii.len() / 2], speed / (0.16 + 2.0 * G * 0.078).sqrt()])
}
