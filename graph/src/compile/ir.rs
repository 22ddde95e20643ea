//! The graph with its regions expanded: straight lists of operations on numbered resources.

use std::collections::HashMap;

use indexmap::IndexSet;
use passflow_core::{Id, Kernel, Layout, Result, Test};

use super::kernel_set::{Call, KernelSet};
use super::resources::Resources;
use super::sizes::{self, DispatchRecord};
use crate::pass::Size;
use crate::plan::{Decision, Exit, Groups, Memory, Range, Work};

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
    /// Arena memory that may carry data from one iteration of a loop to the next.
    Lasting,
    /// Arena memory that nothing shares, since even a skipped segment may write it.
    Gate,
}

#[derive(Debug)]
pub(super) struct Resource {
    pub name: String,
    pub bytes: u64,
    pub home: Home,
    /// Describes its elements, unless it is the compiler's own.
    pub layout: Option<fn() -> Layout>,
    /// The segment in which it begins to exist.
    pub segment: usize,
}

impl Resource {
    pub fn is_transient(&self) -> bool {
        matches!(self.home, Home::Local | Home::Lasting | Home::Gate)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Op {
    pub path: usize,
    pub work: Work<ResourceId>,
}

/// A comparison as `test.glsl` takes it.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub tested: Span,
    word: u32,
    test: u32,
    operand: u32,
}

impl Comparison {
    const EQUAL: u32 = 2;

    /// Of the first word of `tested`.
    pub fn new(tested: Span, test: Test) -> Self {
        let (test, operand) = match test {
            Test::Below(threshold) => (0, threshold.to_bits()),
            Test::Above(threshold) => (1, threshold.to_bits()),
            Test::Zero => (Self::EQUAL, 0),
            Test::NonZero => (3, 0),
        };
        Self { tested: Span { bytes: 4, ..tested }, word: 0, test, operand }
    }

    pub fn equal(tested: Span, word: u32, operand: u32) -> Self {
        Self { tested, word, test: Self::EQUAL, operand }
    }

    pub fn constants(self) -> [(&'static str, u32); 3] {
        [("word", self.word), ("test", self.test), ("operand", self.operand)]
    }
}

/// How a segment ends.
pub(super) struct Ending {
    pub exit: Exit,
    /// That of a branch.
    pub comparison: Option<Comparison>,
    pub of_loop: Option<LoopTest>,
    /// Of the region that ends it.
    pub path: String,
}

/// What `branch.comp` needs at the end of an iteration.
#[derive(Clone, Copy)]
pub(super) struct LoopTest {
    pub state: Span,
    pub cap: u32,
    /// The iterations after which swapped buffers have their own names again.
    pub period: u32,
}

#[derive(Debug)]
pub(super) struct LoopSpan {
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
    pub segments: Vec<Vec<Op>>,
    /// For each segment but the last.
    pub endings: Vec<Ending>,
    pub decisions: Vec<Decision>,
    /// Inner loops come before those around them.
    pub loops: Vec<LoopSpan>,
    /// As in `branch.comp`. Its first word is the segment whose turn it is.
    pub progress: Span,
    /// Where the host finds a copy of each gate's group counts, when profiling.
    pub witnesses: HashMap<ResourceId, Range<Memory>>,
}

impl Program<'_> {
    /// The resources that a loop uses and whose contents may pass from one iteration to the next.
    pub fn carried(&self, span: &LoopSpan) -> impl Iterator<Item = ResourceId> {
        let ops = self.segments[span.segments.clone()].iter().flatten();
        ops.flat_map(|op| op.work.uses())
            .map(|(span, _)| span.memory)
            .filter(|&id| id < span.first_inner || self.resources.list[id].home != Home::Local)
    }

    pub fn gates_set_by(&self, op: &Op) -> impl Iterator<Item = Span> {
        let written = op.work.uses().filter(|(_, how)| how.writes()).map(|(span, _)| span);
        written.filter(|span| self.resources.list[span.memory].home == Home::Gate)
    }

    pub fn measure(&mut self, kernel: &Kernel, size: Size) -> Result<DispatchRecord> {
        sizes::measure(size, kernel, &self.kernels.get(kernel)?.1)
    }

    pub fn op(
        &mut self,
        path: &str,
        call: &Call,
        record: Option<Span>,
        groups: Groups<ResourceId>,
        most: [u32; 3],
    ) -> Result<Op> {
        Ok(Op {
            path: self.paths.index(path),
            work: self.kernels.bind(call, record, groups, most)?,
        })
    }

    pub fn one_group(&mut self, path: &str, call: &Call) -> Result<Op> {
        self.op(path, call, None, Groups::Direct([1; 3]), [1; 3])
    }

    /// A dispatch of one invocation for each of `count` words.
    pub fn over_words(&mut self, path: &str, call: &Call, count: u64) -> Result<Op> {
        let size = self.measure(call.kernel, Size::Invocations(count as usize))?;
        let record = self.resources.constant(bytemuck::bytes_of(&size));
        self.op(path, call, Some(record), Groups::Direct(size.groups), size.groups)
    }

    pub fn copy(&mut self, path: &str, from: Span, to: Span) -> Op {
        Op { path: self.paths.index(path), work: Work::Copy { from, to } }
    }
}
