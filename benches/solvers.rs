//! A frame of each built-in scene. Between them they use every solver.

mod common;

use std::time::Instant;

use passflow::scene::{Checkpoint, Scene, World};
use passflow::{Gpu, Result};

/// By then most have landed or folded.
const FRAME: usize = 30;

fn main() -> Result<()> {
    let (mut criterion, mut gpu) = (common::criterion(), Gpu::open()?);
    for name in Scene::built_in_names() {
        let (scene, mut start) = (Scene::built_in(name, &[])?, None);
        // Each sample is the same frame, and a scene that is filtered out is never built.
        common::median_of(&mut criterion, "frame", name, || {
            let checkpoint = match &start {
                Some(checkpoint) => checkpoint,
                None => start.insert(lead_in(&mut gpu, &scene)?),
            };
            let mut world = World::new(&mut gpu, &scene)?.resume(&mut gpu, checkpoint)?;
            // A world's first step also records its commands.
            world.step(&mut gpu)?;
            let begun = Instant::now();
            world.step(&mut gpu)?;
            Ok(begun.elapsed())
        });
    }
    Ok(())
}

/// The scene one step before `FRAME`.
fn lead_in(gpu: &mut Gpu, scene: &Scene) -> Result<Checkpoint> {
    let mut world = World::new(gpu, scene)?;
    (1..FRAME).try_for_each(|_| world.step(gpu))?;
    world.checkpoint(gpu)
}
