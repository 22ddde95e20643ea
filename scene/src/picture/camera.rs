//! Cameras, and the views that kernels see.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};
use passflow_core::{Result, element, require, require_finite};

/// From what is looked at toward a camera that frames it, and toward the sun.
const TO_CAMERA: Vec3 = Vec3::new(0.45, 0.36, 0.82);
const TO_SUN: Vec3 = Vec3::new(-0.35, 0.85, 0.4);

/// The sun is a far camera: its rays are nearly parallel, and its depths still fit an `f32`.
const SUN_DISTANCE: f32 = 20.0;

/// Where a picture is seen from. Up is y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Camera {
    pub(super) position: Vec3,
    pub(super) target: Vec3,
    pub(super) field_of_view: f32,
}

/// As in `view.glsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct View {
    eye: Vec3,
    focal_length: f32,
    right: Vec3,
    width: u32,
    up: Vec3,
    height: u32,
    forward: Vec3,
    extent: f32,
}
element!(View { eye, focal_length, right, width, up, height, forward, extent });

impl View {
    /// As in `view.glsl`, but in the world's frame.
    pub fn ray_through(&self, pixel: Vec2) -> Vec3 {
        let middle = UVec2::new(self.width, self.height).as_vec2() / 2.0;
        let offset = (pixel - middle) / self.focal_length;
        self.forward + offset.x * self.right - offset.y * self.up
    }
}

impl Camera {
    pub(super) const DEFAULT_FIELD_OF_VIEW: f32 = 30.0;

    /// A camera at `position` that looks at `target`.
    pub fn looking(position: Vec3, target: Vec3) -> Self {
        Self { position, target, field_of_view: Self::DEFAULT_FIELD_OF_VIEW }
    }

    /// A camera that shows the whole of a box, from a little above and to the side.
    pub fn framing(min: Vec3, max: Vec3) -> Self {
        Self::framing_with(min, max, Self::DEFAULT_FIELD_OF_VIEW)
    }

    /// The angle that the picture's shorter side spans, in degrees. The default is 30.
    pub fn field_of_view(self, field_of_view: f32) -> Self {
        Self { field_of_view, ..self }
    }

    pub(super) fn framing_with(min: Vec3, max: Vec3, field_of_view: f32) -> Self {
        let (target, radius) = (min.midpoint(max), min.distance(max) / 2.0);
        let distance = radius / (field_of_view.to_radians() / 2.0).sin();
        Self { position: target + TO_CAMERA.normalize() * distance, target, field_of_view }
    }

    pub(super) fn check(&self) -> Result<()> {
        require_finite("position", self.position)?;
        require_finite("target", self.target)?;
        let is_apart = (self.target - self.position).try_normalize().is_some();
        require(is_apart, "target", "away from the camera", self.target.to_array())?;
        require(
            (1.0..=150.0).contains(&self.field_of_view),
            "field_of_view",
            "from 1 to 150",
            self.field_of_view,
        )
    }

    pub(super) fn view(&self, width: u32, height: u32) -> View {
        let forward = (self.target - self.position).normalize();
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let spread = 2.0 * (self.field_of_view.to_radians() / 2.0).tan();
        let (focal_length, extent) =
            (width.min(height) as f32 / spread, spread * self.position.distance(self.target));
        View {
            eye: self.position,
            focal_length,
            right,
            width,
            up: right.cross(forward),
            height,
            forward,
            extent,
        }
    }

    /// The sun's view of all that this camera sees around its target.
    pub(super) fn sun(&self, side: u32) -> View {
        let extent = 2.0 * self.view(1, 1).extent;
        let position = self.target + TO_SUN.normalize() * SUN_DISTANCE * extent;
        Self::looking(position, self.target)
            .field_of_view((1.0 / SUN_DISTANCE).to_degrees())
            .view(side, side)
    }
}
