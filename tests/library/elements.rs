//! Quadratic tets, against the theory of beams and plates.

use std::collections::BTreeSet;
use std::f32::consts::PI;
use std::f64::consts::TAU;

use passflow::glam::{Quat, Vec3};
use passflow::mesh::{Shape, TetMesh, TriangleMesh};
use passflow::scene::{Scene, World};
use passflow::soft_body::SoftBody;
use passflow::soft_body::{SoftBodyMethod, SoftBodySettings, TetElement};
use passflow::{Graph, Result};

use crate::assert_near;
use crate::checkpoint_file::CheckpointFile;
use crate::devices;
use crate::motion::turning_points;
use crate::own_solver::metric;
use crate::rig::{GRAVITY, Rig, block, vertices_where};
use crate::squeeze::{SQUEEZE, squeezed_energy};

/// A beam at a scene's default resolution, clamped at x = −length / 2.
fn clamped(sides: [f32; 3], settings: SoftBodySettings) -> Result<Rig> {
    let mesh = block(sides, 12, Vec3::ZERO)?;
    let pins = vec![vertices_where(&mesh, |at| at.x < -0.499 * sides[0])];
    Rig::new(&mesh, &settings.pins(pins), 60.0, GRAVITY, &[])
}

/// How far its tip has sunk after each of so many `frames`, in m.
fn sags(rig: &mut Rig, frames: usize) -> Result<Vec<f64>> {
    let mesh = rig.body.mesh().clone();
    let tip = vertices_where(&mesh, |at| at.x > 0.999 * mesh.bounds().1.x);
    let sag = |_| {
        let positions = rig.run(1).and_then(|_| rig.positions())?;
        let sag = |&at: &u32| f64::from(mesh.vertices()[at as usize].y) - positions[at as usize].y;
        Ok(tip.iter().map(sag).sum::<f64>() / tip.len() as f64)
    };
    (0..frames).map(sag).collect()
}

/// Euler and Bernoulli's, in m, for a density of 1,000 kg/m³.
fn theoretical_sag([length, depth, _]: [f32; 3], young: f32) -> f64 {
    (1.5 * 9810.0 * length.powi(4) / (young * depth * depth)).into()
}

#[test]
fn thin_and_incompressible_beams_sag_and_ring_as_theory_says() -> Result<()> {
    for (sides @ [length, depth, _], young, poisson, method) in [
        ([0.3, 0.002, 0.01], 2.5e9, 0.35, SoftBodyMethod::Newton),
        ([0.5, 0.05, 0.05], 3e7, 0.499, SoftBodyMethod::Newton),
        ([0.5, 0.05, 0.05], 3e7, 0.4, SoftBodyMethod::Projective),
    ] {
        let settings =
            SoftBodySettings::default().young_modulus(young).poisson_ratio(poisson).method(method);
        let turns = turning_points(&sags(&mut clamped(sides, settings)?, 19)?);
        let [first, second, third, ..] = turns[..] else { panic!("{turns:?}") };
        let frequency = 3.516 / TAU * f64::from(depth / length / length * (young / 12e3).sqrt());
        let sag = (first.1 + 2.0 * second.1 + third.1) / 4.0;
        assert_near(sag, theoretical_sag(sides, young), 0.07);
        assert_near(60.0 / (third.0 - first.0), frequency, 0.05);
    }
    Ok(())
}

#[test]
fn a_beam_sags_alike_by_every_method_and_a_linear_one_locks() -> Result<()> {
    let (sides, young) = ([0.5, 0.05, 0.05], 1e7);
    let usual = SoftBodySettings::default().young_modulus(young).damping(40.0);
    for (settings, share) in [
        (usual.clone().method(SoftBodyMethod::Projective), 0.95..1.02),
        (usual.clone().method(SoftBodyMethod::Xpbd), 0.95..1.05),
        (usual.clone().method(SoftBodyMethod::ShapeMatching), 0.95..1.05),
        (usual.element(TetElement::Linear), 0.1..0.3),
    ] {
        let sag = sags(&mut clamped(sides, settings)?, 40)?[39] / theoretical_sag(sides, young);
        assert!(share.contains(&sag), "{sag}");
    }
    Ok(())
}

