//! The compiler's result: flat lists of commands over byte ranges, ready to record.

mod barrier;
mod work;

use std::collections::{BTreeMap, HashSet};

pub use barrier::{Accesses, Barrier, Cause, Reason, Scope, Stages};
use passflow_core::{Id, Kernel, Owner};
pub use work::{Access, Dispatch, Groups, Range, Work};

use crate::CompileOptions;
use crate::describe::outline::Outline;
use crate::fault::Inspection;

/// A Vulkan buffer that a plan's ranges lie in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// A buffer of the store.
    Persistent(Id),
    /// Memory that transients share.
    Arena(usize),
    /// Data fixed at compile time: the sizes of passes.
    Table,
    /// Parameters, written by the host before each run.
    Inbox,
    /// Results, read by the host.
    Outbox,
}

/// One entry of a command buffer.
#[derive(Clone, Debug)]
pub enum Command {
    /// Orders what follows after what came before.
    Barrier(Barrier),
    /// A dispatch or a copy.
    Work {
        /// Its index in [`Plan::paths`].
        path: usize,
        /// What it does.
        work: Work<Memory>,
        /// When profiling a gated pass, a word of the outbox that is zero if it was skipped.
        witness: Option<Range<Memory>>,
    },
}

impl Command {
    /// None for a barrier.
    pub fn work(&self) -> Option<&Work<Memory>> {
        if let Self::Work { work, .. } = self { Some(work) } else { None }
    }
}

/// Where the device goes at the end of a segment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Always to this segment.
    Jump(usize),
    /// To one of two.
    Branch(Branch),
}

/// The test before a `when`, or after an iteration of a loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// Its index in [`Plan::decisions`].
    pub decision: usize,
    /// The segment that starts the body, or the next iteration.
    pub taken: usize,
    /// The segment after the region.
    pub otherwise: usize,
    /// The region's segments.
    pub region: std::ops::Range<usize>,
}

/// A region of the graph whose course the device decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It runs once or not at all.
    When,
    /// It runs at least once.
    Loop {
        /// The most iterations.
        cap: u32,
    },
}

/// A list whose length the device decides.
#[derive(Clone, Debug)]
pub struct CountedList {
    /// The index in [`Plan::paths`] of the pass that runs over it.
    pub path: usize,
    /// The name of the buffer that holds the length.
    pub count: String,
    /// The most that it may hold.
    pub capacity: usize,
    /// The largest length of the run, in the outbox.
    pub longest: Range<Memory>,
}

/// What passes between the host and the device in each run.
#[derive(Clone, Debug, Default)]
pub struct Mail {
    /// The size of [`Memory::Inbox`].
    pub inbox_bytes: u64,
    /// The size of [`Memory::Outbox`].
    pub outbox_bytes: u64,
    /// Each parameter's place in the inbox.
    pub params: Vec<(Id, Range<Memory>)>,
    /// Each readback's place in the outbox, by its index.
    pub readbacks: BTreeMap<usize, Range<Memory>>,
    /// The place of each loop's state in the outbox, by its index.
    pub loops: BTreeMap<usize, Range<Memory>>,
    /// The path of each loop, by its index.
    pub loop_paths: BTreeMap<usize, String>,
    /// How far the device has come, if there are several segments.
    pub progress: Option<Range<Memory>>,
    /// When checking, the record of the first fault.
    pub fault: Option<Range<Memory>>,
    /// The dispatches that it may name.
    pub inspections: Vec<Inspection>,
    /// The lists that may overflow.
    pub lists: Vec<CountedList>,
}

/// A compiled graph.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The graph that it came from.
    pub graph: Owner,
    /// How it was compiled.
    pub options: CompileOptions,
    /// Its regions and passes, before they were unrolled.
    pub outline: Outline,
    /// The contents of each command buffer. A run starts with the first and ends with the last.
    /// All but the first do nothing if they are submitted out of turn.
    pub segments: Vec<Vec<Command>>,
    /// For each segment but the last.
    pub exits: Vec<Exit>,
    /// What their branches belong to.
    pub decisions: Vec<Decision>,
    /// What must run before the host reads the outbox, if there are several segments.
    pub report: Vec<Command>,
    /// The kernels that dispatches refer to.
    pub kernels: Vec<Kernel>,
    /// The passes' full names, such as `body/solve/smooth`.
    pub paths: Vec<String>,
    /// The names that barriers' reasons refer to.
    pub buffer_names: Vec<String>,
    /// The store's buffers that it uses.
    pub persistent: Vec<Id>,
    /// The size of each [`Memory::Arena`].
    pub arenas: Vec<u64>,
    /// What the transients would take if each had its own memory.
    pub bytes_without_reuse: u64,
    /// The contents of [`Memory::Table`].
    pub table: Vec<u8>,
    /// The inbox and the outbox.
    pub mail: Mail,
}

impl Plan {
    /// The store's buffers that a run may change.
    pub fn changed_buffers(&self) -> HashSet<Id> {
        let works = self.segments.iter().flatten().filter_map(Command::work);
        let changed = works.flat_map(Work::uses).filter_map(|(range, access)| match range.memory {
            Memory::Persistent(id) if access.writes() => Some(id),
            _ => None,
        });
        changed.collect()
    }
}
