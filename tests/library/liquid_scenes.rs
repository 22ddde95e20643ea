//! What all liquids share: fills, emitters, drains, colliders and messages.

use std::f64::consts::PI;

use passflow::Result;
use passflow::glam::Vec3Swizzles;

use crate::assert_near;
use crate::tank::{self, Tank, corner};

const CUBE: &str = "domain = { min = [0, 0, 0], max = [0.4, 0.4, 0.4] }\nparticle_spacing = 0.02\n";

#[test]
fn fills_take_their_volume_less_what_is_taken() -> Result<()> {
    let volume =
        |rest, fill| Tank::new(rest, &format!("{CUBE}fill = [{fill}]")).map(|it| it.get("volume"));
    let ball = 4.0 / 3.0 * PI * 0.15_f64.powi(3);
    assert_near(
        volume("", "{ shape = { sphere = 0.15 }, position = [0.2, 0.2, 0.2] }")?,
        ball,
        0.03,
    );
    assert_near(volume("", "{ min = [0, 0, 0], max = [0.13, 0.25, 0.4] }")?, 0.013, 1e-5);
    let (solid, twice) = (
        "[collider.a]\nshape = { sphere = 0.15 }\nposition = [0.2, 0.2, 0.2]",
        "{ min = [0, 0, 0], max = [0.4, 0.3, 0.4] }, { min = [0, 0.1, 0], max = [0.4, 0.4, 0.4] }",
    );
    assert_near(volume(solid, twice)?, 0.064 - ball, 0.01);
    Ok(())
}

#[test]
fn what_an_emitter_pours_is_kept_drained_or_withheld() -> Result<()> {
    let tap = "emitters = [{ position = [0.2, 0.3, 0.2], radius = 0.05, velocity = [0, -1, 0], start = 0.1, stop = 0.4 }]\n";
    let mut tank = Tank::new("fps = 20", &format!("{CUBE}{tap}"))?;
    tank.run(2)?;
    assert_eq!(tank.get("particles"), 0.0);
    tank.run(7)?;
    assert_near(tank.get("volume"), PI * 0.0025 * 0.3, 0.03);
    let poured = tank.get("particles");

    let drain = "drains = [{ min = [0, 0.1, 0], max = [0.4, 0.101, 0.4] }]\ncapacity = 100\nmethod = 'apic'";
    let mut tank = Tank::new("fps = 20", &format!("{CUBE}{tap}{drain}"))?;
    tank.world.program().check_hazards()?;
    for _ in 0..12 {
        tank.run(1)?;
        assert_eq!(tank.get("particles") + tank.get("drained"), tank.get("emitted"));
        assert!(tank.positions()?.iter().all(|at| at.y > 0.1));
    }
    assert!(
        tank.get("withheld") > 0.0 && tank.get("drained") > 100.0 && tank.get("particles") == 0.0
    );
    assert_eq!(tank.get("emitted") + tank.get("withheld"), poured);
    Ok(())
}

#[test]
fn a_cup_thinner_than_a_particle_holds_what_falls_in_from_a_metre() -> Result<()> {
    let cup = "[collider.cup]\nshape = { cup = { radius = 0.15, height = 0.36, wall = 0.002 } }\nposition = [0.2, 0.26, 0.2]";
    let fill = "fill = [{ box = [0.12, 0.12, 0.12], position = [0.2, 0.25, 0.2], velocity = [0.5, -4.4, 0] }]";
    let mut tank = Tank::new(cup, &format!("{CUBE}{fill}"))?;
    tank.run(12)?;
    assert!(tank.positions()?.iter().all(|at| at.y > 0.08 && (at.xz() - 0.2).length() < 0.15));
    Ok(())
}

#[test]
fn a_thin_cup_holds_water_at_its_true_level_while_it_moves() -> Result<()> {
    let cup = "[collider.cup]\nshape.cup = { radius = 0.1, height = 0.25, wall = 0.001 }\nposition = [0.17, 0.16, 0.197]\n\
        keyframes = [{ time = 0.2 }, { time = 0.5, position = [0.22, 0.18, 0.197] }]";
    let fill = "fill = [{ box = [0.12, 0.22, 0.12], position = [0.17, 0.16, 0.197] }]\ndamping = 8";
    let keys = "domain = { min = [0, 0, 0], max = [0.4, 0.4, 0.4] }\nparticle_spacing = 0.0125";
    let mut tank = Tank::new(cup, &format!("{keys}\n{fill}"))?;
    tank.run(60)?;
    assert_near(2.0 * (tank.centre()?.y - 0.056), 0.12 * 0.22 * 0.12 / (PI * 0.099 * 0.099), 0.05);
    let widest =
        tank.positions()?.iter().map(|at| (at.x - 0.22).hypot(at.z - 0.197)).fold(0.0, f32::max);
    assert!((0.085..0.099).contains(&widest), "{widest}");
    Ok(())
}

