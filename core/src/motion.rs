//! Rigid placements, and their change over time.

use glam::{EulerRot, Quat, Vec3};

use crate::{Error, Result, choice};

/// A rotation about the origin followed by a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The translation, in m.
    pub position: Vec3,
    /// The rotation.
    pub rotation: Quat,
}

impl Pose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// A translation alone.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }

    /// A rotation by `degrees` about the fixed x, y and z axes in that order, then a translation.
    pub fn from_degrees(position: Vec3, degrees: Vec3) -> Self {
        let [x, y, z] = degrees.to_array().map(f32::to_radians);
        Self { position, rotation: Quat::from_euler(EulerRot::ZYX, z, y, x) }
    }

    /// Where the pose takes `point`.
    pub fn apply(self, point: Vec3) -> Vec3 {
        self.rotation * point + self.position
    }

    /// In the world, the pose of something that has the pose `inner` in this one's frame.
    #[doc(hidden)]
    pub fn carry(self, inner: Self) -> Self {
        Self {
            position: self.apply(inner.position),
            rotation: (self.rotation * inner.rotation).normalize(),
        }
    }
}

choice! {
    /// How a motion gets from one keyframe to the next.
    #[derive(Default)]
    pub enum Easing {
        /// At a steady speed.
        #[default]
        Linear = "linear",
        /// From rest.
        In = "in",
        /// To rest.
        Out = "out",
        /// From rest to rest.
        InOut = "in_out",
    }
}

impl Easing {
    /// The share of the way that has been gone after this share of the `time`.
    fn progress(self, time: f32) -> f32 {
        match self {
            Self::Linear => time,
            Self::In => time * time,
            Self::Out => time * (2.0 - time),
            Self::InOut => time * time * (3.0 - 2.0 * time),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Keyframe {
    time: f32,
    position: Vec3,
    degrees: Vec3,
    easing: Easing,
}

/// A pose that moves between keyframes, and rests before the first and after the last.
///
/// Angles are interpolated as they are written, so a keyframe of 720° makes two full turns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motion {
    keyframes: Vec<Keyframe>,
}

impl Motion {
    /// Adds a keyframe at `time` (s), with a position (m) and a rotation as in
    /// [`Pose::from_degrees`].
    ///
    /// # Errors
    /// If a number is not finite, or `time` is not after the last keyframe's.
    pub fn key(mut self, time: f32, position: Vec3, degrees: Vec3) -> Result<Self> {
        if !(time.is_finite() && position.is_finite() && degrees.is_finite()) {
            return Err(Error::input("a keyframe must hold finite numbers"));
        }
        if let Some(last) = self.keyframes.last().filter(|last| last.time >= time) {
            let message = format!("keyframe times must rise, but {time} follows {}", last.time);
            return Err(Error::input(message));
        }
        self.keyframes.push(Keyframe { time, position, degrees, easing: Easing::Linear });
        Ok(self)
    }

    /// Sets how it gets to the last keyframe that was added.
    #[must_use]
    pub fn eased(mut self, easing: Easing) -> Self {
        self.keyframes.last_mut().into_iter().for_each(|it| it.easing = easing);
        self
    }

    /// The pose at `time` (s). With no keyframes it is the identity.
    pub fn pose(&self, time: f32) -> Pose {
        let next = self.keyframes.partition_point(|key| key.time <= time);
        let Some(from) = self.keyframes.get(next.saturating_sub(1)) else {
            return Pose::IDENTITY;
        };
        let to = self.keyframes.get(next).unwrap_or(from);
        let span = to.time - from.time;
        let share = if span > 0.0 { to.easing.progress((time - from.time) / span) } else { 0.0 };
        Pose::from_degrees(
            from.position + (to.position - from.position) * share,
            from.degrees + (to.degrees - from.degrees) * share,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotates_about_x_then_y_then_z() {
        let pose = Pose::from_degrees(Vec3::ZERO, Vec3::new(90.0, 90.0, 0.0));
        assert!(pose.apply(Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
    }

    #[test]
    fn interpolates_whole_turns_and_rests_at_the_ends() -> Result<()> {
        let start = Motion::default().key(1.0, Vec3::X, Vec3::ZERO)?;
        let motion = start.key(3.0, Vec3::X * 3.0, Vec3::Y * 360.0)?;
        assert_eq!(motion.pose(0.0).position, Vec3::X);
        assert_eq!(motion.pose(9.0).position, Vec3::X * 3.0);
        assert!(motion.pose(2.0).apply(Vec3::X).abs_diff_eq(Vec3::X, 1e-6));
        assert!(motion.key(3.0, Vec3::ZERO, Vec3::ZERO).is_err());
        Ok(())
    }
}
