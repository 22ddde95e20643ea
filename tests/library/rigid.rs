//! Rigid bodies through the library, against their conservation laws and an f64 search for overlaps.

use fastrand::Rng;
use passflow::glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use passflow::mesh::{Shape, TriangleMesh};
use passflow::rigid::{RigidBodies, RigidGroup, RigidMeasures, RigidSettings};
use passflow::{Environment, Gpu, Graph, Kernel, Pose, Result};

use crate::assert_near;
use crate::devices;

/// Runs the `groups` with no gravity, and measures each.
fn drift(
    gpu: &mut Gpu,
    groups: &[RigidGroup],
    frames: usize,
) -> Result<(RigidBodies, Vec<RigidMeasures>)> {
    let environment = Environment::new(gpu, 1.0 / 60.0, Vec3::ZERO, &[])?;
    let (bodies, mut graph) =
        (RigidBodies::new(gpu, groups, &RigidSettings::default(), &environment)?, Graph::new());
    bodies.step(&mut graph);
    let readbacks: Vec<_> =
        (0..groups.len()).map(|group| bodies.measure(&mut graph, group)).collect();
    let mut program = gpu.compile(&graph)?;
    (1..frames).try_for_each(|_| gpu.run(&mut program).map(drop))?;
    let frame = gpu.run(&mut program)?;
    Ok((bodies, readbacks.iter().map(|readback| readback.read(&frame)).collect::<Result<_>>()?))
}

fn vector(random: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0))
}

/// The points within a radius of the hull of some corners.
struct Core(Vec<Vec3>, f32);

fn any_body(random: &mut Rng, kind: usize) -> Result<(RigidGroup, Core)> {
    let size = 0.4 + 0.25 * vector(random);
    let corners = TriangleMesh::from_shape(Shape::Box(2.0 * size), 2)?;
    let capsule = Shape::Capsule { radius: size.x, length: 4.0 * size.y };
    Ok(match kind {
        0 => (RigidGroup::new(Shape::Box(2.0 * size))?, Core(corners.vertices().to_vec(), 0.0)),
        1 => (RigidGroup::new(Shape::Sphere(size.x))?, Core(vec![Vec3::ZERO], size.x)),
        2 => (
            RigidGroup::new(capsule)?,
            Core([-2.0, 2.0].map(|end| Vec3::Y * end * size.y).into(), size.x),
        ),
        _ => {
            let points: Vec<_> = (0..30).map(|_| vector(random) * size + 0.1).collect();
            let soup = TriangleMesh::new(
                points.clone(),
                (0..10).map(|at| [0, 1, 2].map(|it| 3 * at + it)).collect(),
            )?;
            (RigidGroup::from_mesh(&soup)?, Core(points, 0.0))
        }
    })
}

/// The least that one of two bodies must move to be clear, by a search over directions.
fn overlap_between([(a, a_pose), (b, b_pose)]: [(&Core, Pose); 2], random: &mut Rng) -> f64 {
    let reach = |core: &Core, pose: Pose, way: DVec3| {
        core.0.iter().map(|&at| pose.apply(at).as_dvec3().dot(way)).fold(f64::MIN, f64::max)
            + f64::from(core.1)
    };
    let depth = |way: DVec3| reach(a, a_pose, way) + reach(b, b_pose, -way);
    let mut best = (f64::MAX, DVec3::X);
    for round in 0..8000 {
        let spread = 0.997_f64.powi((round - 4000).max(0)) * if round < 4000 { 100.0 } else { 0.3 };
        let way = (best.1 + spread * vector(random).as_dvec3()).normalize();
        if depth(way) < best.0 {
            best = (depth(way), way);
        }
    }
    best.0
}

