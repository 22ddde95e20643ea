//! How a liquid is stepped on a grid.

use passflow_core::{Result, require, require_positive};

use crate::settings::{check_stepping, settings};

/// What a particle takes back from the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FlipMethod {
    /// Mostly the change in velocity, after Zhu and Bridson (2005). It is lively, and a little noisy.
    #[default]
    Flip,
    /// The velocity and its gradient, after Jiang et al. (2015). It is smooth, and keeps eddies.
    Apic,
}

settings! {
    /// The settings of a [`Flip`](super::Flip).
    pub struct FlipSettings {
        /// What a particle takes back from the grid.
        method: FlipMethod = FlipMethod::Flip,
        /// The share of its own velocity that a particle keeps in a full substep, from 0 (PIC) to 1.
        flip_ratio: f32 = 0.95,
        /// Whether particles that bunch or spread are moved back to their own volume.
        conserve_volume: bool = true,
        /// The most cells that a particle may cross in a substep, up to 2.
        cfl: f32 = 2.0,
        /// The relative residual at which the pressure's and the viscosity's solves end.
        tolerance: f32 = 1e-4,
        /// The most iterations of either.
        iterations: usize = 500,
        @optional {
            /// A cell's side, in m: from 0.5 to 8 particle spacings, and by default 2.
            cell_size: f32,
        }
    }
}

impl FlipSettings {
    /// Checks each setting by itself.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn check(&self) -> Result<()> {
        require(
            (0.0..=1.0).contains(&self.flip_ratio),
            "flip_ratio",
            "from 0 to 1",
            self.flip_ratio,
        )?;
        require((0.01..=2.0).contains(&self.cfl), "cfl", "from 0.01 to 2", self.cfl)?;
        require_positive("cell_size", self.cell_size.unwrap_or(1.0))?;
        check_stepping(None, Some(self.iterations), self.tolerance)
    }
}
