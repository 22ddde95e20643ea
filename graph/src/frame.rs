//! What one run of a program sent back.

use std::collections::BTreeMap;
use std::fmt;

use bytemuck::Pod;
use passflow_core::{Element, Error, ErrorKind, Id, Result};

use crate::fault::Record;
use crate::outcome::LoopState;
use crate::plan::{Command, Memory, Plan, Range, Work};
use crate::speculation::Progress;
use crate::{Loop, Outcome, Readback};

/// The commands that one run gave the device, those that it then skipped included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Issued {
    /// Kernel launches.
    pub dispatches: u64,
    /// Pipeline barriers.
    pub barriers: u64,
    /// The times that the host blocked until the device had caught up.
    pub waits: u64,
    /// Command buffers.
    pub submissions: u64,
    /// Parameters, readbacks and reports of progress: all that passed between the host and the device.
    pub host_bytes: u64,
}

#[doc(hidden)]
impl Issued {
    pub fn by(commands: &[Command]) -> Self {
        let count = |is: fn(&&Command) -> bool| commands.iter().filter(is).count() as u64;
        let sent = commands.iter().filter_map(Command::work).flat_map(Work::uses);
        let sent = sent.filter(|(range, access)| range.memory == Memory::Outbox && access.writes());
        Self {
            host_bytes: sent.map(|(range, _)| range.bytes).sum(),
            dispatches: count(|c| matches!(c, Command::Work { work: Work::Dispatch(_), .. })),
            barriers: count(|c| matches!(c, Command::Barrier(_))),
            waits: 0,
            submissions: u64::from(!commands.is_empty()),
        }
    }

    pub fn count(&mut self, other: Self) {
        self.dispatches += other.dispatches;
        self.barriers += other.barriers;
        self.waits += other.waits;
        self.submissions += other.submissions;
        self.host_bytes += other.host_bytes;
    }
}

/// The results of one run. It borrows the program, whose next run overwrites them.
pub struct Frame<'p> {
    plan: &'p Plan,
    outbox: &'p [u8],
    issued: Issued,
}

impl<'p> Frame<'p> {
    /// The data of a readback.
    ///
    /// # Errors
    /// If it belongs to another graph.
    pub fn get<T: Element>(&self, readback: Readback<T>) -> Result<&'p [T]> {
        let bytes = self.bytes(self.find(readback.0, &self.plan.mail.readbacks, "readback")?);
        let whole = bytes.len() - bytes.len() % size_of::<T>().max(1);
        bytemuck::try_cast_slice(&bytes[..whole])
            .map_err(|_| Error::input("elements aligned to over 16 bytes cannot be read back"))
    }

    /// How a loop ended.
    ///
    /// # Errors
    /// If it belongs to another graph, or lies in a `repeat` of no iterations.
    pub fn outcome(&self, of: Loop) -> Result<Outcome> {
        Ok(self.value::<LoopState>(self.find(of.0, &self.plan.mail.loops, "loop")?).outcome())
    }

    /// How many commands the run took.
    pub fn issued(&self) -> Issued {
        self.issued
    }

    pub(crate) fn plan(&self) -> &'p Plan {
        self.plan
    }

    pub(crate) fn has_run(&self, command: &Command) -> bool {
        let Command::Work { witness, .. } = command else { return false };
        witness.is_none_or(|groups| self.value::<u32>(groups) != 0)
    }

    /// Each loop's path and outcome.
    pub(crate) fn loop_outcomes(&self) -> impl Iterator<Item = (&'p str, Outcome)> {
        let loops = self.plan.mail.loop_paths.values().zip(self.plan.mail.loops.values());
        loops.map(|(path, &state)| (path.as_str(), self.value::<LoopState>(state).outcome()))
    }

    pub(crate) fn value<T: Pod>(&self, range: Range<Memory>) -> T {
        bytemuck::pod_read_unaligned(self.bytes(range))
    }

    fn record(&self) -> Option<Record<'p>> {
        Some(Record {
            plan: self.plan,
            words: bytemuck::cast_slice(self.bytes(self.plan.mail.fault?)),
        })
    }

    fn bytes(&self, range: Range<Memory>) -> &'p [u8] {
        &self.outbox[range.offset as usize..][..range.bytes as usize]
    }

    fn find(
        &self,
        id: Id,
        among: &BTreeMap<usize, Range<Memory>>,
        what: &str,
    ) -> Result<Range<Memory>> {
        let found = id.index_in(self.plan.graph).and_then(|index| among.get(&index));
        found
            .copied()
            .ok_or_else(|| Error::input(format!("the {what} is not part of this program")))
    }
}

/// What the back end needs.
#[doc(hidden)]
impl<'p> Frame<'p> {
    pub fn new(plan: &'p Plan, outbox: &'p [u8], issued: Issued) -> Self {
        Self { plan, outbox, issued }
    }

    /// Whether it was the turn of `segment` at the last report.
    pub fn is_due(&self, segment: usize) -> bool {
        self.plan
            .mail
            .progress
            .is_some_and(|at| self.value::<Progress>(at).next as usize == segment)
    }

    /// The lines that checked passes printed.
    pub fn printed(&self) -> Vec<String> {
        self.record().map(|it| it.printed()).unwrap_or_default()
    }

    /// Fails if a check found a fault, or a list outgrew its capacity.
    pub fn check(&self) -> Result<()> {
        self.record().map_or(Ok(()), |it| it.check())?;
        for list in &self.plan.mail.lists {
            let (needed, capacity) = (self.value::<u32>(list.longest) as usize, list.capacity);
            if needed > capacity {
                let message =
                    format!("`{}` reached {needed}, over the capacity {capacity}", list.count);
                return Err(Error::new(ErrorKind::Overflow { needed, capacity }, message)
                    .at(&self.plan.paths[list.path])
                    .help(format!("give the list a capacity of at least {needed}")));
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("issued", &self.issued).finish_non_exhaustive()
    }
}
