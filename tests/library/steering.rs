//! A host that drags bodies, moves colliders, and steps a world on a thread.

use std::sync::mpsc::channel;

use passflow::glam::{Quat, Vec3};
use passflow::picture::Portrait;
use passflow::scene::{Scene, World, WorldThread};
use passflow::{Gpu, Pose, Result};

use crate::checkpoint_file::CheckpointFile;
use crate::devices;
use crate::endurance::bits;

const FLOOR: &str = "[collider.floor]\nshape = { plane = [0, 1, 0] }\n";
const SHEET: &str = "shape = { sheet = [0.4, 0.4] }\nresolution = 6\nposition = [0, 0.01, 0]\n";
const CUBE: &str = "shape = { box = [0.4, 0.4, 0.4] }\nposition = [0, 0.2, 0]\n";

fn world(gpu: &mut Gpu, objects: &str) -> Result<World> {
    World::new(gpu, &Scene::parse(&format!("{FLOOR}{objects}"), &[])?)
}

fn advance(gpu: &mut Gpu, world: &mut World, frames: usize) -> Result<()> {
    (0..frames).try_for_each(|_| world.step(gpu))
}

/// Lifts the object `it` off the floor by a corner, holds it there, and drops it.
fn lift_by_a_corner(gpu: &mut Gpu, objects: &str) -> Result<()> {
    let mut world = world(gpu, objects)?;
    let grabbed = world.grab(gpu, Vec3::new(0.195, 2.0, 0.195), Vec3::NEG_Y)?.unwrap();
    assert_eq!(grabbed.object, "it");
    world.program().check_hazards()?;
    let start = world.positions(gpu, "it")?;
    let gap = |index: usize| start[index].distance(grabbed.point);
    let corner = (0..start.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap();

    let target = Vec3::new(0.4, 0.9, 0.2);
    world.drag_to(target)?;
    advance(gpu, &mut world, 60)?;
    let held = world.positions(gpu, "it")?;
    let (miss, lowest) = (held[corner].distance(target), held.iter().fold(9.0, |a, b| b.y.min(a)));
    println!("{miss:.4} m from the hand, and {lowest:.3} m above the floor: {objects:?}");
    assert!(miss < 0.05 && (0.1..0.5).contains(&lowest), "{miss} {lowest} {objects}");

    world.release();
    let height = |points: &[Vec3]| points.iter().sum::<Vec3>().y / points.len() as f32;
    // It may be let go as it swings upward, and may bounce.
    let mut fall = 0.0_f32;
    for _ in 0..4 {
        advance(gpu, &mut world, 5)?;
        fall = fall.max(height(&held) - height(&world.positions(gpu, "it")?));
    }
    assert!(fall > 0.08, "{fall} {objects}");
    Ok(())
}

#[test]
fn cloth_of_each_method_is_lifted_and_dropped() -> Result<()> {
    let gpu = &mut devices::open()?;
    [
        "",
        "self_collision = false",
        "self_collision = false\nmethod = 'springs'",
        "self_collision = false\nmethod = 'xpbd'",
        "self_collision = false\nintegrator = 'explicit'\nweft = 50\nwarp = 50",
    ]
    .iter()
    .try_for_each(|keys| lift_by_a_corner(gpu, &format!("[cloth.it]\n{SHEET}{keys}")))
}

#[test]
fn soft_and_shell_bodies_are_lifted_and_dropped() -> Result<()> {
    let gpu = &mut devices::open()?;
    for method in ["newton", "projective", "xpbd", "shape_matching"] {
        lift_by_a_corner(
            gpu,
            &format!("[soft_body.it]\n{CUBE}resolution = 4\nmethod = '{method}'"),
        )?;
    }
    lift_by_a_corner(gpu, &format!("[shell_body.it]\n{CUBE}resolution = 4"))
}

#[test]
fn the_rigid_body_that_the_ray_meets_is_lifted_and_dropped() -> Result<()> {
    let gpu = &mut devices::open()?;
    let others =
        "[rigid.others]\nshape = { sphere = 0.1 }\npositions = [[3, 0.1, 0], [4, 0.1, 0]]\n";
    let it = "[rigid.it]\nshape = { box = [0.4, 0.4, 0.4] }\nposition = [0, 0.2, 0]";
    lift_by_a_corner(gpu, &format!("{others}{it}"))?;

    let mut world = world(gpu, &format!("{it}\n{others}"))?;
    let grabbed = world.grab(gpu, Vec3::new(9.0, 0.1, 0.0), Vec3::NEG_X)?.unwrap();
    assert!(grabbed.point.abs_diff_eq(Vec3::new(4.1, 0.1, 0.0), 5e-3), "{grabbed:?}");
    world.drag_to(Vec3::new(4.0, 1.0, 0.0))?;
    advance(gpu, &mut world, 20)?;
    let balls = world.poses(gpu, "others")?;
    assert!(balls[0].position.y < 0.11 && balls[1].position.y > 0.8, "{balls:?}");
    Ok(())
}

#[test]
fn a_grab_that_holds_nothing_changes_no_bit() -> Result<()> {
    let gpu = &mut devices::open()?;
    let lid = "[collider.lid]\nshape = { box = [1, 0.1, 1] }\nposition = [0, 1, 0]\n";
    let objects = format!("{lid}[soft_body.it]\n{CUBE}resolution = 3");
    let (mut touched, mut alone) = (world(gpu, &objects)?, world(gpu, &objects)?);
    assert_eq!(touched.grab(gpu, Vec3::Y * 2.0, Vec3::Y)?, None);
    assert_eq!(touched.grab(gpu, Vec3::Y * 2.0, Vec3::NEG_Y)?, None);
    assert_eq!(touched.program().to_text(), alone.program().to_text());
    assert!(touched.grab(gpu, Vec3::ZERO, Vec3::ZERO).is_err());
    assert!(touched.drag_to(Vec3::NAN).is_err());

    // Straight through a vertex.
    assert!(touched.grab(gpu, Vec3::Y * 0.8, Vec3::NEG_Y)?.is_some());
    touched.release();
    touched.drag_to(Vec3::ONE)?;
    advance(gpu, &mut touched, 3)?;
    advance(gpu, &mut alone, 3)?;
    assert_eq!(touched.positions(gpu, "it")?, alone.positions(gpu, "it")?);
    Ok(())
}

#[test]
fn a_moved_collider_leaves_its_keyframes_and_carries_a_body() -> Result<()> {
    let gpu = &mut devices::open()?;
    let lift = "[collider.lift]\nshape = { box = [1, 0.2, 1] }\nposition = [0, 1, 0]\n\
        keyframes = [{ time = 1, position = [0, 0.4, 0] }]\n";
    let body = "[rigid.it]\nshape = { box = [0.2, 0.2, 0.2] }\nposition = [0, 1.2, 0]";
    let mut world = world(gpu, &format!("{lift}{body}"))?;
    let top = |gpu: &mut Gpu, world: &World| -> Result<f32> {
        Ok(world.positions(gpu, "lift")?.iter().fold(0.0, |top, point| point.y.max(top)))
    };
    advance(gpu, &mut world, 10)?;
    for frame in 1..=20 {
        world.move_collider("lift", Pose::at(Vec3::Y * (0.9 + 0.005 * frame as f32)))?;
        assert!((top(gpu, &world)? - (0.995 + 0.005 * frame as f32)).abs() < 1e-5);
        world.step(gpu)?;
    }
    advance(gpu, &mut world, 20)?;
    assert!((top(gpu, &world)? - 1.1).abs() < 1e-5);
    assert!((world.poses(gpu, "it")?[0].position.y - 1.2).abs() < 3e-3);

    let mut refusal = |name, pose| world.move_collider(name, pose).unwrap_err().to_string();
    assert!(refusal("lifts", Pose::IDENTITY).contains("did you mean `lift`"));
    assert!(refusal("it", Pose::IDENTITY).contains("not a collider"));
    assert!(refusal("lift", Pose::at(Vec3::NAN)).contains("finite"));
    assert!(refusal("lift", Pose { rotation: Quat::NAN, ..Pose::IDENTITY }).contains("unit"));
    world.step(gpu)
}

#[test]
fn cloth_and_liquids_meet_a_moved_collider_as_they_meet_a_keyframed_one() -> Result<()> {
    let gpu = &mut devices::open()?;
    let lift = "[collider.lift]\nshape = { box = [0.2, 0.2, 0.2] }\nposition = [0, -0.1, 0]\n";
    let rising = "keyframes = [{ time = 1, position = [0, 0.5, 0] }]\n";
    let liquid = "[liquid.it]\nparticle_spacing = 0.025\n\
        domain = { min = [-0.2, 0, -0.2], max = [0.2, 0.4, 0.2] }\n\
        fill = [{ min = [-0.2, 0, -0.2], max = [0.2, 0.1, 0.2] }]";
    let sheet = format!("[cloth.it]\n{SHEET}self_collision = false");
    for it in [sheet, liquid.into(), format!("{liquid}\nmethod = 'wcsph'")] {
        let mut keyframed = world(gpu, &format!("{lift}{rising}{it}"))?;
        let mut moved = world(gpu, &format!("{lift}{it}"))?;
        let start = moved.positions(gpu, "it")?;
        for frame in 1..=8 {
            moved.move_collider("lift", Pose::at(Vec3::Y * (0.01 * frame as f32 - 0.1)))?;
            moved.step(gpu)?;
            keyframed.step(gpu)?;
        }
        let (end, expected) = (moved.positions(gpu, "it")?, keyframed.positions(gpu, "it")?);
        let farthest = |others: &[Vec3]| {
            end.iter().zip(others).fold(0.0, |most, (a, &b)| a.distance(b).max(most))
        };
        let (travel, error) = (farthest(&start), farthest(&expected));
        assert!(travel > 0.06 && error < 2e-3, "{travel} {error} {it}");
    }
    Ok(())
}

#[test]
fn a_steered_world_resumes_with_its_colliders_and_is_freed_whole() -> Result<()> {
    let gpu = &mut devices::open()?;
    let text = format!(
        "camera.size = [32, 32]\n{FLOOR}[soft_body.it]\n{CUBE}resolution = 3\n\
        [rigid.ball]\nshape = {{ sphere = 0.1 }}\nposition = [3, 0.1, 0]"
    );
    let scene = Scene::parse(&text, &[])?;
    let mut steered = World::new(gpu, &scene)?;
    for x in [0.0, 3.0] {
        assert!(steered.grab(gpu, Vec3::new(x, 2.0, 0.0), Vec3::NEG_Y)?.is_some());
        steered.move_collider("floor", Pose::at(Vec3::Y * (0.01 + 0.002 * x)))?;
        steered.step(gpu)?;
    }
    steered.release();
    steered.move_collider("floor", Pose::at(Vec3::Y * 0.03))?;
    let checkpoint = CheckpointFile::of(&steered.checkpoint(gpu)?)?.load()?;
    let mut resumed = World::new(gpu, &scene)?.resume(gpu, &checkpoint)?;
    assert_eq!(resumed.warnings(), steered.warnings());
    for frame in 2..5 {
        assert!(bits(gpu, &resumed)? == bits(gpu, &steered)?, "frame {frame}");
        steered.step(gpu).and(resumed.step(gpu))?;
    }

    Portrait::new(gpu, &scene, &steered)?.draw(gpu, &steered)?;
    drop((steered, resumed));
    assert_eq!(gpu.memory_bytes(), 0);
    Ok(())
}

#[test]
fn a_host_does_not_wait_for_a_job_and_hears_of_its_end() -> Result<()> {
    let mut gpu = devices::open()?;
    let world = world(&mut gpu, &format!("[soft_body.it]\n{CUBE}resolution = 3"))?;
    let (thread, (open, gate)) = (WorldThread::new(gpu, world)?, channel());
    let mut first = thread.start(move |gpu, world| {
        gate.recv().unwrap_or(());
        world.step(gpu).map(|()| world.frame())
    });
    let wrong = thread.start(|gpu, world| world.positions(gpu, "absent"));
    drop(thread.start(|gpu, world| world.step(gpu)));
    assert!(!first.is_ready());
    open.send(()).unwrap();
    assert!(wrong.wait().is_err() && first.is_ready() && first.is_ready());
    assert_eq!(first.wait()?, 1);
    let (gpu, world) = thread.stop()?;
    assert_eq!(world.frame(), 2);

    let thread = WorldThread::new(gpu, world)?;
    let lost = thread.start::<()>(|_, _| panic!("a host's mistake"));
    assert!(lost.wait().is_err() && thread.start(|_, _| Ok(())).wait().is_err());
    assert!(thread.stop().is_err());
    Ok(())
}
