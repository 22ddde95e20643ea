//! Writes the plan: each batch, after one barrier that covers everything it waits for.

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::batch::Batches;
use super::edges::{Conflict, Dataflow};
use super::ir::{Home, Op, Program};
use super::place::Placement;
use crate::describe::outline::Outline;
use crate::plan::{
    Access, Accesses, Barrier, Cause, Command, Memory, Plan, Range, Reason, Scope, Stages, Work,
};
use crate::{CompileOptions, Graph};

pub(super) fn emit(
    graph: &Graph,
    options: CompileOptions,
    mut program: Program,
    flows: &[Dataflow],
    batches: &Batches,
    placement: &Placement,
) -> Plan {
    let mut start = 0;
    let mut segments = Vec::new();
    for ((ops, flow), batches) in program.segments.iter().zip(flows).zip(batches) {
        segments.push(Segment { program: &program, placement, ops, flow }.commands(batches, start));
        start += batches.len();
    }
    let report = match segments.as_mut_slice() {
        [only] => {
            let mut uses = only.iter().filter_map(Command::work).flat_map(Work::uses);
            let sends_mail = uses.any(|(range, _)| range.memory == Memory::Outbox);
            drop(uses);
            only.extend(sends_mail.then(|| Command::Barrier(Barrier::to_host())));
            Vec::new()
        }
        _ => report(&mut program, placement),
    };
    let used =
        || program.resources.list.iter().zip(&placement.lives).filter(|(_, life)| life.is_some());
    let persistent = used().filter_map(|(resource, _)| match resource.home {
        Home::Persistent(id) => Some(id),
        _ => None,
    });
    let kept = program.segments.iter().flatten().map(|op| program.paths.0[op.path].as_str());
    Plan {
        graph: graph.owner,
        options,
        outline: Outline::of(&graph.nodes, String::new(), &kept.collect()),
        segments,
        persistent: persistent.collect(),
        arenas: placement.arenas.clone(),
        bytes_without_reuse: used().filter(|(r, _)| r.is_transient()).map(|(r, _)| r.bytes).sum(),
        buffer_names: program.resources.list.iter().map(|resource| resource.name.clone()).collect(),
        report,
        exits: program.endings.into_iter().map(|ending| ending.exit).collect(),
        decisions: program.decisions,
        kernels: program.kernels.list,
        paths: program.paths.0.into_iter().collect(),
        table: program.resources.table,
        mail: program.resources.mail,
    }
}

/// The commands that show the host how far the device has come, and all else in the outbox.
fn report(program: &mut Program, placement: &Placement) -> Vec<Command> {
    let (_, to) = program.resources.outgoing(program.progress);
    program.resources.mail.progress = Some(to);
    let work = Work::Copy { from: placement.locate(program.progress), to };
    let send = Command::Work { path: program.paths.index("progress"), work, witness: None };
    vec![Command::Barrier(Barrier::full()), send, Command::Barrier(Barrier::to_host())]
}

/// For each kind of dependency, the last batch whose barrier has covered it.
#[derive(Default)]
struct Covered(Vec<([Scope; 2], usize)>);

impl Covered {
    fn note(&mut self, barrier: &Barrier, batch: usize) {
        self.0.retain(|&([before, after], _)| {
            !(barrier.before.contains(before) && barrier.after.contains(after))
        });
        self.0.push(([barrier.before, barrier.after], batch));
    }

    fn since(&self, batch: usize, before: Scope, after: Scope) -> bool {
        self.0.iter().any(|(it, at)| *at > batch && it[0].contains(before) && it[1].contains(after))
    }
}

struct Segment<'a, 'p> {
    program: &'a Program<'p>,
    placement: &'a Placement,
    ops: &'a [Op],
    flow: &'a Dataflow,
}

