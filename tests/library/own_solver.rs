//! What a world gives a solver from another crate. These use nothing but the facade.

#[path = "../../examples/rope/rope.rs"]
mod rope;

use std::fs::read_to_string;

use passflow::glam::{Vec3, Vec4};
use passflow::liquid::Region;
use passflow::mesh::Shape;
use passflow::picture::Portrait;
use passflow::scene::{Kinds, Scene};
use passflow::world::{Format, Geometry, PointCloud, Probe, Recorder, Solver, World};
use passflow::{Buffer, Collider, Environment, Gpu, Graph, Kernel, Result};

use self::rope::RopeKeys;
use crate::assert_near;
use crate::devices;

const ROPE: &str = "[rope.line]\nfrom = [-0.2, 0.1, 0]\nto = [0.2, 0.1, 0]\nlinks = 16\n";
const FLOOR: &str = "[collider.floor]\nshape.plane = [0, 1, 0]\n";

fn scene(text: &str, overrides: &[&str]) -> Result<Scene> {
    Kinds::default().with::<RopeKeys>().parse(text, overrides)
}

fn after(gpu: &mut Gpu, scene: &Scene, frames: usize) -> Result<World> {
    let mut world = World::new(gpu, scene)?;
    (0..frames).try_for_each(|_| world.step(gpu)).map(|()| world)
}

pub fn metric(world: &World, name: &str) -> f64 {
    world.metrics().find(|it| it.0 == name).unwrap().1
}

#[test]
fn it_falls_lands_on_a_collider_and_has_its_metrics() -> Result<()> {
    let mut gpu = devices::open()?;
    let mut world = after(&mut gpu, &scene(&format!("{FLOOR}{ROPE}"), &[])?, 6)?;
    assert_near(metric(&world, "line.rms_speed"), 0.981, 1e-3);
    (0..10).try_for_each(|_| world.step(&mut gpu))?;
    world.positions(&mut gpu, "line")?.iter().for_each(|it| assert_near(it.y, 0.015, 0.01));
    Ok(())
}

#[test]
fn it_meets_a_collider_that_is_added() -> Result<()> {
    let mut gpu = devices::open()?;
    let mut world = after(&mut gpu, &scene(ROPE, &[])?, 2)?;
    world.add_collider(&mut gpu, "floor", Collider::new(Shape::Plane(Vec3::Y)))?;
    (0..14).try_for_each(|_| world.step(&mut gpu))?;
    world.positions(&mut gpu, "line")?.iter().for_each(|it| assert_near(it.y, 0.015, 0.01));
    Ok(())
}

#[test]
fn it_is_caught_by_a_rigid_body_that_bears_its_weight() -> Result<()> {
    let plank = "[rigid.plank]\nshape.box = [0.6, 0.06, 0.2]\nposition = [0, 0.03, 0]\n";
    let mut gpu = devices::open()?;
    // The rope's own 18 substeps do not divide among the exchanges.
    let text = format!("fps = 66\n{FLOOR}{plank}{ROPE}");
    let falling = after(&mut gpu, &scene(&text, &[])?, 3)?;
    assert_near(metric(&falling, "line.rms_speed"), 3.0 * 9.81 / 66.0, 1e-3);
    let world = after(&mut gpu, &scene(&text, &[])?, 20)?;
    world.positions(&mut gpu, "line")?.iter().for_each(|it| assert_near(it.y, 0.075, 0.02));
    assert_near(-metric(&world, "plank.load_y"), 0.2 * 9.81, 0.02);
    Ok(())
}

#[test]
fn two_of_it_share_a_rigid_body() -> Result<()> {
    let plank = "[rigid.plank]\nshape.box = [0.6, 0.06, 0.2]\nposition = [0, 0.03, 0]\n";
    let other = ROPE.replace("line", "other").replace(", 0]", ", 0.05]");
    let text = format!("fps = 66\n{FLOOR}{plank}{ROPE}{other}");
    let world = after(&mut devices::open()?, &scene(&text, &[])?, 20)?;
    assert_near(-metric(&world, "plank.load_y"), 0.4 * 9.81, 0.02);
    Ok(())
}

