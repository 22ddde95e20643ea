//! The multigrid solver on the armadillo.

use passflow::glam::{DQuat, DVec3, Vec3};
use passflow::linear::{LinearMethod, LinearSolver, Multigrid, MultigridSettings, NodeKind};
use passflow::mesh::TetMesh;
use passflow::soft_body::{Material, SoftBodySettings, TetSelection};
use passflow::{Gpu, Graph, Result};

use crate::real_mesh;
use crate::reference::elasticity::{Matrix, lame};
use crate::reference::hanging::{Hanging, STEP, top};
use crate::reference::{dot, narrow, widen};
use crate::rig::Rig;

/// The iterations that a default soft body's own solver, on its own matrix, needs to reach
/// `error`, and the device memory that the body takes for each tet.
fn iterations_and_memory(mesh: &TetMesh, error: f64) -> Result<(usize, u64)> {
    let problem = Hanging::new(mesh, 1e6, 0.4);
    let settings = SoftBodySettings::default().pins(vec![top(mesh)]);
    let mut rig = Rig::new(mesh, &settings, 1.0 / STEP as f32, Vec3::ZERO, &[])?;
    rig.run(1)?;
    let bytes = rig.gpu.memory_bytes() / mesh.tets().len() as u64;
    Ok((problem.iterations_to(&mut rig.gpu, rig.body.linear_solver().unwrap(), error, 40)?, bytes))
}

#[test]
#[ignore = "long"]
fn default_multigrid_cg_needs_at_most_35_iterations() -> Result<()> {
    let mesh = real_mesh("armadillo_13k.msh")?;
    let (own, _) = iterations_and_memory(&mesh, 1e-4)?;
    let (mut gpu, problem) = (Gpu::open()?, Hanging::new(&mesh, 1e6, 0.4));
    let matrix = problem.matrix.upload(&mut gpu)?;
    let solver = LinearSolver::new(
        &mut gpu,
        &matrix,
        mesh.vertices(),
        LinearMethod::default(),
        &Default::default(),
    )?;
    let uploaded = problem.iterations_to(&mut gpu, &solver, 1e-4, 40)?;
    println!("iterations to 1e-4: {own} on the body's matrix, {uploaded} on an uploaded one");
    assert!(own.max(uploaded) <= 35);
    Ok(())
}

#[test]
#[ignore = "long"]
fn affine_nodes_remove_a_twist_that_positional_ones_leave() -> Result<()> {
    let mesh = real_mesh("armadillo_13k.msh")?;
    let points: Vec<_> = mesh.vertices().iter().map(|vertex| vertex.as_dvec3()).collect();
    let axis = points.iter().sum::<DVec3>() / points.len() as f64;
    let twisted =
        |x: &DVec3| DQuat::from_rotation_y((0.95 - x.y).max(0.0)) * (x - axis) - (x - axis);
    let twist: Vec<_> = points.iter().map(twisted).collect();

    let mut gpu = Gpu::open()?;
    let matrix = Matrix::laplacian(&mesh, &top(&mesh), STEP, 2.0 * lame(1e6, 0.4).0)
        .upload_scalars(&mut gpu)?;
    let mut error_left = |kind, nodes| -> Result<f64> {
        let settings = MultigridSettings::default().node_kind(kind).levels(vec![nodes]).sweeps(3);
        let multigrid = Multigrid::new(&mut gpu, &matrix, mesh.vertices(), &settings)?;
        let (rhs, error) = (gpu.zeroed("rhs", twist.len()), gpu.upload("error", &narrow(&twist)));
        let mut graph = Graph::new();
        multigrid.refresh(&mut graph);
        let after = multigrid.cycle(&mut graph, rhs, Some(error));
        let after = graph.readback(after);
        let mut program = gpu.compile(&graph)?;
        let left = widen(gpu.run(&mut program)?.get(after)?);
        Ok((dot(&left, &left) / dot(&twist, &twist)).sqrt())
    };
    let (affine, positional) =
        (error_left(NodeKind::Affine, 100)?, error_left(NodeKind::Positional, 400)?);
    println!("twist left: {affine:.3} by 100 affine nodes, {positional:.3} by 400 positional");
    assert!(affine <= 0.12 && positional >= 7.0 * affine);
    Ok(())
}

