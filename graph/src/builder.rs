//! The graph that users build: passes and regions in program order.

use std::marker::PhantomData;

use passflow_core::{Buffer, Condition, Element, Error, Id, Kernel, Layout, Owner, RawBuffer};

use crate::pass::{Pass, PassBuilder};

/// A sequence of compute passes, as plain data.
///
/// Write passes in the order in which they should take effect. The compiler derives their
/// dependencies from what each one reads and writes, runs independent ones together, and drops
/// those whose results nothing uses. Mistakes are reported when the graph is compiled.
#[derive(Debug, Default)]
pub struct Graph {
    pub(crate) owner: Owner,
    /// The innermost region that is being built; once building is done, the whole graph.
    pub(crate) nodes: Vec<Node>,
    pub(crate) transients: Vec<Transient>,
    /// Every buffer that takes part in a swap.
    pub(crate) swapped: Vec<RawBuffer>,
    loops: usize,
    readbacks: usize,
}

#[derive(Debug)]
pub(crate) struct Transient {
    pub name: String,
    pub bytes: u64,
    pub layout: fn() -> Layout,
}

#[derive(Debug)]
pub(crate) enum Node {
    Pass(Box<Pass>),
    /// The transient with this index begins to exist, with nothing in it.
    Declare(usize),
    Swap(RawBuffer, RawBuffer),
    Readback(usize, RawBuffer),
    Region(Region),
    Rejected(Error),
}

#[derive(Debug)]
pub(crate) struct Region {
    pub name: String,
    pub control: Control,
    pub body: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Control {
    Scope,
    Repeat(usize),
    When(Condition),
    Until(Until),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Until {
    pub index: usize,
    pub cap: usize,
    pub condition: Condition,
}

/// A [`Graph::repeat_until`], by which a frame is asked how the loop ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop(#[doc(hidden)] pub Id);

/// A [`Graph::readback`], by which a frame is asked for the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Readback<T>(#[doc(hidden)] pub Id, PhantomData<fn() -> T>);

impl Graph {
    /// A graph with no passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pass that runs `kernel`. Bind its buffers, then give it a size.
    pub fn pass(&mut self, kernel: &Kernel) -> PassBuilder<'_> {
        PassBuilder::new(self, kernel)
    }

    /// Scratch memory for `len` elements, which must be written before it is read.
    ///
    /// It keeps nothing from one run to the next, and shares memory with other transients whose
    /// lives do not overlap its own. One declared in a loop or a `when` ends with that region.
    pub fn transient<T: Element>(&mut self, name: impl Into<String>, len: usize) -> Buffer<T> {
        let index = self.transients.len();
        let buffer = Buffer::new(Id { owner: self.owner, index }, len);
        self.transients.push(Transient {
            name: name.into(),
            bytes: buffer.raw().bytes,
            layout: T::layout,
        });
        self.nodes.push(Node::Declare(index));
        buffer
    }

    /// Exchanges the contents of two buffers of one length.
    ///
    /// Later passes are bound the other way round, so nothing moves. Only an odd number of swaps
    /// costs a copy, at the end of the run or of a region whose course the device decides.
    pub fn swap<T: Element>(&mut self, a: Buffer<T>, b: Buffer<T>) {
        for buffer in [a.raw(), b.raw()] {
            if !self.swapped.contains(&buffer) {
                self.swapped.push(buffer);
            }
        }
        self.nodes.push(Node::Swap(a.raw(), b.raw()));
    }

    /// Copies what `buffer` holds at this point to the host, on every run.
    pub fn readback<T: Element>(&mut self, buffer: Buffer<T>) -> Readback<T> {
        let index = self.readbacks;
        self.readbacks += 1;
        self.nodes.push(Node::Readback(index, buffer.raw()));
        Readback(Id { owner: self.owner, index }, PhantomData)
    }

    /// Groups passes under a name, for errors and profiles. It does not change the schedule.
    pub fn scope<R>(&mut self, name: impl Into<String>, body: impl FnOnce(&mut Self) -> R) -> R {
        let (body, result) = self.collect(body);
        self.region(name, Control::Scope, body);
        result
    }

    /// Runs the passes of `body` `count` times. The closure itself is called once.
    pub fn repeat<R>(
        &mut self,
        name: impl Into<String>,
        count: usize,
        body: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let (body, result) = self.collect(body);
        self.region(name, Control::Repeat(count), body);
        result
    }

    /// Runs `body` until the condition that it returns holds, at least once and at most `cap`
    /// times. The loop also ends if the tested value is a NaN or an infinity.
    ///
    /// The cost follows the iterations that run, so a generous cap is free.
    pub fn repeat_until(
        &mut self,
        name: impl Into<String>,
        cap: usize,
        body: impl FnOnce(&mut Self) -> Condition,
    ) -> Loop {
        let index = self.loops;
        self.loops += 1;
        let (body, condition) = self.collect(body);
        self.region(name, Control::Until(Until { index, cap, condition }), body);
        Loop(Id { owner: self.owner, index })
    }

    /// Runs `body` only if `condition` holds at this point. The device decides.
    pub fn when<R>(
        &mut self,
        name: impl Into<String>,
        condition: Condition,
        body: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let (body, result) = self.collect(body);
        self.region(name, Control::When(condition), body);
        result
    }

    /// Makes compiling fail with `error`, placed at the current scope. It lets a function that
    /// adds passes refuse its arguments without returning a `Result`.
    pub fn reject(&mut self, error: Error) {
        self.nodes.push(Node::Rejected(error));
    }

    fn collect<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> (Vec<Node>, R) {
        let outer = std::mem::take(&mut self.nodes);
        let result = body(self);
        (std::mem::replace(&mut self.nodes, outer), result)
    }

    fn region(&mut self, name: impl Into<String>, control: Control, body: Vec<Node>) {
        self.nodes.push(Node::Region(Region { name: name.into(), control, body }));
    }
}
