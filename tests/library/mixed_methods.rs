//! Solids that swing, rebound and rest among bodies of other methods.

use passflow::Result;

use crate::assert_near;
use crate::own_solver::metric;
use crate::stage::{FLOOR, Stage, WEIGHTLESS, cube};

/// Runs so many `frames`. Returns the most that the total energy has been above its start, and where it ends.
fn energy_changes(stage: &mut Stage, frames: usize) -> Result<[f64; 2]> {
    let total = |stage: &Stage| -> f64 {
        stage.world.metrics().filter(|it| it.0.ends_with(".energy")).map(|it| it.1).sum()
    };
    let (start, mut most) = (total(stage), f64::MIN);
    for _ in 0..frames {
        stage.run(1)?;
        most = total(stage).max(most);
    }
    Ok([most - start, total(stage) - start])
}

#[test]
fn a_rubber_ball_rebounds_from_a_rigid_body_and_keeps_their_momentum() -> Result<()> {
    let ball = "[soft_body.ball]\nshape.sphere = 0.03\nresolution = 6\nposition = [0, 0.15, 0]\nvelocity = [0, -1, 0]\n";
    let mut stage = Stage::new(&[WEIGHTLESS, ball])?;
    let energy = metric(&stage.world, "ball.energy");
    // A rigid body that is a tenth as heavy, as heavy, and a hundred times.
    for ratio in [0.1, 1.0, 100.0] {
        let density = format!("density = {}", ratio * 2.0 * energy / 0.008);
        stage.change_to(&[WEIGHTLESS, ball, &cube("rigid", "block", [0.0; 3], &density)])?;
        let [rise, change] = energy_changes(&mut stage, 4)?;
        assert!(rise < 1e-3 * energy && change > -0.25 * energy, "{ratio}: {rise} {change}");
        // Their centre of mass goes on at its speed.
        let mut moment = |frames| -> Result<f64> {
            stage.run(frames)?;
            Ok(f64::from(stage.middle("ball")?.y) + ratio * f64::from(stage.middle("block")?.y))
        };
        assert_near(moment(0)? - moment(3)?, 3.0 / 60.0, 0.01);
    }
    Ok(())
}

#[test]
fn a_jelly_wobbles_on_a_crate_and_under_a_tie_with_an_offset() -> Result<()> {
    let jelly =
        |y, more| cube("soft_body", "it", [0.0, y, 0.0], &format!("young_modulus = 2e4\n{more}"));
    let on_crate = [
        FLOOR,
        &cube("rigid", "crate", [0.0, 0.1, 0.0], "").replace("[0.2, 0.2, 0.2]", "[0.3, 0.2, 0.3]"),
        &jelly(0.301, ""),
    ]
    .concat();
    let weight = "[soft_body.weight]\nshape.box = [0.1, 0.1, 0.1]\nresolution = 3\nposition = [0.18, 0.35, 0]\n\
        attach = [{ to = 'it', min = [-1, -1, -1], max = [0.131, 1, 1] }]\n";
    let hung = [weight, &jelly(0.4, "pins = [{ min = [-9, 0.49, -9], max = [9, 2, 9] }]")].concat();
    let mut stage = Stage::new(&[&hung])?;
    for text in [hung, on_crate] {
        stage.change_to(&[&text])?;
        let [rise, change] = energy_changes(&mut stage, 20)?;
        stage.change_to(&[&text, "integrator = 'euler'"])?;
        let [_, by_euler] = energy_changes(&mut stage, 20)?;
        // Each scene has about 40 J.
        assert!(rise < 0.02 && change > 0.5 * by_euler, "{rise} {change} {by_euler}");
    }
    Ok(())
}

#[test]
fn a_crate_that_is_set_down_on_a_tablecloth_lies_still() -> Result<()> {
    let cloth =
        "[cloth.cloth]\nshape.sheet = [0.4, 0.3]\nresolution = 7\nposition = [0.05, 0.0015, 0]\n";
    let mut stage =
        Stage::new(&[FLOOR, cloth, &cube("rigid", "crate", [0.0, 0.104, 0.0], "density = 4000")])?;
    assert!(energy_changes(&mut stage, 7)?[0] < 0.01);
    for _ in 0..4 {
        stage.run(1)?;
        assert_near(metric(&stage.world, "crate.load_y"), 32.0 * 9.81, 0.02);
    }
    Ok(())
}
