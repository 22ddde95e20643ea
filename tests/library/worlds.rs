//! Worlds that are built and changed in Rust.

use passflow::glam::{Vec3, Vec4};
use passflow::mesh::{Shape, TetMesh};
use passflow::picture::Portrait;
use passflow::rigid::RigidGroup;
use passflow::scene::Scene;
use passflow::soft_body::{SoftBody, SoftBodySettings};
use passflow::world::{Format, Recorder, World, WorldBuilder};
use passflow::{Collider, Environment, Gpu, Pose, Result, Store};

use crate::assert_near;
use crate::devices;
use crate::own_solver::metric;

const CUBE: Shape = Shape::Box(Vec3::splat(0.2));
/// The bytes of a body's buffers that get their memory only when the objects first change.
const FIRST_USES: u64 = 256;

fn on_a_floor(gpu: &mut Gpu) -> WorldBuilder<'_> {
    World::builder(gpu).collider("floor", Collider::new(Shape::Plane(Vec3::Y)))
}

fn jelly(
    height: f32,
    settings: SoftBodySettings,
) -> impl FnOnce(&mut Store, &Environment) -> Result<SoftBody> {
    move |store, environment| {
        let mesh = TetMesh::from_shape(CUBE, 3)?.mapped(|point| point + Vec3::Y * height)?;
        SoftBody::new(store, &mesh, &settings, environment)
    }
}

fn with_a_jelly(gpu: &mut Gpu) -> Result<World> {
    let mut builder = on_a_floor(gpu);
    builder.add("low", jelly(0.11, Default::default()))?;
    builder.build()
}

fn run(gpu: &mut Gpu, world: &mut World, frames: usize) -> Result<()> {
    (0..frames).try_for_each(|_| world.step(gpu))
}

fn lowest(gpu: &mut Gpu, world: &World, name: &str) -> Result<f32> {
    Ok(world.positions(gpu, name)?.iter().map(|it| it.y).fold(f32::MAX, f32::min))
}

#[test]
fn a_built_world_has_the_bits_of_its_scene() -> Result<()> {
    let text = "[collider.floor]\nshape.plane = [0, 1, 0]\n\
        [soft_body.low]\nshape.box = [0.2, 0.2, 0.2]\nresolution = 3\nposition = [0, 0.11, 0]";
    let mut gpu = devices::open()?;
    let mut both = [with_a_jelly(&mut gpu)?, World::new(&mut gpu, &Scene::parse(text, &[])?)?];
    both.iter_mut().try_for_each(|world| run(&mut gpu, world, 6))?;
    assert_eq!(both[0].positions(&mut gpu, "low")?, both[1].positions(&mut gpu, "low")?);
    assert!(both[0].metrics().eq(both[1].metrics()));
    Ok(())
}

#[test]
fn an_added_body_lands_on_the_others_and_a_removed_one_leaves_nothing() -> Result<()> {
    let mut gpu = devices::open()?;
    let mut world = with_a_jelly(&mut gpu)?;
    run(&mut gpu, &mut world, 6)?;
    let mut portrait = Portrait::of(&mut gpu, &world)?;
    let (before, bytes) = (portrait.draw(&mut gpu, &world)?, gpu.memory_bytes());

    let high = world.add(&mut gpu, "high", jelly(0.31, Default::default()))?;
    run(&mut gpu, &mut world, 8)?;
    assert_near(lowest(&mut gpu, &world, "high")?, 0.2, 0.02);
    assert!(metric(&world, "high.contacts") > 0.0 && portrait.draw(&mut gpu, &world)? != before);

    world.remove(&mut gpu, "low")?;
    run(&mut gpu, &mut world, 6)?;
    assert_near(lowest(&mut gpu, &world, "high")?, 0.2 - 9.81 * 0.1 * 0.1 / 2.0, 0.03);
    assert!(world.names().eq(["floor", "high"]) && world.get(high).is_some());
    portrait.draw(&mut gpu, &world)?;
    assert!(gpu.memory_bytes() < bytes + FIRST_USES);
    Ok(())
}

