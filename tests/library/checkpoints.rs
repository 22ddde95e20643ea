//! Checkpoints: of this release, of others, and damaged.

use passflow::glam::Vec3;
use passflow::scene::{Checkpoint, Scene, World};
use passflow::{CompileOptions, ErrorKind, Gpu, Result};
use serde_json::json;

use crate::assert_near;
use crate::checkpoint_file::{CheckpointFile, load, sealed};
use crate::devices;
use crate::endurance::{FIXTURE_SCENE, SMALL_STACK, assert_resumes, bits};

const FIXTURE: &[u8] = include_bytes!("../fixtures/version-1.checkpoint");

fn metric(world: &World, name: &str) -> f64 {
    world.metrics().find(|it| it.0 == name).unwrap().1
}

/// Checks that `world` has the fixture's physical state, and goes on from it smoothly.
fn assert_holds_fixture(gpu: &mut Gpu, mut world: World) -> Result<()> {
    let (mut saved, mut now) =
        (CheckpointFile::parse(FIXTURE), CheckpointFile::of(&world.checkpoint(gpu)?)?);
    let scopes = [
        "soft_body.jelly",
        "shell_body.ball",
        "cloth.flag",
        "cloth.patch",
        "liquid.water",
        "rigid",
    ];
    let particles = saved.buffer("liquid.water", "particle count").1[0] as usize;
    let moving = scopes.into_iter().flat_map(|scope| [(scope, "positions"), (scope, "velocities")]);
    for (scope, name) in moving.chain([("rigid", "rotations"), ("rigid", "spins")]) {
        let [saved, now] = [&mut saved, &mut now].map(|it| &it.buffer(scope, name).1);
        let words = if scope == "liquid.water" { 4 * particles } else { saved.len() };
        assert!(saved[..words] == now[..words], "{name} of {scope}");
    }
    let shown = world.positions(gpu, "jelly")?[0].to_array().map(f32::to_bits);
    assert_eq!(
        (world.frame(), &shown[..]),
        (5, &saved.buffer("soft_body.jelly", "positions").1[..3])
    );

    let names = ["jelly", "ball", "flag", "patch", "water", "bricks"];
    let places =
        |gpu: &mut Gpu, world: &World| names.map(|name| world.positions(gpu, name).unwrap());
    let (before, poured) = (places(gpu, &world), metric(&world, "water.emitted"));
    (0..2).try_for_each(|_| world.step(gpu))?;
    for (name, (before, after)) in names.iter().zip(before.iter().zip(places(gpu, &world))) {
        let farthest = before.iter().zip(after).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
        assert!((1e-4..0.07).contains(&farthest), "{name} moved {farthest}");
    }
    // The emitter and the keyframes go on from frame 5, and do not start again.
    assert_near(metric(&world, "water.emitted") / poured, 7.0 / 5.0, 0.15);
    let pin = world.positions(gpu, "flag")?[0];
    assert!(pin.distance(Vec3::new(-0.1, 0.5 + 0.3 * 7.0 / 60.0, -0.1)) < 1e-5, "{pin}");
    Ok(())
}