#[test]
fn every_pair_of_shapes_overlaps_as_far_as_a_search_finds() -> Result<()> {
    let (mut random, mut groups, mut exact) = (Rng::with_seed(7), Vec::new(), Vec::new());
    for pair in 0..64 {
        let ((a, a_core), (b, b_core)) =
            (any_body(&mut random, pair % 4)?, any_body(&mut random, pair / 4 % 4)?);
        let mut pose = |position| Pose {
            position,
            rotation: Quat::from_scaled_axis(2.0 * vector(&mut random)),
        };
        let centre = 8.0 * Vec3::new((pair % 4) as f32, (pair / 4 % 4) as f32, (pair / 16) as f32);
        let (a_pose, mut b_pose, way) =
            (pose(centre), pose(centre), vector(&mut random).normalize());
        // They are brought from well apart to an overlap of about 2 cm.
        b_pose.position += 2.5 * way;
        let mut overlap = overlap_between([(&a_core, a_pose), (&b_core, b_pose)], &mut random);
        while overlap < 0.01 {
            b_pose.position -= way * (0.02 - overlap as f32);
            overlap = overlap_between([(&a_core, a_pose), (&b_core, b_pose)], &mut random);
        }
        groups.extend([a.poses([a_pose]), b.poses([b_pose])]);
        exact.push(overlap);
    }
    let (_, measures) = drift(&mut devices::open()?, &groups, 1)?;
    let errors: Vec<_> = measures
        .chunks(2)
        .zip(exact)
        .map(|(it, exact)| (f64::from(it[0].overlap) / exact - 1.0).abs())
        .collect();
    // The kernel's search is local, so for a hull it may end on an axis that is nearly the best.
    let is_hull = |pair: usize| pair % 4 == 3 || pair / 4 % 4 == 3;
    assert!(
        errors
            .iter()
            .enumerate()
            .all(|(pair, &error)| error < if is_hull(pair) { 0.3 } else { 0.01 }),
        "{errors:?}"
    );
    assert!(errors.iter().filter(|&&error| error > 0.02).count() <= 3, "{errors:?}");
    Ok(())
}

/// The inertia of a shape of unit density, summed over a fine lattice.
fn inertia_of(shape: Shape) -> (f64, DMat3) {
    let sides = shape.sides().unwrap().as_dvec3();
    let holds = |at: DVec3| match shape {
        Shape::Box(_) => true,
        _ => at.with_y((at.y.abs() - (sides.y - sides.x) / 2.0).max(0.0)).length() < sides.x / 2.0,
    };
    let cells =
        (0..512_000).map(|at| DVec3::from([at % 80, at / 80 % 80, at / 6400].map(f64::from)));
    let points = cells.map(|cell| ((cell + 0.5) / 80.0 - 0.5) * sides).filter(|&at| holds(at));
    let (count, squares) =
        points.fold((0.0, DVec3::ZERO), |sum, at| (sum.0 + 1.0, sum.1 + at * at));
    let cell = sides.element_product() / 512_000.0;
    (count * cell, DMat3::from_diagonal(cell * (squares.element_sum() - squares)))
}

