//! passflow's GLSL, embedded in the program. `glsl/passflow` is the include library that users'
//! kernels see; the other folders mirror the solvers and are private to them.
//!
//! This package is internal and may change in any release. Use the `passflow` crate.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use passflow_core::{Kernel, KernelSource};

static GLSL: Dir = include_dir!("$CARGO_MANIFEST_DIR/glsl");

/// `Dir` would search all of its files each time, and building a graph asks for thousands.
static FILES: LazyLock<HashMap<&Path, &str>> = LazyLock::new(|| {
    let (mut files, mut left) = (HashMap::new(), vec![&GLSL]);
    while let Some(folder) = left.pop() {
        files.extend(folder.files().filter_map(|it| Some((it.path(), it.contents_utf8()?))));
        left.extend(folder.dirs());
    }
    files
});

/// What the names of embedded files start with, in errors and when resolving includes.
pub const PREFIX: &str = "built-in:";

/// The embedded file at `path`, such as `passflow/each.glsl`.
pub fn file(path: &str) -> Option<&'static str> {
    FILES.get(Path::new(path)).copied()
}

/// The built-in kernel in `PATH.comp`, named after the file.
pub fn kernel(path: &'static str) -> Kernel {
    let text = file(&format!("{path}.comp")).unwrap_or("#error there is no such built-in kernel");
    let name = path.rsplit('/').next().unwrap_or(path);
    let file = format!("{PREFIX}{path}.comp").into();
    Kernel::new(name.into(), KernelSource::Glsl { file, text: text.into() })
}
