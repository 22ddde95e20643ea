//! The choices for bodies that collide.

use crate::settings::MAX_SUBSTEPS;

passflow_core::settings! {
    /// What [`Collisions`](super::Collisions) may use. Thickness and friction are each body's own.
    pub struct CollisionSettings as "a table" {
        /// The most that the lists of contacts may grow to, in MB.
        memory_limit: f32 = 1000.0 => Positive,
        /// The pairs that there is room for at first. By default there is one for each triangle, and
        /// more for a small mesh. Rigid bodies have four each.
        capacity: usize => 1..=100_000_000,
        /// The steps in a frame, each of which finds its own contacts; with coupled solvers, the
        /// exchanges. By default there are as many as any implicit body has, and 240 a second if any
        /// body is position-based. Bodies of one kind that leave their `substeps` open take up to 8
        /// times more in hard contact.
        steps: usize => 1..=MAX_SUBSTEPS,
    }
}
