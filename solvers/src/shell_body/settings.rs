//! The choices for a shell body.

use glam::Vec3;
use passflow_core::{Result, require, require_finite, require_non_negative, require_positive};

use crate::collision::Exterior;
use crate::settings::{check_projecting, settings};
use crate::stepping::Calming;

settings! {
    /// The layers and the solver of a [`ShellBody`](super::ShellBody).
    pub struct ShellBodySettings {
        /// The number of layers, with the surface itself. The default is 3.
        shells: usize = 3,
        /// The share of its correction that an iteration makes, from 0 to 1. The default is 0.8.
        stiffness: f32 = 0.8,
        /// The iterations in a substep. The default is 1.
        iterations: usize = 1,
        /// Whether each piece keeps its volume. The default is false.
        preserve_volume: bool = false,
        /// Of the whole inside, in kg/m³. The default is 1000.
        density: f32 = 1000.0,
        /// Drag on velocity, in 1/s. The default is none.
        damping: f32 = 0.0,
        /// Drag on all but each piece's rigid motion, in 1/s. The default is 20.
        internal_damping: f32 = Calming::USUAL_RATE,
        /// The torque against rolling on a collider, over its weight and radius. The default is 0.08.
        rolling_friction: f32 = Calming::USUAL_ROLLING_FRICTION,
        /// The Coulomb coefficient. The default is 0.5.
        friction: f32 = crate::Collider::DEFAULT_FRICTION,
        /// The velocity at the start, in m/s.
        velocity: Vec3 = Vec3::ZERO,
        /// The surface's vertices in each pin. Their copies in the other layers are held too.
        pins: Vec<Vec<u32>> = Vec::new(),
        /// Whether it meets itself, when [`Collisions`](crate::collision::Collisions) steps it. The
        /// default is true.
        self_collision: bool = true,
        @optional {
            /// In m. It stays half of this, and half of theirs, from other bodies. By default it is a
            /// fifth of its surface's mean edge, and at most 0.5% of its size.
            thickness: f32,
            /// The gap between layers, in m, where the body is thick enough. By default it is 0.4
            /// times the volume over the area, which is 0.13 of a ball's radius.
            shell_spacing: f32,
            /// The steps in a frame. By default a finer mesh takes more, so that it is no softer.
            substeps: usize,
        }
    }
}

impl ShellBodySettings {
    pub(super) fn exterior(&self) -> Exterior {
        Exterior {
            thickness: self.thickness,
            friction: self.friction,
            meets_itself: self.self_collision,
        }
    }

    /// Checks every setting that does not depend on the mesh.
    ///
    /// # Errors
    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        require((1..=32).contains(&self.shells), "shells", "from 1 to 32", self.shells)?;
        require((0.0..=1.0).contains(&self.stiffness), "stiffness", "from 0 to 1", self.stiffness)?;
        require_positive("shell_spacing", self.shell_spacing.unwrap_or(1.0))?;
        require_positive("density", self.density)?;
        require_non_negative("damping", self.damping)?;
        require_non_negative("internal_damping", self.internal_damping)?;
        require_non_negative("friction", self.friction)?;
        require_non_negative("rolling_friction", self.rolling_friction)?;
        require_non_negative("thickness", self.thickness.unwrap_or(0.0))?;
        require_finite("velocity", self.velocity)?;
        check_projecting(self.substeps, Some(self.iterations))
    }
}
