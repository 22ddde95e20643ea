//! Multigrid against block Jacobi, set-up against mesh size, and a cut against set-up.
//!
//! It uses `armadillo_13k.msh` if `PASSFLOW_MESHES` names its folder, and a generated column if not.

mod common;
#[path = "../tests/reference/mod.rs"]
mod reference;

use std::path::PathBuf;
use std::time::Instant;

use criterion::Criterion;
use passflow::glam::Vec3;
use passflow::linear::{LinearMethod, LinearSolver, Stop};
use passflow::mesh::{Shape, TetMesh, load_tet_mesh};
use passflow::soft_body::{SoftBody, SoftBodySettings};
use passflow::{Environment, Gpu, Graph, Result, Store};

use self::common::{median, median_of};
use self::reference::hanging::{Hanging, one_metre_tall, top};

fn main() -> Result<()> {
    let mesh = match std::env::var_os("PASSFLOW_MESHES") {
        Some(folder) => load_tet_mesh(PathBuf::from(folder).join("armadillo_13k.msh"))?.mesh,
        None => TetMesh::from_shape(Shape::Box(Vec3::new(0.3, 1.0, 0.3)), 48)?,
    };
    let mesh = one_metre_tall(&mesh)?;
    let mut criterion = common::criterion();
    set_up(&mut criterion, &mesh)?;
    cut(&mut criterion, &mesh)?;
    cut(&mut criterion, &mesh.refined()?)?;
    solve(&mut criterion, &mesh)
}

/// The time to an error of 1e-4, with the refresh counted.
fn solve(criterion: &mut Criterion, mesh: &TetMesh) -> Result<()> {
    let (mut gpu, problem) = (Gpu::open()?, Hanging::new(mesh, 1e6, 0.4));
    let matrix = problem.matrix.upload(&mut gpu)?;
    let mut seconds = Vec::new();
    for (method, most) in [(LinearMethod::MultigridCg, 64), (LinearMethod::JacobiCg, 2048)] {
        let solver =
            LinearSolver::new(&mut gpu, &matrix, mesh.vertices(), method, &Default::default())?;
        let iterations = problem.iterations_to(&mut gpu, &solver, 1e-4, most)?;
        let (mut program, _) = problem.program(&mut gpu, &solver, Stop::after(iterations))?;
        let name = format!("{method:?}, {iterations} iterations");
        seconds.push(median(criterion, "solve", &name, || gpu.run(&mut program).map(drop)));
    }
    println!(
        "on {}, multigrid CG is {:.1} times sooner\n",
        gpu.info().name,
        seconds[1] / seconds[0]
    );
    Ok(())
}

/// From a mesh to a program that is ready to run, and the part of that which builds the body.
fn set_up(criterion: &mut Criterion, mesh: &TetMesh) -> Result<()> {
    let (mut gpu, refined) = (Gpu::open()?, mesh.refined()?);
    for (group, compiles) in [("set-up", true), ("host set-up", false)] {
        let seconds = [mesh, &refined].map(|mesh| {
            let settings = SoftBodySettings::default().pins(vec![top(mesh)]);
            median(criterion, group, &format!("{} tets", mesh.tets().len()), || {
                // A new store drops the last round's buffers, and keeps the compiled kernels.
                *gpu = Store::default();
                let environment = Environment::new(&mut gpu, 1.0 / 30.0, Vec3::ZERO, &[])?;
                let mut graph = Graph::new();
                SoftBody::new(&mut gpu, mesh, &settings, &environment)?.step(&mut graph);
                if compiles { gpu.compile(&graph).map(drop) } else { Ok(()) }
            })
        });
        println!(
            "{group}: eight times the tets take {:.1} times as long\n",
            seconds[1] / seconds[0]
        );
    }
    Ok(())
}

/// A cut across the middle, against the time from a mesh to a compiled program.
fn cut(criterion: &mut Criterion, mesh: &TetMesh) -> Result<()> {
    let (mut gpu, group) = (Gpu::open()?, format!("{} tets", mesh.tets().len()));
    let settings = SoftBodySettings::default().pins(vec![top(mesh)]);
    let [set_up, cut, whole] = ["set-up", "cut", "cut and compile"].map(|case| {
        median_of(criterion, &group, case, || {
            *gpu = Store::default();
            let environment = Environment::new(&mut gpu, 1.0 / 30.0, Vec3::ZERO, &[])?;
            let start = Instant::now();
            let mut body = SoftBody::new(&mut gpu, mesh, &settings, &environment)?;
            let compile = |gpu: &mut Gpu, body: &SoftBody| {
                let mut graph = Graph::new();
                body.step(&mut graph);
                gpu.compile(&graph)
            };
            compile(&mut gpu, &body)?;
            if case == "set-up" {
                return Ok(start.elapsed());
            }
            let positions = gpu.read(body.positions())?;
            let start = Instant::now();
            assert!(body.cut(&mut gpu, &positions, Vec3::Y / 2.0, Vec3::Y)? > 0);
            if case == "cut and compile" {
                compile(&mut gpu, &body)?;
            }
            Ok(start.elapsed())
        })
    });
    let [cut, whole] = [cut, whole].map(|it| it / set_up);
    println!("{group}: a cut takes {cut:.3} of the set-up's time, and {whole:.3} with compiling\n");
    Ok(())
}
