//! How the time to compile and record a graph grows with its passes, once its kernels are cached.

mod common;

use passflow::{Buffer, Gpu, Graph, Result, ops};

const LEN: usize = 1024;

/// Appends about so many passes, which end in the buffer.
type Shape = fn(&mut Graph, usize, Buffer<f32>);

fn main() -> Result<()> {
    let (mut criterion, mut gpu) = (common::criterion(), Gpu::open()?);
    let total = gpu.zeroed("total", LEN);
    for (name, shape) in [("chain", chain as Shape), ("fan", fan), ("tangle", tangle)] {
        let [few, many] = [1000, 10_000].map(|passes| {
            let mut graph = Graph::new();
            shape(&mut graph, passes, total);
            let case = format!("{passes} passes");
            common::median(&mut criterion, name, &case, || gpu.compile(&graph).map(drop))
        });
        println!("{name}: ten times the passes take {:.1} times as long\n", many / few);
    }
    Ok(())
}

/// Each pass waits for the last.
fn chain(g: &mut Graph, passes: usize, total: Buffer<f32>) {
    let zeros = ops::zeros(g, "zeros", LEN);
    (0..passes).for_each(|_| ops::axpy(g, 1.0, zeros, total));
}

/// Half of the passes are independent, and all their transients are alive at once.
fn fan(g: &mut Graph, passes: usize, total: Buffer<f32>) {
    let terms: Vec<_> = (0..passes / 2).map(|_| copy(g, total)).collect();
    terms.into_iter().for_each(|term| ops::axpy(g, 1.0, term, total));
}

/// Each transient is made from two recent ones, chosen at random.
fn tangle(g: &mut Graph, passes: usize, total: Buffer<f32>) {
    let (mut random, mut made) = (fastrand::Rng::with_seed(1), vec![total]);
    for _ in 0..passes / 3 {
        let [first, second] =
            [(); 2].map(|()| made[random.usize(made.len().saturating_sub(50)..made.len())]);
        let sum = copy(g, first);
        ops::axpy(g, 1.0, second, sum);
        ops::axpy(g, 1.0, sum, total);
        made.push(sum);
    }
}

fn copy(g: &mut Graph, from: Buffer<f32>) -> Buffer<f32> {
    let to = g.transient("copy", LEN);
    ops::copy(g, from, to);
    to
}
