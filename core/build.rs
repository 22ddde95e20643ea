//! Finds the shaderc library for passflow-vk, or names the package that is missing.
//!
//! It is here because Cargo runs this package's script before shaderc-sys's. That one would fall
//! back to a C++ build, and ask for one missing tool after another.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const MISSING: &str = "passflow needs the shaderc library: install `libshaderc-dev` (Debian, \
    Ubuntu), `libshaderc-devel` (Fedora) or `shaderc` (Arch, Homebrew). For a copy elsewhere, \
    set SHADERC_LIB_DIR or VULKAN_SDK";

fn main() {
    println!("cargo::rerun-if-env-changed=SHADERC_LIB_DIR");
    println!("cargo::rerun-if-env-changed=VULKAN_SDK");
    let is_windows = env::var_os("CARGO_CFG_WINDOWS").is_some();
    match candidates().find(|folder| holds_shaderc(folder)) {
        Some(folder) => println!("cargo::metadata=shaderc={}", folder.display()),
        None if is_windows || env::var_os("DOCS_RS").is_some() => {}
        None => {
            println!("cargo::error={MISSING}");
            std::process::exit(1);
        }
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

fn holds_shaderc(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().contains("shaderc"))
}
