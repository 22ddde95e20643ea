//! Forward-mode automatic differentiation, by which a material's stress follows from its energy.
//!
//! A function named `passflow_derivative` is made to return the derivative of what it would have returned, by its
//! first parameter and along its last. Each function that this depends on gets a *dual*: a copy that carries
//! a tangent beside each active value.

mod activity;
mod rules;

use std::collections::HashMap;

use passflow_core::Result;
use spirv::{FunctionControl, Op};

use self::activity::{Activity, Analysis, id_operands, parameters};
use self::rules::Rules;
use super::editor::{Editor, Instruction};
use super::module::{Module, text};
use super::printing;

const NAME: &str = "passflow_derivative(";

pub(super) fn differentiated(module: Module) -> Result<Module> {
    if !module.operands(Op::Name).filter_map(|it| it.get(1..)).any(|it| text(it).starts_with(NAME))
    {
        return Ok(module);
    }
    let editor = Editor::new(&module);
    let functions = editor.functions();
    let analysis = Analysis::new(&functions);
    let mut it = Differentiator { editor, analysis, duals: HashMap::new(), waiting: Vec::new() };
    let mut replaced = Vec::new();
    for function in &functions {
        if it.editor.name(function[0].1[1]).starts_with(NAME) {
            let body = &function[1 + parameters(function).len()..];
            replaced.extend(body.iter().filter_map(|&each| it.editor.result_of(each)));
            it.write_derivative(function)?;
        } else {
            function.iter().for_each(|&(op, operands)| it.editor.push(op, operands));
        }
    }
    while let Some((dual, activity)) = it.waiting.pop() {
        it.write_dual(dual, &activity)?;
    }
    it.editor.finish(|(op, about)| {
        !(matches!(op, Op::Name | Op::Decorate) && replaced.contains(&about[0]))
    })
}

/// Its parameters are the original's, and then the tangents of the active ones. An active result comes in a
/// struct with its tangent.
#[derive(Clone, Copy)]
struct Dual {
    id: u32,
    result: u32,
}

struct Differentiator<'a, 'm> {
    editor: Editor<'m>,
    analysis: Analysis<'a, 'm>,
    /// By the function, and which of its parameters are active.
    duals: HashMap<(u32, Vec<bool>), Dual>,
    waiting: Vec<(Dual, Activity)>,
}

/// The ids of a dual, by those of its original.
struct Ids {
    values: HashMap<u32, u32>,
    tangents: HashMap<u32, u32>,
}

impl Ids {
    fn value(&self, id: u32) -> u32 {
        self.values.get(&id).copied().unwrap_or(id)
    }
}

