//! A liquid named `water` in a world, and the experiments that the quick and the long checks share.

#![allow(dead_code)]

use std::f64::consts::{PI, TAU};

use passflow::glam::{DVec3, Vec3};
use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};

use crate::devices;

pub const G: f64 = 9.81;

pub struct Tank {
    pub gpu: Gpu,
    pub world: World,
    scene: Scene,
}

/// A domain from the origin, with one corner full.
pub fn corner(domain: [f64; 3], fill: [f64; 3], spacing: f64) -> String {
    format!(
        "domain = {{ min = [0, 0, 0], max = {domain:?} }}\nparticle_spacing = {spacing}\n\
         fill = [{{ min = [0, 0, 0], max = {fill:?} }}]\n"
    )
}

impl Tank {
    /// `rest` comes before the liquid's table, and `keys` in it.
    pub fn new(rest: &str, keys: &str) -> Result<Self> {
        let (mut gpu, scene) =
            (devices::open()?, Scene::parse(&format!("{rest}\n[liquid.water]\n{keys}"), &[])?);
        Ok(Self { world: World::new(&mut gpu, &scene)?, gpu, scene })
    }

    pub fn run(&mut self, frames: usize) -> Result<()> {
        (0..frames).try_for_each(|_| self.world.step(&mut self.gpu))
    }

    pub fn get(&self, quantity: &str) -> f64 {
        let found =
            self.world.metrics().find(|(name, _)| name.strip_prefix("water.") == Some(quantity));
        found.expect(quantity).1
    }

    pub fn positions(&mut self) -> Result<Vec<Vec3>> {
        self.world.positions(&mut self.gpu, "water")
    }

    pub fn centre(&mut self) -> Result<DVec3> {
        let all = self.positions()?;
        Ok(all.iter().map(|at| at.as_dvec3()).sum::<DVec3>() / all.len() as f64)
    }

    /// The root mean square, in m/s.
    pub fn mean_speed(&self) -> f64 {
        (2.0 * self.get("kinetic_energy") / (1e3 * self.get("volume"))).sqrt()
    }

    /// Saves one, if `PASSFLOW_PICTURES` names a folder.
    pub fn picture(&mut self, name: &str) -> Result<()> {
        crate::portrait::save(&mut self.gpu, &self.scene, &self.world, name)
    }
}

/// The depth that a dam break settles to, by its centre of mass, over the true one. Drag stills it.
pub fn settled_depth(
    domain: [f64; 3],
    fill: [f64; 3],
    spacing: f64,
    seconds: usize,
    keys: &str,
) -> Result<f64> {
    let keys =
        format!("{}damping = {}\n{keys}", corner(domain, fill, spacing), 6.0 / seconds as f64);
    let mut tank = Tank::new("", &keys)?;
    let count = tank.get("particles");
    tank.run(60 * seconds)?;
    let room = DVec3::from(domain).as_vec3();
    assert!(tank.positions()?.iter().all(|at| at.cmpge(Vec3::ZERO).all() && at.cmple(room).all()));
    assert_eq!(tank.get("particles"), count);
    Ok(2.0 * tank.centre()?.y * domain[0] * domain[2] / fill.iter().product::<f64>())
}

