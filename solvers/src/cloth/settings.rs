//! The choices for a cloth.

use glam::Vec3;
use passflow_core::{Error, Result, require, require_finite, require_non_negative};

use super::Fabric;
use crate::collision::Exterior;
use crate::constraints::Projection;
use crate::linear::{LinearMethod, MultigridSettings};
use crate::settings::{check_projecting, check_stepping, settings};

/// How cloth resists strain, and is solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClothMethod {
    /// Finite elements that follow the fabric's three curves, on any mesh.
    Fem,
    /// A linear spring along each edge, as stiff as the fabric is in that direction.
    Springs,
    /// Position-based constraints, with the fabric's stiffnesses near rest.
    Xpbd,
}

/// How finite elements or springs take a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Integrator {
    /// Implicit Euler, by Newton's method with multigrid. It is stable at any step.
    Implicit,
    /// Symplectic Euler, in as many substeps as stability needs. It loses far less energy.
    Explicit,
}

settings! {
    /// The air around a cloth.
    pub struct Air {
        /// Its velocity, in m/s. The default is still air.
        wind: Vec3 = Vec3::ZERO,
        /// The strength of the wind's eddies, as a share of its speed. The default is none.
        gusts: f32 = 0.0,
        /// In kg/m³. The default is 1.2.
        density: f32 = 1.2,
        /// The coefficient of the force along the flow. The default is 1.2, a flat plate's.
        drag: f32 = 1.2,
        /// The coefficient of the force across the flow. The default is 1.
        lift: f32 = 1.0,
    }
}

settings! {
    /// The stiffnesses of classic position-based dynamics, each from 0 to 1.
    pub struct PbdStiffness {
        /// Along the weft and the warp. The default is 1.
        stretch: f32 = 1.0,
        /// The default is 0.5.
        shear: f32 = 0.5,
        /// The default is 0.001.
        bending: f32 = 1e-3,
    }
}

settings! {
    /// The material and the solver of a [`Cloth`](super::Cloth).
    pub struct ClothSettings {
        /// The default is finite elements.
        method: ClothMethod = ClothMethod::Fem,
        /// The default is implicit. XPBD has no other.
        integrator: Integrator = Integrator::Implicit,
        /// The default is cotton.
        fabric: Fabric = Fabric::default(),
        /// Drag on velocity, in 1/s. The default is none.
        damping: f32 = 0.0,
        /// The Coulomb coefficient. The default is 0.5.
        friction: f32 = crate::Collider::DEFAULT_FRICTION,
        /// The velocity at the start, in m/s.
        velocity: Vec3 = Vec3::ZERO,
        /// The vertices of each pin. A vertex that is in several follows the first.
        pins: Vec<Vec<u32>> = Vec::new(),
        /// The error that an implicit step may leave, relative to its displacement. The default is 0.005.
        tolerance: f32 = 0.005,
        /// How an implicit step's linear systems are solved. The default is multigrid CG.
        linear_method: LinearMethod = LinearMethod::MultigridCg,
        /// The hierarchy, for the multigrid methods.
        multigrid: MultigridSettings = MultigridSettings::default(),
        /// How XPBD orders its constraints. The default is coloured.
        projection: Projection = Projection::Coloured,
        /// Whether XPBD keeps each vertex within reach of its nearest pins. The default is true.
        tethers: bool = true,
        /// Whether it meets itself, when [`Collisions`](crate::collision::Collisions) steps it. The
        /// default is true.
        self_collision: bool = true,
        @optional {
            /// In m. It stays half of this from colliders, and adds as much to other bodies' gaps. By default it is a fifth of the mean
            /// edge, and at most 0.5% of the cloth's size.
            thickness: f32,
            /// The steps in a frame. By default an implicit frame is one step, and XPBD takes more
            /// on a finer mesh. An explicit frame never has fewer than stability needs.
            substeps: usize,
            /// The most iterations in an implicit step, 40 by default. XPBD always takes this many:
            /// by default 1, or 4 with Jacobi projection.
            iterations: usize,
            /// By default there is no air, and cloth moves as in a vacuum.
            air: Air,
            /// Makes XPBD into classic PBD, with these in place of the fabric's stiffnesses.
            pbd: PbdStiffness,
        }
    }
}

impl ClothSettings {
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
        self.fabric.check()?;
        require_non_negative("damping", self.damping)?;
        require_non_negative("friction", self.friction)?;
        require_non_negative("thickness", self.thickness.unwrap_or(0.0))?;
        require_finite("velocity", self.velocity)?;
        check_stepping(self.substeps, self.iterations, self.tolerance)?;
        self.air.iter().try_for_each(Air::check)?;
        self.check_method()?;
        self.multigrid.check()
    }

    fn check_method(&self) -> Result<()> {
        if self.method != ClothMethod::Xpbd {
            let needs_xpbd = || Error::input("`pbd` needs the method `xpbd`").about("pbd");
            return self.pbd.as_ref().map_or(Ok(()), |_| Err(needs_xpbd()));
        }
        if self.integrator == Integrator::Explicit {
            let error = Error::input("the method `xpbd` has no explicit step");
            return Err(error.help("use `fem` or `springs`").about("integrator"));
        }
        check_projecting(self.substeps, self.iterations)?;
        let mut shares = self.pbd.iter().flat_map(|pbd| [pbd.stretch, pbd.shear, pbd.bending]);
        shares.try_for_each(|it| require((0.0..=1.0).contains(&it), "pbd", "from 0 to 1", it))
    }
}

impl Air {
    fn check(&self) -> Result<()> {
        require_finite("wind", self.wind)?;
        require_non_negative("gusts", self.gusts)?;
        require_non_negative("air_density", self.density)?;
        require_non_negative("drag", self.drag)?;
        require_non_negative("lift", self.lift)
    }
}
