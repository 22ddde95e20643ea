//! The broad phase, and bodies stepped together through the library.

use passflow::cloth::{Cloth, ClothMethod, ClothSettings};
use passflow::collision::{CollisionSettings, Collisions, Deformable, Intersections};
use passflow::glam::{DVec3, Quat, UVec2, Vec3, Vec4};
use passflow::mesh::{Shape, TetMesh, TriangleMesh};
use passflow::ops::{Bvh, SweptBox, zeros};
use passflow::shell_body::{ShellBody, ShellBodySettings};
use passflow::soft_body::{SoftBody, SoftBodyMethod, SoftBodySettings};
use passflow::{Buffer, Environment, Gpu, Graph, Result};

use crate::cloth_rig::sheet;
use crate::devices;
use crate::reference::crossings::crossings;
use crate::reference::widen;

/// How far two boxes are from meeting at their nearest. That distance is convex in time.
fn least_gap(a: &SweptBox, b: &SweptBox) -> f64 {
    let gap = |time: f64| {
        let at = |start: Vec4, end: Vec4| {
            start.truncate().as_dvec3().lerp(end.truncate().as_dvec3(), time)
        };
        let beyond =
            |a: &SweptBox, b: &SweptBox| at(a.start_low, a.end_low) - at(b.start_high, b.end_high);
        beyond(a, b).max(beyond(b, a)).max_element()
    };
    let narrow = |(low, high): (f64, f64), _| {
        let [first, second] = [1.0, 2.0].map(|third| low + (high - low) * third / 3.0);
        if gap(first) < gap(second) { (low, second) } else { (first, high) }
    };
    gap((0..40).fold((0.0, 1.0), narrow).0)
}

#[test]
fn the_tree_finds_just_the_pairs_that_brute_force_does() -> Result<()> {
    let mut gpu = devices::open()?;
    for (count, speed) in [(0, 0.0), (1, 0.0), (2, 0.0), (300, 0.0), (333, 0.1), (400, 2.0)] {
        let mut rng = fastrand::Rng::with_seed(count as u64);
        let mut random = || Vec4::new(rng.f32(), rng.f32(), rng.f32(), 0.0);
        let swept = |_| {
            let (start_low, path) = (random(), (random() - 0.5) * speed);
            let (start_high, end_low) = (start_low + random().powf(3.0) * 0.4, start_low + path);
            SweptBox { start_low, start_high, end_low, end_high: start_high + path * 0.99 + 0.02 }
        };
        let boxes: Vec<_> = (0..count).map(swept).collect();
        // The tree's shape must not matter, so half of the centres are wrong.
        let centres: Vec<_> = (0..count).map(|at| boxes[at / 2 * 2].start_low.truncate()).collect();
        let (tree, uploaded, mut graph) =
            (Bvh::new(&mut gpu, &centres), gpu.upload("boxes", &boxes), Graph::new());
        let pairs = zeros::<UVec2>(&mut graph, "pairs", count * count / 2 + 1);
        let total = tree.refit(&mut graph, uploaded).find_pairs(&mut graph, pairs);
        let (pairs, total) = (graph.readback(pairs), graph.readback(total));
        let mut program = gpu.compile(&graph)?;
        program.check_hazards()?;
        let frame = gpu.run(&mut program)?;
        let found = &frame.get(pairs)?[..frame.get(total)?[0] as usize];
        let mut times_found = vec![0; count * count];
        found.iter().for_each(|pair| {
            times_found[pair.min_element() as usize * count + pair.max_element() as usize] += 1
        });
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            let (gap, times) = (least_gap(&boxes[a], &boxes[b]), times_found[a * count + b]);
            assert!(
                times == i32::from(gap <= 0.0) || times == 1 && gap < 1e-5,
                "{a} {b} {gap} {times}"
            );
        }
        assert!(found.len() >= count / 3);
    }
    Ok(())
}

#[test]
fn the_devices_count_of_intersections_is_that_of_the_reference() -> Result<()> {
    let (mut gpu, mut rng) = (devices::open()?, fastrand::Rng::with_seed(5));
    let environment = Environment::new(&mut gpu, 0.01, Vec3::ZERO, &[])?;
    let flat = sheet(1.0, 1.0, 12)?;
    let points =
        flat.vertices().iter().map(|at| at + Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 0.25);
    let crumpled = TriangleMesh::new(points.collect(), flat.triangles().to_vec())?;
    let (cloth, mut graph) =
        (Cloth::new(&mut gpu, &crumpled, &ClothSettings::default(), &environment)?, Graph::new());
    let counts = Intersections::new(&mut gpu, &[(&cloth).into()]).count(&mut graph);
    let expected = crossings(&widen(&gpu.read(cloth.positions())?), crumpled.triangles());
    let mut program = gpu.compile(&graph)?;
    assert!(expected > 50 && gpu.run(&mut program)?.get(counts)? == [expected as u32]);
    Ok(())
}

enum Body {
    Cloth(Box<Cloth>),
    Soft(Box<SoftBody>),
    Shell(Box<ShellBody>),
}

