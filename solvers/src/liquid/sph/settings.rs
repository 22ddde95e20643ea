//! How a liquid is stepped by SPH.

use passflow_core::{choice, settings};

choice! {
    /// Where the pressure comes from.
    #[derive(Default)]
    pub enum SphMethod {
        /// The Tait equation, after Becker and Teschner (2007). It takes many cheap substeps.
        Wcsph = "wcsph",
        /// Iterations on the predicted density, after Solenthaler and Pajarola (2009).
        #[default]
        Pcisph = "pcisph",
    }
}

settings! {
    /// The settings of an [`Sph`](super::Sph).
    pub struct SphSettings {
        /// Where the pressure comes from.
        method as (): SphMethod = SphMethod::Pcisph,
        /// The mean compression that is allowed. By default 0.01 for WCSPH, whose speed of sound it
        /// sets, and 0.0008 for PCISPH, whose iterations it ends.
        compression: f32 => 1e-5..=0.05,
        /// The speed that the liquid is expected to reach, in m/s. By default that is what it gets by
        /// falling to the bottom of the domain, or twice the colliders'.
        reference_speed: f32 => Positive,
        /// How fast a particle takes on its neighbours' velocity: the share of the difference that it
        /// loses while the reference speed crosses a spacing.
        xsph: f32 = 0.2 => 0.0..=1.0,
        /// In N/m. Water's is 0.072.
        surface_tension as (): f32 = 0.0 => NonNegative,
        /// Whether the liquid can pull as well as push.
        negative_pressure: bool = false,
        /// Whether ghosts in the air complete the density at the surface.
        air_ghosts: bool = false,
        /// The most iterations of PCISPH in a substep.
        iterations as (): usize = 500 => 1..,
    }
}

impl SphSettings {
    pub(super) fn allowed_compression(&self) -> f32 {
        self.compression.unwrap_or(if self.method == SphMethod::Wcsph { 0.01 } else { 8e-4 })
    }
}
