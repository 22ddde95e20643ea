//! Sparse matrices, multigrid and the iterations against f64.

use passflow::glam::{DVec3, Mat3, Vec3, Vec4};
use passflow::linear::{
    Cycle, LinearMethod, LinearSolver, Multigrid, MultigridSettings, NodeKind, Schwarz, Smoother,
    Smoothing, SparseMatrix, Stop, Sweep, conjugate_gradients,
};
use passflow::mesh::{Shape, TetMesh};
use passflow::{Buffer, Ending, Gpu, Graph, Result, ops};

use crate::reference::hanging::Hanging;
use crate::reference::{dot, narrow, relative_error, widen};
use crate::{assert_near, devices, evaluate};

fn column(resolution: usize) -> Result<(TetMesh, Hanging)> {
    let upright = TetMesh::from_shape(Shape::Box(Vec3::new(0.3, 1.0, 0.3)), resolution)?;
    let mesh = upright.mapped(|vertex| vertex + Vec3::X * 0.4 * vertex.y)?;
    let problem = Hanging::new(&mesh, 1e6, 0.4);
    Ok((mesh, problem))
}

fn noise(gpu: &mut Gpu, len: usize, seed: u64) -> (Vec<DVec3>, Buffer<Vec4>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let values: Vec<_> =
        (0..len).map(|_| Vec3::from_array([(); 3].map(|()| rng.f32() - 0.5)).as_dvec3()).collect();
    let buffer = gpu.upload("noise", &narrow(&values));
    (values, buffer)
}

#[test]
fn every_method_reaches_the_f64_solution() -> Result<()> {
    use LinearMethod::*;
    let (mut gpu, (mesh, problem)) = (devices::open()?, column(8)?);
    let matrix = problem.matrix.upload(&mut gpu)?;
    let settings = MultigridSettings::default();
    for method in [MultigridCg, Multigrid, JacobiCg, Jacobi, Chebyshev, GaussSeidel] {
        let solver = LinearSolver::new(&mut gpu, &matrix, mesh.vertices(), method, &settings)?;
        let (program, _) = problem.program(&mut gpu, &solver, Stop::after(20))?;
        program.check_hazards()?;
        let error = problem.error(&mut gpu, &solver, Stop::at(1e-4, 5000))?;
        assert!(error < 1e-3, "{method:?}: {error}");
        if method == Multigrid {
            let error = problem.error(&mut gpu, &solver, Stop::at_residual(1e-3, 5000))?;
            assert!(error < 1e-3, "by its residual: {error}");
        }
    }
    Ok(())
}

#[test]
fn every_kind_of_cycle_is_symmetric_and_converges() -> Result<()> {
    let (mut gpu, (mesh, problem)) = (devices::open()?, column(21)?);
    let matrix = problem.matrix.upload(&mut gpu)?;
    let ((xs, x), (ys, y)) = (noise(&mut gpu, matrix.size(), 1), noise(&mut gpu, matrix.size(), 2));
    let default = MultigridSettings::default;
    for (settings, most) in [
        (default(), 16),
        (default().cycle(Cycle::W).levels(vec![60, 20, 6, 2]), 16),
        (
            default().smoothing(Smoothing::Chebyshev).sweeps(3).coarse_smoothing(Smoothing::Jacobi),
            16,
        ),
        (default().smoothing(Smoothing::Jacobi).coarse_smoothing(Smoothing::GaussSeidel), 30),
        (default().smoothing(Smoothing::GaussSeidel).coarse_smoothing(Smoothing::Chebyshev), 16),
        (default().sweeps(2).coarse_sweeps(2), 12),
        (default().node_kind(NodeKind::Positional), 60),
    ] {
        let method = LinearMethod::MultigridCg;
        let solver = LinearSolver::new(&mut gpu, &matrix, mesh.vertices(), method, &settings)?;
        let error = problem.error(&mut gpu, &solver, Stop::after(most))?;
        assert!(error < 1e-4, "{settings:?}: {error}");
        let mut cycled =
            |rhs| evaluate(&mut gpu, |g| solver.approximate(g, rhs)).map(|z| widen(&z));
        assert_near(dot(&ys, &cycled(x)?), dot(&xs, &cycled(y)?), 1e-3);
    }
    Ok(())
}

