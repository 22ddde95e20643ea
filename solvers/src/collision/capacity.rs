//! The room in the lists of candidates and of pairs.

use passflow_core::{Result, Store};

use super::pairs::Pair;
use super::{CollisionSettings, Collisions};
use crate::ops::grown;

/// A flat, regular mesh has about 9 candidates for each triangle.
const CANDIDATES_PER_PAIR: usize = 16;
/// For each triangle. The faces of a cut touch from the start.
const PAIRS_AT_A_CUT: usize = 4;
/// A small mesh has more to spare, since growing takes a compilation: so many for each triangle, within these bounds.
const PAIRS_OF_SMALL_MESH: usize = 16;
const LEAST_USUAL_PAIRS: [usize; 2] = [512, 16_384];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Capacity {
    pub candidates: usize,
    pub pairs: usize,
}

impl Capacity {
    pub fn at_first(triangles: usize, is_cut: bool, settings: &CollisionSettings) -> Self {
        let [least, most] = LEAST_USUAL_PAIRS;
        let usual = triangles.max((PAIRS_OF_SMALL_MESH * triangles).clamp(least, most));
        let pairs = settings.capacity.unwrap_or(if is_cut {
            usual.max(PAIRS_AT_A_CUT * triangles)
        } else {
            usual
        });
        let wanted = Self { candidates: CANDIDATES_PER_PAIR * pairs, pairs };
        let share = (settings.memory_limit / wanted.megabytes()).min(1.0);
        let [candidates, pairs] =
            [wanted.candidates, pairs].map(|it| ((it as f32 * share) as usize).max(1));
        Self { candidates, pairs }
    }

    /// With room for what one of the lists `needed`, in at most `limit` MB.
    pub fn grown(self, needed: usize, limit: f32) -> Result<Self> {
        // If it was the pairs, and they are more than the candidates too, the next run will say so.
        if needed > self.candidates {
            let with = |candidates| Self { candidates, ..self };
            return grown::<[u32; 2]>(needed, limit, |room| with(room).megabytes()).map(with);
        }
        let with = |room: usize| Self { pairs: room.max(self.pairs), ..self };
        grown::<Pair>(needed, limit, |room| with(room).megabytes()).map(with)
    }

    /// With the transients that are as long as the lists.
    fn megabytes(self) -> f32 {
        20e-6 * self.candidates as f32 + 224e-6 * self.pairs as f32
    }
}

/// What a checkpoint needs.
impl Collisions {
    /// The room for candidates, and for pairs.
    pub(crate) fn capacities(&self) -> [usize; 2] {
        let Capacity { candidates, pairs } = self.lists.capacity();
        [candidates, pairs]
    }

    /// Starts from empty lists of just these sizes, unless they would pass `memory_limit`.
    pub(crate) fn resize(
        &mut self,
        store: &mut Store,
        [candidates, pairs]: [usize; 2],
    ) -> Result<()> {
        let capacity = Capacity { candidates, pairs };
        let is_allowed = candidates.min(pairs) > 0 && capacity.megabytes() <= self.memory_limit;
        let is_change = is_allowed && capacity != self.lists.capacity();
        if is_change { self.lists.grow(store, capacity) } else { Ok(()) }
    }
}
