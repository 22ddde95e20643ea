//! Lowers the regions whose course the device decides. Vulkan has no branch and no loop.
//!
//! A *gate* turns passes off: they become indirect dispatches, and a small kernel writes either
//! their true sizes or zeros. A loop is a chain of gated iterations. Skipped passes still pay for
//! their barriers, so only a few iterations are recorded, and the host replays that chunk until
//! the loop's state says that it has ended.

use std::sync::LazyLock;

use passflow_core::{Condition, Kernel, RawBuffer, Result, Test};

use super::expand::{Expander, Subject};
use super::ir::{Home, Replay, ResourceId, Span};
use super::join;
use super::kernel_set::Call;
use super::sizes::DispatchRecord;
use crate::builder::{Control, Node, Until};
use crate::outcome::LoopState;
use crate::pass::{Pass, Size};
use crate::plan::Access::{Read, Update, Write};
use crate::plan::{CountedList, Groups, Step};

/// A chunk holds about this many passes: enough to hide a round trip to the host.
const CHUNK_PASSES: usize = 192;
const MAX_CHUNK_ITERATIONS: usize = 8;

/// The stride of one dispatch's group counts, which kernels see as a `uvec4`.
const GROUPS_BYTES: u64 = 16;

macro_rules! gate_kernel {
    ($name:literal) => {
        LazyLock::new(|| {
            let shared = include_str!("kernels/gate.glsl");
            let own = include_str!(concat!("kernels/", $name, ".comp"));
            Kernel::glsl($name, own.replace("#include \"gate.glsl\"", shared))
        })
    };
}
static DECIDE: LazyLock<Kernel> = gate_kernel!("decide");
static ADVANCE: LazyLock<Kernel> = gate_kernel!("advance");
static COUNT: LazyLock<Kernel> =
    LazyLock::new(|| Kernel::glsl("count", include_str!("kernels/count.comp")));
static UNSWAP: LazyLock<Kernel> =
    LazyLock::new(|| Kernel::glsl("unswap", include_str!("kernels/unswap.comp")));

pub(super) struct Gate {
    /// Its first word is not zero while the gate is open.
    flag: Span,
    /// The group counts that its passes read.
    groups: ResourceId,
    /// Their true values.
    sizes: Vec<[u32; 4]>,
    /// The segment and place reserved for the pass that sets the gate.
    setter: (usize, usize),
}

/// A comparison as `gate.glsl` takes it.
#[derive(Clone, Copy)]
struct Comparison {
    tested: Span,
    word: u32,
    test: u32,
    operand: u32,
}

impl Comparison {
    const EQUAL: u32 = 2;

    fn new(tested: Span, test: Test) -> Self {
        let (test, operand) = match test {
            Test::Below(threshold) => (0, threshold.to_bits()),
            Test::Above(threshold) => (1, threshold.to_bits()),
            Test::Zero => (Self::EQUAL, 0),
            Test::NonZero => (3, 0),
        };
        Self { tested, word: 0, test, operand }
    }
}

