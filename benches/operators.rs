//! Each general operator on a million elements, against a copy of as many words.

mod common;

use passflow::glam::Vec4;
use passflow::linear::SparseMatrix;
use passflow::{Buffer, Element, Gpu, Graph, Kernel, Result, ops};

const LEN: usize = 1 << 20;

type Append<'a> = &'a dyn Fn(&mut Graph);

fn main() -> Result<()> {
    let (mut criterion, mut gpu) = (common::criterion(), Gpu::open()?);
    let mut random = fastrand::Rng::with_seed(1);
    let x = gpu.upload("x", &many(|| random.f32()));
    let keys = gpu.upload("keys", &many(|| random.u32(..)));
    let flags = gpu.upload("flags", &many(|| random.u32(..2)));
    let points = gpu.upload("points", &many(|| Vec4::ZERO.map(|_| random.f32())));
    let (y, words) = (gpu.zeroed::<f32>("y", LEN), gpu.zeroed::<u32>("words", LEN));
    let matrix = SparseMatrix::<f32>::from_triplets(&mut gpu, LEN, &Vec::from_iter(band()))?;

    let operators: [(&str, Append); 10] = [
        ("copy", &|g| ops::copy(g, x, y)),
        ("axpy", &|g| ops::axpy(g, 0.0, x, y)),
        ("sum", &|g| keep(g, y, |g| ops::sum(g, x))),
        ("dot", &|g| keep(g, y, |g| ops::dot(g, x, x))),
        ("max_abs", &|g| keep(g, y, |g| ops::max_abs(g, x))),
        ("scan", &|g| keep(g, words, |g| ops::scan(g, flags).before)),
        ("compact", &|g| keep(g, words, |g| ops::compact(g, flags).indices)),
        ("sort", &|g| keep(g, words, |g| ops::sort(g, keys, flags, 32).1)),
        ("neighbour grid", &|g| search(g, points, words)),
        ("sparse product", &|g| keep(g, y, |g| matrix.multiply(g, x))),
    ];
    let mut copy_time = None;
    for (name, append) in operators {
        let mut graph = Graph::new();
        append(&mut graph);
        let mut program = gpu.compile(&graph)?;
        let time =
            common::median(&mut criterion, "operators", name, || gpu.run(&mut program).map(drop));
        let (copies, dispatches) =
            (time / *copy_time.get_or_insert(time), program.issued().dispatches);
        println!("{name} on {}: {copies:.1} copies, in {dispatches} dispatches\n", gpu.info().name);
    }
    Ok(())
}

fn many<T>(make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(LEN).collect()
}

/// Seven entries a row.
fn band() -> impl Iterator<Item = (u32, u32, f32)> {
    let len = LEN as u32;
    (0..len).flat_map(move |row| {
        (row.saturating_sub(3)..len.min(row + 4)).map(move |column| (row, column, 1.0))
    })
}

/// Gives the result a use, so that it is not culled: a long one is copied, and a short one read.
fn keep<T: Element>(g: &mut Graph, to: Buffer<T>, operator: impl Fn(&mut Graph) -> Buffer<T>) {
    match operator(g) {
        result if result.len() == to.len() => ops::copy(g, result, to),
        result => _ = g.readback(result),
    }
}

/// Builds a grid, and counts each point's neighbours, of which there are about four.
fn search(g: &mut Graph, points: Buffer<Vec4>, counts: Buffer<u32>) {
    let grid = ops::NeighbourGrid::build(g, points, 0.01);
    let count = Kernel::glsl("count", include_str!("common/count_neighbours.comp"));
    grid.bind(g.pass(&count)).read("points", points).write("counts", counts).over(LEN);
}
