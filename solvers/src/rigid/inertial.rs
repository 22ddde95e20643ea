//! Masses and inertias, and their sums.

use glam::{Mat3, Vec3};
use passflow_core::Pose;

use super::outline::Matter;

/// A mass in kg, its centre, and its inertia about that.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Inertial {
    pub mass: f32,
    pub centre: Vec3,
    pub inertia: Mat3,
}

impl Inertial {
    pub(super) fn of(Matter { mass, centre, inertia, .. }: Matter) -> Self {
        Self { mass, centre, inertia }
    }

    /// As it is in a frame in which its own has this `pose`.
    pub fn placed(self, pose: Pose) -> Self {
        let axes = Mat3::from_quat(pose.rotation);
        Self {
            centre: pose.apply(self.centre),
            inertia: axes * self.inertia * axes.transpose(),
            ..self
        }
    }

    /// Of `all` as one body.
    pub fn sum(all: impl Iterator<Item = Self> + Clone) -> Self {
        let mass: f32 = all.clone().map(|it| it.mass).sum();
        let centre = all.clone().map(|it| it.mass * it.centre).sum::<Vec3>() / mass;
        let about_centre = |it: Self| {
            let arm = it.centre - centre;
            let shift = Mat3::IDENTITY * arm.length_squared()
                - Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            it.inertia + it.mass * shift
        };
        Self { mass, centre, inertia: all.map(about_centre).sum() }
    }
}
