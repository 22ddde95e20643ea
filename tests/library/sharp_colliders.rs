//! Coarse cloth and solids on colliders that could pass between their vertices, and cloth with slivers.

use passflow::cloth::{Cloth, ClothMethod, ClothSettings};
use passflow::glam::{Vec3, Vec4};
use passflow::mesh::{Shape, TriangleMesh};
use passflow::scene::{Scene, World};
use passflow::shell_body::{ShellBody, ShellBodySettings};
use passflow::soft_body::{SoftBody, SoftBodySettings};
use passflow::{Buffer, Collider, CompileOptions, Environment, Gpu, Graph, Pose, Result};

use crate::assert_near;
use crate::cloth_rig::sheet;
use crate::devices;
use crate::own_solver::metric;
use crate::rig::{GRAVITY, block};
use crate::spikes::{COLLIDERS, PRESS, SHEET, STEEL, assert_hangs, assert_pinched};

#[test]
fn cloth_hangs_from_a_spike_a_rod_a_table_and_a_mesh() -> Result<()> {
    let mut gpu = devices::open()?;
    let xpbd = "method = 'xpbd'";
    for (collider, keys) in [(0, ""), (0, xpbd), (1, xpbd), (2, ""), (3, xpbd)] {
        assert_hangs(&mut gpu, COLLIDERS[collider], keys)?;
    }
    Ok(())
}

const BLOCK: &str = "[soft_body.it]\nshape.box = [0.3, 0.1, 0.3]\nresolution = 4\n";

#[test]
fn a_block_that_falls_from_afar_rests_on_a_spike_a_rod_or_a_mesh_and_resumes_to_the_bit()
-> Result<()> {
    let (gpu, options) = (&mut devices::open()?, CompileOptions::default().check(true));
    for (collider, keys) in [(0, ""), (1, "method = 'xpbd'"), (3, "")] {
        let collider = COLLIDERS[collider];
        let text = format!(
            "[collider.under]\n{collider}\n{BLOCK}position = [0, 0.2, 0]\ndamping = 20\n{keys}"
        );
        let scene = Scene::parse(&text, &[])?;
        let mut world = World::with_options(gpu, &scene, options)?;
        for _ in 0..28 {
            world.step(gpu)?;
            assert_eq!(metric(&world, "it.intersections"), 0.0, "{collider}");
        }
        let points = world.positions(gpu, "it")?;
        assert_near(points.iter().sum::<Vec3>().y / points.len() as f32, 0.05, 0.04);
        let checkpoint = world.checkpoint(gpu)?;
        let mut again = World::with_options(gpu, &scene, options)?.resume(gpu, &checkpoint)?;
        world.step(gpu).and(again.step(gpu))?;
        assert!(world.positions(gpu, "it")? == again.positions(gpu, "it")?);
    }
    Ok(())
}

#[test]
fn a_block_slides_off_a_table_without_catching_on_its_edge() -> Result<()> {
    let (gpu, options) = (&mut devices::open()?, CompileOptions::default().check(true));
    for table in [
        "box = [0.6, 0.2, 0.6]\nposition = [0, -0.15, 0]",
        "sheet = [0.6, 0.6]\nposition = [0, -0.051, 0]",
    ] {
        let text =
            format!("[collider.table]\nfriction = 0\nshape.{table}\n{BLOCK}velocity = [1, 0, 0]");
        let mut world = World::with_options(gpu, &Scene::parse(&text, &[])?, options)?;
        for _ in 0..30 {
            world.step(gpu)?;
            assert_eq!(metric(&world, "it.intersections"), 0.0, "{table}");
        }
        let centre = world.positions(gpu, "it")?.iter().sum::<Vec3>() / 32.0;
        assert!((centre.x - 0.5).abs() < 0.01 && centre.y < -0.05, "{centre}");
    }
    Ok(())
}

#[test]
fn a_block_rests_on_the_rim_of_an_open_mesh() -> Result<()> {
    let fence =
        "[collider.fence]\nshape.sheet = [1, 0.2]\nrotation = [90, 0, 0]\nposition = [0, -0.1, 0]";
    let text = format!("{fence}\n{BLOCK}position = [0, 0.07, 0]\ndamping = 20");
    let gpu = &mut devices::open()?;
    let mut world = World::new(gpu, &Scene::parse(&text, &[])?)?;
    (0..15).try_for_each(|_| world.step(gpu))?;
    assert_near(world.positions(gpu, "it")?.iter().sum::<Vec3>().y / 32.0, 0.05, 0.04);
    Ok(())
}

#[test]
fn the_check_finds_a_spike_in_a_block() -> Result<()> {
    let gpu = &mut devices::open()?;
    for collider in [COLLIDERS[0], COLLIDERS[1]] {
        for (height, is_pierced) in [(0.025, true), (0.05, false)] {
            let text = format!("[collider.under]\n{collider}\n{BLOCK}position = [0, {height}, 0]");
            let options = CompileOptions::default().check(true);
            let world = World::with_options(gpu, &Scene::parse(&text, &[])?, options)?;
            assert_eq!(metric(&world, "it.intersections") > 0.0, is_pierced, "{collider}");
        }
    }
    Ok(())
}

