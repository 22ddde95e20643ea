//! Lets a scene be as people type it: keys in any letter case, and 120.0 for 120.

use passflow_core::{Error, Result};
use toml::{Table, Value};

/// The tables whose keys are names that the user chose.
const OF_NAMES: [&str; 14] = [
    "collider",
    "soft_body",
    "shell_body",
    "cloth",
    "liquid",
    "rigid",
    "joint",
    "robot",
    "packages",
    "pose",
    "motors",
    "parameters",
    "pressure_probes",
    "height_probes",
];

/// Every number over this is whole.
const EXACT: f64 = 9e15;

/// How a `key` of the table at `path` is spelled for the program.
pub(super) fn spelled(path: &[String], key: &str) -> String {
    if holds_names(path) { key.to_owned() } else { key.to_lowercase() }
}

/// Whether the table at `path` has names for its keys. A name may itself be one of those words.
fn holds_names(path: &[String]) -> bool {
    path.split_last()
        .is_some_and(|(last, above)| OF_NAMES.contains(&last.as_str()) && !holds_names(above))
}

/// Mends the `table` at `path`, and all that it holds. After an error, `path` is where that is.
pub(super) fn mend(table: Table, path: &mut Vec<String>) -> Result<Table> {
    let mut mended = Table::new();
    for (key, value) in table {
        path.push(spelled(path, &key));
        let value = mend_value(value, path)?;
        insert(&mut mended, value, path)?;
        path.pop();
    }
    Ok(mended)
}

pub(super) fn mend_value(value: Value, path: &mut Vec<String>) -> Result<Value> {
    Ok(match value {
        Value::Table(table) => Value::Table(mend(table, path)?),
        Value::Array(items) => {
            Value::Array(items.into_iter().map(|it| mend_value(it, path)).collect::<Result<_>>()?)
        }
        Value::Float(number) if number.fract() == 0.0 && number.abs() < EXACT => {
            Value::Integer(number as i64)
        }
        other => other,
    })
}

/// Puts `value` under the last key of `path`. `[Cloth.a]` and `[cloth.b]` are one table.
fn insert(table: &mut Table, value: Value, path: &mut Vec<String>) -> Result<()> {
    let key = path.last().cloned().unwrap_or_default();
    match (table.get_mut(&key), value) {
        (None, value) => drop(table.insert(key, value)),
        (Some(Value::Table(known)), Value::Table(more)) => {
            for (key, value) in more {
                path.push(key);
                insert(known, value, path)?;
                path.pop();
            }
        }
        _ => return Err(Error::input("it is given twice, in different letter cases")),
    }
    Ok(())
}
