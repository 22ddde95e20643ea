//! Kernels as plain descriptions. The back end compiles them.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use crate::ScalarValue;

/// Where a kernel's code comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum KernelSource {
    /// GLSL text, with the file name that errors give it.
    Glsl {
        /// The name in errors, and the base of relative includes.
        file: Cow<'static, str>,
        /// The code.
        text: Cow<'static, str>,
    },
    /// A GLSL file.
    File(PathBuf),
    /// A SPIR-V module that has kept its names.
    Spirv(Vec<u32>),
}

/// A compute shader. It is cheap to clone, and is compiled when a graph first uses it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    name: Cow<'static, str>,
    source: Arc<KernelSource>,
    defines: Vec<(Cow<'static, str>, Cow<'static, str>)>,
    specializations: Vec<(Cow<'static, str>, ScalarValue)>,
    headers: Vec<(Cow<'static, str>, Arc<str>)>,
    is_sanitized: bool,
}

/// Leaves out the code, which is long, and which the rest nearly always tells apart.
impl Hash for Kernel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, &self.defines, &self.specializations, self.is_sanitized).hash(state);
    }
}

impl Kernel {
    /// A kernel from GLSL text. Errors call it `NAME.comp`.
    pub fn glsl(name: impl Into<Cow<'static, str>>, text: impl Into<Cow<'static, str>>) -> Self {
        let name = name.into();
        let file = format!("{name}.comp").into();
        Self::new(name, KernelSource::Glsl { file, text: text.into() })
    }

    /// A kernel from a GLSL file, named after it. `#include "x.glsl"` looks beside the file.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self::new(name.into(), KernelSource::File(path))
    }

    /// A kernel from SPIR-V. Buffers are bound by name, so the module must not be stripped.
    pub fn spirv(name: impl Into<Cow<'static, str>>, words: impl Into<Vec<u32>>) -> Self {
        Self::new(name.into(), KernelSource::Spirv(words.into()))
    }

    /// Defines a preprocessor macro.
    #[must_use]
    pub fn define(
        mut self,
        name: impl Into<Cow<'static, str>>,
        value: impl Into<Cow<'static, str>>,
    ) -> Self {
        set(&mut self.defines, name.into(), value.into());
        self
    }

    /// Sets the specialization constant `layout(constant_id = N) const TYPE name`.
    #[must_use]
    pub fn specialize(
        mut self,
        name: impl Into<Cow<'static, str>>,
        value: impl Into<ScalarValue>,
    ) -> Self {
        set(&mut self.specializations, name.into(), value.into());
        self
    }

    /// The name, which passes take unless they are given their own.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// What the built-in kernels, the compiler and the back end need.
#[doc(hidden)]
impl Kernel {
    pub fn new(name: Cow<'static, str>, source: KernelSource) -> Self {
        let (defines, specializations, headers, is_sanitized) = Default::default();
        Self { name, source: Arc::new(source), defines, specializations, headers, is_sanitized }
    }

    /// Makes `#include <NAME>` give this `text`.
    #[must_use]
    pub fn with_header(mut self, name: &'static str, text: Arc<str>) -> Self {
        set(&mut self.headers, name.into(), text);
        self
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|it| it.0 == name).map(|it| &*it.1)
    }

    /// The same, with checks of its accesses, and with its assertions and prints.
    #[must_use]
    pub fn sanitized(self) -> Self {
        Self { is_sanitized: true, ..self }
    }

    pub fn is_sanitized(&self) -> bool {
        self.is_sanitized
    }

    pub fn source(&self) -> &KernelSource {
        &self.source
    }

    pub fn defines(&self) -> impl Iterator<Item = (&str, &str)> {
        self.defines.iter().map(|(name, value)| (&**name, &**value))
    }

    pub fn specializations(&self) -> impl Iterator<Item = (&str, ScalarValue)> {
        self.specializations.iter().map(|(name, value)| (&**name, *value))
    }

    /// What errors call the kernel's code.
    pub fn file_name(&self) -> String {
        match &*self.source {
            KernelSource::Glsl { file, .. } => file.to_string(),
            KernelSource::File(path) => path.display().to_string(),
            KernelSource::Spirv(_) => format!("{}.spv", self.name),
        }
    }
}

fn set<V>(entries: &mut Vec<(Cow<'static, str>, V)>, name: Cow<'static, str>, value: V) {
    entries.retain(|(other, _)| *other != name);
    entries.push((name, value));
}
