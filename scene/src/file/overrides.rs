//! `KEY=VALUE` assignments from the command line.

use passflow_core::{Error, Result};
use toml::{Table, Value};

use super::typing;

/// Keys that exclude each other, so that setting one drops the other.
const ALTERNATIVES: [[&str; 2]; 4] =
    [["mesh", "shape"], ["scale", "fit"], ["mass", "density"], ["mass", "area_density"]];

/// Makes the assignment in `root`, and returns the key's path.
pub(super) fn apply(root: &mut Table, assignment: &str) -> Result<Vec<String>> {
    let malformed = || Error::input("expected KEY=VALUE, such as soft_body.jelly.density=900");
    let (key, value) = assignment.split_once('=').ok_or_else(malformed)?;
    let mut path = parse_path(key).ok_or_else(malformed)?;
    // A word or a file name needs no quotes, which a shell would take away.
    let value = value.trim().parse().unwrap_or_else(|_| Value::from(value.trim()));
    let value = typing::mend_value(value, &mut path)?;

    let mut whole = Value::Table(std::mem::take(root));
    let mut place = &mut whole;
    for (depth, step) in path.iter().enumerate() {
        let parent = || path[..depth].join(".");
        place = match place {
            Value::Table(table) => {
                for pair in ALTERNATIVES.iter().filter(|pair| pair.contains(&step.as_str())) {
                    table.retain(|key, _| key == step || !pair.contains(&key));
                }
                table.entry(step).or_insert_with(|| Table::new().into())
            }
            Value::Array(items) => {
                (step.parse().ok().and_then(|index: usize| items.get_mut(index))).ok_or_else(
                    || Error::input(format!("the list `{}` has no item {step}", parent())),
                )?
            }
            _ => return Err(Error::input(format!("`{}` has no keys inside it", parent()))),
        };
    }
    *place = value;
    if let Value::Table(table) = whole {
        *root = table;
    }
    Ok(path)
}

/// Splits a dotted key as TOML does, so that a name with dots or spaces can be quoted.
fn parse_path(key: &str) -> Option<Vec<String>> {
    let mut value = Value::Table(format!("{key} = 0").parse().ok()?);
    let mut path = Vec::new();
    while let Value::Table(table) = value {
        let (step, inner) = table.into_iter().next()?;
        path.push(typing::spelled(&path, &step));
        value = inner;
    }
    Some(path)
}
