//! What cloth is made of.

use glam::{Vec2, Vec3};
use passflow_core::{Result, require, require_non_negative, require_positive};

use super::Curve;
use crate::settings::settings;

settings! {
    /// A cloth's material. The default is [`cotton`](Self::cotton).
    ///
    /// The presets have plausible values for their kinds of cloth, and are not measurements.
    pub struct Fabric {
        /// The mass of a square metre, in kg.
        area_density: f32 = 0.15,
        /// How it resists stretching along its weft.
        weft: Curve = Curve::linear(600.0),
        /// How it resists stretching along its warp.
        warp: Curve = Curve::linear(1000.0),
        /// How it resists a change of the angle between the two.
        shear: Curve = Curve::linear(30.0),
        /// The moment per width that a curvature of 1/m takes, in N·m.
        bending: f32 = 2e-5,
        /// In s: a rate of strain meets a stress of this times the rate times the stiffness near rest.
        viscosity: f32 = 0.0,
    }
}

impl Fabric {
    /// Light and limp.
    pub fn silk() -> Self {
        Self::woven(0.06, [300.0, 500.0, 8.0], 2e-6)
    }

    /// As for a shirt or a sheet.
    pub fn cotton() -> Self {
        Self::default()
    }

    /// Heavy and stiff.
    pub fn denim() -> Self {
        Self::woven(0.42, [1500.0, 3000.0, 150.0], 2e-4)
    }

    /// A jersey, which stretches easily, most of all along its weft.
    pub fn knit() -> Self {
        Self::woven(0.18, [40.0, 100.0, 15.0], 5e-6)
    }

    fn woven(area_density: f32, stiffnesses: [f32; 3], bending: f32) -> Self {
        let [weft, warp, shear] = stiffnesses.map(Curve::linear);
        Self { area_density, weft, warp, shear, bending, ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<()> {
        require_positive("area_density", self.area_density)?;
        for (name, curve) in ["weft", "warp", "shear"].into_iter().zip(self.curves()) {
            curve.check(name)?;
        }
        require_positive("weft", self.weft.stiffness())?;
        require_positive("warp", self.warp.stiffness())?;
        require((0.0..=1e9).contains(&self.bending), "bending", "from 0 to 1e9 N·m", self.bending)?;
        require_non_negative("viscosity", self.viscosity)
    }

    pub(super) fn curves(&self) -> [&Curve; 3] {
        [&self.weft, &self.warp, &self.shear]
    }

    /// Of weft, warp and shear near rest, in N/m.
    pub(super) fn stiffnesses(&self) -> Vec3 {
        self.curves().map(Curve::stiffness).into()
    }

    /// The stiffness of a strip cut along a unit `direction` among the threads, in N/m. Springs of
    /// these moduli match the fabric on a grid along its threads, and on equilateral triangles if
    /// it is isotropic.
    pub(super) fn modulus_along(&self, direction: Vec2) -> f32 {
        let Vec2 { x, y } = direction * direction;
        let shares = Vec3::new(x * x, y * y, (x * y - 1e-9).max(0.0));
        1.0 / (shares / self.stiffnesses().max(Vec3::splat(1e-20))).element_sum()
    }
}
