//! The soft body away from colliders.

use passflow::glam::{DVec3, Quat, Vec3, Vec4};
use passflow::linear::LinearMethod;
use passflow::soft_body::SoftBodyMethod::{Newton, Projective};
use passflow::soft_body::{Integrator, SoftBodySettings, TetElement};
use passflow::{Ending, Pose, Result};

use crate::reference::elasticity::{Matrix, lame};
use crate::reference::implicit_euler::{Step, corotated, stable_neo_hookean};
use crate::reference::{minus, narrow, relative_error, widen};
use crate::rig::{GRAVITY, Rig, block, vertices_where};
use crate::{assert_near, evaluate};

fn rubber() -> SoftBodySettings {
    SoftBodySettings::default()
}

#[test]
fn a_large_step_matches_implicit_euler_in_f64() -> Result<()> {
    let mesh = block([0.6, 0.2, 0.2], 7, Vec3::ZERO)?;
    let pinned = vertices_where(&mesh, |vertex| vertex.x < -0.29);
    let material = lame(2e4, 0.4);
    let (neo_hookean, linear) = (|f| stable_neo_hookean(f, material), |f| corotated(f, material));
    for (method, energy_density) in
        [(Newton, &neo_hookean as &dyn Fn(_) -> _), (Projective, &linear)]
    {
        let settings = rubber()
            .method(method)
            .element(TetElement::Linear)
            .young_modulus(2e4)
            .pins(vec![pinned.clone()]);
        let mut rig =
            Rig::new(&mesh, &settings.tolerance(1e-4).iterations(500), 20.0, GRAVITY, &[])?;
        rig.set_state(|x| {
            let along = x.x + 0.3;
            (
                x + DVec3::new(0.2, 0.5 * x.z, -0.5 * x.y) * along,
                DVec3::new(0.0, 3.0, 1.0) * along * along,
            )
        })?;
        let (start, velocities) = (rig.positions()?, rig.velocities()?);
        let measures = rig.run(1)?;
        assert_eq!(rig.outcome.unwrap().ending, Ending::Converged);

        let step = Step {
            mesh: &mesh,
            pinned: &pinned,
            energy_density,
            length: 0.05,
            gravity: GRAVITY.into(),
        };
        let end = rig.positions()?;
        let error =
            relative_error(&minus(&end, &start), &step.displacement(&start, &velocities, 2e5));
        assert!(error < 2e-4, "{method:?}: {error}");
        assert_near(measures.elastic_energy, step.elastic_energy(&end), 1e-4);
    }
    Ok(())
}

#[test]
fn at_rest_the_matrix_is_that_of_linear_elasticity_in_any_orientation() -> Result<()> {
    let mesh = block([0.4, 0.3, 0.2], 6, Vec3::ZERO)?;
    let mut rig = Rig::new(&mesh, &rubber(), 30.0, Vec3::ZERO, &[])?;
    let turn = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), 2.5);
    rig.set_state(|x| (turn.as_dquat() * x, DVec3::ZERO))?;
    rig.run(1)?;
    let field: Vec<_> =
        mesh.vertices().iter().map(|x| (x * 40.0).map(f32::sin).as_dvec3()).collect();
    let (x, matrix) =
        (rig.gpu.upload::<Vec4>("x", &narrow(&field)), rig.body.linear_solver().unwrap().matrix());
    let product = evaluate(&mut rig.gpu, |g| matrix.multiply(g, x))?;
    let reference =
        Matrix::linear_elastic(&mesh.mapped(|x| turn * x)?, &[], 1.0 / 30.0, lame(1e6, 0.4));
    assert!(relative_error(&widen(&product), &reference.multiply(&field)) < 1e-4);
    Ok(())
}

#[test]
fn a_hanging_bar_stretches_as_theory_says_whatever_the_solver_settings() -> Result<()> {
    let mesh = block([0.1, 1.0, 0.1], 21, Vec3::NEG_Y)?;
    let bar = rubber()
        .poisson_ratio(0.0)
        .damping(30.0)
        .pins(vec![vertices_where(&mesh, |x| x.y > -1e-3)]);
    for settings in [
        bar.clone(),
        bar.clone().substeps(4).iterations(2),
        bar.clone().linear_method(LinearMethod::JacobiCg),
        bar.clone().method(Projective).iterations(10),
    ] {
        let mut rig = Rig::new(&mesh, &settings, 30.0, GRAVITY, &[])?;
        rig.run(20)?;
        // The mean of ρ g (L² − s²) / 2E along the bar.
        assert_near(-0.5 - rig.centre()?.0.y, 1000.0 * 9.81 / 3e6, 0.015);
    }
    Ok(())
}

