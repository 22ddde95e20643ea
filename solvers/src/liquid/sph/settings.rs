//! How a liquid is stepped by SPH.

use passflow_core::{Result, require, require_non_negative, require_positive};

use crate::settings::settings;

/// Where the pressure comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SphMethod {
    /// The Tait equation, after Becker and Teschner (2007). It takes many cheap substeps.
    Wcsph,
    /// Iterations on the predicted density, after Solenthaler and Pajarola (2009).
    #[default]
    Pcisph,
}

settings! {
    /// The settings of an [`Sph`](super::Sph).
    pub struct SphSettings {
        /// Where the pressure comes from.
        method: SphMethod = SphMethod::Pcisph,
        /// How fast a particle takes on its neighbours' velocity, from 0 to 1: the share of the
        /// difference that it loses while the reference speed crosses a spacing.
        xsph: f32 = 0.2,
        /// In N/m. Water's is 0.072.
        surface_tension: f32 = 0.0,
        /// Whether the liquid can pull as well as push.
        negative_pressure: bool = false,
        /// Whether ghosts in the air complete the density at the surface.
        air_ghosts: bool = false,
        /// The most iterations of PCISPH in a substep.
        iterations: usize = 500,
        @optional {
            /// The mean compression that is allowed. By default 0.01 for WCSPH, whose speed of sound
            /// it sets, and 0.0008 for PCISPH, whose iterations it ends.
            compression: f32,
            /// The speed that the liquid is expected to reach, in m/s. By default that is what it
            /// gets by falling to the bottom of the domain, or twice the colliders'.
            reference_speed: f32,
        }
    }
}

impl SphSettings {
    /// Checks each setting by itself.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn check(&self) -> Result<()> {
        let compression = self.allowed_compression();
        require(
            (1e-5..=0.05).contains(&compression),
            "compression",
            "from 1e-5 to 0.05",
            compression,
        )?;
        require((0.0..=1.0).contains(&self.xsph), "xsph", "from 0 to 1", self.xsph)?;
        require_non_negative("surface_tension", self.surface_tension)?;
        require_positive("reference_speed", self.reference_speed.unwrap_or(1.0))?;
        require(self.iterations > 0, "iterations", "at least 1", self.iterations)
    }

    pub(super) fn allowed_compression(&self) -> f32 {
        self.compression.unwrap_or(if self.method == SphMethod::Wcsph { 0.01 } else { 8e-4 })
    }
}
