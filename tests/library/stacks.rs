//! Rigid scenes: what must stand, what must fall, and what users are told.

use passflow::glam::Vec3;
use passflow::scene::World;
use passflow::{CompileOptions, ErrorKind, Result};

use crate::assert_near;
use crate::devices;
use crate::pallet::{self, Pallet};
use crate::yard::{self, FLOOR, G, Yard, cubes};

#[test]
fn a_column_and_a_crushing_weight_stand_only_with_shock_propagation() -> Result<()> {
    let column = cubes("top", 1.0, "grid = [1, 40, 1]\njitter = 0.01");
    let weight = cubes("under", 1.0, "position = [0, 0.5, 0]")
        + &cubes("top", 1000.0, "position = [0.01, 1.5, 0]");
    for stack in [column, weight] {
        let (drift, sink) = Yard::new(&format!("{FLOOR}{stack}"))?.drift_and_sink("top", 20)?;
        assert!(drift < 0.01 && sink.abs() < 0.01, "{drift} {sink}");
        let mut sagging = Yard::new(&format!("{FLOOR}{stack}shock_propagation = false"))?;
        assert!(sagging.drift_and_sink("top", 20)?.1 > 20.0);
    }
    Ok(())
}

#[test]
fn a_tall_column_at_rest_takes_one_round_of_sweeps() -> Result<()> {
    let column = cubes("a", 1.0, "grid = [1, 100, 1]\njitter = 0.01\nsleep = false");
    let mut yard = Yard::new(&format!("{FLOOR}{column}"))?;
    yard.run(10)?;
    // Each round more would add about 45.
    assert!(yard.world.program().issued().barriers < 200);
    Ok(())
}

#[test]
fn a_heavy_column_does_not_creep_on_a_light_plank_between_two_colliders() -> Result<()> {
    let bridge = "[collider.log]\nshape.cylinder = { radius = 0.3, height = 2 }\nrotation = [90, 0, 0]\nposition = [-2, -0.3, 0]\n\
        [collider.pier]\nshape.box = [0.5, 1, 2]\nposition = [2, -0.5, 0]\n\
        [rigid.plank]\nshape.box = [6, 0.1, 1.5]\ndensity = 3\nposition = [0, 0.05, 0]\n";
    let column = cubes("a", 500.0, "grid = [1, 10, 1]\njitter = 0.02\nposition = [0.5, 0.12, 0]");
    let mut yard = Yard::new(&format!("{bridge}{column}"))?;
    yard.run(30)?;
    let (drift, sink) = yard.drift_and_sink("a", 60)?;
    assert!(drift < 0.1 && sink.abs() < 0.01, "{drift} {sink}");
    Ok(())
}

#[test]
fn laid_out_stacks_have_their_heights_and_stand_after_a_drop() -> Result<()> {
    for (layout, count, height) in [
        ("wall = { columns = 4, rows = 9 }\ngap = 0.02\njitter = 0.005", 36, 9.0),
        ("tower = { around = 8, rows = 10 }", 80, 10.0),
        ("pyramid = { rows = 6 }", 21, 6.0),
        ("grid = [3, 4, 2]", 24, 4.0),
    ] {
        let bricks = "[rigid.a]\nshape = { box = [1, 0.5, 0.5] }\nposition = [0, 0.02, 0]\nrotation = [0, 30, 0]";
        let mut yard = Yard::new(&format!("{FLOOR}{bricks}\n{layout}"))?;
        let shifts = yard.shifts("a", 15)?;
        assert_eq!((shifts.len(), yard.get("a.stack_height")), (count, height));
        assert!(shifts.iter().all(|shift| shift.distance(Vec3::Y * -0.02) < 1e-3), "{layout}");
    }
    Ok(())
}

#[test]
fn a_see_saw_tips_as_one_body_would() -> Result<()> {
    for loads in [[(1, 1.0), (1, 2.0)], [(1, 1000.0), (1, 500.0)], [(11, 10.0), (12, 10.0)]] {
        yard::see_saw(loads, "", 5)?.into_iter().for_each(|ratio| assert_near(ratio, 1.0, 0.02));
    }
    Ok(())
}

