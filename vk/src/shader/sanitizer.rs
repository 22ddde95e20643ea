//! Puts the checks of `sanitizer.glsl` around each access that a kernel makes.

use std::collections::{HashMap, HashSet};

use passflow_core::{Check, Kernel, Result, ScalarKind, Site};
use passflow_shaders::PREFIX;
use spirv::{Decoration, Op};

use super::editor::{Editor, Instruction};
use super::module::Module;
use super::printing;

pub(super) const CHECKS: &str = include_str!("sanitizer.glsl");
const CHECK_PREFIX: &str = "passflow_check_";

/// The `kernel` and its `text`, with a `main` that runs it and then reports.
pub(super) fn wrapped(kernel: &Kernel, text: &str) -> (Kernel, String) {
    (kernel.clone().define("main", "passflow_main"), [text, CHECKS].join("\n"))
}

/// The module of such a text with its checks, and what each is. Its bindings must be final.
pub(super) fn sanitized(module: &Module) -> Result<(Module, Vec<Site>)> {
    let mut it = Sanitizer::new(Editor::new(module));
    for function in it.editor.functions() {
        let name = it.editor.name(function[0].1[1]);
        let is_own = name.starts_with(CHECK_PREFIX) || name.starts_with("passflow_report(");
        for instruction in function {
            if is_own {
                it.editor.push(instruction.0, instruction.1)
            } else {
                it.rewrite(instruction)
            }
        }
    }
    Ok((it.editor.finish(|_| true)?, it.sites))
}

/// Where a pointer leads in a block.
#[derive(Clone, Copy)]
struct Place {
    slot: usize,
    /// The id of its offset in words.
    word: u32,
}

struct Sanitizer<'m> {
    editor: Editor<'m>,
    uint: u32,
    slots: HashMap<u32, u32>,
    strides: HashMap<u32, u32>,
    /// Of each member of each struct, in bytes.
    offsets: HashMap<[u32; 2], u32>,
    checks: HashMap<String, u32>,
    written: HashSet<u32>,
    places: HashMap<u32, Place>,
    line: Option<String>,
    sites: Vec<Site>,
}

impl<'m> Sanitizer<'m> {
    fn new(mut editor: Editor<'m>) -> Self {
        let module = editor.module;
        let offsets = module.operands(Op::MemberDecorate).filter_map(|it| match *it {
            [kind, member, what, bytes] if what == Decoration::Offset as u32 => {
                Some(([kind, member], bytes))
            }
            _ => None,
        });
        let checks = module.operands(Op::Function).filter_map(|it| {
            let name = editor.name(it[1]).strip_prefix(CHECK_PREFIX)?.split('(').next()?;
            Some((name.to_owned(), it[1]))
        });
        let written = module.all().filter_map(|(op, _, operands)| match op {
            Op::Store => Some(operands[0]),
            _ => is_atomic(op).then(|| operands[2]),
        });
        Self {
            checks: checks.collect(),
            uint: editor.declare_type(Op::TypeInt, &[32, 0]),
            slots: editor.decorated(Decoration::Binding),
            strides: editor.decorated(Decoration::ArrayStride),
            offsets: offsets.collect(),
            written: written.collect(),
            editor,
            places: HashMap::new(),
            line: None,
            sites: Vec::new(),
        }
    }

    fn rewrite(&mut self, it @ (op, operands): Instruction<'m>) {
        if let Some((string, arguments)) = printing::call(&self.editor, it) {
            return self.print_or_assert(string, arguments);
        }
        if op == Op::AccessChain {
            return self.follow(operands);
        }
        self.editor.push(op, operands);
        match (op, operands) {
            (Op::Line, &[file, line, _]) => {
                self.line = Some(format!("{}:{line}", self.editor.string(file).replace(PREFIX, "")))
            }
            (Op::ControlBarrier, _) => _ = self.call("barrier", &[]),
            (Op::Store, &[pointer, value, ..]) => self.check_write(pointer, value),
            (Op::Load, &[_, value, pointer, ..]) => self.check_read(pointer, value),
            (_, &[_, before, pointer, .., term]) if is_atomic(op) && op != Op::AtomicExchange => {
                self.check_read(pointer, before);
                if op == Op::AtomicIAdd {
                    self.check_sum(pointer, before, term);
                }
            }
            _ => {}
        }
    }

