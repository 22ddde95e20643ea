//! A plan recorded into command buffers, and the running of it.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use ash::vk;
use passflow_core::{Id, Result, Store};
use passflow_graph::plan::{Command, Groups, Memory, Plan, Range, Step, Work};
use passflow_graph::{Frame, Issued};

use crate::buffers::upload;
use crate::commands::{CommandPool, Recorder, Slice};
use crate::descriptors::Descriptors;
use crate::device::Device;
use crate::memory::DeviceBuffer;
use crate::pipeline::Pipeline;

/// A compiled graph, recorded once and run any number of times with [`Gpu::run`](crate::Gpu::run).
pub struct Program {
    pub(crate) plan: Plan,
    pub(crate) device: Arc<Device>,
    /// The store's revision when its buffers were last brought up to date.
    pub(crate) revision: u64,
    segments: Vec<Segment>,
    memory: ProgramMemory,
    // The command buffers need these to stay alive.
    _pool: CommandPool,
    _descriptors: Descriptors,
    _pipelines: Vec<Arc<Pipeline>>,
}

struct Segment {
    commands: vk::CommandBuffer,
    issued: Issued,
}

struct ProgramMemory {
    persistent: HashMap<Id, vk::Buffer>,
    arenas: Vec<DeviceBuffer>,
    table: DeviceBuffer,
    inbox: DeviceBuffer,
    outbox: DeviceBuffer,
}

impl ProgramMemory {
    fn new(device: &Arc<Device>, plan: &Plan, persistent: HashMap<Id, vk::Buffer>) -> Result<Self> {
        let arena = |&bytes| DeviceBuffer::local(device, "transients", bytes);
        // An empty range may be bound at the table's very end, and needs a byte there.
        let table = DeviceBuffer::local(device, "pass sizes", plan.table.len() as u64 + 1)?;
        upload(device, table.raw, &plan.table)?;
        Ok(Self {
            persistent,
            arenas: plan.arenas.iter().map(arena).collect::<Result<_>>()?,
            table,
            inbox: DeviceBuffer::for_upload(device, "parameters", plan.mail.inbox_bytes)?,
            outbox: DeviceBuffer::for_download(device, "readbacks", plan.mail.outbox_bytes)?,
        })
    }

    fn slice(&self, Range { memory, offset, bytes }: Range<Memory>) -> Slice {
        let buffer = match memory {
            Memory::Persistent(id) => self.persistent[&id],
            Memory::Arena(index) => self.arenas[index].raw,
            Memory::Table => self.table.raw,
            Memory::Inbox => self.inbox.raw,
            Memory::Outbox => self.outbox.raw,
        };
        Slice { buffer, offset, bytes }
    }
}

impl Program {
    /// The device memory that its transients and fixed data take, in bytes.
    pub fn memory_bytes(&self) -> u64 {
        self.memory.arenas.iter().map(|arena| arena.bytes).sum::<u64>() + self.memory.table.bytes
    }

    /// Proves, by a brute-force check that shares nothing with the compiler, that its barriers
    /// order every pair of conflicting accesses.
    ///
    /// # Errors
    /// Names a pair that they do not order.
    pub fn check_hazards(&self) -> Result<()> {
        passflow_graph::check_hazards(&self.plan)
    }

    #[doc(hidden)]
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(crate) fn record(
        device: &Arc<Device>,
        plan: Plan,
        pipelines: Vec<Arc<Pipeline>>,
        persistent: HashMap<Id, vk::Buffer>,
        revision: u64,
    ) -> Result<Self> {
        let memory = ProgramMemory::new(device, &plan, persistent)?;
        let (mut pool, mut descriptors) = (CommandPool::new(device)?, Descriptors::new(device));
        let mut record = |recorder: &mut Recorder, command: &Command| {
            match command {
                Command::Barrier(barrier) => recorder.barrier(barrier),
                Command::Work { work: Work::Copy { from, to }, .. } => {
                    recorder.copy(memory.slice(*from), memory.slice(*to));
                }
                Command::Work { work: Work::Dispatch(dispatch), .. } => {
                    let pipeline = &pipelines[dispatch.kernel];
                    let slices = dispatch.bindings.iter().map(|&(range, _)| memory.slice(range));
                    let set = descriptors.set(pipeline, slices.collect())?;
                    recorder.bind(pipeline, set, &dispatch.constants);
                    match dispatch.groups {
                        Groups::Direct(groups) => recorder.dispatch(groups),
                        Groups::Indirect(range) => recorder.dispatch_indirect(memory.slice(range)),
                    }
                }
            }
            Ok(())
        };
        let mut segments = Vec::new();
        for commands in &plan.segments {
            let recorded = pool.record(|to| commands.iter().try_for_each(|c| record(to, c)))?;
            segments.push(Segment { commands: recorded, issued: Issued::by(commands) });
        }
        Ok(Self {
            plan,
            device: Arc::clone(device),
            revision,
            segments,
            memory,
            _pool: pool,
            _descriptors: descriptors,
            _pipelines: pipelines,
        })
    }

    /// Runs the program, whose persistent buffers must all be alive.
    pub(crate) fn run(&mut self, store: &Store) -> Result<Frame<'_>> {
        for (id, range) in &self.plan.mail.params {
            let (_, value) = store.param_value(*id)?;
            let inbox = &mut self.memory.inbox.mapped_mut()[range.offset as usize..];
            inbox[..value.len()].copy_from_slice(value);
        }
        let mut issued = Issued::default();
        let submitted = self.take_steps(&self.plan.steps, &mut issued);
        // Even after a failure, nothing may be left running.
        submitted.and(self.device.wait())?;
        let frame = Frame::new(&self.plan, self.memory.outbox.mapped(), issued);
        frame.check_lists()?;
        Ok(frame)
    }

    fn take_steps(&self, steps: &[Step], issued: &mut Issued) -> Result<()> {
        for step in steps {
            match step {
                Step::Submit(index) => {
                    let segment = &self.segments[*index];
                    if segment.issued.submissions > 0 {
                        // SAFETY: a segment is submitted again only after a wait, and `run` waits
                        // before it returns. `Gpu::run` has checked that the buffers are alive.
                        unsafe { self.device.submit(segment.commands) }?;
                        issued.count(segment.issued);
                    }
                }
                Step::Replay { body, state } => loop {
                    self.take_steps(body, issued)?;
                    self.device.wait()?;
                    let outbox = self.memory.outbox.mapped();
                    if !Frame::new(&self.plan, outbox, *issued).is_running(*state) {
                        break;
                    }
                },
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("passes", &self.plan.paths).finish_non_exhaustive()
    }
}
