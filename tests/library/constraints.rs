//! Constraint projection on its own.

use passflow::constraints::{
    Constraint, Constraints, MovingParticles, PointMassSettings, PointMasses, Projection,
};
use passflow::glam::{Vec3, Vec4};
use passflow::mesh::Shape;
use passflow::{Collider, Environment, Graph, Kernel, Result};

use crate::devices;
use crate::evaluate;

const DISTANCE: &str = "
    #version 450
    #define Parameters float
    #include <passflow/constraint.glsl>
    float constraint(uint row, vec3 x[2], float rest, out vec3 gradients[2]) {
        gradients[1] = normalize(x[1] - x[0]);
        gradients[0] = -gradients[1];
        return distance(x[0], x[1]) - rest;
    }";

/// Projects particles 1 m apart along x, with these inverse masses, for a step of 0.5 s.
fn shifts(
    kernel: &Kernel,
    inverse_masses: &[f32],
    constraints: &[Constraint<f32, 2>],
    projection: Projection,
) -> Result<Vec<f32>> {
    let mut gpu = devices::open()?;
    let count = inverse_masses.len();
    let positions: Vec<_> = (0..count).map(|at| Vec4::X * at as f32).collect();
    let moved: Vec<_> = inverse_masses.iter().map(|&it| Vec3::ZERO.extend(it)).collect();
    let particles = MovingParticles::new(
        gpu.upload("x", &positions),
        gpu.upload("u", &moved),
        gpu.upload("h", &[0.5]),
    );
    let constraints = Constraints::new(&mut gpu, kernel, count, constraints, projection)?;
    let moved = evaluate(&mut gpu, |g| {
        constraints.restart(g, particles);
        g.repeat("project", 60, |g| constraints.project(g, particles));
        particles.displacement
    })?;
    Ok(moved.iter().map(|it| it.x).collect())
}