#[test]
#[ignore = "long"]
fn eight_times_the_tets_need_at_most_twice_the_iterations() -> Result<()> {
    let mesh = real_mesh("armadillo_13k.msh")?;
    let (coarse, _) = iterations_and_memory(&mesh, 1e-3)?;
    let (fine, bytes) = iterations_and_memory(&mesh.refined()?, 1e-3)?;
    println!("iterations to 1e-3: {coarse}, and {fine} refined, at {bytes} bytes a tet");
    assert!(fine <= 2 * coarse && bytes <= 1000);
    Ok(())
}

/// A body that has taken a step with no load, and so holds its matrix at rest.
fn hung(mesh: &TetMesh, settings: SoftBodySettings) -> Result<Rig> {
    let mut rig =
        Rig::new(mesh, &settings.pins(vec![top(mesh)]), 1.0 / STEP as f32, Vec3::ZERO, &[])?;
    rig.run(1).map(|_| rig)
}

fn iterations(problem: &Hanging, mut rig: Rig, error: f64) -> Result<usize> {
    problem.iterations_to(&mut rig.gpu, rig.body.linear_solver().unwrap(), error, 64)
}

#[test]
#[ignore = "long"]
fn bands_of_a_thousand_to_one_need_at_most_twice_the_iterations() -> Result<()> {
    let mesh = real_mesh("armadillo_13k.msh")?;
    let uniform =
        iterations(&Hanging::new(&mesh, 1e6, 0.4), hung(&mesh, Default::default())?, 1e-4)?;
    let band = |tet: &[u32; 4]| {
        (tet.iter().map(|&at| mesh.vertices()[at as usize].y).sum::<f32>() / 0.52) as i32 % 2
    };
    let mesh = mesh.clone().with_tags(mesh.tets().iter().map(band).collect())?;
    for stiff in [0, 1] {
        let of_tet = |tet: usize| lame(if mesh.tags()[tet] == stiff { 1e8 } else { 1e5 }, 0.4);
        let problem = Hanging::with(&mesh, Matrix::of_materials(&mesh, &top(&mesh), STEP, of_tet));
        let materials = vec![Material::new(TetSelection::Tag(stiff)).young_modulus(1e8)];
        let rig = hung(&mesh, SoftBodySettings::default().young_modulus(1e5).materials(materials))?;
        let banded = iterations(&problem, rig, 1e-4)?;
        println!(
            "iterations to 1e-4: {banded} with the stiff bands from {stiff}, {uniform} uniform"
        );
        assert!(banded <= 2 * uniform);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_repaired_hierarchy_needs_at_most_half_as_many_iterations_again() -> Result<()> {
    let mesh = real_mesh("armadillo_13k.msh")?;
    let middle = mesh.bounds().0.midpoint(mesh.bounds().1);
    for (height, normal) in [(0.5, Vec3::Y), (0.2, Vec3::Y), (0.5, Vec3::X), (0.6, Vec3::ONE)] {
        let mut rig = hung(&mesh, Default::default())?;
        let twins = rig.cut(middle.with_y(height), normal)?;
        rig.run(1)?;
        let cut = rig.body.mesh().clone();
        let problem = Hanging::new(&cut, 1e6, 0.4);
        let (repaired, fresh) = (
            iterations(&problem, rig, 1e-4)?,
            iterations(&problem, hung(&cut, Default::default())?, 1e-4)?,
        );
        println!(
            "a cut across {normal} at {height} m, of {twins} vertices: {repaired} iterations, {fresh} fresh"
        );
        assert!(2 * repaired <= 3 * fresh);
    }
    Ok(())
}