#[test]
fn the_first_releases_checkpoint_opens_whatever_working_buffers_have_changed() -> Result<()> {
    let (mut gpu, scene) = (devices::open()?, Scene::load(FIXTURE_SCENE, &[])?);
    let world = World::new(&mut gpu, &scene)?.resume(&mut gpu, &load(FIXTURE)?)?;
    assert_holds_fixture(&mut gpu, world)?;

    let mut other = CheckpointFile::parse(FIXTURE);
    other.header["release"] = "0.0.1".into();
    other.header["capacities"] = json!({ "rigid contacts": u64::MAX, "ropes": 1 });
    other.buffer("coupling", "known places").0["name"] = "places".into();
    other.buffer("cloth.flag", "substeps left").0["element"] = json!(["float"]);
    other.buffer("soft_body.jelly", "substeps left").0["count"] = 2.into();
    other.buffers.retain(|(it, _)| it["name"] != "pressures");
    other.buffers.push((
        json!({ "scope": "ropes", "name": "knots", "element": ["uint"], "count": 1 }),
        vec![7],
    ));
    for (name, words_each) in [("positions", 4), ("velocities", 4), ("ids", 1)] {
        let (described, words) = other.buffer("liquid.water", name);
        words.extend(vec![0; words_each]);
        described["count"] = (words.len() / words_each).into();
    }
    let (described, words) = other.buffer("liquid.water", "tally");
    described["element"] = json!(["boiled uint", "withheld uint", "emitted uint"]);
    *words = vec![9, words[2], words[0]];
    let world = World::new(&mut gpu, &scene)?.resume(&mut gpu, &other.load()?)?;
    let said = world.warnings().join("\n");
    for part in [
        "0.0.1",
        "`coupling:ball`",
        "`cloth.flag`",
        "`liquid.water`",
        "`soft_body.jelly`",
        "`rigid`",
    ] {
        assert!(said.contains(part), "{part} in {said}");
    }
    assert_holds_fixture(&mut gpu, world)
}

#[test]
fn a_resumed_world_has_the_same_bits_by_every_method() -> Result<()> {
    let mut gpu = devices::open()?;
    let floor = "[collider.floor]\nshape = { plane = [0, 1, 0] }\nkeyframes = [{ time = 1, position = [0, 0.1, 0] }]";
    let cube =
        "[soft_body.cube]\nshape = { box = [1, 1, 1] }\nresolution = 3\nposition = [0, 0.5, 0]";
    let sheet = "[cloth.sheet]\nshape = { sheet = [1, 1] }\nresolution = 4\nposition = [0, 0.01, 0]\n\
        self_collision = false\npins = [{ vertices = [0] }]";
    let water = "[liquid.water]\ndomain = { min = [0, 0, 0], max = [0.2, 0.2, 0.1] }\nparticle_spacing = 0.025\n\
        fill = [{ min = [0, 0, 0], max = [0.1, 0.1, 0.1] }]\ndrains = [{ min = [0.08, 0, 0], max = [0.2, 0.03, 0.1] }]\n\
        emitters = [{ position = [0.15, 0.15, 0.05], velocity = [0, -1, 0], radius = 0.03 }]";
    for (object, method) in [
        (cube, "newton"),
        (cube, "projective"),
        (cube, "xpbd"),
        (cube, "shape_matching"),
        (sheet, "springs"),
        (water, "flip"),
        (water, "pcisph"),
    ] {
        let scene = Scene::parse(&format!("{floor}\n{object}\nmethod = '{method}'"), &[])?;
        assert_resumes(&mut gpu, &scene, [2, 2])?;
    }
    Ok(())
}

#[test]
fn a_checked_world_goes_on_from_grown_lists_and_a_reloaded_kernel() -> Result<()> {
    let (mut gpu, folder) = (devices::open()?, tempfile::tempdir().unwrap());
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let cube =
        "[soft_body.cube]\nshape = { box = [1, 1, 1] }\nresolution = 2\nposition = [9, 9, 0]";
    write("scene.toml", &format!("{SMALL_STACK}\n{cube}\nforces = [{{ file = 'push.glsl' }}]"));
    write("push.glsl", "vec3 force(Particle p) { return vec3(1); }");
    let scene = Scene::load(folder.path().join("scene.toml"), &[])?;
    let mut unchecked = World::new(&mut gpu, &scene)?;
    write("push.glsl", "vec3 force(Particle p) { return vec3(2); }");
    assert!(unchecked.reload(&mut gpu)?);
    unchecked.step(&mut gpu)?;
    let checkpoint = unchecked.checkpoint(&mut gpu)?;
    let checked = World::with_options(&mut gpu, &scene, CompileOptions::default().check(true))?;
    let mut checked = checked.resume(&mut gpu, &checkpoint)?;
    unchecked.step(&mut gpu).and(checked.step(&mut gpu))?;
    assert_eq!(checked.warnings(), unchecked.warnings());
    for name in ["bricks", "cube"] {
        assert_eq!(checked.positions(&mut gpu, name)?, unchecked.positions(&mut gpu, name)?);
    }
    Ok(())
}

