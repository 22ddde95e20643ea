//! The device as users see it.

use std::collections::HashMap;
use std::fmt;
use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use passflow_core::{Buffer, Download, Element, Error, Id, Result, Room, Store};
use passflow_graph::speculation::Speculation;
use passflow_graph::{CompileOptions, Frame, Graph};

use crate::adapter::{DeviceInfo, DeviceKind, adapters};
use crate::device::Device;
use crate::instance::Instance;
use crate::lockstep::Lockstep;
use crate::memory::DeviceBuffer;
use crate::pipeline::Pipelines;
use crate::program_memory::ProgramMemory;
use crate::record::{Linkage, Recording};
use crate::shader::Fingerprint;
use crate::transfers::{Downloads, realise, upload};
use crate::{GpuOptions, Part, Program};

/// An open device, which compiles graphs and runs them.
///
/// It dereferences to its [`Store`], which makes buffers and parameters.
pub struct Gpu {
    store: Store,
    pipelines: Arc<Mutex<Pipelines>>,
    pub(crate) downloads: Downloads,
    pub(crate) device: Arc<Device>,
}

impl Gpu {
    pub(crate) fn new(pipelines: Arc<Mutex<Pipelines>>, device: Arc<Device>) -> Self {
        let store = Store::with_room(Room {
            binding: device.limits().storage_bytes,
            device: device.adapter.info.memory_bytes,
            host: crate::host_memory::limit(),
            is_shared: matches!(
                device.adapter.info.kind,
                DeviceKind::Software | DeviceKind::Integrated
            ),
        });
        Self { store, pipelines, downloads: Downloads::default(), device }
    }

    /// Opens the best device: a discrete GPU before an integrated one, and a software one last.
    ///
    /// # Errors
    /// If there is no usable device. The message says what to install.
    pub fn open() -> Result<Self> {
        Self::options().open()
    }

    /// Starts to open a device with other than the default options.
    pub fn options() -> GpuOptions {
        GpuOptions::default()
    }

    /// Lists the Vulkan devices, usable or not.
    ///
    /// # Errors
    /// If there is no Vulkan loader or driver.
    pub fn devices() -> Result<Vec<DeviceInfo>> {
        Ok(adapters(&Instance::new(false, false)?)?
            .into_iter()
            .map(|adapter| adapter.info)
            .collect())
    }

    /// Which device this is.
    pub fn info(&self) -> &DeviceInfo {
        &self.device.adapter.info
    }

    /// The memory that its buffers and programs hold now, in bytes.
    pub fn memory_bytes(&self) -> u64 {
        self.device.allocated.load(Ordering::Relaxed) - self.downloads.bytes()
    }

    /// Checks, schedules and records `graph`.
    ///
    /// # Errors
    /// If a kernel does not compile, a pass disagrees with its kernel, a transient is read before
    /// it is written, or the work is beyond the device's limits or memory. The message names the
    /// pass and the buffer, or the file and the line.
    pub fn compile(&mut self, graph: &Graph) -> Result<Program> {
        self.compile_with(graph, CompileOptions::default())
    }

    /// As [`compile`](Self::compile), for a program that is profiled or checked.
    ///
    /// # Errors
    /// As for [`compile`](Self::compile).
    pub fn compile_with(&mut self, graph: &Graph, options: CompileOptions) -> Result<Program> {
        let part = self.compile_part(graph, options)?;
        let mut program = Program { parts: vec![part], ..self.empty_program() };
        self.record(&mut program, |_| true).map(|()| program)
    }

    /// Compiles `program` again from its `graph` if a kernel's file, or one that it includes, has
    /// changed. Returns whether it did. Buffers, parameters and the graph's handles stay valid.
    ///
    /// # Errors
    /// If the new code is wrong. The program then stays as it was, and the error is not returned
    /// again until the files change again.
    pub fn reload(&mut self, graph: &Graph, program: &mut Program) -> Result<bool> {
        self.reload_part(graph, program, 0)
    }

