//! Checks a pass against what reflection found in its kernel.

use passflow_core::{
    BlockKind, Error, ErrorKind, Interface, Layout, Qualifier, Result, Scalar, Slot, suggest,
};

use super::Limits;
use crate::pass::{Argument, Pass, Source};
use crate::plan::Access;

pub(super) struct Signature<'a> {
    pub pass: &'a Pass,
    pub interface: &'a Interface,
    pub limits: Limits,
}

impl Signature<'_> {
    /// Checks that every block is bound once, and every constant set once.
    pub fn check_names(&self) -> Result<()> {
        let blocks = self.interface.slots.iter().map(|slot| slot.name.as_str());
        let blocks: Vec<_> = blocks.filter(|&name| name != Interface::DISPATCH_SLOT).collect();
        let bound: Vec<_> = self.pass.arguments.iter().map(|argument| &*argument.name).collect();
        self.match_names("block", &blocks, &bound)?;

        let constants = &self.interface.constants;
        let declared: Vec<_> = constants.iter().map(|constant| constant.name.as_str()).collect();
        let given: Vec<_> = self.pass.constants.iter().map(|(name, _)| &**name).collect();
        self.match_names("constant", &declared, &given)?;
        for (name, value) in &self.pass.constants {
            let slot = constants.iter().find(|slot| slot.name == *name && slot.kind != value.kind);
            if let Some(slot) = slot {
                let (given, wanted, file) = (value.kind.glsl(), slot.kind.glsl(), self.file());
                let message = format!("`{name}` is given as {given}, but is {wanted} in {file}");
                return Err(mismatch(message));
            }
        }
        Ok(())
    }

    /// Checks one argument, which is `bytes` long and which errors call `subject`.
    pub fn check_argument(&self, argument: &Argument, subject: &str, bytes: u64) -> Result<()> {
        let Some((_, slot)) = self.interface.slot(&argument.name) else { return Ok(()) };
        self.check_access(argument.source, slot, subject)?;
        self.check_layout(&(argument.layout)(), slot, subject, bytes)?;
        let limit = match slot.kind {
            BlockKind::Uniform => self.limits.uniform_bytes,
            BlockKind::Storage(_) => self.limits.storage_bytes,
        };
        if bytes > limit {
            let message = format!("{subject} is {bytes} bytes; this device binds at most {limit}");
            return Err(Error::new(ErrorKind::Limit, message).help("split it into several"));
        }
        Ok(())
    }

    fn match_names(&self, what: &str, declared: &[&str], given: &[&str]) -> Result<()> {
        let file = || self.file();
        for (index, name) in given.iter().enumerate() {
            if !declared.contains(name) {
                let error = mismatch(format!("{} has no {what} `{name}`", file()));
                return Err(error.help(suggest(name, declared.iter().copied())));
            }
            if given[..index].contains(name) {
                return Err(mismatch(format!("the {what} `{name}` is given twice")));
            }
        }
        match declared.iter().find(|name| !given.contains(name)) {
            Some(name) => Err(mismatch(format!("{} needs the {what} `{name}`", file()))),
            None => Ok(()),
        }
    }

    fn check_access(&self, source: Source, slot: &Slot, subject: &str) -> Result<()> {
        use BlockKind::{Storage, Uniform};
        use Qualifier::{ReadOnly, ReadWrite, WriteOnly};
        let (method, fits): (_, &[BlockKind]) = match source {
            Source::Param(_) => ("param", &[Uniform, Storage(ReadOnly)]),
            Source::Buffer(_, Access::Read) => ("read", &[Storage(ReadOnly), Uniform]),
            Source::Buffer(_, how) if !how.reads() => ("write", &[Storage(WriteOnly)]),
            Source::Buffer(_, Access::Accumulate) => ("accumulate", &[Storage(ReadWrite)]),
            Source::Buffer(..) => ("update", &[Storage(ReadWrite)]),
        };
        if fits.contains(&slot.kind) {
            return Ok(());
        }
        let (declared, right) = match slot.kind {
            Uniform => ("`uniform`", "param"),
            Storage(ReadOnly) => ("`readonly`", "read"),
            Storage(WriteOnly) => ("`writeonly`", "write"),
            Storage(ReadWrite) => ("neither `readonly` nor `writeonly`", "update"),
        };
        let file = self.file();
        let message = format!("{subject} is bound with `{method}`, but is {declared} in {file}");
        Err(mismatch(message).help(format!("bind it with `{right}`, or change the qualifier")))
    }

    fn check_layout(&self, host: &Layout, slot: &Slot, subject: &str, bytes: u64) -> Result<()> {
        let (size, stride, file) = (host.size, slot.element.size, || self.file());
        if slot.len != Some(1) && size != stride {
            let help = match (size, stride, slot.kind) {
                (_, _, BlockKind::Uniform) => "uniform arrays are padded; use `readonly buffer`",
                (12, 16, _) => "std430 pads vec3 to 16 bytes; use Vec4",
                _ => "make the two types agree; std430 aligns vec3 and mat3 columns to 16 bytes",
            };
            let message = format!(
                "{subject} holds {size}-byte elements, but {} reads it with a {stride}-byte stride",
                file()
            );
            return Err(mismatch(message).help(help));
        }
        for word in &slot.element.scalars {
            let ours = host.scalars.iter().find(|ours| ours.offset == word.offset);
            if !ours.is_some_and(|ours| agree(ours, word)) {
                let ours = ours.map_or("nothing".to_owned(), describe);
                let (offset, theirs) = (word.offset, describe(word));
                let message =
                    format!("{subject} has {ours} at byte {offset}, where {} has {theirs}", file());
                return Err(mismatch(message).help("make the Rust and GLSL types agree"));
            }
        }
        match slot.len {
            Some(len) if bytes < (len * size) as u64 => {
                let held = bytes / size.max(1) as u64;
                Err(mismatch(format!("{subject} holds {held} elements, but {} has {len}", file())))
            }
            _ => Ok(()),
        }
    }

    fn file(&self) -> String {
        self.pass.kernel.file_name()
    }
}

fn agree(a: &Scalar, b: &Scalar) -> bool {
    a.kind == b.kind && (a.field == b.field || a.field.is_none() || b.field.is_none())
}

fn describe(word: &Scalar) -> String {
    match &word.field {
        Some(field) => format!("{} `{field}`", word.kind.glsl()),
        None => word.kind.glsl().to_owned(),
    }
}

pub(super) fn mismatch(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Graph, message)
}
