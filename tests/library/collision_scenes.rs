//! Small scenes whose bodies collide. Every frame is searched for crossings in f64.

use passflow::glam::{DVec3, Vec3};
use passflow::mesh::{Shape, TetMesh, TriangleMesh};
use passflow::scene::{Scene, World};
use passflow::soft_body::{SoftBody, SoftBodySettings, TetElement};
use passflow::{Collider, CompileOptions, ErrorKind, Pose, Result};

use crate::assert_near;
use crate::clash::{self, Clash, FLOOR, WEIGHTLESS, block, sheet};
use crate::devices;
use crate::own_solver::metric;

const METHODS: [&str; 2] = ["", "method = 'xpbd'"];

#[test]
fn a_sheet_falls_into_a_heap_and_only_crosses_itself_if_told_to() -> Result<()> {
    for keys in METHODS {
        let mut heap = clash::heap(0.4, 12, &format!("fabric = 'silk'\ndamping = 1\n{keys}"))?;
        heap.run(50)?;
        // So coarse a sheet may stand on a fold for a while, as rounding has it.
        while heap.centre(0)?.y >= 0.05 && heap.world.frame() < 120 {
            heap.run(10)?;
        }
        assert!(heap.centre(0)?.y < 0.05 && heap.total("contacts") > 0.0, "{keys}");
    }
    let mut ghost = clash::heap(0.4, 12, "self_collision = false\nmethod = 'xpbd'")?;
    (0..30).try_for_each(|_| ghost.world.step(&mut ghost.gpu))?;
    assert!(ghost.crossings()? > 0);
    Ok(())
}

#[test]
fn a_twisted_strip_keeps_its_turn() -> Result<()> {
    for keys in METHODS {
        assert_eq!(clash::twist(0.4, 16, 1.0, keys)?.1, 1.0, "{keys}");
    }
    Ok(())
}

#[test]
fn a_sheet_at_20_metres_a_second_hands_on_its_momentum() -> Result<()> {
    for keys in
        METHODS.into_iter().chain(["method = 'springs'\nintegrator = 'explicit'", "iterations = 1"])
    {
        let (_, [share, error]) = clash::strike(8, 6, keys)?;
        assert!(share > 0.35 && error < 1e-3, "{share} {error} {keys}");
    }
    Ok(())
}

#[test]
fn cloth_on_cloth_sticks_and_slides_as_coulomb_says() -> Result<()> {
    for keys in METHODS {
        let ([under, _], [over, coulomb]) =
            (clash::slide(12, -2.0, keys)?, clash::slide(12, 2.0, keys)?);
        assert!(under < 1e-3, "{under} {keys}");
        assert_near(over, coulomb, 0.3);
    }
    Ok(())
}

#[test]
fn crossed_cloth_frees_itself() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    for keys in METHODS {
        for (_, parts) in clash::crossed_sheets(0.3, 10, keys) {
            Clash::new(WEIGHTLESS, parts)?.untangle()?;
        }
        Clash::new(WEIGHTLESS, [clash::curl(folder.path(), 20, keys)?])?.untangle()?;
    }
    Ok(())
}

#[test]
fn blocks_of_any_method_rest_on_each_other_without_jitter() -> Result<()> {
    let (stiff, xpbd) = (("soft_body", "young_modulus = 1e7"), ("soft_body", "method = 'xpbd'"));
    let (shell, projective) =
        (("shell_body", "shells = 2"), ("soft_body", "method = 'projective'"));
    for [lower, upper] in [[stiff, projective], [xpbd, shell], [stiff, xpbd]] {
        clash::assert_rests([lower, upper])?;
    }
    Ok(())
}

#[test]
fn a_hammock_holds_a_block_many_times_its_weight() -> Result<()> {
    let pins = "pins = [{ min = [-1, -1, -1], max = [-0.249, 1, 1] }, { min = [0.249, -1, -1], max = [1, 1, 1] }]";
    for (cloth, body) in [
        (METHODS[0], METHODS[0]),
        (METHODS[0], METHODS[1]),
        ("method = 'xpbd'\nsubsteps = 60", METHODS[0]),
    ] {
        let load = block(
            "soft_body",
            [0.15, 0.06, 0.15],
            &format!("position = [0, 0.04, 0]\ndamping = 8\n{body}"),
        )?;
        let mut hammock = Clash::new(
            "",
            [load, sheet([0.5, 0.3], 10, &format!("{pins}\ntethers = false\n{cloth}"))],
        )?;
        hammock.run(64)?;
        // Two straight spans of 0.175 m at 600 N/m hold 13 N with a sag of about 0.075 m.
        let sag = 0.03 - hammock.centre(0)?.y;
        // The cloth also draws in from its sides. Each method gives the same.
        assert!((0.08..0.09).contains(&sag), "{sag} {cloth} {body}");
    }
    Ok(())
}