    /// Runs `program` with the current parameters, and waits for it.
    ///
    /// # Errors
    /// If a list overflowed, a check found a fault, the device was lost, or the program
    /// belongs to another `Gpu` or uses a buffer that has been freed.
    pub fn run<'p>(&mut self, program: &'p mut Program) -> Result<Frame<'p>> {
        self.run_parts(program, |_| true)?;
        program.frame(0)
    }

    /// Compiles `graph` and runs it once, for set-up work.
    ///
    /// # Errors
    /// As for [`compile`](Self::compile) and [`run`](Self::run).
    pub fn run_once(&mut self, graph: &Graph) -> Result<()> {
        let mut program = self.compile(graph)?;
        self.run(&mut program).map(drop)
    }

    /// Copies a persistent buffer to the host. For data that every run should send back, use
    /// [`Graph::readback`].
    ///
    /// # Errors
    /// If `buffer` is not a live buffer of this device, or the device was lost.
    pub fn read<T: Element>(&mut self, buffer: Buffer<T>) -> Result<Vec<T>> {
        self.read_range(buffer, 0..buffer.len())
    }

    /// Copies some of its elements to the host.
    ///
    /// # Errors
    /// As for [`read`](Self::read), or if the `range` is not within the buffer.
    pub fn read_range<T: Element>(
        &mut self,
        buffer: Buffer<T>,
        range: Range<usize>,
    ) -> Result<Vec<T>> {
        let (resident, first) = self.locate(buffer, range.clone())?;
        let mut data = vec![T::zeroed(); range.len()];
        let bytes = bytemuck::cast_slice_mut(&mut data);
        self.downloads.fetch(&self.device, resident.raw, first, bytes)?;
        self.device.instance.take_messages()?;
        Ok(data)
    }

    /// Replaces the elements of a persistent buffer from `first` on, and leaves the others.
    ///
    /// # Errors
    /// As for [`read_range`](Self::read_range).
    pub fn write_range<T: Element>(
        &mut self,
        buffer: Buffer<T>,
        first: usize,
        data: &[T],
    ) -> Result<()> {
        let (resident, first) = self.locate(buffer, first..first.saturating_add(data.len()))?;
        upload(&self.device, resident.raw, first, bytemuck::cast_slice(data))?;
        self.device.instance.take_messages()
    }

    /// The memory of `buffer`, and the byte at which `range` starts.
    fn locate<T: Element>(
        &mut self,
        buffer: Buffer<T>,
        range: Range<usize>,
    ) -> Result<(Arc<DeviceBuffer>, u64)> {
        let (id, len) = (buffer.raw().id, buffer.len());
        if range.start > range.end || range.end > len {
            let name = &self.store.info(id)?.name;
            return Err(Error::input(format!(
                "`{name}` holds {len} elements, so it has no {range:?}"
            )));
        }
        Ok((Arc::clone(&self.realise(&[id])?[&id]), (range.start * size_of::<T>()) as u64))
    }

    fn realise(&mut self, ids: &[Id]) -> Result<HashMap<Id, Arc<DeviceBuffer>>> {
        realise(&self.device, &mut self.store, ids)
    }

    fn pipelines(&self) -> MutexGuard<'_, Pipelines> {
        self.pipelines.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a world and the tests need.
#[doc(hidden)]
impl Gpu {
    /// An empty one with its device and its compiled kernels, unless the last such is still open.
    pub fn reopen(&mut self) -> Option<Self> {
        Arc::get_mut(&mut self.pipelines)?;
        Some(Self::new(Arc::clone(&self.pipelines), Arc::clone(&self.device)))
    }

    /// How many kernels it has compiled and still keeps.
    pub fn kernel_count(&self) -> usize {
        self.pipelines().count()
    }

    pub fn empty_program(&self) -> Program {
        Program::new(&self.device)
    }

    pub fn compile_part(&mut self, graph: &Graph, options: CompileOptions) -> Result<Part> {
        let (limits, mut all) = (self.device.limits(), self.pipelines());
        all.drop_stale();
        let plan = passflow_graph::compile(graph, &self.store, limits, options, &mut *all)?;
        let pipelines = plan.kernels.iter().map(|kernel| all.get(kernel)).collect::<Result<_>>()?;
        drop(all);
        let persistent = self.realise(&plan.persistent)?;
        let memory = ProgramMemory::new(&self.device, &plan, persistent)?;
        let linkage = Linkage::new(&plan, pipelines, memory);
        self.device.instance.take_messages()?;
        let fingerprints = linkage.pipelines.iter().map(|pipeline| pipeline.fingerprint);
        Ok(Part {
            watched: fingerprints.enumerate().filter(|(_, it)| it.is_on_disk).collect(),
            revision: self.store.revision(),
            speculation: Speculation::new(&plan),
            is_running: false,
            has_run: false,
            is_in_lockstep: false,
            plan,
            recording: None,
            linkage,
        })
    }

