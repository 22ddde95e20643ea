//! The standard linear problem: one implicit step of a body that hangs by its top.

use passflow::glam::{DVec3, Vec3, Vec4};
use passflow::linear::{LinearSolver, Stop};
use passflow::mesh::TetMesh;
use passflow::{Gpu, Graph, Program, Readback, Result};

use super::elasticity::{Matrix, lame, masses};
use super::{narrow, relative_error, widen};

pub const STEP: f64 = 1.0 / 30.0;

/// `mesh` scaled to 1 m tall, with its lowest point at y = 0.
pub fn one_metre_tall(mesh: &TetMesh) -> Result<TetMesh> {
    let (min, max) = mesh.bounds();
    mesh.mapped(|vertex| (vertex - Vec3::Y * min.y) / (max.y - min.y))
}

/// The vertices in the top twentieth of its height.
pub fn top(mesh: &TetMesh) -> Vec<u32> {
    let (min, max) = mesh.bounds();
    let vertices = (0..).zip(mesh.vertices());
    vertices
        .filter(|(_, vertex)| vertex.y > max.y - 0.05 * (max.y - min.y))
        .map(|(index, _)| index)
        .collect()
}

pub struct Hanging {
    pub matrix: Matrix,
    pub weight: Vec<DVec3>,
    pub exact: Vec<DVec3>,
}

impl Hanging {
    pub fn new(mesh: &TetMesh, young: f64, poisson: f64) -> Self {
        Self::with(mesh, Matrix::linear_elastic(mesh, &top(mesh), STEP, lame(young, poisson)))
    }

    pub fn with(mesh: &TetMesh, matrix: Matrix) -> Self {
        let mut weight: Vec<_> =
            masses(mesh).into_iter().map(|mass| DVec3::NEG_Y * 9.81 * mass).collect();
        top(mesh).into_iter().for_each(|vertex| weight[vertex as usize] = DVec3::ZERO);
        Self { exact: matrix.solve(&weight), matrix, weight }
    }

    /// A program that refreshes `solver` and then solves.
    pub fn program(
        &self,
        gpu: &mut Gpu,
        solver: &LinearSolver<Vec4>,
        stop: Stop,
    ) -> Result<(Program, Readback<Vec4>)> {
        let rhs = gpu.upload("weight", &narrow(&self.weight));
        let mut graph = Graph::new();
        solver.refresh(&mut graph);
        let solution = solver.solve(&mut graph, rhs, stop);
        let x = graph.readback(solution.x);
        Ok((gpu.compile(&graph)?, x))
    }

    pub fn error(&self, gpu: &mut Gpu, solver: &LinearSolver<Vec4>, stop: Stop) -> Result<f64> {
        let (mut program, x) = self.program(gpu, solver, stop)?;
        Ok(relative_error(&widen(gpu.run(&mut program)?.get(x)?), &self.exact))
    }

    /// The fewest iterations, up to `most`, that leave less than `error`.
    pub fn iterations_to(
        &self,
        gpu: &mut Gpu,
        solver: &LinearSolver<Vec4>,
        error: f64,
        most: usize,
    ) -> Result<usize> {
        let reached = self.error(gpu, solver, Stop::after(most))?;
        assert!(reached < error, "{reached:.1e} is left after {most} iterations");
        let (mut too_few, mut enough) = (0, most);
        while enough - too_few > 1 {
            let middle = usize::midpoint(too_few, enough);
            if self.error(gpu, solver, Stop::after(middle))? < error {
                enough = middle;
            } else {
                too_few = middle;
            }
        }
        Ok(enough)
    }
}
