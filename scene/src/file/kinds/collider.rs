//! `[collider.NAME]`

use std::sync::Arc;

use passflow_core::{Motion, Result, keys};
use passflow_solvers::{Collider, Form};

use super::FilterKeys;
use super::keyframes::{self, Keyframe};
use super::placement::{LONGEST_COLLIDER, Placement};
use super::{Entry, Kind};
use crate::Loaded;
use crate::world::{NamedCollider, WorldBuilder};

keys! {
    pub(crate) struct ColliderKeys as "a table, such as [collider.NAME]" {
        placement as ..: Placement = Placement::default(),
        pub filter as ..: FilterKeys = FilterKeys::default(),
        /// The Coulomb coefficient. A pair uses the geometric mean.
        friction: f32 = Collider::DEFAULT_FRICTION => NonNegative,
        /// The share of a rigid body's speed that a bounce on it keeps. A pair uses the greater.
        restitution: f32 = 0.0 => 0.0..=1.0,
        /// Another collider that carries it. Its `position`, `rotation` and `keyframes` are then in that one's frame.
        pub parent: String,
        /// A list of `{ time, position, rotation, ease }`, joined by straight lines. What one leaves out stays
        /// as it was. A rotation of 720 makes two turns. `ease` makes the way to that keyframe start from rest
        /// (`"in"`), end at rest (`"out"`) or both (`"in_out"`).
keyframes: Vec<Keyframe> = Vec::new(),
        /// Whether pictures show it as glass.
        transparent: bool = false,
    }
    => Self::motion
}

impl ColliderKeys {
    fn motion(&self) -> Result<Motion> {
        keyframes::motion(self.placement.position, self.placement.rotation, &self.keyframes)
    }
}

impl Kind for ColliderKeys {
    const NAME: &str = "collider";

    fn add(&self, entry: &Entry, world: &mut WorldBuilder) -> Result<()> {
        let Loaded { mesh: form, repairs } = self.placement.scaled_form(entry, LONGEST_COLLIDER)?;
        let (motion, is_still) = (self.motion()?, self.keyframes.is_empty());
        let collider = match form {
            Form::Shape(shape) => Collider::new(shape),
            Form::Mesh(mesh) => Collider::from_mesh(Arc::unwrap_or_clone(mesh)),
        };
        world.colliders.push(NamedCollider {
            name: entry.name.into(),
            collider: (collider.pose(motion.pose(0.0)).still(is_still))
                .friction(self.friction)
                .restitution(self.restitution),
            motions: vec![motion],
            parent: self.parent.clone(),
            is_transparent: self.transparent,
        });
        repairs.iter().for_each(|it| world.note(entry.name, it));
        Ok(())
    }
}
