//! Rigid bodies that are round, concave or made of parts, and what holds or stops them.

use passflow::glam::{Quat, Vec3};
use passflow::mesh::{Shape, TriangleMesh};
use passflow::rigid::RigidGroup;
use passflow::world::World;
use passflow::{Collider, Pose, Result};

use crate::assert_near;
use crate::checkpoint_file::CheckpointFile;
use crate::devices;
use crate::own_solver::metric;
use crate::stage::{FLOOR, Stage};

const LOG: &str = "shape.cylinder = { radius = 0.05, height = 0.2 }\nrotation = [90, 0, 0]\n";
const CUP: Shape = Shape::Cup { radius: 0.1, height: 0.2, wall: 0.01 };

fn place(stage: &mut Stage, name: &str, body: usize) -> Result<Vec3> {
    Ok(stage.world.poses(&mut stage.gpu, name)?[body].position)
}

#[test]
fn cylinders_and_balls_roll_at_the_textbook_rate_and_rolling_friction_stops_them() -> Result<()> {
    let mut stage = Stage::new(&[FLOOR, "[rigid.it]\n", LOG])?;
    // With their inertia over m r².
    for (shape, inertia) in [(LOG, 0.5), ("shape.sphere = 0.05\n", 0.4)] {
        let body = format!("[rigid.it]\n{shape}position = [0, 0.05, 0]\n");
        stage.change_to(&["gravity = [2, -9.81, 0]\n", FLOOR, &body])?;
        stage.run(120)?;
        assert_near(place(&mut stage, "it", 0)?.x, 4.0 / (1.0 + inertia), 0.01);

        let rolling =
            "velocity = [0.5, 0, 0]\nangular_velocity = [0, 0, -573]\nrolling_friction = 0.05";
        stage.change_to(&[FLOOR, &body, rolling])?;
        stage.run(120)?;
        assert_near(place(&mut stage, "it", 0)?.x, 0.125 * (1.0 + inertia) / (0.05 * 9.81), 0.02);
        assert!(metric(&stage.world, "it.kinetic_energy") < 1e-9);
    }
    Ok(())
}

#[test]
fn cans_a_cone_and_logs_stack() -> Result<()> {
    let cans = "[rigid.cans]\nshape.cylinder = { radius = 0.05, height = 0.2 }\ngrid = [1, 4, 1]\njitter = 0.004\n\
        [rigid.cone]\nshape.cone = { radius = 0.05, height = 0.1 }\nposition = [0, 0.86, 0]\n";
    let logs = "friction = 1\npositions = [[0.95, 0.05, 0], [1.0501, 0.05, 0], [1, 0.137, 0]]";
    let mut stage = Stage::new(&[FLOOR, cans, "[rigid.logs]\n", LOG, logs])?;
    stage.run(60)?;
    assert!(place(&mut stage, "cone", 0)?.distance(Vec3::Y * 0.85) < 1e-4);
    assert_near(place(&mut stage, "logs", 2)?.y, 0.05 + 0.1 * 0.75_f32.sqrt(), 0.002);
    Ok(())
}

#[test]
fn tossed_coins_come_to_lie_on_the_floor() -> Result<()> {
    let coin = |at| {
        format!(
            "[rigid.{at}]\nshape.cylinder = {{ radius = 0.012, height = 0.002 }}\nposition = [{at}, 0.05, 0]\n\
             rotation = [{}, 0, 10]\nangular_velocity = [0, {}, 0]\nrolling_friction = 0.1\n",
            70 - 15 * at,
            900 - 200 * at
        )
    };
    let mut stage = Stage::new(&[FLOOR, &String::from_iter((0..4).map(coin))])?;
    stage.run(180)?;
    (0..4).try_for_each(|at| {
        place(&mut stage, &at.to_string(), 0).map(|it| assert_near(it.y, 0.001, 0.02))
    })
}

#[test]
fn small_flat_cones_do_not_fall_through_a_sheet() -> Result<()> {
    let cone = |at| {
        format!(
            "[rigid.{at}]\nshape.cone = {{ radius = 0.012, height = 0.004 }}\nposition = [{at}, 0.4, 7]\nrotation = [{}, 0, 10]\n",
            23 * at
        )
    };
    let mut stage = Stage::new(&[
        "[collider.floor]\nshape.sheet = [99, 99]\n",
        &String::from_iter((0..16).map(cone)),
    ])?;
    stage.run(150)?;
    (0..16).try_for_each(|at| {
        place(&mut stage, &at.to_string(), 0).map(|it| assert!(it.y > 0.0, "{at}"))
    })
}