#[test]
fn it_is_written_and_drawn() -> Result<()> {
    let (mut gpu, folder) = (devices::open()?, tempfile::tempdir().unwrap());
    let camera = "[camera]\nsize = [64, 64]\nposition = [0, 0.1, 0.3]\ntarget = [0, 0.1, 0]\n";
    let scene = scene(&format!("{camera}{ROPE}"), &[])?;
    let mut world = World::new(&mut gpu, &scene)?;
    let pixels = Portrait::new(&mut gpu, &scene, &world)?.draw(&mut gpu, &world)?;
    let is_orange = |row: usize| {
        pixels[4 * (64 * row + 32)] > pixels[4 * (64 * row + 32) + 2].saturating_add(50)
    };
    assert!(is_orange(32) && !is_orange(20) && !is_orange(44));

    let formats = [Format::Vtu, Format::Obj, Format::Usd];
    let mut recorder = Recorder::new(&mut gpu, &world, folder.path(), &formats)?;
    world.step(&mut gpu)?;
    recorder.write(&mut gpu, &world)?;
    recorder.finish(&world)?;
    let text = |name: &str| {
        String::from_utf8_lossy(&std::fs::read(folder.path().join(name)).unwrap()).into_owned()
    };
    assert!(text("line/line_00001.vtu").contains("Name=\"mass\""));
    assert_eq!(text("line/line_00001.obj").lines().filter(|it| it.starts_with("v ")).count(), 17);
    assert!(text("scene.usda").contains("def Points \"line\""));
    assert!(text("metrics.csv").lines().next().unwrap().ends_with(",line.rms_speed"));
    let record: serde_json::Value =
        serde_json::from_str(&read_to_string(folder.path().join("run.json")).unwrap()).unwrap();
    assert_eq!(record["scene"]["rope"]["line"]["mass"], 0.2);
    Ok(())
}

#[test]
fn it_resumes_to_the_bit_and_only_with_its_own_keys() -> Result<()> {
    let (mut gpu, text) = (devices::open()?, format!("{FLOOR}{ROPE}"));
    let slanted = scene(&text, &["rope.line.to=[0.2,0.3,0]"])?;
    let checkpoint = after(&mut gpu, &slanted, 10)?.checkpoint(&mut gpu)?;
    let mut resumed = World::new(&mut gpu, &slanted)?.resume(&mut gpu, &checkpoint)?;
    resumed.step(&mut gpu)?;
    let unbroken = after(&mut gpu, &slanted, 11)?;
    assert_eq!(resumed.positions(&mut gpu, "line")?, unbroken.positions(&mut gpu, "line")?);
    assert!(resumed.warnings().is_empty());

    let level = World::new(&mut gpu, &scene(&text, &[])?)?;
    let error = level.resume(&mut gpu, &checkpoint).err().unwrap().to_string();
    assert!(error.contains("`rope.line.to` was [0.2, 0.3, 0.0]"), "{error}");
    Ok(())
}

#[test]
fn mistakes_in_its_table_are_named_with_their_lines() -> Result<()> {
    let mut gpu = devices::open()?;
    for (text, expected) in [
        (
            ROPE.replace("links", "linsk"),
            "scene:4: rope.line.linsk: unknown key `linsk`\nhelp: did you mean `links`",
        ),
        (ROPE.replace("16", "0"), "scene:4: rope.line.links: a rope needs a link"),
        (format!("{ROPE}{}", FLOOR.replace("floor", "line")), "is used by another object"),
    ] {
        let error = scene(&text, &[]).and_then(|it| World::new(&mut gpu, &it)).err().unwrap();
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert!(Scene::parse(ROPE, &[]).unwrap_err().to_string().contains("unknown key `rope`"));
    Ok(())
}

/// A solver that is one kernel.
struct Dust {
    velocities: Buffer<Vec4>,
    environment: Environment,
}

impl Solver for Dust {
    fn kind() -> &'static str {
        "dust"
    }

    fn geometry(&self) -> Geometry<'_> {
        Geometry::Points(PointCloud::new(self.velocities, self.velocities, 0.1, Region::default()))
    }

    fn step(&self, g: &mut Graph) -> Probe {
        let text = "#version 450\n#include <passflow/each.glsl>\n#include <passflow/environment.glsl>\n\
            buffer V { vec4 v[]; };\n\
            void each(uint i) { v[i].xyz += environment.gravity * environment.frame_time; }";
        self.environment
            .bind(g.pass(&Kernel::glsl("fall", text)))
            .update("v", self.velocities)
            .over(1);
        Probe::default()
    }
}

#[test]
fn its_kernels_follow_the_worlds_gravity() -> Result<()> {
    let mut gpu = devices::open()?;
    let mut builder = World::builder(&mut gpu).fps(4).gravity(Vec3::X * 8.0);
    let dust = builder.add("dust", |store, environment| {
        Ok(Dust { velocities: store.zeroed("velocities", 1), environment: environment.clone() })
    })?;
    let mut world = builder.build()?;
    world.step(&mut gpu)?;
    let refused = world.add_collider(&mut gpu, "ball", Collider::new(Shape::Sphere(1.0)));
    assert!(refused.unwrap_err().to_string().contains("dust: it cannot follow"));
    world.set_gravity(&mut gpu, Vec3::Z * 4.0)?;
    world.step(&mut gpu)?;
    assert_eq!(gpu.read(world[dust].velocities)?, [Vec4::new(2.0, 0.0, 1.0, 0.0)]);
    Ok(())
}
