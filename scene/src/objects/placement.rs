//! `scale` or `fit`, `rotation` and `position`, applied in that order about the origin.

use glam::Vec3;
use passflow_core::{Error, Pose, Result, require_finite, require_positive};

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub scale: Option<f32>,
    pub fit: Option<f32>,
    pub rotation: Vec3,
    pub position: Vec3,
}

impl Placement {
    pub fn check(&self) -> Result<()> {
        if self.scale.is_some() && self.fit.is_some() {
            return Err(Error::input("give `scale` or `fit`, not both").about("fit"));
        }
        require_positive("scale", self.scale.unwrap_or(1.0))?;
        require_positive("fit", self.fit.unwrap_or(1.0))?;
        require_finite("rotation", self.rotation)?;
        require_finite("position", self.position)
    }

    /// The factor for something whose box has these `sides`.
    pub fn factor(&self, sides: Vec3) -> f32 {
        self.fit.map(|fit| fit / sides.max_element()).or(self.scale).unwrap_or(1.0)
    }

    pub fn pose(&self) -> Pose {
        Pose::from_degrees(self.position, self.rotation)
    }
}
