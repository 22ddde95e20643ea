//! The modules of `solvers/` and of `scene/` depend on each other in one direction.

use std::path::Path;

/// Each may use those before it. The capitalised names are what the crate's root re-exports of it.
const SCENE: [&[&str]; 6] = [
    &["formats", "Loaded", "Mesh", "load_curve", "load_mesh"],
    &["world", "World"],
    &["picture"],
    &["checkpoint", "output", "Checkpoint"],
    &["file", "Scene"],
    &["live"],
];

const SOLVERS: [&[&str]; 21] = [
    &["settings"],
    &["material"],
    &["ops"],
    &["loads"],
    &["linear"],
    &["constraints"],
    &["implicit"],
    &["environment", "Collider", "Environment", "Form"],
    &["sparse_grid"],
    &["stepping"],
    &["collider_contact"],
    &["deformable"],
    &["collision"],
    &["cloth"],
    &["soft_body"],
    &["shell_body"],
    &["rigid"],
    &["coupling"],
    &["liquid"],
    &["point_masses"],
    &["mpm"],
];

/// The first name of each path that starts with `crate::`, outside comments.
fn used_by(file: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let code: String = text.lines().filter(|it| !it.trim_start().starts_with("//")).collect();
    let first = |path: &str| {
        String::from_iter(path.trim().chars().take_while(|it| it.is_alphabetic() || *it == '_'))
    };
    let names = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => Vec::from_iter(list.split('}').next().unwrap().split(',').map(first)),
        None => vec![first(rest)],
    });
    names.collect()
}

#[test]
fn no_module_uses_a_later_one() {
    assert_layered("solvers/src", &SOLVERS);
    assert_layered("scene/src", &SCENE);
}

fn assert_layered(folder: &str, layers: &[&[&str]]) {
    let layer_of = |name: &str| layers.iter().position(|names| names.contains(&name));
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let (mut waiting, mut uses) = (vec![root.clone()], 0);
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path != root.join("lib.rs") {
            let top = path.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
            let own = layer_of(top.trim_end_matches(".rs")).expect("a new module needs a layer");
            for name in used_by(&path) {
                assert!(layer_of(&name).is_none_or(|it| it <= own), "{path:?} uses `{name}`");
                uses += 1;
            }
        }
    }
    assert!(uses > 50, "{uses}");
}
