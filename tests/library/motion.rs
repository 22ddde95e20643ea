//! How much of its motion a body keeps: ringing, rebounds, drag and free fall.

use std::f64::consts::TAU;

use passflow::glam::{DVec3, Vec3};
use passflow::mesh::{Shape, TetMesh};
use passflow::scene::{Scene, World};
use passflow::soft_body::{Integrator, SoftBodyMethod, SoftBodySettings};
use passflow::{Collider, Pose, Result};

use crate::assert_near;
use crate::cloth::each_method;
use crate::cloth_rig::{ClothRig, sheet};
use crate::devices;
use crate::own_solver::metric;
use crate::pond::Pond;
use crate::rig::{GRAVITY, Rig, block, vertices_where};
use crate::stage::{Stage, cube};

/// The time in frames, and the value, of each turning point: that of the parabola through three samples.
pub fn turning_points(samples: &[f64]) -> Vec<(f64, f64)> {
    let turn = |(at, &[a, b, c]): (usize, &[f64; 3])| {
        let offset = (a - c) / (2.0 * (a - 2.0 * b + c));
        ((b - a) * (c - b) < 0.0).then_some((at as f64 + offset, b - (a - c) * offset / 4.0))
    };
    samples.array_windows().enumerate().filter_map(turn).collect()
}

#[test]
fn a_beam_that_rings_in_20_frames_keeps_nine_tenths_of_its_swing() -> Result<()> {
    let (length, depth, young) = (0.5, 0.06, 3e7);
    let mesh = block([length, depth, depth], 12, Vec3::ZERO)?;
    let pins = vec![vertices_where(&mesh, |vertex| vertex.x < -0.249)];
    // Euler and Bernoulli's first mode.
    let frequency = 3.516 / TAU * f64::from(depth / length / length * (young / 12e3_f32).sqrt());
    let settings = SoftBodySettings::default().young_modulus(young).poisson_ratio(0.0).pins(pins);
    for (integrator, kept) in [(Integrator::Implicit, 0.9..1.0), (Integrator::Euler, 0.3..0.5)] {
        let settings = settings.clone().integrator(integrator);
        let mut rig = Rig::new(&mesh, &settings, 20.0 * frequency as f32, GRAVITY, &[])?;
        let heights = (0..45).map(|_| Ok(rig.run(1)?.potential_energy.into()));
        let turns = turning_points(&heights.collect::<Result<Vec<_>>>()?);
        let [first, second, third, fourth, ..] = turns[..] else { panic!("{turns:?}") };
        let (share, period) = ((fourth.1 - third.1) / (second.1 - first.1), third.0 - first.0);
        println!("{integrator:?} keeps {share:.3} over a period of {period:.2} frames");
        assert!(kept.contains(&share), "{integrator:?}: {share}");
        assert_near(period, 20.0, 0.05);
    }
    Ok(())
}

#[test]
fn viscosity_damps_a_swing_as_kelvin_and_voigt_say_and_leaves_a_spin() -> Result<()> {
    let mesh = block([0.5, 0.1, 0.1], 11, Vec3::ZERO)?;
    let settings = SoftBodySettings::default().young_modulus(1e7).viscosity(0.004);
    let pinned = settings.clone().pins(vec![vertices_where(&mesh, |vertex| vertex.x < -0.249)]);
    for fps in [300.0, 900.0] {
        let mut rig = Rig::new(&mesh, &pinned, fps, GRAVITY, &[])?;
        let heights = (0..(0.35 * fps) as usize).map(|_| Ok(rig.run(1)?.potential_energy.into()));
        let turns = turning_points(&heights.collect::<Result<Vec<_>>>()?);
        let [first, second, third, fourth, ..] = turns[..] else { panic!("{turns:?}") };
        let decrement = ((second.1 - first.1) / (fourth.1 - third.1)).ln();
        let angular_frequency = TAU * f64::from(fps) / (third.0 - first.0);
        assert_near(decrement / TAU, 0.004 * angular_frequency / 2.0, 0.05);
    }
    let mut rig = Rig::new(&mesh, &settings.viscosity(0.1), 240.0, Vec3::ZERO, &[])?;
    rig.set_state(|at| (at, DVec3::Y.cross(at) * 3.0))?;
    assert_near(rig.run(5)?.kinetic_energy, rig.run(60)?.kinetic_energy, 0.002);
    Ok(())
}

#[test]
fn cloth_stays_flat_through_a_fall_of_20_m_far_from_the_origin() -> Result<()> {
    let tilt = Pose::from_degrees(Vec3::X * 1000.0, Vec3::new(20.0, 10.0, 0.0));
    let mesh = sheet(1.0, 1.0, 11)?.mapped(|at| tilt.apply(at))?;
    let mut rig = ClothRig::new(&mesh, &Default::default(), 60.0, GRAVITY, &[])?;
    rig.run(122)?;
    let fallen = rig.positions()?.into_iter().zip(mesh.vertices());
    let falls = Vec::from_iter(fallen.map(|(now, start)| now - start.as_dvec3()));
    assert_near(-falls[0].y, 9.81 * (122.0_f64 / 60.0).powi(2) / 2.0, 2e-4);
    assert!(falls.iter().all(|it| it.distance(falls[0]) < 2e-4));
    Ok(())
}

