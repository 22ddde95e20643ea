//! Scene files, and the worlds that they make.

use passflow::glam::Vec3;
use passflow::scene::{Scene, World};
use passflow::{CompileOptions, Gpu, Result};

use crate::devices;

const CUBE: &str = "[soft_body.cube]\nshape = { box = [1, 1, 1] }\nresolution = 3\n";

fn simulate(gpu: &mut Gpu, scene: &Scene, name: &str, frames: usize) -> Result<Vec<Vec3>> {
    let mut world = World::new(gpu, scene)?;
    world.program().check_hazards()?;
    (0..frames).try_for_each(|_| world.step(gpu))?;
    world.positions(gpu, name)
}

/// Of the positions of every object.
fn bits(gpu: &mut Gpu, world: &World) -> Result<Vec<u32>> {
    let objects = world.names().map(|name| world.positions(gpu, name));
    Ok(passflow::bytemuck::cast_slice(&objects.collect::<Result<Vec<_>>>()?.concat()).to_vec())
}

#[test]
fn each_built_in_scene_is_free_of_hazards_and_gives_the_same_bits_twice() -> Result<()> {
    let mut gpus = [devices::open()?, devices::open()?];
    for name in Scene::built_in_names() {
        // Long steps bring a soft body to its contacts.
        let overrides: &[_] = match name {
            "jelly" | "cantilever" | "twist" | "crush" | "tower" | "see_saw" => &["fps=8"],
            "silo" => &["rigid.balls.grid=[4, 4, 4]"],
            _ => &["fps=60"],
        };
        let scene = Scene::built_in(name, overrides)?;
        let [first, second] = gpus.each_mut().map(|gpu| -> Result<_> {
            let mut world = World::new(gpu, &scene)?;
            world.program().check_hazards()?;
            let start = bits(gpu, &world)?;
            (0..2).try_for_each(|_| world.step(gpu))?;
            let end = bits(gpu, &world)?;
            assert!(start != end, "nothing in {name} has moved");
            Ok(end)
        });
        assert!(first? == second?, "{name}");
    }
    Ok(())
}

#[test]
fn a_checked_run_finds_no_fault_and_changes_no_bit() -> Result<()> {
    let mut gpu = devices::open()?;
    for method in ["newton", "projective"] {
        let rest = "position = [0, 0.5, 0]\npins = [{ vertices = [26] }]\n[collider.a]\nshape = { plane = [0, 1, 0] }";
        let scene = Scene::parse(
            &format!("{CUBE}method = '{method}'\n{rest}"),
            &["soft_body.cube.resolution=5"],
        )?;
        let mut checked =
            World::with_options(&mut gpu, &scene, CompileOptions::default().check(true))?;
        (0..2).try_for_each(|_| checked.step(&mut gpu))?;
        assert!(checked.positions(&mut gpu, "cube")? == simulate(&mut gpu, &scene, "cube", 2)?);
    }
    Ok(())
}

#[test]
fn placement_is_scale_then_rotation_then_position() -> Result<()> {
    let text = "[soft_body.a]\nshape = { box = [4, 2, 1] }\nresolution = 2\nfit = 2\n\
        rotation = [0, 0, 90]\nposition = [10, 0, 0]";
    let points = simulate(&mut devices::open()?, &Scene::parse(text, &[])?, "a", 0)?;
    assert!(points[0].abs_diff_eq(Vec3::new(10.5, -1.0, -0.25), 1e-5), "{}", points[0]);
    Ok(())
}

#[test]
fn pins_follow_their_keyframes() -> Result<()> {
    let pins = "pins = [{ vertices = [0], keyframes = [{ time = 1, position = [2, 0, 0] }] }]";
    let scene = Scene::parse(&format!("fps = 10\n{CUBE}{pins}"), &[])?;
    let points = simulate(&mut devices::open()?, &scene, "cube", 3)?;
    assert!(points[0].abs_diff_eq(Vec3::new(0.1, -0.5, -0.5), 1e-6), "{}", points[0]);
    Ok(())
}