#[test]
fn a_ball_rests_in_a_loose_cup_whether_that_is_a_shape_or_a_mesh() -> Result<()> {
    let (gpu, mesh) = (&mut devices::open()?, TriangleMesh::from_shape(CUP, 13)?);
    let ball = RigidGroup::new(Shape::Sphere(0.03))?.poses([Pose::at(Vec3::Y * 0.3)]);
    for cup in [RigidGroup::new(CUP)?, RigidGroup::from_mesh(&mesh)?] {
        assert_near(cup.volume(), std::f32::consts::PI * (0.002 - 0.0081 * 0.19), 0.01);
        let mut builder =
            World::builder(gpu).collider("floor", Collider::new(Shape::Plane(Vec3::Y)));
        builder.add_rigid("cup", cup.poses([Pose::at(Vec3::Y * 0.1)]), mesh.clone())?;
        builder.add_rigid("ball", ball.clone(), mesh.clone())?;
        let mut world = builder.build()?;
        (0..40).try_for_each(|_| world.step(gpu))?;
        assert_near(world.poses(gpu, "ball")?[0].position.y, 0.04, 0.02);
    }
    Ok(())
}

/// Its wall is 7 mm thick along both the radius and the axis, so it nests at that pitch.
fn bowl() -> Result<TriangleMesh> {
    let profile = [[0.04, 0.0], [0.09, 0.05], [0.083, 0.05], [0.038, 0.005]];
    let turns =
        (0..32_u8).map(|it| Quat::from_rotation_y(f32::from(it) * std::f32::consts::TAU / 32.0));
    let rings = turns.flat_map(|turn| profile.map(|[radius, y]| turn * Vec3::new(radius, y, 0.0)));
    let at = |turn: u32, ring: u32| match ring {
        0 | 5 => 128 + ring / 5,
        _ => turn % 32 * 4 + ring - 1,
    };
    let triangles =
        (0..32).flat_map(|turn| (1..5).map(move |ring| (turn, ring))).flat_map(|(turn, ring)| {
            let [here, next] = [at(turn, ring), at(turn + 1, ring)];
            [[here, at(turn, ring - 1), next], [here, next, at(turn + 1, ring + 1)]]
        });
    TriangleMesh::new(rings.chain([Vec3::ZERO, Vec3::Y * 0.005]).collect(), triangles.collect())
}

#[test]
fn dropped_bowls_nest_and_do_not_sink_into_each_other() -> Result<()> {
    let (gpu, mesh) = (&mut devices::open()?, bowl()?);
    let places = [Vec3::ZERO, Vec3::new(0.004, 0.1, 0.0), Vec3::new(0.0, 0.2, 0.005)];
    let mut builder = World::builder(gpu).collider("floor", Collider::new(Shape::Plane(Vec3::Y)));
    builder.add_rigid("bowls", RigidGroup::from_mesh(&mesh)?.poses(places.map(Pose::at)), mesh)?;
    let mut world = builder.build()?;
    for _ in 0..30 {
        world.step(gpu)?;
        assert!(metric(&world, "bowls.overlap") < 3e-4);
    }
    let heights = Vec::from_iter(world.poses(gpu, "bowls")?.iter().map(|it| it.position.y));
    assert!(heights[0].abs() < 1e-5 && metric(&world, "bowls.kinetic_energy") < 1e-6);
    // The hulls of its parts fill about a cell of the hollow, which is 3 mm across the wall.
    assert!(heights.windows(2).all(|it| (0.007..0.013).contains(&(it[1] - it[0]))), "{heights:?}");
    Ok(())
}

#[test]
fn a_chain_hangs_from_a_peg() -> Result<()> {
    let link = "shape.torus = { radius = 0.05, tube = 0.01 }";
    let mut stage = Stage::new(&[&format!(
        "[collider.peg]\nshape.capsule = {{ radius = 0.005, length = 0.3 }}\nrotation = [90, 0, 0]\n\
         [rigid.odd]\n{link}\nrotation = [90, 0, 0]\npositions = [[0, -0.034, 0], [0, -0.19, 0]]\n\
         [rigid.even]\n{link}\nrotation = [0, 0, 90]\npositions = [[0, -0.112, 0], [0, -0.268, 0]]"
    )])?;
    stage.run(90)?;
    assert_near(place(&mut stage, "even", 1)?.y, -0.035 - 3.0 * 0.08, 0.015);
    Ok(())
}

