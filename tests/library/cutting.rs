//! Soft bodies that are cut as they run.

use passflow::glam::{DVec3, Vec3};
use passflow::linear::LinearMethod;
use passflow::scene::{Scene, World};
use passflow::soft_body::{SoftBodyMethod, SoftBodySettings};
use passflow::{CompileOptions, Gpu, Result};

use crate::assert_near;
use crate::devices;
use crate::endurance::{assert_resumes, holdings};
use crate::own_solver::metric;
use crate::reference::hanging::{Hanging, STEP, top};
use crate::rig::{GRAVITY, Rig, block};

#[test]
fn the_part_below_a_cut_falls_freely_and_the_rest_hangs_on() -> Result<()> {
    let mesh = block([0.2, 0.8, 0.2], 9, Vec3::ZERO)?;
    let usual = SoftBodySettings::default().young_modulus(3e5).pins(vec![top(&mesh)]);
    for settings in [
        usual.clone(),
        usual.clone().linear_method(LinearMethod::JacobiCg),
        usual.clone().method(SoftBodyMethod::Projective),
        usual.method(SoftBodyMethod::Xpbd),
    ] {
        let mut rig = Rig::new(&mesh, &settings, 60.0, GRAVITY, &[])?;
        rig.run(2)?;
        let (centre, volume) = (rig.centre()?, rig.run(1)?.volume);
        let before = rig.centre()?;
        assert_eq!(rig.cut(Vec3::Y * 0.3, Vec3::NEG_Y)?, 9);
        assert!(before != centre && rig.centre()?.0.abs_diff_eq(before.0, 1e-7));
        let lower = |rig: &mut Rig| -> Result<f64> {
            let (masses, velocities) = (rig.masses()?, rig.velocities()?);
            let points = rig.body.mesh().vertices().iter().enumerate();
            let own = points.filter(|(at, it)| it.y < 0.29 || *at >= mesh.vertices().len());
            Ok(own.map(|(at, _)| masses[at] * velocities[at].y / 12.0).sum())
        };
        let start = lower(&mut rig)?;
        assert_near(rig.run(12)?.volume, volume, 0.02);
        assert_near(lower(&mut rig)? - start, -9.81 * 0.2, 0.02);
        let upper =
            rig.positions()?.into_iter().zip(mesh.vertices()).filter(|(_, rest)| rest.y > 0.29);
        upper.for_each(|(now, rest)| assert!(now.distance(rest.as_dvec3()) < 0.02));
    }
    Ok(())
}

#[test]
fn a_repaired_hierarchy_solves_the_cut_mesh_as_a_fresh_one_does() -> Result<()> {
    let mesh = block([0.5, 1.0, 0.4], 19, Vec3::ZERO)?;
    let settings = SoftBodySettings::default().pins(vec![top(&mesh)]);
    let mut rig = Rig::new(&mesh, &settings, 1.0 / STEP as f32, Vec3::ZERO, &[])?;
    // The second crosses the first and the pin, before any run has brought that to the device.
    let positions: Vec<_> = rig.gpu.read(rig.body.positions())?;
    rig.body.cut(&mut rig.gpu, &positions, Vec3::Y * 0.4, Vec3::new(0.2, 1.0, 0.1))?;
    let positions: Vec<_> = rig.body.mesh().vertices().iter().map(|at| at.extend(0.0)).collect();
    rig.body.cut(&mut rig.gpu, &positions, Vec3::X * 0.14, Vec3::X)?;
    assert!(rig.run(1).unwrap_err().to_string().contains("compile its graph again"));
    rig.compile()?;
    rig.run(1)?;

    let cut = rig.body.mesh().clone();
    assert_near(cut.volume(), mesh.volume(), 1e-9);
    let problem = Hanging::new(&cut, 1e6, 0.4);
    let mut fresh =
        Rig::new(&cut, &settings.pins(vec![top(&cut)]), 1.0 / STEP as f32, Vec3::ZERO, &[])?;
    fresh.run(1)?;
    let [repaired, fresh] = [rig, fresh].map(|mut it| {
        problem.iterations_to(&mut it.gpu, it.body.linear_solver().unwrap(), 1e-4, 32)
    });
    let (repaired, fresh) = (repaired?, fresh?);
    assert!(2 * repaired <= 3 * fresh, "{repaired} against {fresh}");
    Ok(())
}