#[test]
fn mistakes_give_the_line_the_key_and_the_cause() -> Result<()> {
    let mut gpu = devices::open()?;
    for (line, expected) in [
        (
            "densty = 3",
            "scene:4: soft_body.cube.densty: unknown key `densty`\nhelp: did you mean `density`?",
        ),
        ("density = -3", "scene:4: soft_body.cube.density: `density` must be positive, not -3.0"),
        (
            "density = 'heavy'",
            "scene:4: soft_body.cube.density: found string \"heavy\", expected a number",
        ),
        ("density = 1,5", "scene:4: "),
        (
            "poisson_ratio = 0.5",
            "scene:4: soft_body.cube.poisson_ratio: `poisson_ratio` must be from 0",
        ),
        ("young_modulus = nan", "scene:4: soft_body.cube.young_modulus"),
        (
            "position = [1, 2]",
            "scene:4: soft_body.cube.position: invalid length 2, expected three numbers",
        ),
        ("position = [1, 2, 3, 4]", "scene:4: soft_body.cube.position"),
        ("position = [1e30, 0, 0]", "too far from the origin"),
        ("method = 'newtn'", "did you mean `newton`?"),
        ("mesh = 'a.msh'", "scene:1: soft_body.cube: give either a `mesh` or a `shape`"),
        ("scale = 2\nfit = 1", "scene:5: soft_body.cube.fit: give `scale` or `fit`, not both"),
        ("multigrid = { sweeps = 0 }", "scene:4: soft_body.cube.multigrid.sweeps"),
        (
            "pins = [{ min = [5, 5, 5], max = [6, 6, 6] }]",
            "scene:4: soft_body.cube.pins: pin 0: it holds no",
        ),
        ("pins = [{ vertices = [27] }]", "scene:4: soft_body.cube.pins: pin 0: it has vertex 27"),
        ("[collider.cube]\nshape = { sphere = 1 }", "is used by another object"),
        ("[collider.'../up']\nshape = { sphere = 1 }", "scene:4: collider.../up: the name"),
        ("[collider.a]\nshape = { sphere = 0 }", "scene:5: collider.a.shape: a sphere's radius"),
        ("[collider.a]\nshape = { ball = 1 }", "scene:5: collider.a.shape.ball: unknown key"),
        (
            "[collider.a]\nshape = { sphere = 1 }\nkeyframes = [{ time = 2 }, { time = 1 }]",
            "scene:6: ",
        ),
        ("[softbody.a]", "did you mean `soft_body`?"),
    ] {
        let world =
            Scene::parse(&format!("{CUBE}{line}"), &[]).and_then(|it| World::new(&mut gpu, &it));
        let message = world.err().unwrap_or_else(|| panic!("{line} passed")).to_string();
        assert!(message.contains(expected), "{line}: {message}");
    }
    for (text, expected) in
        [("", "nothing to simulate"), ("version = 2\nnew = 1", "scene:1: version")]
    {
        assert!(Scene::parse(text, &[]).unwrap_err().to_string().contains(expected));
    }
    Ok(())
}

#[test]
fn old_line_ends_and_pasted_spaces_are_accepted() -> Result<()> {
    let text = format!("frames\u{a0}= 7\n{CUBE}").replace('\n', "\r");
    assert_eq!(Scene::parse(&text, &[])?.frames(), 7);
    Ok(())
}

#[test]
fn overrides_reach_any_key_and_take_the_blame_for_it() -> Result<()> {
    let good =
        ["frames=7", "soft_body.cube.method = Projective", "collider.'a b'.shape.plane=[0,1,0]"];
    assert_eq!(Scene::parse(CUBE, &good)?.frames(), 7);
    for (assignment, expected) in [
        ("frames", "--set frames: expected KEY=VALUE"),
        ("fps=0", "--set: fps: `fps` must be"),
        ("soft_body.cube.densty=1", "--set: soft_body.cube.densty: unknown key"),
        ("soft_body.cube.resolution.x=1", "`soft_body.cube.resolution` has no keys"),
    ] {
        let message = Scene::parse(CUBE, &[assignment]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    Ok(())
}