#[test]
fn a_refused_change_leaves_the_world_as_it_was() -> Result<()> {
    let mut gpu = devices::open()?;
    let (mut world, mut untouched) = (with_a_jelly(&mut gpu)?, with_a_jelly(&mut gpu)?);
    let (usual, bytes) = (SoftBodySettings::default, gpu.memory_bytes());
    for (name, settings, expected) in [
        ("low", usual(), "two objects are named `low`"),
        ("high", usual().density(-1.0), "density"),
    ] {
        let error = world.add(&mut gpu, name, jelly(1.0, settings)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert!(world.remove(&mut gpu, "flor").unwrap_err().to_string().contains("`floor`"));
    assert!(gpu.memory_bytes() < bytes + FIRST_USES);
    [&mut world, &mut untouched].into_iter().try_for_each(|it| run(&mut gpu, it, 4))?;
    assert_eq!(world.positions(&mut gpu, "low")?, untouched.positions(&mut gpu, "low")?);
    Ok(())
}

#[test]
fn a_builder_refuses_what_its_solvers_would_miss() -> Result<()> {
    let mut gpu = devices::open()?;
    let mut builder = on_a_floor(&mut gpu);
    builder.add("low", jelly(0.11, Default::default()))?;
    let late = builder.collider("ball", Collider::new(Shape::Sphere(1.0))).build().err().unwrap();
    assert!(late.to_string().contains("has come after a solver"), "{late}");
    assert!(
        on_a_floor(&mut gpu).build().err().unwrap().to_string().contains("nothing to simulate")
    );
    Ok(())
}

#[test]
fn a_built_world_resumes_with_the_gravity_that_it_was_given() -> Result<()> {
    let mut gpu = devices::open()?;
    let mut world = with_a_jelly(&mut gpu)?;
    world.set_gravity(&mut gpu, Vec3::Y * 6.0)?;
    run(&mut gpu, &mut world, 2)?;
    let checkpoint = world.checkpoint(&mut gpu)?;
    let mut resumed = with_a_jelly(&mut gpu)?.resume(&mut gpu, &checkpoint)?;
    run(&mut gpu, &mut resumed, 2)?;
    assert_near(
        metric(&resumed, "low.kinetic_energy"),
        8.0 * (6.0_f64 * 4.0 / 60.0).powi(2) / 2.0,
        1e-3,
    );
    Ok(())
}

#[test]
fn a_ray_meets_the_nearest_surface() -> Result<()> {
    let mut gpu = devices::open()?;
    let mut builder = on_a_floor(&mut gpu);
    let tilted = Pose::from_degrees(Vec3::new(0.0, 1.0, 0.0), Vec3::Z * 30.0);
    builder.add_rigid("crate", RigidGroup::new(CUBE)?.poses([tilted]), CUBE.smooth_surface()?)?;
    let world = builder.build()?;
    let top = 1.0 + 0.1 / 30.0_f32.to_radians().cos();
    for (x, name, height, normal) in
        [(0.0, "crate", top, tilted.rotation * Vec3::Y), (1.0, "floor", 0.0, Vec3::Y)]
    {
        let hit = world.cast_ray(&mut gpu, Vec3::new(x, 2.0, 0.0), Vec3::NEG_Y * 3.0)?.unwrap();
        assert!(hit.object == name && hit.normal.abs_diff_eq(normal, 1e-4), "{hit:?}");
        assert!(hit.point.abs_diff_eq(Vec3::new(x, height, 0.0), 1e-4), "{hit:?}");
    }
    assert_eq!(world.cast_ray(&mut gpu, Vec3::ONE, Vec3::X)?, None);
    assert!(world.cast_ray(&mut gpu, Vec3::ONE, Vec3::ZERO).is_err());
    Ok(())
}

#[test]
fn a_recorder_replaces_its_own_run_and_refuses_odd_names_and_new_objects() -> Result<()> {
    let (mut gpu, folder) = (devices::open()?, tempfile::tempdir().unwrap());
    let rigid = |gpu: &mut Gpu, name| {
        let mut builder = on_a_floor(gpu);
        builder.add_rigid(name, RigidGroup::new(CUBE)?, CUBE.smooth_surface()?)?;
        builder.build()
    };
    let world = rigid(&mut gpu, "crate")?;
    Recorder::new(&mut gpu, &world, folder.path(), &[Format::Obj])?.finish(&world)?;
    assert!(folder.path().join("crate_poses.csv").exists());
    let world = rigid(&mut gpu, "../crate")?;
    assert!(Recorder::new(&mut gpu, &world, folder.path(), &[Format::Obj]).is_err());

    let mut world = with_a_jelly(&mut gpu)?;
    let mut recorder = Recorder::new(&mut gpu, &world, folder.path(), &[Format::Obj])?;
    assert!(
        !folder.path().join("crate_poses.csv").exists() && !folder.path().join("crate").exists()
    );
    world.remove(&mut gpu, "low")?;
    assert!(recorder.write(&mut gpu, &world).unwrap_err().to_string().contains("another recorder"));
    Ok(())
}

#[test]
fn part_of_a_buffer_is_read_and_written() -> Result<()> {
    let mut gpu = devices::open()?;
    let buffer = gpu.upload("four", &[Vec4::X, Vec4::Y, Vec4::Z, Vec4::W]);
    gpu.write_range(buffer, 2, &[Vec4::ONE])?;
    gpu.write_range(buffer, 4, &[])?;
    assert_eq!(gpu.read_range(buffer, 1..4)?, [Vec4::Y, Vec4::ONE, Vec4::W]);
    assert!(gpu.read_range(buffer, 3..5).unwrap_err().to_string().contains("`four` holds 4"));
    assert!(gpu.write_range(buffer, usize::MAX, &[Vec4::ONE]).is_err());
    Ok(())
}
