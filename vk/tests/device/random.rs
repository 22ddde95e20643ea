//! Seeded random graphs: each must be free of hazards and agree with a plain interpreter.

use fastrand::Rng;
use passflow_core::{Buffer, Kernel, Result};
use passflow_graph::plan::Barrier;
use passflow_graph::{CompileOptions, Graph, Timing};
use passflow_vk::Gpu;

use crate::each;
use crate::hazards::{barriers, is_safe_with};

const LEN: usize = 70;
const PERSISTENT: usize = 3;

type Values = [u32; LEN];

/// Buffers are numbered as a stack: the persistent ones, then the transients in scope.
#[derive(Debug)]
enum Statement {
    Declare { from: usize },
    Mix { from: usize, to: usize },
    Update { from: usize, to: usize },
    UpdateSome { from: usize, to: usize },
    Accumulate { from: usize, to: usize },
    Swap(usize, usize),
    Repeat(usize, Vec<Statement>),
    When(usize, Vec<Statement>),
    Until(usize, usize, Vec<Statement>),
}

fn generate(rng: &mut Rng, mut buffers: usize, depth: usize) -> Vec<Statement> {
    let mut statement = |rng: &mut Rng| {
        let from = rng.usize(..buffers);
        let to = (from + rng.usize(1..buffers)) % buffers;
        match rng.usize(..if depth < 3 { 11 } else { 8 }) {
            0 | 1 => {
                buffers += 1;
                Statement::Declare { from }
            }
            2 => Statement::Mix { from, to },
            3 => Statement::Update { from, to },
            4 => Statement::UpdateSome { from, to },
            5 => Statement::Accumulate { from, to },
            6 | 7 => Statement::Swap(from, to),
            8 => Statement::Repeat(rng.usize(..4), generate(rng, buffers, depth + 1)),
            9 => Statement::When(from, generate(rng, buffers, depth + 1)),
            _ => Statement::Until(rng.usize(1..14), from, generate(rng, buffers, depth + 1)),
        }
    };
    (0..rng.usize(1..9 - 2 * depth)).map(|_| statement(rng)).collect()
}

fn scramble(value: u32) -> u32 {
    (value ^ (value >> 15)).wrapping_mul(2_654_435_761).wrapping_add(1)
}

fn pick(values: &Values, among: u32) -> u32 {
    (scramble(values[0]) >> 8) % among
}

fn interpret(statements: &[Statement], stack: &mut Vec<Values>) {
    let height = stack.len();
    let mixed = |from: &Values| std::array::from_fn(|i| scramble(from[(i + 1) % LEN]));
    let update = |stack: &mut Vec<Values>, from: usize, to: usize, count: usize| {
        (0..count).for_each(|i| stack[to][i] = scramble(stack[to][i]) ^ stack[from][i]);
    };
    for statement in statements {
        match *statement {
            Statement::Declare { from } => stack.push(mixed(&stack[from])),
            Statement::Mix { from, to } => stack[to] = mixed(&stack[from]),
            Statement::Update { from, to } => update(stack, from, to, LEN),
            Statement::UpdateSome { from, to } => {
                let count = pick(&stack[from], LEN as u32);
                update(stack, from, to, count as usize);
            }
            Statement::Accumulate { from, to } => {
                (0..LEN)
                    .for_each(|i| stack[to][i / 3] = stack[to][i / 3].wrapping_add(stack[from][i]));
            }
            Statement::Swap(a, b) => stack.swap(a, b),
            Statement::Repeat(count, ref body) => (0..count).for_each(|_| interpret(body, stack)),
            Statement::When(tested, ref body) if pick(&stack[tested], 3) != 0 => {
                interpret(body, stack)
            }
            Statement::When(..) => {}
            Statement::Until(cap, tested, ref body) => {
                for _ in 0..cap {
                    interpret(body, stack);
                    if pick(&stack[tested], 6) == 0 {
                        break;
                    }
                }
            }
        }
    }
    stack.truncate(height);
}

fn kernel(name: &'static str, qualifier: &str, body: &str) -> Kernel {
    let blocks = format!(
        "readonly buffer From {{ uint from[]; }}; {qualifier} buffer To {{ uint to[]; }};
        uint scramble(uint value) {{ return (value ^ (value >> 15)) * 2654435761u + 1; }}"
    );
    each(name, &blocks, body)
}