    pub fn reload_part(&mut self, graph: &Graph, program: &mut Program, at: usize) -> Result<bool> {
        let (part, mut has_changed) = (&mut program.parts[at], false);
        for (kernel, tried) in &mut part.watched {
            let now = Fingerprint::of(&part.plan.kernels[*kernel]);
            has_changed |= std::mem::replace(tried, now) != now;
        }
        if has_changed {
            let mut fresh = self.compile_part(graph, part.plan.options)?;
            fresh.adopt_history(part.history());
            program.parts_mut()[at] = fresh;
            self.record(program, |_| true)?;
        }
        Ok(has_changed)
    }

    /// Records all that the parts which are `due` still need to run.
    pub fn record(&mut self, program: &mut Program, due: impl Fn(usize) -> bool) -> Result<()> {
        let is_profiled = program.is_profiled();
        let Program { parts, locksteps, .. } = program;
        if locksteps.is_none() {
            *locksteps = Some(Lockstep::find(&self.device, &mut self.pipelines(), parts)?);
        }
        for (index, part) in parts.iter_mut().enumerate() {
            (part.is_running, part.is_in_lockstep) = (due(index), false);
        }
        for Lockstep { members, .. } in locksteps.iter().flatten() {
            let are_all_due = members.iter().all(|&it| due(it));
            members.iter().for_each(|&it| parts[it].is_in_lockstep = are_all_due);
        }
        let needs_own = |it: &Part| it.is_running && (is_profiled || !it.is_in_lockstep);
        for part in parts.iter_mut().filter(|it| it.recording.is_none() && needs_own(it)) {
            part.recording = Some(Recording::new(&self.device, &part.plan, &part.linkage)?);
        }
        self.device.instance.take_messages()
    }

    /// Runs the parts that are `due`, side by side.
    pub fn run_parts(&mut self, program: &mut Program, due: impl Fn(usize) -> bool) -> Result<()> {
        if !Arc::ptr_eq(&self.device, &program.device) {
            return Err(Error::input("the program was compiled for another `Gpu`"));
        }
        self.store.take_misuse()?;
        self.record(program, due)?;
        for part in &mut program.parts {
            if part.revision != self.store.revision() {
                self.realise(&part.plan.persistent)?;
                part.revision = self.store.revision();
            }
        }
        program.run(&self.store)?;
        self.device.instance.take_messages()
    }

    /// The same for the parts of several `programs`, numbered in turn, which it lends to a `shared` one for the run.
    pub fn run_together(
        &mut self,
        shared: &mut Program,
        programs: &mut [&mut Program],
        due: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let counts = Vec::from_iter(programs.iter().map(|it| it.parts.len()));
        for program in programs.iter_mut() {
            if !std::mem::replace(&mut program.is_known, true) {
                shared.locksteps = None;
            }
            shared.parts.append(&mut program.parts);
            shared.due_backups.append(&mut program.due_backups);
        }
        // The first keeps the profile of all.
        let swap = |shared: &mut Program, all: &mut [&mut Program]| {
            all.iter_mut()
                .take(1)
                .for_each(|it| std::mem::swap(&mut it.profiler, &mut shared.profiler))
        };
        swap(shared, programs);
        let result = self.run_parts(shared, due);
        swap(shared, programs);
        let mut parts = shared.parts.drain(..);
        programs
            .iter_mut()
            .zip(counts)
            .for_each(|(it, count)| it.parts.extend(parts.by_ref().take(count)));
        result
    }
}

impl Download for Gpu {
    fn download_range<T: Element>(
        &mut self,
        from: Buffer<T>,
        range: Range<usize>,
    ) -> Result<Vec<T>> {
        self.read_range(from, range)
    }
}

impl Deref for Gpu {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

impl DerefMut for Gpu {
    fn deref_mut(&mut self) -> &mut Store {
        &mut self.store
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(self.info()).finish()
    }
}
