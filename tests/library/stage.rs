//! Small scenes of every kind of object, for the tests of a running world.

use passflow::glam::Vec3;
use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};

use crate::devices;

pub const FLOOR: &str = "[collider.floor]\nshape.plane = [0, 1, 0]\n";
pub const WEIGHTLESS: &str = "gravity = [0, 0, 0]\n";
/// That of a cube.
pub const MASS: f32 = 8.0;

/// A cube of 0.2 m, with some `more` keys.
pub fn cube(kind: &str, name: &str, [x, y, z]: [f32; 3], more: &str) -> String {
    let resolution = if kind == "rigid" { "" } else { "resolution = 3" };
    format!(
        "[{kind}.{name}]\nshape.box = [0.2, 0.2, 0.2]\nposition = [{x}, {y}, {z}]\n{resolution}\n{more}\n"
    )
}

pub struct Stage {
    pub gpu: Gpu,
    pub world: World,
    scene: Scene,
}

impl Stage {
    pub fn new(parts: &[&str]) -> Result<Self> {
        let (mut gpu, scene) = (devices::open()?, Scene::parse(&parts.concat(), &[])?);
        Ok(Self { world: World::new(&mut gpu, &scene)?, gpu, scene })
    }

    /// Another world on the same device, which has the kernels already.
    pub fn change_to(&mut self, parts: &[&str]) -> Result<()> {
        self.scene = Scene::parse(&parts.concat(), &[])?;
        self.world = self.fresh()?;
        Ok(())
    }

    pub fn fresh(&mut self) -> Result<World> {
        World::new(&mut self.gpu, &self.scene)
    }

    pub fn run(&mut self, frames: usize) -> Result<()> {
        (0..frames).try_for_each(|_| self.world.step(&mut self.gpu))
    }

    /// The middle of the box around an object.
    pub fn middle(&mut self, name: &str) -> Result<Vec3> {
        let points = self.world.positions(&mut self.gpu, name)?;
        let [low, high] =
            [Vec3::min, Vec3::max].map(|pick| points.iter().copied().fold(points[0], pick));
        Ok(low.midpoint(high))
    }

    /// The force of its contacts with `other` on the object `name`.
    pub fn force(&mut self, name: &str, other: &str) -> Result<Vec3> {
        let contacts = self.world.contacts(&mut self.gpu)?;
        Ok(contacts
            .iter()
            .filter(|it| it.objects.contains(&other))
            .map(|it| it.force_on(name))
            .sum())
    }
}
