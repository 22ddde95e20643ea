//! `[joint.NAME]`

use glam::Vec3;
use passflow_core::{Error, Result, keys};
use passflow_solvers::rigid::{Joint, JointKind};

use super::motor::MotorKeys;
use super::{Entry, Kind};
use crate::world::{MotorScript, WorldBuilder};

keys! {
    pub(crate) struct JointKeys as "a table, such as [joint.NAME]" {
        /// What it lets its sides do.
        kind: JointKind = JointKind::Revolute => AnyVariant,
        /// Its two sides. Each is a rigid object, one of its bodies as `"chain[3]"`, a robot's link as `"arm.hand"`, a collider, or
        /// `"world"`. Its position is the second's against the first, or the body's if only one is a body.
        bodies: [String; 2],
        /// In world space at the start, in m. By default it is the second body's origin.
        anchor: Vec3 => Finite,
        /// One on each side, for a `distance` joint.
        anchors: [Vec3; 2],
        /// What it turns about or slides along, or the middle of a ball's cone. A `revolute` or `prismatic` joint needs it. For a
        /// ball it is by default the way to the second body's origin.
        axis: Vec3 => Finite,
        /// `[lower, upper]`, in degrees or m from where it starts. For `distance` they are lengths, so `[0, L]` is a rope. For
        /// `ball` the upper is the half-angle of a cone.
        limits: [f32; 2],
        /// The same for a ball's twist about its axis.
        twist_limits: [f32; 2],
        /// The torque or force of its dry friction, in N·m or N.
        friction: f32 = 0.0 => NonNegative,
        /// In N·m·s/rad or N·s/m.
        damping: f32 = 0.0 => NonNegative,
        /// Of its spring, in N·m/rad or N/m.
        stiffness: f32 = 0.0 => NonNegative,
        /// The position at which that is slack, in degrees or m. By default it is where it starts.
        rest: f32,
        /// [What drives it](#motors).
        pub motor: MotorKeys,
        /// Above this force, in N, it breaks for good.
        breaking_force: f32 => Positive,
        /// The same for its torque, in N·m.
        breaking_torque: f32 => Positive,
        /// Whether its two sides collide.
        collides: bool = false,
    }
    => Self::check_joint
}

impl JointKeys {
    fn check_joint(&self) -> Result<()> {
        self.motor.iter().try_for_each(passflow_core::schema::Settings::check)?;
        self.sides()?;
        self.joint([Vec3::ZERO, Vec3::X]).and_then(|it| it.0.check())
    }

    fn sides(&self) -> Result<[&str; 2]> {
        let missing = || {
            Error::input("missing key `bodies`")
                .help("name its two sides, such as bodies = [\"world\", \"door\"]")
        };
        Ok(self.bodies.as_ref().ok_or_else(missing)?.each_ref().map(String::as_str))
    }

    /// For sides that have these `origins`.
    fn joint(&self, origins: [Vec3; 2]) -> Result<(Joint, Option<MotorScript>)> {
        let anchor = self.anchor.unwrap_or(origins[1]);
        let axis = || {
            self.axis.ok_or_else(|| {
                Error::input("missing key `axis`")
                    .help("give the way that it turns about or slides along")
            })
        };
        if self.kind == JointKind::Distance && self.anchor.is_some()
            || self.kind != JointKind::Distance && self.anchors.is_some()
        {
            return Err(Error::input(
                "a distance joint has two `anchors`, and any other one `anchor`",
            )
            .about("kind"));
        }
        let (joint, unit) = match self.kind {
            JointKind::Revolute => (Joint::revolute(anchor, axis()?), 1_f32.to_radians()),
            JointKind::Ball => (
                Joint::ball(
                    anchor,
                    self.axis.unwrap_or((origins[1] - anchor).normalize_or(Vec3::NEG_Y)),
                ),
                1_f32.to_radians(),
            ),
            JointKind::Prismatic => (Joint::prismatic(anchor, axis()?), 1.0),
            JointKind::Distance => (Joint::distance(self.anchors.unwrap_or(origins)), 1.0),
            _ => (Joint::fixed(anchor), 1.0),
        };
        let mut joint = joint
            .friction(self.friction)
            .damping(self.damping)
            .stiffness(self.stiffness)
            .collides(self.collides);
        joint = self
            .limits
            .iter()
            .fold(joint, |joint, [lower, upper]| joint.limits(lower * unit, upper * unit));
        joint = self
            .twist_limits
            .iter()
            .fold(joint, |joint, [lower, upper]| joint.twist_limits(lower * unit, upper * unit));
        joint = self.rest.iter().fold(joint, |joint, it| joint.rest(it * unit));
        joint = self.breaking_force.into_iter().fold(joint, Joint::breaking_force);
        joint = self.breaking_torque.into_iter().fold(joint, Joint::breaking_torque);
        Ok(self.motor.as_ref().map_or((joint, None), |it| it.apply(joint, unit)))
    }
}

impl Kind for JointKeys {
    const NAME: &str = "joint";

    fn add(&self, entry: &Entry, world: &mut WorldBuilder) -> Result<()> {
        let sides = self.sides()?;
        let [first, second] = world.origins(sides)?;
        if self.kind == JointKind::Distance && self.anchors.is_none() && first.and(second).is_none()
        {
            return Err(Error::input("missing key `anchors`").help("give a point on each side"));
        }
        let (joint, script) =
            self.joint([first, second.or(first)].map(Option::unwrap_or_default))?;
        world.add_joint(entry.name, sides, joint)?;
        world.drive(entry.name, |_| (joint, script))
    }
}
