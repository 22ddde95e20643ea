//! The choices that all the rigid bodies of a world share.

use passflow_core::{Result, require};

use crate::collision::CollisionSettings;
use crate::settings::{check_stepping, settings};

/// Each iteration is recorded, as a pass for each colour.
const MAX_ITERATIONS: usize = 1000;

settings! {
    /// How [`RigidBodies`](super::RigidBodies) are stepped.
    pub struct RigidSettings {
        /// The steps in a frame. The default is 1.
        substeps: usize = 1,
        /// The iterations of each of a step's four solves. The default is 10.
        iterations: usize = 10,
        /// The share that is taken of the sweeps that carry weight through stacks, up to the default
        /// of 1. Any share above 0 leaves the braking of falls unscaled, and 0 turns both off.
        shock_propagation: f32 = 1.0,
        /// The most that the lists of contacts may grow to, in MB. The default is 1000.
        memory_limit: f32 = CollisionSettings::default().memory_limit,
        @optional {
            /// The pairs in contact that there is room for at first. By default, four for each body.
            capacity: usize,
        }
    }
}

impl RigidSettings {
    /// Checks every setting.
    ///
    /// # Errors
    /// Names the first that is out of range.
    pub fn check(&self) -> Result<()> {
        let Self { substeps, iterations, shock_propagation: weight, .. } = *self;
        check_stepping(Some(substeps), Some(iterations), 0.5)?;
        require(iterations <= MAX_ITERATIONS, "iterations", "at most 1,000", iterations)?;
        require((0.0..=1.0).contains(&weight), "shock_propagation", "from 0 to 1", weight)?;
        let lists = CollisionSettings::default().memory_limit(self.memory_limit);
        lists.capacity(self.capacity.unwrap_or(1)).check()
    }
}