#[test]
fn linked_rings_hold() -> Result<()> {
    let mut rings = clash::linked_rings(["shell_body"; 2], 12, [""; 2])?;
    assert!(rings.positions(0)?.iter().any(|at| at.x > 0.36));
    Ok(())
}

#[test]
fn bodies_that_start_touching_or_overlapping_part_gently() -> Result<()> {
    for (height, most_moved) in [(0.1, 0.01), (0.09, 0.25)] {
        let upper = format!("position = [0.02, {height}, 0.01]");
        let parts = [
            block("soft_body", [0.3, 0.1, 0.3], "")?,
            block("soft_body", [0.2, 0.1, 0.2], &upper)?,
        ];
        let mut pair = Clash::new(WEIGHTLESS, parts)?;
        (0..10).try_for_each(|_| pair.world.step(&mut pair.gpu))?;
        pair.run(2)?;
        let rise = pair.centre(1)? - pair.centre(0)?;
        assert!(
            rise.y > 0.1 && rise.distance(DVec3::new(0.02, height, 0.01)) < most_moved,
            "{rise}"
        );
    }
    Ok(())
}

#[test]
fn full_lists_grow_and_the_frame_is_run_again_up_to_the_limit() -> Result<()> {
    let pair = |contact: &str| {
        let upper = "position = [0.01, 0.03, 0]\nrotation = [0, 30, 0]\nvelocity = [0, -1, 0]\nmethod = 'xpbd'";
        Clash::new(
            &format!("[contact]\n{contact}\n"),
            [sheet([0.3; 2], 8, ""), sheet([0.3; 2], 8, upper)],
        )
    };
    let (mut roomy, mut tight) = (pair("")?, pair("capacity = 1")?);
    roomy.run(4)?;
    tight.run(4)?;
    assert!(tight.centre(0)?.y < -0.03, "it has only fallen");
    assert!(
        roomy.centre(0)?.distance(tight.centre(0)?) < 1e-4
            && roomy.centre(1)?.distance(tight.centre(1)?) < 1e-4
    );

    let error = pair("memory_limit = 0.1")?.run(4).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Limit && error.to_string().contains("`memory_limit`"),
        "{error}"
    );
    Ok(())
}

#[test]
fn a_lone_strip_of_jelly_folds_on_itself_without_crossing_and_resumes_to_the_bit() -> Result<()> {
    let text = format!(
        "{FLOOR}\n[soft_body.it]\nshape.box = [0.04, 0.6, 0.08]\nresolution = 16\nelement = 'linear'\n\
         rotation = [0, 0, 2]\nposition = [0, 0.35, 0]\nyoung_modulus = 1e4\n"
    );
    let (gpu, options) = (&mut devices::open()?, CompileOptions::default().check(true));
    for (keys, crosses) in [("self_collision = false", true), ("", false)] {
        let scene = Scene::parse(&format!("{text}{keys}"), &[])?;
        let (mut world, mut most) = (World::with_options(gpu, &scene, options)?, 0.0);
        for _ in 0..22 {
            world.step(gpu)?;
            most = metric(&world, "it.intersections").max(most);
        }
        assert_eq!(most > 0.0, crosses, "{most}");
        let checkpoint = world.checkpoint(gpu)?;
        let mut again = World::with_options(gpu, &scene, options)?.resume(gpu, &checkpoint)?;
        world.step(gpu).and(again.step(gpu))?;
        assert!(world.positions(gpu, "it")? == again.positions(gpu, "it")?);

        // Straight and at rest again, it gives up contact at the next whole second.
        world.set_gravity(gpu, Vec3::ZERO)?;
        world.set_pose(gpu, "it", Pose::at(Vec3::Y))?;
        world.set_velocity(gpu, "it", Vec3::ZERO, Vec3::ZERO)?;
        let mut dispatches = Vec::new();
        while world.frame() < 64 {
            world.step(gpu)?;
            dispatches.push(world.program().issued().dispatches);
        }
        let [before, after] = [dispatches.len() - 6, dispatches.len() - 1].map(|it| dispatches[it]);
        assert_eq!(after < before, !crosses, "{dispatches:?}");
    }
    Ok(())
}

