//! Unrolls regions and resolves names, leaving straight lists of dispatches and copies.

use std::collections::HashMap;

use passflow_core::{Error, ErrorKind, Id, Kernel, Result, Store};

use super::control::Gate;
use super::ir::{Home, Op, Paths, Program, Replay, ResourceId, Span};
use super::kernel_set::{Call, KernelSet};
use super::resources::Resources;
use super::sizes::{self, DispatchRecord};
use super::{Limits, join};
use crate::builder::{Control, Graph, Node};
use crate::pass::{Pass, Size, Source};
use crate::plan::{Access, Groups, Memory, Range, Step, Work};

/// Past this, recording takes longer than anyone would wait.
const MAX_NODES: usize = 1_000_000;

pub(super) fn expand<'a>(
    graph: &'a Graph,
    store: &'a Store,
    limits: Limits,
    kernels: KernelSet<'a>,
) -> Result<Program<'a>> {
    let mut expander = Expander {
        graph,
        store,
        kernels,
        resources: Resources::new(graph, store, limits.alignment)?,
        segments: vec![Vec::new()],
        steps: vec![Step::Submit(0)],
        replays: Vec::new(),
        gates: Vec::new(),
        declared: 0,
        prologue: Vec::new(),
        epilogue: Vec::new(),
        paths: Paths::default(),
        params: HashMap::new(),
        reports: HashMap::new(),
        visited: 0,
    };
    let start = expander.resources.naming();
    expander.nodes(&graph.nodes, "")?;
    expander.restore(&start, 0, "")?;
    Ok(expander.finish())
}

/// What the device keeps a record of, for the host to read after the run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Loop(usize),
    List(*const Pass),
}

/// A record that starts each run as zeros and ends it in the outbox.
#[derive(Clone, Copy)]
pub(super) struct Report {
    pub on_device: Span,
    pub outgoing: Span,
    pub on_host: Range<Memory>,
}

pub(super) struct Expander<'a> {
    pub graph: &'a Graph,
    store: &'a Store,
    pub kernels: KernelSet<'a>,
    pub resources: Resources<'a>,
    /// A gate's place stays empty until the passes that it controls are known.
    pub segments: Vec<Vec<Option<Op>>>,
    /// The steps of the innermost replayed loop, or of the whole program.
    pub steps: Vec<Step>,
    pub replays: Vec<Replay>,
    pub gates: Vec<Gate>,
    /// Transients are numbered in program order, and those before this one have been declared.
    pub declared: usize,
    prologue: Vec<Op>,
    epilogue: Vec<Op>,
    pub paths: Paths,
    params: HashMap<Id, Span>,
    pub reports: HashMap<Subject, Report>,
    visited: usize,
}

impl<'a> Expander<'a> {
    pub fn nodes(&mut self, nodes: &[Node], scope: &str) -> Result<()> {
        self.visited += nodes.len().max(1);
        if self.visited > MAX_NODES {
            let message = format!("the graph unrolls to more than {MAX_NODES} passes");
            let help = "use `repeat_until` for a long loop, or run the program several times";
            return Err(Error::new(ErrorKind::Limit, message).at(scope).help(help));
        }
        for node in nodes {
            match node {
                Node::Pass(pass) => self.pass(pass, &join(scope, pass.name()))?,
                Node::Declare(index) => {
                    self.resources.declare(*index);
                    self.declared = index + 1;
                }
                Node::Swap(a, b) => self.resources.swap(*a, *b),
                Node::Readback(index, buffer) => {
                    let from = self.resources.span(*buffer)?;
                    let (to, on_host) = self.resources.outgoing(from);
                    self.resources.mail.readbacks.insert(*index, on_host);
                    let op = self.copy(&join(scope, "readback"), from, to);
                    self.push(op);
                }
                Node::Region(region) => {
                    let (body, path) = (&region.body, &join(scope, &region.name));
                    match region.control {
                        Control::Scope => self.nodes(body, path)?,
                        Control::Repeat(count) => self.repeat(count, body, path)?,
                        Control::When(condition) => self.when(condition, body, path)?,
                        Control::Until(until) => self.until(until, body, path)?,
                    }
                }
                Node::Rejected(error) => return Err(error.clone()),
            }
        }
        Ok(())
    }