#[test]
fn a_body_that_is_cut_to_bits_keeps_its_mass_and_its_motion_and_leaks_nothing() -> Result<()> {
    let (mesh, mut random) = (block([1.0; 3], 7, Vec3::ZERO)?, fastrand::Rng::with_seed(3));
    let mut rig =
        Rig::new(&mesh, &SoftBodySettings::default().velocity(Vec3::X), 60.0, GRAVITY, &[])?;
    let mut records = Vec::new();
    for frame in 1..=8 {
        let normal = Vec3::from([(); 3].map(|()| random.f32() - 0.5));
        assert!(rig.cut(Vec3::Y * 0.5 + 0.5 * normal, normal)? > 0);
        rig.run(1)?;
        let expected = DVec3::new(1.0, -9.81 * f64::from(frame) / 60.0, 0.0);
        assert!(rig.velocities()?.iter().all(|it| it.abs_diff_eq(expected, 2e-3)));
        assert_near(rig.masses()?.iter().sum::<f64>(), 1000.0, 1e-5);
        records.push(rig.gpu.record_count());
    }
    assert!(records[7] <= records[0] + 15, "{records:?}");
    assert_eq!(rig.cut(Vec3::Y * 9.0, Vec3::Y)?, 0);
    assert!(
        rig.cut(Vec3::ZERO, Vec3::ZERO).is_err() && rig.body.split(&mut rig.gpu, &[true]).is_err()
    );
    Ok(())
}

const HUNG: &str = "[collider.floor]\nshape = { plane = [0, 1, 0] }\n\
    [soft_body.bar]\nshape = { box = [0.1, 0.3, 0.1] }\nresolution = 7\nposition = [0, 0.3, 0]\n\
    young_modulus = 1e5\npins = [{ min = [-1, 0.449, -1], max = [1, 1, 1] }]\n\
    cuts = [{ time = 0.1, position = [0, 0.25, 0], normal = [0, 1, 0] }]\n";
/// It lands, after moving aside, where the piece will.
const SLAB: &str = "[rigid.slab]\nshape = { box = [0.3, 0.1, 0.3] }\npositions = [[-0.1, 0.06, 0]]\nvelocity = [1, 0, 0]";

#[test]
fn a_piece_lands_on_the_floor_or_on_a_body_that_has_moved() -> Result<()> {
    let mut gpu = devices::open()?;
    for (other, height) in [("", 0.0), (SLAB, 0.1)] {
        let mut world = World::new(&mut gpu, &Scene::parse(&format!("{HUNG}{other}"), &[])?)?;
        let (mut points, mut lowest) = (Vec::new(), 1.0);
        for _ in 0..22 {
            world.step(&mut gpu)?;
            points = world.positions(&mut gpu, "bar")?;
            lowest = points.iter().map(|it| it.y).fold(lowest, f32::min);
        }
        assert!(points.len() == 63 + 9 && (lowest - height).abs() < 0.005, "{lowest}");
        assert!(world.cut(&mut gpu, "floor", Vec3::ZERO, Vec3::Y).is_err());
        assert!(!world.cut(&mut gpu, "bar", Vec3::Y, Vec3::Y)?);
    }
    assert_eq!(holdings(&gpu).0, 0);
    Ok(())
}

#[test]
fn a_cut_world_resumes_to_the_bit() -> Result<()> {
    let mut gpu = devices::open()?;
    let ring = HUNG
        .replace("box = [0.1, 0.3, 0.1]", "torus = { radius = 0.1, tube = 0.05 }")
        .replace("pins", "#")
        .replace("0.25, 0], normal = [0, 1", "0, 0], normal = [1, 0");
    for (text, before) in [(HUNG.into(), 6), (format!("{HUNG}{SLAB}"), 8), (ring, 8)] {
        assert_resumes(&mut gpu, &Scene::parse(&text, &[])?, [before, 2])?;
    }
    Ok(())
}

