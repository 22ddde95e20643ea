//! The device as users see it.

use std::collections::HashMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use passflow_core::{Buffer, Element, Error, Id, Result, Room, Store};
use passflow_graph::{CompileOptions, Frame, Graph};

use crate::Program;
use crate::adapter::{DeviceInfo, adapters, choose};
use crate::buffers::{download, realise};
use crate::device::Device;
use crate::instance::Instance;
use crate::memory::DeviceBuffer;
use crate::pipeline::Pipelines;
use crate::program_memory::ProgramMemory;
use crate::record::Recording;
use crate::shader::Fingerprint;

/// How to open a [`Gpu`].
///
/// The defaults come from the environment: `PASSFLOW_DEVICE` names a device,
/// `PASSFLOW_VALIDATE=1` turns validation on, and `PASSFLOW_CACHE` moves the kernel cache.
#[derive(Clone, Debug)]
#[must_use]
pub struct GpuOptions {
    device: Option<String>,
    validation: bool,
    kernel_cache: Option<PathBuf>,
}

impl Default for GpuOptions {
    fn default() -> Self {
        let setting = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let validation = setting("PASSFLOW_VALIDATE").is_some_and(|value| value != "0");
        let kernel_cache = match setting("PASSFLOW_CACHE").as_deref() {
            Some("off") => None,
            Some(folder) => Some(folder.into()),
            None => dirs::cache_dir().map(|folder| folder.join("passflow")),
        };
        Self { device: setting("PASSFLOW_DEVICE"), validation, kernel_cache }
    }
}

impl GpuOptions {
    /// Chooses a device by its index or by part of its name, in place of the best one.
    pub fn device(mut self, name_or_index: impl Into<String>) -> Self {
        self.device = Some(name_or_index.into());
        self
    }

    /// Turns the Vulkan validation layer on, and its reports into errors.
    pub fn validation(mut self, on: bool) -> Self {
        self.validation = on;
        self
    }

    /// Keeps compiled kernels in this folder, or nowhere, in place of the user's cache folder.
    pub fn kernel_cache(mut self, folder: Option<PathBuf>) -> Self {
        self.kernel_cache = folder;
        self
    }

    /// Opens the device.
    ///
    /// # Errors
    /// If there is no usable device, or validation is on and its layer is not installed.
    pub fn open(self) -> Result<Gpu> {
        let instance = Instance::new(self.validation)?;
        let mut adapters = adapters(&instance)?;
        let infos: Vec<_> = adapters.iter().map(|adapter| adapter.info.clone()).collect();
        let adapter = adapters.swap_remove(choose(&infos, self.device.as_deref())?);
        let device = Arc::new(Device::new(instance, adapter)?);
        let pipelines = Pipelines::new(&device, self.kernel_cache)?;
        let (binding, total) = (device.limits().storage_bytes, device.adapter.info.memory_bytes);
        Ok(Gpu { store: Store::with_room(Room { binding, total }), pipelines, device })
    }
}

/// An open device, which compiles graphs and runs them.
///
/// It dereferences to its [`Store`], which makes buffers and parameters.
pub struct Gpu {
    store: Store,
    pipelines: Pipelines,
    pub(crate) device: Arc<Device>,
}

impl Gpu {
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
        Ok(adapters(&Instance::new(false)?)?.into_iter().map(|adapter| adapter.info).collect())
    }

    /// Which device this is.
    pub fn info(&self) -> &DeviceInfo {
        &self.device.adapter.info
    }

    /// The memory that its buffers and programs hold now, in bytes.
    pub fn memory_bytes(&self) -> u64 {
        self.device.allocated.load(Ordering::Relaxed)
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
        self.pipelines.drop_stale();
        let limits = self.device.limits();
        let plan =
            passflow_graph::compile(graph, &self.store, limits, options, &mut self.pipelines)?;
        let pipelines = plan.kernels.iter().map(|kernel| self.pipelines.get(kernel));
        let pipelines = pipelines.collect::<Result<_>>()?;
        let persistent = self.realise(&plan.persistent)?;
        let memory = ProgramMemory::new(&self.device, &plan, persistent)?;
        let recording = Recording::new(&self.device, &plan, pipelines, &memory)?;
        self.device.instance.take_messages()?;
        let fingerprints = recording.pipelines.iter().map(|pipeline| pipeline.fingerprint);
        Ok(Program {
            watched: fingerprints.enumerate().filter(|(_, it)| it.is_on_disk).collect(),
            device: Arc::clone(&self.device),
            revision: self.store.revision(),
            profiler: Default::default(),
            issued: Default::default(),
            host_time: Default::default(),
            plan,
            recording,
            memory,
        })
    }

    /// Compiles `program` again from its `graph` if a kernel's file, or one that it includes, has
    /// changed. Returns whether it did. Buffers, parameters and the graph's handles stay valid.
    ///
    /// # Errors
    /// If the new code is wrong. The program then stays as it was, and the error is not returned
    /// again until the files change again.
    pub fn reload(&mut self, graph: &Graph, program: &mut Program) -> Result<bool> {
        let mut has_changed = false;
        for (kernel, tried) in &mut program.watched {
            let now = Fingerprint::of(&program.plan.kernels[*kernel]);
            has_changed |= std::mem::replace(tried, now) != now;
        }
        if has_changed {
            let mut fresh = self.compile_with(graph, program.plan.options)?;
            fresh.profiler = std::mem::take(&mut program.profiler);
            *program = fresh;
        }
        Ok(has_changed)
    }

    /// Runs `program` with the current parameters, and waits for it.
    ///
    /// # Errors
    /// If a list overflowed, a checked pass wrote a NaN, the device was lost, or the program
    /// belongs to another `Gpu` or uses a buffer that has been freed.
    pub fn run<'p>(&mut self, program: &'p mut Program) -> Result<Frame<'p>> {
        if !Arc::ptr_eq(&self.device, &program.device) {
            return Err(Error::input("the program was compiled for another `Gpu`"));
        }
        self.store.take_misuse()?;
        if program.revision != self.store.revision() {
            self.realise(&program.plan.persistent)?;
            program.revision = self.store.revision();
        }
        let frame = program.run(&self.store)?;
        self.device.instance.take_messages()?;
        Ok(frame)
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
        let resident = realise(&self.device, &mut self.store, buffer.raw().id)?;
        let mut data = vec![T::zeroed(); buffer.len()];
        download(&self.device, resident.raw, bytemuck::cast_slice_mut(&mut data))?;
        self.device.instance.take_messages()?;
        Ok(data)
    }

    fn realise(&mut self, ids: &[Id]) -> Result<HashMap<Id, Arc<DeviceBuffer>>> {
        ids.iter().map(|&id| Ok((id, realise(&self.device, &mut self.store, id)?))).collect()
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
