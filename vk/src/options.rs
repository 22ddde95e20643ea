//! The choices in opening a device.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use passflow_core::{Error, Result};

use crate::Gpu;
use crate::adapter::{adapters, choose};
use crate::device::Device;
use crate::instance::Instance;
use crate::pipeline::Pipelines;

/// How to open a [`Gpu`].
///
/// The defaults come from the `PASSFLOW_` variables of the environment: see docs/graph.md.
#[derive(Clone, Debug)]
#[must_use]
pub struct GpuOptions {
    device: Option<String>,
    validation: bool,
    kernel_cache: Option<PathBuf>,
    labels: bool,
    wide_kernels: Option<bool>,
    /// In s, as it was given.
    timeout: Option<String>,
}

impl Default for GpuOptions {
    fn default() -> Self {
        let setting = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let switch = |name| setting(name).map(|value| value != "0");
        let kernel_cache = match setting("PASSFLOW_CACHE").as_deref() {
            Some("off") => None,
            Some(folder) => Some(folder.into()),
            None => dirs::cache_dir().map(|folder| folder.join("passflow")),
        };
        Self {
            device: setting("PASSFLOW_DEVICE"),
            validation: switch("PASSFLOW_VALIDATE").unwrap_or(false),
            kernel_cache,
            labels: switch("PASSFLOW_LABELS").unwrap_or(false),
            wide_kernels: switch("PASSFLOW_WIDE_KERNELS"),
            timeout: setting("PASSFLOW_TIMEOUT"),
        }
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

    /// Names each pass in the command buffers, for tools such as RenderDoc and Nsight.
    pub fn labels(mut self, on: bool) -> Self {
        self.labels = on;
        self
    }

    /// Chooses the shape of the built-in kernels that have two. Wide ones share a row or a sum among
    /// more invocations, and are the default on all but software devices.
    pub fn wide_kernels(mut self, on: bool) -> Self {
        self.wide_kernels = Some(on);
        self
    }

    /// Gives the device up if one wait takes longer than this. The default is five minutes, or a day
    /// on a software device.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout.as_secs_f64().to_string());
        self
    }

    /// Opens the device.
    ///
    /// # Errors
    /// If there is no usable device, or validation is on and its layer is not installed.
    pub fn open(self) -> Result<Gpu> {
        let timeout = self.timeout.as_deref().map(parse_timeout).transpose()?;
        let instance = Instance::new(self.validation, self.labels)?;
        let mut adapters = adapters(&instance)?;
        let infos: Vec<_> = adapters.iter().map(|adapter| adapter.info.clone()).collect();
        let adapter = adapters.swap_remove(choose(&infos, self.device.as_deref())?);
        let is_wide = self.wide_kernels.unwrap_or(adapter.suits_wide_kernels());
        let device = Arc::new(Device::new(instance, adapter, timeout)?);
        let pipelines = Pipelines::new(&device, self.kernel_cache, is_wide)?;
        Ok(Gpu::new(Arc::new(Mutex::new(pipelines)), device))
    }
}

fn parse_timeout(text: &str) -> Result<Duration> {
    let seconds = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.ok_or_else(|| Error::input(format!("the timeout `{text}` is not a number of seconds")))
}
