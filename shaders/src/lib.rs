//! passflow's GLSL, embedded in the program. `glsl/passflow` is the include library that users'
//! kernels see; the other folders mirror the solvers and are private to them.
//!
//! This package is internal and may change in any release. Use the `passflow` crate.

use include_dir::{Dir, include_dir};
use passflow_core::{Kernel, KernelSource};

static GLSL: Dir = include_dir!("$CARGO_MANIFEST_DIR/glsl");

/// What the names of embedded files start with, in errors and when resolving includes.
pub const PREFIX: &str = "built-in:";

/// The embedded file at `path`, such as `passflow/each.glsl`.
pub fn file(path: &str) -> Option<&'static str> {
    GLSL.get_file(path)?.contents_utf8()
}

/// The built-in kernel in `PATH.comp`, named after the file.
pub fn kernel(path: &'static str) -> Kernel {
    let text = file(&format!("{path}.comp")).unwrap_or("#error there is no such built-in kernel");
    let name = path.rsplit('/').next().unwrap_or(path);
    let file = format!("{PREFIX}{path}.comp").into();
    Kernel::new(name.into(), KernelSource::Glsl { file, text: text.into() })
}