#[test]
fn a_solid_whose_parts_overlap_is_not_pulled_apart_and_still_meets_itself() -> Result<()> {
    let part = |sides: Vec3, resolution, centre: Vec3| {
        TriangleMesh::from_shape(Shape::Box(sides), resolution)?.mapped(|at| at + centre)
    };
    let strip = part(Vec3::new(0.04, 0.6, 0.08), 16, Vec3::ZERO)?;
    let knob = part(Vec3::new(0.05, 0.05, 0.08), 3, Vec3::new(0.013, -0.271, 0.0))?;
    let first = strip.vertices().len() as u32;
    let of_knob = knob.triangles().iter().map(|it| it.map(|at| at + first));
    let triangles = strip.triangles().iter().copied().chain(of_knob).collect();
    let pose = Pose::from_degrees(Vec3::Y * 0.35, Vec3::Z * 2.0);
    let surface = TriangleMesh::new([strip.vertices(), knob.vertices()].concat(), triangles)?
        .mapped(|at| pose.apply(at))?;

    let gpu = &mut devices::open()?;
    let settings = SoftBodySettings::default().young_modulus(1e4).element(TetElement::Linear);
    for (meets_itself, gravity) in [(Some(true), 0.0), (Some(false), 9.81), (None, 9.81)] {
        let settings = settings.clone().self_collision(meets_itself != Some(false));
        let mut builder = World::builder(gpu)
            .gravity(Vec3::NEG_Y * gravity)
            .collider("floor", Collider::new(Shape::Plane(Vec3::Y)))
            .options(CompileOptions::default().check(true));
        if meets_itself == Some(true) {
            builder = builder.self_collision();
        }
        builder.add("it", |store, environment| {
            SoftBody::from_surface(store, &surface, Some(16), &settings, environment)
        })?;
        let (mut world, mut most) = (builder.build()?, 0.0);
        for _ in 0..if gravity > 0.0 { 22 } else { 3 } {
            world.step(gpu)?;
            most = metric(&world, "it.intersections").max(most);
        }
        assert_eq!(most > 0.0, meets_itself == Some(false), "{meets_itself:?}: {most}");
        assert!(gravity > 0.0 || world.energy() < 1e-6, "{}", world.energy());
    }
    Ok(())
}

#[test]
fn a_cube_keeps_up_with_a_press_that_closes_on_it() -> Result<()> {
    let gpu = &mut devices::open()?;
    let mut world = World::new(gpu, &Scene::built_in("crush", &["soft_body.cube.resolution=5"])?)?;
    (0..30).try_for_each(|_| world.step(gpu))?;
    // The press comes down 1 cm in a frame, and has just met the floor.
    let deepest = world.positions(gpu, "cube")?.iter().map(|it| it.y.abs()).fold(0.0, f32::max);
    assert!(deepest < 0.004, "{deepest}");
    Ok(())
}

#[test]
fn a_solid_that_is_crossed_at_rest_keeps_its_shape() -> Result<()> {
    // A bar that is bent by more than a turn.
    let ring = TetMesh::from_shape(Shape::Box(Vec3::new(0.06, 1.0, 0.06)), 25)?.mapped(|at| {
        let (radius, angle) = (0.15 + at.x + 0.02 * at.y, 6.9 * at.y);
        Vec3::new(radius * angle.cos(), radius * angle.sin(), at.z + 0.023 * at.y)
    })?;
    let gpu = &mut devices::open()?;
    let mut builder = World::builder(gpu).gravity(Vec3::ZERO).self_collision();
    let settings = SoftBodySettings::default().element(TetElement::Linear);
    builder.add("it", |store, environment| SoftBody::new(store, &ring, &settings, environment))?;
    let mut world = builder.build()?;
    (0..6).try_for_each(|_| world.step(gpu))?;
    let points = world.positions(gpu, "it")?;
    let moved = points.iter().zip(ring.vertices()).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
    assert!(moved < 1e-4, "{moved}");
    Ok(())
}
