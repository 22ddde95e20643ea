//! The barriers and the waits of a scene's frames.

use passflow::Result;
use passflow::scene::{Scene, World};

use crate::devices;

/// For the scenes that have one: the median and the most barriers of a frame, and the median waits.
pub const BUDGETS: [(&str, [u64; 3]); 3] =
    [("jelly", [250, 700, 3]), ("flag", [1000, 3000, 4]), ("dam_break", [200, 600, 3])];

/// Those three figures, over the first `frames`.
pub fn counts(scene: &Scene, frames: usize) -> Result<[u64; 3]> {
    let mut gpu = devices::open()?;
    let (mut world, mut barriers, mut waits) =
        (World::new(&mut gpu, scene)?, Vec::new(), Vec::new());
    for _ in 0..frames {
        world.step(&mut gpu)?;
        barriers.push(world.program().issued().barriers);
        waits.push(world.program().issued().waits);
    }
    barriers.sort_unstable();
    waits.sort_unstable();
    Ok([barriers[frames / 2], barriers[frames - 1], waits[frames / 2]])
}

/// Checks the first frames of each scene in [`BUDGETS`].
pub fn assert_within_budgets(frames: [usize; 3]) -> Result<()> {
    for ((name, budget), frames) in BUDGETS.into_iter().zip(frames) {
        let found = counts(&Scene::built_in(name, &[])?, frames)?;
        println!("{name}: median and most barriers, and median waits {found:?}");
        assert!(found.iter().zip(budget).all(|(found, most)| *found <= most), "{name}: {found:?}");
    }
    Ok(())
}

/// Checks that a built-in scene with some `settings` takes at most twice the barriers after one more.
pub fn assert_scales(name: &str, settings: &[&str], change: &str, frames: usize) -> Result<()> {
    let [usual, ..] = counts(&Scene::built_in(name, settings)?, frames)?;
    let [large, ..] = counts(&Scene::built_in(name, &[settings, &[change]].concat())?, frames)?;
    println!("{name}: {usual} barriers, and {large} with {change}");
    assert!(large <= 2 * usual, "{name}: {usual}, {large}");
    Ok(())
}
