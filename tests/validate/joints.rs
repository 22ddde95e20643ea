//! Joints, real robots and copies at full size, with the default settings.

use std::time::Instant;

use passflow::glam::{Vec3, Vec3Swizzles};
use passflow::scene::{Scene, World};
use passflow::{CompileOptions, Result};

use crate::devices;
use crate::endurance::bits;
use crate::linkage::{arm, ragdoll, swing_chain};
use crate::real_file;
use crate::yard::{FLOOR, Yard};

fn robot(file: &str, keys: &str) -> String {
    let path = real_file("../robots/example-robot-data/robots").join(file);
    format!("[robot.it]\nurdf = {path:?}\n{keys}\n")
}

fn quadruped() -> String {
    let pose = "pose = { FL_HFE = 45, FL_KFE = -90, FR_HFE = 45, FR_KFE = -90, HL_HFE = -45, HL_KFE = 90, HR_HFE = -45, HR_KFE = 90 }";
    let keys = format!("fixed_base = false\nposition = [0, 0.25, 0]\n{pose}\n{FLOOR}");
    robot("solo_description/robots/solo12.urdf", &keys)
}

#[test]
#[ignore = "long"]
fn chains_do_not_stretch() -> Result<()> {
    for (links, ratio) in [(50, 1.0), (50, 1e4), (50, 1e6), (790, 1e4)] {
        let (stretch, gain) = swing_chain(links, ratio, 400)?;
        println!(
            "{links} links under {ratio} times their mass: {:.4}% of stretch, {:+.2}% of energy",
            100.0 * stretch,
            100.0 * gain
        );
        assert!(stretch < 1e-3 && gain < 0.01);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_heap_of_ragdolls_comes_to_rest() -> Result<()> {
    let doll = |at: u8| {
        let it = f32::from(at);
        ragdoll(
            at.into(),
            Vec3::new(0.2 * (3.0 * it).sin(), 0.5 + 0.5 * it, 0.2 * (5.0 * it).cos()),
            137.0 * it,
        )
    };
    let mut yard = Yard::new(&(FLOOR.to_owned() + &String::from_iter((0..6).map(doll))))?;
    let (first, rise) = (yard.total("energy"), yard.energy_rise(600)?);
    let moving = yard.total("kinetic_energy") / first;
    println!("6 ragdolls: energy rises {rise:.1e}, {moving:.1e} still moves");
    assert!(rise < 1e-3 && moving < 1e-4);
    yard.picture("ragdolls")
}

#[test]
#[ignore = "long"]
fn each_real_robot_holds_its_pose() -> Result<()> {
    for file in [
        "panda_description/urdf/panda.urdf",
        "solo_description/robots/solo12.urdf",
        "double_pendulum_description/urdf/double_pendulum_simple.urdf",
        "double_pendulum_description/urdf/double_pendulum_continuous.urdf",
    ] {
        let mut yard = Yard::new(&robot(file, ""))?;
        let moved = yard.shifts("it", 60)?.iter().map(|it| it.length()).fold(0.0, f32::max);
        println!("{file}: {} joints, moves {moved:.1e} m", yard.world.joint_names().count());
        assert!(moved < 1e-5);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_quadruped_stands_asleep_or_awake() -> Result<()> {
    for keys in ["", "[rigid.far]\nshape.sphere = 0.1\nposition = [5, 0.1, 0]\nsleep = false"] {
        let mut yard = Yard::new(&(quadruped() + keys))?;
        yard.run(30)?;
        let drift = 1e3 * yard.shifts("it", 600)?[0].length();
        println!("it drifts {drift:.4} mm in 10 s");
        assert!(drift < 0.1);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn the_arm_moves_a_jelly_and_a_cloth() -> Result<()> {
    let mut yard = Yard::of(Scene::built_in("pick_and_place", &[])?)?;
    // Each is lifted by one frame, and lies at a bearing from the arm's foot by another.
    for (name, lifted, placed, degrees) in [("jelly", 90, 180, 45.0), ("napkin", 306, 400, 5.0)] {
        let mut points_at = |frame: usize| {
            yard.run(frame - yard.world.frame())?;
            yard.world.positions(&mut yard.gpu, name)
        };
        let clearance = points_at(lifted)?.iter().fold(1.0, |low, it| it.y.min(low));
        let points = points_at(placed)?;
        let middle = points.iter().sum::<Vec3>() / points.len() as f32;
        let bearing = -middle.xz().to_angle().to_degrees();
        println!(
            "{name}: lifted {clearance:.3} m clear, and left at {bearing:.1}°, {:.3} m high",
            middle.y
        );
        assert!(clearance > 0.03 && (bearing - degrees).abs() < 6.0 && middle.y < 0.03);
    }
    yard.picture("pick_and_place")
}

/// The barriers of each of the first frames, for so many `copies`, which start at these `speeds` in turn.
fn barriers(text: &str, copies: usize, speeds: &[f32]) -> Result<Vec<u64>> {
    let start = Instant::now();
    let mut yard = Yard::new(&format!("copies = {copies}\n{text}"))?;
    let (time, bytes) = (start.elapsed().as_secs_f32(), yard.gpu.memory_bytes() >> 20);
    for (copy, speed) in (0..copies).zip(speeds.iter().cycle()) {
        let velocity = Vec3::new(*speed, -speed, 0.0);
        yard.world.set_velocity(&mut yard.gpu, &format!("it@{copy}"), velocity, Vec3::ZERO)?;
    }
    let all = (0..10).map(|_| yard.run(1).map(|()| yard.world.issued().barriers));
    let all = all.collect::<Result<_>>()?;
    println!("{copies}: set up in {time:.1} s, {bytes} MiB, barriers {all:?}");
    Ok(all)
}

#[test]
#[ignore = "long"]
fn a_thousand_copies_take_the_barriers_of_the_slowest() -> Result<()> {
    let jelly =
        "[soft_body.it]\nshape.box = [0.1, 0.1, 0.1]\nresolution = 3\nposition = [0, 0.06, 0]\n";
    let speeds = [0.0, 0.1, 0.2, 0.3, 0.5];
    for text in [quadruped(), format!("{jelly}{FLOOR}")] {
        let alone =
            speeds.iter().map(|&it| barriers(&text, 1, &[it])).collect::<Result<Vec<_>>>()?;
        let slowest: u64 = (0..10).filter_map(|frame| alone.iter().map(|it| it[frame]).max()).sum();
        for copies in [256, 1024] {
            let ratio =
                barriers(&text, copies, &speeds)?.iter().sum::<u64>() as f64 / slowest as f64;
            println!("  {ratio:.2} times those of the slowest in each frame");
            assert!(ratio <= 1.5);
        }
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn checks_find_no_fault_in_joints_and_change_no_bit() -> Result<()> {
    let scene = Scene::parse(include_str!("../fixtures/version-1-joints.toml"), &[])?;
    let gpu = &mut devices::open()?;
    let mut checked = World::with_options(gpu, &scene, CompileOptions::default().check(true))?;
    let mut plain = World::new(gpu, &scene)?;
    (0..3).try_for_each(|_| checked.step(gpu).and(plain.step(gpu)))?;
    assert!(bits(gpu, &checked)? == bits(gpu, &plain)?);
    Ok(())
}

#[test]
#[ignore = "long"]
fn joints_in_lockstep_have_the_bits_of_one_copy() -> Result<()> {
    let jelly =
        "[soft_body.jelly]\nshape.box = [0.1, 0.1, 0.1]\nresolution = 3\nposition = [0, 0, 1]\n";
    let [one, many] = [1, 8].map(|count| {
        let mut yard = Yard::new(&format!("copies = {count}\n{jelly}{}", arm("")))?;
        yard.run(3).and_then(|()| yard.world.positions(&mut yard.gpu, "arm"))
    });
    assert!(many? == one?.repeat(8));
    Ok(())
}
