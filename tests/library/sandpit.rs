//! Trials of the material point method, which the long checks take at a larger size.

use passflow::Result;
use passflow::glam::Vec3Swizzles;

use crate::pond::Pond;

pub const DOMAIN: &str = "domain = { min = [-0.4, 0, -0.4], max = [0.4, 1.2, 0.4] }\n";

/// The period of a bar that is set down on its end, over the closed form's.
pub fn ringing(spacing: f64) -> Result<f64> {
    let mut pond = Pond::new(&format!(
        "fps = 100\ngravity = [0, -1, 0]\n[mpm.bar]\nmaterial = 'elastic'\npoisson_ratio = 0\n{DOMAIN}particle_spacing = {spacing}\n\
         fill = [{{ min = [-0.05, 0, -0.05], max = [0.05, 1, 0.05] }}]"
    ))?;
    let (mut last, mut tops) = (0.0, Vec::new());
    while tops.len() < 2 && pond.world.frame() < 100 {
        pond.run(1)?;
        let now = pond.get("bar.momentum_y");
        tops.extend(
            (last > 0.0 && now <= 0.0).then(|| pond.world.time() + 0.01 * now / (last - now)),
        );
        last = now;
    }
    Ok((tops[1] - tops[0]) / (4.0 * (1000.0_f64 / 1e5).sqrt()))
}

/// Sand that starts as a round `shape` of this `radius` and `height`, on a rough floor.
pub fn sand(shape: &str, [radius, height]: [f64; 2], spacing: f64, keys: &str) -> Result<Pond> {
    Pond::new(&format!(
        "[collider.floor]\nshape.plane = [0, 1, 0]\nfriction = 1\n[mpm.sand]\n{DOMAIN}particle_spacing = {spacing}\n{keys}\n\
         fill = [{{ shape.{shape} = {{ radius = {radius}, length = {height} }}, position = [0, {}, 0] }}]",
        height / 2.0
    ))
}

/// How far a column of this `radius` and `aspect` ratio spreads, over that radius, and what Lube and others (2004) measured.
pub fn run_out(radius: f64, aspect: f64, spacing: f64, keys: &str) -> Result<[f64; 2]> {
    let mut pond = sand("cylinder", [radius, aspect * radius], spacing, keys)?;
    pond.run((60.0 * 3.5 * (aspect.max(1.0) * radius / 9.81).sqrt()) as usize)?;
    let mut reaches =
        Vec::from_iter(pond.positions("sand")?.iter().map(|it| f64::from(it.xz().length())));
    reaches.sort_by(f64::total_cmp);
    let front = reaches[reaches.len() * 199 / 200] + spacing / 2.0;
    Ok([front / radius - 1.0, if aspect < 1.7 { 1.24 * aspect } else { 1.6 * aspect.sqrt() }])
}

/// The slope, in degrees, of the cone that has the volume and the energy of one that starts at this `slope`, after
/// some `frames`, and the top speed then.
pub fn repose(slope: f64, spacing: f64, frames: usize, keys: &str) -> Result<[f64; 2]> {
    let mut pond = sand("cone", [0.15, 0.15 * slope.to_radians().tan()], spacing, keys)?;
    let start = pond.get("sand.potential_energy");
    pond.run(frames)?;
    let tangent = slope.to_radians().tan() * (pond.get("sand.potential_energy") / start).powf(1.5);
    Ok([tangent.atan().to_degrees(), pond.get("sand.top_speed")])
}
