//! The choices for bodies that collide.

use passflow_core::{Result, require, require_positive};

use crate::settings::{MAX_SUBSTEPS, settings};

settings! {
    /// What [`Collisions`](super::Collisions) may use. Thickness and friction are each body's own.
    pub struct CollisionSettings {
        /// The most that the lists of contacts may grow to, in MB. The default is 1000.
        memory_limit: f32 = 1000.0,
        @optional {
            /// The pairs that there is room for at first. By default, one for each triangle.
            capacity: usize,
            /// The steps in a frame, each of which finds its own contacts. By default there are as
            /// many as any implicit body has, and 240 a second if any body is position-based. Bodies
            /// of one kind that leave their `substeps` open take up to 8 times more in hard contact.
            steps: usize,
        }
    }
}

impl CollisionSettings {
    /// Checks every setting that does not depend on the bodies.
    ///
    /// # Errors
    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        let (capacity, steps) = (self.capacity.unwrap_or(1), self.steps.unwrap_or(1));
        require_positive("memory_limit", self.memory_limit)?;
        require(
            (1..=100_000_000).contains(&capacity),
            "capacity",
            "from 1 to 100 million",
            capacity,
        )?;
        require((1..=MAX_SUBSTEPS).contains(&steps), "steps", "from 1 to 100,000", steps)
    }
}
