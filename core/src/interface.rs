//! What reflection finds in a compiled kernel.

use crate::{Layout, ScalarKind, Site};

/// The memory qualifier of a storage block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    /// `readonly`
    ReadOnly,
    /// `writeonly`
    WriteOnly,
    /// Neither.
    ReadWrite,
}

/// How a block is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// `uniform`
    Uniform,
    /// `buffer`
    Storage(Qualifier),
}

/// One block of a kernel. Its binding number is its place in [`Interface::slots`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The name that the kernel's code uses for it.
    pub name: String,
    /// How it is declared.
    pub kind: BlockKind,
    /// The layout of one element.
    pub element: Layout,
    /// How many elements it declares; none for a run-time array.
    pub len: Option<usize>,
}

/// One member of a kernel's push-constant block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConstantSlot {
    /// Its name.
    pub name: String,
    /// Bytes from the start of the block.
    pub offset: usize,
    /// Its type.
    pub kind: ScalarKind,
}

/// Everything that a pass must agree with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    /// Invocations in a workgroup.
    pub group_size: u32,
    /// The blocks.
    pub slots: Vec<Slot>,
    /// The fixed constants.
    pub constants: Vec<ConstantSlot>,
    /// Only a sanitized kernel has any.
    pub sites: Vec<Site>,
}

impl Interface {
    /// The block through which `passflow/index.glsl` learns the size of a pass.
    pub const DISPATCH_SLOT: &str = "passflow_dispatch";

    /// The block called `name`, and its binding number.
    pub fn slot(&self, name: &str) -> Option<(usize, &Slot)> {
        self.slots.iter().enumerate().find(|(_, slot)| slot.name == name)
    }

    /// The size of the push-constant block.
    pub fn constant_bytes(&self) -> usize {
        self.constants.iter().map(|constant| constant.offset + 4).max().unwrap_or(0)
    }
}
