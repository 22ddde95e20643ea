//! Rigid impacts, against the closed forms.

use passflow::Result;
use passflow::glam::Vec3;

use crate::assert_near;
use crate::own_solver::metric;
use crate::stage::{FLOOR, Stage, WEIGHTLESS};

const BALL: &str = "shape.sphere = 0.05\nfriction = 0\n";

/// Those of `struck` after some `frames`, and then that of `cue`.
fn velocities(stage: &mut Stage, frames: usize) -> Result<Vec<Vec3>> {
    let places = |stage: &mut Stage, frames| -> Result<Vec<Vec3>> {
        stage.run(frames)?;
        let [struck, cue] = ["struck", "cue"].map(|it| stage.world.poses(&mut stage.gpu, it));
        Ok(struck?.iter().chain(&cue?).map(|it| it.position).collect())
    };
    let (before, after) = (places(stage, frames)?, places(stage, 6)?);
    Ok(before.iter().zip(after).map(|(before, after)| (after - before) * 10.0).collect())
}

#[test]
fn newtons_cradle_sends_off_its_last_ball_with_any_gaps() -> Result<()> {
    let mut stage = Stage::new(&["[rigid.it]\n", BALL])?;
    for (gap, speed, floor) in [
        (0.0, 2.0, ""),
        (0.001, 2.0, ""),
        (0.005, 2.0, ""),
        (0.02, 2.0, ""),
        (0.02, 30.0, ""),
        (0.05, 2.0, FLOOR),
        (0.0, 0.1, FLOOR),
    ] {
        let row = Vec::from_iter((0..5).map(|at| [at as f32 * (0.1 + gap), 0.05, 0.0]));
        let balls = format!(
            "[rigid.cue]\n{BALL}restitution = 1\nposition = [-0.113, 0.05, 0]\nvelocity = [{speed}, 0, 0]\n\
             [rigid.struck]\n{BALL}restitution = 1\npositions = {row:?}"
        );
        stage.change_to(&[if floor.is_empty() { WEIGHTLESS } else { floor }, &balls])?;
        for _ in 0..15 {
            stage.run(1)?;
            assert!(metric(&stage.world, "struck.overlap") < 0.002, "{gap} at {speed}");
        }
        let mut found = velocities(&mut stage, 0)?;
        found[4].x -= speed;
        assert!(found.iter().all(|it| it.length() < 0.002 * speed), "{gap}: {found:?}");
    }
    Ok(())
}

#[test]
fn a_half_ball_hit_sends_its_target_along_the_line_of_centres() -> Result<()> {
    let mut stage = Stage::new(&["[rigid.it]\n", BALL])?;
    for (speed, restitution) in
        [(0.3, 1.0), (3.0, 1.0), (3.0, 0.5), (30.0, 1.0), (100.0, 0.0), (10.0, 0.0)]
    {
        let balls = format!(
            "[rigid.cue]\n{BALL}restitution = {restitution}\nposition = [-0.1316, 0, -0.05]\nvelocity = [{speed}, 0, 0]\n\
             [rigid.struck]\n{BALL}"
        );
        stage.change_to(&[WEIGHTLESS, &balls])?;
        let (found, line) = (velocities(&mut stage, 12)?, Vec3::new(0.75_f32.sqrt(), 0.0, 0.5));
        let exact = line * line.x * speed * (1.0 + restitution) / 2.0;
        assert!(found[0].distance(exact) < 0.01 * exact.length(), "{speed}: {found:?}");
        assert!((found[0] + found[1]).distance(Vec3::X * speed) < 1e-3 * speed);
    }
    Ok(())
}

#[test]
fn rough_elastic_bodies_that_clash_gain_no_energy() -> Result<()> {
    let mut stage = Stage::new(&["[rigid.it]\n", BALL])?;
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut body = |(index, shape): (usize, &str)| {
            let [way, turn, spin] =
                [(); 3].map(|()| Vec3::from([(); 3].map(|()| random.f32() - 0.5)));
            let place = (Vec3::AXES[index % 3] * [0.3, -0.3][index / 3] + 0.05 * way).to_array();
            format!(
                "[rigid.{index}]\nshape.{shape}\nrestitution = 1\nposition = {place:?}\nvelocity = {:?}\nrotation = {:?}\nangular_velocity = {:?}\n",
                place.map(|it| -4.0 * it),
                (360.0 * turn).to_array(),
                (400.0 * spin).to_array()
            )
        };
        let shapes = [
            "box = [0.1, 0.2, 0.15]",
            "sphere = 0.07",
            "capsule = { radius = 0.04, length = 0.15 }",
        ];
        stage.change_to(&[
            WEIGHTLESS,
            &String::from_iter(shapes.repeat(2).into_iter().enumerate().map(&mut body)),
        ])?;
        let energy = |stage: &Stage| {
            (0..6).map(|it| metric(&stage.world, &format!("{it}.kinetic_energy"))).sum::<f64>()
        };
        let start = energy(&stage);
        for _ in 0..30 {
            let before = energy(&stage);
            stage.run(1)?;
            assert!(energy(&stage) < 1.002 * before, "{seed}: {} after {before}", energy(&stage));
        }
        assert_near(energy(&stage) / start, 0.7, 0.42);
    }
    Ok(())
}

