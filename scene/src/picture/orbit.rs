//! A camera under a pointer. Places and moves are in pixels of a picture of some size, with y down.

use glam::{Quat, Vec2, Vec3};

use super::Camera;

/// The turn for a move across the picture's shorter side, in radians.
const TURN: f32 = 3.0;
/// It stops short of the poles, where up has no meaning.
const MOST_ELEVATION: f32 = 1.55;
/// What a notch of the wheel leaves of the distance.
const ZOOM: f32 = 0.88;

impl Camera {
    pub(crate) fn position(&self) -> Vec3 {
        self.position
    }

    /// The direction through `pixel`, which advances one unit along the camera's axis.
    pub(crate) fn ray(&self, pixel: Vec2, size: [u32; 2]) -> Vec3 {
        self.view(size[0], size[1]).ray_through(pixel)
    }

    /// The point at `pixel` that is as deep in the picture as `other`.
    pub(crate) fn point_beside(&self, other: Vec3, pixel: Vec2, size: [u32; 2]) -> Vec3 {
        let depth = (other - self.position).dot((self.target - self.position).normalize());
        self.position + depth * self.ray(pixel, size)
    }

    /// Turned about its target, so that the scene follows the pointer.
    pub(crate) fn orbited(self, moved: Vec2, size: [u32; 2]) -> Self {
        let (arm, turn) = (self.position - self.target, moved * TURN / size[0].min(size[1]) as f32);
        let elevation = arm.y.atan2(arm.x.hypot(arm.z)) + turn.y;
        let rotation = Quat::from_rotation_y(arm.x.atan2(arm.z) - turn.x)
            * Quat::from_rotation_x(-elevation.clamp(-MOST_ELEVATION, MOST_ELEVATION));
        self.or_moved(self.target + rotation * Vec3::Z * arm.length(), self.target)
    }

    /// Slid sideways, so that its old target follows the pointer.
    pub(crate) fn panned(self, moved: Vec2, size: [u32; 2]) -> Self {
        let across = self.ray(Vec2::ZERO, size) - self.ray(moved, size);
        let shift = across * self.position.distance(self.target);
        self.or_moved(self.position + shift, self.target + shift)
    }

    /// Nearer to its target.
    pub(crate) fn zoomed(self, notches: f32) -> Self {
        self.or_moved(self.target.lerp(self.position, ZOOM.powf(notches)), self.target)
    }

    /// It stays if rounding would leave no way back.
    fn or_moved(self, position: Vec3, target: Vec3) -> Self {
        let least = (1e-4 * target.length()).max(1e-6);
        let is_usable = (least..1e9).contains(&position.distance(target));
        if is_usable { Self { position, target, ..self } } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: [u32; 2] = [400, 300];
    const MIDDLE: Vec2 = Vec2::new(200.0, 150.0);

    #[test]
    fn the_scene_follows_the_pointer_and_the_camera_stays_usable() {
        let camera = Camera::looking(Vec3::new(0.0, 1.0, 5.0), Vec3::Y);
        let moved = Vec2::new(30.0, 20.0);
        let turned = camera.orbited(moved, SIZE).position;
        assert!(turned.x < 0.0 && turned.y > 1.0 && (turned.distance(Vec3::Y) - 5.0).abs() < 1e-5);
        let under_pointer = camera.panned(moved, SIZE).point_beside(Vec3::Y, MIDDLE + moved, SIZE);
        assert!(under_pointer.abs_diff_eq(Vec3::Y, 1e-5), "{under_pointer}");
        assert!(camera.orbited(Vec2::Y * 1e4, SIZE).position.z > 0.0);
        assert!([1e3, -1e3].iter().all(|&notches| camera.zoomed(notches) == camera));
    }
}
