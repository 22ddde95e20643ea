//! Generates the tables of docs/scenes.md from the keys' declarations, and fails if the page differs.
//! `UPDATE_EXPECT=1 cargo test -p passflow-scene reference` rewrites it.
//!
//! A line `<!-- keys: A B -->` opens the rows that tables A and B share, less those that the page has
//! already given for them. `<!-- end -->` closes them.

use std::collections::BTreeMap;

use passflow_core::schema::rules::short_number;
use passflow_core::schema::{Key, Settings};
use serde_json::Value;

use super::{Kinds, Scene};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/scenes.md");
const HEAD: &str = "| Key | Default | Values | Meaning |\n|---|---|---|---|\n";
const END: &str = "<!-- end -->";
/// One of each table, with nothing but its defaults.
const EMPTY_TABLES: &str = "collider.a = {}\nsoft_body.a = {}\nshell_body.a = {}\nliquid.a = {}\n\
    mpm.a = {}\nrigid.a = {}\nrobot.a = {}\njoint.a = { motor = {} }\ncloth.a = { gusts = 0, pbd = {} }";

#[derive(Clone, Debug, PartialEq)]
struct Row {
    /// What stands above its table, if it is one of a group.
    caption: String,
    text: String,
}

fn first_paragraph(doc: &str) -> String {
    Vec::from_iter(doc.lines().map(str::trim).take_while(|line| !line.is_empty())).join(" ")
}

fn shown(default: &Value) -> String {
    match default {
        Value::Null | Value::Object(_) => String::new(),
        Value::Number(number) => short_number(&number.as_f64().unwrap()),
        Value::Array(items) if items.is_empty() => String::new(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(shown)).join(", ")),
        Value::String(word) => word.clone(),
        Value::Bool(is_on) => is_on.to_string(),
    }
}

/// The defaults are those that `run.json` gives.
fn rows(table: &impl Settings, defaults: &Value) -> Vec<Row> {
    let row = |Key { names, doc, allowed, group }| {
        let (default, meaning) = (&defaults[names[0]], first_paragraph(doc));
        assert!(!meaning.is_empty(), "{names:?} needs a doc comment");
        assert!(!(default.is_string() && allowed.is_empty()), "{names:?} needs `AnyVariant`");
        let default = format!("`{}`", shown(default)).replace("``", "");
        let text = format!("| `{}` | {default} | {allowed} | {meaning} |\n", names.join("` or `"));
        Row { caption: first_paragraph(group), text: text.replace("  ", " ") }
    };
    let mut rows = Vec::from_iter(table.keys().into_iter().map(row));
    rows.sort_by_key(|row| !row.caption.is_empty());
    rows
}

fn all_rows() -> BTreeMap<&'static str, Vec<Row>> {
    let (kinds, folder) = (Kinds::default(), Default::default());
    let mut scene = Scene::unchecked(&kinds, "".into(), folder, EMPTY_TABLES, vec![]).unwrap();
    scene.keys.resolve();
    let (keys, json) = (&scene.keys, scene.to_json());
    let cloth = &keys.cloth["a"];
    BTreeMap::from([
        ("scene", rows(keys, &json)),
        ("camera", rows(&keys.camera, &json["camera"])),
        ("contact", rows(&keys.contact, &json["contact"])),
        ("collider", rows(&keys.collider["a"], &json["collider"]["a"])),
        ("soft_body", rows(&keys.soft_body["a"], &json["soft_body"]["a"])),
        ("shell_body", rows(&keys.shell_body["a"], &json["shell_body"]["a"])),
        ("cloth", rows(cloth, &json["cloth"]["a"])),
        ("multigrid", rows(&cloth.settings.multigrid, &json["cloth"]["a"]["multigrid"])),
        ("pbd", rows(&cloth.settings.pbd, &json["cloth"]["a"]["pbd"])),
        ("liquid", rows(&keys.liquid["a"], &json["liquid"]["a"])),
        ("mpm", rows(&keys.mpm["a"], &json["mpm"]["a"])),
        ("rigid", rows(&keys.rigid["a"], &json["rigid"]["a"])),
        ("robot", rows(&keys.robot["a"], &json["robot"]["a"])),
        ("joint", rows(&keys.joint["a"], &json["joint"]["a"])),
        ("motor", rows(keys.joint["a"].motor.as_ref().unwrap(), &json["joint"]["a"]["motor"])),
    ])
}

#[test]
fn the_reference_has_every_key_as_it_is_declared() {
    let (old, mut left) = (std::fs::read_to_string(PAGE).unwrap(), all_rows());
    let mut parts = old.split("<!-- keys: ");
    let mut page = parts.next().unwrap().to_owned();
    for part in parts {
        let (names, rest) = part.split_once(" -->").unwrap();
        let tables = Vec::from_iter(names.split(' '));
        let mut shared = left[tables[0]].clone();
        shared.retain(|row| tables.iter().all(|table| left[table].contains(row)));
        tables.iter().for_each(|it| left.get_mut(it).unwrap().retain(|row| !shared.contains(row)));

        page += &format!("<!-- keys: {names} -->\n");
        for group in shared.chunk_by(|a, b| a.caption == b.caption) {
            page += &format!("\n{}\n\n{HEAD}", group[0].caption).replace("\n\n\n", "\n");
            page.extend(group.iter().map(|row| row.text.as_str()));
        }
        page += &format!("\n{END}{}", rest.split_once(END).unwrap().1);
    }
    assert!(left.values().all(Vec::is_empty), "the page has no place for {left:#?}");
    expect_test::expect_file![PAGE].assert_eq(&page);
}
