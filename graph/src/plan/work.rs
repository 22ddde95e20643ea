//! Dispatches and copies. `M` names memory: a resource while compiling, a buffer in the plan.

use smallvec::SmallVec;

/// Some bytes of `memory`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range<M> {
    /// Where they lie.
    pub memory: M,
    /// The first of them.
    pub offset: u64,
    /// How many.
    pub bytes: u64,
}

/// What a command does to a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// A kernel reads it as a uniform block.
    Uniform,
    /// A kernel reads it.
    Read,
    /// A kernel writes it.
    Write,
    /// A kernel reads and writes it.
    Update,
    /// A kernel changes it by atomics that commute.
    Accumulate,
    /// A kernel writes only some of its words, counted from its start.
    Within {
        /// The first of them, and the one after the last.
        words: [u32; 2],
        /// Whether it reads those too.
        reads: bool,
    },
    /// It holds a dispatch's group counts.
    Indirect,
    /// A copy reads it.
    CopyFrom,
    /// A copy writes it.
    CopyTo,
}

impl Access {
    /// Whether the result depends on what the range held.
    pub fn reads(self) -> bool {
        !matches!(self, Self::Write | Self::CopyTo | Self::Within { reads: false, .. })
    }

    /// Whether the range may change.
    pub fn writes(self) -> bool {
        !matches!(self, Self::Uniform | Self::Read | Self::Indirect | Self::CopyFrom)
    }
}

/// How many workgroups a dispatch runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Groups<M> {
    /// Known when compiling.
    Direct([u32; 3]),
    /// Read from here when the dispatch starts.
    Indirect(Range<M>),
}

/// A kernel with everything that it needs.
#[derive(Clone, Debug)]
pub struct Dispatch<M> {
    /// Its index in [`Plan::kernels`](super::Plan::kernels).
    pub kernel: usize,
    /// The kernel's blocks, by binding number.
    pub bindings: Vec<(Range<M>, Access)>,
    /// The push constants.
    pub constants: SmallVec<[u32; 4]>,
    /// The size.
    pub groups: Groups<M>,
    /// The most workgroups that it may come to.
    pub most_groups: u32,
}

/// A command that touches memory.
#[derive(Clone, Debug)]
pub enum Work<M> {
    /// Runs a kernel.
    Dispatch(Dispatch<M>),
    /// Copies between two ranges of one size.
    Copy {
        /// The source.
        from: Range<M>,
        /// The destination.
        to: Range<M>,
    },
}

impl<M: Copy> Work<M> {
    /// Every range that it touches, and how.
    pub fn uses(&self) -> impl Iterator<Item = (Range<M>, Access)> {
        let (bindings, others) = match self {
            Self::Dispatch(Dispatch { bindings, groups: Groups::Indirect(groups), .. }) => {
                (&bindings[..], [Some((*groups, Access::Indirect)), None])
            }
            Self::Dispatch(Dispatch { bindings, .. }) => (&bindings[..], [None, None]),
            Self::Copy { from, to } => {
                (&[][..], [Some((*from, Access::CopyFrom)), Some((*to, Access::CopyTo))])
            }
        };
        bindings.iter().copied().chain(others.into_iter().flatten())
    }

    pub(crate) fn map<N>(&self, place: impl Fn(Range<M>) -> Range<N>) -> Work<N> {
        match self {
            Self::Dispatch(dispatch) => Work::Dispatch(Dispatch {
                kernel: dispatch.kernel,
                bindings: dispatch.bindings.iter().map(|&(at, how)| (place(at), how)).collect(),
                constants: dispatch.constants.clone(),
                most_groups: dispatch.most_groups,
                groups: match dispatch.groups {
                    Groups::Direct(groups) => Groups::Direct(groups),
                    Groups::Indirect(range) => Groups::Indirect(place(range)),
                },
            }),
            Self::Copy { from, to } => Work::Copy { from: place(*from), to: place(*to) },
        }
    }
}