#[test]
fn the_check_finds_a_collider_that_shows_through() -> Result<()> {
    let mut gpu = devices::open()?;
    for collider in COLLIDERS {
        let held = "pins = [{ min = [-1, -1, -1], max = [1, 1, 1] }]";
        let crossings = |gpu: &mut Gpu, height: f32| -> Result<f64> {
            let sheet = SHEET.replace("0.03", &height.to_string());
            let scene = Scene::parse(&format!("[collider.under]\n{collider}\n{sheet}{held}"), &[])?;
            let world = World::with_options(gpu, &scene, CompileOptions::default().check(true))?;
            Ok(metric(&world, "it.intersections"))
        };
        assert!(
            crossings(&mut gpu, -0.001)? > 0.0 && crossings(&mut gpu, 0.0002)? == 0.0,
            "{collider}"
        );
    }
    Ok(())
}

#[test]
fn the_spike_bears_the_cloths_weight_at_its_tip() -> Result<()> {
    let text = format!("[collider.under]\n{}\n{SHEET}damping = 10", COLLIDERS[0]);
    let mut gpu = devices::open()?;
    let mut world = World::new(&mut gpu, &Scene::parse(&text, &[])?)?;
    (0..70).try_for_each(|_| world.step(&mut gpu))?;
    let contacts = world.contacts(&mut gpu)?;
    assert_near(contacts.iter().map(|it| it.force_on("it").y).sum::<f32>(), 0.0375 * 9.81, 0.05);
    assert!(
        contacts.iter().any(|it| it.objects.contains(&"under") && it.point.length() < 0.01),
        "{contacts:?}"
    );
    Ok(())
}

#[test]
fn a_sliver_of_any_height_leaves_a_fall_as_it_is() -> Result<()> {
    let (mut gpu, folder) = (devices::open()?, tempfile::tempdir().unwrap());
    let mesh = folder.path().join("patch.obj");
    let caps = [1e-5, 1e-4, 1e-3].map(|height| Vec3::new(0.1, 0.0, height));
    for Vec3 { x, z, .. } in caps.into_iter().chain([Vec3::new(1e-4, 0.0, 1e-4)]) {
        let corners = format!("v 0 0 0\nv 0.2 0 0\nv 0.2 0 0.2\nv 0 0 0.2\nv {x} 0 {z}\n");
        std::fs::write(&mesh, corners + "f 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n").unwrap();
        let text = format!(
            "[collider.floor]\nshape.plane = [0, 1, 0]\n\
             [cloth.it]\nmesh = {mesh:?}\nposition = [0, 0.2, 0]\nrotation = [40, 0, 20]"
        );
        let mut world = World::new(&mut gpu, &Scene::parse(&text, &[])?)?;
        (0..50).try_for_each(|_| world.step(&mut gpu))?;
        let top = world.positions(&mut gpu, "it")?.iter().map(|it| it.y).fold(0.0, f32::max);
        assert!(top < 0.003, "{top} with a vertex at {x}, {z}");
    }
    Ok(())
}

#[test]
fn cloth_stays_outside_a_press_and_the_floor_under_a_block_of_steel() -> Result<()> {
    let gpu = &mut devices::open()?;
    for (load, resolution) in [(PRESS, 6), (PRESS, 10), (STEEL, 10)] {
        assert_pinched(gpu, load, resolution)?;
    }
    Ok(())
}

/// The vertices' mean height after half a second of the `step`, in m.
fn height_after(gpu: &mut Gpu, positions: Buffer<Vec4>, step: impl Fn(&mut Graph)) -> Result<f32> {
    let mut graph = Graph::new();
    step(&mut graph);
    let mut program = gpu.compile(&graph)?;
    (0..30).try_for_each(|_| gpu.run(&mut program).map(drop))?;
    Ok(gpu.read(positions)?.iter().sum::<Vec4>().y / positions.len() as f32)
}

#[test]
fn a_body_that_takes_its_own_step_rests_on_a_spike() -> Result<()> {
    let gpu = &mut devices::open()?;
    let spike = Collider::new(Shape::Capsule { radius: 0.005, length: 1.0 });
    let empty = Environment::new(gpu, 1.0 / 60.0, GRAVITY, &[])?;
    let sharp =
        Environment::new(gpu, 1.0 / 60.0, GRAVITY, &[spike.pose(Pose::at(Vec3::Y * -0.52))])?;
    for method in [ClothMethod::Fem, ClothMethod::Xpbd] {
        let settings = ClothSettings::default().method(method);
        let mut cloth = Cloth::new(gpu, &sheet(0.5, 0.5, 6)?, &settings, &empty)?;
        cloth.set_colliders(gpu, &sharp)?;
        let height = height_after(gpu, cloth.positions(), |g| _ = cloth.step(g))?;
        assert!(height > -0.25, "{method:?}: {height}");
    }

    let mesh = block([0.3, 0.1, 0.3], 4, Vec3::Y * 0.04)?;
    let mut body = SoftBody::new(gpu, &mesh, &SoftBodySettings::default().damping(20.0), &sharp)?;
    assert_near(height_after(gpu, body.positions(), |g| _ = body.step(g))?, 0.035, 0.06);
    let positions = gpu.read(body.positions())?;
    assert!(body.cut(gpu, &positions, Vec3::X * 0.05, Vec3::X)? > 0);
    assert!(height_after(gpu, body.positions(), |g| _ = body.step(g))? < 0.0);

    let slab = TriangleMesh::from_shape(Shape::Box(Vec3::new(0.3, 0.1, 0.3)), 4)?;
    let settings = ShellBodySettings::default().damping(20.0);
    let shell = ShellBody::new(gpu, &slab.mapped(|at| at + Vec3::Y * 0.04)?, &settings, &sharp)?;
    assert!(height_after(gpu, shell.positions(), |g| shell.step(g))? > -0.05);
    Ok(())
}
