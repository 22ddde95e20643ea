//! Keeps docs/scenes.md complete. The keys and the choices are found from what the parser suggests.

use serde_json::Value;

use super::keys::SceneKeys;

const PAGE: &str = include_str!("../../../docs/scenes.md");

/// What the parser expects in place of `zzz`, where `value` is put at the `?` of `frame`.
fn expected(frame: &str, value: &str, refusal: &str) -> Option<Vec<String>> {
    let error = toml::from_str::<SceneKeys>(&frame.replace('?', value)).err()?;
    let rest = error.message().strip_prefix(refusal)?;
    Some(rest.split('`').skip(1).step_by(2).map(String::from).collect())
}

/// Adds the keys of the table whose insides are the `?` of `frame`, and of all that it holds.
fn collect(frame: &str, depth: usize, found: &mut Vec<(usize, String)>) {
    for key in expected(frame, "zzz = 1", "unknown field `zzz`").unwrap_or_default() {
        let choices = expected(frame, &format!("{key} = 'zzz'"), "unknown variant `zzz`");
        found.extend(choices.into_iter().flatten().map(|choice| (usize::MAX, choice)));
        for inner in ["{ ? }", "[{ ? }]", "{ name = { ? } }"] {
            collect(&frame.replace('?', &format!("{key} = {inner}")), depth + 1, found);
        }
        found.push((depth, key));
    }
}

fn names_it(text: &str, word: &str) -> bool {
    let mut code = text.split('`').skip(1).step_by(2);
    code.any(|code| code.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == word))
}

/// The first two cells of each table row.
fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    PAGE.lines().filter_map(|line| {
        let mut cells = line.strip_prefix('|')?.split('|');
        cells.next().zip(cells.next())
    })
}

#[test]
fn every_key_and_choice_is_in_the_reference() {
    let mut found = Vec::new();
    collect("?", 0, &mut found);
    assert!(found.len() > 200, "{}", found.len());
    let is_documented = |(depth, word): &&(usize, String)| match depth {
        0 if PAGE.contains(&format!("## `[{word}")) => true,
        0 | 1 => rows().any(|(keys, _)| names_it(keys, word)),
        _ => PAGE.lines().any(|line| names_it(line, word)),
    };
    let missing: Vec<_> = found.iter().filter(|it| !is_documented(it)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn every_default_number_is_in_the_reference() {
    let kinds = ["collider", "soft_body", "shell_body", "cloth", "liquid", "rigid"];
    let keys: SceneKeys =
        toml::from_str(&kinds.map(|kind| format!("[{kind}.a]\n")).concat()).unwrap();
    let scene = serde_json::to_value(keys).unwrap();
    let tables = kinds.map(|kind| &scene[kind]["a"]).into_iter().chain([
        &scene,
        &scene["camera"],
        &scene["contact"],
    ]);
    let is_given = |key: &str, default: f64| {
        let mut cells = rows().filter(|(keys, _)| names_it(keys, key)).map(|(_, cell)| cell);
        cells.any(|cell| {
            cell.split([' ', ',', ';']).any(|it| it.parse::<f32>() == Ok(default as f32))
        })
    };
    let defaults = tables.filter_map(Value::as_object).flatten();
    let wrong: Vec<_> =
        defaults.filter(|(key, it)| it.as_f64().is_some_and(|it| !is_given(key, it))).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}
