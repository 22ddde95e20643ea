//! The choices for a soft body.

use glam::Vec3;
use passflow_core::{Result, require, require_finite, require_non_negative};

use super::material::{Material, Matter};
use crate::collision::Exterior;
use crate::constraints::Projection;
use crate::linear::{LinearMethod, MultigridSettings};
use crate::settings::{check_projecting, check_stepping, settings};
use crate::stepping::Calming;

/// How a soft body takes a step. The first two methods are implicit Euler with lumped mass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoftBodyMethod {
    /// Newton's method with a line search, on a stable Neo-Hookean material.
    Newton,
    /// Projective dynamics on a corotated linear material. Its iterations are cheaper, but a
    /// stiff body needs many of them, and turns too slowly without.
    Projective,
    /// Position-based: constraints on each tet's strain, which converge to the same material.
    Xpbd,
    /// Position-based: each tet is pulled toward its rest shape, turned to fit best.
    ShapeMatching,
}

settings! {
    /// The material and the solver of a [`SoftBody`](super::SoftBody).
    pub struct SoftBodySettings {
        /// How it steps. The default is Newton's method.
        method: SoftBodyMethod = SoftBodyMethod::Newton,
        /// Young's modulus, in Pa. The default is 1e6, a soft rubber.
        young_modulus: f32 = 1e6,
        /// Poisson's ratio, from 0 to 0.499. The default is 0.4.
        poisson_ratio: f32 = 0.4,
        /// The density, in kg/m³. The default is 1000.
        density: f32 = 1000.0,
        /// Parts that differ from those three. Where they overlap, the later one counts.
        materials: Vec<Material> = Vec::new(),
        /// Drag on velocity, in 1/s. The default is none.
        damping: f32 = 0.0,
        /// The Coulomb coefficient. The default is 0.5.
        friction: f32 = crate::Collider::DEFAULT_FRICTION,
        /// The velocity at the start, in m/s.
        velocity: Vec3 = Vec3::ZERO,
        /// The vertices of each pin. A vertex that is in several follows the first.
        pins: Vec<Vec<u32>> = Vec::new(),
        /// The error that an implicit step may leave, relative to its displacement. The default is 0.005.
        tolerance: f32 = 5e-3,
        /// How linear systems are solved. The default is multigrid CG.
        linear_method: LinearMethod = LinearMethod::MultigridCg,
        /// The hierarchy, for the multigrid methods.
        multigrid: MultigridSettings = MultigridSettings::default(),
        /// How a position-based method orders its constraints. The default is coloured.
        projection: Projection = Projection::Coloured,
        /// The share of a position-based body's strain that comes late, which damps its bounces. It
        /// does not change the shape at rest. The default is 0.8, and 0 is purely elastic.
        creep: f32 = 0.8,
        /// Drag on all but the rigid motion of each piece of a position-based body, in 1/s. The
        /// default is 20.
        internal_damping: f32 = Calming::USUAL_RATE,
        /// The torque against a position-based body's rolling on a collider, over its weight and
        /// radius. The default is 0.08.
        rolling_friction: f32 = Calming::USUAL_ROLLING_FRICTION,
        /// Whether it meets itself, when [`Collisions`](crate::collision::Collisions) steps it. The
        /// default is true.
        self_collision: bool = true,
        @optional {
            /// In m. It stays half of this, and half of theirs, from other bodies. By default it is a
            /// fifth of its surface's mean edge, and at most 0.5% of its size.
            thickness: f32,
            /// The steps in a frame. By default an implicit frame is one step, and a position-based
            /// one takes more for a stiffer or finer body.
            substeps: usize,
            /// The most iterations in an implicit step, 40 by default. A position-based step always
            /// takes this many: by default 1, or 4 with Jacobi projection.
            iterations: usize,
        }
    }
}

impl SoftBodySettings {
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
        let Self { tolerance, substeps, iterations, .. } = *self;
        self.matter().check(&self.materials)?;
        require_non_negative("damping", self.damping)?;
        require_non_negative("friction", self.friction)?;
        require_non_negative("thickness", self.thickness.unwrap_or(0.0))?;
        require_finite("velocity", self.velocity)?;
        require_non_negative("internal_damping", self.internal_damping)?;
        require_non_negative("rolling_friction", self.rolling_friction)?;
        require((0.0..=0.95).contains(&self.creep), "creep", "from 0 to 0.95", self.creep)?;
        check_stepping(substeps, iterations, tolerance)?;
        if self.is_position_based() {
            check_projecting(substeps, iterations)?;
        }
        self.multigrid.check()
    }

    pub(super) fn is_position_based(&self) -> bool {
        matches!(self.method, SoftBodyMethod::Xpbd | SoftBodyMethod::ShapeMatching)
    }

    /// What it is made of where no material says otherwise.
    pub(super) fn matter(&self) -> Matter {
        let Self { young_modulus, poisson_ratio, density, .. } = *self;
        Matter { young_modulus, poisson_ratio, density }
    }
}