impl<'m> Differentiator<'_, 'm> {
    fn write_derivative(&mut self, function: &[Instruction<'m>]) -> Result<()> {
        let (kind, id, given) = (function[0].1[0], function[0].1[1], parameters(function));
        let is_first = Vec::from_iter((0..given.len()).map(|it| it == 0));
        let activity = self.analysis.of(&self.editor, id, is_first)?;
        function[..=given.len()].iter().for_each(|&(op, operands)| self.editor.push(op, operands));
        let label = self.editor.new_id();
        self.editor.push(Op::Label, &[label]);
        let derivative = if activity.result {
            let (dual, along) = (self.dual(activity), &given[given.len() - 1..]);
            let pair = self.editor.emit(
                Op::FunctionCall,
                dual.result,
                &[&[dual.id], &given[..], along].concat(),
            );
            self.editor.emit(Op::CompositeExtract, kind, &[pair, 1])
        } else {
            self.zero(kind)
        };
        self.editor.push(Op::ReturnValue, &[derivative]);
        self.editor.push(Op::FunctionEnd, &[]);
        Ok(())
    }

    fn dual(&mut self, activity: Activity) -> Dual {
        let key = (activity.function, activity.parameters.clone());
        *self.duals.entry(key).or_insert_with(|| {
            let kind = self.editor.type_of(activity.function);
            let result = if activity.result {
                self.editor.declare(Op::TypeStruct, &[], &[kind; 2])
            } else {
                kind
            };
            let dual = Dual { id: self.editor.new_id(), result };
            self.waiting.push((dual, activity));
            dual
        })
    }

    fn write_dual(&mut self, dual: Dual, activity: &Activity) -> Result<()> {
        let function = self.analysis.function(activity.function);
        let mut ids = Ids { values: HashMap::new(), tangents: HashMap::new() };
        for &it in &function[1..] {
            let Some(id) = self.editor.result_of(it) else { continue };
            ids.values.insert(id, self.editor.new_id());
            ids.tangents.extend(activity.ids.contains(&id).then(|| (id, self.editor.new_id())));
        }
        let given = parameters(function);
        let tangents = given.iter().filter_map(|it| Some((it, *ids.tangents.get(it)?)));
        let all = given.iter().map(|it| (it, ids.value(*it))).chain(tangents);
        let all = Vec::from_iter(all.map(|(&original, id)| [self.editor.type_of(original), id]));
        let signature = Vec::from_iter([dual.result].into_iter().chain(all.iter().map(|it| it[0])));
        let signature = self.editor.declare_type(Op::TypeFunction, &signature);
        self.editor
            .push(Op::Function, &[dual.result, dual.id, FunctionControl::NONE.bits(), signature]);
        all.iter().for_each(|it| self.editor.push(Op::FunctionParameter, it));

        for &it in &function[1 + given.len()..] {
            match it {
                (Op::FunctionCall, operands) => self.call(operands, &ids)?,
                (Op::ReturnValue, &[value]) if activity.result => {
                    let parts = [ids.value(value), self.tangent(value, &ids)];
                    let pair = self.editor.emit(Op::CompositeConstruct, dual.result, &parts);
                    self.editor.push(Op::ReturnValue, &[pair]);
                }
                _ => self.copy_with_tangent(it, &ids)?,
            }
        }
        Ok(())
    }

    fn call(&mut self, operands: &[u32], ids: &Ids) -> Result<()> {
        let (kind, result, callee, arguments) =
            (operands[0], operands[1], operands[2], &operands[3..]);
        let values = Vec::from_iter(arguments.iter().map(|&it| ids.value(it)));
        let are_active = Vec::from_iter(arguments.iter().map(|it| ids.tangents.contains_key(it)));
        if !are_active.contains(&true) {
            self.editor.push(
                Op::FunctionCall,
                &[&[kind, ids.value(result), callee], &values[..]].concat(),
            );
            return Ok(());
        }
        let activity = self.analysis.of(&self.editor, callee, are_active)?;
        let (is_paired, dual) = (activity.result, self.dual(activity));
        let tangents =
            Vec::from_iter(arguments.iter().filter_map(|it| ids.tangents.get(it).copied()));
        let returned = if is_paired { self.editor.new_id() } else { ids.value(result) };
        self.editor.push(
            Op::FunctionCall,
            &[&[dual.result, returned, dual.id], &values[..], &tangents].concat(),
        );
        if is_paired {
            self.editor.push(Op::CompositeExtract, &[kind, ids.value(result), returned, 0]);
            self.editor.push(Op::CompositeExtract, &[kind, ids.tangents[&result], returned, 1]);
        }
        Ok(())
    }

    fn copy_with_tangent(&mut self, it @ (op, operands): Instruction<'m>, ids: &Ids) -> Result<()> {
        let mut copy = operands.to_vec();
        id_operands(it).for_each(|at| copy[at] = ids.value(operands[at]));
        self.editor.push(op, &copy);
        let subject = if op == Op::Store { Some(operands[0]) } else { self.editor.result_of(it) };
        let Some(&tangent) = subject.and_then(|it| ids.tangents.get(&it)) else { return Ok(()) };
        if op == Op::Variable {
            let zero = self.zero(self.editor.pointee(operands[0]));
            self.editor.push(op, &[operands[0], tangent, operands[2], zero]);
        } else if rules::is_linear(op) {
            for at in id_operands(it).filter(|&at| op == Op::Store || at > 0) {
                if activity::has_floats(&self.editor, self.editor.type_of(operands[at])) {
                    copy[at] = self.tangent(operands[at], ids);
                }
            }
            self.editor.push(op, &copy);
        } else if printing::call(&self.editor, it).is_none() {
            let inputs = &operands[if op == Op::ExtInst { 4 } else { 2 }..];
            let input = |&id: &u32| (ids.value(id), ids.tangents.get(&id).copied());
            let (kind, inputs) =
                (self.editor.type_of(inputs[0]), Vec::from_iter(inputs.iter().map(input)));
            let found = Rules::new(&mut self.editor, op, &copy).tangent(&inputs, kind)?;
            self.editor.push(Op::CopyObject, &[operands[0], tangent, found]);
        }
        Ok(())
    }

    fn tangent(&mut self, id: u32, ids: &Ids) -> u32 {
        ids.tangents.get(&id).copied().unwrap_or_else(|| self.zero(self.editor.type_of(id)))
    }

    fn zero(&mut self, kind: u32) -> u32 {
        self.editor.declare(Op::ConstantNull, &[kind], &[])
    }
}
