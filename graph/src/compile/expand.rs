//! Unrolls regions and resolves names, leaving straight lists of dispatches and copies.

use std::collections::HashMap;

use passflow_core::{Error, ErrorKind, Id, Result, Store};

use super::gates::Gate;
use super::ir::{Home, Op, Program, Span};
use super::kernel_set::{Call, KernelSet};
use super::kernels::UNSWAP;
use super::resources::Resources;
use super::{Limits, join};
use crate::builder::{Control, Graph, Node, Region};
use crate::pass::{Pass, Size, Source};
use crate::plan::{Access, Groups, Memory, Range, Work};
use crate::speculation::Progress;

/// Past this, recording takes longer than anyone would wait.
const MAX_NODES: usize = 1_000_000;

pub(super) fn expand<'a>(
    graph: &'a Graph,
    store: &'a Store,
    limits: Limits,
    kernels: KernelSet<'a>,
) -> Result<Program<'a>> {
    let mut resources = Resources::new(graph, store, limits.alignment)?;
    let (start, progress) =
        (resources.naming(), resources.add("progress", size_of::<Progress>() as u64, Home::Gate));
    let (paths, endings, decisions, loops, witnesses) = Default::default();
    let segments = vec![Vec::new()];
    let program = Program {
        resources,
        kernels,
        paths,
        segments,
        endings,
        decisions,
        loops,
        progress,
        witnesses,
    };
    let mut expander = Expander {
        graph,
        store,
        program,
        gates: Vec::new(),
        declared: 0,
        prologue: Vec::new(),
        epilogue: Vec::new(),
        params: HashMap::new(),
        reports: HashMap::new(),
        decisions: HashMap::new(),
        visited: 0,
    };
    expander.nodes(&graph.nodes, "")?;
    expander.restore(&start, 0, "")?;
    expander.finish()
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
    pub on_host: Range<Memory>,
}

