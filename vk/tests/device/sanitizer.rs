//! What a checked program finds in users' kernels, and what it lets pass.

use passflow_core::{ErrorKind, Kernel, Lease, Result};
use passflow_graph::{CompileOptions, Graph};
use passflow_vk::{Gpu, Program};

use crate::each;

const BLOCKS: &str = "readonly buffer X { int x[]; }; buffer Y { int y[]; };";

fn checked(gpu: &mut Gpu, graph: &Graph) -> Result<Program> {
    let program = gpu.compile_with(graph, CompileOptions::default().check(true))?;
    program.check_hazards().map(|()| program)
}

/// Runs 100 invocations. Of `x`, a transient, only the first 100 are written.
fn graph_of(gpu: &mut Gpu, kernel: &Kernel) -> Graph {
    let (mut graph, totals) = (Graph::new(), gpu.zeroed::<i32>("totals", 100));
    let partial = graph.transient::<i32>("partial", 128);
    let count = each("count", "writeonly buffer X { int x[]; };", "x[i] = int(i);");
    graph.pass(&count).write("x", partial).over(100);
    graph.scope("own", |g| g.pass(kernel).read("x", partial).update("y", totals).over(100));
    graph
}

fn with_headers(body: &str) -> Kernel {
    let headers = "#include <passflow/debug.glsl>\n#include <passflow/fixed_point.glsl>\n";
    each("sum", &format!("{headers}{BLOCKS}"), body)
}

#[test]
fn a_fault_is_named_with_its_pass_buffer_element_and_line() -> Result<()> {
    let mut gpu = Gpu::open()?;
    for (body, fault) in [
        ("y[i + 1] = x[i];", "wrote element 100 of `totals`, out of its range of 100"),
        ("y[i] = x[i - 1];", "read element -1 of `partial`, out of its range of 128"),
        ("y[i] = x[i < 50 ? i : 4 * i];", "read element 200 of `partial`, out of its range of 128"),
        (
            "int few[7]; few[i % 8] = 1; y[i] = x[i];",
            "wrote element 7 of the array `few`, out of its range",
        ),
        (
            "y[i < 70 ? i : 3] += x[i];",
            "two invocations wrote element 3 of `totals`, without an atomic",
        ),
        (
            "y[i / 2] = min(x[i], 0);",
            "two invocations wrote element 0 of `totals`, without an atomic",
        ),
        ("y[i] = x[i + 2];", "read element 100 of `partial`, which was never written"),
        (
            "atomicAdd(y[5], to_fixed(-x[i], 128));",
            "the fixed-point sum in element 5 of `totals` overflowed and wrapped",
        ),
        ("assert(x[i] < 42); y[i] = 1;", "an assertion failed in invocation 42"),
    ] {
        let graph = graph_of(&mut gpu, &with_headers(body));
        let mut program = checked(&mut gpu, &graph)?;
        let error = gpu.run(&mut program).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Simulation);
        assert_eq!(
            error.to_string().lines().next().unwrap(),
            format!("own/sum: {fault}, at sum.comp:6")
        );
    }
    let graph = graph_of(&mut gpu, &with_headers("y[i] = to_fixed(x[i], 64);"));
    let mut program = checked(&mut gpu, &graph)?;
    let error = gpu.run(&mut program).unwrap_err().to_string();
    assert!(error.contains("range of its fixed-point sum in invocation 65"), "{error}");
    Ok(())
}

#[test]
fn atomics_and_writes_that_a_barrier_orders_are_no_race() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let turns = "layout(local_size_x = 50) in; void main() { uint first = 50 * gl_WorkGroupID.x, own = gl_LocalInvocationID.x;
        y[first + own] = x[own]; memoryBarrierBuffer(); barrier(); y[first + 49 - own] += 1; }";
    for (kernel, first) in [
        (with_headers("atomicAdd(y[0], x[i]);"), 4950),
        (with_headers("y[i] = 3; y[i] += x[i];"), 3),
        (Kernel::glsl("turns", format!("{BLOCKS}{turns}")), 1),
    ] {
        let (mut graph, y) = (Graph::new(), gpu.zeroed::<i32>("y", 100));
        let x = gpu.upload("x", &Vec::from_iter(0..100));
        graph.pass(&kernel).read("x", x).update("y", y).over(100);
        let mut program = checked(&mut gpu, &graph)?;
        gpu.run(&mut program)?;
        assert_eq!(gpu.read(y)?[0], first);
    }
    Ok(())
}

#[test]
fn a_nan_is_found_where_it_arrives_as_plain_words() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let copy = each("copy", BLOCKS, "y[i] = x[i];");
    for is_swapped in [false, true] {
        let (from, to) = (gpu.upload("from", &[1.0, 2.0, f32::NAN]), gpu.zeroed::<f32>("to", 3));
        let mut graph = Graph::new();
        match is_swapped {
            true => graph.swap(from, to),
            false => graph
                .pass(&copy)
                .read("x", from.cast::<i32>())
                .update("y", to.cast::<i32>())
                .over(3),
        }
        let mut program = checked(&mut gpu, &graph)?;
        let error = gpu.run(&mut program).unwrap_err().to_string();
        assert!(error.contains(": wrote a NaN to element 2 of `to`"), "{error}");
    }
    Ok(())
}

#[test]
fn prints_reach_the_host_even_from_a_run_that_fails_and_only_from_a_checked_one() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let body =
        r#"y[i] = x[i]; if (i == 7) print("{} has {}", -x[i], vec2(0.5, i), true); assert(i < 9);"#;
    let graph = graph_of(&mut gpu, &with_headers(body));
    let mut program = checked(&mut gpu, &graph)?;
    assert!(gpu.run(&mut program).is_err());
    assert_eq!(program.printed(), ["own/sum: -7 has [0.5, 7.0] 1"]);

    let mut program = gpu.compile(&graph)?;
    assert_eq!(gpu.run(&mut program)?.issued().dispatches, 2);
    assert!(program.printed().is_empty());

    let flood = with_headers(r#"y[i] = 0; for (int k = 0; k < 300; k++) print("{}", x[i]);"#);
    let graph = graph_of(&mut gpu, &flood);
    let mut program = checked(&mut gpu, &graph)?;
    gpu.run(&mut program)?;
    let lines = program.printed();
    assert!(lines.len() > 20_000 && lines.last().unwrap().contains("and more"));
    Ok(())
}

#[test]
fn a_stale_handle_is_refused_by_its_buffers_name() -> Result<()> {
    let (mut gpu, lease) = (Gpu::open()?, Lease::default());
    let (freed, leased) =
        (gpu.zeroed::<u32>("freed", 1), gpu.under(&lease, |it| it.zeroed("leased", 1)));
    gpu.free(freed)?;
    drop(lease);
    for _ in 0..2 {
        for (buffer, name) in [(freed, "`freed`"), (leased, "`leased`")] {
            let mut graph = Graph::new();
            graph.pass(&crate::increment()).update("x", buffer).over(1);
            for error in [gpu.read(buffer).unwrap_err(), gpu.compile(&graph).unwrap_err()] {
                assert!(error.to_string().contains(&format!("{name} has been freed")), "{error}");
            }
        }
        // This forgets the records of ended leases.
        gpu.under(&Lease::default(), |_| ());
    }
    Ok(())
}
