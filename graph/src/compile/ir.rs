//! The graph with its regions expanded: straight lists of operations on numbered resources.

use std::collections::HashMap;

use indexmap::IndexSet;
use passflow_core::Id;

use super::kernel_set::KernelSet;
use super::resources::Resources;
use crate::plan::{Memory, Range, Step, Work};

/// An index into [`Resources::list`].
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

/// The distinct full names of passes.
#[derive(Default)]
pub(super) struct Paths(pub IndexSet<String>);

impl Paths {
    pub fn index(&mut self, path: &str) -> usize {
        self.0.get_index_of(path).unwrap_or_else(|| self.0.insert_full(path.to_owned()).0)
    }
}

pub(super) struct Program<'a> {
    pub resources: Resources<'a>,
    pub kernels: KernelSet<'a>,
    pub paths: Paths,
    pub steps: Vec<Step>,
    pub segments: Vec<Vec<Op>>,
    /// Inner loops come before those around them.
    pub replays: Vec<Replay>,
    /// Where the host finds a copy of each gate's group counts, when profiling.
    pub witnesses: HashMap<ResourceId, Range<Memory>>,
}

impl Program<'_> {
    /// The resources that `replay` uses and whose contents may pass from one round to the next.
    pub fn carried(&self, replay: &Replay) -> impl Iterator<Item = ResourceId> {
        let ops = self.segments[replay.segments.clone()].iter().flatten();
        ops.flat_map(|op| op.work.uses())
            .map(|(span, _)| span.memory)
            .filter(|&id| id < replay.first_inner || self.resources.list[id].home != Home::Local)
    }
}