#[test]
fn a_damaged_checkpoint_is_an_error_whatever_it_claims() {
    let fault = |loaded: Result<Checkpoint>| {
        let error = loaded.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        error.to_string()
    };
    let file = CheckpointFile::parse(FIXTURE);
    let body = file.body();
    assert_eq!(file.load().unwrap().frame(), 5);
    for at in (0..48).chain((48..FIXTURE.len()).step_by(9973)).chain([FIXTURE.len() - 1]) {
        let mut flipped = FIXTURE.to_vec();
        flipped[at] ^= 4;
        for bytes in [&flipped, &FIXTURE[..at], &sealed(&body[..at])] {
            assert!(fault(load(bytes)).contains("damaged"), "byte {at}");
        }
    }
    let endless_header = [&body[..16], &[0xff; 8], &body[24..]].concat();
    assert!(fault(load(&sealed(&endless_header))).contains("cut short"));
    for (key, claim) in [("count", json!(u64::MAX)), ("count", json!(0)), ("element", json!([]))] {
        let mut wrong = file.clone();
        wrong.buffer("rigid", "positions").0[key] = claim;
        assert!(fault(wrong.load()).contains("`positions` of `rigid`"));
    }
    assert!(fault(CheckpointFile { version: 2, ..file }.load()).contains("use a newer passflow"));
    assert!(fault(Checkpoint::load("absent.checkpoint")).contains("cannot be read"));
}

#[test]
fn only_a_new_world_of_the_same_scene_resumes() -> Result<()> {
    let mut gpu = devices::open()?;
    let text =
        format!("{SMALL_STACK}\n[rigid.ball]\nshape = {{ sphere = 1 }}\nposition = [5, 1, 0]\n");
    let mut world = World::new(&mut gpu, &Scene::parse(&text, &["fps=50"])?)?;
    world.step(&mut gpu)?;
    let (checkpoint, expected) = (world.checkpoint(&mut gpu)?, bits(&mut gpu, &world)?);
    assert!(
        world.resume(&mut gpu, &checkpoint).err().unwrap().to_string().contains("taken a step")
    );

    let mut resume = |text: &str, overrides: &[&str], checkpoint: &Checkpoint| {
        let world = World::new(&mut gpu, &Scene::parse(text, overrides)?)?;
        world.resume(&mut gpu, checkpoint).and_then(|world| bits(&mut gpu, &world))
    };
    let reworded = format!("# The same.\nFPS = 50.0\nframes = 7\ngravity = [0, -9.81, 0]\n{text}");
    assert!(resume(&reworded, &[], &checkpoint)? == expected);
    let (start, ball) = text.split_at(text.find("[rigid.ball]").unwrap());
    let reordered = start.replace("[rigid.bricks]", &format!("{ball}[rigid.bricks]"));
    for (text, change, named) in [
        (&*text, "fps=60", "`fps` was 50.0 and is now 60.0"),
        (
            &text,
            "rigid.ball.position=[5,1.1,0]",
            "`rigid.ball.position` was [5.0, 1.0, 0.0] and is now [5.0, 1.1, 0.0]",
        ),
        (
            &text,
            "collider.floor.keyframes=[{time=1}]",
            "`collider.floor.keyframes.0` has been added",
        ),
        (start, "frames=1", "`rigid.ball` has been removed"),
        (&reordered, "frames=1", "the order within `rigid`"),
    ] {
        let error = resume(text, &["fps=50", change], &checkpoint).unwrap_err();
        assert!(error.to_string().contains(named), "{error}");
    }

    let mut larger = CheckpointFile::of(&checkpoint)?;
    larger.buffer("rigid", "spins").0["count"] = (1_u64 << 60).into();
    let error = resume(&reworded, &[], &larger.load()?).unwrap_err();
    assert!(error.to_string().contains("`spins` of `rigid` does not fit"), "{error}");
    Ok(())
}