#[test]
fn a_box_that_a_bullet_strikes_stops_at_a_thin_wall() -> Result<()> {
    let mut stage = Stage::new(&[
        WEIGHTLESS,
        "[collider.wall]\nshape.box = [0.01, 3, 3]\nposition = [0.5, 0, 0]\n[rigid.box]\nshape.box = [0.1, 0.1, 0.1]\n",
        "[rigid.bullet]\nshape.sphere = 0.05\ndensity = 8000\nposition = [-0.3, 0.01, 0]\nvelocity = [100, 0, 0]",
    ])?;
    stage.run(5)?;
    assert_near(stage.world.poses(&mut stage.gpu, "box")?[0].position.x, 0.445, 0.02);
    Ok(())
}

#[test]
fn cards_that_land_on_their_edges_sink_by_less_than_their_thickness() -> Result<()> {
    let places =
        Vec::from_iter((0..6).map(|at| [0.2 * f64::from(at), 0.3 + 0.13 * f64::from(at), 0.0]));
    let cards = format!(
        "[rigid.cards]\nshape.box = [0.085, 0.001, 0.054]\nrotation = [50, 20, 10]\npositions = {places:?}"
    );
    let mut stage = Stage::new(&["[collider.table]\nshape.box = [5, 0.02, 2]\n", &cards])?;
    for _ in 0..50 {
        stage.run(1)?;
        assert!(metric(&stage.world, "cards.overlap") < 0.001);
    }
    let poses = stage.world.poses(&mut stage.gpu, "cards")?;
    assert!(poses.iter().all(|it| (it.position.y - 0.0105).abs() < 1e-4), "{poses:?}");
    Ok(())
}

#[test]
fn rough_elastic_dice_that_bounce_on_a_floor_gain_no_energy() -> Result<()> {
    let places =
        Vec::from_iter((0..4).map(|at| [5.0 * f64::from(at), 0.5 + 0.2 * f64::from(at), 0.0]));
    let dice = format!(
        "[rigid.dice]\nshape.box = [0.1, 0.15, 0.2]\nrotation = [20, 30, 10]\nrestitution = 1\npositions = {places:?}"
    );
    let mut stage = Stage::new(&[FLOOR, &dice])?;
    let start = metric(&stage.world, "dice.energy");
    for _ in 0..120 {
        stage.run(1)?;
        // Velocities are half a step behind positions, which shows as up to 3%.
        assert!(metric(&stage.world, "dice.energy") < 1.03 * start);
    }
    assert!(metric(&stage.world, "dice.energy") > 0.3 * start);
    Ok(())
}

#[test]
fn a_rough_elastic_box_gains_no_energy_as_it_bounces_on_a_stack() -> Result<()> {
    let mut stage = Stage::new(&["[rigid.it]\n", BALL])?;
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let keys = "shape.box = [0.2, 0.2, 0.2]\nfriction = 0.9\nrestitution = 1";
        let (turn, height) = ([(); 3].map(|()| random.u8(..90)), 1.0 + random.f64());
        stage.change_to(&[
            FLOOR,
            &format!("[rigid.a]\n{keys}\ngrid = [1, 2, 1]\n"),
            &format!("[rigid.b]\n{keys}\nrotation = {turn:?}\nposition = [0.02, {height}, 0]"),
        ])?;
        let start = stage.world.energy();
        stage.run(60)?;
        // Velocities are half a step behind positions, which cancels over a flight.
        let later = (0..40).map(|_| stage.run(1).map(|()| stage.world.energy() / 40.0));
        let share = later.sum::<Result<f64>>()? / start;
        assert!((0.3..1.01).contains(&share), "{seed}: {share}");
    }
    Ok(())
}

#[test]
fn crashes_leave_no_overlap_of_two_percent() -> Result<()> {
    let wall = "[collider.wall]\nshape.box = [3, 3, 0.01]\nposition = [0, 0, -0.3]\n\
        [rigid.a]\nshape.box = [0.1, 0.05, 0.05]\nwall = { columns = 3, rows = 5 }\n\
        [rigid.b]\nshape.sphere = 0.06\ndensity = 8000\nposition = [0.01, 0.15, 1]\nvelocity = [0, 0, -100]";
    let places =
        Vec::from_iter((0..12).map(f64::from).map(|it| [0.003 * (it % 3.0), 0.1 + 0.05 * it, 0.0]));
    let coins = format!(
        "[rigid.a]\nshape.cylinder = {{ radius = 0.02, height = 0.005 }}\nrotation = [30, 0, 20]\npositions = {places:?}"
    );
    let anvil = "[rigid.a]\nshape.sphere = 0.025\npositions = [[0, 0.025, 0], [0.004, 0.076, 0], [0, 0.127, 0.003]]\n\
        [rigid.b]\nshape.box = [0.3, 0.2, 0.3]\ndensity = 8000\nposition = [0, 1, 0]\nvelocity = [0, -20, 0]";
    let mut stage = Stage::new(&["[rigid.it]\n", BALL])?;
    for (bodies, thickness) in [(wall, 0.05), (&coins, 0.005), (anvil, 0.05)] {
        stage.change_to(&[FLOOR, bodies])?;
        for frame in 0..30 {
            stage.run(1)?;
            let overlap = metric(&stage.world, "a.overlap") / thickness;
            assert!(overlap < 0.02, "{overlap} in frame {frame} of {bodies}");
        }
    }
    Ok(())
}
