//! Worlds that are resumed, and made and dropped many times. The long checks share these.

use passflow::scene::{Checkpoint, Scene, World};
use passflow::{Gpu, Graph, Lease, Result, bytemuck, ops};

pub const FIXTURE_SCENE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1.toml");

/// Its list of contacts grows in the first frame.
pub const SMALL_STACK: &str = "contact.capacity = 1\n[collider.floor]\nshape = { plane = [0, 1, 0] }\n\
    [rigid.bricks]\nshape = { box = [1, 1, 1] }\ngrid = [1, 3, 1]";

/// The bits of each object's points, and of each metric.
pub fn bits(gpu: &mut Gpu, world: &World) -> Result<Vec<u32>> {
    let mut all = Vec::from_iter(world.metrics().map(|(_, value)| (value as f32).to_bits()));
    for name in world.names() {
        all.extend(bytemuck::cast_slice::<_, u32>(&world.positions(gpu, name)?));
    }
    Ok(all)
}

/// Checks that a world that resumes from a file, after some frames, keeps up with the one that was
/// saved for some more. Returns the size of the file.
pub fn assert_resumes(gpu: &mut Gpu, scene: &Scene, [before, after]: [usize; 2]) -> Result<u64> {
    let (mut unbroken, folder) = (World::new(gpu, scene)?, tempfile::tempdir().unwrap());
    let path = folder.path().join("saved");
    (0..before).try_for_each(|_| unbroken.step(gpu))?;
    unbroken.checkpoint(gpu)?.save(&path)?;
    let mut resumed = World::new(gpu, scene)?.resume(gpu, &Checkpoint::load(&path)?)?;
    assert_eq!((resumed.frame(), resumed.warnings()), (before, unbroken.warnings()));
    for frame in before..=before + after {
        if frame > before {
            unbroken.step(gpu).and(resumed.step(gpu))?;
        }
        assert!(bits(gpu, &unbroken)? == bits(gpu, &resumed)?, "frame {frame} of {}", scene.text());
    }
    Ok(path.metadata().unwrap().len())
}

/// Compiles, runs and drops a world and a graph of its own.
pub fn cycle(gpu: &mut Gpu, scene: &Scene) -> Result<()> {
    let mut world = World::new(gpu, scene)?;
    world.step(gpu)?;
    bits(gpu, &world)?;
    let (lease, mut graph) = (Lease::default(), Graph::new());
    let values = gpu.under(&lease, |store| store.upload("values", &[1.0_f32, -3.0]));
    let largest = ops::max_abs(&mut graph, values);
    graph.readback(largest);
    gpu.run_once(&graph)
}

/// The device's memory, its Vulkan objects, and the store's records.
pub fn holdings(gpu: &Gpu) -> (u64, usize, usize) {
    (gpu.memory_bytes(), gpu.live_objects(), gpu.record_count())
}
