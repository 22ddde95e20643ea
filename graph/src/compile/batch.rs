//! Groups operations that need no barrier between them.

use petgraph::Direction::{Incoming, Outgoing};

use super::edges::Dataflow;
use super::ir::{Op, Program};
use crate::plan::Access;

/// For each segment, its batches in order. A batch lists indices of the segment's operations.
pub(super) type Batches = Vec<Vec<Vec<usize>>>;

pub(super) fn batch(program: &Program, flows: &[Dataflow]) -> Batches {
    let of_segment = |(ops, flow): (&Vec<Op>, &Dataflow)| {
        let mut levels = earliest_levels(flow);
        // Scheduled early, the producers of all iterations would hold their memory at once.
        for node in
            flow.node_indices().rev().filter(|node| fills_memory(program, &ops[node.index()]))
        {
            let consumers = flow.neighbors_directed(node, Outgoing);
            if let Some(first_needed) = consumers.map(|consumer| levels[consumer.index()]).min() {
                levels[node.index()] = first_needed - 1;
            }
        }
        let mut batches = vec![Vec::new(); levels.iter().max().map_or(0, |last| last + 1)];
        levels.iter().enumerate().for_each(|(op, &level)| batches[level].push(op));
        batches
    };
    program.segments.iter().zip(flows).map(of_segment).collect()
}

/// The length of the longest path to each node, which gives the fewest barriers.
fn earliest_levels(flow: &Dataflow) -> Vec<usize> {
    let mut levels = vec![0; flow.node_count()];
    for node in flow.node_indices() {
        let producers = flow.neighbors_directed(node, Incoming);
        levels[node.index()] = producers.map(|from| levels[from.index()] + 1).max().unwrap_or(0);
    }
    levels
}

/// Whether a kernel starts more transient memory than it may end.
fn fills_memory(program: &Program, op: &Op) -> bool {
    let transient_bytes = |is_counted: fn(Access) -> bool| -> u64 {
        let uses = op.work.uses().filter(|&(_, how)| is_counted(how));
        let resources = uses.map(|(span, _)| &program.resources.list[span.memory]);
        resources.filter(|resource| resource.is_transient()).map(|resource| resource.bytes).sum()
    };
    transient_bytes(|it| matches!(it, Access::Write | Access::Within { reads: false, .. }))
        > transient_bytes(|it| it == Access::Read)
}
