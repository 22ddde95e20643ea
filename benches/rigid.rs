//! How the time and the memory of a rigid step grow with the bodies.

mod common;

use passflow::glam::Vec3;
use passflow::mesh::Shape;
use passflow::rigid::{Layout, RigidBodies, RigidGroup, RigidSettings};
use passflow::{Collider, Environment, Gpu, Graph, Result};

fn main() -> Result<()> {
    let mut criterion = common::criterion();
    for side in [32, 55, 100] {
        let mut gpu = Gpu::open()?;
        let floor = Collider::new(Shape::Plane(Vec3::Y));
        let environment =
            Environment::new(&mut gpu, 1.0 / 60.0, Environment::EARTH_GRAVITY, &[floor])?;
        // They touch on all sides, so each has the most contacts that a box can.
        let poses = Layout::Grid([side, 10, side]).poses(Vec3::ONE, 0.0)?;
        let boxes = RigidGroup::new(Shape::Box(Vec3::ONE))?.poses(poses);
        let (bodies, mut graph) = (
            RigidBodies::new(
                &mut gpu,
                &[boxes],
                &RigidSettings::default().sleep(false),
                &environment,
            )?,
            Graph::new(),
        );
        bodies.step(&mut graph);
        let readback = bodies.measure(&mut graph, 0);
        let mut program = gpu.compile(&graph)?;
        gpu.run(&mut program)?;
        let count = bodies.count() as f64;
        let time = common::median(&mut criterion, "rigid", &format!("{count} boxes"), || {
            gpu.run(&mut program).map(drop)
        });
        let (bytes, device) = (gpu.memory_bytes() as f64, gpu.info().name.clone());
        let frame = gpu.run(&mut program)?;
        let measures = readback.read(&frame)?;
        assert!(measures.stack_height == 10 && measures.overlap < 1e-3);
        println!(
            "{count} boxes on {device}: {:.1} µs and {:.0} bytes each, in {} dispatches",
            1e6 * time / count,
            bytes / count,
            frame.issued().dispatches
        );
    }
    Ok(())
}
