//! The names that a run writes, and how each of its files begins.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::files::{PARTIAL, numbered_files};
use super::options::Options;
use super::{
    Format, PROFILE, Request, TRACE, checkpoints, metrics, obj, pictures, ply, poses, record,
};
use super::{joints, usd, vtk};
use crate::World;
use crate::checkpoint::SIGNATURE;

/// More than any signature, with the numbers in it.
const START_BYTES: u64 = 1024;

/// All that decides which files a run has.
#[derive(Clone, Default)]
pub(super) struct Layout {
    pub objects: Vec<String>,
    pub rigid_objects: Vec<String>,
    pub has_joints: bool,
    pub options: Options,
    pub picture_size: [u32; 2],
    pub has_profile: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Checkpoint(usize),
    Frame(usize),
    Profile,
    /// It holds all the frames.
    Series,
    Metrics,
    Record,
}

/// Something that stands at one of those names.
pub(super) struct Entry {
    /// From the run's folder, with slashes.
    pub name: String,
    pub role: Role,
    signature: Vec<u8>,
}

impl Layout {
    pub fn new(request: &Request, world: &World, options: &Options) -> Self {
        Self {
            objects: world.names().map(String::from).collect(),
            rigid_objects: world.rigid_names().map(String::from).collect(),
            has_joints: world.joint_names().next().is_some(),
            options: options.clone(),
            picture_size: request.camera.size,
            has_profile: world.program().profile().is_some(),
        }
    }

    /// The folders within the run's own.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        let has_sequences = Format::SEQUENCES.iter().any(|it| self.options.has(it.0));
        let of_objects = self.objects.iter().filter(move |_| has_sequences).map(String::as_str);
        let of_pictures = self.options.has(Format::Png).then_some(pictures::FOLDER);
        of_objects.chain(of_pictures).chain([checkpoints::FOLDER])
    }

    /// What `folder` has at the names of such a run, whoever put it there.
    pub fn entries(&self, folder: &Path) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (name, role, signature) in self.single_files() {
            let names = [format!("{name}{PARTIAL}"), name].into_iter();
            let present = names.filter(|name| folder.join(name).symlink_metadata().is_ok());
            entries.extend(present.map(|name| Entry { name, role, signature: signature.clone() }));
        }
        let mut add = |[within, stem, extension]: [&str; 3], role: fn(_) -> _, signature: &[u8]| {
            for (frame, file) in numbered_files(&folder.join(within), stem, extension) {
                let name = format!("{within}/{file}");
                entries.push(Entry { name, role: role(frame), signature: signature.into() });
            }
        };
        let of_checkpoints = [checkpoints::FOLDER, checkpoints::STEM, checkpoints::EXTENSION];
        add(of_checkpoints, Role::Checkpoint, SIGNATURE);
        if self.options.has(Format::Png) {
            let signature = pictures::still_signature(self.picture_size);
            add([pictures::FOLDER, "frame", "png"], Role::Frame, &signature);
        }
        for (format, extension) in Format::SEQUENCES.iter().filter(|it| self.options.has(it.0)) {
            for name in &self.objects {
                let signature = match format {
                    Format::Ply => ply::signature(),
                    Format::Obj => obj::signature(name),
                    _ => vtk::signature(),
                };
                add([name, name, extension], Role::Frame, signature.as_bytes());
            }
        }
        entries
    }

    fn single_files(&self) -> Vec<(String, Role, Vec<u8>)> {
        let mut files = Vec::new();
        let mut add = |name: &str, role, signature: &[u8]| {
            files.push((name.to_owned(), role, signature.to_owned()));
        };
        add(record::FILE, Role::Record, b"{\n  \"version\": \"..\",\n  \"device\": ");
        add(metrics::FILE, Role::Metrics, b"frame,time,step_ms,dispatches");
        for name in self.objects.iter().filter(|_| self.options.has(Format::Vtu)) {
            add(&format!("{name}.pvd"), Role::Series, vtk::PVD_START);
        }
        for name in &self.rigid_objects {
            add(&format!("{name}{}", poses::ENDING), Role::Series, poses::HEADER);
        }
        if self.has_joints {
            add(joints::FILE, Role::Series, joints::HEADER);
        }
        if self.options.has(Format::Usd) {
            add(usd::FILE, Role::Series, usd::SIGNATURE.as_bytes());
            let spool = format!("{}{}", usd::FILE, usd::SPOOL);
            add(&format!("{}/{spool}", checkpoints::FOLDER), Role::Series, b"\t\t");
            add(&spool, Role::Series, b"\t\t");
        }
        if self.options.has(Format::Gif) {
            let signature = pictures::animation_signature(self.picture_size);
            add(pictures::ANIMATION, Role::Series, &signature);
        }
        if self.has_profile {
            add(PROFILE, Role::Profile, b"{\n  \"frames\": ,\n  \"wall_ms\": ");
            add(TRACE, Role::Profile, b"{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n");
        }
        files
    }
}

impl Entry {
    /// Whether it begins as passflow's own would, digits aside, as far as it was written.
    pub fn has_signature(&self, folder: &Path) -> bool {
        let mut start = Vec::new();
        let read = File::open(folder.join(&self.name))
            .and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
        let [found, wanted] = [&start, &self.signature]
            .map(|bytes| Vec::from_iter(bytes.iter().filter(|byte| !byte.is_ascii_digit())));
        read.is_ok() && (found.starts_with(&wanted) || self.signature.starts_with(&start))
    }

    pub fn is_partial(&self) -> bool {
        self.name.ends_with(PARTIAL)
    }
}
