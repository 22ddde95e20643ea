//! Multigrid against block Jacobi, on the matrix of a sheet in the middle of its swing.

#[path = "../tests/library/cloth_rig.rs"]
mod cloth_rig;
mod common;
#[path = "../tests/library/devices.rs"]
mod devices;
#[path = "../tests/reference/mod.rs"]
mod reference;
#[path = "../tests/library/rig.rs"]
mod rig;

use passflow::cloth::ClothSettings;
use passflow::glam::Vec4;
use passflow::linear::{LinearMethod, LinearSolver, Stop};
use passflow::{Gpu, Graph, Program, Readback, Result};

use self::cloth_rig::{ClothRig, hung_sheet};
use self::common::least;
use self::reference::{relative_error, widen};

const ERROR: f64 = 1e-3;

fn main() -> Result<()> {
    let mut criterion = common::criterion();
    let (mesh, settings) = hung_sheet(128, ClothSettings::default())?;
    let mut rig = ClothRig::new(&mesh, &settings, 60.0, rig::GRAVITY, &[])?;
    for (frames, moment) in [(15, "at 0.25 s"), (15, "at 0.5 s"), (30, "at 1 s")] {
        rig.run(frames)?;
        let mut weights: Vec<_> = rig.masses()?.iter().map(|&it| Vec4::NEG_Y * it as f32).collect();
        settings.pins.iter().for_each(|pin| weights[pin[0] as usize] = Vec4::ZERO);
        let ClothRig { gpu, cloth, .. } = &mut rig;
        let rhs = gpu.upload("weights", &weights);
        let matrix = cloth.linear_solver().expect("the step is implicit").matrix();

        let (mut seconds, mut exact) = (Vec::new(), None);
        for method in [LinearMethod::MultigridCg, LinearMethod::JacobiCg] {
            let solver =
                LinearSolver::new(gpu, matrix, mesh.vertices(), method, &Default::default())?;
            let compile = |gpu: &mut Gpu, stop| -> Result<(Program, Readback<Vec4>)> {
                let mut graph = Graph::new();
                solver.refresh(&mut graph);
                let x = solver.solve(&mut graph, rhs, stop).x;
                let x = graph.readback(x);
                Ok((gpu.compile(&graph)?, x))
            };
            let mut solve = |stop| -> Result<_> {
                let (mut program, x) = compile(gpu, stop)?;
                Ok(widen(gpu.run(&mut program)?.get(x)?))
            };
            // Block Jacobi comes to the same answer, or the search below would fail.
            let exact = match &exact {
                Some(exact) => exact,
                None => exact.insert(solve(Stop::at(1e-7, 500))?),
            };
            let iterations =
                least(|count| Ok(relative_error(&solve(Stop::after(count))?, exact) < ERROR))?;
            let (mut program, _) = compile(gpu, Stop::after(iterations))?;
            let name = format!("{method:?}, {iterations} iterations");
            seconds.push(common::median(&mut criterion, moment, &name, || {
                gpu.run(&mut program).map(drop)
            }));
        }
        println!(
            "{moment}, on {}, multigrid CG is {:.1} times sooner\n",
            gpu.info().name,
            seconds[1] / seconds[0]
        );
    }
    Ok(())
}