    fn repeat(&mut self, count: usize, body: &[Node], path: &str) -> Result<()> {
        let declared = self.declared;
        (0..count).try_for_each(|_| {
            self.declared = declared;
            self.nodes(body, path)
        })
    }

    fn pass(&mut self, pass: &Pass, path: &str) -> Result<()> {
        let mut blocks = Vec::with_capacity(pass.arguments.len() + 1);
        for argument in &pass.arguments {
            let (span, access) = match argument.source {
                Source::Buffer(buffer, access) => (self.resources.span(buffer)?, access),
                Source::Param(id) => (self.param(id)?, Access::Read),
            };
            blocks.push((&*argument.name, span, access));
        }
        let constants: Vec<_> = pass.constants.iter().map(|(name, v)| (&**name, v.bits)).collect();
        let call = Call { kernel: &pass.kernel, blocks: &blocks, constants: &constants };
        if let Size::Counted { count, capacity } = pass.size {
            let record = self.count(pass, count, capacity, path)?;
            let op = self.op(path, &call, Some(record), Groups::Indirect(record))?;
            self.push(op);
            return Ok(());
        }
        self.dispatch(path, &call, pass.size)
    }

    /// Adds a dispatch of a known size, under the control of the innermost gate.
    pub fn dispatch(&mut self, path: &str, call: &Call, size: Size) -> Result<()> {
        let record = self.measure(call.kernel, size)?;
        if record.count > 0 {
            let groups = self.gated(record.groups);
            let record = self.resources.constant(bytemuck::bytes_of(&record));
            let op = self.op(path, call, Some(record), groups)?;
            self.push(op);
        }
        Ok(())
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
    ) -> Result<Op> {
        Ok(Op { path: self.paths.index(path), work: self.kernels.bind(call, record, groups)? })
    }

    pub fn copy(&mut self, path: &str, from: Span, to: Span) -> Op {
        Op { path: self.paths.index(path), work: Work::Copy { from, to } }
    }

    pub fn push(&mut self, op: Op) {
        let last = self.segments.len() - 1;
        self.segments[last].push(Some(op));
    }

    pub fn report(&mut self, subject: Subject, path: &str, bytes: usize) -> Report {
        if let Some(&report) = self.reports.get(&subject) {
            return report;
        }
        let on_device =
            self.resources.add(&format!("state of {path}"), bytes as u64, Home::Lasting);
        let (outgoing, on_host) = self.resources.outgoing(on_device);
        let zeros = self.resources.constant(&vec![0; bytes]);
        let reset = self.copy(&join(path, "reset"), zeros, on_device);
        self.prologue.push(reset);
        let send = self.copy(&join(path, "report"), on_device, outgoing);
        self.epilogue.push(send);
        *self.reports.entry(subject).or_insert(Report { on_device, outgoing, on_host })
    }

    /// Kernels read a copy of each parameter, since the inbox may lie across the bus.
    fn param(&mut self, id: Id) -> Result<Span> {
        if let Some(&span) = self.params.get(&id) {
            return Ok(span);
        }
        let (name, value) = self.store.param_value(id)?;
        let from = self.resources.incoming(id, value.len() as u64);
        let span = self.resources.add(name, from.bytes, Home::Lasting);
        let op = self.copy("parameters", from, span);
        self.prologue.push(op);
        self.params.insert(id, span);
        Ok(span)
    }

    fn finish(mut self) -> Program<'a> {
        std::mem::take(&mut self.epilogue).into_iter().for_each(|op| self.push(op));
        self.segments[0].splice(0..0, self.prologue.into_iter().map(Some));
        let filled = |ops: Vec<Option<Op>>| ops.into_iter().flatten().collect();
        let segments = self.segments.into_iter().map(filled).collect();
        let Self { resources, kernels, paths, steps, replays, .. } = self;
        Program { resources, kernels, paths, steps, segments, replays, witnesses: HashMap::new() }
    }
}