#[test]
fn a_splash_beside_a_collider_only_slows_down() -> Result<()> {
    let tub = "[collider.tub]\nshape.box = [0.1, 0.2, 0.1]\nrotation = [0, 30, 0]\nposition = [0.1, 0.1, 0.1]";
    let keys = "domain = { min = [0, 0, 0], max = [0.24, 0.2, 0.24] }\nparticle_spacing = 0.01\n\
        fill = [{ min = [0.17, 0.05, 0.17], max = [0.21, 0.15, 0.21] }]";
    let mut tank = Tank::new(tub, keys)?;
    tank.run(15)?;
    for _ in 0..45 {
        tank.run(1)?;
        assert!(tank.get("top_speed") < 1.5, "{}", tank.get("top_speed"));
    }
    Ok(())
}

/// The measurements are Martin and Moyce's (1952).
#[test]
fn a_front_runs_as_measured_in_a_tank_of_any_length() -> Result<()> {
    for (across, method) in
        [(8, "method = 'flip'"), (6, "method = 'wcsph'"), (6, "method = 'pcisph'")]
    {
        let fronts = |length| tank::dam_break_fronts(across, length, &[1.43, 2.2, 2.96], method);
        for ((short, long), measured) in
            fronts(4.63)?.into_iter().zip(fronts(7.0)?).zip([1.67, 2.56, 3.67])
        {
            assert_near(short, measured, 0.1);
            assert_near(short, long, 0.002);
        }
    }
    Ok(())
}

#[test]
fn too_few_substeps_are_reported_and_lose_nothing() -> Result<()> {
    let keys = format!(
        "{}velocity = [100, 100, 100]\nmax_substeps = 3",
        corner([0.1; 3], [0.04; 3], 0.01)
    );
    let mut tank = Tank::new("", &keys)?;
    tank.run(1)?;
    assert!(tank.get("substeps") == 3.0 && tank.get("needed_substeps") > 70.0);
    tank.run(3)?;
    let inside =
        tank.positions()?.into_iter().filter(|at| at.min_element() > 0.0 && at.max_element() < 0.1);
    assert_eq!(inside.count(), 64);
    Ok(())
}

#[test]
fn mistakes_are_refused_with_their_numbers() {
    let (domain, fill) = (
        "domain = { min = [0, 0, 0], max = [1, 1, 1] }",
        "fill = [{ min = [0, 0, 0], max = [1, 0.5, 1] }]",
    );
    for (lines, expected) in [
        ([fill, "", ""], "missing key `domain`"),
        ([domain, "", ""], "there is no liquid"),
        (
            [domain, "fill = [{ min = [0, 0, 0], max = [1, 1.5, 1] }]", ""],
            "scene:4: liquid.water.fill: fill 0 is from [0, 0, 0] to [1, 1.5, 1], which is not within",
        ),
        ([domain, "fill = [{ min = [0, 0, 0] }]", ""], "give `min` and `max`"),
        ([domain, fill, "cell_size = 0.0002"], "a grid of 5000 × 5000 × 5000 cells"),
        ([domain, fill, "cell_size = 0.5\nparticle_spacing = 0.01"], "from 0.5 to 8 times"),
        ([domain, fill, "particle_spacing = 1e-30"], "`particle_spacing` must be from"),
        ([domain, fill, "capacity = 5"], "`capacity` must be at least"),
        ([domain, fill, "height_probes = { a = [2, 0] }"], "a probe is at [2, 0, 0]"),
        (
            [
                domain,
                fill,
                "emitters = [{ position = [0, 1, 0], radius = 0.1, velocity = [0, -1, 0] }]",
            ],
            "emitter 0 is from",
        ),
        (
            [domain, fill, "surface = true\n[collider.water_surface]\nshape = { sphere = 1 }"],
            "is used by another object",
        ),
    ] {
        let message = Tank::new("", &lines.join("\n")).err().expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
}