#[test]
fn loads_that_rock_or_slip_on_a_moving_plank_have_their_true_motion_at_once() -> Result<()> {
    let tipping = || Pallet::new(3.0, 0.0, 0.0, [0.5, 0.5]);
    let braking = || Pallet::new(3.0, 1.0, 9.0, [0.3, 0.5]);
    let errors = pallet::errors(&[
        tipping().column(-3.0, 1, 0.0, [10.0, 0.5, 0.0]).column(3.0, 8, 0.0, [10.0, 0.5, 0.0]),
        tipping().column(-3.0, 1, 0.0, [300.0, 0.001, 0.0]).column(3.0, 3, 0.0, [50.0, 0.001, 0.0]),
        braking().column(0.0, 8, 0.0, [10.0, 0.5, 1.0]),
        braking().column(0.0, 4, 0.0, [10.0, 0.02, 1.0]),
        // A heavy load drags the plank along, and a column hinges at many joints.
        Pallet::new(3.0, 0.0, 9.0, [0.01, 0.5]).column(0.0, 2, 0.0, [1000.0, 0.5, 1.0]),
        Pallet::new(3.0, 0.0, 9.0, [0.5, 0.5]).column(0.0, 8, 0.18, [1.0, 0.5, 0.0]),
    ])?;
    assert!(errors.iter().all(|&it| it < 0.002), "{errors:.4?}");
    let errors = pallet::errors(&[
        tipping().column(-3.0, 6, 0.0, [10.0, 0.5, 0.0]).wall(2.5, 6, [5.0, 0.5, 0.0]),
        braking().wall(0.0, 3, [25.0, 0.5, 1.0]),
        // A slender wall, and one that is 500 times as heavy as the plank.
        braking().wall(0.0, 16, [2.0, 0.5, 1.0]),
        braking().wall(2.5, 6, [100.0, 0.5, 1.0]),
    ])?;
    assert!(errors.iter().all(|&it| it < 0.05), "{errors:.4?}");
    // Every contact is at its limit, and which bricks slip depends on pressures that statics leaves open. Momentum must not feed that.
    let slipping = Pallet::new(30.0, 1.0, 9.0, [0.2, 1.0]).wall(2.5, 2, [48.0, 0.2, 1.0]);
    assert!(pallet::errors(&[slipping])?[0] < 0.2);
    Ok(())
}

#[test]
fn a_column_tips_over_an_edge_and_falls_only_if_it_overhangs() -> Result<()> {
    let table = "[collider.table]\nshape = { box = [4, 1, 4] }\nposition = [-2.1, -0.5, 0]\n";
    let track =
        Yard::new(&format!("{table}{}", cubes("a", 1.0, "grid = [1, 10, 1]")))?.track("a", 10)?;
    let angle = |frame: usize| -2.0 * f64::from(track[frame].rotation.z);
    assert_near(
        (angle(10) - 2.0 * angle(7) + angle(4)) * 400.0,
        G * 0.1 / (100.0 / 3.0 + 1.0 / 12.0 + 0.01),
        0.03,
    );
    assert!(yard::leaning(6, 0.16)?.drift_and_sink("a", 30)?.0 < 0.1);
    // Five of its joints could not hold by themselves. As one body, its top would go 23 mm.
    assert_near(yard::leaning(30, 0.04)?.drift_and_sink("a", 40)?.0, 23.0, 0.25);
    assert!(yard::leaning(6, 0.24)?.drift_and_sink("a", 100)?.1 > 1000.0);
    Ok(())
}

#[test]
fn a_column_that_hinges_at_many_joints_falls_as_it_does_in_small_steps() -> Result<()> {
    let places = Vec::from_iter((0..8).map(|at| [0.3 * f64::from(at), 0.5 + f64::from(at), 0.0]));
    let drift = |keys: &str| -> Result<f32> {
        let column = cubes("a", 1.0, &format!("positions = {places:?}\n{keys}"));
        Ok(Yard::new(&format!("{FLOOR}{column}"))?.drift_and_sink("a", 45)?.0)
    };
    assert_near(drift("")?, drift("shock_propagation = 0\nsubsteps = 10\niterations = 50")?, 0.1);
    Ok(())
}

