//! A pass: a kernel, what it is bound to, and a size.

use std::borrow::Cow;
use std::ops::Range;

use passflow_core::{Buffer, Element, Id, Kernel, Layout, Param, RawBuffer, ScalarValue};
use smallvec::SmallVec;

use crate::builder::{Graph, Node};
use crate::plan::Access;

type Name = Cow<'static, str>;

#[derive(Debug)]
pub(crate) struct Pass {
    pub name: Option<String>,
    pub kernel: Kernel,
    pub arguments: Vec<Argument>,
    pub constants: SmallVec<[(Name, ScalarValue); 2]>,
    pub size: Size,
}

impl Pass {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.kernel.name())
    }
}

#[derive(Debug)]
pub(crate) struct Argument {
    pub name: Name,
    pub source: Source,
    pub layout: fn() -> Layout,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Buffer(RawBuffer, Access),
    Param(Id),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Size {
    Invocations(usize),
    Groups(usize),
    Grid([u32; 3]),
    Counted { count: RawBuffer, capacity: usize },
}

/// A pass under construction. One of the `over` methods adds it to the graph.
///
/// Each `name` is the one that the kernel's code uses: a block's instance name, or its only
/// member's. The declared access must match the block's qualifier, and `T` its layout.
#[must_use = "a pass joins the graph only when it is given a size with `over`"]
#[derive(Debug)]
pub struct PassBuilder<'g> {
    graph: &'g mut Graph,
    pass: Box<Pass>,
}

impl<'g> PassBuilder<'g> {
    pub(crate) fn new(graph: &'g mut Graph, kernel: &Kernel) -> Self {
        let pass = Pass {
            name: None,
            kernel: kernel.clone(),
            arguments: Vec::new(),
            constants: SmallVec::new(),
            size: Size::Invocations(0),
        };
        Self { graph, pass: Box::new(pass) }
    }

    /// Gives the pass a name other than its kernel's.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.pass.name = Some(name.into());
        self
    }

    /// Binds a `readonly` block.
    pub fn read<T: Element>(self, name: impl Into<Name>, buffer: Buffer<T>) -> Self {
        self.bind::<T>(name, Source::Buffer(buffer.raw(), Access::Read))
    }

    /// Binds a `writeonly` block. Elements that the kernel leaves alone keep their values.
    pub fn write<T: Element>(self, name: impl Into<Name>, buffer: Buffer<T>) -> Self {
        self.bind::<T>(name, Source::Buffer(buffer.raw(), Access::Write))
    }

    /// Binds a block that the kernel reads and writes.
    pub fn update<T: Element>(self, name: impl Into<Name>, buffer: Buffer<T>) -> Self {
        self.bind::<T>(name, Source::Buffer(buffer.raw(), Access::Update))
    }

    /// Binds a block that the kernel changes only by integer atomics that commute, so that
    /// passes which accumulate into one buffer can run together.
    pub fn accumulate<T: Element>(self, name: impl Into<Name>, buffer: Buffer<T>) -> Self {
        self.bind::<T>(name, Source::Buffer(buffer.raw(), Access::Accumulate))
    }

    /// As [`write`](Self::write), for a kernel that keeps to these `elements`. It still sees the whole buffer.
    /// Passes whose elements do not overlap can run together.
    pub fn write_within<T: Element>(
        self,
        name: impl Into<Name>,
        buffer: Buffer<T>,
        elements: Range<usize>,
    ) -> Self {
        self.bind::<T>(name, Source::Buffer(buffer.raw(), within::<T>(elements, false)))
    }

    /// The same for [`update`](Self::update).
    pub fn update_within<T: Element>(
        self,
        name: impl Into<Name>,
        buffer: Buffer<T>,
        elements: Range<usize>,
    ) -> Self {
        self.bind::<T>(name, Source::Buffer(buffer.raw(), within::<T>(elements, true)))
    }

    /// Binds a parameter to a `uniform` or `readonly buffer` block.
    pub fn param<T: Element>(self, name: impl Into<Name>, param: Param<T>) -> Self {
        self.bind::<T>(name, Source::Param(param.id()))
    }

    /// Sets a member of the kernel's `push_constant` block. It is fixed once compiled.
    pub fn constant(mut self, name: impl Into<Name>, value: impl Into<ScalarValue>) -> Self {
        self.pass.constants.push((name.into(), value.into()));
        self
    }

    /// Runs one invocation for each of `count` elements.
    pub fn over(self, count: usize) {
        self.finish(Size::Invocations(count));
    }

    /// Runs `groups` whole workgroups.
    pub fn over_groups(self, groups: usize) {
        self.finish(Size::Groups(groups));
    }

    /// Runs a grid of workgroups, exactly as `vkCmdDispatch` does.
    pub fn over_grid(self, groups: [u32; 3]) {
        self.finish(Size::Grid(groups));
    }

    /// Runs one invocation for each element of a list whose length the device has left in the
    /// first element of `count`.
    ///
    /// If that is over `capacity`, only `capacity` invocations run, and the run ends with
    /// [`ErrorKind::Overflow`](passflow_core::ErrorKind::Overflow).
    pub fn over_count(self, count: Buffer<u32>, capacity: usize) {
        self.finish(Size::Counted { count: count.raw(), capacity });
    }

    fn bind<T: Element>(mut self, name: impl Into<Name>, source: Source) -> Self {
        self.pass.arguments.push(Argument { name: name.into(), source, layout: T::layout });
        self
    }

    fn finish(mut self, size: Size) {
        self.pass.size = size;
        self.graph.nodes.push(Node::Pass(self.pass));
    }
}

fn within<T>(elements: Range<usize>, reads: bool) -> Access {
    let words = [elements.start, elements.end]
        .map(|it| u32::try_from(it.saturating_mul(size_of::<T>()) / 4).unwrap_or(u32::MAX));
    Access::Within { words, reads }
}
