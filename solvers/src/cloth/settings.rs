//! The choices for a cloth.

use glam::Vec3;
use passflow_core::{Error, Result, choice, settings};

use super::Fabric;
use crate::Collider;
use crate::constraints::Projection;
use crate::deformable::Exterior;
use crate::linear::{LinearMethod, MultigridSettings};
use crate::settings::{MAX_SUBSTEPS, body_settings, check_projections};
use crate::stepping::Integrator;

choice! {
    /// How cloth resists strain, and is solved.
    pub enum ClothMethod {
        /// Finite elements that follow the fabric's three curves, on any mesh.
        Fem = "fem",
        /// A linear spring along each edge, as stiff as the fabric is in that direction.
        Springs = "springs",
        /// Position-based constraints, with the fabric's stiffnesses near rest.
        Xpbd = "xpbd",
    }
}

settings! {
    /// The air around a cloth.
    pub struct Air {
        /// Its velocity, in m/s.
        wind: Vec3 = Vec3::ZERO => Finite,
        /// The strength of the wind's eddies, as a share of its speed.
        gusts: f32 = 0.0 => NonNegative,
        /// In kg/m³.
        density as "air_density": f32 = 1.2 => NonNegative,
        /// The coefficient of the force along the flow. The default is a flat plate's.
        drag: f32 = 1.2 => NonNegative,
        /// The coefficient of the force across the flow.
        lift: f32 = 1.0 => NonNegative,
    }
}

settings! {
    /// The stiffnesses of classic position-based dynamics.
    pub struct PbdStiffness as "a table, such as { stretch = 1, shear = 0.5, bending = 0.001 }" {
        /// Along the weft and the warp.
        stretch: f32 = 1.0 => 0.0..=1.0,
        /// Against a change of the angle between them.
        shear: f32 = 0.5 => 0.0..=1.0,
        /// Against folding.
        bending: f32 = 1e-3 => 0.0..=1.0,
    }
}

body_settings! {
    /// The material and the solver of a [`Cloth`](super::Cloth).
    pub struct ClothSettings with implicit {
        /// How it resists strain, and is solved.
        method: ClothMethod = ClothMethod::Fem => AnyVariant,
        /// What it is made of.
        fabric as ..: Fabric = Fabric::cotton(),
        /// The air around it. There is none, as in a vacuum, unless one of its settings is given.
        air as ..: Air,
        /// [Inside it](materials.md#actuation), above that outside, in Pa. It must be closed, or pinned along its edges.
        pressure: f32 => -1e13..=1e13,
        /// Whether XPBD keeps each vertex within reach of its nearest pins. By default it does
        /// with `pbd`, or with fewer `substeps` than the fabric needs.
        tethers: bool,
        /// Makes XPBD into classic PBD, with these stiffnesses in place of the fabric's.
        pbd: PbdStiffness,
    }
    => Self::check_method
}

impl ClothSettings {
    fn check_method(&self) -> Result<()> {
        if self.method != ClothMethod::Xpbd {
            let needs_xpbd = || Error::input("`pbd` needs the method `xpbd`").about("pbd");
            return self.pbd.as_ref().map_or(Ok(()), |_| Err(needs_xpbd()));
        }
        if self.integrator == Integrator::Explicit {
            let error = Error::input("the method `xpbd` has no explicit step");
            return Err(error.help("use `fem` or `springs`").about("integrator"));
        }
        // Two of its keys have namesakes in the fabric, whose lines the error must not give.
        self.pbd.iter().try_for_each(PbdStiffness::check).map_err(|error| error.about("pbd"))?;
        check_projections(self.iterations)
    }
}