#[test]
fn harmonic_overhangs_stand_just_under_their_limit_and_fall_just_over_it() -> Result<()> {
    let table = "[collider.table]\nshape.box = [4, 1, 2]\nposition = [-2, -0.5, 0]\n";
    for (share, sinks) in [(0.95, -0.1..0.1), (1.05, 50.0..1e4)] {
        let edge = |level: u8| (0..=level).map(|it| share / f32::from(12 - 2 * it)).sum::<f32>();
        let places =
            Vec::from_iter((0..6).map(|at| [edge(at) - 0.5, 0.125 + 0.25 * f32::from(at), 0.0]));
        let mut yard = Yard::new(&format!(
            "{table}[rigid.a]\nshape.box = [1, 0.25, 0.5]\npositions = {places:?}"
        ))?;
        assert!(sinks.contains(&yard.drift_and_sink("a", 60)?.1), "{share}");
    }
    Ok(())
}

#[test]
fn a_stack_rides_a_platform() -> Result<()> {
    assert!(
        yard::ride("grid = [1, 8, 1]", 20)? < 0.1
            && yard::ride("pyramid = { rows = 4 }", 20)? < 0.1
    );
    Ok(())
}

#[test]
fn friction_holds_to_its_angle_and_a_bounce_keeps_its_share() -> Result<()> {
    assert!(yard::slide(0.5, -1.0, 20)?.0 < 1e-5);
    assert_near(yard::slide(0.5, 1.0, 20)?.1, 1.0, 0.005);
    assert_near(yard::bounce("{ sphere = 0.1 }", 0.5, 0.7)?, 1.0, 0.01);
    assert_near(yard::bounce("{ box = [0.2, 0.2, 0.2] }", 0.9, 0.3)?, 1.0, 0.01);
    Ok(())
}

#[test]
fn a_ball_rolls_and_a_box_slides_over_seams_without_tripping() -> Result<()> {
    let tiles = format!("{FLOOR}{}", cubes("tiles", 1e4, "grid = [6, 1, 1]"));
    let mesh = "[collider.cup]\nshape = { cup = { radius = 5, height = 2, wall = 1 } }\nposition = [0, 1, 0]\n";
    let thrown = "position = [-2, 1.5, 0]\nvelocity = [6, 0, 0]";
    for ground in [&tiles, mesh] {
        let mut yard = Yard::new(&format!(
            "{ground}{}",
            cubes("a", 1.0, &format!("{thrown}\nfriction = 0.02"))
        ))?;
        let (before, shift) = (yard.get("a.kinetic_energy"), yard.shifts("a", 30)?[0]);
        assert_near(
            (yard.get("a.kinetic_energy") / before).sqrt(),
            1.0 - 0.1 * G * 0.5 / 6.0,
            0.002,
        );
        assert!(shift.with_x(0.0).length() < 1e-3, "{shift}");

        // It ends up rolling at 5/7 of its speed, and so with 5/7 of its energy.
        let mut yard = Yard::new(&format!(
            "{ground}[rigid.a]\nshape = {{ sphere = 0.5 }}\ndensity = 1\n{thrown}"
        ))?;
        let before = yard.get("a.kinetic_energy");
        yard.run(30)?;
        assert_near(yard.get("a.kinetic_energy") / before, 5.0 / 7.0, 0.01);
    }
    Ok(())
}

#[test]
fn bodies_that_start_overlapping_part_gently() -> Result<()> {
    let positions = "positions = [[0, 0.3, 0], [0.2, 0.9, 0.1], [5, 0.5, 0], [5, 0.5, 0]]";
    let mut yard = Yard::new(&format!("{FLOOR}{}", cubes("a", 1.0, positions)))?;
    for frame in 1..=50 {
        assert!(yard.shifts("a", 1)?.iter().all(|shift| shift.length() < 0.051));
        assert!(
            yard.get("a.kinetic_energy") < 1e-3 && (frame > 1 || yard.get("a.overlapping") == 4.0)
        );
    }
    assert!(yard.get("a.overlap") < 1e-4);
    Ok(())
}