#[test]
fn a_beam_swings_a_kilometre_away_as_it_does_at_the_origin() -> Result<()> {
    let swing = |foot: Vec3| -> Result<Vec<f32>> {
        let mesh = block([0.5, 0.0625, 0.0625], 9, foot)?;
        let pins = vec![vertices_where(&mesh, |vertex| vertex.x < -0.249)];
        let settings = SoftBodySettings::default().young_modulus(3e6).pins(pins);
        let mut rig = Rig::new(&mesh, &settings, 60.0, GRAVITY, &[])?;
        (0..40).map(|_| Ok(rig.run(1)?.kinetic_energy)).collect()
    };
    let (near, far) = (swing(Vec3::ZERO)?, swing(Vec3::new(0.0, 600.0, 800.0))?);
    let most = near.iter().copied().fold(0.0, f32::max);
    assert!(near.iter().zip(&far).all(|(a, b)| (a - b).abs() < 0.01 * most), "{near:?} {far:?}");
    Ok(())
}

#[test]
fn a_rubber_ball_rebounds_alike_at_any_frame_rate_and_gains_nothing() -> Result<()> {
    let mesh = TetMesh::from_shape(Shape::Sphere(0.03), 6)?.mapped(|at| at + Vec3::Y * 0.23)?;
    let floor = [Collider::new(Shape::Plane(Vec3::Y))];
    for fps in [30.0, 60.0, 144.0] {
        let mut rig = Rig::new(&mesh, &SoftBodySettings::default(), fps, GRAVITY, &floor)?;
        let (start, mut highest) = (rig.run(1)?.energy(), 0.0);
        for frame in 1..(0.5 * fps) as usize {
            assert!(rig.run(1)?.energy() < 1.001 * start);
            highest = if frame as f32 > 0.25 * fps { rig.lowest()?.max(highest) } else { 0.0 };
        }
        println!("at {fps} frames a second it rebounds to {highest:.3} m of 0.2");
        assert!((0.14..0.2).contains(&highest), "{fps}: {highest}");
    }
    Ok(())
}

#[test]
fn two_balls_rebound_from_each_other_and_gain_nothing() -> Result<()> {
    let gpu = &mut devices::open()?;
    for young in [1e6, 1e8] {
        let ball = |name: &str, side: f32| {
            format!(
                "[soft_body.{name}]\nshape.sphere = 0.03\nresolution = 6\nyoung_modulus = {young:e}\n\
                 position = [{}, 0, 0]\nvelocity = [{}, 0, 0]\n",
                0.07 * side,
                -side
            )
        };
        let text = format!("gravity = [0, 0, 0]\n{}{}", ball("a", 1.0), ball("b", -1.0));
        let mut world = World::new(gpu, &Scene::parse(&text, &[])?)?;
        let start = metric(&world, "a.energy");
        for _ in 0..6 {
            world.step(gpu)?;
            assert!(metric(&world, "a.energy") + metric(&world, "b.energy") < 2.002 * start);
        }
        let points = world.positions(gpu, "a")?;
        let centre = points.iter().sum::<Vec3>() / points.len() as f32;
        assert!(
            metric(&world, "a.kinetic_energy") > 0.7 * start && centre.x > 0.075,
            "{young}: {centre}"
        );
    }
    Ok(())
}

#[test]
fn cloth_lands_flat_without_a_rebound() -> Result<()> {
    let floor = [Collider::new(Shape::Plane(Vec3::Y))];
    // So that it arrives early, midway and late in a step.
    for height in [0.1, 0.106, 0.112, 0.118] {
        let mesh = sheet(0.3, 0.3, 4)?.mapped(|at| at + Vec3::Y * height)?;
        let mut rig = ClothRig::new(&mesh, &Default::default(), 60.0, GRAVITY, &floor)?;
        rig.run(10)?;
        for _ in 0..6 {
            rig.run(1)?;
            assert!(rig.lowest()? < 0.0012, "from {height} m");
        }
    }
    Ok(())
}

#[test]
fn the_terminal_speed_is_gravity_over_damping_at_any_frame_rate() -> Result<()> {
    let (solid, cloth) = (block([0.2, 0.1, 0.2], 3, Vec3::ZERO)?, sheet(0.3, 0.3, 3)?);
    let assert_terminal =
        |energy: f32, mass: f32| assert_near((2.0 * energy / mass).sqrt(), 0.327, 1e-3);
    for fps in [30.0, 120.0] {
        let usual = SoftBodySettings::default().young_modulus(1e4).damping(30.0);
        let methods = [SoftBodyMethod::Newton, SoftBodyMethod::Projective, SoftBodyMethod::Xpbd];
        let all = methods.map(|it| usual.clone().method(it));
        for settings in all.into_iter().chain([usual.integrator(Integrator::Euler)]) {
            let mut rig = Rig::new(&solid, &settings, fps, GRAVITY, &[])?;
            assert_terminal(rig.run(fps as usize / 2)?.kinetic_energy, 4.0);
        }
        for settings in each_method() {
            let mut rig = ClothRig::new(&cloth, &settings.damping(30.0), fps, GRAVITY, &[])?;
            let mass = rig.masses()?.iter().sum::<f64>() as f32;
            assert_terminal(rig.run(fps as usize / 2)?.kinetic_energy, mass);
        }
    }
    Ok(())
}

