//! Joints and motors, against closed forms.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use passflow::Result;
use passflow::glam::{Vec2, Vec3};
use passflow::rigid::Command;
use passflow::scene::{Scene, World};

use crate::assert_near;
use crate::checkpoint_file::load;
use crate::devices;
use crate::endurance::assert_resumes;
use crate::linkage::{arm, bar, hinge, joint, ragdoll, swing_chain};
use crate::yard::{FLOOR, Yard};

const G: f32 = 9.81;
/// About the hinge of the level `arm`.
const ARM_MOMENT: f32 = 0.4 * G * 0.5;
const WEIGHT: &str = "[rigid.weight]\nshape.sphere = 0.05\nmass = 1\n";
const FIXTURE_SCENE: &str = include_str!("../fixtures/version-1-joints.toml");
const FIXTURE: &[u8] = include_bytes!("../fixtures/version-1-joints.checkpoint");

/// The `WEIGHT` on an upright slide.
fn slide(keys: &str) -> Result<Yard> {
    let keys = format!("axis = [0, 1, 0]\n{keys}");
    Yard::new(
        &(WEIGHT.to_owned() + &joint("it", "prismatic", ["world", "weight"], Vec3::ZERO, &keys)),
    )
}

#[test]
fn a_light_chain_does_not_stretch_under_a_heavy_load() -> Result<()> {
    let (stretch, gain) = swing_chain(50, 1e4, 90)?;
    assert!(stretch < 1e-4 && gain.abs() < 0.01, "{stretch} {gain}");
    Ok(())
}

#[test]
fn a_pendulum_has_the_period_of_a_wide_swing_and_keeps_its_energy() -> Result<()> {
    let small_period = TAU * (0.4 * (1.0 / 3.0 + 0.02 * 0.02 / 12.0) / ARM_MOMENT).sqrt();
    let angles = Yard::new(&arm(""))?.course("it", 1200)?;
    let passes =
        angles.windows(2).zip(0_u16..).filter(|(it, _)| it[0] > -FRAC_PI_2 && it[1] <= -FRAC_PI_2);
    let times = Vec::from_iter(
        passes.map(|(it, frame)| (f32::from(frame) + (it[0] + FRAC_PI_2) / (it[0] - it[1])) / 60.0),
    );
    assert_near((times[10] - times[0]) / 10.0 / small_period, 1.18034, 1e-3);
    let highest = angles[1100..].iter().copied().fold(-PI, f32::max);
    assert!(highest.abs() < 0.005, "{highest}");
    Ok(())
}

#[test]
fn a_four_bar_linkage_follows_its_closed_form() -> Result<()> {
    let pivot = Vec2::new(0.6, 0.0);
    let pins = |angle: f32| {
        let first = 0.2 * Vec2::from_angle(angle);
        let (along, span) = (pivot - first).normalize_and_length();
        let foot = (0.55 * 0.55 - 0.4 * 0.4 + span * span) / (2.0 * span);
        [first, first + foot * along + (0.55 * 0.55 - foot * foot).sqrt() * along.perp()]
    };
    let [first, second] = pins(1.0);
    let parts = [
        bar("crank", Vec2::ZERO, first, 0.0),
        bar("coupler", first, second, 0.03),
        bar("rocker", pivot, second, 0.06),
        hinge("input", ["world", "crank"], Vec2::ZERO, "motor.velocity = 360"),
        hinge("first", ["crank", "coupler"], first, ""),
        hinge("second", ["coupler", "rocker"], second, ""),
        hinge("output", ["world", "rocker"], pivot, ""),
    ];
    let mut yard = Yard::new(&parts.concat())?;
    for frame in 1_u8..=70 {
        yard.run(1)?;
        let expected =
            (second - pivot).angle_to(pins(1.0 + TAU * f32::from(frame) / 60.0)[1] - pivot);
        assert!((yard.joint("output")?.position - expected).abs() < 0.05_f32.to_radians());
    }
    Ok(())
}

