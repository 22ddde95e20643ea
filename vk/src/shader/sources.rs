//! All the text that a kernel is made from, found without compiling it.

use std::collections::HashSet;

use passflow_core::{Kernel, KernelSource};
use passflow_shaders::PREFIX;
use shaderc::IncludeType;
use xxhash_rust::xxh3::Xxh3;

use super::{glsl, sanitizer};

/// A hash of a kernel's code, defines and includes, and of the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    pub hash: u128,
    /// Whether some of it is in files, and so may change.
    pub is_on_disk: bool,
}

/// The path and the text of a file on disk.
pub(crate) type SourceFile = (String, String);

impl Fingerprint {
    pub fn of(kernel: &Kernel) -> Self {
        Self::with_files(kernel).0
    }

    /// Also gives the files that it includes from the disk. It follows includes that the
    /// preprocessor would skip too, which is harmless.
    pub fn with_files(kernel: &Kernel) -> (Self, Vec<SourceFile>) {
        let (mut text, mut is_on_disk) = match kernel.source() {
            KernelSource::Glsl { text, .. } => (text.to_string(), false),
            KernelSource::File(path) => (glsl::read(path).unwrap_or_default(), true),
            KernelSource::Spirv(_) => (String::new(), false),
        };
        if kernel.is_sanitized() {
            text += sanitizer::CHECKS;
        }
        let mut hasher = Xxh3::new();
        let mut add =
            |part: &str| [part.as_bytes(), &[0]].iter().for_each(|bytes| hasher.update(bytes));
        add(concat!(env!("CARGO_PKG_VERSION"), " ", env!("PASSFLOW_SHADERC")));
        add(&format!("{:?}", shaderc::get_spirv_version()));
        kernel.defines().flat_map(<[&str; 2]>::from).for_each(&mut add);

        let (mut waiting, mut seen) = (vec![(kernel.file_name(), text, 1)], HashSet::new());
        let mut files = Vec::new();
        while let Some((file, text, depth)) = waiting.pop() {
            add(&text);
            for (name, kind) in text.lines().filter_map(included) {
                let resolve = |kind| glsl::include(kernel, name, kind, &file, depth);
                let found = resolve(kind).or_else(|_| resolve(IncludeType::Standard));
                is_on_disk |= !found.as_ref().is_ok_and(|it| it.resolved_name.starts_with(PREFIX));
                if let Ok(found) = found
                    && seen.insert(found.resolved_name.clone())
                {
                    if !found.resolved_name.starts_with(PREFIX) {
                        files.push((found.resolved_name.clone(), found.content.clone()));
                    }
                    waiting.push((found.resolved_name, found.content, depth + 1));
                }
            }
        }
        (Self { hash: hasher.digest128(), is_on_disk }, files)
    }
}

fn included(line: &str) -> Option<(&str, IncludeType)> {
    let rest = line.split_once('#')?.1.trim_start().strip_prefix("include")?.trim_start();
    let (end, kind) = match rest.chars().next()? {
        '"' => ('"', IncludeType::Relative),
        '<' => ('>', IncludeType::Standard),
        _ => return None,
    };
    Some((rest[1..].split_once(end)?.0, kind))
}