#[test]
fn each_coarse_matrix_is_restriction_of_the_fine_one_of_prolongation() -> Result<()> {
    let (mut gpu, (mesh, problem)) = (devices::open()?, column(14)?);
    let matrix = problem.matrix.upload(&mut gpu)?;
    let (xs, x) = noise(&mut gpu, matrix.size(), 3);
    let product = evaluate(&mut gpu, |g| matrix.multiply(g, x))?;
    assert!(relative_error(&widen(&product), &problem.matrix.multiply(&xs)) < 1e-6);

    let settings = MultigridSettings::default().levels(vec![40, 5]);
    let multigrid = Multigrid::new(&mut gpu, &matrix, mesh.vertices(), &settings)?;
    let matrices: Vec<_> = multigrid.matrices().collect();
    assert_eq!(matrices.iter().map(|it| it.size()).collect::<Vec<_>>(), [matrix.size(), 160, 20]);
    for level in 0..2 {
        let (fine, coarse) = (matrices[level], matrices[level + 1]);
        let (transfer, (_, x)) =
            (multigrid.transfer(level).unwrap(), noise(&mut gpu, coarse.size(), 4));
        let direct = evaluate(&mut gpu, |g| {
            multigrid.refresh(g);
            coarse.multiply(g, x)
        })?;
        let through_fine = evaluate(&mut gpu, |g| {
            let prolonged = g.transient("prolonged", fine.size());
            ops::zero(g, prolonged);
            transfer.prolong(g, x, prolonged);
            let product = fine.multiply(g, prolonged);
            transfer.restrict(g, product)
        })?;
        assert!(relative_error(&widen(&direct), &widen(&through_fine)) < 1e-5);
    }
    Ok(())
}

type Triplets = Vec<(u32, u32, f32)>;

/// The five-point Laplacian on `pieces` separate flat grids, tilted in space, and a smooth
/// solution for it.
fn poisson(side: u32, pieces: u32) -> (Vec<Vec3>, Triplets, Vec<f32>) {
    let place = |i: u32| (i % side, i / side % side);
    let (mut points, mut triplets, mut solution) = (Vec::new(), Vec::new(), Vec::new());
    for (i, (x, y)) in (0..side * side * pieces).map(|i| (i, place(i))) {
        points.push(Vec3::new(x as f32, y as f32, 0.5 * x as f32));
        solution.push((0.1 * x as f32).sin() + (0.05 * y as f32).cos());
        triplets.push((i, i, 4.0));
        for other in [(x > 0).then(|| i - 1), (y > 0).then(|| i - side)].into_iter().flatten() {
            triplets.extend([(i, other, -1.0), (other, i, -1.0)]);
        }
    }
    (points, triplets, solution)
}

#[test]
fn flat_clusters_and_many_separate_pieces_are_solved() -> Result<()> {
    let mut gpu = devices::open()?;
    for (side, pieces) in [(64, 1), (3, 200), (1, 100), (2, 1)] {
        let (points, triplets, exact) = poisson(side, pieces);
        let matrix = SparseMatrix::<f32>::from_triplets(&mut gpu, points.len(), &triplets)?;
        let (method, settings) = Default::default();
        let solver = LinearSolver::new(&mut gpu, &matrix, &points, method, &settings)?;
        let wanted = gpu.upload("exact", &exact);
        let x = evaluate(&mut gpu, |g| {
            solver.refresh(g);
            let rhs = matrix.multiply(g, wanted);
            solver.solve(g, rhs, Stop::after(12)).x
        })?;
        assert!(x.iter().zip(exact).all(|(x, exact)| (x - exact).abs() < 1e-3), "{side} {pieces}");
    }
    Ok(())
}