    /// Checks each index of an access chain, and notes where it leads.
    fn follow(&mut self, chain: &[u32]) {
        let (mut chain, pointer, base) = (chain.to_vec(), chain[1], chain[2]);
        let (slot, is_write) = (self.slots.get(&base).copied(), self.written.contains(&pointer));
        let (mut name, mut member) = (self.editor.name(base).to_owned(), 0);
        let (mut kind, mut word) = (self.editor.pointee(self.editor.type_of(base)), self.number(0));
        for index in &mut chain[3..] {
            let (definition, fixed) = (self.editor.definition(kind), self.editor.value(*index));
            match (definition, slot) {
                ((Op::TypeRuntimeArray, _), Some(slot)) => {
                    let len = self.editor.emit(Op::ArrayLength, self.uint, &[base, member]);
                    let check = Check::Range { slot: slot as usize, is_write };
                    *index = self.check_index(check, *index, len);
                }
                ((Op::TypeArray, &[.., len]), _) if fixed.is_none() => {
                    let (name, len) = (name.clone(), self.as_uint(len));
                    *index = self.check_index(Check::FixedRange { name, is_write }, *index, len);
                }
                _ => {}
            }
            let [count, words] = if definition.0 == Op::TypeStruct {
                member = fixed.unwrap_or(0);
                name = self.editor.member_name(kind, member);
                let words = self.offset(kind, member);
                kind = definition.1[1 + member as usize];
                [self.number(1), self.number(words)]
            } else {
                let words = self.stride(kind);
                kind = definition.1[1];
                [*index, self.number(words)]
            };
            if slot.is_some() {
                let more = self.editor.emit(Op::IMul, self.uint, &[count, words]);
                word = self.editor.emit(Op::IAdd, self.uint, &[word, more]);
            }
        }
        self.places.extend(slot.map(|slot| (pointer, Place { slot: slot as usize, word })));
        self.editor.push(Op::AccessChain, &chain);
    }

    fn check_index(&mut self, check: Check, index: u32, len: u32) -> u32 {
        let arguments = [self.site(check), self.as_uint(index), len];
        self.call("index", &arguments)
    }

    fn check_read(&mut self, pointer: u32, value: u32) {
        let Some(&Place { slot, word }) = self.places.get(&pointer) else { return };
        let scalars = self.scalars(self.editor.type_of(value));
        let Some((first, last)) = scalars.first().zip(scalars.last()) else { return };
        let [first, last] = [first, last].map(|it| self.bits(value, it));
        let [site, slot] = [self.site(Check::Unwritten { slot }), self.number(slot as u32)];
        self.call("read", &[site, slot, word, first, last]);
    }

    fn check_write(&mut self, pointer: u32, value: u32) {
        let Some(&Place { slot, word }) = self.places.get(&pointer) else { return };
        let kind = self.editor.type_of(value);
        let site = self.site(Check::Race { slot });
        let [block, words] = [slot as u32, self.words(kind)].map(|it| self.number(it));
        self.call("write", &[site, block, word, words]);
        let site = self.site(Check::NonFinite { slot });
        for scalar in self.scalars(kind) {
            if self.scalar_kind(scalar.0) == ScalarKind::Float {
                let bits = self.bits(value, &scalar);
                self.call("float", &[site, word, bits]);
            }
        }
    }

    /// An unsigned sum may be meant to wrap.
    fn check_sum(&mut self, pointer: u32, before: u32, term: u32) {
        let Some(&Place { slot, word }) = self.places.get(&pointer) else { return };
        if self.scalar_kind(self.editor.type_of(before)) == ScalarKind::Int {
            let site = self.site(Check::Wrap { slot });
            let arguments = [site, word, self.as_uint(before), self.as_uint(term)];
            self.call("sum", &arguments);
        }
    }

