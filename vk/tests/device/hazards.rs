//! The hazard checker must fail when a needed barrier is deleted or weakened.

use passflow_core::Result;
use passflow_graph::plan::{Barrier, Command, Plan, Scope};
use passflow_graph::{Graph, check_hazards};
use passflow_vk::Gpu;

use crate::{increment, successor};

/// Where each barrier of `plan` is.
pub fn barriers(plan: &Plan) -> Vec<(usize, usize, Barrier)> {
    let mut found = Vec::new();
    for (segment, commands) in plan.segments.iter().enumerate() {
        for (index, command) in commands.iter().enumerate() {
            if let Command::Barrier(barrier) = command {
                found.push((segment, index, barrier.clone()));
            }
        }
    }
    found
}

pub fn is_safe_with(plan: &Plan, segment: usize, index: usize, barrier: Barrier) -> bool {
    let mut plan = plan.clone();
    plan.segments[segment][index] = Command::Barrier(barrier);
    check_hazards(&plan).is_ok()
}

/// `scope` without each of its stages, and without each of its accesses.
fn weakenings(scope: Scope) -> impl Iterator<Item = Scope> {
    let stages = scope.stages.iter().map(move |s| Scope { stages: scope.stages - s, ..scope });
    stages
        .chain(scope.accesses.iter().map(move |a| Scope { accesses: scope.accesses - a, ..scope }))
}

#[test]
fn every_bit_of_every_derived_barrier_is_needed() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let (x, count) = (gpu.zeroed::<u32>("x", 8), gpu.upload("count", &[8_u32]));
    let mut graph = Graph::new();
    graph.pass(&increment()).update("x", x).over_count(count, 8);
    graph.pass(&increment()).update("x", x).over(8);
    graph.readback(x);
    let program = gpu.compile(&graph)?;
    let plan = program.plan();
    check_hazards(plan)?;

    let mut weakened = 0;
    for (segment, index, barrier) in barriers(plan) {
        assert!(!is_safe_with(plan, segment, index, Barrier::default()), "deleted {index}");
        // The opening barrier is wide on purpose: any other program may have run before it.
        if index == 0 {
            continue;
        }
        let fronts = weakenings(barrier.before).map(|before| Barrier { before, ..barrier.clone() });
        let backs = weakenings(barrier.after).map(|after| Barrier { after, ..barrier.clone() });
        for weaker in fronts.chain(backs) {
            assert!(!is_safe_with(plan, segment, index, weaker.clone()), "{index}: {weaker:?}");
            weakened += 1;
        }
    }
    assert!(weakened >= 20, "{weakened}");
    Ok(())
}

#[test]
fn transients_placed_on_each_other_are_a_hazard() -> Result<()> {
    use passflow_graph::plan::{Memory, Work};
    let mut gpu = Gpu::open()?;
    let [x, a, b] = ["x", "a", "b"].map(|name| gpu.zeroed::<u32>(name, 8));
    let mut graph = Graph::new();
    for result in [a, b] {
        let between = graph.transient::<u32>("between", 8);
        graph.pass(&successor()).read("x", x).write("y", between).over(8);
        graph.pass(&successor()).read("x", between).write("y", result).over(8);
    }
    let mut plan = gpu.compile(&graph)?.plan().clone();
    check_hazards(&plan)?;
    for command in &mut plan.segments[0] {
        if let Command::Work { work: Work::Dispatch(dispatch), .. } = command {
            let ranges = dispatch.bindings.iter_mut().map(|(range, _)| range);
            ranges
                .filter(|r| r.memory == Memory::Arena(0))
                .for_each(|r| r.offset = r.offset.min(28));
        }
    }
    assert!(check_hazards(&plan).unwrap_err().to_string().contains("successor writes"));
    Ok(())
}
