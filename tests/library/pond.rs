//! Scenes with several solvers, and the experiments that both the quick and the long checks run.

#![allow(dead_code)]

use passflow::glam::{DVec2, DVec3, Vec3};
use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};

use crate::clash::FLOOR;
use crate::devices;
use crate::reference::membrane::woven_energy;
use crate::tank::{G, corner};

pub struct Pond {
    pub gpu: Gpu,
    pub world: World,
    scene: Scene,
}

impl Pond {
    pub fn new(text: &str) -> Result<Self> {
        Self::on(devices::open()?, text)
    }

    pub fn on(mut gpu: Gpu, text: &str) -> Result<Self> {
        let scene = Scene::parse(text, &[])?;
        Ok(Self { world: World::new(&mut gpu, &scene)?, gpu, scene })
    }

    pub fn run(&mut self, frames: usize) -> Result<()> {
        (0..frames).try_for_each(|_| self.world.step(&mut self.gpu))
    }

    /// The world's energy now, and after each of some `frames`.
    pub fn energies(&mut self, frames: usize) -> Result<Vec<f64>> {
        let start = Ok(self.world.energy());
        [start]
            .into_iter()
            .chain((0..frames).map(|_| self.run(1).map(|()| self.world.energy())))
            .collect()
    }

    pub fn get(&self, metric: &str) -> f64 {
        self.world.metrics().find(|(name, _)| *name == metric).expect(metric).1
    }

    pub fn positions(&mut self, name: &str) -> Result<Vec<Vec3>> {
        self.world.positions(&mut self.gpu, name)
    }

    /// The mean of an object's points.
    pub fn middle(&mut self, name: &str) -> Result<DVec3> {
        let points = self.positions(name)?;
        Ok(points.iter().map(|it| it.as_dvec3()).sum::<DVec3>() / points.len() as f64)
    }

    /// Of the first body of a rigid object.
    pub fn centre(&mut self, name: &str) -> Result<DVec3> {
        Ok(self.world.poses(&mut self.gpu, name)?[0].position.as_dvec3())
    }

    /// The mean of what `measure` gives after each of some more frames.
    pub fn mean(
        &mut self,
        frames: usize,
        measure: impl Fn(&mut Self) -> Result<f64>,
    ) -> Result<f64> {
        (0..frames).map(|_| Ok(self.run(1).and(measure(self))? / frames as f64)).sum()
    }

    /// Saves one, if `PASSFLOW_PICTURES` names a folder.
    pub fn picture(&mut self, name: &str) -> Result<()> {
        crate::portrait::save(&mut self.gpu, &self.scene, &self.world, name)
    }
}

/// A pool, and the sides of the box that goes in it.
#[derive(Clone, Copy)]
pub struct Pool {
    pub water: [f64; 3],
    pub spacing: f64,
    pub block: [f64; 3],
}

impl Pool {
    /// With the underside of `block` at this `height`, a little off the middle. Drag stills both.
    pub fn with_block(self, method: &str, density: f64, height: f64) -> Result<Pond> {
        let Self { water: [x, y, z], spacing, block } = self;
        let position = [0.507 * x, height + block[1] / 2.0, 0.494 * z];
        Pond::new(&format!(
            "{FLOOR}[rigid.block]\nshape.box = {block:?}\ndensity = {density}\nposition = {position:?}\ndamping = 3\n\
             [liquid.water]\n{}method = '{method}'\ndamping = 3",
            corner([x, 2.0 * y + block[1], z], self.water, spacing)
        ))
    }

    /// How much deeper than Archimedes says the block floats, as a share of its height, in the last
    /// third of the `frames` after it is let go at the surface.
    pub fn draught_error(self, method: &str, density: f64, frames: usize) -> Result<f64> {
        let (Self { water: [x, y, z], block, .. }, share) = (self, density / 1000.0);
        let mut pond = self.with_block(method, density, y)?;
        pond.run(frames - frames / 3)?;
        let centre = pond.mean(frames / 3, |pond| Ok(pond.centre("block")?.y))?;
        let level = y + share * block.iter().product::<f64>() / (x * z);
        pond.picture(&format!("{method}-{density}"))?;
        Ok((level - centre) / block[1] + 0.5 - share)
    }
}