    fn print_or_assert(&mut self, string: String, values: &[u32]) {
        let kinds = Vec::from_iter(values.iter().map(|&it| self.editor.type_of(it)));
        if let (&[value], &[kind]) = (values, &kinds[..])
            && self.editor.name(kind) == "PassflowAssertion"
        {
            let holds =
                self.editor.emit(Op::CompositeExtract, self.editor.parts(kind)[0], &[value, 0]);
            let site = self.site(Check::Assertion { message: string });
            self.call("assertion", &[site, holds]);
            return;
        }
        let (mut arguments, mut words) = (Vec::new(), Vec::new());
        for (&value, kind) in values.iter().zip(kinds) {
            let scalars = self.scalars(kind);
            arguments.push(scalars.iter().map(|it| self.scalar_kind(it.0)).collect());
            words.extend(scalars.iter().map(|it| self.bits(value, it)));
        }
        let site = self.site(Check::Print { format: string, arguments });
        let count = self.number(words.len() as u32);
        let start = self.call("print", &[site, count]);
        for (index, word) in (0..).zip(words) {
            let index = self.number(index);
            self.call("put", &[start, index, word]);
        }
    }

    /// The type of each scalar in a type, and the indices that lead to it.
    fn scalars(&self, kind: u32) -> Vec<(u32, Vec<u32>)> {
        let within = |(index, part)| {
            let inner = self.scalars(part).into_iter();
            inner.map(move |(scalar, path)| (scalar, [&[index], &path[..]].concat()))
        };
        match self.editor.definition(kind).0 {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => vec![(kind, Vec::new())],
            _ => (0..).zip(self.editor.parts(kind)).flat_map(within).collect(),
        }
    }

    fn scalar_kind(&self, kind: u32) -> ScalarKind {
        match self.editor.definition(kind) {
            (Op::TypeFloat, _) => ScalarKind::Float,
            (Op::TypeInt, &[_, _, 1]) => ScalarKind::Int,
            _ => ScalarKind::Uint,
        }
    }

    /// One of the [`scalars`](Self::scalars) of a `value`, as a `uint`. One of 64 bits is narrowed.
    fn bits(&mut self, mut value: u32, (kind, path): &(u32, Vec<u32>)) -> u32 {
        if !path.is_empty() {
            value = self.editor.emit(Op::CompositeExtract, *kind, &[&[value], &path[..]].concat());
        }
        match self.editor.definition(*kind) {
            (Op::TypeBool, _) => {
                let operands = [value, self.number(1), self.number(0)];
                self.editor.emit(Op::Select, self.uint, &operands)
            }
            (Op::TypeFloat, &[_, width, ..]) => {
                if width != 32 {
                    let float = self.editor.declare_type(Op::TypeFloat, &[32]);
                    value = self.editor.emit(Op::FConvert, float, &[value]);
                }
                self.editor.emit(Op::Bitcast, self.uint, &[value])
            }
            (_, &[_, 32, _]) => self.as_uint(value),
            _ => self.editor.emit(Op::UConvert, self.uint, &[value]),
        }
    }

    /// Unlike a cast, a sum takes an integer of either signedness.
    fn as_uint(&mut self, integer: u32) -> u32 {
        let zero = self.number(0);
        self.editor.emit(Op::IAdd, self.uint, &[integer, zero])
    }

    /// In words, as are the next two.
    fn offset(&self, kind: u32, member: u32) -> u32 {
        self.offsets.get(&[kind, member]).map_or(0, |bytes| bytes / 4)
    }

    fn stride(&self, kind: u32) -> u32 {
        match self.editor.definition(kind) {
            (Op::TypeMatrix, &[_, column, _]) => self.words(column).next_power_of_two(),
            _ => self.strides.get(&kind).map_or(1, |bytes| bytes / 4),
        }
    }

    fn words(&self, kind: u32) -> u32 {
        let parts = self.editor.parts(kind);
        let Some((last, part)) = (0..).zip(parts).last() else { return 1 };
        match self.editor.definition(kind).0 {
            Op::TypeStruct => self.offset(kind, last) + self.words(part),
            _ => last * self.stride(kind) + self.words(part),
        }
    }

    fn number(&mut self, value: u32) -> u32 {
        self.editor.declare(Op::Constant, &[self.uint], &[value])
    }

    fn site(&mut self, check: Check) -> u32 {
        self.sites.push(Site { line: self.line.clone(), check });
        self.number(self.sites.len() as u32 - 1)
    }

    fn call(&mut self, check: &str, arguments: &[u32]) -> u32 {
        let function = self.checks[check];
        let result = self.editor.type_of(function);
        self.editor.emit(Op::FunctionCall, result, &[&[function], arguments].concat())
    }
}

/// Whether it both reads and writes.
fn is_atomic(op: Op) -> bool {
    (Op::AtomicExchange as u32..=Op::AtomicXor as u32).contains(&(op as u32))
}
