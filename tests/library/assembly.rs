//! New values for a sparse matrix, and Poisson's equation on a grid.

use passflow::glam::{IVec3, Mat3, UVec3, Vec3, Vec4};
use passflow::linear::{Assembly, GridPoisson, LinearMethod, LinearSolver, SparseMatrix, Stop};
use passflow::{Graph, Result};

use crate::{assert_near, devices, evaluate};

/// A chain of springs from a wall, element by element.
fn chain(stiffnesses: impl Iterator<Item = f32>) -> Vec<(u32, u32, f32)> {
    let spring = |(at, k): (u32, f32)| match at.checked_sub(1) {
        None => vec![(0, 0, k)],
        Some(before) => vec![(before, before, k), (at, at, k), (before, at, -k), (at, before, -k)],
    };
    (0..).zip(stiffnesses).flat_map(spring).collect()
}

#[test]
fn one_program_solves_with_new_values_from_the_host_or_the_device() -> Result<()> {
    const SIZE: usize = 200;
    let (mut gpu, first) = (devices::open()?, chain([1.0; SIZE].into_iter()));
    let matrix = SparseMatrix::<f32>::from_triplets(&mut gpu, SIZE, &first)?;
    let points = Vec::from_iter((0..SIZE).map(|it| Vec3::X * it as f32));
    let solver = LinearSolver::new(
        &mut gpu,
        &matrix,
        &points,
        LinearMethod::MultigridCg,
        &Default::default(),
    )?;
    let pull = gpu.upload("pull", &Vec::from_iter((1..=SIZE).map(|it| f32::from(it == SIZE))));
    let mut graph = Graph::new();
    solver.refresh(&mut graph);
    let x = solver.solve(&mut graph, pull, Stop::at(1e-5, 200)).x;
    let (x, mut program) = (graph.readback(x), gpu.compile(&graph)?);

    let assembly =
        Assembly::new(&mut gpu, &matrix, &Vec::from_iter(first.iter().map(|it| (it.0, it.1))))?;
    for (growth, is_on_device) in [(0.0, false), (0.01, false), (0.3, true)] {
        let stiffnesses = (0..SIZE).map(|it| 2.0 + growth * it as f32);
        let terms = chain(stiffnesses.clone());
        if is_on_device {
            let mut graph = Graph::new();
            assembly.assemble(
                &mut graph,
                gpu.upload("terms", &Vec::from_iter(terms.iter().map(|it| it.2))),
            );
            gpu.run_once(&graph)?;
        } else {
            matrix.set_triplets(&mut gpu, &terms)?;
        }
        assert_near(
            gpu.run(&mut program)?.get(x)?[SIZE - 1],
            stiffnesses.map(f32::recip).sum::<f32>(),
            1e-3,
        );
    }
    let error = matrix.set_triplets(&mut gpu, &[(0, 2, 1.0)]).unwrap_err();
    assert!(
        error.to_string().contains("no entry at (0, 2)")
            && Assembly::new(&mut gpu, &matrix, &[(200, 0)]).is_err()
    );
    Ok(())
}

#[test]
fn blocks_are_replaced_and_assembled_column_by_column() -> Result<()> {
    let mut gpu = devices::open()?;
    let matrix = SparseMatrix::from_blocks(
        &mut gpu,
        2,
        &[(0, 0, Mat3::IDENTITY), (0, 1, Mat3::IDENTITY), (1, 1, Mat3::IDENTITY)],
    )?;
    let (block, x) = (
        Mat3::from_cols_array(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]),
        gpu.upload("x", &[Vec4::X, Vec4::Y]),
    );
    matrix.set_blocks(&mut gpu, &[(0, 1, block)])?;
    assert_eq!(
        evaluate(&mut gpu, |g| matrix.multiply(g, x))?,
        [block.y_axis.extend(0.0), Vec4::ZERO]
    );
    let (assembly, terms) = (
        Assembly::new(&mut gpu, &matrix, &[(0, 0); 2])?,
        gpu.upload("terms", &block.to_cols_array().repeat(2)),
    );
    let product = evaluate(&mut gpu, |g| {
        assembly.assemble(g, terms);
        matrix.multiply(g, x)
    })?;
    assert_eq!(product, [2.0 * block.x_axis.extend(0.0), Vec4::ZERO]);
    Ok(())
}

#[test]
fn a_grids_multigrid_solves_a_users_equation_in_few_iterations() -> Result<()> {
    let mut gpu = devices::open()?;
    for (size, is_held) in
        [(IVec3::new(37, 20, 29), true), (IVec3::new(16, 9, 1), true), (IVec3::splat(24), false)]
    {
        let cells = Vec::from_iter(
            (0..size.element_product())
                .map(|it| IVec3::new(it, it / size.x, it / (size.x * size.y)) % size),
        );
        // A ball is left out, and the weights jump tenfold across the middle.
        let is_in = |at: IVec3| {
            at.cmpge(IVec3::ZERO).all()
                && at.cmplt(size).all()
                && at.distance_squared(IVec3::splat(8)) > 9
        };
        let weight = |a: IVec3, b: IVec3| {
            f32::from(is_in(a) && is_in(b)) * if a.x + b.x > size.x { 10.0 } else { 1.0 }
        };
        let ground = |at: IVec3| f32::from(is_held && at.y == 0);
        let exact =
            |at: IVec3| f32::from(is_in(at)) * (at.as_vec3().dot(Vec3::new(0.2, 0.3, 0.1))).sin();
        let rhs = |&at: &IVec3| {
            let sides = IVec3::AXES.into_iter().flat_map(|it| [at - it, at + it]);
            ground(at) * exact(at)
                + sides.map(|it| weight(at, it) * (exact(at) - exact(it))).sum::<f32>()
        };
        let weights =
            |&at: &IVec3| Vec3::from(IVec3::AXES.map(|it| weight(at, at - it))).extend(ground(at));
        let weights = gpu.upload("weights", &Vec::from_iter(cells.iter().map(weights)));
        let rhs = gpu.upload("rhs", &Vec::from_iter(cells.iter().map(rhs)));
        let mut graph = Graph::new();
        let solution = GridPoisson::new(&mut graph, size.as_uvec3(), weights).solve(
            &mut graph,
            rhs,
            Stop::at_residual(1e-5, 100),
        );
        let (x, mut program) = (graph.readback(solution.x), gpu.compile(&graph)?);
        let frame = gpu.run(&mut program)?;
        let (x, iterations) = (frame.get(x)?, frame.outcome(solution.iterations)?.iterations);
        let shift = if is_held { 0.0 } else { x[0] };
        let errors = cells
            .iter()
            .zip(x)
            .map(|(&at, x)| (x - exact(at) - shift * f32::from(is_in(at))).abs());
        let error = errors.fold(0.0, f32::max);
        assert!(error < 1e-3 && iterations < 16, "{size}: {error} after {iterations}");
    }
    let (mut graph, weights) = (Graph::new(), gpu.zeroed("weights", 7));
    GridPoisson::new(&mut graph, UVec3::splat(2), weights);
    assert!(gpu.compile(&graph).unwrap_err().to_string().contains("one for each"));
    Ok(())
}
