//! What a researcher sets and measures: masses, motions, loads and probes.

use std::f64::consts::PI;

use passflow::glam::Vec3;
use passflow::picture::Portrait;
use passflow::scene::Scene;
use passflow::{Pose, Result};

use crate::assert_near;
use crate::clash::FLOOR;
use crate::pond::Pond;
use crate::tank::G;

const BAR: &str = "shape.box = [0.2, 0.1, 0.1]\nresolution = 5\nmass = 2\n";
const STRIP: &str =
    "shape.sheet = [0.2, 0.1]\nresolution = 7\nmass = 0.01\nself_collision = false\n";

/// Each kind and its keys, its mass and half its height.
fn deformables() -> [(&'static str, String, f64, f64); 5] {
    [
        ("soft_body", BAR.into(), 2.0, 0.05),
        ("soft_body", format!("{BAR}method = 'xpbd'"), 2.0, 0.05),
        ("shell_body", BAR.into(), 2.0, 0.05),
        ("cloth", STRIP.into(), 0.01, 0.001),
        ("cloth", format!("{STRIP}method = 'xpbd'"), 0.01, 0.001),
    ]
}

#[test]
fn a_floor_bears_the_weights_of_all_its_islands_with_their_moments() -> Result<()> {
    let (mut text, [mut force, mut torque]) =
        (format!("{FLOOR}[rigid.a]\n{BAR}position = [-1, 0.05, 0]\n"), [2.0, -2.0]);
    for (x, (kind, keys, mass, y)) in (1..).zip(deformables()) {
        text += &format!("[{kind}.b{x}]\n{keys}\ndamping = 20\nposition = [{x}, {y}, 0]\n");
        (force, torque) = (force + mass, torque + mass * f64::from(x));
    }
    let mut pond = Pond::new(&text)?;
    pond.run(30)?;
    assert_near(pond.get("floor.force_y"), -G * force, 0.01);
    assert_near(pond.get("floor.torque_z"), -G * torque, 0.02);
    Ok(())
}

#[test]
fn a_clamp_bears_a_cantilevers_weight_and_its_moment() -> Result<()> {
    for (kind, keys, mass, _) in deformables() {
        let pins = "pins = [{ min = [-1, -1, -1], max = [-0.099, 1, 1] }]";
        let mut pond = Pond::new(&format!("[{kind}.a]\n{keys}\ndamping = 12\n{pins}"))?;
        pond.run(70)?;
        assert_near(pond.mean(10, |it| Ok(it.get("a.pin_0_force_y")))?, -G * mass, 0.02);
        if kind == "soft_body" {
            assert_near(pond.get("a.pin_0_torque_z"), -G * mass * 0.1, 0.03);
        }
    }
    Ok(())
}

#[test]
fn pads_feel_the_force_of_their_grip_and_follow_their_hand() -> Result<()> {
    let pad = |name: &str, side: f64| {
        format!(
            "[collider.{name}]\nshape.box = [0.02, 0.2, 0.2]\nfriction = 0\nparent = 'hand'\nposition = [{}, -0.3, 0]\n\
             keyframes = [{{ time = 0.2, position = [{}, -0.3, 0], ease = 'in_out' }}]\n",
            0.06 * side,
            0.059 * side
        )
    };
    let hand = "gravity = [0, 0, 0]\n[collider.hand]\nshape.sphere = 0.05\nposition = [0, 0.3, 0]\nrotation = [0, 90, 0]\n";
    let block = "[soft_body.block]\nshape.box = [0.1, 0.1, 0.1]\nresolution = 3\nyoung_modulus = 1e5\npoisson_ratio = 0\ndamping = 10";
    let mut pond = Pond::new(&format!("{hand}{}{}{block}", pad("left", -1.0), pad("right", 1.0)))?;
    let place = |pond: &mut Pond| {
        pond.positions("right").map(|it| it.iter().sum::<Vec3>() / it.len() as f32)
    };
    pond.run(3)?;
    assert_near(place(&mut pond)?.z, -(0.06 - 0.001 * 5.0 / 32.0), 1e-5);
    pond.run(21)?;
    assert_near(pond.get("left.force_z"), 1e5 * 0.02 * 0.01, 0.03);
    assert_near(pond.get("right.force_z"), -pond.get("left.force_z"), 0.01);

    pond.world.move_collider("hand", Pose::from_degrees(Vec3::Y * 0.31, Vec3::Y * 90.0))?;
    pond.run(1)?;
    assert!(place(&mut pond)?.abs_diff_eq(Vec3::new(0.0, 0.01, -0.059), 1e-5));
    assert!(pond.world.move_collider("left", Pose::IDENTITY).is_err());
    Ok(())
}

#[test]
fn an_edge_that_cloth_hangs_over_bears_it() -> Result<()> {
    let mut pond = Pond::new(&format!(
        "[collider.rail]\nshape.box = [0.01, 0.1, 1]\n[cloth.a]\n{}position = [0, 0.052, 0]\ndamping = 10",
        STRIP.replace("= 7", "= 6")
    ))?;
    pond.run(45)?;
    assert_near(pond.get("rail.force_y"), -G * 0.01, 0.03);
    Ok(())
}

#[test]
fn a_liquid_buoys_a_collider_up() -> Result<()> {
    for method in ["flip", "pcisph"] {
        let mut pond = Pond::new(&format!(
            "[collider.ball]\nshape.sphere = 0.06\nposition = [0.005, 0.1, 0]\n[liquid.water]\nmethod = '{method}'\ndamping = 8\n\
             particle_spacing = 0.0167\ndomain = {{ min = [-0.1, 0, -0.1], max = [0.1, 0.3, 0.1] }}\n\
             fill = [{{ min = [-0.1, 0, -0.1], max = [0.1, 0.2, 0.1] }}]"
        ))?;
        pond.run(15)?;
        assert_near(
            pond.mean(6, |it| Ok(it.get("ball.force_y")))?,
            1e3 * G * 4.0 / 3.0 * PI * 0.06_f64.powi(3),
            0.08,
        );
    }
    Ok(())
}

#[test]
fn probes_follow_their_points() -> Result<()> {
    let mut text = format!(
        "gravity = [0, 0, 0]\n[rigid.top]\n{BAR}positions = [[0, 0, 0], [0, 0, 5]]\nangular_velocity = [0, 0, 900]\nprobes.p = [0.1, 0, 5]\n"
    );
    for (x, (kind, keys, _, y)) in (1..).zip(deformables()) {
        text += &format!(
            "[{kind}.b{x}]\n{keys}\nposition = [{x}, -{y}, 0]\nvelocity = [0, 1, 0]\nprobes.p = [{x}.03, 0, 0.01]\n"
        );
    }
    let mut pond = Pond::new(&text)?;
    pond.run(6)?;
    let probe = |name: &str| {
        Vec3::from(["x", "y", "z"].map(|it| pond.get(&format!("{name}.probe_p_{it}")) as f32))
    };
    assert!(probe("top").abs_diff_eq(Vec3::new(0.0, 0.1, 5.0), 2e-3), "{}", probe("top"));
    (1..=5).for_each(|x| {
        assert!(probe(&format!("b{x}")).abs_diff_eq(Vec3::new(x as f32 + 0.03, 0.1, 0.01), 2e-3))
    });
    Ok(())
}

#[test]
fn a_colliders_restitution_bounces_a_dull_ball() -> Result<()> {
    let mut pond = Pond::new(&format!(
        "{FLOOR}restitution = 0.8\n[rigid.ball]\nshape.sphere = 0.05\nposition = [0, 0.55, 0]"
    ))?;
    pond.run(30)?;
    assert_near(
        pond.get("ball.energy") / (1e3 * G * 4.0 / 3.0 * PI * 0.05_f64.powi(3)) - 0.05,
        0.64 * 0.5,
        0.05,
    );
    Ok(())
}

#[test]
fn the_camera_keeps_a_block_that_flies_up_in_view() -> Result<()> {
    let mut pond = Pond::new(
        "gravity = [0, 0, 0]\n[rigid.block]\nshape.box = [0.2, 0.2, 0.2]\nvelocity = [0, 6, 0]",
    )?;
    let mut portrait = Portrait::of(&mut pond.gpu, &pond.world)?;
    pond.run(10)?;
    let (pixels, width) = (portrait.draw(&mut pond.gpu, &pond.world)?, portrait.size()[0] as usize);
    let is_coloured = |it: &[u8]| it[0] > it[2].saturating_add(50);
    let first = pixels.chunks(4).position(is_coloured).expect("the block");
    assert!(first > 2 * width, "row {}", first / width);
    Ok(())
}

#[test]
fn mistakes_in_those_keys_are_named() {
    let ball = "[rigid.a]\nshape.sphere = 1\n";
    for (text, expected) in [
        (format!("{ball}mass = 1\ndensity = 2"), "give `mass` or `density`, not both"),
        (format!("{ball}probes.p = [0, 5, 0]"), "`p` is not on the object"),
        (format!("{FLOOR}parent = 'flor'\n{ball}"), "there is no collider `flor`"),
        (format!("{FLOOR}parent = 'floor'\n{ball}"), "would carry itself"),
        (
            "[soft_body.a]\nshape.box = [1, 1, 1]\nresolution = 2000".into(),
            ":3: soft_body.a.resolution: 47928035994 tets would take",
        ),
        (
            "[soft_body.a]\nshape.torus = { radius = 1, tube = 0.4 }\nresolution = 900".into(),
            "resolution",
        ),
    ] {
        let said = Pond::new(&text).err().expect(expected).to_string();
        assert!(said.contains(expected), "{said}");
    }
    for path in [r#""C:\Users\a.obj""#, r#""meshes\shirt.obj""#] {
        let said = format!("{:?}", Scene::parse(&format!("[rigid.a]\nmesh = {path}"), &[]).err());
        assert!(said.contains("a backslash in"), "{said}");
    }
}