const PLATE: &str = "[soft_body.it]\nshape.box = [1, 0.01, 1]\nresolution = 9\nyoung_modulus = 2e8\n\
    poisson_ratio = 0.3\nself_collision = false\nsubsteps = 1\nintegrator = 'euler'\npins = [\
    { min = [-1, -1, -1], max = [-0.499, 1, 1] }, { min = [0.499, -1, -1], max = [1, 1, 1] },\
    { min = [-1, -1, -1], max = [1, 1, -0.499] }, { min = [-1, -1, 0.499], max = [1, 1, 1] }]\n";

#[test]
fn a_plate_that_is_clamped_on_all_sides_sags_as_theory_says() -> Result<()> {
    let (gpu, text) = (&mut devices::open()?, format!("fps = 1\ngravity = [0, -1, 0]\n{PLATE}"));
    let mut world = World::new(gpu, &Scene::parse(&text, &[])?)?;
    (0..2).try_for_each(|_| world.step(gpu))?;
    let lowest = world.positions(gpu, "it")?.iter().map(|it| it.y).fold(0.0, f32::min);
    // Timoshenko's 0.00126 q a⁴ / D.
    let theory = 0.00126 * 10.0 / (200.0 / 12.0 / 0.91);
    assert_near(-0.005 - lowest, theory, 0.08);

    let keys = PLATE.replace("substeps = 1\nintegrator = 'euler'", "method = 'xpbd'\ndamping = 90");
    world = World::new(gpu, &Scene::parse(&format!("gravity = [0, -1, 0]\n{keys}"), &[])?)?;
    (0..7).try_for_each(|_| world.step(gpu))?;
    let lowest = world.positions(gpu, "it")?.iter().map(|it| it.y).fold(0.0, f32::min);
    assert_near(-0.005 - lowest, theory, 0.08);
    Ok(())
}

#[test]
fn a_bent_beam_holds_the_energy_and_the_stress_of_theory() -> Result<()> {
    let settings = SoftBodySettings::default().young_modulus(1e8).poisson_ratio(0.45);
    let mut rig = clamped([0.5, 0.05, 0.05], settings.damping(150.0))?;
    let measures = rig.run(12)?;
    // q² L⁵ / (40 E I), with q the weight of a metre.
    let (load, inertia) = (9810.0 * 0.0025_f64, 0.05_f64.powi(4) / 12.0);
    assert_near(measures.elastic_energy, load * load / 32.0 / (40.0 * 1e8 * inertia), 0.05);
    assert_near(measures.volume, 0.00125, 1e-4);

    let mut graph = Graph::new();
    let stresses = rig.body.stresses(&mut graph);
    let (stresses, mut program) = (graph.readback(stresses), rig.gpu.compile(&graph)?);
    let (frame, mesh) = (rig.gpu.run(&mut program)?, rig.body.mesh());
    let (mut overlap, mut square) = (0.0, 0.0);
    for (tet, stress) in mesh.tets().iter().zip(frame.get(stresses)?) {
        let centre =
            tet.iter().map(|&at| mesh.vertices()[at as usize]).sum::<Vec3>().as_dvec3() / 4.0;
        let theory = load * (0.25 - centre.x).powi(2) / 2.0 * (centre.y - 0.025) / inertia;
        overlap += theory * f64::from(stress.normal.x);
        square += theory * theory;
    }
    assert_near(overlap / square, 1.0, 0.15);
    Ok(())
}

const CUT_BEAM: &str = "[soft_body.it]\nshape = { box = [0.5, 0.05, 0.05] }\nyoung_modulus = 1e7\n\
    self_collision = false\npins = [{ min = [-1, -1, -1], max = [-0.249, 1, 1] }]\n\
    cuts = [{ time = 0.04, position = [0.1, 0, 0], normal = [1, 0.3, 0] }]\n";

