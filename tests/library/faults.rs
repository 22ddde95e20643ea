//! A device that is lost or runs out of memory, and leaks.

use passflow::scene::{Scene, World};
use passflow::{ErrorKind, Gpu, Result};

use crate::endurance::{SMALL_STACK, bits, cycle, holdings};

/// Makes a world, grows its lists, saves it and resumes it.
fn eventful_life(gpu: &mut Gpu, scene: &Scene) -> Result<Vec<u32>> {
    let mut world = World::new(gpu, scene)?;
    world.step(gpu)?;
    let checkpoint = world.checkpoint(gpu)?;
    world = World::new(gpu, scene)?.resume(gpu, &checkpoint)?;
    world.step(gpu)?;
    bits(gpu, &world)
}

#[test]
fn memory_may_run_out_anywhere_and_the_device_goes_on() -> Result<()> {
    let (mut gpu, scene) = (Gpu::open()?, Scene::parse(SMALL_STACK, &[])?);
    gpu.fail_allocation_after(Some(3));
    assert_eq!(World::new(&mut gpu, &scene).err().unwrap().kind(), ErrorKind::OutOfMemory);
    let (expected, held) = (eventful_life(&mut gpu, &scene)?, holdings(&gpu).1);
    for (failures, allocations) in (0..).step_by(37).enumerate() {
        gpu.fail_allocation_after(Some(allocations));
        match eventful_life(&mut gpu, &scene) {
            Err(error) => assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}"),
            Ok(found) => {
                assert!(found == expected && failures > 5, "{failures} failures");
                break;
            }
        }
        assert_eq!((gpu.memory_bytes(), gpu.live_objects()), (0, held));
    }
    Ok(())
}

#[test]
fn a_frame_that_loses_the_device_is_neither_continued_nor_saved() -> Result<()> {
    let (mut gpu, scene) = (Gpu::open()?, Scene::parse(SMALL_STACK, &[])?);
    let expected = eventful_life(&mut gpu, &scene)?;
    let mut world = World::new(&mut gpu, &scene)?;
    world.step(&mut gpu)?;
    let checkpoint = world.checkpoint(&mut gpu)?;
    gpu.lose_device_after(Some(1));
    assert_eq!(world.step(&mut gpu).unwrap_err().kind(), ErrorKind::Device);
    assert_eq!(world.positions(&mut gpu, "bricks").unwrap_err().kind(), ErrorKind::Device);
    for error in [world.step(&mut gpu).unwrap_err(), world.checkpoint(&mut gpu).unwrap_err()] {
        assert!(error.to_string().contains("frame 2 has failed"), "{error}");
    }
    drop((world, gpu));

    let mut gpu = Gpu::open()?;
    let mut world = World::new(&mut gpu, &scene)?.resume(&mut gpu, &checkpoint)?;
    world.step(&mut gpu)?;
    assert!(bits(&mut gpu, &world)? == expected);
    Ok(())
}

#[test]
fn neither_dropped_worlds_nor_frames_leak() -> Result<()> {
    let (mut gpu, scene) = (Gpu::open()?, Scene::parse(SMALL_STACK, &[])?);
    cycle(&mut gpu, &scene)?;
    let held = holdings(&gpu);
    (0..5).try_for_each(|_| cycle(&mut gpu, &scene))?;
    assert_eq!((holdings(&gpu), gpu.memory_bytes()), (held, 0));

    let mut world = World::new(&mut gpu, &scene)?;
    world.step(&mut gpu)?;
    let held = holdings(&gpu);
    (0..20).try_for_each(|_| world.step(&mut gpu))?;
    world.checkpoint(&mut gpu)?;
    assert_eq!(holdings(&gpu), held);
    Ok(())
}
