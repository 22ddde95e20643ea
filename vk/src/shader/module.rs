//! The few things that are read from, or changed in, a SPIR-V module's words directly.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use passflow_core::{Result, ScalarKind, ScalarValue, suggest};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};

use super::faulty;

pub(super) const HEADER_WORDS: usize = 5;

pub(super) struct Module {
    pub words: Vec<u32>,
    /// The words of each instruction, its opcode first.
    instructions: Vec<Range<usize>>,
}

impl Module {
    pub fn new(words: Vec<u32>) -> Result<Self> {
        if words.len() <= HEADER_WORDS || words[0] != spirv::MAGIC_NUMBER {
            return Err(faulty("this is not a SPIR-V module"));
        }
        let mut instructions = Vec::new();
        let mut start = HEADER_WORDS;
        while start < words.len() {
            let end = start + (words[start] >> 16) as usize;
            if end == start || end > words.len() {
                return Err(faulty(format!("the module is damaged at word {start}")));
            }
            instructions.push(start..end);
            start = end;
        }
        let module = Self { words, instructions };
        match module.all().last() {
            Some((Op::FunctionEnd, ..)) => Ok(module),
            _ => Err(faulty("the module is cut short")),
        }
    }

    /// The module without the constant expressions that size no array. spirq evaluates every
    /// expression that it meets, and fails on many.
    pub fn words_for_reflection(&self) -> Vec<u32> {
        let lengths = self.operands(Op::TypeArray).filter_map(|operands| operands.get(2));
        let mut wanted: HashSet<u32> = lengths.copied().collect();
        let mut words = self.words.clone();
        let expressions: Vec<_> = self.all().filter(|&(op, ..)| op == Op::SpecConstantOp).collect();
        for (_, start, operands) in expressions.into_iter().rev() {
            match operands {
                [_, id, _, inputs @ ..] if wanted.contains(id) => wanted.extend(inputs),
                _ => drop(words.drain(start..=start + operands.len())),
            }
        }
        words
    }

    pub fn into_words(self) -> Vec<u32> {
        self.words
    }

    /// Its words, with the request that 32-bit infinities, NaNs and signed zeros be kept. Without
    /// that, a driver may assume that there are none.
    pub fn preserving_non_finite(self) -> Vec<u32> {
        let capability = Capability::SignedZeroInfNanPreserve as u32;
        let entry = self.all().find(|&(op, ..)| op == Op::EntryPoint);
        let Some((_, start, operands @ [_, function, ..])) =
            entry.filter(|_| self.capabilities().all(|it| it != capability))
        else {
            return self.words;
        };
        let name =
            b"SPV_KHR_float_controls\0\0".as_chunks().0.iter().copied().map(u32::from_le_bytes);
        let mode = [*function, ExecutionMode::SignedZeroInfNanPreserve as u32, 32];
        let after_capabilities = HEADER_WORDS + 2 * self.capabilities().count();
        let after_entry = start + 1 + operands.len();
        [
            &self.words[..after_capabilities],
            &instruction(Op::Capability, &[capability]),
            &instruction(Op::Extension, &Vec::from_iter(name)),
            &self.words[after_capabilities..after_entry],
            &instruction(Op::ExecutionMode, &mode),
            &self.words[after_entry..],
        ]
        .concat()
    }

    /// The minor number of its SPIR-V version.
    pub fn minor_version(&self) -> u32 {
        (self.words[1] >> 8) & 0xff
    }

    pub fn capabilities(&self) -> impl Iterator<Item = u32> {
        self.operands(Op::Capability).filter_map(|operands| operands.first().copied())
    }

    /// Binds the blocks in order in set 0, since passes find them by name.
    pub fn renumber_bindings(&mut self) {
        let places = |wanted| self.decorations(wanted).map(|(_, at)| at).collect::<Vec<_>>();
        let (sets, bindings) = (places(Decoration::DescriptorSet), places(Decoration::Binding));
        sets.into_iter().for_each(|at| self.words[at] = 0);
        (0..).zip(bindings).for_each(|(binding, at)| self.words[at] = binding);
    }

    /// Makes `value` the default of a specialization constant, so that reflection sees it too.
    pub fn specialize(&mut self, name: &str, value: ScalarValue) -> Result<()> {
        let numbers: HashMap<u32, u32> =
            self.decorations(Decoration::SpecId).map(|(id, at)| (id, self.words[at])).collect();
        let named: Vec<(String, u32)> = (self.operands(Op::Name))
            .filter_map(|operands| {
                Some((text(operands.get(1..)?), *numbers.get(operands.first()?)?))
            })
            .collect();
        let Some(&(_, number)) = named.iter().find(|(known, _)| known == name) else {
            let help = suggest(name, named.iter().map(|(known, _)| known.as_str()));
            return Err(faulty(format!("there is no specialization constant `{name}`")).help(help));
        };
        let mut changes = Vec::new();
        for (op, start, operands) in self.all() {
            let [kind, id, default @ ..] = operands else { continue };
            let is_bool = matches!(op, Op::SpecConstantTrue | Op::SpecConstantFalse);
            if !(is_bool || op == Op::SpecConstant) || numbers.get(id) != Some(&number) {
                continue;
            }
            if self.scalar_kind(*kind) != Some(value.kind) {
                let given = value.kind.glsl();
                return Err(faulty(format!("the specialization constant `{name}` is not {given}")));
            }
            let as_bool =
                if value.bits == 0 { Op::SpecConstantFalse } else { Op::SpecConstantTrue };
            changes.push(match default {
                [] => (start, 3 << 16 | as_bool as u32),
                _ => (start + 3, value.bits),
            });
        }
        changes.into_iter().for_each(|(at, word)| self.words[at] = word);
        Ok(())
    }

