//! Proves a plan's barriers by brute force, sharing no logic with the compiler.
//!
//! A software device gives right answers with barriers missing, and the validation layer misses
//! in-place updates and atomics. So this follows Vulkan's own rules. For every access it walks
//! forward through the commands, tracks how far the barriers have carried that access, and tests
//! each later access to any of the same bytes.

use passflow_core::{Error, ErrorKind, Result};

use crate::plan::{Access, Accesses, Barrier, Command, Memory, Plan, Range, Stages};

/// Checks two consecutive runs of `plan`. Segments may be submitted in any order, so each is
/// taken twice in a row.
///
/// # Errors
/// Names the first two commands that may touch the same bytes in no fixed order.
pub fn check_hazards(plan: &Plan) -> Result<()> {
    let mut events = Vec::new();
    for _ in 0..2 {
        let segments = plan.segments.iter().flat_map(|it| [it, it]);
        segments.chain([&plan.report]).for_each(|commands| trace(plan, commands, &mut events));
        let outbox = Range { memory: Memory::Outbox, offset: 0, bytes: plan.mail.outbox_bytes };
        events.push(Event::Touch(Touch::by_host(outbox)));
    }
    for (index, event) in events.iter().enumerate() {
        // The host finishes reading before it submits again, which orders everything after it.
        if let Event::Touch(first) = event
            && first.stage != Stages::HOST
        {
            follow(first, &events[index + 1..])?;
        }
    }
    Ok(())
}

enum Event<'p> {
    Barrier(&'p Barrier),
    Touch(Touch<'p>),
}

struct Touch<'p> {
    who: &'p str,
    range: Range<Memory>,
    stage: Stages,
    reads: Accesses,
    writes: Accesses,
    commutes: bool,
}

impl<'p> Touch<'p> {
    fn by_device(who: &'p str, mut range: Range<Memory>, access: Access) -> Self {
        if let Access::Within { words: [first, end], .. } = access {
            range.offset += 4 * u64::from(first);
            range.bytes = 4 * u64::from(end.saturating_sub(first));
        }
        let none = Accesses::empty();
        let (stage, reads, writes) = match access {
            Access::Uniform => (Stages::COMPUTE, Accesses::UNIFORM_READ, none),
            Access::Read => (Stages::COMPUTE, Accesses::SHADER_READ, none),
            Access::Write | Access::Within { reads: false, .. } => {
                (Stages::COMPUTE, none, Accesses::SHADER_WRITE)
            }
            Access::Update | Access::Accumulate | Access::Within { .. } => {
                (Stages::COMPUTE, Accesses::SHADER_READ, Accesses::SHADER_WRITE)
            }
            Access::Indirect => (Stages::INDIRECT, Accesses::INDIRECT_READ, none),
            Access::CopyFrom => (Stages::TRANSFER, Accesses::TRANSFER_READ, none),
            Access::CopyTo => (Stages::TRANSFER, none, Accesses::TRANSFER_WRITE),
        };
        Self { who, range, stage, reads, writes, commutes: access == Access::Accumulate }
    }

    fn by_host(range: Range<Memory>) -> Self {
        let (reads, writes) = (Accesses::HOST_READ, Accesses::empty());
        Self { who: "the host", range, stage: Stages::HOST, reads, writes, commutes: false }
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        let (a, b) = (self.range, other.range);
        let overlap = a.offset.max(b.offset) < (a.offset + a.bytes).min(b.offset + b.bytes);
        let commute = self.commutes && other.commutes && a == b;
        overlap && a.memory == b.memory && !(self.writes | other.writes).is_empty() && !commute
    }
}

fn trace<'p>(plan: &'p Plan, commands: &'p [Command], events: &mut Vec<Event<'p>>) {
    for command in commands {
        match command {
            Command::Barrier(barrier) => events.push(Event::Barrier(barrier)),
            Command::Work { path, work, .. } => {
                let touch = |(at, how)| Event::Touch(Touch::by_device(&plan.paths[*path], at, how));
                events.extend(work.uses().map(touch));
            }
        }
    }
}

/// How far barriers have carried one access.
#[derive(Default)]
struct Reach {
    /// The stages that wait for it, through any chain of barriers.
    ordered: Stages,
    /// Whether its write has been flushed.
    available: bool,
    /// The accesses that see its write, for each stage.
    visible: [Accesses; 4],
}

impl Reach {
    fn cross(&mut self, barrier: &Barrier, first: &Touch) {
        let Barrier { before, after, .. } = barrier;
        if !before.stages.intersects(first.stage | self.ordered) {
            return;
        }
        self.ordered |= after.stages;
        self.available |=
            before.stages.contains(first.stage) && before.accesses.contains(first.writes);
        if self.available {
            after.stages.iter().for_each(|stage| self.visible[slot(stage)] |= after.accesses);
        }
    }

    fn covers(&self, first: &Touch, stage: Stages, accesses: Accesses) -> bool {
        self.ordered.contains(stage)
            && (first.writes.is_empty() || self.visible[slot(stage)].contains(accesses))
    }

    /// Whether no later access can race with it. Only the outbox is read by the host.
    fn is_settled(&self, first: &Touch) -> bool {
        let device = Accesses::all() - Accesses::HOST_READ;
        first.range.memory != Memory::Outbox
            && (Stages::all() - Stages::HOST).iter().all(|stage| self.covers(first, stage, device))
    }
}

fn slot(stage: Stages) -> usize {
    stage.bits().trailing_zeros() as usize
}

fn follow(first: &Touch, later: &[Event]) -> Result<()> {
    let mut reach = Reach::default();
    for event in later {
        match event {
            Event::Barrier(barrier) => {
                reach.cross(barrier, first);
                if reach.is_settled(first) {
                    break;
                }
            }
            Event::Touch(second) => {
                if first.conflicts_with(second)
                    && !reach.covers(first, second.stage, second.reads | second.writes)
                {
                    return Err(hazard(first, second));
                }
            }
        }
    }
    Ok(())
}

fn hazard(first: &Touch, second: &Touch) -> Error {
    let verb = |touch: &Touch| if touch.writes.is_empty() { "reads" } else { "writes" };
    let Range { memory, offset, bytes } = second.range;
    let message = format!(
        "{} {} bytes {offset}..{} of {memory:?}, which {} {}, and no barrier orders the two",
        second.who,
        verb(second),
        offset + bytes,
        first.who,
        verb(first),
    );
    Error::new(ErrorKind::Graph, message).help("this is a fault in passflow's compiler")
}