#[test]
fn a_cut_beam_drops_its_end_and_resumes_to_the_bit() -> Result<()> {
    let (gpu, scene) = (&mut devices::open()?, Scene::parse(CUT_BEAM, &[])?);
    let mut world = World::new(gpu, &scene)?;
    (0..5).try_for_each(|_| world.step(gpu))?;
    let checkpoint = world.checkpoint(gpu)?;
    let mut again = World::new(gpu, &scene)?.resume(gpu, &checkpoint)?;
    (0..15).try_for_each(|_| world.step(gpu).and(again.step(gpu)))?;
    let positions = world.positions(gpu, "it")?;
    assert!(positions == again.positions(gpu, "it")?);
    assert!(positions.iter().all(|at| at.y > -0.05 || at.y < -0.4));
    assert!(positions[11].y < -0.4 && positions[5].y > -0.05);
    Ok(())
}

#[test]
fn a_first_releases_checkpoint_of_linear_tets_opens_with_quadratic_ones() -> Result<()> {
    let gpu = &mut devices::open()?;
    let mut world = World::new(gpu, &Scene::parse(CUT_BEAM, &["soft_body.it.element=linear"])?)?;
    (0..5).try_for_each(|_| world.step(gpu))?;
    let file = CheckpointFile::of(&world.checkpoint(gpu)?)?.of_first_release();

    let mut resumed = World::new(gpu, &Scene::parse(CUT_BEAM, &[])?)?.resume(gpu, &file.load()?)?;
    let (old, new) = (world.positions(gpu, "it")?, resumed.positions(gpu, "it")?);
    assert!(new.len() > 4 * old.len() && new[..48] == old[..48]);
    assert!(old.iter().all(|it| new.contains(it)));
    world.step(gpu).and(resumed.step(gpu))?;
    assert_near(metric(&resumed, "it.volume"), metric(&world, "it.volume"), 1e-3);
    assert!(world.positions(gpu, "it")?[11].distance(resumed.positions(gpu, "it")?[11]) < 1e-3);
    Ok(())
}

#[test]
fn a_ruler_that_is_given_as_a_surface_sags_as_theory_says() -> Result<()> {
    let (gpu, turn) = (&mut devices::open()?, Quat::from_rotation_y(0.6));
    let surface = TriangleMesh::from_shape(Shape::Box(Vec3::new(0.3, 0.003, 0.03)), 16)?;
    let held = (0..).zip(surface.vertices()).filter(|it| it.1.x < -0.109).map(|it| it.0).collect();
    let settings = SoftBodySettings::default().young_modulus(2e9).damping(70.0).pins(vec![held]);
    // At this height the midpoints of its edges would have to be rounded.
    let surface = surface.mapped(|at| turn * at + Vec3::Y * 4.001)?;
    let mut builder = World::builder(gpu);
    builder.add("it", |store, around| {
        SoftBody::from_surface(store, &surface, None, &settings, around)
    })?;
    let mut world = builder.build()?;
    (0..12).try_for_each(|_| world.step(gpu))?;
    let lowest = world.positions(gpu, "it")?.iter().map(|it| it.y).fold(f32::MAX, f32::min);
    assert_near(3.9995 - lowest, theoretical_sag([0.26, 0.003, 0.03], 2e9), 0.08);
    Ok(())
}

