//! Profiles, checks, descriptions, the kernel cache and reloading.

use std::path::Path;

use passflow_core::{ErrorKind, Kernel, Result};
use passflow_graph::{CompileOptions, Graph, Timing};
use passflow_vk::Gpu;

use crate::{each, increment, successor};

fn counting_graph(gpu: &mut Gpu) -> Graph {
    let (x, y) = (gpu.upload("x", &[u32::MAX - 10]), gpu.zeroed::<u32>("y", 1));
    let mut graph = Graph::new();
    graph.repeat_until("count", 100, |g| {
        g.pass(&increment()).update("x", x).over(1);
        g.pass(&increment()).named("other").update("x", y).over(1);
        x.is_zero()
    });
    graph.when("never", x.is_nonzero(), |g| g.pass(&increment()).update("x", y).over(1));
    graph
}

#[test]
fn a_profile_counts_calls_and_skips_and_its_times_add_up() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let graph = counting_graph(&mut gpu);
    assert!(gpu.compile(&graph)?.profile().is_none());
    let mut program =
        gpu.compile_with(&graph, CompileOptions::default().profile(Timing::Passes))?;
    program.check_hazards()?;
    gpu.run(&mut program)?;
    let profile = program.profile().unwrap();
    let counts = |path| profile.find(path).map(|entry| (entry.calls, entry.skipped));
    assert_eq!(
        (counts("count/increment"), counts("never/increment")),
        (Some((11, 5)), Some((0, 1)))
    );
    assert_eq!(profile.find("count").unwrap().skipped, 5);
    let passes = profile.passes();
    assert!((passes.iter().map(|pass| pass.share).sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(
        passes
            .iter()
            .all(|pass| pass.median_ms <= pass.p95_ms && pass.p95_ms <= pass.total_ms * 1.001)
    );
    assert!(profile.to_string().contains("  increment"));
    program.reset_profile();
    assert!(program.profile().unwrap().passes().is_empty());
    Ok(())
}

#[test]
fn a_profile_of_batches_names_their_passes() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let graph = counting_graph(&mut gpu);
    let mut program =
        gpu.compile_with(&graph, CompileOptions::default().profile(Timing::Batches))?;
    gpu.run(&mut program)?;
    let profile = program.profile().unwrap();
    assert!(
        profile.passes().iter().any(|batch| batch.path.ends_with("increment + other")),
        "{profile:#}"
    );
    Ok(())
}

#[test]
fn a_check_names_the_first_pass_and_element_to_go_wrong() -> Result<()> {
    let blocks = "buffer X { float x[]; };";
    let (lower, root) = (
        each("lower", blocks, "x[i] -= 1;"),
        each("root", blocks, "x[i] += 1e-30 * sqrt(x[i] - 0.5);"),
    );
    let mut gpu = Gpu::open()?;
    let x = gpu.upload("heights", &[50.0_f32, 13.0, 12.0, 12.0]);
    let never = gpu.zeroed::<u32>("never", 1);
    let mut graph = Graph::new();
    graph.repeat_until("fall", 30, |g| {
        g.pass(&lower).update("x", x).over(4);
        g.pass(&root).update("x", x).over(4);
        never.is_nonzero()
    });
    let mut program = gpu.compile_with(&graph, CompileOptions::default().check(true))?;
    program.check_hazards()?;
    let error = gpu.run(&mut program).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Simulation);
    assert!(
        error.to_string().starts_with("fall/root: wrote a NaN to element 2 of `heights`"),
        "{error}"
    );
    Ok(())
}