#[test]
fn a_motor_reports_what_it_holds_and_takes_commands_with_no_compiling() -> Result<()> {
    let mut yard = Yard::new(&arm("motor.target = 0"))?;
    yard.run(5)?;
    let (held, objects) = (yard.joint("it")?, yard.gpu.live_objects());
    assert_near(held.effort, ARM_MOMENT, 1e-3);
    assert!(held.force.abs_diff_eq(Vec3::Y * 0.4 * G, 1e-2), "{held:?}");
    for (command, position, velocity, effort) in [
        (Command::Target(1.0), 1.0, 0.0, ARM_MOMENT * 1_f32.cos()),
        (Command::Velocity(-2.0), 0.0, -2.0, ARM_MOMENT),
    ] {
        yard.world.set_motor(&mut yard.gpu, "it", command)?;
        yard.run(30)?;
        let it = yard.joint("it")?;
        let found = Vec3::new(it.position, it.velocity, it.effort);
        assert!(found.abs_diff_eq(Vec3::new(position, velocity, effort), 0.01), "{it:?}");
    }
    assert_eq!(yard.gpu.live_objects(), objects);
    Ok(())
}

#[test]
fn a_weak_motor_gives_way_until_it_balances_and_a_limit_takes_the_rest() -> Result<()> {
    let mut weak = Yard::new(&arm("motor = { target = 0, max_force = 1 }\ndamping = 1.5"))?;
    weak.run(360)?;
    assert_near(weak.joint("it")?.position, -(1.0 / ARM_MOMENT).acos(), 0.005);
    let mut stopped = Yard::new(&arm("limits = [-30, 30]"))?;
    assert_near(stopped.course("it", 60)?.into_iter().fold(0.0, f32::min), -PI / 6.0, 1e-4);
    assert_near(stopped.joint("it")?.effort, ARM_MOMENT * (PI / 6.0).cos(), 1e-3);
    Ok(())
}

#[test]
fn a_slide_follows_its_keyframes_its_spring_and_its_friction() -> Result<()> {
    assert_near(slide("motor.target = [[0, 0], [1, 2]]")?.course("it", 30)?[30], 1.0, 1e-3);
    let looped = "motor.target = { keyframes = [[0, 0], [0.1, 1], [0.2, 0]], loop = true }";
    for (position, frame) in slide(looped)?.course("it", 30)?.into_iter().zip(0_i16..) {
        assert!((6.0 * position - f32::from(6 - (frame % 12 - 6).abs())).abs() < 1e-3, "{frame}");
    }
    let (sag, frequency) = (G / 100.0, 99.75_f32.sqrt());
    for (position, frame) in
        slide("stiffness = 100\ndamping = 1")?.course("it", 90)?.into_iter().zip(0_u8..)
    {
        let time = f32::from(frame) / 60.0;
        let (sin, cos) = (frequency * time).sin_cos();
        let expected = sag * ((-0.5 * time).exp() * (cos + 0.5 / frequency * sin) - 1.0);
        assert!((position - expected).abs() < 0.01 * sag, "{position} {expected}");
    }
    assert_near(slide("friction = 4")?.course("it", 60)?[60], (4.0 - G) / 2.0, 2e-3);
    assert!(slide("friction = 9.9")?.course("it", 60)?[60].abs() < 1e-4);
    Ok(())
}

#[test]
fn a_joint_breaks_just_when_it_is_overloaded() -> Result<()> {
    for (strength, breaks) in [(9.7, true), (9.9, false)] {
        let keys = format!("breaking_force = {strength}");
        let mut yard = Yard::new(
            &(WEIGHT.to_owned() + &joint("it", "ball", ["world", "weight"], Vec3::Y, &keys)),
        )?;
        let fall = -yard.shifts("weight", 30)?[0].y;
        assert_eq!(
            (yard.joint("it")?.is_broken, fall > 1.2, fall < 1e-5),
            (breaks, breaks, !breaks)
        );
    }
    Ok(())
}

