//! The `forces` and `constraints` of an object: GLSL files with parameters.

use std::path::PathBuf;

use indexmap::IndexMap;
use passflow_core::{Error, Result, Store};
use passflow_solvers::{CustomCode, CustomPass};
use serde::{Deserialize, Serialize};

use super::controls::ControlKeys;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table, such as { file = \"wind.glsl\" }")]
pub(super) struct CustomKeys {
    file: PathBuf,
    #[serde(default)]
    parameters: IndexMap<String, Parameter>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a number, or a list of 2 to 4 numbers")]
pub(super) enum Parameter {
    Number(f32),
    Vector(Vec<f32>),
}

impl Parameter {
    pub fn numbers(&self) -> &[f32] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Vector(numbers) => numbers,
        }
    }
}

/// The passes of the list under `key`, which `make` builds. Only the parameters in the `controls` may change, so
/// that the others can stand in constant expressions.
pub(super) fn passes(
    store: &mut Store,
    (key, list): (&'static str, &[CustomKeys]),
    make: fn(&mut Store, CustomCode) -> CustomPass,
    controls: &ControlKeys,
    entry: &super::Entry,
) -> Result<Vec<CustomPass>> {
    let pass = |keys: &CustomKeys| {
        let path = entry.file(key, &keys.file);
        crate::formats::read(&path)?;
        let mut code = CustomCode::new(&path);
        for (name, it) in &keys.parameters {
            code.declare(name, it.numbers(), controls.controls.contains_key(name))?;
        }
        Ok(make(store, code))
    };
    list.iter().map(pass).collect::<Result<_>>().map_err(|error: Error| error.about(key))
}
