//! Primitive shapes, centred on the origin.

use glam::{Vec2, Vec3};

use super::TriangleMesh;
use crate::{Error, Result};

/// A primitive shape, centred on the origin. Sizes are in m. Later releases may add more.
// It is exhaustive, so that a new shape is a compile error wherever it needs a decision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// All space behind the plane with this normal.
    Plane(Vec3),
    /// A ball of this radius.
    Sphere(f32),
    /// A box with these full sides.
    Box(Vec3),
    /// The points within `radius` of a segment along y.
    Capsule {
        /// The radius.
        radius: f32,
        /// The length of the segment, without the two caps.
        length: f32,
    },
    /// A rectangle in the xz-plane, with these full sides along x and z.
    Sheet(Vec2),
    /// A ring around the y axis.
    Torus {
        /// From the axis to the middle of the tube.
        radius: f32,
        /// The tube's own radius, which is less.
        tube: f32,
    },
    /// A round glass about the y axis, open at the top.
    Cup {
        /// The outer radius.
        radius: f32,
        /// The outer height.
        height: f32,
        /// The thickness of its side and its base, which is less than either.
        wall: f32,
    },
    /// A cylinder about the y axis.
    Cylinder {
        /// The radius.
        radius: f32,
        /// The full height.
        height: f32,
    },
    /// A cone that points along y. The origin is half way up.
    Cone {
        /// That of its base.
        radius: f32,
        /// The full height.
        height: f32,
    },
}

impl Shape {
    /// Checks that the shape has a size.
    ///
    /// # Errors
    /// If a size is not positive and finite, or a plane's normal is zero.
    pub fn check(self) -> Result<Self> {
        let positive = |size: f32| size > 0.0 && size.is_finite();
        let (valid, rule) = match self {
            Self::Plane(normal) => (positive(normal.length()), "a plane's normal must not be zero"),
            Self::Sphere(radius) => (positive(radius), "a sphere's radius must be positive"),
            Self::Box(sides) => {
                (sides.to_array().into_iter().all(positive), "a box's sides must be positive")
            }
            Self::Capsule { radius, length } => (
                positive(radius) && (length == 0.0 || positive(length)),
                "a capsule's radius must be positive, and its length not negative",
            ),
            Self::Sheet(sides) => {
                (positive(sides.x) && positive(sides.y), "a sheet's sides must be positive")
            }
            Self::Torus { radius, tube } => (
                positive(tube) && positive(radius - tube),
                "a torus's tube must be positive, and less than its radius",
            ),
            Self::Cup { radius, height, wall } => (
                positive(wall) && positive(radius - wall) && positive(height - wall),
                "a cup's wall must be positive, and less than its radius and its height",
            ),
            Self::Cylinder { radius, height } | Self::Cone { radius, height } => (
                positive(radius) && positive(height),
                "a cylinder's or a cone's radius and height must be positive",
            ),
        };
        if valid { Ok(self) } else { Err(Error::input(rule)) }
    }

    /// The full sides of the box around the shape; none for a plane.
    pub fn sides(self) -> Option<Vec3> {
        match self {
            Self::Plane(_) => None,
            Self::Sphere(radius) => Some(Vec3::splat(2.0 * radius)),
            Self::Box(sides) => Some(sides),
            Self::Capsule { radius, length } => Some(Vec3::splat(2.0 * radius) + Vec3::Y * length),
            Self::Sheet(sides) => Some(Vec3::new(sides.x, 0.0, sides.y)),
            Self::Torus { radius, tube } => Some(2.0 * (Vec3::new(radius, 0.0, radius) + tube)),
            Self::Cup { radius, height, .. }
            | Self::Cylinder { radius, height }
            | Self::Cone { radius, height } => Some(Vec3::new(2.0 * radius, height, 2.0 * radius)),
        }
    }

    /// A mesh of it that looks smooth.
    #[doc(hidden)]
    pub fn smooth_surface(self) -> Result<TriangleMesh> {
        // A slender shape needs more vertices along it to stay round across it.
        let sides = self.sides().unwrap_or(Vec3::ONE);
        let slenderness = (sides.max_element() / sides.min_element()).min(50.0);
        let is_flat = matches!(self, Self::Box(_) | Self::Sheet(_));
        TriangleMesh::from_shape(self, if is_flat { 2 } else { 13 + (12.0 * slenderness) as usize })
    }

    /// The shape with its sizes multiplied by `factor`.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        match self {
            Self::Plane(_) => self,
            Self::Sphere(radius) => Self::Sphere(radius * factor),
            Self::Box(sides) => Self::Box(sides * factor),
            Self::Sheet(sides) => Self::Sheet(sides * factor),
            Self::Torus { radius, tube } => {
                Self::Torus { radius: radius * factor, tube: tube * factor }
            }
            Self::Cup { radius, height, wall } => {
                Self::Cup { radius: radius * factor, height: height * factor, wall: wall * factor }
            }
            Self::Cylinder { radius, height } => {
                Self::Cylinder { radius: radius * factor, height: height * factor }
            }
            Self::Cone { radius, height } => {
                Self::Cone { radius: radius * factor, height: height * factor }
            }
            Self::Capsule { radius, length } => {
                Self::Capsule { radius: radius * factor, length: length * factor }
            }
        }
    }
}