#[test]
fn a_rope_is_slack_until_it_is_taut() -> Result<()> {
    let rope = "[joint.it]\nkind = 'distance'\nbodies = ['world', 'weight']\n\
        anchors = [[0, 0.5, 0], [0, 0, 0]]\nlimits = [0, 1]";
    let mut yard = Yard::new(&format!("{WEIGHT}{rope}"))?;
    let lengths = yard.course("it", 40)?;
    assert_near(lengths[15], 0.5 + G / 32.0, 1e-3);
    assert_near(lengths[40], 1.0, 1e-4);
    assert_near(yard.joint("it")?.effort, -G, 1e-3);
    Ok(())
}

#[test]
fn a_body_that_is_welded_to_a_collider_goes_with_it_and_loads_it() -> Result<()> {
    let crane = "[collider.crane]\nshape.box = [0.2, 0.2, 0.2]\n\
        keyframes = [{ time = 0.25, position = [1, 0, 0], rotation = [0, 90, 0] }]\n";
    let weld = joint("it", "fixed", ["weight", "crane"], Vec3::ZERO, "");
    let mut yard = Yard::new(&format!("{crane}{WEIGHT}position = [0.12, 0, 0]\n{weld}"))?;
    assert!(yard.track("weight", 20)?[20].position.distance(Vec3::new(1.0, 0.0, -0.12)) < 1e-4);
    assert_near(yard.get("crane.force_y"), -G, 1e-3);
    Ok(())
}

#[test]
fn jointed_bodies_collide_only_if_asked() -> Result<()> {
    let base = "[collider.base]\nshape.box = [1, 0.1, 1]\nposition = [0, -0.2, 0]\n";
    for (keys, fall) in [("", G / 8.0), ("collides = true", 0.1)] {
        let rail = joint(
            "it",
            "prismatic",
            ["base", "weight"],
            Vec3::ZERO,
            &format!("axis = [0, 1, 0]\n{keys}"),
        );
        assert_near(
            Yard::new(&format!("{base}{WEIGHT}{rail}"))?.course("it", 30)?[30],
            -fall,
            0.01,
        );
    }
    Ok(())
}

#[test]
fn a_cart_climbs_just_when_friction_allows() -> Result<()> {
    let (sin, cos) = 20_f32.to_radians().sin_cos();
    let hubs = [[-0.4, 0.15, -0.25], [-0.4, 0.15, 0.25], [0.4, 0.15, -0.25], [0.4, 0.15, 0.25]];
    for friction in [0.35, 0.38] {
        let mut text = format!(
            "gravity = [{}, {}, 0]\n{FLOOR}friction = {friction}\n\
            [rigid.cart]\nshape.box = [1, 0.1, 0.4]\nposition = [0, 0.15, 0]\n\
            [rigid.wheels]\nshape.cylinder = {{ radius = 0.15, length = 0.06 }}\nrotation = [90, 0, 0]\n\
            friction = {friction}\npositions = {hubs:?}\n",
            -G * sin,
            -G * cos
        );
        for (at, hub) in hubs.into_iter().enumerate() {
            let (wheel, keys) =
                (format!("wheels[{at}]"), "axis = [0, 0, -1]\nmotor.velocity = 180");
            text += &joint(&at.to_string(), "revolute", ["cart", &wheel], hub.into(), keys);
        }
        let climb = Yard::new(&text)?.shifts("cart", 60)?[0].x;
        assert_near(climb, G * (friction * cos - sin) / 2.0, 0.03);
    }
    Ok(())
}

#[test]
fn a_ragdoll_comes_to_rest() -> Result<()> {
    let mut yard = Yard::new(&(FLOOR.to_owned() + &ragdoll(0, Vec3::Y * 0.6, 30.0)))?;
    assert!(yard.energy_rise(150)? < 1e-3);
    assert!(yard.total("kinetic_energy") < 1e-4 && yard.total("overlap") < 2e-3);
    Ok(())
}

