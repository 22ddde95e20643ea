//! The first fault of a checked run, and what its kernels printed.

use std::sync::Arc;

use passflow_core::{Check, Error, ErrorKind, Interface, Result, ScalarKind, Site};

use crate::plan::Plan;

/// The places in a record's words, as in `record.glsl`.
const INSPECTION: usize = 1;
const SITE: usize = 2;
const LOG_LENGTH: usize = 3;
const ELEMENTS: usize = 4;
const SITES: usize = 4096;
pub(crate) const LOG: usize = ELEMENTS + SITES;

/// One dispatch that may find a fault: a pass, or a search of a buffer that it has written.
#[derive(Clone, Debug)]
pub struct Inspection {
    pub(crate) path: usize,
    pub(crate) interface: Arc<Interface>,
    /// For each slot, its buffer among the plan's names, and the bytes of that.
    pub(crate) buffers: Vec<(usize, u64)>,
}

/// The words that a checked run of the `plan` has sent back.
pub(crate) struct Record<'p> {
    pub plan: &'p Plan,
    pub words: &'p [u32],
}

impl Record<'_> {
    pub fn check(&self) -> Result<()> {
        let Some(inspection) = self.inspection(self.words[INSPECTION]) else { return Ok(()) };
        let site = !self.words[SITE] as usize;
        let Site { line, check } = &inspection.interface.sites[site];
        let (message, help) =
            self.describe(inspection, check, !self.words[ELEMENTS + site % SITES]);
        let line = line.as_ref().map(|it| format!(", at {it}")).unwrap_or_default();
        let error = Error::new(ErrorKind::Simulation, message + &line);
        Err(error.at(&self.plan.paths[inspection.path]).help(help))
    }

    /// Each line, after the path of its pass.
    pub fn printed(&self) -> Vec<String> {
        let (length, capacity) = (self.words[LOG_LENGTH] as usize, self.words.len() - LOG);
        let mut words = self.words[LOG..][..length.min(capacity)].iter().copied();
        let mut lines = Vec::from_iter(std::iter::from_fn(|| self.line(&mut words)));
        lines
            .extend((length >= capacity.max(1)).then(|| "… and more than one run can hold".into()));
        lines
    }

    /// They are counted from 1.
    fn inspection(&self, number: u32) -> Option<&Inspection> {
        self.plan.mail.inspections.get(number.checked_sub(1)? as usize)
    }

    fn line(&self, words: &mut impl Iterator<Item = u32>) -> Option<String> {
        let inspection = self.inspection(words.next()?)?;
        let site = inspection.interface.sites.get(words.next()? as usize)?;
        let Check::Print { format, arguments } = &site.check else { return None };
        let mut pieces = format.splitn(arguments.len() + 1, "{}");
        let mut line = format!("{}: {}", self.plan.paths[inspection.path], pieces.next()?);
        let mut is_placed = format.contains("{}");
        for kinds in arguments {
            let scalars = kinds.iter().map(|&kind| Some(shown(kind, words.next()?)));
            let value = scalars.collect::<Option<Vec<_>>>()?.join(", ");
            line += if is_placed { "" } else { " " };
            line += &if kinds.len() == 1 { value } else { format!("[{value}]") };
            line += pieces.next().unwrap_or_default();
            is_placed = pieces.clone().next().is_some();
        }
        Some(line)
    }

    /// What went wrong, and help. `at` is an index, a word or an invocation, as the `check` has it.
    fn describe(&self, inspection: &Inspection, check: &Check, at: u32) -> (String, &'static str) {
        let buffer = |slot: usize| &self.plan.buffer_names[inspection.buffers[slot].0];
        let element = |slot: usize, word: u32| {
            let (layout, byte) = (&inspection.interface.slots[slot].element, 4 * word as usize);
            let scalar = layout.scalars.iter().find(|it| it.offset == byte % layout.size);
            let field = scalar.and_then(|it| it.field.as_ref()).map(|it| format!(", in `{it}`"));
            let (index, name) = (byte / layout.size, buffer(slot));
            format!("element {index} of `{name}`{}", field.unwrap_or_default())
        };
        let verb = |is_write| if is_write { "wrote" } else { "read" };
        let (index, bounds) = (at.cast_signed(), "compare the index with the array's `length()`");
        match *check {
            Check::Range { slot, is_write } => {
                let size = inspection.interface.slots[slot].element.size as u64;
                let (verb, name, len) =
                    (verb(is_write), buffer(slot), inspection.buffers[slot].1 / size);
                (format!("{verb} element {index} of `{name}`, out of its range of {len}"), bounds)
            }
            Check::FixedRange { ref name, is_write } => (
                format!(
                    "{} element {index} of the array `{name}`, out of its range",
                    verb(is_write)
                ),
                bounds,
            ),
            Check::Unwritten { slot } => (
                format!("read {}, which was never written", element(slot, at)),
                "a transient starts with nothing in it: write or zero all that is read",
            ),
            Check::Race { slot } => (
                format!("two invocations wrote {}, without an atomic", element(slot, at)),
                "end this race: give each invocation its own element, or use an atomic",
            ),
            Check::Wrap { slot } => (
                format!("the fixed-point sum in {} overflowed and wrapped", element(slot, at)),
                "give it a larger range",
            ),
            Check::NonFinite { slot } => (
                format!(
                    "wrote {} to {}",
                    ["an infinity", "a NaN"][at as usize % 2],
                    element(slot, at / 2)
                ),
                "look for a division by zero, an overflow, or a read of something never written",
            ),
            Check::Assertion { ref message } | Check::Print { format: ref message, .. } => (
                format!("{message} in invocation {at}"),
                "`print` shows the values that lead to it",
            ),
        }
    }
}

fn shown(kind: ScalarKind, bits: u32) -> String {
    match kind {
        ScalarKind::Float => format!("{:?}", f32::from_bits(bits)),
        ScalarKind::Int => bits.cast_signed().to_string(),
        ScalarKind::Uint => bits.to_string(),
    }
}