/// What the pins of a hammock carry, over the weight of it and of the ball in it. That force is the
/// slope of the fabric's energy in f64, and owes nothing to the solvers' own account.
pub fn hammock_load(resolution: usize, frames: usize, keys: &str) -> Result<f64> {
    const STIFFNESSES: DVec3 = DVec3::new(600.0, 600.0, 60.0);
    let mut pond = Pond::new(&format!(
        "[cloth.net]\nshape.sheet = [1, 1]\nresolution = {resolution}\narea_density = 0.3\ndamping = 8\n\
         weft = 600\nwarp = 600\nshear = 60\nbending = 0\n{keys}\n\
         pins = [{{ min = [-1, -1, -1], max = [-0.499, 1, 1] }}, {{ min = [0.499, -1, -1], max = [1, 1, 1] }}]\n\
         [rigid.ball]\nshape.sphere = 0.1\ndensity = 500\nposition = [0.02, 0.11, 0.01]\ndamping = 8"
    ))?;
    let sheet = crate::clash::sheet([1.0; 2], resolution, "").2;
    let rest = pond.positions("net")?;
    let is_pinned = |at: u32| rest[at as usize].x.abs() > 0.499;
    let carried = |pond: &mut Pond| {
        let now = pond.positions("net")?;
        let energy = |lift: f64| -> f64 {
            let corner = |at: u32| {
                let (flat, raised) =
                    (rest[at as usize].as_dvec3(), if is_pinned(at) { lift } else { 0.0 });
                (DVec2::new(flat.x, flat.z), now[at as usize].as_dvec3() + raised * DVec3::Y)
            };
            sheet.triangles().iter().map(|it| woven_energy(it.map(corner), STIFFNESSES)).sum()
        };
        Ok((energy(1e-6) - energy(-1e-6)) / 2e-6)
    };
    pond.run(frames - frames / 4)?;
    // The pinned vertices' own weight does not pass through the fabric.
    let on_pins = 0.3 * G / (resolution - 1) as f64 + pond.mean(frames / 4, carried)?;
    pond.picture("hammock")?;
    Ok(on_pins / (G * (0.3 + 500.0 * 4.0 / 3.0 * std::f64::consts::PI * 1e-3)))
}

/// Pours water into a sheet that is pinned all round. Returns the share of it that is not in the
/// hollow at the end, and how deep that is, in m.
pub fn bowl_leak(
    resolution: usize,
    spacing: f64,
    frames: usize,
    [cloth, liquid]: [&str; 2],
) -> Result<[f64; 2]> {
    let last = resolution - 1;
    let is_rim = |at: &usize| [at % resolution, at / resolution].iter().any(|it| it % last == 0);
    let rim: Vec<_> = (0..resolution.pow(2)).filter(is_rim).collect();
    let mut pond = Pond::new(&format!(
        "[cloth.bowl]\nshape.sheet = [0.4, 0.4]\nresolution = {resolution}\nfabric = 'knit'\n\
         pins = [{{ vertices = {rim:?} }}]\n{cloth}\n\
         [liquid.water]\ndomain = {{ min = [-0.24, -0.32, -0.24], max = [0.24, 0.16, 0.24] }}\nparticle_spacing = {spacing}\n\
         emitters = [{{ position = [0, 0.04, 0], velocity = [0, -0.4, 0], radius = 0.04, stop = 0.5 }}]\n{liquid}"
    ))?;
    pond.run(frames)?;
    pond.picture("bowl")?;
    let (sheet, water) = (pond.positions("bowl")?, pond.positions("water")?);
    let mesh = crate::clash::sheet([0.4; 2], resolution, "").2;
    // A ray straight down from a held particle crosses the sheet an odd number of times.
    let is_held = |point: &&Vec3| {
        let is_below = |corners: &&[u32; 3]| {
            let [a, b, c] = corners.map(|at| (sheet[at as usize] - **point).as_dvec3());
            let weights = DVec3::new(b.cross(c).y, c.cross(a).y, a.cross(b).y);
            let weights = weights / weights.element_sum();
            weights.min_element() >= 0.0 && weights.dot(DVec3::new(a.y, b.y, c.y)) < 0.0
        };
        mesh.triangles().iter().filter(is_below).count() % 2 == 1
    };
    let depth = sheet.iter().map(|at| -f64::from(at.y)).fold(0.0, f64::max);
    Ok([1.0 - water.iter().filter(is_held).count() as f64 / pond.get("water.emitted"), depth])
}

/// A beam across two posts, with a body of this `kind` tied under it.
pub fn gallows(kind: &str, keys: &str) -> String {
    let post = |name, x| {
        format!("[collider.{name}]\nshape.box = [0.1, 1, 0.2]\nposition = [{x}, 0.5, 0]\n")
    };
    format!(
        "{}{}[rigid.beam]\nshape.box = [0.9, 0.05, 0.15]\nposition = [0, 1.025, 0]\n\
         [{kind}.load]\nshape.box = [0.15, 0.3, 0.15]\nposition = [0, 0.85, 0]\ndamping = 10\n{keys}\n\
         attach = [{{ to = 'beam', min = [-1, 0.999, -1], max = [1, 2, 1] }}]\n",
        post("left", -0.35),
        post("right", 0.35)
    )
}

/// What the beam of the [`gallows`] carries, over the weight of a solid of water.
pub fn hanging_load(kind: &str, frames: usize, keys: &str) -> Result<f64> {
    let mut pond = Pond::new(&gallows(kind, keys))?;
    pond.run(frames - frames / 4)?;
    let load = pond.mean(frames / 4, |pond| Ok(-pond.get("beam.load_y")))?;
    Ok(load / (G * 1000.0 * 0.15 * 0.3 * 0.15))
}
