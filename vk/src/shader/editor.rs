//! Looks up a module's declarations, and writes a version of it with other functions.

use std::collections::HashMap;

use passflow_core::Result;
use spirv::{Decoration, Op};

use super::module::{HEADER_WORDS, Module, instruction, text};

/// An opcode and its operands.
pub(super) type Instruction<'m> = (Op, &'m [u32]);

pub(super) struct Editor<'m> {
    pub module: &'m Module,
    definitions: HashMap<u32, Instruction<'m>>,
    names: HashMap<u32, String>,
    next_id: u32,
    /// The types and constants that it adds, and their ids.
    declared: Vec<u32>,
    known: HashMap<Vec<u32>, u32>,
    /// The functions that it writes.
    code: Vec<u32>,
}

impl<'m> Editor<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut definitions = HashMap::<u32, Instruction>::new();
        for (op, _, operands) in module.all() {
            let is_typed = |id| definitions.get(id).is_some_and(|it| is_type(it.0));
            match (op, operands) {
                (Op::String | Op::ExtInstImport | Op::Label, &[id, ..]) => {
                    definitions.insert(id, (op, operands))
                }
                (_, &[id, ..]) if is_type(op) => definitions.insert(id, (op, operands)),
                (_, [kind, id, ..]) if is_typed(kind) => definitions.insert(*id, (op, operands)),
                _ => None,
            };
        }
        let names = module.operands(Op::Name).map(|it| (it[0], text(&it[1..]))).collect();
        let (declared, known, code) = Default::default();
        Self { module, definitions, names, next_id: module.words[3], declared, known, code }
    }

    /// Each function's instructions.
    pub fn functions(&self) -> Vec<Vec<Instruction<'m>>> {
        let all = self.module.all().map(|(op, _, operands)| (op, operands));
        let code = Vec::from_iter(all.skip_while(|it| it.0 != Op::Function));
        // The line of a function's head comes before it.
        let from_head = |all: &[Instruction<'m>]| {
            all.iter().copied().skip_while(|it| it.0 != Op::Function).collect()
        };
        code.split_inclusive(|it| it.0 == Op::FunctionEnd).map(from_head).collect()
    }

    pub fn definition(&self, id: u32) -> Instruction<'m> {
        self.definitions.get(&id).copied().unwrap_or((Op::Nop, &[]))
    }

    /// The id that an instruction of a function defines, if any.
    pub fn result_of(&self, (op, operands): Instruction) -> Option<u32> {
        match op {
            Op::Label => Some(operands[0]),
            _ => operands.get(1).copied().filter(|_| is_type(self.definition(operands[0]).0)),
        }
    }

    pub fn type_of(&self, value: u32) -> u32 {
        self.definition(value).1.first().copied().unwrap_or(0)
    }

    /// What a pointer's type points to. Any other type is itself.
    pub fn pointee(&self, kind: u32) -> u32 {
        match self.definition(kind) {
            (Op::TypePointer, &[_, _, target]) => target,
            _ => kind,
        }
    }

    /// The types of the parts of a type, if it is of a fixed size.
    pub fn parts(&self, kind: u32) -> Vec<u32> {
        match self.definition(kind) {
            (Op::TypeVector | Op::TypeMatrix, &[_, part, count]) => vec![part; count as usize],
            (Op::TypeArray, &[_, part, len]) => vec![part; self.value(len).unwrap_or(1) as usize],
            (Op::TypeStruct, [_, members @ ..]) => members.to_vec(),
            _ => Vec::new(),
        }
    }

    /// The bits of a scalar constant.
    pub fn value(&self, id: u32) -> Option<u32> {
        if let (Op::Constant, &[_, _, bits]) = self.definition(id) { Some(bits) } else { None }
    }

    /// A function's is followed by its parameters' types.
    pub fn name(&self, id: u32) -> &str {
        self.names.get(&id).map_or("", String::as_str)
    }

    pub fn member_name(&self, kind: u32, member: u32) -> String {
        let found = self.module.operands(Op::MemberName).find(|it| it[..2] == [kind, member]);
        found.map(|it| text(&it[2..])).unwrap_or_default()
    }

    pub fn string(&self, id: u32) -> String {
        self.definition(id).1.get(1..).map(text).unwrap_or_default()
    }

    /// The value of a decoration of each id that has it.
    pub fn decorated(&self, wanted: Decoration) -> HashMap<u32, u32> {
        self.module.decorations(wanted).map(|(id, at)| (id, self.module.words[at])).collect()
    }

    pub fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// The id of a type, which it declares unless the module has.
    pub fn declare_type(&mut self, op: Op, operands: &[u32]) -> u32 {
        let found = self.module.operands(op).find(|it| it[1..] == *operands);
        found.map_or_else(|| self.declare(op, &[], operands), |it| it[0])
    }

    /// Appends an instruction that gives a value of a `kind`, and returns that.
    pub fn emit(&mut self, op: Op, kind: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        self.push(op, &[&[kind, id], operands].concat());
        id
    }

    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.code.extend(instruction(op, operands));
    }

    /// The module with the functions that it has been given, and those of its other instructions that `are_kept`.
    pub fn finish(self, are_kept: impl Fn(Instruction) -> bool) -> Result<Module> {
        let mut words = self.module.words[..HEADER_WORDS].to_vec();
        words[3] = self.next_id;
        for (op, _, operands) in self.module.all().take_while(|it| it.0 != Op::Function) {
            if are_kept((op, operands)) {
                words.extend(instruction(op, operands));
            }
        }
        Module::new([words, self.declared, self.code].concat())
    }

    /// The id of a type or a constant that it declares once, from the operands `before` that id and `after` it.
    pub fn declare(&mut self, op: Op, before: &[u32], after: &[u32]) -> u32 {
        let key = [&[op as u32], before, after].concat();
        self.known.get(&key).copied().unwrap_or_else(|| {
            let id = self.new_id();
            self.declared.extend(instruction(op, &[before, &[id], after].concat()));
            self.known.insert(key, id);
            id
        })
    }
}

fn is_type(op: Op) -> bool {
    (Op::TypeVoid as u32..=Op::TypeFunction as u32).contains(&(op as u32))
}
