//! Rigid islands that sleep, and what wakes them.

use passflow::glam::Vec3;
use passflow::{Pose, Result};

use crate::assert_near;
use crate::own_solver::metric;
use crate::stage::{FLOOR, MASS, Stage, cube};

const SHELF: &str = "[collider.shelf]\nshape.box = [1, 1, 1]\nposition = [0, 0.5, 0]\n";

#[test]
fn a_stack_sleeps_under_its_weight_and_wakes_as_if_it_had_not() -> Result<()> {
    let changes: [fn(&mut Stage) -> Result<()>; 8] = [
        |it| it.world.remove(&mut it.gpu, "shelf"),
        |it| it.world.set_pose(&mut it.gpu, "shelf", Pose::at(Vec3::Y * 0.499)),
        |it| it.world.move_collider("shelf", Pose::at(Vec3::new(0.001, 0.502, 0.0))),
        |it| it.world.set_gravity(&mut it.gpu, Vec3::new(6.0, -9.0, 0.0)),
        |it| it.world.set_force(&mut it.gpu, "stack[2]", Vec3::X * 60.0, Vec3::ZERO),
        |it| it.world.set_pose(&mut it.gpu, "stack[0]", Pose::at(Vec3::new(3.0, 0.1, 0.0))),
        |it| it.world.set_velocity(&mut it.gpu, "stack[2]", Vec3::X, Vec3::ZERO),
        |it| it.world.set_pose(&mut it.gpu, "far", Pose::at(Vec3::new(0.05, 1.75, 0.0))),
    ];
    let mut stage = Stage::new(&[FLOOR, &cube("rigid", "far", [0.0; 3], "")])?;
    for (index, change) in changes.iter().enumerate() {
        let mut course = |sleep: bool| {
            let stack = cube(
                "rigid",
                "stack",
                [0.0, 1.0, 0.0],
                &format!("grid = [1, 3, 1]\nsleep = {sleep}"),
            );
            // One that slides for ever keeps the solves running beside those asleep.
            let far = if index % 2 == 0 { "" } else { "friction = 0\nvelocity = [0.1, 0, 0]" };
            stage.change_to(&[
                FLOOR,
                SHELF,
                &stack,
                &cube("rigid", "far", [5.0, 0.1, 0.0], far),
            ])?;
            stage.run(50)?;
            assert!(!sleep || metric(&stage.world, "stack.kinetic_energy") == 0.0);
            assert_eq!(metric(&stage.world, "stack.stack_height"), 3.0);
            assert_near(stage.force("stack", "shelf")?.y, 3.0 * MASS * 9.81, 1e-3);
            let barriers = stage.world.program().issued().barriers;
            change(&mut stage).and_then(|()| stage.run(15))?;
            stage.world.poses(&mut stage.gpu, "stack").map(|it| (it[2].position, barriers))
        };
        let (asleep, awake) = (course(true)?, course(false)?);
        assert!(asleep.0.distance(awake.0) < 2e-4, "{index}: {asleep:?} {awake:?}");
        assert!(
            index % 2 == 1 || asleep.1 <= 41 && asleep.1 + 30 < awake.1,
            "{asleep:?} {awake:?}"
        );
    }
    Ok(())
}
