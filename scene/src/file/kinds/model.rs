//! An object's material model.

use std::path::Path;

use indexmap::IndexMap;
use passflow_core::{Error, Result};
use passflow_solvers::material::MaterialModel;

use super::Entry;
use super::custom::Parameter;

/// That of the file which the key `material` gives as `path`.
pub(super) fn from_file(path: &Path, entry: &Entry) -> Result<MaterialModel> {
    let path = entry.file("material", path);
    // The scene must know of the file, to tell whether a checkpoint was made with it.
    crate::formats::read(&path)
        .and_then(|_| MaterialModel::file(&path))
        .map_err(|it: Error| it.about("material"))
}

pub(super) fn with_parameters(
    model: MaterialModel,
    parameters: &IndexMap<String, Parameter>,
) -> Result<MaterialModel> {
    parameters.iter().try_fold(model, |model, (name, it)| model.parameter(name, it.numbers()))
}
