//! The surroundings that solvers share.

mod clock;
mod collider;
mod hierarchy;
mod material;
mod obstacle;
mod region;
mod touch;
mod travel;

use bytemuck::{Pod, Zeroable};
pub(crate) use clock::{Clock, ClockState, MOST_IMPACT_STEPS};
pub use collider::{Collider, Form};
use glam::Vec3;
pub(crate) use material::Filter;
pub use material::{ContactMaterial, SharedMaterial};
pub(crate) use obstacle::{Obstacle, mean_thickness};
use passflow_core::{Kernel, Param, Pose, Result, Store, element, require, require_finite};
use passflow_graph::{Graph, PassBuilder};
pub use region::Region;
pub use touch::{Side, Touch};
pub(crate) use travel::Travel;
pub use travel::Travels;

use self::collider::Colliders;
use crate::settings::MAX_SUBSTEPS;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Timing {
    gravity: Vec3,
    frame_time: f32,
}
element!(Timing { gravity, frame_time });

impl Timing {
    fn new(frame_time: f32, gravity: Vec3) -> Result<Self> {
        require(
            (1e-9..=1e6).contains(&frame_time),
            "frame_time",
            "from 1e-9 to 1e6 s",
            frame_time,
        )?;
        require_finite("gravity", gravity)?;
        Ok(Self { gravity, frame_time })
    }
}

/// The length of a frame, gravity and the colliders, for any number of solvers.
///
/// All of it but the colliders' shapes can change between runs without compiling again.
#[derive(Clone, Debug)]
pub struct Environment {
    pub(crate) timing: Param<Timing>,
    pub(crate) colliders: Colliders,
    /// As it was at first, in s. Solvers choose their substeps for it.
    pub(crate) frame_time: f32,
    /// As it was at first too.
    pub(crate) gravity: Vec3,
    pub(crate) filter: Filter,
    /// That of the solvers which are made in it.
    pub(crate) layer: u32,
    /// A world gives its bodies the contact that they need, when they need it.
    pub(crate) is_of_world: bool,
}

impl Environment {
    /// Earth's gravity, in m/s², with y up.
    pub const EARTH_GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

    /// Surroundings in which each run lasts `frame_time` (s), under `gravity` (m/s²).
    ///
    /// # Errors
    /// If a number is out of range, or there are over 2,000 colliders.
    pub fn new(
        store: &mut Store,
        frame_time: f32,
        gravity: Vec3,
        colliders: &[Collider],
    ) -> Result<Self> {
        let timing = store.param("timing", Timing::new(frame_time, gravity)?);
        let colliders = Colliders::new(store, colliders.iter().map(with_material))?;
        let filter = Filter::default();
        Ok(Self { timing, colliders, frame_time, gravity, filter, layer: 0, is_of_world: false })
    }

    /// Changes the frame's length (s) and gravity (m/s²) for the runs that follow.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn set_timing(&self, store: &mut Store, frame_time: f32, gravity: Vec3) -> Result<()> {
        store.set(self.timing, Timing::new(frame_time, gravity)?);
        Ok(())
    }

    /// Binds the block that `<passflow/environment.glsl>` declares.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.param("environment", self.timing)
    }

    /// Starts a pass of a `kernel` that includes `<passflow/colliders.glsl>`.
    pub fn pass<'g>(&self, g: &'g mut Graph, kernel: &Kernel) -> PassBuilder<'g> {
        let Self { colliders, filter, .. } = self;
        let layer = if filter.is_empty() { 0 } else { self.layer };
        let kernel =
            colliders.fit(filter.fit(kernel.clone())).define("PASSFLOW_LAYER", layer.to_string());
        (self.bind(filter.bind(colliders.bind(g.pass(&kernel)))))
            .param("passflow_travels", colliders.travels.param)
            .param("passflow_collider_materials", colliders.material_table)
    }

    /// Makes a collider move from one pose to another during each run that follows. Call it again
    /// before the next run, with the same pose twice if the collider has stopped.
    ///
    /// # Errors
    /// If there is no such collider, or a pose is not finite.
    pub fn move_collider(
        &self,
        store: &mut Store,
        index: usize,
        from: Pose,
        to: Pose,
    ) -> Result<()> {
        self.colliders.travels.set(store, index, from, to)
    }

    /// A position-based solver's substeps in a frame, if it would like `rate` of them a second.
    pub(crate) fn substeps_at(&self, rate: f32) -> usize {
        ((self.frame_time * rate).round() as usize).clamp(1, MAX_SUBSTEPS)
    }

    /// The material of a solver that is made in it.
    pub(crate) fn material(&self, friction: f32) -> SharedMaterial {
        SharedMaterial::new(friction, 0.0, self.layer)
    }
}

/// What a world needs.
#[doc(hidden)]
impl Environment {
    /// The same for a world, in which the two layers of each of the `ignored` pairs pass through each other.
    pub fn of_world(self, store: &mut Store, ignored: &[[u32; 2]]) -> Self {
        Self { filter: Filter::new(store, ignored), is_of_world: true, ..self }
    }

    /// The same, without the collider at the index `removed` and with those `added` at the end. It shares
    /// the timing and the other colliders' materials.
    pub fn with_colliders(
        &self,
        store: &mut Store,
        removed: Option<usize>,
        added: &[Collider],
    ) -> Result<Self> {
        let Colliders { placed, materials, .. } = &self.colliders;
        let all = placed.iter().cloned().zip(materials.iter().cloned());
        let kept = all.enumerate().filter(|(at, _)| Some(*at) != removed).map(|(_, it)| it);
        let colliders = Colliders::new(store, kept.chain(added.iter().map(with_material)))?;
        Ok(Self { colliders, ..self.clone() })
    }

    /// The same, but that the collider at `index` may now move.
    pub fn with_moving(&self, index: usize) -> Self {
        let mut moving = self.clone();
        std::sync::Arc::make_mut(&mut moving.colliders.placed)[index].is_still = false;
        moving
    }

    pub fn moves_colliders(&self, store: &Store) -> bool {
        self.colliders.travels.move_in(store)
    }

    pub fn collider_count(&self) -> usize {
        self.colliders.placed.len()
    }

    /// The same, for solvers of this `layer`.
    pub fn in_layer(&self, layer: u32) -> Self {
        Self { layer, ..self.clone() }
    }

    pub fn ignores(&self, a: u32, b: u32) -> bool {
        self.filter.ignores(a, b)
    }

    pub fn collider_material(&self, index: usize) -> &SharedMaterial {
        &self.colliders.materials[index]
    }
}

fn with_material(collider: &Collider) -> (Collider, SharedMaterial) {
    (collider.clone(), collider.material())
}
