//! A joint as its user describes it.

use glam::Vec3;
use passflow_core::{Error, Result, choice, require, require_finite, require_non_negative};
use serde::{Deserialize, Serialize};

choice! {
    /// What a joint lets its two sides do.
    pub enum JointKind {
        /// Turn about its axis, as a hinge does.
        Revolute = "revolute",
        /// Turn freely about its anchor.
        Ball = "ball",
        /// Slide along its axis.
        Prismatic = "prismatic",
        /// Nothing.
        Fixed = "fixed",
        /// Anything that keeps the distance between its two anchors.
        Distance = "distance",
    }
}

/// What one side of a joint is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mount {
    /// Something that never moves.
    World,
    /// The rigid body with this number.
    Body(usize),
    /// The environment's collider at this index.
    Collider(usize),
}

/// What a joint's motor is asked for. Units are the joint's: rad and N·m for a hinge, or else m and N.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Nothing: the joint is limp.
    #[default]
    Off,
    /// To go to this position, and hold it.
    Target(f32),
    /// To keep this velocity.
    Velocity(f32),
    /// To give this force or torque.
    Force(f32),
}

impl Command {
    /// Its number, or zero.
    pub fn value(self) -> f32 {
        match self {
            Self::Off => 0.0,
            Self::Target(it) | Self::Velocity(it) | Self::Force(it) => it,
        }
    }
}

/// A joint, in world space as its bodies start. Its *position* is that of its second side against its first: an angle
/// in rad for a hinge, a ball's angle from its axis, or a length in m.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Joint {
    pub(super) kind: JointKind,
    pub(super) anchors: [Vec3; 2],
    pub(super) axis: Vec3,
    pub(super) start: f32,
    pub(super) limits: Option<[f32; 2]>,
    pub(super) twist_limits: Option<[f32; 2]>,
    pub(super) friction: f32,
    pub(super) damping: f32,
    pub(super) stiffness: f32,
    pub(super) rest: Option<f32>,
    pub(super) command: Command,
    pub(super) max_force: f32,
    pub(super) max_speed: f32,
    pub(super) gains: [f32; 2],
    pub(super) strengths: [f32; 2],
    pub(super) collides: bool,
    /// The number of the joint that it follows, and the multiplier and the offset.
    pub(super) leader: Option<(usize, f32, f32)>,
}

impl Joint {
    /// A hinge through `anchor`, which turns anticlockwise about `axis`.
    pub fn revolute(anchor: Vec3, axis: Vec3) -> Self {
        Self::new(JointKind::Revolute, [anchor; 2], axis)
    }

    /// A ball and socket. Its limits are measured from `axis`.
    pub fn ball(anchor: Vec3, axis: Vec3) -> Self {
        Self::new(JointKind::Ball, [anchor; 2], axis)
    }

    /// A slide along `axis`. Its torque is reported about `anchor`.
    pub fn prismatic(anchor: Vec3, axis: Vec3) -> Self {
        Self::new(JointKind::Prismatic, [anchor; 2], axis)
    }

    /// A weld.
    pub fn fixed(anchor: Vec3) -> Self {
        Self::new(JointKind::Fixed, [anchor; 2], Vec3::X)
    }

    /// A rod between an anchor on each side. With limits it is a rope or a strut, and with a spring or a motor its length is theirs.
    pub fn distance(anchors: [Vec3; 2]) -> Self {
        Self {
            start: anchors[0].distance(anchors[1]),
            ..Self::new(JointKind::Distance, anchors, Vec3::X)
        }
    }

    /// Keeps its position between these. A ball's lower limit must be 0.
    pub fn limits(self, lower: f32, upper: f32) -> Self {
        Self { limits: Some([lower, upper]), ..self }
    }

    /// The same for a ball's twist about its axis.
    pub fn twist_limits(self, lower: f32, upper: f32) -> Self {
        Self { twist_limits: Some([lower, upper]), ..self }
    }

    /// The force or torque of its dry friction.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// The force or torque that opposes a unit of its velocity.
    pub fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// The force or torque that pulls it back, for a unit of position from its [`rest`](Self::rest).
    pub fn stiffness(self, stiffness: f32) -> Self {
        Self { stiffness, ..self }
    }

    /// The position at which its spring is slack. By default that is where it starts.
    pub fn rest(self, rest: f32) -> Self {
        Self { rest: Some(rest), ..self }
    }

    /// What its motor is asked for at first.
    pub fn motor(self, command: Command) -> Self {
        Self { command, ..self }
    }

    /// The most force or torque that its motor has. By default it has any.
    pub fn max_force(self, max_force: f32) -> Self {
        Self { max_force, ..self }
    }

    /// The fastest that its motor drives it.
    pub fn max_speed(self, max_speed: f32) -> Self {
        Self { max_speed, ..self }
    }

    /// Makes its motor a PD controller, in place of one that does just as it is asked.
    pub fn gains(self, stiffness: f32, damping: f32) -> Self {
        Self { gains: [stiffness, damping], ..self }
    }

