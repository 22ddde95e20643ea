//! What the compiler makes of small graphs, as flat lists of commands.

use passflow_core::Result;
use passflow_graph::Graph;
use passflow_graph::plan::{Accesses, Command, Stages};
use passflow_vk::{Gpu, Program};

use crate::{each, increment, successor};

/// The passes in order, with `|` for each barrier.
fn listing(program: &Program) -> String {
    let plan = program.plan();
    let name = |command: &Command| match command {
        Command::Barrier(_) => "|",
        Command::Work { path, .. } => &plan.paths[*path],
    };
    plan.segments.iter().flatten().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn independent_passes_share_a_batch_and_unused_ones_are_dropped() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let [a, b, c] = ["a", "b", "c"].map(|name| gpu.zeroed::<u32>(name, 8));
    let mut graph = Graph::new();
    let unused = graph.transient::<u32>("unused", 8);
    graph.pass(&increment()).named("a1").update("x", a).over(8);
    graph.pass(&successor()).named("dead").read("x", a).write("y", unused).over(8);
    graph.pass(&successor()).named("a_to_c").read("x", a).write("y", c).over(8);
    graph.pass(&increment()).named("b1").update("x", b).over(8);
    graph.pass(&increment()).named("a2").update("x", a).over(8);
    assert_eq!(listing(&gpu.compile(&graph)?), "| a1 b1 | a_to_c | a2");
    Ok(())
}

#[test]
fn accumulating_passes_run_together() -> Result<()> {
    let add = each("add", "buffer X { uint x[]; };", "atomicAdd(x[0], 1);");
    let mut gpu = Gpu::open()?;
    let x = gpu.zeroed::<u32>("x", 1);
    let mut graph = Graph::new();
    graph.repeat("r", 2, |g| g.pass(&add).accumulate("x", x).over(100));
    graph.readback(x);
    assert_eq!(listing(&gpu.compile(&graph)?), "| r/add r/add | readback |");
    Ok(())
}

#[test]
fn passes_that_keep_to_separate_elements_run_together() -> Result<()> {
    let blocks = "writeonly buffer X { uint x[]; }; layout(push_constant) uniform C { uint first; uint value; };";
    let (set, mut gpu) = (each("set", blocks, "x[first + i] = value;"), Gpu::open()?);
    let (x, mut graph) = (gpu.zeroed::<u32>("x", 6), Graph::new());
    // The third overlaps only the second, and the fourth only the first.
    for (value, elements) in (1_u32..).zip([0..2, 2..5, 4..6, 1..2]) {
        (graph.pass(&set).write_within("x", x, elements.clone()))
            .constant("first", elements.start as u32)
            .constant("value", value)
            .over(elements.len());
    }
    let mut program = gpu.compile(&graph)?;
    assert_eq!(listing(&program), "| set set | set set");
    program.check_hazards()?;
    gpu.run(&mut program)?;
    assert_eq!(gpu.read(x)?, [1, 4, 2, 2, 3, 3]);
    Ok(())
}

#[test]
fn a_barrier_holds_only_what_its_conflicts_need() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let [a, b] = ["a", "b"].map(|name| gpu.zeroed::<u32>(name, 8));
    let mut graph = Graph::new();
    graph.pass(&increment()).update("x", a).over(8);
    graph.pass(&successor()).read("x", a).write("y", b).over(8);
    let program = gpu.compile(&graph)?;
    let Command::Barrier(barrier) = &program.plan().segments[0][2] else { panic!("no barrier") };
    assert_eq!((barrier.before.stages, barrier.after.stages), (Stages::COMPUTE, Stages::COMPUTE));
    assert_eq!(barrier.before.accesses, Accesses::SHADER_WRITE);
    assert_eq!(barrier.after.accesses, Accesses::SHADER_READ);
    Ok(())
}

#[test]
fn an_even_number_of_swaps_moves_nothing() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let x = gpu.zeroed::<u32>("x", 8);
    for (count, expected) in [(2, "| r/s | r/s"), (3, "| r/s | r/s | r/s | unswap")] {
        let mut graph = Graph::new();
        graph.repeat("r", count, |g| {
            let next = g.transient::<u32>("next", 8);
            g.pass(&successor()).named("s").read("x", x).write("y", next).over(8);
            g.swap(x, next);
        });
        assert_eq!(listing(&gpu.compile(&graph)?), expected);
    }
    Ok(())
}

#[test]
fn transients_share_memory_even_when_their_producers_could_all_run_first() -> Result<()> {
    const LEN: usize = 1 << 16;
    let fill = each("fill", "writeonly buffer Y { uint y[]; };", "y[i] = i;");
    let add =
        each("add", "buffer X { uint x[]; }; readonly buffer Y { uint y[]; };", "x[i] += y[i];");
    let mut gpu = Gpu::open()?;
    let x = gpu.zeroed::<u32>("x", LEN);
    let mut graph = Graph::new();
    graph.repeat("r", 20, |g| {
        let scratch = g.transient::<u32>("scratch", LEN);
        g.pass(&fill).write("y", scratch).over(LEN);
        g.pass(&add).update("x", x).read("y", scratch).over(LEN);
    });
    let mut program = gpu.compile(&graph)?;
    assert_eq!(program.plan().arenas, [2 * 4 * LEN as u64]);
    gpu.run(&mut program)?;
    assert_eq!(gpu.read(x)?[LEN - 1], 20 * (LEN as u32 - 1));
    Ok(())
}
