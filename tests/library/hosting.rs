//! What a program does to a world as it runs, and what it reads from it.

use passflow::glam::{Quat, Vec3};
use passflow::liquid::Region;
use passflow::mesh::{Shape, TriangleMesh};
use passflow::rigid::RigidGroup;
use passflow::soft_body::SoftBody;
use passflow::world::World;
use passflow::{Collider, Pose, Result};

use crate::assert_near;
use crate::devices;
use crate::endurance::bits;
use crate::own_solver::metric;
use crate::stage::{FLOOR, MASS, Stage, WEIGHTLESS, cube};

const WEIGHT: f32 = MASS * 9.81;
const XPBD: &str = "method = \"xpbd\"\n";

#[test]
fn a_pose_is_a_jump_that_flings_nothing() -> Result<()> {
    let wall = "[collider.wall]\nshape.box = [0.2, 0.2, 0.2]\nposition = [0, 0.1, -0.2]\n";
    let (jelly, brick) = (
        cube("soft_body", "jelly", [0.0, 0.1, 0.0], ""),
        cube("rigid", "crate", [-0.2, 0.1, 0.0], ""),
    );
    let mut stage = Stage::new(&[FLOOR, wall, &jelly, &brick])?;
    stage.run(4)?;
    let (start, objects) = (stage.middle("jelly")?, stage.gpu.live_objects());
    // Each goes right through the jelly.
    stage.world.set_pose(&mut stage.gpu, "crate", Pose::at(Vec3::new(1.0, 0.1, 0.0)))?;
    stage.world.set_pose(&mut stage.gpu, "wall", Pose::at(Vec3::new(0.0, 0.1, 1.0)))?;
    stage.run(4)?;
    assert_eq!(stage.gpu.live_objects(), objects);
    assert!(
        stage.middle("jelly")?.distance(start) < 0.005
            && (stage.middle("crate")?.x - 1.0).abs() < 0.002
    );

    let turned = Pose {
        position: Vec3::new(1.0, 0.1, 0.21),
        rotation: Quat::from_rotation_y(std::f32::consts::PI),
    };
    stage.world.set_pose(&mut stage.gpu, "jelly", turned)?;
    stage.run(4)?;
    assert!(
        stage.middle("jelly")?.distance(turned.position) < 0.01
            && (stage.middle("crate")?.x - 1.0).abs() < 0.002
    );
    Ok(())
}