impl Expander<'_> {
    pub fn when(&mut self, condition: Condition, body: &[Node], path: &str) -> Result<()> {
        let comparison = self.comparison(condition)?;
        let (naming, declared) = (self.resources.naming(), self.declared);
        self.only_if(comparison, path, |this| {
            this.nodes(body, path)?;
            this.restore(&naming, declared, path)
        })
    }

    pub fn until(&mut self, until: Until, body: &[Node], path: &str) -> Result<()> {
        let report = self.report(Subject::Loop(until.index), path, size_of::<LoopState>());
        self.resources.mail.loops.insert(until.index, report.on_host);
        self.resources.mail.loop_paths.insert(until.index, path.to_owned());
        let state = report.on_device;
        let declared = self.declared;

        let namings = if chunk_length(body) >= until.cap {
            self.iterations(until, body, state, path)?
        } else {
            let outer_steps = std::mem::take(&mut self.steps);
            let (first_segment, first_inner) = (self.segments.len(), self.resources.list.len());
            self.start_segment();
            let namings = self.iterations(until, body, state, path)?;
            // Between chunks the host needs only to know whether the loop is running.
            let [flag, sent] = [state, report.outgoing].map(|it| Span { bytes: 4, ..it });
            let send = self.copy(&join(path, "report"), flag, sent);
            self.push(send);
            self.replays.push(Replay { segments: first_segment..self.segments.len(), first_inner });
            let body = std::mem::replace(&mut self.steps, outer_steps);
            self.steps.push(Step::Replay { body, state: report.on_host });
            self.start_segment();
            namings
        };

        // Which way round the swapped buffers were left depends on how many iterations ran.
        for (phase, naming) in (0..).zip(&namings).skip(1) {
            let (word, test) = (LoopState::PHASE_WORD, Comparison::EQUAL);
            self.resources.set_naming(naming);
            self.only_if(Comparison { tested: state, word, test, operand: phase }, path, |this| {
                this.restore(&namings[0], declared, path)
            })?;
        }
        self.resources.set_naming(&namings[0]);
        Ok(())
    }

    /// Expands one chunk of a loop, ending with the names as they began unless the cap comes
    /// first. Returns the naming after 0, 1, 2… iterations, until it repeats.
    fn iterations(
        &mut self,
        until: Until,
        body: &[Node],
        state: Span,
        path: &str,
    ) -> Result<Vec<Vec<ResourceId>>> {
        let (mut namings, declared) = (vec![self.resources.naming()], self.declared);
        let chunk = chunk_length(body);
        let mut checks = Vec::new();
        // The first iteration needs no gate of its own: a chunk is run only for a running loop.
        self.nodes(body, path)?;
        for done in 1.. {
            let naming = self.resources.naming();
            let is_back = naming == namings[0];
            if !is_back && namings.len() == done {
                namings.push(naming);
            }
            let is_last = done == until.cap || (done >= chunk && is_back);
            let comparison = self.comparison(until.condition)?;
            self.open_gate(state, path);
            if !is_last {
                self.declared = declared;
                self.nodes(body, path)?;
            }
            checks.extend(self.gates.pop().map(|gate| (gate, comparison)));
            if is_last {
                break;
            }
        }
        for (index, (gate, comparison)) in checks.into_iter().enumerate() {
            let constants = [
                ("starts_chunk", u32::from(index == 0)),
                ("cap", u32::try_from(until.cap).unwrap_or(u32::MAX)),
                ("period", namings.len() as u32),
            ];
            self.set_gate(gate, &ADVANCE, comparison, &constants, path)?;
        }
        Ok(namings)
    }

    /// Moves data so that the swapped buffers are named as in `target` again. Of the transients,
    /// only the first `declared` are still wanted.
    pub fn restore(&mut self, target: &[ResourceId], declared: usize, scope: &str) -> Result<()> {
        let graph = self.graph;
        let is_wanted = |name: usize| {
            graph.swapped[name].id.index_in(graph.owner).is_none_or(|index| index < declared)
        };
        let mut naming = self.resources.naming();
        for name in (0..naming.len()).filter(|&name| is_wanted(name)) {
            let occupant = naming.iter().position(|&holder| holder == target[name]);
            let Some(occupant) = occupant.filter(|&occupant| occupant != name) else { continue };
            let [away, home] = [name, occupant].map(|name| self.resources.whole(naming[name]));
            let (kernel, accesses) = if is_wanted(occupant) {
                (UNSWAP.clone().define("EXCHANGE", "1"), [Update, Update])
            } else {
                (UNSWAP.clone(), [Read, Write])
            };
            let blocks = [("away", away, accesses[0]), ("home", home, accesses[1])];
            let call = Call { kernel: &kernel, blocks: &blocks, constants: &[] };
            let words = Size::Invocations(away.bytes as usize / 4);
            self.dispatch(&join(scope, "unswap"), &call, words)?;
            naming.swap(name, occupant);
        }
        self.resources.set_naming(target);
        Ok(())
    }

    /// Adds the pass that sizes `pass` from a list's length, and returns the record it writes.
    pub fn count(
        &mut self,
        pass: &Pass,
        count: RawBuffer,
        capacity: usize,
        path: &str,
    ) -> Result<Span> {
        let count = self.resources.span(count)?;
        let is_new = !self.reports.contains_key(&Subject::List(pass));
        let report = self.report(Subject::List(pass), path, size_of::<u32>());
        if is_new {
            let (path, count) =
                (self.paths.index(path), self.resources.list[count.memory].name.clone());
            let list = CountedList { path, count, capacity, longest: report.on_host };
            self.resources.mail.lists.push(list);
        }
        let full = self.measure(&pass.kernel, pass.size)?;
        let bytes = size_of::<DispatchRecord>() as u64;
        let record = self.resources.add(&format!("size of {path}"), bytes, Home::Local);
        let blocks = [
            ("enclosing", self.enclosing_flag(), Read),
            ("count", count, Read),
            ("longest", report.on_device, Update),
            ("record", record, Write),
        ];
        let constants = [("capacity", full.count), ("group_size", full.group_size)];
        let call = Call { kernel: &COUNT, blocks: &blocks, constants: &constants };
        let op = self.op(&format!("{path} (count)"), &call, None, Groups::Direct([1; 3]))?;
        self.push(op);
        Ok(record)
    }

    /// Makes a dispatch of `groups` obey the innermost gate.
    pub fn gated(&mut self, groups: [u32; 3]) -> Groups<ResourceId> {
        let Some(gate) = self.gates.last_mut() else { return Groups::Direct(groups) };
        let offset = gate.sizes.len() as u64 * GROUPS_BYTES;
        gate.sizes.push([groups[0], groups[1], groups[2], 0]);
        Groups::Indirect(Span { memory: gate.groups, offset, bytes: GROUPS_BYTES })
    }

    fn only_if(
        &mut self,
        comparison: Comparison,
        path: &str,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let flag = self.resources.add(&format!("state of {path}"), 4, Home::Local);
        self.open_gate(flag, path);
        body(self)?;
        self.gates.pop().map_or(Ok(()), |gate| self.set_gate(gate, &DECIDE, comparison, &[], path))
    }

    fn open_gate(&mut self, flag: Span, path: &str) {
        let groups = self.resources.add(&format!("sizes in {path}"), 0, Home::Local).memory;
        let segment = self.segments.len() - 1;
        let setter = (segment, self.segments[segment].len());
        self.segments[segment].push(None);
        self.gates.push(Gate { flag, groups, sizes: Vec::new(), setter });
    }

    /// Fills the place reserved for the pass that sets a finished gate. That pass is not gated
    /// itself, because it must write zeros when the region around it is skipped.
    fn set_gate(
        &mut self,
        gate: Gate,
        kernel: &Kernel,
        comparison: Comparison,
        own_constants: &[(&str, u32)],
        path: &str,
    ) -> Result<()> {
        let sizes = self.resources.constant(bytemuck::cast_slice(&gate.sizes));
        self.resources.list[gate.groups].bytes = sizes.bytes;
        let Comparison { tested, word, test, operand } = comparison;
        let is_loop = *kernel == *ADVANCE;
        let blocks = [
            ("enclosing", self.enclosing_flag(), Read),
            ("tested", tested, Read),
            ("sizes", sizes, Read),
            ("groups", self.resources.whole(gate.groups), Write),
            ("state", gate.flag, if is_loop { Update } else { Write }),
        ];
        let constants = [&[("word", word), ("test", test), ("operand", operand)], own_constants];
        let call = Call { kernel, blocks: &blocks, constants: &constants.concat() };
        let op = self.op(&join(path, kernel.name()), &call, None, Groups::Direct([1; 3]))?;
        self.segments[gate.setter.0][gate.setter.1] = Some(op);
        Ok(())
    }

    fn enclosing_flag(&mut self) -> Span {
        match self.gates.last() {
            Some(gate) => gate.flag,
            None => self.resources.constant(&1_u32.to_ne_bytes()),
        }
    }

    fn comparison(&mut self, condition: Condition) -> Result<Comparison> {
        let tested = self.resources.span(condition.value)?;
        Ok(Comparison::new(Span { bytes: 4, ..tested }, condition.test))
    }

    fn start_segment(&mut self) {
        self.steps.push(Step::Submit(self.segments.len()));
        self.segments.push(Vec::new());
    }
}

/// How many iterations of `body` to record at once.
fn chunk_length(body: &[Node]) -> usize {
    (CHUNK_PASSES / weight(body).max(1)).clamp(1, MAX_CHUNK_ITERATIONS)
}

/// About how many passes `nodes` expand to. A replayed loop fills any chunk that it is in.
fn weight(nodes: &[Node]) -> usize {
    let of_node = |node: &Node| match node {
        Node::Pass(_) => 1,
        Node::Region(region) => {
            let once = weight(&region.body);
            match region.control {
                Control::Scope | Control::When(_) => once,
                Control::Repeat(count) => once.saturating_mul(count),
                Control::Until(until) => match once.saturating_add(1).saturating_mul(until.cap) {
                    all if until.cap <= MAX_CHUNK_ITERATIONS => all,
                    _ => CHUNK_PASSES,
                },
            }
        }
        _ => 0,
    };
    nodes.iter().map(of_node).fold(0, usize::saturating_add)
}
