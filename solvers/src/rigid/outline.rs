//! The shape of a rigid body, and the matter that fills it.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Mat3, Vec3};
use passflow_core::mesh::{Shape, TriangleMesh};
use passflow_core::{Error, Result};

use super::compound::Compound;
use super::hull::Hull;

#[derive(Clone, Debug)]
pub(super) enum Outline {
    /// The points within `rounding` of a box: a box itself, a capsule or a sphere.
    Block {
        half_sides: Vec3,
        rounding: f32,
    },
    /// A cylinder or a cone about y.
    Round {
        radius: f32,
        height: f32,
        is_cone: bool,
    },
    Hull(Arc<Hull>),
    Compound(Arc<Compound>),
}

impl Outline {
    pub fn of_shape(shape: Shape) -> Result<Self> {
        let block = |half_sides, rounding| Self::Block { half_sides, rounding };
        Ok(match shape.check()? {
            Shape::Box(sides) => block(sides / 2.0, 0.0),
            Shape::Sphere(radius) => block(Vec3::ZERO, radius),
            Shape::Capsule { radius, length } => block(Vec3::Y * length / 2.0, radius),
            Shape::Cylinder { radius, height } => Self::Round { radius, height, is_cone: false },
            Shape::Cone { radius, height } => Self::Round { radius, height, is_cone: true },
            Shape::Torus { radius, tube } => Self::Compound(Compound::torus(radius, tube)?.into()),
            Shape::Cup { radius, height, wall } => {
                Self::Compound(Compound::cup(radius, height, wall)?.into())
            }
            Shape::Sheet(_) => return Self::of_mesh(&shape.smooth_surface()?),
            Shape::Plane(_) => {
                return Err(Error::input("a plane is endless, so it cannot move freely")
                    .help("make it a collider"));
            }
        })
    }

    /// One that is too open to have an inside is taken as its hull.
    pub fn of_mesh(mesh: &TriangleMesh) -> Result<Self> {
        let hull = Hull::new(mesh.vertices())?;
        Ok(match Compound::decomposed(mesh, &hull) {
            Some(parts) => Self::Compound(parts.into()),
            None => Self::Hull(hull.into()),
        })
    }
}

/// One body of a group, in its own frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matter {
    pub mass: f32,
    pub centre: Vec3,
    /// About the centre.
    pub inertia: Mat3,
    /// As in `geometry.glsl`.
    pub thickness: f32,
    /// Of the ball about the centre that holds it.
    pub radius: f32,
}

impl Matter {
    pub(super) fn of(outline: &Outline, density: f32) -> Self {
        let upright = |volume: f32, moments: Vec3, inradius: f32, radius| Self {
            mass: density * volume,
            centre: Vec3::ZERO,
            inertia: Mat3::from_diagonal(density * moments),
            thickness: 2.0 * inradius,
            radius,
        };
        match *outline {
            Outline::Block { half_sides, rounding: 0.0 } => {
                let (volume, squares) =
                    (8.0 * half_sides.element_product(), half_sides * half_sides);
                let moments =
                    Vec3::new(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y);
                upright(
                    volume,
                    volume * moments / 3.0,
                    half_sides.min_element(),
                    half_sides.length(),
                )
            }
            Outline::Block { half_sides: Vec3 { y: half, .. }, rounding: radius } => {
                let square = radius * radius;
                let (tube, caps) = (2.0 * PI * square * half, 4.0 / 3.0 * PI * square * radius);
                let along = (tube / 2.0 + 0.4 * caps) * square;
                let across = tube * (square / 4.0 + half * half / 3.0)
                    + caps * (0.4 * square + half * half + 0.75 * half * radius);
                upright(tube + caps, Vec3::new(across, along, across), radius, half + radius)
            }
            Outline::Round { radius, height, is_cone: false } => {
                let (square, volume) = (radius * radius, PI * radius * radius * height);
                let across = square / 4.0 + height * height / 12.0;
                let moments = volume * Vec3::new(across, square / 2.0, across);
                upright(volume, moments, radius.min(height / 2.0), radius.hypot(height / 2.0))
            }
            Outline::Round { radius, height, is_cone: true } => {
                let (square, volume) = (radius * radius, PI * radius * radius * height / 3.0);
                let across = 0.15 * square + 0.0375 * height * height;
                let inradius = (0.75 * height * radius / radius.hypot(height)).min(height / 4.0);
                let reach = radius.hypot(height / 4.0).max(0.75 * height);
                let matter = upright(
                    volume,
                    volume * Vec3::new(across, 0.3 * square, across),
                    inradius,
                    reach,
                );
                Self { centre: Vec3::NEG_Y * height / 4.0, ..matter }
            }
            Outline::Hull(ref hull) => Self {
                mass: density * hull.volume as f32,
                centre: hull.centre,
                inertia: (hull.inertia * f64::from(density)).as_mat3(),
                thickness: (hull.facets.iter())
                    .map(|facet| 2.0 * facet.normal.dot(facet.corners[0]))
                    .fold(f32::MAX, f32::min),
                radius: hull
                    .facets
                    .iter()
                    .flat_map(|it| &it.corners)
                    .map(|it| it.length())
                    .fold(0.0, f32::max),
            },
            Outline::Compound(ref it) => Self {
                mass: density * it.matter.mass,
                inertia: density * it.matter.inertia,
                ..it.matter
            },
        }
    }
}