/// The period of the first mode in a tank 1 m long and 0.5 m deep, over linear theory's.
pub fn sloshing_period(spacing: f64, swings: usize, keys: &str) -> Result<f64> {
    let tank = corner([1.0, 0.7, 2.0 * spacing], [1.0, 0.5, 2.0 * spacing], spacing);
    let mut tank = Tank::new("", &format!("{tank}velocity = [0.06, 0, 0]\n{keys}"))?;
    let (mut crossings, mut before) = (Vec::new(), 0.0);
    while crossings.len() < 2 * swings && tank.world.time() < 20.0 {
        tank.run(1)?;
        let now = tank.centre()?.x - 0.5;
        if now * before < 0.0 {
            crossings.push(tank.world.time() - now / (now - before) / 60.0);
        }
        before = now;
    }
    let period =
        2.0 * (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64;
    Ok(period * (G * PI * (PI / 2.0).tanh()).sqrt() / TAU)
}

/// Martin and Moyce's column, `across` particles wide, in a tank `length` widths long. Returns its
/// front Z = x/a at each of the times T = t √(2g/a), which are the experiment's and so 0.175 late.
pub fn dam_break_fronts(across: usize, length: f64, times: &[f64], keys: &str) -> Result<Vec<f64>> {
    const WIDTH: f64 = 0.05715;
    const GATE: f64 = 0.175;
    const FRAMES_PER_UNIT: f64 = 10.0;
    let spacing = WIDTH / across as f64;
    let tank = corner(
        [length * WIDTH, 2.5 * WIDTH, 6.0 * spacing],
        [WIDTH, 2.0 * WIDTH, 6.0 * spacing],
        spacing,
    );
    let fps = FRAMES_PER_UNIT * (2.0 * G / WIDTH).sqrt();
    let (mut tank, mut fronts) =
        (Tank::new(&format!("fps = {fps}"), &format!("{tank}{keys}"))?, Vec::new());
    let frames: Vec<_> =
        times.iter().map(|time| (time - GATE).max(0.0) * FRAMES_PER_UNIT).collect();
    for _ in 0..frames.iter().fold(0.0, |most, &it| it.max(most)) as usize + 2 {
        let furthest = tank.positions()?.iter().map(|at| at.x).fold(0.0, f32::max);
        fronts.push((f64::from(furthest) + spacing / 2.0) / WIDTH);
        tank.run(1)?;
    }
    let at = |frame: f64| {
        fronts[frame as usize] * (1.0 - frame.fract()) + fronts[frame as usize + 1] * frame.fract()
    };
    Ok(frames.into_iter().map(at).collect())
}

/// The most iterations that the pressure takes on `cells`³, as a ball of water falls into a pool
/// with a tilted block in it.
pub fn pressure_iterations(cells: usize, frames: usize) -> Result<f64> {
    let block = "[collider.block]\nshape = { box = [0.3, 0.6, 0.2] }\nrotation = [20, 30, 10]\nposition = [0.3, 0.3, 0.3]";
    let keys = format!(
        "domain = {{ min = [0, 0, 0], max = [1, 1, 1] }}\ncell_size = {}\nparticle_spacing = {}\nsubsteps = 1\n\
         fill = [{{ min = [0, 0, 0], max = [1, 0.45, 1] }}, {{ sphere = 0.2, position = [0.6, 0.62, 0.6], velocity = [0, -2, 0] }}]",
        1.0 / cells as f64,
        0.75 / cells as f64
    );
    let (mut tank, mut most) =
        (Tank::new(&format!("fps = {}\n{block}", 3 * cells), &keys)?, 0.0_f64);
    for _ in 0..frames {
        tank.run(1)?;
        assert!(tank.get("residual") < 1e-4);
        most = most.max(tank.get("iterations"));
    }
    Ok(most)
}

/// What a column of water 0.4 m deep shows over some seconds at rest.
#[derive(Debug)]
pub struct Rest {
    /// The greatest in any frame.
    pub compression: f64,
    /// The furthest that the centre of mass gets, in m.
    pub drift: f64,
    /// The root mean square at the end, in m/s.
    pub speed: f64,
    /// The worst share by which a probe is off in the last half of the time.
    pub pressure_error: f64,
}

pub fn resting_column(width: f64, spacing: f64, seconds: f64, keys: &str) -> Result<Rest> {
    let probes = format!(
        "pressure_probes = {{ floor = [{0}, 0, {0}], low = [0, 0.1, {0}], middle = [{0}, 0.2, 0.03] }}",
        0.4 * width
    );
    let column = corner([width, 0.6, width], [width, 0.4, width], spacing);
    let mut tank = Tank::new("", &format!("{column}{probes}\n{keys}"))?;
    let (start, [mut compression, mut drift, mut pressure_error]) = (tank.centre()?, [0.0_f64; 3]);
    while tank.world.time() < seconds {
        tank.run(1)?;
        compression = compression.max(tank.get("mean_density_error"));
        drift = drift.max(tank.centre()?.distance(start));
        for (probe, depth) in
            [("pressure_floor", 0.4), ("pressure_low", 0.3), ("pressure_middle", 0.2)]
        {
            if tank.world.time() > seconds / 2.0 {
                pressure_error =
                    pressure_error.max((tank.get(probe) / (1e3 * G * depth) - 1.0).abs());
            }
        }
    }
    Ok(Rest { compression, drift, speed: tank.mean_speed(), pressure_error })
}

/// The most mechanical energy that a block has after it is dropped 0.5 m, over what it starts with.
pub fn dropped_block(spacing: f64, seconds: f64, keys: &str) -> Result<f64> {
    let keys = format!(
        "domain = {{ min = [0, 0, 0], max = [0.4, 0.8, 0.4] }}\nparticle_spacing = {spacing}\n\
         fill = [{{ box = [0.2, 0.2, 0.2], position = [0.2, 0.6, 0.2] }}]\n{keys}"
    );
    let mut tank = Tank::new("fps = 120", &keys)?;
    let (start, count, mut most) = (tank.get("energy"), tank.get("particles"), 0.0_f64);
    while tank.world.time() < seconds {
        tank.run(1)?;
        most = most.max(tank.get("energy") / start);
        let room = Vec3::new(0.4, 0.8, 0.4);
        let inside = tank.positions()?.into_iter().filter(|&at| at == at.clamp(Vec3::ZERO, room));
        assert_eq!((inside.count() as f64, tank.get("escaped")), (count, 0.0));
    }
    Ok(most)
}
