//! Links the libraries that shaderc needs.
//!
//! Debian's `libshaderc_combined.a` does not contain glslang or SPIRV-Tools, as the Vulkan SDK's
//! does, so those are linked here wherever they are found beside it.

use std::env;
use std::path::{Path, PathBuf};

const COMPANIONS: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // passflow-core's script has found it.
    let folder = PathBuf::from(env::var_os("DEP_PASSFLOW_SHADERC").unwrap_or_default());
    println!("cargo::rustc-env=PASSFLOW_SHADERC={}", identify(&folder));
    if folder.join("libshaderc_combined.a").exists() {
        let is_present = |name: &&str| {
            ["a", "so"].iter().any(|end| folder.join(format!("lib{name}.{end}")).exists())
        };
        for name in COMPANIONS.into_iter().filter(is_present) {
            println!("cargo::rustc-link-lib={name}");
        }
        let is_apple = env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple");
        println!("cargo::rustc-link-lib={}", if is_apple { "c++" } else { "stdc++" });
    }
}

/// Stands for the compiler's version in the kernel cache's keys, since shaderc has no call for it.
fn identify(folder: &Path) -> String {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let is_compiler = |name: &str| name.contains("shaderc") || name.contains("glslang");
    let libraries = entries.filter(|entry| is_compiler(&entry.file_name().to_string_lossy()));
    let stamp = |entry: std::fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some(
            metadata.len()
                + metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs(),
        )
    };
    libraries.filter_map(stamp).sum::<u64>().to_string()
}
