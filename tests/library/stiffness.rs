//! Bodies so stiff that they move as rigid ones do.

use passflow::Result;
use passflow::glam::Vec3;

use crate::assert_near;
use crate::clash::FLOOR;
use crate::pond::Pond;

#[test]
fn a_card_and_a_steel_bar_swing_from_a_hinge_with_their_energy() -> Result<()> {
    let card = "[cloth.it]\nshape.sheet = [0.3, 0.3]\nresolution = 8\narea_density = 0.4\nweft = 2e6\nwarp = 2e6\n\
                shear = 7e5\nbending = 0.05\npins = [{ min = [-1, -1, -1], max = [-0.149, 1, 1] }]";
    let bar = "[soft_body.it]\nshape.box = [0.3, 0.1, 0.1]\nresolution = 7\nyoung_modulus = 2e11\ndensity = 7850\n\
               pins = [{ min = [-1, 0.049, -1], max = [-0.149, 1, 1] }]";
    for (text, mass, drop) in [(card, 0.036, 0.15), (bar, 23.55, 0.108)] {
        let all = Pond::new(text)?.energies(24)?;
        let worst = all.iter().map(|it| (it - all[0]).abs()).fold(0.0, f64::max);
        assert!(worst < 0.07 * mass * 9.81 * drop, "{all:?}");
    }
    Ok(())
}

#[test]
fn two_blocks_of_1e10_pa_land_on_each_other_and_gain_nothing() -> Result<()> {
    let block = |name: &str, [x, y, turn]: [f32; 3]| {
        format!(
            "[soft_body.{name}]\nshape.box = [0.2, 0.1, 0.2]\nresolution = 5\nyoung_modulus = 1e10\n\
             position = [{x}, {y}, 0]\nrotation = [0, {turn}, 0]\n"
        )
    };
    let text =
        format!("{FLOOR}\n{}{}", block("low", [0.0, 0.06, 0.0]), block("high", [0.02, 0.17, 20.0]));
    let all = Pond::new(&text)?.energies(20)?;
    assert!(all.array_windows().all(|[before, after]| after - before < 0.01 * all[0]), "{all:?}");
    // They end at heights of 5 and 15 cm.
    assert!((all[20] / (4.0 * 9.81 * 0.2) - 1.0).abs() < 0.02, "{all:?}");
    Ok(())
}

#[test]
fn a_stiff_position_based_block_loads_a_crate_with_its_weight_and_lies_still() -> Result<()> {
    let mut pond = Pond::new(&format!(
        "{FLOOR}\n[rigid.crate]\nshape.box = [0.2, 0.2, 0.2]\nposition = [0, 0.1, 0]\n[soft_body.it]\n\
         shape.box = [0.2, 0.2, 0.2]\nresolution = 3\nposition = [0, 0.301, 0]\nmethod = 'xpbd'\nyoung_modulus = 2e6"
    ))?;
    pond.run(12)?;
    for _ in 0..6 {
        pond.run(1)?;
        assert_near(pond.get("crate.load_y"), -8.0 * 9.81, 0.02);
    }
    Ok(())
}

#[test]
fn a_block_of_1e10_pa_slides_on_another_from_the_angle_of_friction() -> Result<()> {
    for degrees in [-2.0, 2.0_f64] {
        let (sine, cosine) = (0.5_f64.atan() + degrees.to_radians()).sin_cos();
        let mut pond = Pond::new(&format!(
            "gravity = [{}, {}, 0]\n[collider.floor]\nshape.plane = [0, 1, 0]\nfriction = 9\n\
             [soft_body.slab]\nshape.box = [0.6, 0.06, 0.3]\nresolution = 7\nelement = 'linear'\n\
             position = [0, 0.03, 0]\nyoung_modulus = 1e10\nfriction = 0.5\n\
             [soft_body.it]\nshape.box = [0.15, 0.05, 0.15]\nresolution = 4\nposition = [-0.1, 0.086, 0]\n\
             young_modulus = 1e10\nfriction = 0.5",
            9.81 * sine,
            -9.81 * cosine
        ))?;
        let mut later = || pond.run(10).and_then(|()| pond.middle("it")).map(|it| it.x);
        let acceleration = 36.0 * (later()? - 2.0 * later()? + later()?);
        let expected = 9.81 * (sine - 0.5 * cosine).max(0.0);
        assert!((acceleration - expected).abs() < 0.02, "{degrees}: {acceleration}");
    }
    Ok(())
}

#[test]
fn a_stiff_block_that_spins_a_kilometre_away_holds_no_false_energy() -> Result<()> {
    let mut pond = Pond::new(
        "gravity = [0, 0, 0]\n[soft_body.it]\nshape.box = [0.25, 0.25, 0.25]\nresolution = 3\nyoung_modulus = 1e9\n\
         position = [1000, 0, 0]",
    )?;
    pond.world.set_velocity(&mut pond.gpu, "it", Vec3::ZERO, Vec3::Y)?;
    pond.run(5)?;
    assert!(pond.get("it.elastic_energy") < 0.01 * pond.get("it.kinetic_energy"));
    Ok(())
}

#[test]
fn stiff_bodies_that_hang_a_kilometre_away_load_their_pins_with_their_weight() -> Result<()> {
    let bar = "[soft_body.it]\nshape.box = [0.25, 0.5, 0.25]\nresolution = 5\nyoung_modulus = 1e8";
    let sheet = "[cloth.it]\nshape.sheet = [0.5, 0.5]\nresolution = 5\nrotation = [90, 0, 0]\narea_density = 0.4\n\
                 weft = 1e5\nwarp = 1e5\nshear = 3e4";
    for (body, mass) in [(bar, 31.25), (sheet, 0.1)] {
        let pins = "pins = [{ min = [-1, 1000.24, -1], max = [1, 1001, 1] }]";
        let mut pond = Pond::new(&format!("{body}\nposition = [0, 1000, 0]\n{pins}"))?;
        pond.run(10)?;
        assert_near(pond.get("it.pin_0_force_y"), -9.81 * mass, 0.03);
    }
    Ok(())
}
