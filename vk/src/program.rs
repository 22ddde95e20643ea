//! A recorded plan, and the running of it.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use passflow_core::{Result, Store};
use passflow_graph::plan::{Plan, Step};
use passflow_graph::profile::{Profile, Profiler, Sample};
use passflow_graph::{Frame, Issued, describe};

use crate::device::Device;
use crate::program_memory::ProgramMemory;
use crate::record::Recording;
use crate::shader::Fingerprint;

/// A compiled graph, recorded once and run any number of times with [`Gpu::run`](crate::Gpu::run).
pub struct Program {
    pub(crate) plan: Plan,
    pub(crate) device: Arc<Device>,
    /// The store's revision when its buffers were last brought up to date.
    pub(crate) revision: u64,
    /// Each kernel that comes from files, and what they held when a compilation was last tried.
    pub(crate) watched: Vec<(usize, Fingerprint)>,
    pub(crate) profiler: Profiler,
    pub(crate) recording: Recording,
    pub(crate) memory: ProgramMemory,
    pub(crate) issued: Issued,
    pub(crate) host_time: Duration,
}

impl Program {
    /// What its last run gave the device.
    pub fn issued(&self) -> Issued {
        self.issued
    }

    /// The time of its last run that the host did not spend waiting for the device.
    pub fn host_time(&self) -> Duration {
        self.host_time
    }

    /// The device memory that its transients and fixed data take, in bytes.
    pub fn memory_bytes(&self) -> u64 {
        self.memory.device_bytes()
    }

    /// Where the time of its runs has gone, if it was compiled to be profiled.
    pub fn profile(&self) -> Option<Profile> {
        self.plan
            .options
            .profile
            .map(|_| self.profiler.profile(self.device.adapter.timestamp_bits > 0))
    }

    /// Forgets the runs so far. A driver may compile its kernels during the first.
    pub fn reset_profile(&mut self) {
        self.profiler = Profiler::default();
    }

    /// Its passes and batches, each barrier with the hazards behind it, and its memory before and
    /// after reuse.
    pub fn to_text(&self) -> String {
        describe::to_text(&self.plan)
    }

    /// The same as JSON.
    pub fn to_json(&self) -> String {
        describe::to_json(&self.plan)
    }

    /// A picture for Graphviz of the scope at `path`, or of everything if that is empty. Loops are
    /// folded, and so are the scopes that would not fit on one screen.
    ///
    /// # Errors
    /// If there is no such scope.
    pub fn to_dot(&self, path: &str) -> Result<String> {
        describe::to_dot(&self.plan, path)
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

    /// The path of each file that its kernels include from the disk, and the text that was compiled.
    #[doc(hidden)]
    pub fn included_files(&self) -> impl Iterator<Item = &(String, String)> {
        self.recording.pipelines.iter().flat_map(|pipeline| &pipeline.files)
    }

    pub(crate) fn run(&mut self, store: &Store) -> Result<Frame<'_>> {
        let start = Instant::now();
        let mut issued = Issued::default();
        for (id, range) in &self.plan.mail.params {
            let (_, value) = store.param_value(*id)?;
            let inbox = &mut self.memory.inbox.mapped_mut()[range.offset as usize..];
            inbox[..value.len()].copy_from_slice(value);
            issued.host_bytes += value.len() as u64;
        }
        let Self { plan, device, profiler, recording, memory, .. } = self;
        let mut run =
            Run { plan, device, recording, memory, profiler, issued, waited: Duration::ZERO };
        // Even after a failure, nothing may be left running.
        run.take(&plan.steps).and(run.wait())?;
        (self.issued, self.host_time) = (run.issued, start.elapsed().saturating_sub(run.waited));
        let frame = run.frame();
        if plan.options.profile.is_some() {
            profiler.end_frame(&frame, start.elapsed());
        }
        frame.check()?;
        Ok(frame)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("passes", &self.plan.paths).finish_non_exhaustive()
    }
}

struct Run<'p, 'm> {
    plan: &'p Plan,
    device: &'p Device,
    recording: &'p Recording,
    memory: &'p ProgramMemory,
    profiler: &'m mut Profiler,
    issued: Issued,
    waited: Duration,
}

impl<'p> Run<'p, '_> {
    fn take(&mut self, steps: &[Step]) -> Result<()> {
        for step in steps {
            match step {
                Step::Submit(segment) => self.submit(*segment)?,
                Step::Replay { body, state } => loop {
                    self.take(body)?;
                    self.wait()?;
                    if !self.frame().is_running(*state) {
                        break;
                    }
                },
            }
        }
        Ok(())
    }

    fn submit(&mut self, index: usize) -> Result<()> {
        let segment = &self.recording.segments[index];
        if segment.issued.submissions == 0 {
            return Ok(());
        }
        // SAFETY: a segment is submitted again only after a wait, and `Program::run` waits before
        // it returns. The program keeps all that the commands use alive.
        unsafe { self.device.submit(segment.commands) }?;
        self.issued.count(segment.issued);
        if let Some(timestamps) = &segment.timestamps {
            self.wait()?;
            let frame = self.frame();
            for (range, ms) in timestamps.ranges.iter().zip(timestamps.read()?) {
                let commands = &self.plan.segments[index][range.clone()];
                self.profiler.add(&frame, Sample { commands, ms });
            }
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        let start = Instant::now();
        self.device.wait().inspect(|()| self.waited += start.elapsed())
    }

    /// What the device has sent so far. It must be idle.
    fn frame(&self) -> Frame<'p> {
        Frame::new(self.plan, self.memory.outbox.mapped(), self.issued)
    }
}
