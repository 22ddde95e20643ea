//! Multigrid against the paper's rivals, on the matrix of projective dynamics.
//!
//! That matrix is constant, so no method's refresh is counted. It uses the paper's octopus and the
//! refined armadillo if `PASSFLOW_MESHES` names their folder, and a generated column if not.

mod common;
#[path = "../tests/reference/mod.rs"]
mod reference;

use std::path::PathBuf;

use criterion::Criterion;
use passflow::glam::{Vec3, Vec4};
use passflow::linear::{Chebyshev, GaussSeidel, LinearMethod, LinearSolver, Smoother, Stop, Sweep};
use passflow::mesh::{Shape, TetMesh, load_tet_mesh};
use passflow::{Buffer, Gpu, Graph, Result};

use self::reference::elasticity::{Matrix, lame};
use self::reference::hanging::{Hanging, STEP, one_metre_tall, top};
use self::reference::{narrow, relative_error, widen};

const ERROR: f64 = 1e-3;
/// The paper's margins.
const OVER_CHEBYSHEV: f64 = 10.0;
const OVER_GAUSS_SEIDEL: f64 = 17.0;
/// A rival's time for each sweep is taken from so many.
const SWEEPS: usize = 32;

fn main() -> Result<()> {
    let mut criterion = common::criterion();
    let Some(folder) = std::env::var_os("PASSFLOW_MESHES").map(PathBuf::from) else {
        let column = TetMesh::from_shape(Shape::Box(Vec3::new(0.3, 1.0, 0.3)), 64)?;
        return race(&mut criterion, "column", &column);
    };
    race(&mut criterion, "octopus", &load_tet_mesh(folder.join("xian_octopus_40k.node"))?.mesh)?;
    let armadillo = load_tet_mesh(folder.join("armadillo_13k.msh"))?.mesh;
    race(&mut criterion, "refined armadillo", &armadillo.refined()?)
}

fn race(criterion: &mut Criterion, name: &str, mesh: &TetMesh) -> Result<()> {
    let (mut gpu, mesh) = (Gpu::open()?, one_metre_tall(mesh)?);
    let laplacian = Matrix::laplacian(&mesh, &top(&mesh), STEP, 2.0 * lame(1e6, 0.4).0);
    let problem = Hanging::with(&mesh, laplacian);
    let matrix = problem.matrix.upload_scalars(&mut gpu)?;
    let rhs = gpu.upload("weight", &narrow(&problem.weight));
    let mut track = Track { criterion, name, gpu, problem, rhs };

    let (method, settings) = (LinearMethod::MultigridCg, Default::default());
    let solver = LinearSolver::new(&mut track.gpu, &matrix, mesh.vertices(), method, &settings)?;
    let iterations = track.problem.iterations_to(&mut track.gpu, &solver, ERROR, 32)?;
    let case = format!("multigrid CG, {iterations} iterations");
    let time = track.time(&case, |g| solver.solve(g, rhs, Stop::after(iterations)).x)?;

    let gauss_seidel = GaussSeidel::new(&mut track.gpu, &matrix, SWEEPS);
    let sweeps =
        (OVER_GAUSS_SEIDEL * time / track.sweep_time("Gauss-Seidel", &gauss_seidel)?) as usize;
    let gauss_seidel = GaussSeidel::new(&mut track.gpu, &matrix, sweeps.max(1));
    let left = track.error(&gauss_seidel)?;
    println!(
        "{name}: given {OVER_GAUSS_SEIDEL} times as long, Gauss-Seidel leaves {left:.1e} after {sweeps} sweeps\n"
    );

    let chebyshev = Chebyshev::new(&mut track.gpu, &matrix, SWEEPS, 10.0);
    let degree = (OVER_CHEBYSHEV * time / track.sweep_time("Chebyshev", &chebyshev)?) as usize;
    // It is given the best of these guesses at the spectrum, for nothing.
    let mut left = f64::INFINITY;
    for decay in [3.0, 4.5, 6.0, 7.5, 9.0, 12.0] {
        let spread = (2.0 * degree as f32 / decay).powi(2);
        let chebyshev = Chebyshev::new(&mut track.gpu, &matrix, degree.max(1), spread);
        left = left.min(track.error(&chebyshev)?);
    }
    println!(
        "{name}: given {OVER_CHEBYSHEV} times as long, Chebyshev leaves {left:.1e} at a degree of {degree}\n"
    );
    Ok(())
}

struct Track<'a> {
    criterion: &'a mut Criterion,
    name: &'a str,
    gpu: Gpu,
    problem: Hanging,
    rhs: Buffer<Vec4>,
}

impl Track<'_> {
    fn time(&mut self, case: &str, solve: impl Fn(&mut Graph) -> Buffer<Vec4>) -> Result<f64> {
        let mut graph = Graph::new();
        let x = solve(&mut graph);
        graph.readback(x);
        let mut program = self.gpu.compile(&graph)?;
        Ok(common::median(self.criterion, self.name, case, || self.gpu.run(&mut program).map(drop)))
    }

    fn sweep_time(&mut self, name: &str, rival: &dyn Smoother<Vec4>) -> Result<f64> {
        let (rhs, case) = (self.rhs, format!("{name}, {SWEEPS} sweeps"));
        self.error(rival)?;
        Ok(self.time(&case, |g| rival.smooth(g, rhs, None, Sweep::Forward))? / SWEEPS as f64)
    }

    /// Refreshes the rival, and lets it solve.
    fn error(&mut self, rival: &dyn Smoother<Vec4>) -> Result<f64> {
        let mut graph = Graph::new();
        rival.refresh(&mut graph);
        let x = rival.smooth(&mut graph, self.rhs, None, Sweep::Forward);
        let x = graph.readback(x);
        let mut program = self.gpu.compile(&graph)?;
        Ok(relative_error(&widen(self.gpu.run(&mut program)?.get(x)?), &self.problem.exact))
    }
}
