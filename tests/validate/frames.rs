//! What a steady frame of each built-in scene costs.

use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};

use crate::endurance::holdings;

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
            let substeps =
                world.metrics().find(|it| it.0 == "water.substeps").map_or(1.0, |it| it.1);
            frames.push([(issued.dispatches as f64 / substeps) as u64, issued.host_bytes]);
        }
        let [dispatches, bytes] = [0, 1].map(|column| {
            frames.sort_by_key(|frame| frame[column]);
            [frames[frames.len() / 2][column], frames[frames.len() - 1][column]]
        });
        println!(
            "{name}: {steady} of 40 frames allocate nothing; median and most dispatches {dispatches:?}, bytes {bytes:?}"
        );
        assert!(steady >= 32);
    }
    Ok(())
}