#[test]
fn descriptions_give_hazards_memory_and_a_folded_picture() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let x = gpu.zeroed::<u32>("x", 64);
    let mut graph = Graph::new();
    graph.repeat("again", 50, |g| {
        let between = g.transient::<u32>("between", 64);
        g.pass(&successor()).named("out").read("x", x).write("y", between).over(64);
        g.pass(&successor()).named("b\"ack").read("x", between).write("y", x).over(64);
    });
    let program = gpu.compile(&graph)?;
    let text = program.to_text();
    assert!(
        text.starts_with("100 passes in 100 batches")
            && text.contains("12800 bytes before reuse, 256 after")
    );
    assert!(
        text.contains("read after write of `between`") && text.contains("reuse of memory"),
        "{text}"
    );
    let dot = program.to_dot("")?;
    assert!(
        dot.contains("again, 50 times")
            && dot.contains("b\\\"ack")
            && dot.matches("->").count() == 1
    );
    assert!(program.to_dot("agian").unwrap_err().to_string().contains("did you mean `again`"));
    Ok(())
}

fn write_kernel(folder: &Path, step: &str) -> Kernel {
    let text = "#version 450\n#include <passflow/each.glsl>\n#include \"step.glsl\"\n\
        buffer X { uint x[]; };\nvoid each(uint i) { x[i] += STEP; }";
    std::fs::write(folder.join("add.comp"), text).unwrap();
    std::fs::write(folder.join("step.glsl"), format!("const uint STEP = {step};\n")).unwrap();
    Kernel::file(folder.join("add.comp"))
}

#[test]
fn a_changed_file_reloads_and_a_broken_one_leaves_the_old_kernel() -> Result<()> {
    let (folder, mut gpu) = (tempfile::tempdir().unwrap(), Gpu::open()?);
    let x = gpu.zeroed::<u32>("x", 1);
    let mut graph = Graph::new();
    graph.pass(&write_kernel(folder.path(), "1")).update("x", x).over(1);
    let result = graph.readback(x);
    let mut program = gpu.compile(&graph)?;
    for (step, reloads, total) in [
        ("1", Ok(false), 1),
        ("10", Ok(true), 11),
        ("?", Err(()), 21),
        ("?", Ok(false), 31),
        ("100", Ok(true), 131),
    ] {
        write_kernel(folder.path(), step);
        let reloaded = gpu.reload(&graph, &mut program);
        assert_eq!(
            reloaded.map_err(|error| assert!(error.to_string().contains("step.glsl:1"))),
            reloads
        );
        assert_eq!(gpu.run(&mut program)?.get(result)?, [total]);
    }
    Ok(())
}

#[test]
fn the_cache_is_used_follows_includes_and_may_be_damaged_or_unwritable() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("cache");
    let run = |cache: &Path, step| -> Result<Vec<u32>> {
        let mut gpu = Gpu::options().kernel_cache(Some(cache.to_owned())).open()?;
        let (mut graph, x) = (Graph::new(), gpu.zeroed::<u32>("x", 1));
        graph.pass(&write_kernel(folder.path(), step)).update("x", x).over(1);
        gpu.run_once(&graph)?;
        gpu.read(x)
    };
    assert_eq!(run(&cache, "3")?, [3]);
    let entries = Vec::from_iter(cache.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    let mut kinds = Vec::from_iter(entries.iter().map(|entry| entry.extension().unwrap()));
    kinds.sort();
    assert_eq!(kinds, ["kernel", "pipeline"]);
    for entry in &entries {
        let (bytes, modified) =
            (std::fs::read(entry).unwrap(), || entry.metadata().unwrap().modified().unwrap());
        let written = modified();
        assert_eq!((run(&cache, "3")?, run(&cache, "4")?, modified()), (vec![3], vec![4], written));
        for damaged in [
            &[][..],
            &bytes[..bytes.len() - 4],
            &[&bytes[..20], &[!bytes[20]], &bytes[21..]].concat(),
        ] {
            std::fs::write(entry, damaged).unwrap();
            assert_eq!(
                (run(&cache, "3")?, std::fs::read(entry).unwrap()),
                (vec![3], bytes.clone())
            );
        }
    }
    assert_eq!(run(&entries[0].join("not a folder"), "5")?, [5]);
    Ok(())
}