/// A block of 10 cm, and a beam with these `sides` that juts out of it from x = 0. No vertex is inside.
fn block_with_beam([length, depth, width]: [f32; 3]) -> Result<TetMesh> {
    let grid = TetMesh::from_shape(Shape::Box(Vec3::new(7.0, 3.0, 3.0)), 8)?;
    let is_kept = |tet: &[u32; 4]| {
        let centre = tet.iter().map(|&at| grid.vertices()[at as usize]).sum::<Vec3>() / 4.0;
        centre.x < -2.5 || centre.y.abs().max(centre.z.abs()) < 0.5
    };
    let place = |at: &Vec3| {
        let across =
            |at: f32, side: f32| at.signum() * if at.abs() > 1.0 { 0.05 } else { side / 2.0 };
        let x = (at.x + 2.5) * if at.x < -2.5 { 0.1 } else { length / 6.0 };
        Vec3::new(x, across(at.y, depth), across(at.z, width))
    };
    let kept = Vec::from_iter(grid.tets().iter().copied().filter(is_kept));
    let used = Vec::from_iter(BTreeSet::from_iter(kept.concat()));
    let tets = kept.iter().map(|tet| tet.map(|at| used.binary_search(&at).unwrap() as u32));
    let vertices = used.iter().map(|&at| place(&grid.vertices()[at as usize]));
    TetMesh::new(vertices.collect(), tets.collect())
}

#[test]
fn a_beam_that_juts_out_of_a_block_sags_as_theory_says_as_tets_or_as_a_surface() -> Result<()> {
    let gpu = &mut devices::open()?;
    for (sides, young, is_surface) in
        [([0.06, 0.003, 0.01], 5e6, false), ([0.15, 0.01, 0.015], 1e7, true)]
    {
        let mesh = block_with_beam(sides)?;
        let (points, surface) = (mesh.vertices(), mesh.boundary());
        let surface = TriangleMesh::new(points.to_vec(), surface)?;
        let held = (0..).zip(points).filter(|it| it.1.x < -0.099).map(|it| it.0).collect();
        let settings = SoftBodySettings::default().young_modulus(young).poisson_ratio(0.3);
        let (settings, mut builder) =
            (settings.damping(60.0).pins(vec![held]), World::builder(gpu));
        builder.add("it", |store, around| match is_surface {
            true => SoftBody::from_surface(store, &surface, None, &settings, around),
            false => SoftBody::new(store, &mesh, &settings, around),
        })?;
        let mut world = builder.build()?;
        (0..9).try_for_each(|_| world.step(gpu))?;
        let tip = (0..points.len()).find(|&at| points[at].x > 0.999 * sides[0]).unwrap();
        let sag = points[tip].y - world.positions(gpu, "it")?[tip].y;
        assert_near(sag, theoretical_sag(sides, young), 0.1);
    }
    Ok(())
}

#[test]
fn a_first_releases_checkpoint_of_a_cut_lattice_opens_with_swept_tets() -> Result<()> {
    let (gpu, folder) = (&mut devices::open()?, tempfile::tempdir().unwrap());
    let bar = TriangleMesh::from_shape(Shape::Box(Vec3::new(0.4, 0.04, 0.04)), 2)?;
    let vertices = bar.vertices().iter().map(|it| format!("v {} {} {}\n", it.x, it.y, it.z));
    let faces =
        bar.triangles().iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    let file = folder.path().join("bar.obj");
    std::fs::write(&file, String::from_iter(vertices.chain(faces))).unwrap();
    let text = format!(
        "[soft_body.it]\nmesh = {file:?}\nresolution = 17\nyoung_modulus = 1e9\nself_collision = false\n\
         pins = [{{ min = [-1, -1, -1], max = [-0.19, 1, 1] }}]\ncuts = [{{ time = 0.01, normal = [1, 0, 0] }}]"
    );
    let mut world = World::new(gpu, &Scene::parse(&text, &["soft_body.it.element=linear"])?)?;
    (0..5).try_for_each(|_| world.step(gpu))?;
    let file = CheckpointFile::of(&world.checkpoint(gpu)?)?.of_first_release();

    let mut resumed = World::new(gpu, &Scene::parse(&text, &[])?)?.resume(gpu, &file.load()?)?;
    world.step(gpu).and(resumed.step(gpu))?;
    let bounds = |all: &[Vec3]| {
        all.iter().fold((all[0], all[0]), |(low, high), &it| (low.min(it), high.max(it)))
    };
    // One half has stayed, and the other is falling.
    let [old, new] = [&world, &resumed].map(|it| bounds(&it.positions(gpu, "it").unwrap()));
    assert!(
        old.0.y < -0.05 && old.0.distance(new.0).max(old.1.distance(new.1)) < 0.003,
        "{old:?} {new:?}"
    );
    assert_near(metric(&resumed, "it.kinetic_energy"), metric(&world, "it.kinetic_energy"), 0.15);
    Ok(())
}

