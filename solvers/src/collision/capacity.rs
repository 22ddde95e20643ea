//! The room in the lists of candidates and of pairs.

use passflow_core::{Error, ErrorKind, Result, Store};

use super::pairs::Pair;
use super::{CollisionSettings, Collisions};

/// A flat, regular mesh has about 9 candidates for each triangle.
const CANDIDATES_PER_PAIR: usize = 16;
const LEAST_USUAL_PAIRS: usize = 16_384;
/// Growing takes a new program, so it should be rare.
const GROWTH: usize = 3;
/// Every device can bind this many bytes.
pub(crate) const SAFE_BINDING: usize = 128 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Capacity {
    pub candidates: usize,
    pub pairs: usize,
}

impl Capacity {
    pub fn at_first(triangles: usize, settings: &CollisionSettings) -> Self {
        let pairs = settings.capacity.unwrap_or(triangles.max(LEAST_USUAL_PAIRS));
        let wanted = Self { candidates: CANDIDATES_PER_PAIR * pairs, pairs };
        let share = (settings.memory_limit / wanted.megabytes()).min(1.0);
        let [candidates, pairs] =
            [wanted.candidates, pairs].map(|it| ((it as f32 * share) as usize).max(1));
        Self { candidates, pairs }
    }

    /// With room for what one of the lists `needed`, in at most `limit` MB.
    pub fn grown(self, needed: usize, limit: f32) -> Result<Self> {
        // If it was the pairs, and they are more than the candidates too, the next run will say so.
        let is_candidates = needed > self.candidates;
        let safe =
            SAFE_BINDING / if is_candidates { size_of::<[u32; 2]>() } else { size_of::<Pair>() };
        let with = |room: usize| {
            let room = if needed <= safe { room.min(safe) } else { room };
            match is_candidates {
                true => Self { candidates: room, ..self },
                false => Self { pairs: room.max(self.pairs), ..self },
            }
        };
        let choices = [GROWTH * needed, needed + needed / 4, needed].map(with);
        choices.into_iter().find(|it| it.megabytes() <= limit).ok_or_else(|| {
            let megabytes = with(needed).megabytes();
            let message =
                format!("{needed} contacts need {megabytes:.1} MB, and `memory_limit` is {limit}");
            let help =
                "raise `contact.memory_limit`, or use a smaller `thickness` or coarser meshes";
            Error::new(ErrorKind::Limit, message).help(help)
        })
    }

    /// With the transients that are as long as the lists.
    fn megabytes(self) -> f32 {
        20e-6 * self.candidates as f32 + 224e-6 * self.pairs as f32
    }
}

/// What a checkpoint needs.
#[doc(hidden)]
impl Collisions {
    /// The room for candidates, and for pairs.
    pub fn capacities(&self) -> [usize; 2] {
        let Capacity { candidates, pairs } = self.lists.capacity();
        [candidates, pairs]
    }

    /// Starts from empty lists of just these sizes, unless they would pass `memory_limit`.
    pub fn resize(&mut self, store: &mut Store, [candidates, pairs]: [usize; 2]) -> Result<()> {
        let capacity = Capacity { candidates, pairs };
        let is_allowed = candidates.min(pairs) > 0 && capacity.megabytes() <= self.memory_limit;
        let is_change = is_allowed && capacity != self.lists.capacity();
        if is_change { self.lists.grow(store, capacity) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spare_room_passes_neither_the_limit_nor_a_binding_that_would_have_done() -> Result<()> {
        let now = Capacity { candidates: 2_000_000, pairs: 100 };
        assert_eq!(now.grown(1000, 1000.0)?, Capacity { pairs: 3000, ..now });
        assert_eq!(now.grown(3_000_000, 1000.0)?, Capacity { candidates: 9_000_000, ..now });
        assert_eq!(now.grown(1_000_000, 1000.0)?.pairs, SAFE_BINDING / 96);
        assert_eq!(now.grown(100_000, 70.0)?.pairs, 125_000);
        assert!(now.grown(100_000, 60.0).is_err());
        Ok(())
    }
}