#[test]
fn impulses_forces_and_velocities_follow_newtons_laws() -> Result<()> {
    let bricks = cube("rigid", "bricks", [0.0; 3], "positions = [[0, 0, 0], [0, 0, 9]]");
    let mut stage =
        Stage::new(&[WEIGHTLESS, &bricks, &cube("soft_body", "jelly", [9.0, 0.0, 0.0], "")])?;
    let Stage { gpu, world, .. } = &mut stage;
    world.apply_impulse(gpu, "bricks[1]", Vec3::X * 4.0, Vec3::new(0.0, 0.1, 9.0))?;
    world.set_velocity(gpu, "jelly", Vec3::Y, Vec3::ZERO)?;
    world.apply_impulse(gpu, "jelly", Vec3::X * 4.0, Vec3::X * 9.0)?;
    world.set_force(gpu, "jelly", Vec3::Z * MASS * 6.0, Vec3::ZERO)?;
    let inertia = MASS * 0.2 * 0.2 / 6.0;
    world.set_force(gpu, "bricks[0]", Vec3::Y * MASS * 6.0, Vec3::X * inertia * 12.0)?;
    (0..10).try_for_each(|_| world.step(gpu))?;

    let bodies = world.rigid_bodies().unwrap();
    let motions =
        gpu.read(bodies.velocities())?.into_iter().chain(gpu.read(bodies.angular_velocities())?);
    for (found, expected) in
        motions.zip([Vec3::Y, Vec3::X * 0.5, Vec3::X * 2.0, Vec3::Z * -0.4 / inertia])
    {
        assert!(found.truncate().abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
    }
    let velocities = gpu.read(world.find::<SoftBody>("jelly").unwrap().velocities())?;
    assert!(
        velocities.iter().all(|it| it.truncate().abs_diff_eq(Vec3::new(0.5, 1.0, 1.0), 2e-3)),
        "{velocities:?}"
    );
    drop(bodies);
    for (target, expected) in
        [("bricks", "`bricks[0]` to `bricks[1]`"), ("bricks[2]", "none of"), ("jely", "`jelly`")]
    {
        let error = world.set_velocity(gpu, target, Vec3::X, Vec3::X).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    Ok(())
}

#[test]
fn contacts_carry_the_weight_and_the_friction_by_every_method() -> Result<()> {
    let sloping = "gravity = [1, -9.81, 0]\n";
    let mut stage = Stage::new(&[&cube("rigid", "a", [0.0; 3], "")])?;
    let sheet = "[cloth.low]\nshape.sheet = [0.2, 0.2]\nresolution = 3\narea_density = 200\nposition = [0, 0.001, 0]\n";
    let low = |kind, more: &str| cube(kind, "low", [0.0, 0.1, 0.0], more);
    for object in [low("rigid", ""), low("soft_body", ""), low("soft_body", XPBD), sheet.into()] {
        stage.change_to(&[sloping, FLOOR, &object])?;
        stage.run(40)?;
        let force = stage.force("low", "floor")?;
        assert!(
            force.distance(Vec3::new(-MASS, WEIGHT, 0.0)) < 0.03 * WEIGHT,
            "{force} on {object}"
        );
        assert!(
            stage
                .world
                .contacts(&mut stage.gpu)?
                .iter()
                .all(|it| it.point.y.abs() < 2e-3 && it.normal.y > 0.99)
        );
    }
    for (kind, more) in [("rigid", ""), ("soft_body", ""), ("soft_body", XPBD)] {
        let high = cube(kind, "high", [0.01, 0.302, 0.01], &format!("damping = 10\n{more}"));
        stage.change_to(&[FLOOR, &low("soft_body", &format!("damping = 10\n{more}")), &high])?;
        stage.run(30)?;
        assert_near(stage.force("high", "low")?.y, WEIGHT, 0.05);
        assert_near(stage.force("low", "floor")?.y, 2.0 * WEIGHT, 0.05);
    }
    Ok(())
}

#[test]
fn a_liquid_bears_the_weight_of_what_floats_in_it() -> Result<()> {
    let water = "[liquid.water]\ndomain = { min = [-0.2, 0, -0.2], max = [0.2, 0.3, 0.2] }\nparticle_spacing = 0.02\n\
        fill = [{ min = [-0.2, 0, -0.2], max = [0.2, 0.16, 0.2] }]\n";
    let mut stage =
        Stage::new(&[water, &cube("rigid", "cork", [0.0, 0.18, 0.0], "density = 400")])?;
    stage.run(6)?;
    assert_near(stage.force("cork", "water")?.y, 0.4 * WEIGHT, 0.15);
    Ok(())
}

#[test]
fn values_change_without_compiling_and_outlast_a_checkpoint() -> Result<()> {
    let top = "pins = [{ min = [-9, 1.09, -9], max = [9, 2, 9] }]\ndamping = 30\nyoung_modulus = ";
    let pins = "pins = [{ min = [-9, 1.09, -9], max = [9, 2, 9] }]\ndamping = 30\nweft = ";
    let scene = |[solid, fabric]: [f32; 2], friction: f32| {
        let sheet = |name, x, more| {
            format!(
                "[cloth.{name}]\nshape.sheet = [0.2, 0.2]\nresolution = 3\nrotation = [90, 0, 0]\n\
            position = [{x}, 1, 0]\nself_collision = false\n{pins}{fabric}\nwarp = {fabric}\nshear = {fabric}\nbending = 0\n{more}"
            )
        };
        [
            FLOOR,
            &cube("soft_body", "jelly", [2.0, 1.0, 0.0], &format!("{top}{solid}")),
            &cube(
                "soft_body",
                "gum",
                [3.0, 1.0, 0.0],
                &format!("{XPBD}substeps = 40\ncreep = 0\n{top}{solid}"),
            ),
            &sheet("flag", 4, ""),
            &sheet("rag", 5, "method = \"xpbd\"\ntethers = false\n"),
            &cube(
                "rigid",
                "crate",
                [0.0, 0.1, 0.0],
                &format!("velocity = [2, 0, 0]\nfriction = {friction}"),
            ),
            &cube(
                "soft_body",
                "sled",
                [0.0, 0.1, 3.0],
                &format!("velocity = [2, 0, 0]\nfriction = {friction}"),
            ),
        ]
        .concat()
    };
    let mut stage = Stage::new(&[&scene([4e4, 40.0], 0.125)])?;
    stage.run(8)?;
    let names = ["jelly", "gum", "flag", "rag", "crate", "sled"];
    let made_so = names.map(|name| stage.middle(name).unwrap());

    stage.change_to(&[&scene([1e4, 10.0], 0.5)])?;
    let Stage { gpu, world, .. } = &mut stage;
    let program = world.program().to_text();
    names[..4].iter().try_for_each(|name| world.set_stiffness(gpu, name, 4.0))?;
    names[4..].iter().try_for_each(|name| world.set_friction(gpu, name, 0.125))?;
    stage.run(8)?;
    assert_eq!(stage.world.program().to_text(), program);
    for (name, expected) in names.into_iter().zip(made_so) {
        assert!(stage.middle(name)?.distance(expected) < 2e-5, "{name}");
    }

    stage.world.move_pin("flag", 0, Pose::at(Vec3::Z * 0.01))?;
    stage.world.set_force(&mut stage.gpu, "crate", Vec3::Z * 50.0, Vec3::ZERO)?;
    stage.run(1)?;
    let checkpoint = stage.world.checkpoint(&mut stage.gpu)?;
    let mut resumed = stage.fresh()?.resume(&mut stage.gpu, &checkpoint)?;
    stage.run(2).and((0..2).try_for_each(|_| resumed.step(&mut stage.gpu)))?;
    assert!(bits(&mut stage.gpu, &resumed)? == bits(&mut stage.gpu, &stage.world)?);
    assert_near(
        resumed.positions(&mut stage.gpu, "flag")?.iter().map(|it| it.z).fold(0.0, f32::max),
        0.01,
        1e-3,
    );
    Ok(())
}

#[test]
fn rigid_bodies_come_and_go_while_the_others_keep_their_state() -> Result<()> {
    let moving = cube("rigid", "puck", [5.0, 0.1, 0.0], "friction = 0\nvelocity = [1, 0, 0]");
    let mut stage = Stage::new(&[FLOOR, &cube("rigid", "low", [0.0, 0.1, 0.0], ""), &moving])?;
    stage.run(3)?;
    let shape = Shape::Box(Vec3::splat(0.2));
    let (group, mesh) = (
        RigidGroup::new(shape)?.poses([Pose::at(Vec3::Y * 0.3)]),
        TriangleMesh::from_shape(shape, 2)?,
    );
    stage.world.add_rigid(&mut stage.gpu, "high", group, mesh)?;
    stage.run(3)?;
    assert_near(stage.force("low", "floor")?.y, 2.0 * WEIGHT, 0.01);
    stage.world.remove(&mut stage.gpu, "low")?;
    stage.run(12)?;
    assert_near(stage.middle("high")?.y, 0.1, 0.01);
    assert_near(stage.middle("puck")?.x, 5.3, 1e-4);
    assert_near(metric(&stage.world, "puck.kinetic_energy"), MASS / 2.0, 1e-3);
    ["high", "puck"].into_iter().try_for_each(|name| stage.world.remove(&mut stage.gpu, name))?;
    assert!(stage.world.rigid_bodies().is_none());
    stage.run(1)
}

#[test]
fn every_solver_meets_a_collider_that_comes_and_falls_through_one_that_goes() -> Result<()> {
    let pool = |name, x: f32, method| {
        format!(
            "[liquid.{name}]\nmethod = '{method}'\nparticle_spacing = 0.05\nholds_solids = false\n\
             domain = {{ min = [{x}, -1, 0], max = [{}, 0.4, 0.2] }}\n\
             fill = [{{ min = [{x}, 0, 0], max = [{0}, 0.2, 0.2] }}]\n",
            x + 0.2
        )
    };
    let mut stage = Stage::new(&[
        &cube("rigid", "crate", [0.0, 0.1, 0.0], ""),
        &cube("soft_body", "jelly", [2.0, 0.1, 0.0], ""),
        &cube("soft_body", "foam", [4.0, 0.1, 0.0], "method = 'projective'"),
        &cube("shell_body", "shell", [6.0, 0.1, 0.0], "shells = 2"),
        "[cloth.rag]\nshape.sheet = [0.2, 0.2]\nresolution = 3\nposition = [8, 0.005, 0]\n",
        &pool("flip", 10.0, "flip"),
        &pool("sph", 12.0, "pcisph"),
    ])?;
    let lowest = |stage: &mut Stage| -> Result<Vec<f32>> {
        let of = |name| stage.world.positions(&mut stage.gpu, name);
        let all = ["crate", "jelly", "foam", "shell", "rag", "flip", "sph"].map(of).into_iter();
        all.map(|points| Ok(points?.iter().map(|it| it.y).fold(f32::MAX, f32::min))).collect()
    };
    let (plane, records) = (Collider::new(Shape::Plane(Vec3::Y)), stage.gpu.record_count());
    stage.world.add_collider(&mut stage.gpu, "upper", plane.clone())?;
    stage.world.add_collider(&mut stage.gpu, "lower", plane.pose(Pose::at(Vec3::Y * -0.05)))?;
    stage.run(8)?;
    let heights = lowest(&mut stage)?;
    assert!(heights.iter().all(|it| (-0.002..0.04).contains(it)), "{heights:?}");
    assert_near(stage.force("crate", "upper")?.y, WEIGHT, 0.01);

    stage.world.remove(&mut stage.gpu, "upper")?;
    stage.run(12)?;
    let heights = lowest(&mut stage)?;
    assert!(heights.iter().all(|it| (-0.052..-0.01).contains(it)), "{heights:?}");
    assert_near(stage.force("crate", "lower")?.y, WEIGHT, 0.01);
    stage.world.remove(&mut stage.gpu, "lower")?;
    assert_eq!(stage.gpu.record_count(), records);
    Ok(())
}

#[test]
fn a_body_that_is_given_a_density_moves_as_one_that_was_made_with_it() -> Result<()> {
    let scene = |density: f32| {
        let own = format!("density = {density}\n");
        let hung = format!(
            "{own}young_modulus = 2e4\npins = [{{ min = [-9, 1.09, -9], max = [9, 2, 9] }}]\n"
        );
        [
            FLOOR,
            &cube("soft_body", "jelly", [2.0, 1.0, 0.0], &format!("{hung}substeps = 1")),
            &cube("soft_body", "gum", [3.0, 1.0, 0.0], &format!("{hung}{XPBD}substeps = 40")),
            &cube("rigid", "crate", [0.0, 0.1, 0.0], &own),
        ]
        .concat()
    };
    let mut stage = Stage::new(&[&scene(2000.0)])?;
    stage.run(5)?;
    let made_so = [stage.middle("jelly")?, stage.middle("gum")?];

    stage.change_to(&[&scene(1000.0)])?;
    let (Stage { gpu, world, .. }, names) = (&mut stage, ["jelly", "gum", "crate"]);
    let program = world.program().to_text();
    names.iter().try_for_each(|name| world.set_density(gpu, name, 2.0))?;
    stage.run(5)?;
    assert_eq!(stage.world.program().to_text(), program);
    for (name, expected) in names.into_iter().zip(made_so) {
        assert!(stage.middle(name)?.distance(expected) < 2e-5, "{name}");
    }
    assert_near(stage.force("crate", "floor")?.y, 2.0 * WEIGHT, 0.01);

    let rider = cube("soft_body", "rider", [0.0, 0.301, 0.0], "damping = 20");
    stage.change_to(&[FLOOR, &cube("rigid", "crate", [0.0, 0.1, 0.0], ""), &rider])?;
    stage.run(2)?;
    let records = stage.gpu.record_count();
    stage.world.set_density(&mut stage.gpu, "rider", 3.0)?;
    stage.world.set_density(&mut stage.gpu, "crate", 0.5)?;
    stage.run(12)?;
    assert_eq!(stage.gpu.record_count(), records);
    assert_near(stage.force("crate", "floor")?.y, 3.5 * WEIGHT, 0.02);
    let checkpoint = stage.world.checkpoint(&mut stage.gpu)?;
    let mut resumed = stage.fresh()?.resume(&mut stage.gpu, &checkpoint)?;
    stage.run(1).and(resumed.step(&mut stage.gpu))?;
    assert!(bits(&mut stage.gpu, &resumed)? == bits(&mut stage.gpu, &stage.world)?);
    Ok(())
}

#[test]
fn every_method_takes_the_steps_that_a_new_material_needs() -> Result<()> {
    let top = "damping = 30\npins = [{ min = [-9, 1.09, -9], max = [9, 2, 9] }]\n";
    let solid = |kind, keys: &str| cube(kind, "it", [0.0, 1.0, 0.0], &format!("{top}{keys}"));
    let sheet = |keys: &str| {
        format!(
            "[cloth.it]\nshape.sheet = [0.2, 0.2]\nresolution = 4\nposition = [0, 1, 0]\nrotation = [90, 0, 0]\n\
             self_collision = false\n{top}{keys}"
        )
    };
    // With what its sag goes by, once it is nine times as stiff and half as dense.
    let cases = [
        (solid("soft_body", "method = 'projective'\nyoung_modulus = 5e4"), 18.0),
        (solid("soft_body", "method = 'xpbd'\nyoung_modulus = 1e5"), 18.0),
        (sheet("integrator = 'explicit'\nweft = 10\nwarp = 10\nshear = 5"), 18.0),
        (
            sheet(
                "method = 'xpbd'\ntethers = false\nsubsteps = 6\npbd = { stretch = 0.15, shear = 0.15 }",
            ),
            9.0,
        ),
        (solid("shell_body", "stiffness = 0.2\nsubsteps = 6"), 9.0),
    ];
    let mut stage = Stage::new(&[&cases[0].0])?;
    for (scene, expected) in cases {
        stage.change_to(&[&scene])?;
        let sag = |stage: &mut Stage| stage.run(30).and(stage.middle("it")).map(|it| 1.0 - it.y);
        let (before, program) = (sag(&mut stage)?, stage.world.program().to_text());
        stage.world.set_stiffness(&mut stage.gpu, "it", 9.0)?;
        stage.world.set_density(&mut stage.gpu, "it", 0.5)?;
        let ratio = before / sag(&mut stage)?;
        assert!((ratio / expected - 1.0).abs() < 0.1, "{scene}: {ratio}");
        assert!(stage.world.program().to_text() == program, "{scene}");
    }
    Ok(())
}

#[test]
fn a_stiffened_body_moves_as_one_that_was_made_so() -> Result<()> {
    let (brick, drop) = (cube("rigid", "crate", [0.0, 0.1, 0.0], ""), "velocity = [0, -2, 0]");
    let hung = "method = 'projective'\npins = [{ min = [0.09, -9, -9], max = [9, 9, 9] }]";
    // It rebounds, bends, and bears on another kind of body.
    let cases =
        [(0.15, drop, "", 2e3, 1e3), (1.0, hung, "", 2e3, 2e3), (0.301, XPBD, &brick, 2e4, 9.0)];
    let mut stage = Stage::new(&[FLOOR, &brick])?;
    for (height, keys, other, modulus, factor) in cases {
        let mut course = |modulus: f32, factor| {
            let keys = format!("young_modulus = {modulus}\nself_collision = false\n{keys}");
            stage.change_to(&[
                FLOOR,
                other,
                &cube("soft_body", "it", [0.0, height, 0.0], &keys),
            ])?;
            let program = stage.world.program().to_text();
            stage.world.set_stiffness(&mut stage.gpu, "it", factor)?;
            assert!(stage.world.program().to_text() == program, "{keys}");
            stage.run(8)?;
            stage.middle("it").map(|it| it.y - height)
        };
        let made_so = course(modulus * factor, 1.0)?;
        assert_near(course(modulus, factor)?, made_so, 0.1);
    }
    let load = |_| stage.run(1).and(stage.force("crate", "floor")).map(|it| it.y / 20.0);
    assert_near((0..20).map(load).sum::<Result<f32>>()?, 2.0 * WEIGHT, 0.05);
    let checkpoint = stage.world.checkpoint(&mut stage.gpu)?;
    let mut resumed = stage.fresh()?.resume(&mut stage.gpu, &checkpoint)?;
    stage.run(1).and(resumed.step(&mut stage.gpu))?;
    assert!(bits(&mut stage.gpu, &resumed)? == bits(&mut stage.gpu, &stage.world)?);
    Ok(())
}

#[test]
fn a_force_and_a_friction_outlast_a_cut() -> Result<()> {
    let jelly = cube("soft_body", "jelly", [0.0, 0.1, 0.0], "self_collision = false");
    let mut stage = Stage::new(&[FLOOR, &jelly])?;
    let Stage { gpu, world, .. } = &mut stage;
    world.set_friction(gpu, "jelly", 0.0)?;
    world.set_force(gpu, "jelly", Vec3::X * 2.0 * MASS, Vec3::ZERO)?;
    assert!(world.cut(gpu, "jelly", Vec3::ZERO, Vec3::Z)?);
    stage.run(30)?;
    assert_near(stage.middle("jelly")?.x, 0.25, 0.05);
    Ok(())
}

#[test]
fn a_tank_holds_the_solids_of_a_world_that_is_built_in_rust() -> Result<()> {
    let (gpu, shape) = (&mut devices::open()?, Shape::Box(Vec3::splat(0.2)));
    let tank = Region::new(Vec3::splat(-0.15), Vec3::splat(0.15));
    let mut builder = World::builder(gpu).gravity(Vec3::new(20.0, -20.0, 0.0)).tank(tank);
    let group = RigidGroup::new(shape)?.poses([Pose::IDENTITY]);
    builder.add_rigid("crate", group, TriangleMesh::from_shape(shape, 2)?)?;
    let mut world = builder.build()?;
    (0..10).try_for_each(|_| world.step(gpu))?;
    assert!(world.poses(gpu, "crate")?[0].position.distance(Vec3::new(0.05, -0.05, 0.0)) < 3e-3);
    Ok(())
}

#[test]
fn colliders_and_densities_outlast_cuts_and_new_rigid_bodies() -> Result<()> {
    let soft = |name, x, keys| cube("soft_body", name, [x, 0.1, 0.0], keys);
    let (jelly, foam) =
        (soft("jelly", 2.0, "damping = 20"), soft("foam", 4.0, "method = 'projective'"));
    let mut stage = Stage::new(&[&jelly, &foam, &cube("rigid", "crate", [0.0, 0.1, 0.0], "")])?;
    let (Stage { gpu, world, .. }, floor) = (&mut stage, Collider::new(Shape::Plane(Vec3::Y)));
    ["jelly", "crate"].into_iter().try_for_each(|name| world.set_density(gpu, name, 2.0))?;
    world.add_collider(gpu, "old", floor.clone())?;
    for (name, x) in [("jelly", 2.0), ("foam", 4.0)] {
        assert!(world.cut(gpu, name, Vec3::X * x, Vec3::X)?);
    }
    let records = gpu.record_count();
    world.remove(gpu, "old")?;
    world.add_collider(gpu, "floor", floor)?;
    assert_eq!(gpu.record_count(), records);
    stage.run(15)?;
    for name in ["jelly", "crate"] {
        assert_near(stage.force(name, "floor")?.y, 2.0 * WEIGHT, 0.03);
    }
    assert_near(stage.middle("foam")?.y, 0.1, 0.01);
    Ok(())
}
