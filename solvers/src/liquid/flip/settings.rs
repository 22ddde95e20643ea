//! How a liquid is stepped on a grid.

use passflow_core::{choice, settings};

choice! {
    /// What a particle takes back from the grid.
    #[derive(Default)]
    pub enum FlipMethod {
        /// Mostly the change in velocity, after Zhu and Bridson (2005). It is lively, and a little noisy.
        #[default]
        Flip = "flip",
        /// The velocity and its gradient, after Jiang et al. (2015). It is smooth, and keeps eddies.
        Apic = "apic",
    }
}

settings! {
    /// The settings of a [`Flip`](super::Flip).
    pub struct FlipSettings {
        /// What a particle takes back from the grid.
        method as (): FlipMethod = FlipMethod::Flip,
        /// A cell's side, in m: from 0.5 to 8 particle spacings, and by default 2. Half of it is the
        /// default spacing.
        cell_size: f32 => Positive,
        /// The share of its own velocity that a particle keeps in a full substep. 0 gives PIC.
        flip_ratio: f32 = 0.95 => 0.0..=1.0,
        /// Whether particles that bunch or spread are moved back to their own volume.
        conserve_volume: bool = true,
        /// In N/m. Water's is 0.072.
        surface_tension: f32 = 0.0 => NonNegative,
        /// The most cells that a particle may cross in a substep.
        cfl: f32 = 2.0 => 0.01..=2.0,
        /// The relative residual at which the pressure's and the viscosity's solves end.
        tolerance: f32 = 1e-4 => 1e-12..1.0,
        /// Whether its grid covers only the part of the domain that the liquid is in. Only a world can step such
        /// a one, and a scene's always are.
        follows as (): bool = false,
        /// The most iterations in a solve.
        iterations: usize = 500 => 1..,
    }
}