fn build(g: &mut Graph, statements: &[Statement], outer: &[Buffer<u32>]) {
    let mix = kernel("mix", "writeonly", "to[i] = scramble(from[(i + 1) % from.length()]);");
    let update = kernel("update", "", "to[i] = scramble(to[i]) ^ from[i];");
    let add = kernel("add", "", "atomicAdd(to[i / 3], from[i]);");
    let pick = |g: &mut Graph, from, among: usize| {
        let kernel = kernel("pick", "writeonly", "to[0] = (scramble(from[0]) >> 8) % AMONG;");
        let picked = g.transient::<u32>("picked", 1);
        let kernel = kernel.define("AMONG", among.to_string());
        g.pass(&kernel).read("from", from).write("to", picked).over(1);
        picked
    };
    let mut stack = outer.to_vec();
    for statement in statements {
        match *statement {
            Statement::Declare { from } => {
                let new = g.transient("scratch", LEN);
                g.pass(&mix).read("from", stack[from]).write("to", new).over(LEN);
                stack.push(new);
            }
            Statement::Mix { from, to } => {
                g.pass(&mix).read("from", stack[from]).write("to", stack[to]).over(LEN);
            }
            Statement::Update { from, to } => {
                g.pass(&update).read("from", stack[from]).update("to", stack[to]).over(LEN);
            }
            Statement::UpdateSome { from, to } => {
                let count = pick(g, stack[from], LEN);
                g.pass(&update)
                    .read("from", stack[from])
                    .update("to", stack[to])
                    .over_count(count, LEN);
            }
            Statement::Accumulate { from, to } => {
                g.pass(&add).read("from", stack[from]).accumulate("to", stack[to]).over(LEN);
            }
            Statement::Swap(a, b) => g.swap(stack[a], stack[b]),
            Statement::Repeat(count, ref body) => {
                g.repeat("repeat", count, |g| build(g, body, &stack))
            }
            Statement::When(tested, ref body) => {
                let condition = pick(g, stack[tested], 3).is_nonzero();
                g.when("when", condition, |g| build(g, body, &stack));
            }
            Statement::Until(cap, tested, ref body) => {
                g.repeat_until("until", cap, |g| {
                    build(g, body, &stack);
                    pick(g, stack[tested], 6).is_zero()
                });
            }
        }
    }
}

#[test]
fn random_graphs_match_an_interpreter_over_three_runs() -> Result<()> {
    let mut gpu = Gpu::open()?;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let statements = generate(&mut rng, PERSISTENT, 0);
        let mut state: Vec<Values> =
            (0..PERSISTENT).map(|_| std::array::from_fn(|_| rng.u32(..))).collect();
        let buffers: Vec<_> = state.iter().map(|values| gpu.upload("state", values)).collect();
        let mut graph = Graph::new();
        build(&mut graph, &statements, &buffers);
        let first = graph.readback(buffers[0]);
        // Checks poison and shuffle, and profiles add copies. None of that may change a result.
        let options = CompileOptions::default().check(seed % 5 == 0);
        let options = if seed % 7 == 0 { options.profile(Timing::Passes) } else { options };
        let mut program = gpu.compile_with(&graph, options)?;
        program.check_hazards().map_err(|error| error.at(format_args!("seed {seed}")))?;
        for _ in 0..3 {
            interpret(&statements, &mut state);
            assert_eq!(
                gpu.run(&mut program)?.get(first)?,
                state[0],
                "seed {seed}: {statements:#?}"
            );
        }
        for (buffer, expected) in buffers.into_iter().zip(state) {
            assert_eq!(gpu.read(buffer)?, expected, "seed {seed}: {statements:#?}");
        }
    }
    Ok(())
}

#[test]
fn deleting_any_derived_barrier_of_a_random_graph_is_caught() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let buffers: Vec<_> = (0..PERSISTENT).map(|_| gpu.zeroed("state", LEN)).collect();
    let mut deleted = 0;
    for seed in 0..40 {
        let mut graph = Graph::new();
        build(&mut graph, &generate(&mut Rng::with_seed(seed), PERSISTENT, 1), &buffers);
        let program = gpu.compile(&graph)?;
        let derived = barriers(program.plan()).into_iter().filter(|(.., b)| !b.reasons.is_empty());
        for (segment, index, _) in derived.take(40) {
            assert!(
                !is_safe_with(program.plan(), segment, index, Barrier::default()),
                "seed {seed}"
            );
            deleted += 1;
        }
    }
    assert!(deleted > 200, "{deleted}");
    Ok(())
}
