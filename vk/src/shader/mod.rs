//! From a kernel's description to SPIR-V that the device can run, and its interface.

mod cache;
mod derivative;
mod editor;
mod glsl;
pub(crate) mod instancing;
mod module;
mod printing;
mod reflect;
mod sanitizer;
mod sources;
mod support;

use std::ffi::CString;
use std::path::PathBuf;

use passflow_core::{Error, ErrorKind, Interface, Kernel, KernelSource, Result};

pub(crate) use self::cache::{DiskCache, Entry};
use self::module::Module;
pub(crate) use self::sources::{Fingerprint, SourceFile};
use crate::device::Device;

pub(crate) struct Shader {
    pub words: Vec<u32>,
    pub entry_point: CString,
    pub interface: Interface,
    pub fingerprint: Fingerprint,
    pub files: Vec<SourceFile>,
    pub shares_memory: bool,
    /// The length of its arrays of descriptors, if it has any.
    pub instances: Option<u32>,
}

pub(crate) struct ShaderCompiler {
    glsl: shaderc::Compiler,
    cache: DiskCache,
    /// Whether kernels see `PASSFLOW_WIDE` defined.
    is_wide: bool,
}

impl ShaderCompiler {
    pub fn new(cache: Option<PathBuf>, is_wide: bool) -> Result<Self> {
        let glsl = shaderc::Compiler::new()
            .map_err(|error| faulty(format!("shaderc did not start: {error}")))?;
        Ok(Self { glsl, cache: DiskCache { folder: cache }, is_wide })
    }

    pub fn compile(&self, kernel: &Kernel, device: &Device) -> Result<Shader> {
        let (file, (fingerprint, files)) = (kernel.file_name(), Fingerprint::with_files(kernel));
        let words = match kernel.source() {
            KernelSource::Glsl { text, .. } => self.compile_glsl(kernel, text, fingerprint)?,
            KernelSource::File(path) => {
                let text = glsl::read(path).map_err(|cause| faulty(cause).at(&file))?;
                self.compile_glsl(kernel, &text, fingerprint)?
            }
            KernelSource::Spirv(words) => words.clone(),
        };
        prepare(words, (fingerprint, files), kernel, device).map_err(|error| error.at(file))
    }

    fn compile_glsl(
        &self,
        kernel: &Kernel,
        text: &str,
        fingerprint: Fingerprint,
    ) -> Result<Vec<u32>> {
        let (name, key) = (&kernel.file_name(), fingerprint.hash ^ u128::from(self.is_wide));
        let entry = Entry { name, key, extension: "kernel" };
        if let Some(code) = self.cache.load(entry) {
            return Ok(bytemuck::pod_collect_to_vec(&code));
        }
        let (mut whole, text) = match instancing::count_of(kernel) {
            Some(_) => (kernel.clone(), instancing::wrapped(text)),
            None if kernel.is_sanitized() => sanitizer::wrapped(kernel, text),
            None => (kernel.clone(), text.to_owned()),
        };
        if self.is_wide {
            whole = whole.define("PASSFLOW_WIDE", "1");
        }
        let words = glsl::compile(&self.glsl, &whole, &text)?;
        // A file that was saved meanwhile must not leave its code under the old key.
        if !fingerprint.is_on_disk || Fingerprint::of(kernel) == fingerprint {
            self.cache.store(entry, bytemuck::cast_slice(&words));
        }
        Ok(words)
    }
}

fn prepare(
    words: Vec<u32>,
    (fingerprint, files): (Fingerprint, Vec<SourceFile>),
    kernel: &Kernel,
    device: &Device,
) -> Result<Shader> {
    let mut module = Module::new(words)?;
    for (name, value) in kernel.specializations() {
        module.specialize(name, value)?;
    }
    module.renumber_bindings();
    let (entry_point, mut interface) = reflect::reflect(&module)?;
    module = derivative::differentiated(module)?;
    if kernel.is_sanitized() {
        (module, interface.sites) = sanitizer::sanitized(&module)?;
    }
    module = printing::stripped(module)?;
    support::check(&module, &interface, device)?;
    let (instances, shares_memory) = (instancing::count_of(kernel), module.shared_bytes() > 0);
    if let Some(count) = instances {
        module = instancing::with_arrays(&module, count, interface.slots.len() as u32)?;
    }
    let words = match device.adapter.preserves_non_finite {
        true => module.preserving_non_finite(),
        false => module.into_words(),
    };
    Ok(Shader { words, entry_point, interface, fingerprint, files, shares_memory, instances })
}

fn faulty(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Kernel, message)
}