#[test]
fn block_products_and_cg_match_the_cpu_at_every_size() -> Result<()> {
    let mut gpu = devices::open()?;
    for len in crate::ops::SIZES {
        // Random links, and a diagonal strong enough to make the matrix definite.
        let mut rng = fastrand::Rng::with_seed(6);
        let mut blocks: Vec<_> =
            (0..len as u32).map(|row| (row, row, Mat3::IDENTITY * 6.0)).collect();
        for row in (1..len as u32).step_by(2) {
            let (column, block) =
                (rng.u32(..row), Mat3::from_cols_array(&[(); 9].map(|()| rng.f32() - 0.5)));
            blocks.extend([(row, column, block), (column, row, block.transpose())]);
        }
        let (matrix, (xs, x)) =
            (SparseMatrix::from_blocks(&mut gpu, len, &blocks)?, noise(&mut gpu, len, 7));
        let mut expected = vec![DVec3::ZERO; len];
        blocks
            .iter()
            .for_each(|&(i, j, block)| expected[i as usize] += block.as_dmat3() * xs[j as usize]);
        let is_near = |found: Vec<Vec4>, wanted: &[DVec3]| {
            found.len() == len
                && widen(&found).iter().zip(wanted).all(|(a, b)| a.abs_diff_eq(*b, 1e-3))
        };
        assert!(is_near(evaluate(&mut gpu, |g| matrix.multiply(g, x))?, &expected), "{len}");
        let rhs = gpu.upload("rhs", &narrow(&expected));
        let solve = |g: &mut Graph| {
            conjugate_gradients(g, rhs, Stop::at(1e-6, 50), |g, x| matrix.multiply(g, x), |_, r| r)
                .x
        };
        assert!(is_near(evaluate(&mut gpu, solve)?, &xs), "{len}");
    }
    Ok(())
}

#[test]
fn patches_converge_on_a_matrix_that_couples_them_all() -> Result<()> {
    let mut gpu = devices::open()?;
    let entry = |at: u32| (at / 200, at % 200, if at / 200 == at % 200 { 2.0 } else { 1.0 });
    let matrix =
        SparseMatrix::<f32>::from_triplets(&mut gpu, 200, &Vec::from_iter((0..40_000).map(entry)))?;
    let points = Vec::from_iter((0..200).map(|at| Vec3::X * at as f32));
    let (smoother, rhs) =
        (Schwarz::new(&mut gpu, &matrix, &points, 60)?, gpu.upload("rhs", &[201.0; 200]));
    let product = evaluate(&mut gpu, |g| {
        smoother.refresh(g);
        let x = smoother.smooth(g, rhs, None, Sweep::Forward);
        matrix.multiply(g, x)
    })?;
    product.into_iter().for_each(|row| assert_near(row, 201.0, 1e-2));
    Ok(())
}

#[test]
fn cg_ends_at_once_on_a_zero_rhs_and_reports_an_indefinite_matrix() -> Result<()> {
    let mut gpu = devices::open()?;
    let entries = [(0, 0, 1.0), (1, 1, 1.0), (0, 1, 3.0), (1, 0, 3.0)];
    let matrix = SparseMatrix::<f32>::from_triplets(&mut gpu, 2, &entries)?;
    let solver =
        LinearSolver::new(&mut gpu, &matrix, &[], LinearMethod::JacobiCg, &Default::default())?;
    for (rhs, ending) in [([0.0, 0.0], Ending::Converged), ([1.0, -1.0], Ending::NonFinite)] {
        let mut graph = Graph::new();
        solver.refresh(&mut graph);
        let solution = solver.solve(&mut graph, gpu.upload("rhs", &rhs), Stop::at(1e-3, 50));
        let mut program = gpu.compile(&graph)?;
        let outcome = gpu.run(&mut program)?.outcome(solution.iterations)?;
        assert_eq!((outcome.ending, outcome.iterations), (ending, 1));
    }
    Ok(())
}

#[test]
fn bad_matrices_and_hierarchies_are_refused() -> Result<()> {
    let mut gpu = devices::open()?;
    for (entry, expected) in [((0, 2, 1.0), "outside"), ((0, 0, f32::NAN), "not finite")] {
        let error = SparseMatrix::<f32>::from_triplets(&mut gpu, 2, &[entry]).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    let (points, triplets, _) = poisson(100, 1);
    let matrix = SparseMatrix::<f32>::from_triplets(&mut gpu, points.len(), &triplets)?;
    for (levels, expected) in
        [(vec![5, 9], "falling"), (vec![900], "coarser level"), (vec![1], "more nodes")]
    {
        let settings = MultigridSettings::default().levels(levels);
        let error = Multigrid::new(&mut gpu, &matrix, &points, &settings).err().unwrap();
        assert!(error.to_string().contains(expected), "{error}");
    }
    Ok(())
}