#[test]
fn a_free_body_keeps_its_momentum_and_drag_decays_it_exponentially() -> Result<()> {
    let mesh = block([0.3, 0.2, 0.2], 5, Vec3::ZERO)?;
    for method in [Newton, Projective] {
        let mut rig = Rig::new(&mesh, &rubber().method(method).iterations(2), 60.0, GRAVITY, &[])?;
        rig.set_state(|x| (x * 1.1, DVec3::X + DVec3::Z.cross(x) * 5.0))?;
        let expected = rig.centre()?.1 + GRAVITY.as_dvec3() / 4.0;
        rig.run(15)?;
        assert!(rig.centre()?.1.abs_diff_eq(expected, 1e-4), "{method:?}");
    }
    for (integrator, within) in [(Integrator::Euler, 1e-3), (Integrator::Implicit, 1e-2)] {
        let settings = rubber().integrator(integrator).velocity(Vec3::X).damping(4.0);
        let measures = Rig::new(&mesh, &settings, 60.0, Vec3::ZERO, &[])?.run(30)?;
        assert_near(measures.kinetic_energy, 0.5 * 12.0 * (-4.0_f64).exp(), within);
        assert_near(measures.volume, 0.012, 1e-5);
    }
    Ok(())
}

#[test]
fn a_cube_crushed_flat_to_a_line_or_inside_out_recovers() -> Result<()> {
    let mesh = block([0.3; 3], 5, Vec3::ZERO)?;
    let (flat, line) = (DVec3::new(1.0, 0.0, 1.0), DVec3::new(1.0, 0.01, 0.0));
    let mirrored = DVec3::new(1.0, -0.5, 1.0);
    for (method, squash) in [(Newton, flat), (Newton, line), (Newton, mirrored), (Projective, flat)]
    {
        let mut rig =
            Rig::new(&mesh, &rubber().method(method).damping(5.0), 30.0, Vec3::ZERO, &[])?;
        rig.set_state(|x| (x * squash, DVec3::ZERO))?;
        let measures = rig.run(20)?;
        assert_near(measures.volume, 0.027, 0.01);
        assert!(measures.inverted_tets == 0 && measures.elastic_energy < 1.0, "{measures:?}");
    }
    Ok(())
}

#[test]
fn a_body_at_rest_stops_iterating() -> Result<()> {
    let mesh = block([0.5, 0.2, 0.2], 8, Vec3::ONE)?;
    let pins = vec![vertices_where(&mesh, |vertex| vertex.y > 1.19)];
    for (method, most) in [(Newton, 1), (Projective, 10)] {
        let settings = rubber().method(method).pins(pins.clone()).tolerance(1e-6);
        let mut rig = Rig::new(&mesh, &settings, 30.0, GRAVITY, &[])?;
        rig.run(30)?;
        let outcome = rig.outcome.unwrap();
        assert!(outcome.ending == Ending::Converged && outcome.iterations <= most, "{outcome:?}");
    }
    Ok(())
}

#[test]
fn a_moving_pin_carries_the_body_with_it() -> Result<()> {
    let mesh = block([0.2; 3], 4, Vec3::ZERO)?;
    let settings =
        rubber().pins(vec![vertices_where(&mesh, |x| x.y < 1e-3)]).substeps(3).damping(20.0);
    let mut rig = Rig::new(&mesh, &settings, 10.0, Vec3::ZERO, &[])?;
    let pose = Pose::from_degrees(Vec3::new(0.1, 0.2, 0.0), Vec3::Z * 60.0);
    rig.body.move_pin(&mut rig.gpu, 0, Pose::IDENTITY, pose)?;
    rig.run(1)?;
    rig.body.move_pin(&mut rig.gpu, 0, pose, pose)?;
    let measures = rig.run(5)?;
    let expected: Vec<_> =
        mesh.vertices().iter().map(|&vertex| pose.apply(vertex).as_dvec3()).collect();
    assert!(relative_error(&rig.positions()?, &expected) < 1e-4, "{measures:?}");
    assert!(rig.body.move_pin(&mut rig.gpu, 1, pose, pose).is_err());
    Ok(())
}

#[test]
fn one_tet_and_a_wholly_pinned_body_both_step() -> Result<()> {
    let tet = passflow::mesh::TetMesh::new(
        vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z],
        vec![[0, 1, 2, 3]],
    )?;
    let mut rig = Rig::new(&tet, &rubber(), 10.0, GRAVITY, &[])?;
    rig.run(1)?;
    assert_near(rig.lowest()?, -0.0981, 1e-5);

    let mesh = block([1.0; 3], 6, Vec3::ZERO)?;
    let mut rig = Rig::new(&mesh, &rubber().pins(vec![(0..216).collect()]), 10.0, GRAVITY, &[])?;
    assert_eq!(rig.run(2)?.kinetic_energy, 0.0);
    Ok(())
}
