//! Makes a program look for faults as it runs. All its inspections update one record, which keeps them
//! in order, so the first to find something names the first culprit.

use std::collections::HashSet;
use std::sync::Arc;

use passflow_core::{
    BlockKind, Check, Interface, Kernel, KernelSource, Result, ScalarKind, Site, Slot,
};

use super::ir::{Home, Op, Program, Span};
use super::kernel_set::Call;
use super::kernels::{FILL, INSPECT, SEAL};
use super::{Limits, batch, edges};
use crate::fault::{Inspection, LOG};
use crate::plan::Access::{Read, Uniform, Update, Write};
use crate::plan::{Dispatch, Work};

/// As in `record.glsl`.
const POISON: u32 = 0x7fa0_dead;
const RECORD: &str = "passflow_check_record";
/// As in `sanitizer.glsl`: a pass's table starts with a vector for its inspection, and then has a word for each block.
const TABLE_WORDS: usize = 64;
const NO_SHADOW: u32 = u32::MAX / 2;
/// What one run can print, in words.
const LOG_WORDS: usize = 1 << 16;

/// The `kernels` are those of the graph's own passes.
pub(super) fn check(program: &mut Program, kernels: &[&Kernel], limits: Limits) -> Result<()> {
    shuffle(program);
    let is_glsl = |it: &&&Kernel| !matches!(it.source(), KernelSource::Spirv(_));
    let own = HashSet::<&Kernel>::from_iter(kernels.iter().filter(is_glsl).copied());
    let used = program.segments.iter().flatten().filter_map(|op| match &op.work {
        Work::Dispatch(it) => Some(it.kernel),
        Work::Copy { .. } => None,
    });
    let used = HashSet::<usize>::from_iter(used);
    let sanitized = |(index, it): (usize, &Kernel)| {
        (used.contains(&index) && own.contains(it)).then(|| it.clone().sanitized())
    };
    let sanitized = Vec::from_iter(program.kernels.list.iter().enumerate().map(sanitized));
    program.kernels.prepare(&Vec::from_iter(sanitized.iter().flatten()));

    let mut log = 0;
    for kernel in sanitized.iter().flatten() {
        let (_, interface) = program.kernels.get(kernel)?;
        if interface.sites.iter().any(|it| matches!(it.check, Check::Print { .. })) {
            log = LOG_WORDS;
        }
    }
    let record = program.resources.add_lasting("fault", 4 * (LOG + log) as u64);
    let shadow = program.resources.add_lasting("shadow", 4);
    Checker { program, sanitized, record, shadow, most_shadow: limits.storage_bytes }.inspect()?;
    poison(program, [record, shadow])
}

/// Any order that keeps the dependencies is right, unless a pass has declared its accesses wrongly. The order is
/// the same every time, so that a fault can be found again.
fn shuffle(program: &mut Program) {
    let mut rng = fastrand::Rng::with_seed(0);
    let batches = batch::batch(program, &edges::derive(program));
    for (ops, mut batches) in program.segments.iter_mut().zip(batches) {
        batches.iter_mut().for_each(|batch| rng.shuffle(batch));
        *ops = batches.concat().into_iter().map(|op| ops[op].clone()).collect();
    }
}

/// Fills each transient with poison before its first use, but for the checker's `own`.
fn poison(program: &mut Program, own: [Span; 2]) -> Result<()> {
    let mut seen = HashSet::from(own.map(|it| it.memory));
    for segment in 0..program.segments.len() {
        for op in std::mem::take(&mut program.segments[segment]) {
            for id in op.work.uses().map(|(span, _)| span.memory).filter(|&id| seen.insert(id)) {
                let (words, resource) = (program.resources.whole(id), &program.resources.list[id]);
                if matches!(resource.home, Home::Local | Home::Lasting) && words.bytes > 0 {
                    // The segment that first uses it may be skipped, or run again.
                    let at = resource.segment.min(segment);
                    let fill = fill(program, words, POISON)?;
                    program.segments[at].push(fill);
                }
            }
            program.segments[segment].push(op);
        }
    }
    Ok(())
}

struct Checker<'a, 'p> {
    program: &'a mut Program<'p>,
    /// For each of the program's kernels.
    sanitized: Vec<Option<Kernel>>,
    record: Span,
    /// It grows to what the largest pass needs.
    shadow: Span,
    /// In bytes.
    most_shadow: u64,
}

impl Checker<'_, '_> {
    fn inspect(&mut self) -> Result<()> {
        for segment in 0..self.program.segments.len() {
            let mut ops = Vec::new();
            for op in std::mem::take(&mut self.program.segments[segment]) {
                match &op.work {
                    Work::Dispatch(dispatch) => {
                        ops.extend(self.sanitize(op.path, dispatch)?);
                        ops.extend(self.search_written(op.path, dispatch)?);
                    }
                    Work::Copy { .. } => ops.push(op),
                }
            }
            let call =
                Call { kernel: &SEAL, blocks: &[(RECORD, self.record, Update)], constants: &[] };
            ops.push(dispatch(self.program, &call, 1)?);
            self.program.segments[segment] = ops;
        }
        let Self { program, record, .. } = self;
        let zeros = program.resources.constant(&[0; 4 * LOG]);
        let (outgoing, on_host) = program.resources.outgoing(*record);
        program.resources.mail.fault = Some(on_host);
        let reset = program.copy("report (check)", zeros, Span { bytes: zeros.bytes, ..*record });
        program.segments[0].insert(0, reset);
        let (send, last) =
            (program.copy("report (check)", *record, outgoing), program.segments.len() - 1);
        program.segments[last].push(send);
        Ok(())
    }

