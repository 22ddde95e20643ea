//! From a kernel's description to SPIR-V that the device can run, and its interface.

mod glsl;
mod module;
mod reflect;
mod support;

use std::ffi::CString;

use passflow_core::{Error, ErrorKind, Interface, Kernel, KernelSource, Result};

use self::module::Module;
use crate::device::Device;

pub(crate) struct Shader {
    pub words: Vec<u32>,
    pub entry_point: CString,
    pub interface: Interface,
}

pub(crate) struct ShaderCompiler {
    glsl: shaderc::Compiler,
}

impl ShaderCompiler {
    pub fn new() -> Result<Self> {
        let glsl = shaderc::Compiler::new();
        Ok(Self { glsl: glsl.map_err(|error| faulty(format!("shaderc did not start: {error}")))? })
    }

    pub fn compile(&self, kernel: &Kernel, device: &Device) -> Result<Shader> {
        let file = kernel.file_name();
        let words = match kernel.source() {
            KernelSource::Glsl { text, .. } => glsl::compile(&self.glsl, kernel, text)?,
            KernelSource::File(path) => {
                let text = glsl::read(path).map_err(|cause| faulty(cause).at(&file))?;
                glsl::compile(&self.glsl, kernel, &text)?
            }
            KernelSource::Spirv(words) => words.clone(),
        };
        prepare(words, kernel, device).map_err(|error| error.at(file))
    }
}

fn prepare(words: Vec<u32>, kernel: &Kernel, device: &Device) -> Result<Shader> {
    let mut module = Module::new(words)?;
    for (name, value) in kernel.specializations() {
        module.specialize(name, value)?;
    }
    module.renumber_bindings();
    let (entry_point, interface) = reflect::reflect(&module)?;
    support::check(&module, &interface, device)?;
    Ok(Shader { words: module.into_words(), entry_point, interface })
}

fn faulty(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Kernel, message)
}