/// Balls and boxes that fall on a plank, which has more contacts than there are colours.
fn heap(rest: &str, keys: &str) -> Result<Yard> {
    let plank = "[rigid.plank]\nshape = { box = [3, 0.1, 3] }\nposition = [0, 0.05, 0]\n";
    let laid = |height| {
        format!("grid = [6, 1, 6]\ngap = 0.05\njitter = 0.02\nposition = [0, {height}, 0]\n")
    };
    let balls = format!("[rigid.a]\nshape = {{ sphere = 0.15 }}\nrestitution = 0.5\n{}", laid(0.5));
    Yard::new(&format!(
        "{rest}\n{FLOOR}{plank}{balls}[rigid.b]\nshape = {{ box = [0.3, 0.3, 0.3] }}\n{}{keys}",
        laid(0.15)
    ))
}

#[test]
fn a_rigid_heap_repeats_to_the_bit_whatever_room_its_lists_start_with() -> Result<()> {
    let (mut roomy, mut cramped) =
        (heap("", "substeps = 2")?, heap("contact.capacity = 1", "substeps = 2")?);
    roomy.run(12).and(cramped.run(12))?;
    cramped.world.program().check_hazards()?;
    assert!(roomy.poses("a")? == cramped.poses("a")? && roomy.get("plank.contacts") == 37.0);
    assert!(roomy.get("b.overlap") < 2e-3);
    Ok(())
}

#[test]
fn growing_the_rigid_lists_does_not_step_other_objects_twice() -> Result<()> {
    let jelly =
        "[soft_body.jelly]\nshape = { box = [1, 1, 1] }\nresolution = 2\nposition = [9, 9, 9]";
    let (mut roomy, mut cramped) = (heap("", jelly)?, heap("contact.capacity = 1", jelly)?);
    roomy.run(8).and(cramped.run(8))?;
    assert!(["jelly.energy", "a.energy"].iter().all(|name| roomy.get(name) == cramped.get(name)));
    Ok(())
}

#[test]
fn a_checked_rigid_run_finds_no_fault() -> Result<()> {
    let text =
        format!("{FLOOR}{}", cubes("a", 1.0, "positions = [[0, 0.4, 0], [0, 1.4, 0], [3, 2, 0]]"));
    let (mut gpu, scene) = (devices::open()?, passflow::scene::Scene::parse(&text, &[])?);
    let mut world = World::with_options(&mut gpu, &scene, CompileOptions::default().check(true))?;
    (0..2).try_for_each(|_| world.step(&mut gpu))
}

#[test]
fn bad_rigid_scenes_are_refused_by_their_cause() -> Result<()> {
    for (keys, cause) in [
        ("shape = { sphere = 1 }\ndensity = 0", "`density` must be positive"),
        ("shape = { sphere = 1e-9 }", "mass must be from"),
        ("shape = { sheet = [1, 1] }", "hull is flat"),
        ("shape = { plane = [0, 1, 0] }", "make it a collider"),
        ("shape = { sphere = 1 }\npositions = []", "one or more"),
        ("shape = { sphere = 1 }\npositions = [[0, nan, 0]]", "must be finite"),
        ("shape = { sphere = 1 }\nrestitution = 1.5", "from 0 to 1"),
        ("shape = { sphere = 1 }\nshock_propagation = 2", "from 0 to 1"),
        ("shape = { sphere = 1 }\ngrid = [9999, 9999, 9999]", "10 million"),
        ("shape = { sphere = 1 }\ntower = { around = 2, rows = 5 }", "at least 3"),
        ("shape = { sphere = 1 }\ngrid = [1, 1, 1]\npyramid = { rows = 2 }", "only one of"),
    ] {
        let error = Yard::new(&format!("[rigid.a]\n{keys}")).err().expect(keys);
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{error}");
    }
    let error = heap("contact.memory_limit = 0.005", "")?.run(12).expect_err("the lists are full");
    assert!(
        error.kind() == ErrorKind::Limit && error.to_string().contains("memory_limit"),
        "{error}"
    );
    Ok(())
}