#[test]
fn a_light_platform_on_a_joint_bears_a_soft_body() -> Result<()> {
    let text = "[rigid.pan]\nshape.box = [0.5, 0.02, 0.5]\nmass = 0.05\n\
        [soft_body.jelly]\nshape.box = [0.2, 0.2, 0.2]\nresolution = 3\nyoung_modulus = 2e5\ndamping = 10\nposition = [0, 0.112, 0]\n";
    let keys = "axis = [0, 1, 0]\nmotor.target = 0";
    let mut yard = Yard::new(
        &(text.to_owned() + &joint("it", "prismatic", ["world", "pan"], Vec3::ZERO, keys)),
    )?;
    assert!(yard.course("it", 50)?.iter().all(|it| it.abs() < 1e-4));
    assert_near(yard.joint("it")?.effort, 8.05 * G, 0.01);
    Ok(())
}

#[test]
fn a_link_follows_a_hand_as_far_as_its_joint_lets_it() -> Result<()> {
    let mut yard = Yard::new(&arm("damping = 0.1"))?;
    assert!(yard.world.grab(&mut yard.gpu, Vec3::new(0.9, 0.0, 1.0), Vec3::NEG_Z)?.is_some());
    yard.world.drag_to(Vec3::new(1.0, 1.0, 0.0))?;
    assert_near(yard.course("it", 90)?[90], PI / 4.0, 0.05);
    assert_near(yard.poses("arm")?[0].position.length(), 0.5, 1e-4);
    Ok(())
}

#[test]
fn joints_outlive_other_objects_and_go_with_their_own() -> Result<()> {
    let text = format!("{WEIGHT}position = [0, 0, 5]\n{}", arm("motor.target = 0"));
    let mut yard = Yard::new(&text)?;
    yard.world.set_motor(&mut yard.gpu, "it", Command::Velocity(3.0 * TAU))?;
    yard.run(30)?;
    yard.world.remove(&mut yard.gpu, "weight")?;
    yard.run(10)?;
    assert_near(yard.joint("it")?.position, 2.0 * TAU, 1e-3);
    yard.world.remove(&mut yard.gpu, "arm")?;
    yard.run(1)?;
    assert_eq!((yard.world.joint_names().count(), yard.world.joints(&mut yard.gpu)?.len()), (0, 0));
    Ok(())
}

#[test]
fn joints_resume_have_no_hazards_and_open_from_their_fixture() -> Result<()> {
    let (mut gpu, scene) = (devices::open()?, Scene::parse(FIXTURE_SCENE, &[])?);
    assert_resumes(&mut gpu, &scene, [4, 3])?;
    World::new(&mut gpu, &scene)?.program().check_hazards()?;

    let mut world = World::new(&mut gpu, &scene)?.resume(&mut gpu, &load(FIXTURE)?)?;
    world.step(&mut gpu)?;
    let joints = world.joints(&mut gpu)?;
    // The rotor has made whole turns, and the thread has broken.
    assert_near(joints[0].position, TAU * 4.0 * 31.0 / 60.0, 1e-3);
    assert!(joints[1].is_broken && !joints[2].is_broken);
    Ok(())
}

#[test]
fn mistakes_in_a_joint_are_named() {
    for (keys, expected) in [
        ("bodies = ['world', 'wieght']\naxis = [0, 0, 1]", "did you mean `weight`"),
        ("bodies = ['weight', 'weight']\naxis = [0, 0, 1]", "one body"),
        ("bodies = ['world', 'weight[3]']\naxis = [0, 0, 1]", "weight"),
        ("bodies = ['world', 'weight']\naxis = [0, 0, 0]", "axis"),
        ("bodies = ['world', 'weight']\naxis = [0, 0, 1]\nlimits = [30, -30]", "limits"),
        ("bodies = ['world', 'weight']\nkind = 'ball'\nmotor.target = 1", "motor"),
        (
            "bodies = ['world', 'weight']\naxis = [0, 0, 1]\nmotor = { target = 1, velocity = 2 }",
            "velocity",
        ),
    ] {
        let error = Yard::new(&format!("{WEIGHT}[joint.it]\n{keys}")).err().unwrap().to_string();
        println!("{error}");
        assert!(error.contains("joint.it") && error.contains(expected), "{error}");
    }
}
