//! Tells a profile which passes ran.

use std::collections::HashSet;

use super::ir::{Op, Program, ResourceId, Span};
use crate::plan::Access::Indirect;
use crate::plan::Work;

/// Sends the group counts of gated passes to the host, which then knows which were skipped.
pub(super) fn watch_gates(program: &mut Program) {
    let gates = indirect_arguments(program);
    let path = program.paths.index("gates (profile)");
    for ops in &mut program.segments {
        let written = ops.iter().flat_map(|op| op.work.uses()).filter(|(_, how)| how.writes());
        let set: Vec<Span> =
            written.map(|(span, _)| span).filter(|it| gates.contains(&it.memory)).collect();
        for from in set.into_iter().filter(|from| from.bytes > 0) {
            let (to, on_host) = program.resources.outgoing(from);
            program.witnesses.insert(from.memory, on_host);
            ops.push(Op { path, work: Work::Copy { from, to } });
        }
    }
}

fn indirect_arguments(program: &Program) -> HashSet<ResourceId> {
    let uses = program.segments.iter().flatten().flat_map(|op| op.work.uses());
    uses.filter(|&(_, how)| how == Indirect).map(|(span, _)| span.memory).collect()
}
