//! Checks on settings, with one wording for them all.

use std::fmt::Debug;

use crate::{Error, Pose, Result};

/// Refuses a setting that breaks its `rule`, which reads as "must be …".
pub fn require(holds: bool, name: &'static str, rule: &str, value: impl Debug) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(Error::input(format!("`{name}` must be {rule}, not {value:?}")).about(name))
}

/// Refuses a setting that is not a finite number above zero.
pub fn require_positive(name: &'static str, value: f32) -> Result<()> {
    require(value > 0.0 && value.is_finite(), name, "positive", value)
}

/// Refuses a setting that is negative or not finite.
pub fn require_non_negative(name: &'static str, value: f32) -> Result<()> {
    require(value >= 0.0 && value.is_finite(), name, "zero or more", value)
}

/// Refuses a vector that holds a NaN or an infinity.
pub fn require_finite(name: &'static str, value: glam::Vec3) -> Result<()> {
    require(value.is_finite(), name, "finite", value.to_array())
}

/// Refuses a pose whose position, which is called `name`, is not finite, or whose rotation is not one.
pub fn require_pose(name: &'static str, pose: Pose) -> Result<()> {
    require_finite(name, pose.position)?;
    require(
        pose.rotation.is_normalized(),
        "rotation",
        "a unit quaternion",
        pose.rotation.to_array(),
    )
}