impl Segment<'_, '_> {
    fn commands(&self, batches: &[Vec<usize>], start: usize) -> Vec<Command> {
        let mut commands = Vec::new();
        // All that the segment has done to transients: what a reuse of memory must wait for.
        let mut arena_work = Scope::default();
        let (mut covered, mut levels) = (Covered::default(), vec![0; self.ops.len()]);
        for (level, batch) in batches.iter().enumerate() {
            batch.iter().for_each(|&op| levels[op] = level);
            let is_covered = |op: usize, before, after| covered.since(levels[op], before, after);
            let barrier = match level {
                // Any program, segment or upload may have come before.
                0 => Barrier::full(),
                _ => self.barrier(batch, start + level, arena_work, is_covered),
            };
            covered.note(&barrier, level);
            commands.push(Command::Barrier(barrier));
            for op in batch.iter().map(|&op| &self.ops[op]) {
                let work = op.work.map(|span| self.placement.locate(span));
                let home = |id: usize| self.program.resources.list[id].home;
                let reusable = op
                    .work
                    .uses()
                    .filter(|(at, _)| matches!(home(at.memory), Home::Local | Home::Lasting));
                reusable.for_each(|(_, access)| arena_work |= waited_for(access));
                commands.push(Command::Work { path: op.path, work, witness: self.witness(op) });
            }
        }
        commands
    }

    fn witness(&self, op: &Op) -> Option<Range<Memory>> {
        let (groups, _) = op.work.uses().find(|&(_, how)| how == Access::Indirect)?;
        let copy = self.program.witnesses.get(&groups.memory)?;
        Some(Range { memory: copy.memory, offset: copy.offset + groups.offset, bytes: 4 })
    }

    /// `is_covered` says whether an earlier barrier has ordered two scopes after some operation.
    fn barrier(
        &self,
        batch: &[usize],
        time: usize,
        arena_work: Scope,
        is_covered: impl Fn(usize, Scope, Scope) -> bool,
    ) -> Barrier {
        let mut barrier = Barrier::default();
        for &op in batch {
            let mut wait = |before: Scope, access: Access, cause: Cause, buffer: usize| {
                barrier.before |= before;
                barrier.after |= waiting(access);
                barrier.reasons.push(Reason { cause, buffer, waiter: self.ops[op].path });
            };
            for edge in self.flow.edges_directed(NodeIndex::new(op), Incoming) {
                let Conflict { resource, first, second } = *edge.weight();
                if !is_covered(edge.source().index(), waited_for(first), waiting(second)) {
                    wait(waited_for(first), second, cause(first, second), resource);
                }
            }
            for (span, access) in self.ops[op].work.uses() {
                let id = span.memory;
                let is_born = self.placement.lives[id].is_some_and(|life| life.first == time);
                if is_born && self.placement.reuses[id] {
                    wait(arena_work, access, Cause::Reuse, id);
                }
            }
        }
        barrier.reasons.sort_unstable();
        barrier.reasons.dedup();
        barrier
    }
}

fn cause(first: Access, second: Access) -> Cause {
    match (first.writes(), second.reads()) {
        (false, _) => Cause::WriteAfterRead,
        (true, true) => Cause::ReadAfterWrite,
        (true, false) => Cause::WriteAfterWrite,
    }
}

fn waiting(access: Access) -> Scope {
    let (stages, accesses) = match access {
        Access::Uniform => (Stages::COMPUTE, Accesses::UNIFORM_READ),
        Access::Read => (Stages::COMPUTE, Accesses::SHADER_READ),
        // Older validation layers take some `writeonly` blocks for read ones, and it costs nothing.
        Access::Write | Access::Update | Access::Accumulate | Access::Within { .. } => {
            (Stages::COMPUTE, Accesses::SHADER_READ | Accesses::SHADER_WRITE)
        }
        Access::Indirect => (Stages::INDIRECT, Accesses::INDIRECT_READ),
        Access::CopyFrom => (Stages::TRANSFER, Accesses::TRANSFER_READ),
        Access::CopyTo => (Stages::TRANSFER, Accesses::TRANSFER_WRITE),
    };
    Scope { stages, accesses }
}

/// A read only has to finish. A write must also be flushed.
fn waited_for(access: Access) -> Scope {
    let Scope { stages, accesses } = waiting(access);
    Scope { stages, accesses: accesses & (Accesses::SHADER_WRITE | Accesses::TRANSFER_WRITE) }
}
