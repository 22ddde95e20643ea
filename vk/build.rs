//! Links the libraries that shaderc needs, or names the package that is missing.
//!
//! Debian's `libshaderc_combined.a` does not contain glslang or SPIRV-Tools, as the Vulkan SDK's
//! does, so those are linked here wherever they are found beside it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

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

const MISSING: &str = "passflow needs the shaderc library: install `libshaderc-dev` (Debian, \
    Ubuntu), `libshaderc-devel` (Fedora) or `shaderc` (Arch, Homebrew). For a copy elsewhere, \
    set SHADERC_LIB_DIR or VULKAN_SDK";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=SHADERC_LIB_DIR");
    println!("cargo::rerun-if-env-changed=VULKAN_SDK");
    let found = candidates().find(|folder| holds(folder, "libshaderc"));
    println!(
        "cargo::rustc-env=PASSFLOW_SHADERC={}",
        found.as_deref().map(identify).unwrap_or_default()
    );
    let system = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    if env::var_os("DOCS_RS").is_some() || system == "windows" {
        return;
    }
    let Some(folder) = found else {
        println!("cargo::error={MISSING}");
        return;
    };
    if holds(&folder, "libshaderc_combined.a") {
        let is_present = |name: &&str| {
            holds(&folder, &format!("lib{name}.a")) || folder.join(format!("lib{name}.so")).exists()
        };
        for name in COMPANIONS.into_iter().filter(is_present) {
            println!("cargo::rustc-link-lib={name}");
        }
        println!("cargo::rustc-link-lib={}", if system == "macos" { "c++" } else { "stdc++" });
    }
}

/// The folders that shaderc-sys looks in, in its order.
fn candidates() -> impl Iterator<Item = PathBuf> {
    let from_pkg_config = ["shaderc_shared", "shaderc"].into_iter().filter_map(|package| {
        let output =
            Command::new("pkg-config").args(["--variable=libdir", package]).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    });
    let architecture = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    (env::var_os("SHADERC_LIB_DIR").map(PathBuf::from).into_iter())
        .chain(env::var_os("VULKAN_SDK").map(|sdk| Path::new(&sdk).join("lib")))
        .chain(from_pkg_config)
        .chain([format!("/usr/lib/{architecture}-linux-gnu").into()])
        .chain(["/usr/lib64", "/usr/lib", "/usr/local/lib", "/opt/homebrew/lib"].map(PathBuf::from))
}

fn holds(folder: &Path, prefix: &str) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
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
