//! A frame of each built-in scene. Between them they use every solver.

mod common;

use std::time::Instant;

use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};

/// By then most have landed or folded.
const FRAME: usize = 30;

fn main() -> Result<()> {
    let (mut criterion, mut gpu) = (common::criterion(), Gpu::open()?);
    for name in Scene::built_in_names() {
        let (scene, mut start) = (Scene::built_in(name, &[])?, None);
        // Each sample is the same frame, and a scene that is filtered out is never built.
        common::median_of(&mut criterion, "frame", name, || {
            let (mut world, checkpoint) = match start.take() {
                Some(start) => start,
                None => {
                    let mut world = World::new(&mut gpu, &scene)?;
                    (0..FRAME).try_for_each(|_| world.step(&mut gpu))?;
                    let checkpoint = world.checkpoint(&mut gpu)?;
                    (world, checkpoint)
                }
            };
            let begun = Instant::now();
            world.step(&mut gpu)?;
            let time = begun.elapsed();
            start = Some((world.resume(&mut gpu, &checkpoint)?, checkpoint));
            Ok(time)
        });
    }
    Ok(())
}
