//! Compute pipelines, made once for each kernel.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use ash::vk;
use passflow_core::{BlockKind, Error, Interface, Kernel, Result};
use passflow_graph::Reflect;

use crate::device::Device;
use crate::error::Doing;
use crate::pipeline_cache::PipelineCache;
use crate::shader::{DiskCache, Fingerprint, Shader, ShaderCompiler, SourceFile};

/// Pipelines that no program uses are kept for later ones, up to this many.
const MOST_IDLE: usize = 512;

pub(crate) struct Pipeline {
    pub raw: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub set_layout: vk::DescriptorSetLayout,
    pub interface: Arc<Interface>,
    pub fingerprint: Fingerprint,
    pub files: Vec<SourceFile>,
    pub shares_memory: bool,
    /// The type and the number of each binding's descriptors.
    pub bindings: Vec<(vk::DescriptorType, u32)>,
    device: Arc<Device>,
}

impl Pipeline {
    fn new(device: &Arc<Device>, shader: Shader, on_disk: &DiskCache) -> Result<Self> {
        const WHAT: &str = "making a pipeline";
        let stage = vk::ShaderStageFlags::COMPUTE;
        let (slots, mut size) = (&shader.interface.slots, shader.interface.constant_bytes() as u32);
        let kinds = match shader.instances {
            None => Vec::from_iter(slots.iter().map(|slot| (descriptor_type(slot.kind), 1))),
            // Its constants are one more block.
            Some(count) => {
                let blocks = slots.len() + usize::from(std::mem::take(&mut size) > 0);
                vec![(vk::DescriptorType::STORAGE_BUFFER, count); blocks]
            }
        };
        let layout_of = |(binding, &(kind, count))| {
            let entry = vk::DescriptorSetLayoutBinding::default().binding(binding);
            entry.descriptor_type(kind).descriptor_count(count).stage_flags(stage)
        };
        let bindings = Vec::from_iter((0..).zip(&kinds).map(layout_of));
        let constants =
            (size > 0).then_some(vk::PushConstantRange { stage_flags: stage, offset: 0, size });
        // Null handles may be destroyed, so dropping this cleans up after a failure at any step.
        let mut pipeline = Self {
            raw: vk::Pipeline::null(),
            layout: vk::PipelineLayout::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            interface: Arc::new(shader.interface),
            fingerprint: shader.fingerprint,
            files: shader.files,
            shares_memory: shader.shares_memory,
            bindings: kinds,
            device: Arc::clone(device),
        };
        device.faults.allocate().doing(WHAT)?;
        let (cache, device) = (PipelineCache::load(device, on_disk, &shader.words), &device.raw);
        // SAFETY: the layouts come from reflecting this module, which has been checked against
        // the device's limits, and all that each `info` points to outlives its call.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            pipeline.set_layout = device.create_descriptor_set_layout(&info, None).doing(WHAT)?;
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(std::slice::from_ref(&pipeline.set_layout))
                .push_constant_ranges(constants.as_slice());
            pipeline.layout = device.create_pipeline_layout(&info, None).doing(WHAT)?;

            let info = vk::ShaderModuleCreateInfo::default().code(&shader.words);
            let module = device.create_shader_module(&info, None).doing(WHAT)?;
            let entry = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module);
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(entry.name(&shader.entry_point))
                .layout(pipeline.layout);
            let made = device.create_compute_pipelines(cache.raw, &[info], None);
            device.destroy_shader_module(module, None);
            pipeline.raw = made.map_err(|(_, code)| code).doing(WHAT)?[0];
        }
        cache.store();
        Ok(pipeline)
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        if self.device.is_hung() {
            return;
        }
        // SAFETY: each program that recorded the pipeline holds an `Arc` of it.
        unsafe {
            self.device.raw.destroy_pipeline(self.raw, None);
            self.device.raw.destroy_pipeline_layout(self.layout, None);
            self.device.raw.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

fn descriptor_type(kind: BlockKind) -> vk::DescriptorType {
    match kind {
        BlockKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        BlockKind::Storage(_) => vk::DescriptorType::STORAGE_BUFFER,
    }
}

/// The pipelines of one device.
pub(crate) struct Pipelines {
    device: Arc<Device>,
    compiler: ShaderCompiler,
    on_disk: DiskCache,
    made: HashMap<Kernel, Arc<Pipeline>>,
    /// Of the kernels that were last prepared, until each is asked for.
    errors: HashMap<Kernel, Error>,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>, cache: Option<PathBuf>, is_wide: bool) -> Result<Self> {
        Ok(Self {
            device: Arc::clone(device),
            compiler: ShaderCompiler::new(cache.clone(), is_wide)?,
            on_disk: DiskCache { folder: cache },
            errors: HashMap::new(),
            made: HashMap::new(),
        })
    }

    /// Forgets the pipelines whose files have changed, and the idle ones if they are too many.
    pub fn drop_stale(&mut self) {
        let is_idle = |made: &Arc<Pipeline>| Arc::strong_count(made) == 1;
        if self.made.values().filter(|made| is_idle(made)).count() > MOST_IDLE {
            self.made.retain(|_, made| !is_idle(made));
        }
        self.made.retain(|kernel, made| {
            !made.fingerprint.is_on_disk || made.fingerprint == Fingerprint::of(kernel)
        });
    }

    pub fn count(&self) -> usize {
        self.made.len()
    }

    pub fn get(&mut self, kernel: &Kernel) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.made.get(kernel) {
            return Ok(Arc::clone(pipeline));
        }
        let pipeline = self.errors.remove(kernel).map_or_else(|| self.make(kernel), Err)?;
        self.made.insert(kernel.clone(), Arc::clone(&pipeline));
        Ok(pipeline)
    }

    fn make(&self, kernel: &Kernel) -> Result<Arc<Pipeline>> {
        let shader = self.compiler.compile(kernel, &self.device)?;
        Pipeline::new(&self.device, shader, &self.on_disk).map(Arc::new)
    }
}

impl Reflect for Pipelines {
    fn prepare(&mut self, kernels: &[&Kernel]) {
        let missing = Vec::from_iter(kernels.iter().filter(|&it| !self.made.contains_key(it)));
        let threads =
            std::thread::available_parallelism().map_or(1, usize::from).min(missing.len());
        let (waiting, (sender, results)) =
            (Mutex::new(missing.into_iter()), std::sync::mpsc::channel());
        let work = || {
            while let Some(&kernel) = waiting.lock().ok().and_then(|mut it| it.next()) {
                sender.send((kernel.clone(), self.make(kernel))).ok();
            }
        };
        std::thread::scope(|scope| {
            // If no thread can be started, this one does it all.
            (1..threads).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, work));
            work();
        });
        self.errors.clear();
        for (kernel, result) in results.try_iter() {
            match result {
                Ok(pipeline) => _ = self.made.insert(kernel, pipeline),
                Err(error) => _ = self.errors.insert(kernel, error),
            }
        }
    }

    fn reflect(&mut self, kernel: &Kernel) -> Result<Arc<Interface>> {
        Ok(Arc::clone(&self.get(kernel)?.interface))
    }
}