#[test]
fn free_collisions_keep_both_momenta_and_a_tumble_its_energy() -> Result<()> {
    let shapes = [
        Shape::Box(Vec3::new(1.0, 0.6, 0.3)),
        Shape::Capsule { radius: 0.2, length: 0.8 },
        Shape::Sphere(0.4),
    ];
    let starts = [Vec3::new(-1.2, 0.1, 0.0), Vec3::new(1.0, 0.0, 0.1), Vec3::new(0.1, 1.3, 0.0)];
    let (spin, matter) = (Vec3::new(0.5, 5.0, 1.0), shapes.map(inertia_of));
    let group = |at: usize| {
        let group =
            RigidGroup::new(shapes[at])?.density(1.0).restitution(0.6).angular_velocity(spin);
        Ok(group.poses([Pose::at(starts[at])]).velocity(-3.0 * starts[at]))
    };
    let (mut gpu, groups) =
        (devices::open()?, [group(0)?, group(1)?, group(2)?] as [RigidGroup; 3]);
    let (bodies, measures) = drift(&mut gpu, &groups, 40)?;
    let (positions, rotations) = (gpu.read(bodies.positions())?, gpu.read(bodies.rotations())?);
    let (velocities, spins) =
        (gpu.read(bodies.velocities())?, gpu.read(bodies.angular_velocities())?);
    let (mut linear, mut angular) = (DVec3::ZERO, DVec3::ZERO);
    for (at, (volume, inertia)) in matter.into_iter().enumerate() {
        let (mass, turn) = (f64::from(bodies.mass(at)?), rotations[at].as_dquat());
        assert_near(mass, volume, 0.003);
        let momentum = mass * velocities[at].truncate().as_dvec3();
        assert!(velocities[at].truncate().distance(-3.0 * starts[at]) > 1.0);
        linear += momentum + mass * 3.0 * starts[at].as_dvec3();
        angular += positions[at].truncate().as_dvec3().cross(momentum) - inertia * spin.as_dvec3();
        angular += turn * (inertia * (turn.inverse() * spins[at].truncate().as_dvec3()));
    }
    assert!(linear.length() < 1e-5 && angular.length() < 2e-3, "{linear} {angular}");
    assert!(measures.iter().all(|it| it.stack_height == 0));

    // The spin is nearly about the middle axis, which is unstable.
    let (bodies, measures) = drift(&mut gpu, &[groups[0].clone().velocity(Vec3::ZERO)], 60)?;
    assert_near(
        measures[0].kinetic_energy,
        spin.as_dvec3().dot(matter[0].1 * spin.as_dvec3()) / 2.0,
        1e-3,
    );
    let (inertia, mut turn) = (matter[0].1, DQuat::IDENTITY);
    for _ in 0..100_000 {
        let own_spin = inertia.inverse() * (turn.inverse() * (inertia * spin.as_dvec3()));
        turn *= DQuat::from_scaled_axis(own_spin * 1e-5);
    }
    assert!(gpu.read(bodies.rotations())?[0].as_dquat().angle_between(turn) < 0.01);
    Ok(())
}

#[test]
fn a_fast_ball_hands_on_its_speed_or_misses_by_a_millimetre() -> Result<()> {
    let ball = RigidGroup::new(Shape::Sphere(0.03))?.restitution(1.0).friction(0.0);
    for (aside, exact) in [(0.0, 10.0 * Vec3::X), (0.061, Vec3::ZERO)] {
        let (mut gpu, cue) = (devices::open()?, Pose::at(Vec3::new(-0.35, aside, 0.0)));
        let (bodies, _) = drift(
            &mut gpu,
            &[ball.clone(), ball.clone().poses([cue]).velocity(10.0 * Vec3::X)],
            5,
        )?;
        let struck = gpu.read(bodies.velocities())?[0].truncate();
        assert!(struck.distance(exact) < 1e-3, "{struck}");
    }
    Ok(())
}

#[test]
fn a_pass_between_the_phases_pushes_a_body() -> Result<()> {
    let push = "#version 450\n#include <passflow/each.glsl>\nbuffer Motions { vec4 motions[]; };\n\
        void each(uint body) { motions[2 * body].x += 1; }";
    let mut gpu = devices::open()?;
    let environment = Environment::new(&mut gpu, 0.1, Vec3::ZERO, &[])?;
    let (ball, settings) =
        (RigidGroup::new(Shape::Sphere(1.0))?, RigidSettings::default().substeps(2));
    let (bodies, mut graph) =
        (RigidBodies::new(&mut gpu, &[ball], &settings, &environment)?, Graph::new());
    bodies.for_each_substep(&mut graph, |g, substep| {
        g.pass(&Kernel::glsl("push", push))
            .update("motions", substep.motions())
            .over(bodies.count());
        bodies.solve(g, substep);
        bodies.advance(g, substep);
    });
    gpu.run_once(&graph)?;
    assert_near(gpu.read(bodies.positions())?[0].x, 0.15, 1e-6);
    Ok(())
}
