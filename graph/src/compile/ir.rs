//! The graph with its regions expanded: straight lists of operations on numbered resources.

use passflow_core::Id;

use crate::plan::{Memory, Plan, Range, Work};

/// An index into [`Program::resources`].
pub(super) type ResourceId = usize;

pub(super) type Span = Range<ResourceId>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    /// A buffer of the store.
    Persistent(Id),
    /// This offset in the table, inbox or outbox.
    Fixed(Memory, u64),
    /// Arena memory, which ends with the region that made it.
    Local,
    /// Arena memory that may carry data from one replay of a loop to the next.
    Lasting,
}

#[derive(Debug)]
pub(super) struct Resource {
    pub name: String,
    pub bytes: u64,
    pub home: Home,
}

impl Resource {
    pub fn is_transient(&self) -> bool {
        matches!(self.home, Home::Local | Home::Lasting)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Op {
    pub path: usize,
    pub work: Work<ResourceId>,
}

/// A loop that the host replays.
#[derive(Debug)]
pub(super) struct Replay {
    pub segments: std::ops::Range<usize>,
    /// Resources from this one on were made inside the loop.
    pub first_inner: ResourceId,
}

pub(super) struct Program {
    pub resources: Vec<Resource>,
    pub segments: Vec<Vec<Op>>,
    pub replays: Vec<Replay>,
    /// The parts of the plan that expansion settles.
    pub plan: Plan,
}

impl Program {
    /// The resources that `replay` uses and whose contents may pass from one round to the next.
    pub fn carried(&self, replay: &Replay) -> impl Iterator<Item = ResourceId> {
        let ops = self.segments[replay.segments.clone()].iter().flatten();
        ops.flat_map(|op| op.work.uses())
            .map(|(span, _)| span.memory)
            .filter(|&id| id < replay.first_inner || self.resources[id].home != Home::Local)
    }
}