    /// The force in N above which it breaks for good.
    pub fn breaking_force(self, force: f32) -> Self {
        Self { strengths: [force, self.strengths[1]], ..self }
    }

    /// The same for its torque, in N·m.
    pub fn breaking_torque(self, torque: f32) -> Self {
        Self { strengths: [self.strengths[0], torque], ..self }
    }

    /// Whether its two sides collide. By default they do not.
    pub fn collides(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    /// The position that a hinge or a slide has at the start. By default it is 0.
    pub fn starting_at(self, start: f32) -> Self {
        Self { start, ..self }
    }

    /// Gears it to the joint numbered `leader`, whose position times `multiplier`, plus `offset`, it then keeps.
    #[doc(hidden)]
    pub fn mimic(self, leader: usize, multiplier: f32, offset: f32) -> Self {
        Self { leader: Some((leader, multiplier, offset)), ..self }
    }

    /// Whether it is a hinge, a slide or a distance, and so can have a motor.
    pub fn has_one_axis(&self) -> bool {
        !matches!(self.kind, JointKind::Ball | JointKind::Fixed)
    }

    /// Checks every setting.
    ///
    /// # Errors
    /// Names the first that is out of range, or that its kind cannot have.
    pub fn check(&self) -> Result<()> {
        self.anchors.iter().try_for_each(|&it| require_finite("anchor", it))?;
        require(
            self.axis.try_normalize().is_some(),
            "axis",
            "finite and not zero",
            self.axis.to_array(),
        )?;
        let [stiffness, damping] = self.gains;
        let amounts = [
            ("friction", self.friction),
            ("damping", self.damping),
            ("stiffness", self.stiffness),
            ("max_force", self.max_force),
            ("max_speed", self.max_speed),
            ("motor", stiffness),
            ("motor", damping),
        ];
        amounts.into_iter().try_for_each(|(name, it)| require_non_negative(name, it))?;
        for (name, strength) in
            ["breaking_force", "breaking_torque"].into_iter().zip(self.strengths)
        {
            require(strength > 0.0, name, "positive", strength)?;
        }
        require(
            self.rest.unwrap_or(self.start).is_finite() && self.start.is_finite(),
            "rest",
            "finite",
            self.rest,
        )?;
        for (name, limits) in [("limits", self.limits), ("twist_limits", self.twist_limits)] {
            limits.map_or(Ok(()), |[lower, upper]| {
                let is_sound = lower <= upper && lower < f32::INFINITY && upper > f32::NEG_INFINITY;
                let fault = || {
                    Error::input(format!("`{name}` must be two numbers, the lower one first"))
                        .about(name)
                };
                is_sound.then_some(()).ok_or_else(fault)
            })?;
        }
        self.check_kind().and(self.check_command(self.command))
    }

    pub(super) fn check_command(&self, command: Command) -> Result<()> {
        if command != Command::Off && !self.has_one_axis() {
            return Err(Error::input(
                "only a revolute, prismatic or distance joint can have a motor",
            )
            .about("motor"));
        }
        require(command.value().is_finite(), "motor", "finite", command.value())
    }

    fn check_kind(&self) -> Result<()> {
        let refuse = |key, fault: &str| Err(Error::input(fault).about(key));
        let is_sprung = self.friction > 0.0 || self.damping > 0.0 || self.stiffness > 0.0;
        match self.kind {
            JointKind::Fixed if is_sprung || self.limits.is_some() => {
                refuse("kind", "a fixed joint has no limits, friction, damping or stiffness")
            }
            JointKind::Ball if self.rest.is_some() => {
                refuse("rest", "a ball joint's spring is slack where it starts")
            }
            JointKind::Ball
                if self.limits.is_some_and(|[lower, upper]| lower > 0.0 || upper < 0.0) =>
            {
                refuse(
                    "limits",
                    "a ball joint's limits are a cone about its axis, so the lower is 0",
                )
            }
            JointKind::Ball => Ok(()),
            _ if self.twist_limits.is_some() => {
                refuse("twist_limits", "only a ball joint has `twist_limits`")
            }
            JointKind::Distance if self.start == 0.0 && !self.has_free_length() => {
                refuse("anchors", "a rod's two anchors must be apart; use a ball joint")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn has_free_length(&self) -> bool {
        let is_sprung = self.stiffness + self.damping + self.friction > 0.0;
        is_sprung || self.limits.is_some() || self.command != Command::Off
    }

    fn new(kind: JointKind, anchors: [Vec3; 2], axis: Vec3) -> Self {
        Self {
            kind,
            anchors,
            axis,
            start: 0.0,
            limits: None,
            twist_limits: None,
            friction: 0.0,
            damping: 0.0,
            stiffness: 0.0,
            rest: None,
            command: Command::Off,
            max_force: UNLIMITED,
            max_speed: UNLIMITED,
            gains: [0.0; 2],
            strengths: [UNLIMITED; 2],
            collides: false,
            leader: None,
        }
    }
}

/// Far past any force or position, and still far from overflowing in a kernel.
pub(super) const UNLIMITED: f32 = 1e15;
