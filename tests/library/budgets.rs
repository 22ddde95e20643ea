//! What a frame may cost a GPU. Counts are the same in every run.

use passflow::Result;

use crate::counts::{assert_scales, assert_within_budgets};

#[test]
fn the_first_frames_of_three_scenes_keep_to_their_barriers_and_waits() -> Result<()> {
    assert_within_budgets([40, 40, 16])
}

#[test]
fn ten_times_the_tets_take_at_most_twice_the_barriers() -> Result<()> {
    assert_scales("cantilever", &[], "soft_body.beam.resolution=60", 20)
}