impl Body {
    /// A light one of 0.3 m, which flies at the origin from one `side`.
    fn new(gpu: &mut Gpu, kind: &str, side: f32, environment: &Environment) -> Result<Self> {
        let place = |at: Vec3| {
            Quat::from_rotation_x(0.2 + 0.1 * side) * at + Vec3::new(0.03, 0.2, 0.0) * side
        };
        let (velocity, ball) = (Vec3::Y * -(1.0 + 2.0 * side), Shape::Sphere(0.15));
        let (cloth, soft) = (
            ClothSettings::default().velocity(velocity),
            SoftBodySettings::default().velocity(velocity).density(20.0).young_modulus(2e4),
        );
        let (surface, sheet) =
            (TriangleMesh::from_shape(ball, 4)?.mapped(place)?, sheet(0.4, 0.4, 7)?.mapped(place)?);
        let boxed = |body| Self::Soft(Box::new(body));
        Ok(match kind {
            "fem" => Self::Cloth(Cloth::new(gpu, &sheet, &cloth, environment)?.into()),
            "xpbd" => Self::Cloth(
                Cloth::new(gpu, &sheet, &cloth.method(ClothMethod::Xpbd), environment)?.into(),
            ),
            "tets" => boxed(SoftBody::new(
                gpu,
                &TetMesh::from_shape(ball, 4)?.mapped(place)?,
                &soft,
                environment,
            )?),
            "filled" => boxed(SoftBody::from_surface(gpu, &surface, Some(3), &soft, environment)?),
            "filled xpbd" => boxed(SoftBody::from_surface(
                gpu,
                &surface,
                Some(3),
                &soft.method(SoftBodyMethod::Xpbd),
                environment,
            )?),
            _ => Self::Shell(
                ShellBody::new(
                    gpu,
                    &surface,
                    &ShellBodySettings::default().velocity(velocity).density(20.0),
                    environment,
                )?
                .into(),
            ),
        })
    }

    fn parts(&self) -> (Deformable<'_>, Buffer<Vec4>, Buffer<f32>) {
        match self {
            Self::Cloth(it) => ((&**it).into(), it.velocities(), it.masses()),
            Self::Soft(it) => ((&**it).into(), it.velocities(), it.masses()),
            Self::Shell(it) => ((&**it).into(), it.velocities(), it.masses()),
        }
    }

    fn momentum(&self, gpu: &mut Gpu) -> Result<DVec3> {
        let (_, velocities, masses) = self.parts();
        Ok(widen(&gpu.read(velocities)?)
            .iter()
            .zip(gpu.read(masses)?)
            .map(|(it, mass)| it * f64::from(mass))
            .sum())
    }
}

/// The two bodies' momenta before they collide, and after.
fn collide(kinds: [&str; 2]) -> Result<[[DVec3; 2]; 2]> {
    let mut gpu = devices::open()?;
    let environment = Environment::new(&mut gpu, 1.0 / 60.0, Vec3::ZERO, &[])?;
    let (a, b) = (
        Body::new(&mut gpu, kinds[0], 1.0, &environment)?,
        Body::new(&mut gpu, kinds[1], -1.0, &environment)?,
    );
    let (bodies, mut graph) = ([a.parts().0, b.parts().0], Graph::new());
    Collisions::new(&mut gpu, &bodies, &CollisionSettings::default(), &environment)?
        .step(&mut graph, &bodies);
    let mut program = gpu.compile(&graph)?;
    program.check_hazards()?;
    let before = [a.momentum(&mut gpu)?, b.momentum(&mut gpu)?];
    (0..12).try_for_each(|_| gpu.run(&mut program).map(drop))?;
    Ok([before, [a.momentum(&mut gpu)?, b.momentum(&mut gpu)?]])
}

#[test]
fn free_bodies_of_any_kinds_exchange_momentum_and_keep_the_total() -> Result<()> {
    for kinds in [
        ["tets", "filled"],
        ["shell", "filled xpbd"],
        ["filled", "shell"],
        ["fem", "shell"],
        ["tets", "xpbd"],
    ] {
        let [before, after] = collide(kinds)?;
        let (total, least) = (before[0] + before[1], before[0].length().min(before[1].length()));
        assert!(
            (after[0] + after[1]).distance(total) < 1e-3 * total.length(),
            "{kinds:?}: {before:?} {after:?}"
        );
        assert!(after[0].distance(before[0]) > 0.5 * least, "{kinds:?}: {before:?} {after:?}");
    }
    Ok(())
}

#[test]
fn two_runs_give_the_same_bits() -> Result<()> {
    assert_eq!(collide(["fem", "shell"])?, collide(["fem", "shell"])?);
    Ok(())
}

#[test]
fn the_wrong_bodies_are_refused() -> Result<()> {
    let mut gpu = devices::open()?;
    let environment = Environment::new(&mut gpu, 0.01, Vec3::ZERO, &[])?;
    let (a, b) = (
        Body::new(&mut gpu, "fem", 1.0, &environment)?,
        Body::new(&mut gpu, "xpbd", -1.0, &environment)?,
    );
    let (a, b, settings, mut graph) =
        (a.parts().0, b.parts().0, CollisionSettings::default(), Graph::new());
    assert!(
        [&[][..], &[a, a]].iter().all(|bodies| Collisions::new(
            &mut gpu,
            bodies,
            &settings,
            &environment
        )
        .is_err())
    );
    Collisions::new(&mut gpu, &[a, b], &settings, &environment)?.step(&mut graph, &[b, a]);
    assert!(gpu.compile(&graph).is_err_and(|error| error.to_string().contains("same order")));
    Ok(())
}
