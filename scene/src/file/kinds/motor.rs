//! The `motor` of a joint, and the `motors` of a robot.

use passflow_core::{Error, Result, keys, require};
use passflow_solvers::rigid::{Command, Joint};
use serde::{Deserialize, Serialize};

use crate::world::{Control, MotorScript};

keys! {
    pub(crate) struct MotorKeys as "a table, such as { velocity = 90 } or { target = 30, max_force = 100 }" {
        /// The position to hold, in degrees or m. This and the next two are each a number, a list of `[time, value]`, or
        /// `{ keyframes, loop, delay }`.
        target: Course,
        /// The velocity to keep, in degrees or m a second.
        velocity: Course,
        /// The torque or force to give, in N·m or N.
        force: Course,
        /// The most torque or force that it has. By default it has any, or a robot's has its file's `effort`.
        max_force: f32 => NonNegative,
        /// The fastest that it drives the joint, in degrees or m a second.
        max_speed: f32 => Positive,
        /// With this or `damping` it is a PD controller. In N·m/rad or N/m.
        stiffness: f32 = 0.0 => NonNegative,
        /// In N·m·s/rad or N·s/m.
        damping: f32 = 0.0 => NonNegative,
    }
    => Self::check_courses
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = "give a number, a list such as [[0, 0], [1, 90]], or { keyframes = [...], loop = true }"
)]
enum Course {
    Steady(f32),
    Keyframes(Vec<Vec<f32>>),
    Control(Control),
}

impl Course {
    fn control(&self) -> Control {
        match self {
            &Self::Steady(value) => Control::through(vec![vec![0.0, value]]),
            Self::Keyframes(keyframes) => Control::through(keyframes.clone()),
            Self::Control(control) => control.clone(),
        }
    }
}

impl MotorKeys {
    fn check_courses(&self) -> Result<()> {
        let courses =
            Vec::from_iter([&self.target, &self.velocity, &self.force].into_iter().flatten());
        let [course] = courses[..] else {
            return Err(Error::input("give one of `target`, `velocity` and `force`").about("motor"));
        };
        let control = course.control();
        control.check().map_err(|error| error.about("motor"))?;
        let first = control.values().next();
        require(
            first.is_some_and(|it| it.len() == 1),
            "motor",
            "given a time and one value in each keyframe",
            first.unwrap_or_default(),
        )
    }

    /// Gives it to a `joint`, for which a position of 1 is this `unit` of radians or metres.
    pub(super) fn apply(&self, joint: Joint, unit: f32) -> (Joint, Option<MotorScript>) {
        let kinds = [
            (&self.target, Command::Target as fn(_) -> _, unit),
            (&self.velocity, Command::Velocity, unit),
            (&self.force, Command::Force, 1.0),
        ];
        let script = kinds.into_iter().find_map(|(course, kind, unit)| {
            Some(MotorScript { kind, control: course.as_ref()?.control(), unit })
        });
        let joint = self
            .max_force
            .into_iter()
            .fold(joint.gains(self.stiffness, self.damping), Joint::max_force);
        let joint = self.max_speed.into_iter().fold(joint, |joint, it| joint.max_speed(it * unit));
        (script.iter().fold(joint, |joint, it| joint.motor(it.greatest())), script)
    }
}
