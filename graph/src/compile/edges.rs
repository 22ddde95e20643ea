//! Derives the dataflow graph from program order and declared accesses.

use std::collections::HashMap;

use petgraph::graph::{DiGraph, NodeIndex};

use super::ir::{Op, Program, ResourceId};
use crate::plan::Access;

/// A node for each operation of a segment, in order, and an edge for each conflict.
pub(super) type Dataflow = DiGraph<(), Conflict>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Conflict {
    pub resource: ResourceId,
    pub first: Access,
    pub second: Access,
}

/// The uses of a resource fall into runs that need no order among themselves: readers,
/// accumulators, writers of separate parts, or one writer. Each use waits for the whole run before its own.
#[derive(Default)]
struct Runs {
    previous: Vec<(NodeIndex, Access)>,
    current: Vec<(NodeIndex, Access)>,
}

pub(super) fn derive(program: &Program) -> Vec<Dataflow> {
    program.segments.iter().map(|ops| of_segment(ops)).collect()
}

fn of_segment(ops: &[Op]) -> Dataflow {
    let mut flow = Dataflow::with_capacity(ops.len(), 4 * ops.len());
    let mut history: HashMap<ResourceId, Runs> = HashMap::new();
    for op in ops {
        let node = flow.add_node(());
        for (span, second) in op.work.uses() {
            let resource = span.memory;
            let runs = history.entry(resource).or_default();
            // The first of a run stands for all, unless each has a part of its own.
            let rivals = if matches!(second, Access::Within { .. }) { usize::MAX } else { 1 };
            if runs.current.iter().take(rivals).any(|&(_, first)| !commute(first, second)) {
                runs.previous = std::mem::take(&mut runs.current);
            }
            for &(earlier, first) in &runs.previous {
                flow.add_edge(earlier, node, Conflict { resource, first, second });
            }
            runs.current.push((node, second));
        }
    }
    flow
}

fn commute(a: Access, b: Access) -> bool {
    match (a, b) {
        (Access::Accumulate, Access::Accumulate) => true,
        (Access::Within { words: a, .. }, Access::Within { words: b, .. }) => {
            a[1] <= b[0] || b[1] <= a[0]
        }
        _ => !a.writes() && !b.writes(),
    }
}