#[test]
fn a_stiff_projective_block_topples_as_fast_as_one_of_newtons_method() -> Result<()> {
    let gpu = &mut devices::open()?;
    let mut height = |method: &str| -> Result<f32> {
        let text = format!(
            "[collider.floor]\nshape.plane = [0, 1, 0]\nfriction = 1\n[soft_body.it]\nshape.box = [0.1, 0.2, 0.1]\n\
             resolution = 3\nposition = [0, 0.109, 0]\nrotation = [0, 0, 40]\nyoung_modulus = 1e8\nmethod = '{method}'"
        );
        let mut world = World::new(gpu, &Scene::parse(&text, &[])?)?;
        (0..12).try_for_each(|_| world.step(gpu))?;
        Ok(0.109 - world.positions(gpu, "it")?.iter().map(|it| it.y).sum::<f32>() / 12.0)
    };
    let (projective, newton) = (height("projective")?, height("newton")?);
    assert!(newton > 0.01, "{newton}");
    assert_near(projective, newton, 0.05);
    Ok(())
}

#[test]
fn a_jelly_wobbles_on_beside_other_methods_and_when_tied_to_its_like() -> Result<()> {
    let soft =
        |name, at, more| cube("soft_body", name, at, &format!("young_modulus = 2e4\n{more}"));
    let hung = soft("it", [0.0, 0.4, 0.0], "pins = [{ min = [-9, 0.49, -9], max = [9, 2, 9] }]");
    let tie = "attach = [{ to = 'it', min = [-1, 0.299, -1], max = [1, 1, 1] }]";
    let table = "[collider.table]\nshape.plane = [0, 1, 0]\nposition = [0, 0.2, 0]\n";
    let mut stage = Stage::new(&[&hung])?;
    // The crates stand on either side of it, and so share its steps.
    for other in [
        format!(
            "[rigid.crates]\nshape.box = [0.2, 0.2, 0.2]\npositions = [[-0.3, 0.3, 0], [0.3, 0.3, 0]]\n{table}"
        ),
        soft("other", [0.0, 0.2, 0.0], tie),
    ] {
        // The energy that is lost, over the most that has been in the jelly's motion.
        let mut loss = |integrator: &str| -> Result<f64> {
            stage.change_to(&[&hung, integrator, &other])?;
            let energy = |world: &World| -> f64 {
                world.metrics().filter(|it| it.0.ends_with(".energy")).map(|it| it.1).sum()
            };
            let (start, mut most) = (energy(&stage.world), 0.0);
            for _ in 0..30 {
                stage.run(1)?;
                most = metric(&stage.world, "it.kinetic_energy").max(most);
            }
            assert_eq!(metric(&stage.world, "it.substeps"), 4.0);
            Ok((start - energy(&stage.world)) / most)
        };
        let (lost, by_euler) = (loss("")?, loss("integrator = 'euler'\n")?);
        assert!((-0.02..0.2).contains(&lost) && by_euler > 0.6, "{lost} {by_euler} {other}");
    }
    Ok(())
}

#[test]
fn a_beam_swings_on_while_particles_push_on_it() -> Result<()> {
    let heights = |rest: &str| {
        let mut pond = Pond::new(&format!(
            "[soft_body.beam]\nshape.box = [0.3, 0.06, 0.06]\nresolution = 6\nelement = 'linear'\nyoung_modulus = 1e6\n\
             position = [0.15, 0.14, 0.06]\npins = [{{ min = [-1, -1, -1], max = [0.001, 1, 1] }}]\n{rest}"
        ))?;
        (0..12).map(|_| pond.run(1).map(|()| pond.get("beam.potential_energy"))).collect()
    };
    // So thin a liquid takes next to nothing from the swing.
    let foam = "[liquid.foam]\ndomain = { min = [-0.04, 0, 0], max = [0.36, 0.24, 0.12] }\ndensity = 1\n\
                fill = [{ min = [-0.04, 0, 0], max = [0.36, 0.16, 0.12] }]\nparticle_spacing = 0.02";
    let [dry, wet]: [Result<Vec<f64>>; 2] = ["substeps = 4", foam].map(heights);
    let (dry, wet) = (dry?, wet?);
    let swing = dry.iter().map(|it| dry[0] - it).fold(0.0, f64::max);
    assert!(dry.iter().zip(&wet).all(|(a, b)| (a - b).abs() < 0.04 * swing), "{dry:?}, {wet:?}");
    Ok(())
}
