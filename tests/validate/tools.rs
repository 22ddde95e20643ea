//! The operators on a real matrix, and the profiler against the host's clock.

use passflow::glam::DVec3;
use passflow::linear::{LinearMethod, LinearSolver, SparseMatrix, Stop};
use passflow::scene::{Scene, World};
use passflow::{CompileOptions, Gpu, Graph, Result, Timing};

use crate::reference::elasticity::Matrix;
use crate::reference::relative_error;

#[test]
#[ignore = "long"]
fn cg_solves_an_ill_conditioned_power_network() -> Result<()> {
    let text = std::fs::read_to_string(crate::real_file("1138_bus.mtx")).unwrap();
    let mut entries = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('%')).skip(1) {
        let numbers: Vec<f64> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let (row, column) = (numbers[0] as u32 - 1, numbers[1] as u32 - 1);
        entries.push((row, column, numbers[2]));
        entries.extend((row != column).then_some((column, row, numbers[2])));
    }
    let exact = Matrix::from_triplets(1138, &entries).solve(&[DVec3::X; 1138]);

    let mut gpu = Gpu::open()?;
    let matrix = SparseMatrix::from_triplets(&mut gpu, 1138, &entries)?;
    let solver =
        LinearSolver::new(&mut gpu, &matrix, &[], LinearMethod::JacobiCg, &Default::default())?;
    let mut graph = Graph::new();
    solver.refresh(&mut graph);
    let solution =
        solver.solve(&mut graph, gpu.upload("ones", &[1.0_f32; 1138]), Stop::at(1e-4, 5000));
    let x = graph.readback(solution.x);
    let mut program = gpu.compile(&graph)?;
    let frame = gpu.run(&mut program)?;
    let x: Vec<_> = frame.get(x)?.iter().map(|&x| DVec3::X * f64::from(x)).collect();
    let (error, iterations) =
        (relative_error(&x, &exact), frame.outcome(solution.iterations)?.iterations);
    println!("1138_bus: an error of {error:.1e} after {iterations} iterations");
    assert!(error < 1e-3);
    Ok(())
}

#[test]
#[ignore = "long"]
fn the_passes_times_add_up_to_the_frames() -> Result<()> {
    let scene = Scene::built_in("cantilever", &["soft_body.beam.resolution=70"])?;
    for timing in [Timing::Passes, Timing::Batches] {
        let mut gpu = Gpu::open()?;
        let mut world =
            World::with_options(&mut gpu, &scene, CompileOptions::default().profile(timing))?;
        let start = std::time::Instant::now();
        (0..5).try_for_each(|_| world.step(&mut gpu))?;
        let wall_ms = start.elapsed().as_secs_f64() * 1e3;
        let passes: f64 =
            world.program().profile().unwrap().passes().iter().map(|it| it.total_ms).sum();
        println!(
            "{timing:?} add up to {:.3} of frames of {:.0} ms",
            passes / wall_ms,
            wall_ms / 5.0
        );
        assert!((passes / wall_ms - 1.0).abs() < 0.1);
    }
    Ok(())
}
