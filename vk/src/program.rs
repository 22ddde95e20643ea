//! Recorded plans that run together.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use passflow_core::Result;
use passflow_graph::plan::Plan;
use passflow_graph::profile::{Profile, Profiler};
use passflow_graph::speculation::MOST_SEGMENTS;
use passflow_graph::{Frame, Issued, describe};

use crate::device::Device;
use crate::interleave::Interleaver;
use crate::lockstep::Lockstep;
use crate::{Backup, Part};

/// A compiled graph, recorded once and run any number of times with [`Gpu::run`](crate::Gpu::run).
pub struct Program {
    /// A world's has one for each island. Any other has one.
    pub(crate) parts: Vec<Part>,
    pub(crate) device: Arc<Device>,
    pub(crate) profiler: Profiler,
    /// Found before the first run of these parts.
    pub(crate) locksteps: Option<Vec<Lockstep>>,
    /// Made when several parts first run together.
    pub(crate) interleaver: Option<Interleaver>,
    pub(crate) backup: Option<Arc<Backup>>,
    /// Those that the next run starts by saving.
    pub(crate) due_backups: Vec<Arc<Backup>>,
    /// Whether the program that runs it with others knows its parts.
    pub(crate) is_known: bool,
    /// The command buffers of a round. It is kept so that a run allocates nothing.
    pub(crate) queued: Vec<vk::CommandBuffer>,
    pub(crate) issued: Issued,
    pub(crate) host_time: Duration,
}

impl Program {
    pub(crate) fn new(device: &Arc<Device>) -> Self {
        Self {
            parts: Vec::new(),
            device: Arc::clone(device),
            profiler: Profiler::default(),
            locksteps: None,
            interleaver: None,
            backup: None,
            due_backups: Vec::with_capacity(1),
            is_known: false,
            queued: Vec::with_capacity(MOST_SEGMENTS + 2),
            issued: Issued::default(),
            host_time: Duration::ZERO,
        }
    }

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
        self.parts.iter().map(|it| it.linkage.memory.device_bytes()).sum()
    }

    /// Where the time of its runs has gone, if it was compiled to be profiled.
    pub fn profile(&self) -> Option<Profile> {
        self.is_profiled().then(|| self.profiler.profile(self.device.adapter.timestamp_bits > 0))
    }

    /// The lines that its kernels gave to `print` in its last run, even one that failed, if it was compiled to be checked.
    pub fn printed(&self) -> Vec<String> {
        self.parts
            .iter()
            .filter(|it| it.has_run)
            .flat_map(|it| it.frame(self.issued).printed())
            .collect()
    }

    /// Forgets the runs so far. A driver may compile its kernels during the first.
    pub fn reset_profile(&mut self) {
        self.profiler = Profiler::default();
    }

    /// Its passes and batches, each barrier with the hazards behind it, and its memory before and
    /// after reuse.
    pub fn to_text(&self) -> String {
        describe::to_text(&self.plans())
    }

    /// The same as JSON.
    pub fn to_json(&self) -> String {
        describe::to_json(&self.plans())
    }

    /// A picture for Graphviz of the scope at `path`, or of everything if that is empty. Loops are
    /// folded, and so are the scopes that would not fit on one screen.
    ///
    /// # Errors
    /// If there is no such scope.
    pub fn to_dot(&self, path: &str) -> Result<String> {
        describe::to_dot(&self.plans(), path)
    }

    /// Proves, by a brute-force check that shares nothing with the compiler, that its barriers
    /// order every pair of conflicting accesses.
    ///
    /// # Errors
    /// Names a pair that they do not order.
    pub fn check_hazards(&self) -> Result<()> {
        self.plans().into_iter().try_for_each(passflow_graph::check_hazards)
    }

    pub(crate) fn is_profiled(&self) -> bool {
        self.parts.first().is_some_and(|it| it.plan.options.profile.is_some())
    }

    fn plans(&self) -> Vec<&Plan> {
        self.parts.iter().map(Part::plan).collect()
    }
}

/// What a world needs.
#[doc(hidden)]
impl Program {
    /// That of its first part.
    pub fn plan(&self) -> &Plan {
        self.parts[0].plan()
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// None of them may change a buffer that another uses.
    pub fn parts_mut(&mut self) -> &mut Vec<Part> {
        (self.backup, self.locksteps, self.is_known) = (None, None, false);
        self.due_backups.clear();
        &mut self.parts
    }

    /// What a part's last run sent back, unless a list overflowed or a check found a fault.
    pub fn frame(&self, part: usize) -> Result<Frame<'_>> {
        let frame = self.parts[part].frame(self.issued);
        frame.check().map(|()| frame)
    }

    /// Makes its next run start by saving all that it may change.
    pub fn back_up(&mut self) -> Result<Arc<Backup>> {
        let backup = self.backup.clone().map_or_else(|| self.new_backup().map(Arc::new), Ok)?;
        self.backup = Some(Arc::clone(&backup));
        self.due_backups.clear();
        self.due_backups.push(Arc::clone(&backup));
        Ok(backup)
    }

    /// Saves all that it may change at once, apart from that.
    pub fn save(&self) -> Result<Backup> {
        let backup = self.new_backup()?;
        backup.execute(backup.save[0]).map(|()| backup)
    }

    fn new_backup(&self) -> Result<Backup> {
        let of_part = |part: &Part| {
            Vec::from_iter(
                part.plan
                    .changed_buffers()
                    .into_iter()
                    .map(|id| part.linkage.memory.persistent(id)),
            )
        };
        Backup::new(&self.device, self.parts.iter().flat_map(of_part))
    }

    /// The path of each file that its kernels include from the disk, and the text that was compiled.
    pub fn included_files(&self) -> impl Iterator<Item = &(String, String)> {
        self.parts.iter().flat_map(|it| &it.linkage.pipelines).flat_map(|it| &it.files)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passes = Vec::from_iter(self.parts.iter().flat_map(|it| &it.plan.paths));
        f.debug_struct("Program").field("passes", &passes).finish_non_exhaustive()
    }
}
