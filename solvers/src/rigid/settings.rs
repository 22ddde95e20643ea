//! The choices that all the rigid bodies of a world share.

use passflow_core::{Result, settings};

use crate::collision::CollisionSettings;
use crate::settings::MAX_SUBSTEPS;

settings! {
    /// How [`RigidBodies`](super::RigidBodies) are stepped.
    pub struct RigidSettings {
        /// The steps in a frame.
        substeps: usize = 1 => 1..=MAX_SUBSTEPS,
        /// The iterations of each of a step's four solves. Each is recorded, as a pass for each colour.
        /// Masonry that they leave unsolved takes more.
        iterations: usize = 10 => 1..=1000,
        /// The share that is taken of the sweeps that carry weight through stacks. Any share above 0
        /// leaves the braking of falls unscaled, and 0 turns both off.
        shock_propagation: f32 = 1.0 => 0.0..=1.0,
        /// Whether islands that have come to rest are left out of the solves.
        sleep: bool = true,
        /// The most that the lists of contacts may grow to, in MB.
        memory_limit: f32 = CollisionSettings::default().memory_limit,
        /// The pairs in contact that there is room for at first. By default, four for each body.
        capacity: usize,
    }
    => Self::check_lists
}

impl RigidSettings {
    fn check_lists(&self) -> Result<()> {
        let Self { memory_limit, capacity, .. } = *self;
        CollisionSettings { memory_limit, capacity, ..Default::default() }.check()
    }
}
