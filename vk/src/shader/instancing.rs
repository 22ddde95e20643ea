//! Makes a kernel serve many dispatches at once. Each of its blocks becomes an array of descriptors,
//! and a workgroup's `z` says whose it takes.

use std::collections::HashMap;

use passflow_core::{Kernel, Result};
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use super::faulty;
use super::module::{HEADER_WORDS, Module, instruction};

const INSTANCES: &str = "PASSFLOW_INSTANCES";
const MAIN: &str = include_str!("instanced.glsl");
const RENAMING: &str = "
uvec3 passflow_group, passflow_group_counts;
#define main passflow_main
#define gl_WorkGroupID passflow_group
#define gl_NumWorkGroups passflow_group_counts
#define gl_GlobalInvocationID (passflow_group * gl_WorkGroupSize + gl_LocalInvocationID)
";

/// The blocks that it adds, in `instanced.glsl`.
pub(crate) const FIRST_WORD: &str = "passflow_first_word";
pub(crate) const SIZES: &str = "passflow_sizes";

/// `kernel`, for up to `count` instances.
pub(crate) fn instanced(kernel: &Kernel, count: usize, shares_memory: bool) -> Kernel {
    // The cache on disk must notice a change to the text around the kernel.
    let wrapper = xxhash_rust::xxh3::xxh3_64([RENAMING, MAIN].concat().as_bytes());
    let kernel = kernel.clone().define(INSTANCES, count.to_string());
    let kernel = kernel.define("PASSFLOW_WRAPPER", format!("hash_{wrapper}"));
    if shares_memory { kernel.define("PASSFLOW_SHARES_MEMORY", "1") } else { kernel }
}

pub(super) fn count_of(kernel: &Kernel) -> Option<u32> {
    kernel.defines().find(|(name, _)| *name == INSTANCES)?.1.parse().ok()
}

/// The kernel's `text`, with a `main` that runs it for each of an instance's workgroups.
pub(super) fn wrapped(text: &str) -> String {
    let end = text.find("#version").and_then(|start| Some(start + text[start..].find('\n')?));
    let (head, body) = text.split_at(end.unwrap_or(0));
    [head, RENAMING, body, "\n", MAIN].concat()
}

/// Turns each block into an array of `count` storage blocks. The push constants get `binding`.
pub(super) fn with_arrays(module: &Module, count: u32, binding: u32) -> Result<Module> {
    const STORAGE: u32 = StorageClass::StorageBuffer as u32;
    const CONSTANTS: u32 = StorageClass::PushConstant as u32;
    let is_block = |class| [STORAGE, CONSTANTS, StorageClass::Uniform as u32].contains(&class);
    let is_group = |&(_, at): &(u32, usize)| module.words[at] == BuiltIn::WorkgroupId as u32;
    let group = module.decorations(Decoration::BuiltIn).find(is_group).map(|(id, _)| id);
    let uint = module.operands(Op::TypeInt).find(|it| it[1..] == [32, 0]).map(|it| it[0]);
    let (group, uint) = group.zip(uint).ok_or_else(|| faulty("the kernel has not been wrapped"))?;
    let targets: HashMap<_, _> =
        module.operands(Op::TypePointer).map(|it| (it[0], it[2])).collect();
    let variables = || module.operands(Op::Variable).filter(|it| is_block(it[2]));
    let pointers: HashMap<_, _> = variables().map(|it| (it[1], it[0])).collect();

    let mut bound = module.words[3];
    let mut new_id = || {
        bound += 1;
        bound - 1
    };
    let [length, z, input] = [(); 3].map(|()| new_id());
    let mut declared = [
        instruction(Op::Constant, &[uint, length, count]),
        instruction(Op::Constant, &[uint, z, 2]),
        instruction(Op::TypePointer, &[input, StorageClass::Input as u32, uint]),
    ]
    .concat();
    let mut decorated = Vec::new();
    for variable in variables() {
        let ([array, pointer], id) = ([(); 2].map(|()| new_id()), variable[1]);
        declared.extend(instruction(Op::TypeArray, &[array, targets[&variable[0]], length]));
        declared.extend(instruction(Op::TypePointer, &[pointer, STORAGE, array]));
        declared.extend(instruction(Op::Variable, &[pointer, id, STORAGE]));
        if variable[2] != STORAGE {
            decorated.extend(instruction(Op::Decorate, &[id, Decoration::NonWritable as u32]));
        }
        if variable[2] == CONSTANTS {
            decorated.extend(instruction(Op::Decorate, &[id, Decoration::DescriptorSet as u32, 0]));
            decorated.extend(instruction(Op::Decorate, &[id, Decoration::Binding as u32, binding]));
        }
    }

    let mut words = module.words[..HEADER_WORDS].to_vec();
    words.extend(instruction(
        Op::Capability,
        &[Capability::StorageBufferArrayDynamicIndexing as u32],
    ));
    for (op, _, operands) in module.all() {
        let mut operands = operands.to_vec();
        match (op, &mut operands[..]) {
            (Op::Decorate, _) => words.append(&mut decorated),
            (Op::Function, _) => words.append(&mut declared),
            (Op::TypePointer, [_, class, _]) if is_block(*class) => *class = STORAGE,
            (Op::Variable, [_, id, ..]) if pointers.contains_key(id) => continue,
            (Op::AccessChain | Op::ArrayLength | Op::Load, [_, _, base, ..])
                if pointers.contains_key(base) =>
            {
                let [place, index, own] = [(); 3].map(|()| new_id());
                words.extend(instruction(Op::AccessChain, &[input, place, group, z]));
                words.extend(instruction(Op::Load, &[uint, index, place]));
                words.extend(instruction(Op::AccessChain, &[pointers[base], own, *base, index]));
                *base = own;
            }
            _ => {}
        }
        words.extend(instruction(op, &operands));
    }
    words[3] = bound;
    Module::new(words)
}