    /// The same pass with its kernel's checks, after one that clears the shadow of what it writes.
    fn sanitize(&mut self, path: usize, plain: &Dispatch<usize>) -> Result<Vec<Op>> {
        let Some(kernel) = &self.sanitized[plain.kernel] else {
            return Ok(vec![Op { path, work: Work::Dispatch(plain.clone()) }]);
        };
        let program = &mut *self.program;
        let (before, (kernel, interface)) =
            (program.kernels.interface(plain.kernel), program.kernels.get(kernel)?);
        let given = |slot: &Slot| before.slot(&slot.name).map(|(at, _)| plain.bindings[at]);
        let (mut table, mut shadow) = ([0; TABLE_WORDS], Span { bytes: 0, ..self.shadow });
        for ((at, slot), entry) in interface.slots.iter().enumerate().zip(&mut table[4..]) {
            let Some((span, _)) = given(slot) else { continue };
            let mut start = NO_SHADOW;
            if interface.sites.iter().any(|it| it.check == Check::Race { slot: at })
                && shadow.bytes + span.bytes <= self.most_shadow
            {
                (start, shadow.bytes) = ((shadow.bytes / 4) as u32, shadow.bytes + span.bytes);
            }
            *entry = 2 * start + u32::from(program.resources.list[span.memory].is_transient());
        }
        let whole = &mut program.resources.list[shadow.memory].bytes;
        *whole = shadow.bytes.max(*whole);

        let spans = interface.slots.iter().map(|it| given(it).map_or(self.record, |it| it.0));
        table[0] = add_inspection(program, path, Arc::clone(&interface), spans);
        let table = program.resources.constant(bytemuck::cast_slice(&table));
        let own = |slot: &Slot| match (slot.kind, slot.name == RECORD) {
            (BlockKind::Uniform, _) => (table, Uniform),
            (_, true) => (self.record, Update),
            (_, false) => (Span { bytes: shadow.bytes.max(4), ..shadow }, Update),
        };
        let bindings =
            interface.slots.iter().map(|it| given(it).unwrap_or_else(|| own(it))).collect();
        let pass =
            Op { path, work: Work::Dispatch(Dispatch { kernel, bindings, ..plain.clone() }) };
        let clear = (shadow.bytes > 0).then(|| fill(program, shadow, 0)).transpose()?;
        Ok(clear.into_iter().chain([pass]).collect())
    }

    fn search_written(&mut self, path: usize, pass: &Dispatch<usize>) -> Result<Vec<Op>> {
        let interface = self.program.kernels.interface(pass.kernel);
        let written = pass.bindings.iter().zip(&interface.slots).filter(|(it, _)| it.1.writes());
        written.filter_map(|(it, slot)| self.search(path, it.0, slot).transpose()).collect()
    }

    /// Looks for a NaN or an infinity among some `words`.
    fn search(&mut self, path: usize, words: Span, slot: &Slot) -> Result<Option<Op>> {
        let (program, mut slot) = (&mut *self.program, slot.clone());
        let resource = &program.resources.list[words.memory];
        let floats = |slot: &Slot| {
            Vec::from_iter(
                slot.element
                    .scalars
                    .iter()
                    .filter(|it| it.kind == ScalarKind::Float)
                    .map(|it| it.offset / 4),
            )
        };
        // A copy, a swap or a fill moves floats as plain words. A fill may mean its infinities.
        let is_moved = floats(&slot).is_empty();
        if let Some(layout) = resource.layout.filter(|_| is_moved) {
            (slot.element, slot.len) = (layout(), None);
        }
        let mut is_float = vec![0_u32; slot.element.size / 4];
        floats(&slot).into_iter().for_each(|word| is_float[word] = 1);
        let count =
            slot.len.map_or(u64::MAX, |len| (len * is_float.len()) as u64).min(words.bytes / 4);
        if count == 0 || !is_float.contains(&1) {
            return Ok(None);
        }
        // A transient may be written in part. Poison in any other buffer has been copied there.
        let ignored = if resource.is_transient() { POISON } else { 0 };
        let sites = vec![Site { line: None, check: Check::NonFinite { slot: 0 } }];
        let interface = Arc::new(Interface { slots: vec![slot], sites, ..Interface::default() });
        let inspection = add_inspection(program, path, interface, [words]);

        let is_float = program.resources.constant(bytemuck::cast_slice(&is_float));
        let blocks =
            [("words", words, Read), ("is_float", is_float, Read), (RECORD, self.record, Update)];
        let constants = [
            ("inspection", inspection),
            ("ignored", ignored),
            ("allows_infinity", is_moved.into()),
        ];
        dispatch(program, &Call { kernel: &INSPECT, blocks: &blocks, constants: &constants }, count)
            .map(Some)
    }
}

/// Returns its number.
fn add_inspection(
    program: &mut Program,
    path: usize,
    interface: Arc<Interface>,
    spans: impl IntoIterator<Item = Span>,
) -> u32 {
    let buffers = spans.into_iter().map(|it| (it.memory, it.bytes)).collect();
    let all = &mut program.resources.mail.inspections;
    all.push(Inspection { path, interface, buffers });
    all.len() as u32
}

fn fill(program: &mut Program, words: Span, word: u32) -> Result<Op> {
    let call =
        Call { kernel: &FILL, blocks: &[("words", words, Write)], constants: &[("value", word)] };
    dispatch(program, &call, words.bytes / 4)
}

fn dispatch(program: &mut Program, call: &Call, count: u64) -> Result<Op> {
    program.over_words(&format!("{} (check)", call.kernel.name()), call, count)
}
