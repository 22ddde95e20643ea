//! Activity analysis: which values depend on the variable of differentiation. The others get no tangent, which saves
//! work, and keeps an infinite derivative from multiplying a zero.

use std::collections::{HashMap, HashSet};

use passflow_core::Result;
use spirv::{Op, StorageClass};

use crate::shader::editor::{Editor, Instruction};
use crate::shader::faulty;

/// What is active in one `function`, wherever in it that comes about.
#[derive(Clone)]
pub(super) struct Activity {
    pub function: u32,
    pub ids: HashSet<u32>,
    /// Those that were given as active, and those through which it hands an active value back.
    pub parameters: Vec<bool>,
    pub result: bool,
}

pub(super) struct Analysis<'a, 'm> {
    functions: HashMap<u32, &'a [Instruction<'m>]>,
    known: HashMap<(u32, Vec<bool>), Activity>,
}

impl<'a, 'm> Analysis<'a, 'm> {
    pub fn new(functions: &'a [Vec<Instruction<'m>>]) -> Self {
        Self {
            functions: functions.iter().map(|it| (it[0].1[1], &it[..])).collect(),
            known: HashMap::new(),
        }
    }

    pub fn function(&self, id: u32) -> &'a [Instruction<'m>] {
        self.functions[&id]
    }

    /// That of a `function` whose parameters `are_active` so.
    pub fn of(
        &mut self,
        editor: &Editor,
        function: u32,
        are_active: Vec<bool>,
    ) -> Result<Activity> {
        let key = (function, are_active);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let (code, given) = (self.function(function), parameters(self.function(function)));
        let mut ids =
            HashSet::from_iter(given.iter().zip(&key.1).filter(|it| *it.1).map(|it| *it.0));
        let mut count = 0;
        while std::mem::replace(&mut count, ids.len()) < ids.len() {
            code.iter().try_for_each(|&it| self.spread(editor, it, &mut ids))?;
        }
        let activity = Activity {
            function,
            parameters: given.iter().map(|it| ids.contains(it)).collect(),
            result: code.iter().any(|it| it.0 == Op::ReturnValue && ids.contains(&it.1[0])),
            ids,
        };
        Ok(self.known.entry(key).or_insert(activity).clone())
    }

    fn spread(&mut self, editor: &Editor, it: Instruction, ids: &mut HashSet<u32>) -> Result<()> {
        if !id_operands(it).any(|at| ids.contains(&it.1[at])) {
            return Ok(());
        }
        match it {
            (Op::Store, &[pointer, value, ..]) if ids.contains(&value) => {
                ids.insert(variable_of(editor, pointer)?);
            }
            (Op::FunctionCall, [_, result, callee, arguments @ ..]) => {
                let inner = self.of(
                    editor,
                    *callee,
                    arguments.iter().map(|it| ids.contains(it)).collect(),
                )?;
                for (&argument, _) in arguments.iter().zip(inner.parameters).filter(|it| it.1) {
                    ids.insert(variable_of(editor, argument)?);
                }
                ids.extend(inner.result.then_some(result));
            }
            _ => ids.extend(editor.result_of(it).filter(|_| has_floats(editor, it.1[0]))),
        }
        Ok(())
    }
}

/// The one that a pointer leads into. A value is itself.
fn variable_of(editor: &Editor, id: u32) -> Result<u32> {
    match editor.definition(id) {
        (Op::AccessChain, &[_, _, base, ..]) => variable_of(editor, base),
        (Op::Variable, &[_, _, class, ..]) if class != StorageClass::Function as u32 => {
            let error = faulty(format!("an energy writes the global `{}`", editor.name(id)));
            Err(error.help("use local variables, which can be differentiated"))
        }
        _ => Ok(id),
    }
}

pub(super) fn parameters(function: &[Instruction]) -> Vec<u32> {
    function.iter().filter(|it| it.0 == Op::FunctionParameter).map(|it| it.1[1]).collect()
}

/// Whether a type holds any, or points to one that does.
pub(super) fn has_floats(editor: &Editor, kind: u32) -> bool {
    let kind = editor.pointee(kind);
    editor.definition(kind).0 == Op::TypeFloat
        || editor.parts(kind).into_iter().any(|it| has_floats(editor, it))
}

/// The places of the operands that are ids, and not literal numbers.
pub(super) fn id_operands((op, operands): Instruction) -> impl Iterator<Item = usize> + use<> {
    (0..operands.len()).filter(move |&at| match op {
        Op::Line | Op::SelectionMerge => at < 1,
        Op::Store | Op::LoopMerge => at < 2,
        Op::Load | Op::CompositeExtract | Op::BranchConditional => at < 3,
        Op::CompositeInsert | Op::VectorShuffle => at < 4,
        Op::Variable | Op::Function => at != 2,
        Op::ExtInst => at != 3,
        Op::Switch => at == 0 || at % 2 == 1,
        _ => true,
    })
}
