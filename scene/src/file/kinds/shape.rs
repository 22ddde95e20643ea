//! The `shape` of an object.

use glam::{Vec2, Vec3};
use passflow_core::mesh::Shape;
use passflow_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// `{ box = [x, y, z] }` and the like.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a shape, such as { box = [1, 1, 1] }")]
pub(crate) struct ShapeKeys {
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub cuboid: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sphere: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capsule: Option<CapsuleKeys>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plane: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<Vec2>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub torus: Option<TorusKeys>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cup: Option<CupKeys>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cylinder: Option<RoundKeys>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cone: Option<RoundKeys>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ radius = R, length = L }")]
pub(crate) struct RoundKeys {
    radius: f32,
    #[serde(alias = "height")]
    length: f32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ radius = R, length = L }")]
pub(crate) struct CapsuleKeys {
    radius: f32,
    length: f32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ radius = R, tube = T }")]
pub(crate) struct TorusKeys {
    radius: f32,
    tube: f32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ radius = R, height = H, wall = W }")]
pub(crate) struct CupKeys {
    radius: f32,
    height: f32,
    wall: f32,
}

impl ShapeKeys {
    pub fn shape(&self) -> Result<Shape> {
        let capsule =
            self.capsule.map(|CapsuleKeys { radius, length }| Shape::Capsule { radius, length });
        let given = [
            self.cuboid.map(Shape::Box),
            self.sphere.map(Shape::Sphere),
            capsule,
            self.plane.map(Shape::Plane),
            self.sheet.map(Shape::Sheet),
            self.torus.map(|TorusKeys { radius, tube }| Shape::Torus { radius, tube }),
            self.cup.map(|CupKeys { radius, height, wall }| Shape::Cup { radius, height, wall }),
            self.cylinder
                .map(|RoundKeys { radius, length: height }| Shape::Cylinder { radius, height }),
            self.cone.map(|RoundKeys { radius, length: height }| Shape::Cone { radius, height }),
        ];
        match given.into_iter().flatten().collect::<Vec<_>>()[..] {
            [shape] => shape.check(),
            _ => Err(Error::input(
                "give one of `box`, `sphere`, `capsule`, `cylinder`, `cone`, `torus`, `cup`, `sheet` and `plane`",
            )),
        }
        .map_err(|error| error.about("shape"))
    }
}
