//! Solid shapes that push on bodies and are not pushed back.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use passflow_core::mesh::Shape;
use passflow_core::{Pose, Result, element, require_non_negative};

/// A solid shape that pushes on bodies and is not pushed back.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Collider {
    shape: Shape,
    pub(crate) pose: Pose,
    friction: f32,
}

/// As in `find_planes.comp`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ColliderRecord {
    size: Vec3,
    kind: u32,
    padding: Vec3,
    friction: f32,
}
element!(ColliderRecord { size, kind, padding, friction });

impl Collider {
    /// The Coulomb coefficient of a collider or a body that is not given one.
    pub const DEFAULT_FRICTION: f32 = 0.5;

    /// A collider at the origin.
    pub fn new(shape: Shape) -> Self {
        Self { shape, pose: Pose::IDENTITY, friction: Self::DEFAULT_FRICTION }
    }

    /// Where it starts.
    pub fn pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// Its Coulomb coefficient. A contact uses the geometric mean of its two sides'.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Checks its shape and friction.
    ///
    /// # Errors
    /// If the shape has no size, or the friction is negative.
    pub fn check(&self) -> Result<()> {
        self.shape.check().map_err(|error| error.about("shape"))?;
        require_non_negative("friction", self.friction)
    }

    pub(crate) fn record(&self) -> Result<ColliderRecord> {
        self.check()?;
        let (kind, size) = match self.shape {
            Shape::Plane(normal) => (0, normal.normalize()),
            Shape::Sphere(radius) => (1, Vec3::splat(radius)),
            Shape::Capsule { radius, length } => (3, Vec3::new(radius, length / 2.0, 0.0)),
            boxed => (2, boxed.sides().unwrap_or_default() / 2.0),
        };
        Ok(ColliderRecord { size, kind, padding: Vec3::ZERO, friction: self.friction })
    }
}
