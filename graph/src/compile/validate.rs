//! Finds the user's mistakes, while the graph still has the shape that they gave it.

use passflow_core::{Error, RawBuffer, Result, Store};

use super::kernel_set::KernelSet;
use super::signature::{Signature, mismatch};
use super::{Limits, join, sizes};
use crate::builder::{Control, Graph, Node, Region};
use crate::pass::{Pass, Size, Source};

pub(super) fn validate(
    graph: &Graph,
    store: &Store,
    limits: Limits,
    kernels: &mut KernelSet,
) -> Result<()> {
    let states = vec![State::Absent; graph.transients.len()];
    Validator { graph, store, limits, kernels, states, changes: Vec::new(), depth: 0 }
        .nodes(&graph.nodes, "")
}

/// What is known of a transient at one point of the graph.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Absent,
    Unwritten,
    Written,
}

struct Validator<'a, 'k> {
    graph: &'a Graph,
    store: &'a Store,
    limits: Limits,
    kernels: &'a mut KernelSet<'k>,
    states: Vec<State>,
    /// Each change of state with the state before it, so that a region's effects can be undone.
    changes: Vec<(usize, State)>,
    /// How many loops and `when`s enclose this point.
    depth: usize,
}

impl<'a> Validator<'a, '_> {
    fn nodes(&mut self, nodes: &[Node], scope: &str) -> Result<()> {
        let here = |error: Error| if scope.is_empty() { error } else { error.at(scope) };
        for node in nodes {
            match node {
                Node::Pass(pass) => self.pass(pass).map_err(|e| e.at(join(scope, pass.name())))?,
                Node::Declare(index) => self.set(*index, State::Unwritten),
                Node::Swap(a, b) => self.swap(*a, *b).map_err(|e| e.at(join(scope, "swap")))?,
                Node::Readback(_, buffer) => {
                    self.readback(*buffer).map_err(|e| e.at(join(scope, "readback")))?;
                }
                Node::Region(region) => self.region(region, &join(scope, &region.name))?,
                Node::Rejected(error) => return Err(here(error.clone())),
            }
        }
        Ok(())
    }

    fn region(&mut self, region: &Region, path: &str) -> Result<()> {
        let always_runs = match region.control {
            Control::Scope => return self.nodes(&region.body, path),
            Control::Repeat(count) => count > 0,
            Control::Until(until) if until.cap == 0 => {
                return Err(mismatch("a loop's cap must be at least 1").at(path));
            }
            Control::Until(_) => true,
            Control::When(condition) => {
                self.first_word(condition.value).map_err(|error| error.at(path))?;
                false
            }
        };
        let first_change = self.changes.len();
        self.depth += 1;
        self.nodes(&region.body, path)?;
        self.depth -= 1;
        if let Control::Until(until) = region.control {
            self.first_word(until.condition.value).map_err(|error| error.at(path))?;
        }
        for &(index, before) in self.changes[first_change..].iter().rev() {
            if before == State::Absent || !always_runs {
                self.states[index] = before;
            }
        }
        Ok(())
    }

    fn pass(&mut self, pass: &Pass) -> Result<()> {
        let (_, interface) = self.kernels.get(&pass.kernel)?;
        let signature = Signature { pass, interface: &interface, limits: self.limits };
        signature.check_names()?;
        for argument in &pass.arguments {
            let bound_as = |error: Error| error.at(format_args!("`{}`", argument.name));
            let (name, bytes) = match argument.source {
                Source::Buffer(buffer, _) if buffer.id.owner != self.graph.owner => {
                    (self.existing(buffer).map_err(bound_as)?, buffer.bytes)
                }
                Source::Buffer(buffer, access) if access.reads() => {
                    (self.readable(buffer)?, buffer.bytes)
                }
                Source::Buffer(buffer, _) => (self.existing(buffer)?, buffer.bytes),
                Source::Param(id) => {
                    let (name, value) = self.store.param_value(id).map_err(bound_as)?;
                    (name, value.len() as u64)
                }
            };
            let subject = match &*argument.name {
                block if block == name => format!("`{name}`"),
                block => format!("`{name}` (bound as `{block}`)"),
            };
            signature.check_argument(argument, &subject, bytes)?;
        }
        self.check_aliasing(pass)?;
        if let Size::Counted { count, .. } = pass.size {
            self.first_word(count)?;
        }
        sizes::measure(pass.size, &pass.kernel, &interface)?;
        for argument in &pass.arguments {
            if let Source::Buffer(buffer, access) = argument.source
                && let Some(index) = buffer.id.index_in(self.graph.owner)
                && access.writes()
            {
                self.set(index, State::Written);
            }
        }
        Ok(())
    }

    /// GLSL may assume that blocks do not overlap, so a written buffer has one name in a kernel.
    fn check_aliasing(&self, pass: &Pass) -> Result<()> {
        let buffers = pass.arguments.iter().filter_map(|argument| match argument.source {
            Source::Buffer(buffer, access) => Some((&argument.name, buffer, access.writes())),
            Source::Param(_) => None,
        });
        for (index, (block, buffer, writes)) in buffers.clone().enumerate() {
            let mut earlier = buffers.clone().take(index);
            if let Some((other, ..)) = earlier.find(|(_, b, w)| b.id == buffer.id && (writes || *w))
            {
                let name = self.existing(buffer)?;
                let message =
                    format!("`{name}` is written, and bound as both `{other}` and `{block}`");
                return Err(mismatch(message).help("use one block with `update`, or two buffers"));
            }
        }
        Ok(())
    }

    fn swap(&self, a: RawBuffer, b: RawBuffer) -> Result<()> {
        let (first, second) = (self.readable(a)?, self.readable(b)?);
        if a.bytes != b.bytes {
            let (ours, theirs) = (a.bytes, b.bytes);
            return Err(mismatch(format!("`{first}` is {ours} bytes, but `{second}` is {theirs}")));
        }
        Ok(())
    }

    fn readback(&self, buffer: RawBuffer) -> Result<()> {
        let name = self.readable(buffer)?;
        if self.depth > 0 {
            let error = mismatch(format!("`{name}` is read back inside a loop or a `when`"));
            return Err(error.help("read it back after the region"));
        }
        Ok(())
    }

    fn first_word(&self, buffer: RawBuffer) -> Result<()> {
        let name = self.readable(buffer)?;
        if buffer.bytes < 4 {
            return Err(mismatch(format!("`{name}` is empty, so it has no value to use")));
        }
        Ok(())
    }

    /// The name of a buffer that holds something.
    fn readable(&self, buffer: RawBuffer) -> Result<&'a str> {
        let name = self.existing(buffer)?;
        match buffer.id.index_in(self.graph.owner).map(|index| self.states[index]) {
            Some(State::Unwritten) => {
                let error =
                    mismatch(format!("the transient `{name}` is read before it is written"));
                Err(error.help("write it first, outside any `when` that may be skipped"))
            }
            _ => Ok(name),
        }
    }

    /// The name of a buffer that may be used here.
    fn existing(&self, buffer: RawBuffer) -> Result<&'a str> {
        let Some(index) = buffer.id.index_in(self.graph.owner) else {
            return Ok(&self.store.info(buffer.id)?.name);
        };
        let name = &self.graph.transients[index].name;
        if self.states[index] == State::Absent {
            let message = format!("the transient `{name}` is used after its loop or `when` ended");
            return Err(mismatch(message).help("declare it before that region"));
        }
        Ok(name)
    }

    fn set(&mut self, index: usize, state: State) {
        let before = std::mem::replace(&mut self.states[index], state);
        if before != state {
            self.changes.push((index, before));
        }
    }
}
