//! Rigid bodies in a world, and the experiments that the quick and the long checks share.

#![allow(dead_code)]

use passflow::glam::{Vec3, Vec3Swizzles};
use passflow::scene::{Scene, World};
use passflow::{Gpu, Pose, Result};

use crate::devices;

pub const G: f64 = 9.81;
pub const FLOOR: &str = "[collider.floor]\nshape = { plane = [0, 1, 0] }\n";

/// Cubes of 1 m and `mass` kg.
pub fn cubes(name: &str, mass: f64, keys: &str) -> String {
    format!("[rigid.{name}]\nshape = {{ box = [1, 1, 1] }}\ndensity = {mass}\n{keys}\n")
}

pub struct Yard {
    pub gpu: Gpu,
    pub world: World,
    scene: Scene,
}

impl Yard {
    pub fn new(text: &str) -> Result<Self> {
        Self::of(Scene::parse(text, &[])?)
    }

    pub fn of(scene: Scene) -> Result<Self> {
        let mut gpu = devices::open()?;
        Ok(Self { world: World::new(&mut gpu, &scene)?, gpu, scene })
    }

    pub fn run(&mut self, frames: usize) -> Result<()> {
        (0..frames).try_for_each(|_| self.world.step(&mut self.gpu))
    }

    pub fn get(&self, name: &str) -> f64 {
        self.world.metrics().find(|(known, _)| *known == name).expect(name).1
    }

    /// Over all the objects.
    pub fn total(&self, quantity: &str) -> f64 {
        let is_wanted = |name: &str| name.rsplit('.').next() == Some(quantity);
        let values =
            self.world.metrics().filter(|(name, _)| is_wanted(name)).map(|(_, value)| value);
        values.reduce(|sum, value| sum + value).expect(quantity)
    }

    pub fn poses(&mut self, name: &str) -> Result<Vec<Pose>> {
        self.world.poses(&mut self.gpu, name)
    }

    /// The pose of an object's first body, now and after each of `frames` more.
    pub fn track(&mut self, name: &str, frames: usize) -> Result<Vec<Pose>> {
        (0..=frames)
            .map(|frame| self.run(frame.min(1)).and_then(|()| Ok(self.poses(name)?[0])))
            .collect()
    }

    /// How far each body of an object moves in `frames`, in m.
    pub fn shifts(&mut self, name: &str, frames: usize) -> Result<Vec<Vec3>> {
        let before = self.poses(name)?;
        self.run(frames)?;
        Ok(self
            .poses(name)?
            .iter()
            .zip(before)
            .map(|(now, then)| now.position - then.position)
            .collect())
    }

    /// How far an object's last body drifts and sinks in `frames`, in mm.
    pub fn drift_and_sink(&mut self, name: &str, frames: usize) -> Result<(f32, f32)> {
        let shift = 1e3 * *self.shifts(name, frames)?.last().expect("there is a body");
        Ok((shift.xz().length(), -shift.y))
    }

    /// The most that the energy rises over its least so far in `frames`, as a share of its first.
    pub fn energy_rise(&mut self, frames: usize) -> Result<f64> {
        let first = self.total("energy");
        let (mut least, mut rise) = (first, 0.0_f64);
        for _ in 0..frames {
            self.run(1)?;
            least = least.min(self.total("energy"));
            rise = rise.max(self.total("energy") - least);
        }
        Ok(rise / first)
    }

    /// Saves one, if `PASSFLOW_PICTURES` names a folder.
    pub fn picture(&mut self, name: &str) -> Result<()> {
        crate::portrait::save(&mut self.gpu, &self.scene, &self.world, name)
    }
}

/// A bonded wall of so many `rows`, on a slope that is some `degrees` steeper than the one at which it tips.
pub fn tilted_wall(columns: usize, rows: usize, degrees: f64) -> Result<Yard> {
    let (sin, cos) = ((2.0 / rows as f64).atan() + degrees.to_radians()).sin_cos();
    Yard::new(&format!(
        "gravity = [0, {}, {}]\n{FLOOR}[rigid.a]\nshape.box = [1, 0.25, 0.5]\nwall = {{ columns = {columns}, rows = {rows} }}",
        -G * cos,
        G * sin
    ))
}

