//! Keyframes, for colliders and pins.

use glam::Vec3;
use passflow_core::{Easing, Motion, Result};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a keyframe, such as { time = 1, position = [0, 1, 0] }")]
pub(super) struct Keyframe {
    time: f32,
    position: Option<Vec3>,
    rotation: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ease: Option<Easing>,
}

/// The motion through `keyframes` of something that starts at `position` and `rotation`. What a
/// keyframe leaves out stays as it was.
pub(super) fn motion(
    mut position: Vec3,
    mut rotation: Vec3,
    keyframes: &[Keyframe],
) -> Result<Motion> {
    let mut motion = Motion::default();
    if keyframes.first().is_none_or(|first| first.time > 0.0) {
        motion = motion.key(0.0, position, rotation)?;
    }
    for keyframe in keyframes {
        position = keyframe.position.unwrap_or(position);
        rotation = keyframe.rotation.unwrap_or(rotation);
        motion = motion.key(keyframe.time, position, rotation).map_err(|e| e.about("keyframes"))?;
        motion = motion.eased(keyframe.ease.unwrap_or_default());
    }
    Ok(motion)
}
