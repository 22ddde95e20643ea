//! Solves −∇²u = f on the unit square, with a V-cycle written from the public operators.

use std::f32::consts::PI;

use passflow::glam::Vec3;
use passflow::linear::{
    GaussSeidel, Multigrid, Smoother, SparseMatrix, Stop, Sweep, Transfer, conjugate_gradients,
};
use passflow::{Buffer, Gpu, Graph, Result};

const SIDE: u32 = 127;

struct Level<'a> {
    matrix: &'a SparseMatrix<f32>,
    smoother: GaussSeidel<f32>,
    transfer: Option<&'a Transfer<f32>>,
}

fn v_cycle(g: &mut Graph, levels: &[Level], rhs: Buffer<f32>) -> Buffer<f32> {
    let Level { matrix, smoother, transfer } = &levels[0];
    let x = smoother.smooth(g, rhs, None, Sweep::Forward);
    if let Some(transfer) = transfer {
        let residual = matrix.residual(g, rhs, x);
        let coarse_rhs = transfer.restrict(g, residual);
        let correction = v_cycle(g, &levels[1..], coarse_rhs);
        transfer.prolong(g, correction, x);
    }
    smoother.smooth(g, rhs, Some(x), Sweep::Backward)
}

fn main() -> Result<()> {
    let spacing = 1.0 / (SIDE + 1) as f32;
    let (mut points, mut entries) = (Vec::new(), Vec::new());
    for (i, x, y) in (0..SIDE * SIDE).map(|i| (i, i % SIDE, i / SIDE)) {
        points.push(Vec3::new((x + 1) as f32, (y + 1) as f32, 0.0) * spacing);
        entries.push((i, i, 4.0));
        for j in [(x > 0).then(|| i - 1), (y > 0).then(|| i - SIDE)].into_iter().flatten() {
            entries.extend([(i, j, -1.0), (j, i, -1.0)]);
        }
    }
    let exact: Vec<f32> =
        points.iter().map(|p| (PI * p.x).sin() * (2.0 * PI * p.y).sin()).collect();
    let source: Vec<f32> = exact.iter().map(|u| 5.0 * (PI * spacing).powi(2) * u).collect();

    let mut gpu = Gpu::open()?;
    let matrix = SparseMatrix::from_triplets(&mut gpu, points.len(), &entries)?;
    let hierarchy = Multigrid::new(&mut gpu, &matrix, &points, &Default::default())?;
    let level = |(index, matrix)| {
        let smoother = GaussSeidel::new(&mut gpu, matrix, 1 + 2 * index);
        Level { matrix, smoother, transfer: hierarchy.transfer(index) }
    };
    let levels: Vec<Level> = hierarchy.matrices().enumerate().map(level).collect();

    let mut graph = Graph::new();
    for level in &levels {
        level.transfer.iter().for_each(|transfer| transfer.coarsen(&mut graph));
        level.smoother.refresh(&mut graph);
    }
    let solution = conjugate_gradients(
        &mut graph,
        gpu.upload("source", &source),
        Stop::at(1e-5, 100),
        |g, x| matrix.multiply(g, x),
        |g, residual| v_cycle(g, &levels, residual),
    );
    let u = graph.readback(solution.x);

    let mut program = gpu.compile(&graph)?;
    let frame = gpu.run(&mut program)?;
    let error =
        frame.get(u)?.iter().zip(exact).map(|(u, exact)| (u - exact).abs()).fold(0.0, f32::max);
    let iterations = frame.outcome(solution.iterations)?.iterations;
    println!("{iterations} iterations, within {error:.1e} of the closed form");
    assert!(iterations < 20 && error < 1e-3);
    Ok(())
}
