//! Parameters that follow keyframes.

use passflow_core::{Result, require};
use serde::{Deserialize, Serialize};

/// The course of one of an object's parameters, from a scene.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table, such as { keyframes = [[0, 0], [1, 200]] }"
)]
pub(crate) struct Control {
    /// Each is a time and then a value's components. With none, only a host changes the parameter.
    keyframes: Vec<Vec<f32>>,
    /// Whether it starts again at the last one's time.
    #[serde(rename = "loop")]
    repeats: bool,
    /// In s.
    delay: f32,
}

impl Control {
    pub fn through(keyframes: Vec<Vec<f32>>) -> Self {
        Self { keyframes, ..Self::default() }
    }

    /// Whether it starts again after the time `from`, and by the time `to`.
    pub fn wraps(&self, from: f32, to: f32) -> bool {
        let lap = |time: f32| {
            self.keyframes.last().map(|it| ((time - self.delay).max(0.0) / it[0]) as u32)
        };
        self.repeats && lap(from) != lap(to)
    }

    pub fn check(&self) -> Result<()> {
        let all = &self.keyframes;
        let is_sound = |it: &Vec<f32>| {
            (2..=5).contains(&it.len())
                && it.len() == all[0].len()
                && it.iter().all(|it| it.is_finite())
        };
        require(
            all.iter().all(is_sound),
            "keyframes",
            "lists of a time and a value, all finite and of one length",
            all,
        )?;
        let is_ordered = all.is_sorted_by(|a, b| a[0] < b[0]) && all.iter().all(|it| it[0] >= 0.0);
        require(is_ordered, "keyframes", "in order of time, from zero on", all)?;
        require(self.delay.is_finite(), "delay", "finite", self.delay)
    }

    /// The value of each keyframe.
    pub fn values(&self) -> impl Iterator<Item = &[f32]> {
        self.keyframes.iter().map(|it| &it[1..])
    }

    /// Gives `set` its value at a `time`, on a straight line between two keyframes.
    pub fn apply(&self, time: f32, set: impl FnOnce(&[f32]) -> Result<()>) -> Result<()> {
        let Some(last) = self.keyframes.last() else { return Ok(()) };
        let time = (time - self.delay).max(0.0);
        let time = if self.repeats && last[0] > 0.0 { time % last[0] } else { time };
        let next = self.keyframes.partition_point(|it| it[0] <= time);
        let (from, to) =
            (&self.keyframes[next.saturating_sub(1)], self.keyframes.get(next).unwrap_or(last));
        let share = if to[0] > from[0] { (time - from[0]) / (to[0] - from[0]) } else { 0.0 };
        let mut value = [0.0; 4];
        for (it, (&a, &b)) in value.iter_mut().zip(from.iter().zip(to).skip(1)) {
            *it = (a + share * (b - a)).clamp(a.min(b), a.max(b));
        }
        set(&value[..last.len() - 1])
    }
}
