//! The device as users see it.

use std::collections::HashMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::vk;
use passflow_core::{Buffer, Element, Error, Id, Result, Store};
use passflow_graph::{Frame, Graph};

use crate::Program;
use crate::adapter::{DeviceInfo, adapters, choose};
use crate::buffers::{Buffers, download};
use crate::device::Device;
use crate::instance::Instance;
use crate::pipeline::Pipelines;

/// How to open a [`Gpu`].
///
/// The defaults come from the environment: `PASSFLOW_DEVICE` names a device, and
/// `PASSFLOW_VALIDATE=1` turns validation on.
#[derive(Clone, Debug)]
#[must_use]
pub struct GpuOptions {
    device: Option<String>,
    validation: bool,
}

impl Default for GpuOptions {
    fn default() -> Self {
        let setting = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let validation = setting("PASSFLOW_VALIDATE").is_some_and(|value| value != "0");
        Self { device: setting("PASSFLOW_DEVICE"), validation }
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
        let (buffers, pipelines) = (Buffers::new(&device), Pipelines::new(&device)?);
        Ok(Gpu { store: Store::default(), buffers, pipelines, device })
    }
}

/// An open device, which compiles graphs and runs them.
///
/// It dereferences to its [`Store`], which makes buffers and parameters.
pub struct Gpu {
    store: Store,
    buffers: Buffers,
    pipelines: Pipelines,
    device: Arc<Device>,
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
        let limits = self.device.limits();
        let plan = passflow_graph::compile(graph, &self.store, limits, &mut self.pipelines)?;
        let pipelines = plan.kernels.iter().map(|kernel| self.pipelines.get(kernel));
        let pipelines = pipelines.collect::<Result<_>>()?;
        let persistent = self.realise(&plan.persistent)?;
        let revision = self.store.revision();
        let program = Program::record(&self.device, plan, pipelines, persistent, revision)?;
        self.device.instance.take_messages()?;
        Ok(program)
    }

    /// Runs `program` with the current parameters, and waits for it.
    ///
    /// # Errors
    /// If a list overflowed, the device was lost, or the program belongs to another `Gpu` or uses
    /// a buffer that has been freed.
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
        let raw = self.buffers.realise(&mut self.store, buffer.raw().id)?;
        let mut data = vec![T::zeroed(); buffer.len()];
        download(&self.device, raw, bytemuck::cast_slice_mut(&mut data))?;
        self.device.instance.take_messages()?;
        Ok(data)
    }

    fn realise(&mut self, ids: &[Id]) -> Result<HashMap<Id, vk::Buffer>> {
        self.buffers.prune(&self.store);
        ids.iter().map(|&id| Ok((id, self.buffers.realise(&mut self.store, id)?))).collect()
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