/// A see-saw of 3.2 kg with a column of `(cubes, mass of each)` 3 m to either side. Returns its
/// angular acceleration in each of the first `frames`, over that of the whole as one rigid body.
pub fn see_saw(loads: [(usize, f64); 2], keys: &str, frames: usize) -> Result<Vec<f64>> {
    let mut text = "[collider.pivot]\nshape = { capsule = { radius = 0.25, length = 3 } }\n\
        rotation = [90, 0, 0]\nposition = [0, -0.25, 0]\n\
        [rigid.plank]\nshape = { box = [8, 0.2, 2] }\ndensity = 1\nposition = [0, 0.1, 0]\n"
        .to_owned();
    let (mut inertia, mut torque) = (3.2 * (64.04 / 12.0 + 0.01), 0.0);
    for ((count, mass), (name, x)) in loads.into_iter().zip([("left", -3.0), ("right", 3.0)]) {
        text += &cubes(name, mass, &format!("grid = [1, {count}, 1]\nposition = [{x}, 0.2, 0]"));
        inertia +=
            (0..count).map(|at| mass * (1.0 / 6.0 + 9.0 + (0.7 + at as f64).powi(2))).sum::<f64>();
        torque -= count as f64 * mass * G * x;
    }
    let track = Yard::new(&(text + keys))?.track("plank", frames)?;
    let angles: Vec<_> =
        track[..1].iter().chain(&track).map(|it| 2.0 * f64::from(it.rotation.z).asin()).collect();
    Ok(angles
        .windows(3)
        .map(|it| (it[0] - 2.0 * it[1] + it[2]) * 3600.0 * inertia / torque)
        .collect())
}

/// A box on a slope `degrees` steeper than its friction angle. Returns how far it slides in
/// `frames`, and its acceleration over Coulomb's.
pub fn slide(friction: f64, degrees: f64, frames: usize) -> Result<(f64, f64)> {
    let angle = friction.atan() + degrees.to_radians();
    let (sine, cosine) = angle.sin_cos();
    let text = format!(
        "[collider.slope]\nshape = {{ plane = [{}, {cosine}, 0] }}\nfriction = {friction}\n\
         [rigid.box]\nshape = {{ box = [1, 0.5, 1] }}\nfriction = {friction}\n\
         rotation = [0, 0, {}]\nposition = [{}, {}, 0]",
        -sine,
        angle.to_degrees(),
        -sine / 4.0,
        cosine / 4.0
    );
    let track = Yard::new(&text)?.track("box", frames)?;
    let slid = |frame: usize| f64::from(track[frame].position.distance(track[0].position));
    let acceleration = (slid(frames) - 2.0 * slid(frames / 2)) / (frames as f64 / 120.0).powi(2);
    Ok((slid(frames), acceleration / (G * (sine - friction * cosine))))
}

/// The height that a `shape` 0.2 m tall bounces to from `height`, over e² of that.
pub fn bounce(shape: &str, restitution: f64, height: f64) -> Result<f64> {
    let keys = format!(
        "shape = {shape}\nrestitution = {restitution}\nposition = [0, {}, 0]",
        height + 0.1
    );
    let frames = (1.0 + restitution) * (2.0 * height / G).sqrt() * 60.0 + 4.0;
    let track = Yard::new(&format!("{FLOOR}[rigid.a]\n{keys}"))?.track("a", frames as usize)?;
    let rising = track.windows(2).filter(|it| it[1].position.y > it[0].position.y);
    let top = rising.map(|it| f64::from(it[1].position.y) - 0.1).fold(0.0, f64::max);
    Ok(top / (restitution * restitution * height))
}

/// How far a stack slips, in mm, on a platform that starts with it at 2 m/s and speeds up by 0.5 m/s².
pub fn ride(layout: &str, frames: usize) -> Result<f32> {
    let way = |time: f32| Vec3::new(2.0 * time + 0.25 * time * time, 0.3 * time, 0.0);
    let key = |frame| {
        format!(
            "{{ time = {}, position = {:?} }},",
            frame as f32 / 60.0,
            way(frame as f32 / 60.0).to_array()
        )
    };
    let keyframes: String = (0..=frames).map(key).collect();
    let stack =
        cubes("a", 1.0, &format!("{layout}\nposition = [0, 0.5, 0]\nvelocity = [2, 0.3, 0]"));
    let text = format!(
        "[collider.platform]\nshape = {{ box = [12, 1, 4] }}\nkeyframes = [{keyframes}]\n{stack}"
    );
    let shifts = Yard::new(&text)?.shifts("a", frames)?;
    Ok(shifts
        .iter()
        .map(|shift| 1e3 * shift.distance(way(frames as f32 / 60.0)))
        .fold(0.0, f32::max))
}

/// A column of cubes that each stand `step` further along x than the last.
pub fn leaning(count: usize, step: f32) -> Result<Yard> {
    let positions: Vec<_> = (0..count).map(|at| [step * at as f32, 0.5 + at as f32, 0.0]).collect();
    Yard::new(&format!("{FLOOR}{}", cubes("a", 1.0, &format!("positions = {positions:?}"))))
}