#[test]
fn a_curved_bar_sags_from_the_rim_of_its_clamp() -> Result<()> {
    let (radius, side, young) = (0.2, 0.004, 2e9);
    let (gpu, arc) = (&mut devices::open()?, radius * std::f32::consts::FRAC_PI_2);
    // Two of its 42 cells are straight and clamped, and the rest are a quarter of a ring that turns upward.
    let bar = TriangleMesh::from_shape(Shape::Box(Vec3::new(1.05 * arc, side, side)), 43)?
        .mapped(|at| at + Vec3::X * 0.475 * arc)?;
    let held = (0..).zip(bar.vertices()).filter(|it| it.1.x < 1e-4).map(|it| it.0).collect();
    let surface = bar.mapped(|at| {
        let turn = Quat::from_rotation_z(at.x.max(0.0) / radius);
        turn * Vec3::new(at.x.min(0.0), at.y - radius, at.z)
    })?;
    let settings = SoftBodySettings::default().young_modulus(young).damping(70.0).pins(vec![held]);
    let mut builder = World::builder(gpu);
    builder.add("it", |store, around| {
        SoftBody::from_surface(store, &surface, None, &settings, around)
    })?;
    let mut world = builder.build()?;
    (0..14).try_for_each(|_| world.step(gpu))?;
    let now = world.positions(gpu, "it")?;
    let at_tip = now.iter().zip(surface.vertices()).filter(|it| it.1.y > -1e-4);
    let sags = Vec::from_iter(at_tip.map(|(now, rest)| rest.y - now.y));
    // By Castigliano's theorem it is 0.296 w R⁴ / EI.
    let expected = 0.296 * 12e3 * 9.81 * radius.powi(4) / (young * side * side);
    assert_near(sags.iter().sum::<f32>() / sags.len() as f32, expected, 0.05);
    Ok(())
}

#[test]
fn a_thin_ring_is_squeezed_as_theory_says() -> Result<()> {
    let (radius, tube, young) = (0.1, 0.002, 5e7);
    let ring = TriangleMesh::from_shape(Shape::Torus { radius, tube }, 64)?;
    // The force's work on the oval mode, squared, over twice that mode's stiffness.
    let (weight, rigidity) = (1e3 * PI * tube * tube, young * PI * tube.powi(4) / 4.0);
    let expected = PI / 8.0 * (weight * SQUEEZE).powi(2) * radius.powi(7) / rigidity;
    assert_near(squeezed_energy(&ring, young)?, expected, 0.06);
    Ok(())
}

#[test]
fn a_first_releases_checkpoint_of_a_thin_ring_opens_with_covering_tets() -> Result<()> {
    let gpu = &mut devices::open()?;
    let text = "[soft_body.it]\nshape.torus = { radius = 0.1, tube = 0.008 }\nresolution = 14\n\
                young_modulus = 1e7\nself_collision = false\nvelocity = [1, 0, 0]";
    let mut world = World::new(gpu, &Scene::parse(text, &["soft_body.it.element=linear"])?)?;
    (0..5).try_for_each(|_| world.step(gpu))?;
    let file = CheckpointFile::of(&world.checkpoint(gpu)?)?.of_first_release();
    let mut resumed = World::new(gpu, &Scene::parse(text, &[])?)?.resume(gpu, &file.load()?)?;
    world.step(gpu).and(resumed.step(gpu))?;
    let [old, new] = [world.positions(gpu, "it")?, resumed.positions(gpu, "it")?];
    assert!(old[0].y < -0.04 && old.iter().zip(new).all(|(old, new)| old.distance(new) < 0.002));
    Ok(())
}
