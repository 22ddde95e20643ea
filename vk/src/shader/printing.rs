//! `print` and `assert`, which reach SPIR-V as calls of `debugPrintfEXT`.

use passflow_core::Result;
use spirv::Op;

use super::editor::{Editor, Instruction};
use super::module::{Module, text};

const INSTRUCTIONS: &str = "NonSemantic.DebugPrintf";
const EXTENSION: &str = "SPV_KHR_non_semantic_info";

/// The string and the arguments, if it is such a call.
pub(super) fn call<'m>(editor: &Editor, it: Instruction<'m>) -> Option<(String, &'m [u32])> {
    let (Op::ExtInst, [_, _, set, _, string, arguments @ ..]) = it else { return None };
    (editor.string(*set) == INSTRUCTIONS).then(|| (editor.string(*string), arguments))
}

/// The module without any, so that they cost nothing and need nothing of the device.
pub(super) fn stripped(module: Module) -> Result<Module> {
    let imports = || module.operands(Op::ExtInstImport).filter_map(|it| it.get(1..)).map(text);
    if !imports().any(|it| it == INSTRUCTIONS) {
        return Ok(module);
    }
    let mut editor = Editor::new(&module);
    for it in editor.functions().concat() {
        if call(&editor, it).is_none() {
            editor.push(it.0, it.1);
        }
    }
    editor.finish(|it| match it {
        (Op::ExtInstImport, [_, name @ ..]) => text(name) != INSTRUCTIONS,
        (Op::Extension, name) => text(name) != EXTENSION,
        _ => true,
    })
}