pub(super) struct Expander<'a> {
    pub graph: &'a Graph,
    store: &'a Store,
    pub program: Program<'a>,
    pub gates: Vec<Gate>,
    /// Transients are numbered in program order, and those before this one have been declared.
    pub declared: usize,
    prologue: Vec<Op>,
    epilogue: Vec<Op>,
    params: HashMap<Id, Span>,
    pub reports: HashMap<Subject, Report>,
    pub decisions: HashMap<*const Region, usize>,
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
                    self.program.resources.declare(*index);
                    self.declared = index + 1;
                }
                Node::Swap(a, b) => self.program.resources.swap(*a, *b),
                Node::Readback(index, buffer) => {
                    let from = self.program.resources.span(*buffer)?;
                    let (to, on_host) = self.program.resources.outgoing(from);
                    self.program.resources.mail.readbacks.insert(*index, on_host);
                    let op = self.program.copy(&join(scope, "readback"), from, to);
                    self.push(op);
                }
                Node::Region(region) => {
                    let (body, path) = (&region.body, &join(scope, &region.name));
                    match region.control {
                        Control::Scope => self.nodes(body, path)?,
                        Control::Repeat(count) => self.repeat(count, body, path)?,
                        Control::When(condition) => self.when(region, condition, path)?,
                        Control::Until(until) => self.until(region, until, path)?,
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
                Source::Buffer(buffer, access) => (self.program.resources.span(buffer)?, access),
                Source::Param(id) => (self.param(id)?, Access::Read),
            };
            blocks.push((&*argument.name, span, access));
        }
        let constants: Vec<_> = pass.constants.iter().map(|(name, v)| (&**name, v.bits)).collect();
        let call = Call { kernel: &pass.kernel, blocks: &blocks, constants: &constants };
        if let Size::Counted { count, capacity } = pass.size {
            let record = self.count(pass, count, capacity, path)?;
            let most = self.program.measure(&pass.kernel, pass.size)?.groups;
            let op = self.program.op(path, &call, Some(record), Groups::Indirect(record), most)?;
            self.push(op);
            return Ok(());
        }
        self.dispatch(path, &call, pass.size)
    }

    /// Adds a dispatch of a known size, under the control of the innermost gate.
    pub fn dispatch(&mut self, path: &str, call: &Call, size: Size) -> Result<()> {
        let record = self.program.measure(call.kernel, size)?;
        if record.count > 0 {
            let gate = self.gates.last_mut();
            let groups = gate.map_or(Groups::Direct(record.groups), |it| it.admit(record.groups));
            let in_table = self.program.resources.constant(bytemuck::bytes_of(&record));
            let op = self.program.op(path, call, Some(in_table), groups, record.groups)?;
            self.push(op);
        }
        Ok(())
    }

    /// The index of the one that is being expanded.
    pub fn segment(&self) -> usize {
        self.program.resources.segment
    }

    pub fn push(&mut self, op: Op) {
        let segment = self.segment();
        self.program.segments[segment].push(op);
    }

    pub fn report(&mut self, subject: Subject, path: &str, bytes: usize) -> Report {
        if let Some(&report) = self.reports.get(&subject) {
            return report;
        }
        let on_device =
            self.program.resources.add_lasting(&format!("state of {path}"), bytes as u64);
        let (outgoing, on_host) = self.program.resources.outgoing(on_device);
        self.reset(path, on_device);
        let send = self.program.copy(&join(path, "report"), on_device, outgoing);
        self.epilogue.push(send);
        *self.reports.entry(subject).or_insert(Report { on_device, on_host })
    }

    fn reset(&mut self, path: &str, span: Span) {
        let zeros = self.program.resources.constant(&vec![0; span.bytes as usize]);
        let reset = self.program.copy(&join(path, "reset"), zeros, span);
        self.prologue.push(reset);
    }

    /// Kernels read a copy of each parameter, since the inbox may lie across the bus.
    fn param(&mut self, id: Id) -> Result<Span> {
        if let Some(&span) = self.params.get(&id) {
            return Ok(span);
        }
        let (name, value) = self.store.param_value(id)?;
        let from = self.program.resources.incoming(id, value.len() as u64);
        let span = self.program.resources.add_lasting(name, from.bytes);
        let op = self.program.copy("parameters", from, span);
        self.prologue.push(op);
        self.params.insert(id, span);
        Ok(span)
    }

    /// A copy cannot be turned off, so the readbacks of segments that may be submitted out of turn
    /// move to the end of the run. So do those of the last, which plans in lockstep may be given again.
    /// A kernel keeps what would be overwritten by then.
    fn defer_readbacks(&mut self) -> Result<()> {
        let mut is_written_later = vec![false; self.program.resources.list.len()];
        for segment in (1..=self.segment()).rev() {
            for op in std::mem::take(&mut self.program.segments[segment]).into_iter().rev() {
                let kept = match op.work {
                    Work::Copy { from, to } => {
                        let is_lost = is_written_later[from.memory] && from.bytes > 0;
                        let keep = is_lost.then(|| self.keep(from)).transpose()?;
                        let from = keep.as_ref().map_or(from, |(_, kept)| *kept);
                        self.epilogue.push(Op { work: Work::Copy { from, to }, ..op });
                        keep.map(|(op, _)| op)
                    }
                    _ => {
                        let written = op.work.uses().filter(|(_, how)| how.writes());
                        written.for_each(|(span, _)| is_written_later[span.memory] = true);
                        Some(op)
                    }
                };
                self.program.segments[segment].extend(kept);
            }
            self.program.segments[segment].reverse();
        }
        Ok(())
    }

    /// The pass that copies `from` to memory of its own, and that memory.
    fn keep(&mut self, from: Span) -> Result<(Op, Span)> {
        let kept = self.program.resources.add_lasting("readback", from.bytes);
        let blocks = [("away", from, Access::Read), ("home", kept, Access::Write)];
        let call = Call { kernel: &UNSWAP, blocks: &blocks, constants: &[] };
        Ok((self.program.over_words("readback", &call, from.bytes / 4)?, kept))
    }

    fn finish(mut self) -> Result<Program<'a>> {
        if self.segment() > 0 {
            self.reset("", self.program.progress);
            self.defer_readbacks()?;
        }
        std::mem::take(&mut self.epilogue).into_iter().for_each(|op| self.push(op));
        self.program.segments[0].splice(0..0, self.prologue);
        Ok(self.program)
    }
}