#[test]
fn both_projections_reach_the_implicit_euler_step_and_keep_momentum() -> Result<()> {
    // Springs of 4 N/m, each 0.5 m too long, between masses of 1, 2 and 1 kg: 4 u = 4 (0.5 − u).
    let springs = [[0, 1], [1, 2]].map(|ends| Constraint::new(ends, 0.5).compliance([0.25]));
    let rods = [[0, 1], [1, 2]].map(|ends| Constraint::new(ends, 0.5));
    for projection in [Projection::Coloured, Projection::Jacobi] {
        for (inverse_masses, constraints, exact) in [
            ([1.0, 0.5, 1.0], springs, [0.25, 0.0, -0.25]),
            ([1.0, 1.0, 0.5], rods, [0.625, 0.125, -0.375]),
            ([0.0, 1.0, 1.0], rods, [0.0, -0.5, -1.0]),
        ] {
            let found = shifts(
                &Kernel::glsl("distance", DISTANCE),
                &inverse_masses,
                &constraints,
                projection,
            )?;
            assert!(
                Vec3::from_slice(&found).abs_diff_eq(exact.into(), 1e-4),
                "{projection:?}: {found:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn small_colours_in_one_workgroup_move_as_large_ones_do() -> Result<()> {
    // Chains of four particles, each of which shrinks about its middle.
    for chains in [1, 100, 300] {
        let links = (0..4 * chains).filter(|at| at % 4 < 3);
        let rods = Vec::from_iter(links.map(|at| Constraint::new([at, at + 1], 0.5)));
        let (kernel, masses) = (Kernel::glsl("distance", DISTANCE), vec![1.0; 4 * chains as usize]);
        for chain in shifts(&kernel, &masses, &rods, Projection::Coloured)?.chunks(4) {
            let exact = Vec4::new(0.75, 0.25, -0.25, -0.75);
            assert!(Vec4::from_slice(chain).abs_diff_eq(exact, 1e-4), "{chains}: {chain:?}");
        }
    }
    Ok(())
}

#[test]
fn a_one_sided_constraint_pushes_and_never_pulls() -> Result<()> {
    let kernel = Kernel::glsl("distance", DISTANCE).define("CONSTRAINT_ONE_SIDED", "1");
    let struts = [Constraint::new([0, 1], 2.0), Constraint::new([2, 3], 0.5)];
    assert_eq!(shifts(&kernel, &[1.0; 4], &struts, Projection::Coloured)?, [-0.5, 0.5, 0.0, 0.0]);
    Ok(())
}

#[test]
fn a_wrong_constraint_is_named() {
    for (constraint, fault) in [
        (Constraint::new([0, 2], 1.0), "names a particle that is not there"),
        (Constraint::new([1, 1], 1.0), "names a particle twice"),
        (Constraint::new([0, 1], 1.0).compliance([f32::NAN]), "needs a compliance of zero or more"),
        (Constraint::new([0, 1], 1.0).pbd_stiffness([1.5], 2), "or a stiffness from 0 to 1"),
    ] {
        let error = shifts(
            &Kernel::glsl("distance", DISTANCE),
            &[1.0; 2],
            &[constraint],
            Projection::Jacobi,
        );
        let message = error.unwrap_err().to_string();
        assert!(
            message.starts_with("distance: constraint 0") && message.contains(fault),
            "{message}"
        );
    }
}

#[test]
fn point_masses_fall_freely_land_at_their_radius_or_stay_pinned() -> Result<()> {
    let mut gpu = devices::open()?;
    let floor = Collider::new(Shape::Plane(Vec3::Y));
    let environment = Environment::new(&mut gpu, 0.25, Vec3::NEG_Y * 8.0, &[floor])?;
    let starts = [1.0, 0.1, 0.5].map(|height| Vec3::Y * height);
    let settings = PointMassSettings::default().radius(0.02).pins(vec![vec![2]]);
    let points = PointMasses::new(&mut gpu, &starts, &[1.0; 3], &settings, &environment)?;
    let mut graph = Graph::new();
    points.step(&mut graph);
    gpu.run_once(&graph)?;
    for (found, height) in gpu.read(points.positions())?.into_iter().zip([0.75, 0.02, 0.5]) {
        assert!((found.y - height).abs() < 1e-3, "{found} is not at {height}");
    }

    let mut refusal = |starts: &[Vec3], masses: &[f32]| {
        let points = PointMasses::new(&mut gpu, starts, masses, &settings, &environment);
        points.err().unwrap().to_string()
    };
    assert!(refusal(&[], &[]).contains("positions"));
    assert!(refusal(&[Vec3::NAN; 3], &[1.0; 3]).contains("positions"));
    assert!(refusal(&starts, &[1.0; 2]).contains("masses"));
    assert!(refusal(&starts, &[0.0; 3]).contains("masses"));
    assert!(refusal(&starts[..2], &[1.0; 2]).contains("pins"));
    Ok(())
}

#[test]
fn a_single_projection_forgets_the_last_step() -> Result<()> {
    let mut gpu = devices::open()?;
    let particles = MovingParticles::new(
        gpu.upload("x", &[Vec4::ZERO, Vec4::X]),
        gpu.upload("u", &[Vec4::ZERO, Vec4::W]),
        gpu.upload("h", &[0.5]),
    );
    let spring: Constraint<f32, 2> = Constraint::new([0, 1], 0.5).compliance([0.25]);
    let kernel = Kernel::glsl("distance", DISTANCE);
    let spring = Constraints::new(&mut gpu, &kernel, 2, &[spring], Projection::Coloured)?;
    let moved = evaluate(&mut gpu, |g| {
        g.repeat("step", 3, |g| spring.project_once(g, particles));
        particles.displacement
    })?;
    // Each step halves the stretch. A multiplier that was kept would stop it after the first.
    assert!((moved[1].x + 0.4375).abs() < 1e-6);
    Ok(())
}

#[test]
fn a_constraint_takes_a_parameter_that_changes_between_runs() -> Result<()> {
    let mut gpu = devices::open()?;
    let particles = MovingParticles::new(
        gpu.upload("x", &[Vec4::ZERO, Vec4::X]),
        gpu.upload("u", &[Vec4::ZERO, Vec4::W]),
        gpu.upload("h", &[0.5]),
    );
    let text = DISTANCE
        .replace("float constraint", "uniform Winch { float winch; };\nfloat constraint")
        .replace("- rest", "- winch * rest");
    let (rope, winch): (Constraint<f32, 2>, _) =
        (Constraint::new([0, 1], 0.5), gpu.param("winch", 0.0_f32));
    let rope =
        Constraints::new(&mut gpu, &Kernel::glsl("rope", text), 2, &[rope], Projection::Coloured)?;
    let mut graph = Graph::new();
    rope.binding(move |pass| pass.param("winch", winch)).project_once(&mut graph, particles);
    let (moved, mut program) = (graph.readback(particles.displacement), gpu.compile(&graph)?);
    for (value, shift) in [(1.0, -0.5), (3.0, 0.5)] {
        gpu.set(winch, value);
        assert!((gpu.run(&mut program)?.get(moved)?[1].x - shift).abs() < 1e-6);
    }
    Ok(())
}