    /// The invocations of a workgroup along each axis.
    pub fn group_shape(&self) -> Option<[u32; 3]> {
        let constants = self.constants();
        let values = |ids: &[u32]| {
            let values: Option<Vec<u32>> =
                ids.iter().map(|id| constants.get(id).copied()).collect();
            values?.try_into().ok()
        };
        let is_size = |&(_, at): &(u32, usize)| self.words[at] == BuiltIn::WorkgroupSize as u32;
        let built_in = self.decorations(Decoration::BuiltIn).find(is_size).map(|(id, _)| id);
        // The built-in constant comes later in a module, and overrides the execution mode.
        let declared = self.all().filter_map(|(op, _, operands)| match (op, operands) {
            (Op::ExecutionMode, &[_, mode, x, y, z]) if mode == ExecutionMode::LocalSize as u32 => {
                Some([x, y, z])
            }
            (Op::ExecutionModeId, [_, mode, ids @ ..])
                if *mode == ExecutionMode::LocalSizeId as u32 =>
            {
                values(ids)
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, [_, id, ids @ ..])
                if Some(*id) == built_in =>
            {
                values(ids)
            }
            _ => None,
        });
        declared.last()
    }

    /// The least shared memory that it needs, in bytes. Drivers may add padding.
    pub fn shared_bytes(&self) -> u64 {
        let constants = self.constants();
        let mut sizes: HashMap<u32, u64> = HashMap::new();
        let mut total = 0_u64;
        for (op, _, operands) in self.all() {
            let size = |id: &u32| sizes.get(id).copied().unwrap_or(0);
            let (id, bytes) = match (op, operands) {
                (Op::TypeBool, [id]) => (id, 4),
                (Op::TypeInt | Op::TypeFloat, [id, bits, ..]) => (id, u64::from(bits / 8)),
                (Op::TypeVector | Op::TypeMatrix, [id, part, count]) => {
                    (id, size(part).saturating_mul((*count).into()))
                }
                (Op::TypeArray, [id, part, length]) => {
                    (id, size(part).saturating_mul(constants.get(length).map_or(1, |&n| n.into())))
                }
                (Op::TypeStruct, [id, members @ ..]) => {
                    (id, members.iter().map(size).fold(0, u64::saturating_add))
                }
                (Op::TypePointer, [id, _, target]) => (id, size(target)),
                (Op::Variable, [pointer, _, class, ..])
                    if *class == StorageClass::Workgroup as u32 =>
                {
                    total = total.saturating_add(size(pointer));
                    continue;
                }
                _ => continue,
            };
            sizes.insert(*id, bytes);
        }
        total
    }

    /// Each instruction's opcode, first word and operands.
    pub fn all(&self) -> impl Iterator<Item = (Op, usize, &[u32])> {
        self.instructions.iter().filter_map(|words| {
            let op = Op::from_u32(self.words[words.start] & 0xffff)?;
            Some((op, words.start, &self.words[words.start + 1..words.end]))
        })
    }

    pub fn operands(&self, wanted: Op) -> impl Iterator<Item = &[u32]> {
        self.all().filter(move |&(op, ..)| op == wanted).map(|(.., operands)| operands)
    }

    /// Each id with this decoration, and the word that holds the decoration's value.
    pub fn decorations(&self, wanted: Decoration) -> impl Iterator<Item = (u32, usize)> {
        self.all().filter_map(move |(op, start, operands)| match (op, operands) {
            (Op::Decorate, &[id, kind, _]) if kind == wanted as u32 => Some((id, start + 3)),
            _ => None,
        })
    }

    fn constants(&self) -> HashMap<u32, u32> {
        let scalar = |(op, _, operands): (Op, usize, &[u32])| match (op, operands) {
            (Op::Constant | Op::SpecConstant, &[_, id, value]) => Some((id, value)),
            _ => None,
        };
        self.all().filter_map(scalar).collect()
    }

    fn scalar_kind(&self, kind: u32) -> Option<ScalarKind> {
        self.all().find_map(|(op, _, operands)| match (op, operands) {
            (Op::TypeFloat, &[id, 32]) if id == kind => Some(ScalarKind::Float),
            (Op::TypeInt, &[id, 32, 1]) if id == kind => Some(ScalarKind::Int),
            (Op::TypeInt, &[id, 32, 0]) | (Op::TypeBool, &[id]) if id == kind => {
                Some(ScalarKind::Uint)
            }
            _ => None,
        })
    }
}

pub(super) fn instruction(op: Op, operands: &[u32]) -> Vec<u32> {
    [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat()
}

pub(super) fn text(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
}