#[test]
fn a_compound_has_the_mass_and_the_inertia_of_its_parts() -> Result<()> {
    let halves = "parts = [{ shape.box = [0.1, 0.2, 0.3], position = [0.05, 0, 0] }, \
        { shape.box = [0.3, 0.2, 0.3], position = [-0.15, 0, 0], rotation = [0, 90, 0] }]\n";
    let motion = "velocity = [1, 0, 0]\nangular_velocity = [100, 200, 300]\n";
    let whole = "[rigid.whole]\nshape.box = [0.4, 0.2, 0.3]\nposition = [9, 0, 0]\n";
    let stage = Stage::new(&["[rigid.parts]\n", halves, motion, whole, motion])?;
    let [parts, whole] =
        ["parts", "whole"].map(|it| metric(&stage.world, &format!("{it}.kinetic_energy")));
    assert_near(parts, whole, 1e-5);
    Ok(())
}

#[test]
fn pads_of_any_shape_lift_what_they_squeeze_and_hold_it_still() -> Result<()> {
    let mut stage = Stage::new(&[FLOOR, "[rigid.it]\n", LOG])?;
    for (pad, held, rows) in [
        ("box = [0.04, 0.09, 0.14]", "box = [0.1, 0.1, 0.1]", 1),
        ("box = [0.04, 0.08, 0.14]", "box = [0.1, 0.1, 0.1]", 5),
        ("sphere = 0.02", "sphere = 0.05", 1),
    ] {
        let pads = [("left", "-"), ("right", "")].map(|(name, sign)| {
            format!(
                "[collider.{name}]\nshape.{pad}\nposition = [{sign}0.08, 0.05, 0]\nkeyframes = [\
                 {{ time = 0.1, position = [{sign}0.068, 0.05, 0] }}, {{ time = 0.2 }}, {{ time = 0.7, position = [{sign}0.068, 0.25, 0] }}]\n"
            )
        });
        stage.change_to(&[
            FLOOR,
            &pads.concat(),
            &format!("[rigid.it]\nshape.{held}\ngrid = [1, {rows}, 1]"),
        ])?;
        stage.run(120)?;
        assert_near(place(&mut stage, "it", 0)?.y, 0.25, 0.005);
        assert!(metric(&stage.world, "it.kinetic_energy") < 1e-8);
        // Each pad is 2 mm deep, so it may be held that far aside.
        assert!(place(&mut stage, "it", rows - 1)?.with_y(0.0).length() < 0.003);
    }
    Ok(())
}

#[test]
fn boxes_keep_their_spot_on_a_turntable() -> Result<()> {
    let mut stage = Stage::new(&[
        "[collider.table]\nshape.box = [2, 0.1, 2]\nposition = [0, -0.05, 0]\nkeyframes = [{ time = 4, rotation = [0, 360, 0] }]\n\
         [rigid.it]\nshape.box = [0.1, 0.1, 0.1]\npositions = [[0.5, 0.05, 0], [0.5, 0.15, 0]]\n\
         velocity = [0, 0, -0.785]\nangular_velocity = [0, 90, 0]",
    ])?;
    stage.run(240)?;
    assert!(place(&mut stage, "it", 1)?.distance(Vec3::new(0.5, 0.15, 0.0)) < 5e-4);
    Ok(())
}

#[test]
fn damping_gives_the_same_decay_and_terminal_speed_at_any_rate() -> Result<()> {
    let ball = "[rigid.it]\nshape.sphere = 0.1\ndamping = 30\nvelocity = [100, 0, 0]";
    let mut stage = Stage::new(&[ball])?;
    for fps in [30, 120] {
        stage.change_to(&[&format!("fps = {fps}\n"), ball])?;
        stage.run(fps / 5)?;
        let (speed, kept) = (9.81 / 30.0, (-6.0_f64).exp());
        let squared_speed = (100.0 * kept).powi(2) + (speed * (1.0 - kept)).powi(2);
        assert_near(metric(&stage.world, "it.kinetic_energy"), 4.18879 / 2.0 * squared_speed, 1e-3);
    }
    Ok(())
}

#[test]
fn a_first_releases_checkpoint_of_a_cups_hull_keeps_its_pose() -> Result<()> {
    let cup = "[rigid.it]\nshape.cup = { radius = 0.1, height = 0.2, wall = 0.01 }\nrotation = [0, 0, 50]";
    let mut stage = Stage::new(&[cup])?;
    let mut file = CheckpointFile::of(&stage.world.checkpoint(&mut stage.gpu)?)?;
    file.header["islands"] = serde_json::json!([]);
    // The centre of its hull is its own origin.
    file.buffer("rigid", "positions").1 = [1.0_f32, 2.0, 3.0, 0.0].map(f32::to_bits).into();
    stage.world = stage.fresh()?.resume(&mut stage.gpu, &file.load()?)?;
    assert!(place(&mut stage, "it", 0)?.distance(Vec3::new(1.0, 2.0, 3.0)) < 1e-5);
    Ok(())
}
