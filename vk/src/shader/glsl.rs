//! Compiles GLSL with shaderc, and finds the files that it includes.

use std::path::{Component, Path};

use passflow_core::{Kernel, Result};
use passflow_shaders::PREFIX;
use shaderc::{
    CompileOptions, EnvVersion, GlslProfile, IncludeType, ResolvedInclude, ShaderKind, TargetEnv,
};

use super::faulty;

const GLSL_VERSION: u32 = 460;

/// Deeper than this, files must be including each other.
const MAX_INCLUDE_DEPTH: usize = 32;

/// The optimiser is left to the driver: shaderc's drops the names and the unused blocks that
/// passes are checked against.
pub(super) fn compile(
    compiler: &shaderc::Compiler,
    kernel: &Kernel,
    text: &str,
) -> Result<Vec<u32>> {
    let file = kernel.file_name();
    // shaderc takes C strings, and panics on these.
    let mut strings = kernel.defines().flat_map(<[&str; 2]>::from).chain([text, &file]);
    if strings.any(|string| string.contains('\0')) {
        return Err(faulty("the kernel holds a NUL character").at(&file));
    }
    let mut options = CompileOptions::new().map_err(|error| faulty(error.to_string()))?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_auto_bind_uniforms(true);
    // Without a version, glslang assumes one that Vulkan cannot use, and prints all its built-in functions.
    options.set_forced_version_profile(GLSL_VERSION, GlslProfile::Core);
    if kernel.is_sanitized() {
        options.set_generate_debug_info();
    }
    options
        .set_include_callback(|name, kind, from, depth| include(kernel, name, kind, from, depth));
    kernel.defines().for_each(|(name, value)| options.add_macro_definition(name, Some(value)));
    match compiler.compile_into_spirv(text, ShaderKind::Compute, &file, "main", Some(&options)) {
        Ok(artifact) => Ok(artifact.as_binary().to_vec()),
        Err(shaderc::Error::CompilationError(_, log)) => Err(faulty(log.trim_end())),
        Err(other) => Err(faulty(other.to_string()).at(&file)),
    }
}

/// The text of a GLSL file, without the byte-order mark that some editors add.
pub(super) fn read(path: &Path) -> Result<String, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot be read: {error}"))?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace('\0', " "))
}

/// `<passflow/…>` is the include library. `"…"` lies beside the file that asks for it; if it
/// does not, shaderc asks again as for `<…>`.
pub(super) fn include(
    kernel: &Kernel,
    name: &str,
    kind: IncludeType,
    from: &str,
    depth: usize,
) -> Result<ResolvedInclude, String> {
    if depth > MAX_INCLUDE_DEPTH {
        return Err(format!("`{name}` includes itself; give it an #ifndef guard"));
    }
    if let Some(text) = kernel.header(name) {
        return Ok(ResolvedInclude {
            resolved_name: format!("{PREFIX}{name}"),
            content: text.into(),
        });
    }
    let beside = |file: &str| Path::new(file).parent().unwrap_or(Path::new("")).join(name);
    let found = match (kind, from.strip_prefix(PREFIX)) {
        (IncludeType::Standard, _) => {
            name.starts_with("passflow/").then(|| embedded(name.as_ref())).flatten()
        }
        (IncludeType::Relative, Some(from)) if Path::new(name).is_relative() => {
            embedded(&beside(from))
        }
        (IncludeType::Relative, _) => {
            let path = beside(from);
            let resolved_name = path.display().to_string();
            read(&path).ok().map(|content| ResolvedInclude { resolved_name, content })
        }
    };
    found.ok_or_else(|| format!("`{name}` is neither beside {from} nor in passflow's library"))
}

fn embedded(path: &Path) -> Option<ResolvedInclude> {
    let mut parts = Vec::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(parts.pop()),
            _ => parts.push(component.as_os_str().to_str()?),
        }
    }
    let path = parts.join("/");
    let content = passflow_shaders::file(&path)?.to_owned();
    Some(ResolvedInclude { resolved_name: format!("{PREFIX}{path}"), content })
}
