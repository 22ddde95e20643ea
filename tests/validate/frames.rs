//! What a steady frame of each built-in scene costs.

use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};

use crate::counts::{assert_scales, assert_within_budgets, counts};
use crate::endurance::holdings;

#[test]
#[ignore = "long"]
fn three_whole_scenes_keep_to_their_barriers_and_waits() -> Result<()> {
    assert_within_budgets([100, 150, 180])
}

#[test]
#[ignore = "long"]
fn the_showcase_takes_at_most_4000_barriers_in_its_median_frame() -> Result<()> {
    let [median, most, waits] = counts(&Scene::built_in("showcase", &[])?, 150)?;
    println!("showcase: {median} barriers, {most} at most, and {waits} waits");
    assert!(median <= 4000);
    Ok(())
}

#[test]
#[ignore = "long"]
fn tower_takes_at_most_300_barriers_in_its_median_frame() -> Result<()> {
    let [median, most, waits] = counts(&Scene::built_in("tower", &[])?, 420)?;
    println!("tower: {median} barriers, {most} at most, and {waits} waits");
    assert!(median <= 300);
    Ok(())
}

#[test]
#[ignore = "long"]
fn drape_takes_at_most_1500_barriers_in_its_median_frame_and_4000_in_any() -> Result<()> {
    let [median, most, waits] = counts(&Scene::built_in("drape", &[])?, 100)?;
    println!("drape: {median} barriers, {most} at most, and {waits} waits");
    assert!(median <= 1500 && most <= 4000);
    Ok(())
}

#[test]
#[ignore = "long"]
fn ten_times_the_elements_take_at_most_twice_the_barriers() -> Result<()> {
    assert_scales("jelly", &[], "soft_body.jelly.resolution=37", 100)?;
    // The CFL condition alone asks for 2.15 times the substeps.
    assert_scales(
        "dam_break",
        &["liquid.water.substeps=4"],
        "liquid.water.particle_spacing=0.00464",
        20,
    )?;
    assert_scales("flag", &[], "cloth.flag.resolution=145", 20)
}

#[test]
#[ignore = "long"]
fn a_steady_frame_allocates_nothing_and_moves_little() -> Result<()> {
    let mut gpu = Gpu::open()?;
    for name in Scene::built_in_names() {
        let mut world = World::new(&mut gpu, &Scene::built_in(name, &[])?)?;
        let (mut frames, mut steady) = (Vec::new(), 0);
        while world.frame() < 40 {
            let (held, mut stepped) = (holdings(&gpu), Ok(()));
            let heap = allocation_counter::measure(|| stepped = world.step(&mut gpu));
            stepped?;
            steady += usize::from(heap.count_total == 0 && held == holdings(&gpu));
            let issued = world.program().issued();
            frames.push([issued.barriers, issued.waits, issued.host_bytes]);
        }
        let [barriers, waits, bytes] = [0, 1, 2].map(|column| {
            frames.sort_by_key(|frame| frame[column]);
            [frames[frames.len() / 2][column], frames[frames.len() - 1][column]]
        });
        println!(
            "{name}: {steady} of 40 frames allocate nothing; median and most barriers {barriers:?}, waits {waits:?}, bytes {bytes:?}"
        );
        assert!(steady >= 32);
    }
    Ok(())
}