#[test]
fn halves_that_collide_part_or_rest_on_each_other_without_a_jolt() -> Result<()> {
    let mut gpu = devices::open()?;
    let standing = HUNG
        .replace("[0, 0.3, 0]", "[0, 0.15, 0]")
        .replace("pins", "#")
        .replace("0.25, 0]", "0.2, 0]");
    let slanted = |text: &str| text.replace("normal = [0, 1, 0]", "normal = [0.5, 1, 0.2]");
    // The lowest and the highest point, after 0.1 s more.
    for (text, lowest, highest) in [
        (slanted(HUNG), 0.09..0.11, 0.449..0.451),
        (slanted(&standing), -0.001..0.001, 0.29..0.305),
        (standing, -0.001..0.001, 0.29..0.305),
    ] {
        let scene = Scene::parse(&format!("{text}self_collision = true"), &[])?;
        let mut world =
            World::with_options(&mut gpu, &scene, CompileOptions::default().check(true))?;
        for _ in 0..12 {
            world.step(&mut gpu)?;
            let metric = |name| world.metrics().find(|it| it.0 == name).unwrap().1;
            assert_eq!(metric("bar.intersections"), 0.0);
            // A wedge lands in the last frame. With friction that takes 15 to 90 iterations, as
            // rounding has it.
            assert!(metric("bar.capped_steps") == 0.0 || world.frame() == 12);
        }
        let heights = Vec::from_iter(world.positions(&mut gpu, "bar")?.iter().map(|it| it.y));
        let [low, high] =
            [f32::min, f32::max].map(|pick| heights.iter().copied().reduce(pick).unwrap());
        assert!(lowest.contains(&low) && highest.contains(&high), "{low} to {high}");
    }
    Ok(())
}

#[test]
fn the_halves_of_a_lone_body_rest_on_each_other() -> Result<()> {
    let text = "[collider.floor]\nshape.plane = [0, 1, 0]\n\
        [soft_body.it]\nshape.box = [0.2, 0.2, 0.2]\nresolution = 3\nposition = [0, 0.1, 0]\n\
        cuts = [{ time = 0.03, position = [0, 0.1, 0], normal = [0, 1, 0] }]";
    let gpu = &mut devices::open()?;
    let mut world = World::new(gpu, &Scene::parse(text, &[])?)?;
    (0..15).try_for_each(|_| world.step(gpu))?;
    let points = world.positions(gpu, "it")?;
    assert_eq!((points.len(), metric(&world, "it.capped_steps")), (36, 0.0));
    assert_near(points.iter().map(|it| it.y).fold(0.0, f32::max), 0.2, 0.015);
    Ok(())
}

#[test]
fn the_faces_of_a_jagged_cut_close_and_slide_as_planes_do() -> Result<()> {
    let gpu = &mut Gpu::open()?;
    // The slope is 0.4, and it has 0.25 s to slide.
    for (friction, way) in [(0.8, 0.0), (0.1, 9.81 * 0.3 / 1.16 / 32.0)] {
        let text = format!(
            "[collider.floor]\nshape.plane = [0, 1, 0]\nfriction = 9\n[soft_body.it]\nshape.box = [0.3, 0.3, 0.2]\n\
             resolution = 7\nposition = [0, 0.15, 0]\nyoung_modulus = 1e6\nfriction = {friction}\n\
             cuts = [{{ position = [0, 0.16, 0], normal = [0.4, 1, 0] }}]"
        );
        let mut world = World::new(gpu, &Scene::parse(&text, &[])?)?;
        let kernels = gpu.kernel_count();
        // The faces first part to their thickness.
        (0..4).try_for_each(|_| world.step(gpu))?;
        for _ in 4..15 {
            world.step(gpu)?;
            assert_eq!(metric(&world, "it.capped_steps"), 0.0);
        }
        assert_eq!(gpu.kernel_count(), kernels);
        let corner = world.positions(gpu, "it")?.into_iter().fold(Vec3::ZERO, Vec3::max);
        let moved = corner - Vec3::new(0.15, 0.3, 0.1);
        assert!(
            (moved.x - way).abs() < 0.003 + 0.15 * way && (moved.y + 0.4 * moved.x).abs() < 0.004,
            "{moved}"
        );
    }
    Ok(())
}

#[test]
fn no_kernel_is_compiled_at_a_cut_that_was_prepared_for() -> Result<()> {
    for keys in [
        "shape.box = [0.3, 0.3, 0.3]\nresolution = 4",
        "shape.box = [0.3, 0.3, 0.3]\nresolution = 7",
        "shape.sphere = 0.15\nresolution = 4",
        "shape.box = [0.3, 0.3, 0.3]\nresolution = 4\nmethod = 'xpbd'",
    ] {
        let gpu = &mut Gpu::open()?;
        let mut world = World::new(gpu, &Scene::parse(&format!("[soft_body.it]\n{keys}"), &[])?)?;
        world.prepare_cut(gpu, "it")?;
        let kernels = gpu.kernel_count();
        for normal in [Vec3::new(0.4, 1.0, 0.0), Vec3::new(1.0, 0.2, 0.1), Vec3::Z] {
            assert!(world.cut(gpu, "it", Vec3::ZERO, normal)?);
            assert_eq!(gpu.kernel_count(), kernels, "{keys}");
        }
    }
    Ok(())
}
