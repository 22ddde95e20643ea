//! Compute pipelines, made once for each kernel.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use ash::vk;
use passflow_core::{BlockKind, Interface, Kernel, Result};
use passflow_graph::Reflect;

use crate::device::Device;
use crate::error::Doing;
use crate::shader::{Fingerprint, Shader, ShaderCompiler, SourceFile};

/// Pipelines that no program uses are kept for later ones, up to this many.
const MOST_IDLE: usize = 512;

pub(crate) struct Pipeline {
    pub raw: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub set_layout: vk::DescriptorSetLayout,
    pub interface: Arc<Interface>,
    pub fingerprint: Fingerprint,
    pub files: Vec<SourceFile>,
    device: Arc<Device>,
}

impl Pipeline {
    fn new(device: &Arc<Device>, shader: Shader) -> Result<Self> {
        const WHAT: &str = "making a pipeline";
        let stage = vk::ShaderStageFlags::COMPUTE;
        let bindings: Vec<_> = (0..)
            .zip(&shader.interface.slots)
            .map(|(binding, slot)| {
                let entry = vk::DescriptorSetLayoutBinding::default().binding(binding);
                entry
                    .descriptor_type(descriptor_type(slot.kind))
                    .descriptor_count(1)
                    .stage_flags(stage)
            })
            .collect();
        let size = shader.interface.constant_bytes() as u32;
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
            device: Arc::clone(device),
        };
        device.faults.allocate().doing(WHAT)?;
        let device = &device.raw;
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
            let made = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            device.destroy_shader_module(module, None);
            pipeline.raw = made.map_err(|(_, code)| code).doing(WHAT)?[0];
        }
        Ok(pipeline)
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: each program that recorded the pipeline holds an `Arc` of it.
        unsafe {
            self.device.raw.destroy_pipeline(self.raw, None);
            self.device.raw.destroy_pipeline_layout(self.layout, None);
            self.device.raw.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

pub(crate) fn descriptor_type(kind: BlockKind) -> vk::DescriptorType {
    match kind {
        BlockKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        BlockKind::Storage(_) => vk::DescriptorType::STORAGE_BUFFER,
    }
}

/// The pipelines of one device.
pub(crate) struct Pipelines {
    device: Arc<Device>,
    compiler: ShaderCompiler,
    made: HashMap<Kernel, Arc<Pipeline>>,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>, cache: Option<PathBuf>) -> Result<Self> {
        Ok(Self {
            device: Arc::clone(device),
            compiler: ShaderCompiler::new(cache)?,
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

    pub fn get(&mut self, kernel: &Kernel) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.made.get(kernel) {
            return Ok(Arc::clone(pipeline));
        }
        let shader = self.compiler.compile(kernel, &self.device)?;
        let pipeline = Arc::new(Pipeline::new(&self.device, shader)?);
        self.made.insert(kernel.clone(), Arc::clone(&pipeline));
        Ok(pipeline)
    }
}

impl Reflect for Pipelines {
    fn reflect(&mut self, kernel: &Kernel) -> Result<Arc<Interface>> {
        Ok(Arc::clone(&self.get(kernel)?.interface))
    }
}
