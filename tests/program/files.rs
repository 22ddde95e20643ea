//! `passflow inspect`, the formats for artists, odd names, and a disk that fills up.

use std::process::Command;

use passflow::mesh::load_triangle_mesh;
use serde_json::{Value, json};

use crate::run::read_vtu;
use crate::{Folder, expect};

/// Two triangles of 150 m, with a seam in their UVs and a vertex to spare.
const SAIL: &str = "v 0 0 0\nv 150 0 0\nv 150 0 150\nv 0 0 150\nv 9 9 9\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 2 0\nvt 3 1\nvt 2 1\nf 1/1 2/2 3/3\nf 1/4 3/5 4/6\n";

#[test]
fn inspect_gives_the_facts_the_repairs_and_a_hint() {
    let folder = Folder::new();
    folder.write("sail.obj", SAIL);
    let facts: Value =
        serde_json::from_str(&folder.expect(0, "inspect sail.obj --json").0).unwrap();
    let listed =
        ["vertices", "triangles", "tetrahedra", "volume", "closed"].map(|key| facts[key].clone());
    assert_eq!(json!(listed), json!([4, 2, 0, null, false]));
    assert_eq!(facts["bounds"]["max"], json!([150.0, 0.0, 150.0]));
    assert_eq!(facts["repairs"], json!(["1 vertices that no triangle uses were dropped"]));
    let (text, _) = folder.expect(0, "inspect sail.obj");
    assert!(text.contains("4 edges are open") && text.contains("150 m long"), "{text}");
    assert!(folder.expect(2, "inspect scene.toml").1.contains("not a kind of mesh"));

    folder.write("sail.toml", "frames = 0\n[cloth.sail]\nmesh = 'sail.obj'");
    assert!(folder.expect(0, "run sail.toml").1.contains("set `fit` or `scale`"));
    assert!(
        !folder.expect(0, "run sail.toml --force --set cloth.sail.fit=200").1.contains("`fit`")
    );
}

#[test]
fn every_format_has_the_same_frames_and_an_odd_name_stays_text() {
    let (folder, name) = (Folder::new(), "=1+\"a\" <b>&,é");
    folder.write("sail.obj", SAIL);
    folder.write("scene.toml", &format!("{}[collider.'{name}']\nmesh = 'sail.obj'\nfit = 1\n[rigid.'{name}2']\nshape = {{ sphere = 1 }}\nposition = [9, 9, 9]", crate::SCENE));
    folder.expect(0, "run scene.toml --out a --frames 2 --format vtu,ply,obj,usd");
    let (sail, cube) = (
        load_triangle_mesh(folder.path("sail.obj")).unwrap().mesh,
        read_vtu(&folder, "a/cube/cube_00002.vtu").0,
    );
    for extension in ["ply", "obj"] {
        let load = |name| {
            load_triangle_mesh(folder.path(&format!("a/{name}/{name}_00002.{extension}"))).unwrap()
        };
        let (skin, written) = (load("cube"), load(name).mesh);
        assert!(skin.repairs.is_empty() && skin.mesh.vertices().len() == 26);
        assert!(skin.mesh.vertices().iter().all(|at| cube.as_chunks().0.contains(&at.to_array())));
        assert_eq!((written.uvs(), written.triangles()), (sail.uvs(), sail.triangles()));
    }
    let usd = folder.read("a/scene.usda");
    assert!(
        usd.contains(r#"displayName = "=1+\"a\" <b>&,é""#)
            && usd.contains("def PointInstancer \"_1__a___b____2\"")
    );
    assert!(
        usd.contains("endTimeCode = 2")
            && usd.contains("points.timeSamples")
            && usd.contains("primvars:st")
    );
    assert!(folder.read(&format!("a/{name}.pvd")).contains("&quot;a&quot; &lt;b&gt;&amp;"));
    let header =
        csv::Reader::from_path(folder.path("a/metrics.csv")).unwrap().headers().unwrap().clone();
    assert!(header.iter().any(|it| it == format!("'{name}2.energy")));
    assert!(folder.json("a/run.json")["objects"].as_array().unwrap().contains(&json!(name)));
    assert!(
        ["stress", "von_mises", "strain"]
            .iter()
            .all(|it| folder.read("a/cube/cube_00002.vtu").contains(it))
    );

    folder.expect(0, "run scene.toml --out a --frames 0 --format none --force");
    assert_eq!(folder.list("a"), [&format!("{name}2_poses.csv"), "metrics.csv", "run.json"]);
    for name in ["../up", "/tmp/x", "..", "scene.usda", "a.partial"] {
        folder.write(
            "scene.toml",
            &crate::SCENE.replace("soft_body.cube", &format!("soft_body.'{name}'")),
        );
        assert!(folder.expect(2, "run scene.toml").1.contains("the name"));
    }
}

#[test]
fn a_full_disk_ends_the_run_and_leaves_whole_files() {
    let folder = Folder::new();
    // No file may pass 20 MB, which the USD file is the first to reach.
    let program = env!("CARGO_BIN_EXE_passflow");
    let script = format!(
        "ulimit -f 20000; exec '{program}' run scene.toml --out a --frames 500 --format vtu,usd --set soft_body.cube.resolution=14"
    );
    let (_, said) =
        expect(5, Command::new("bash").current_dir(folder.path("")).args(["+B", "-c", &script]));
    assert!(said.contains("cannot be written"), "{said}");
    assert_eq!(
        folder.list("a"),
        ["cube", "cube.pvd", "floor", "floor.pvd", "metrics.csv", "run.json", "scene.usda"]
    );
    assert_eq!(folder.json("a/run.json")["status"], "failed");
    let frames = folder.list("a/cube");
    assert!(
        (5..500).contains(&frames.len())
            && folder.read("a/cube.pvd").matches("<DataSet").count() == frames.len()
    );
    assert!(
        frames
            .iter()
            .all(|frame| read_vtu(&folder, &format!("a/cube/{frame}")).0.len() == 3 * 14 * 14 * 14)
    );
    assert!(
        folder.read("a/scene.usda").ends_with("    }\n}\n")
            && folder.read("a/metrics.csv").ends_with('\n')
    );
}

#[test]
fn a_mesh_comes_back_with_its_quads_groups_and_materials() {
    let folder = Folder::new();
    let faces = "g ends\nusemtl red paint\nf 1 4 3 2\nf 5 6 7 8\ng sides\nusemtl wood\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
    let corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n";
    folder.write("box.obj", &format!("mtllib box.mtl\n{corners}{faces}"));
    let table = |(x, kind): (usize, &str)| {
        format!("[{kind}.{kind}]\nmesh = 'box.obj'\nposition = [{}, 0, 0]\n", 9 * x)
    };
    let kinds = ["rigid", "cloth", "shell_body", "soft_body", "collider"];
    let tables: String = kinds.into_iter().enumerate().map(table).collect();
    folder.write(
        "scene.toml",
        &format!("frames = 1\n{tables}keyframes = [{{ time = 1, position = [96, 0, 0] }}]"),
    );
    folder.expect(
        0,
        "run scene.toml --out out --format obj,usd --set soft_body.soft_body.resolution=3",
    );
    for kind in kinds {
        let text = folder.read(&format!("out/{kind}/{kind}_00001.obj"));
        assert!(text.ends_with(faces) && text.contains("mtllib ../../box.mtl\n"), "{text}");
    }
    let usd = folder.read("out/scene.usda");
    assert_eq!(
        [
            usd.matches("[4, 4, 4, 4, 4, 4]").count(),
            usd.matches("int[] indices = [2, 3, 4, 5]").count()
        ],
        [5, 10]
    );
    assert_eq!(
        [usd.matches("primvars:stress ").count(), usd.matches("rel material:binding").count()],
        [2, 10]
    );
    assert!(usd.contains("primvars:von_mises") && usd.contains("1: (37.0, 0.0, 0.0),"));
}

#[cfg(target_os = "linux")]
#[test]
fn what_the_process_has_no_room_for_is_refused_by_its_key() {
    let folder = Folder::new();
    let script = "ulimit -v 4000000; exec \"$0\" run scene.toml --set soft_body.cube.resolution=110 --set soft_body.cube.method=xpbd";
    let mut command = std::process::Command::new("sh");
    command.current_dir(folder.path("")).args(["-c", script, env!("CARGO_BIN_EXE_passflow")]);
    let said = crate::expect(2, command.env("LP_NUM_THREADS", "0")).1;
    assert!(said.contains("resolution: 7770174 tets would take"), "{said}");
}

#[test]
fn joints_are_written_at_each_frame_and_go_on_after_a_resume() {
    let folder = Folder::new();
    let weights = "[rigid.it]\nshape.sphere = 0.1\nmass = 2\npositions = [[0, -1, 0], [0, -2, 0]]\n\
        [joint.'=top']\nkind = 'ball'\nbodies = ['world', 'it[0]']\nanchor = [0, 0, 0]\n\
        [joint.rod]\nkind = 'distance'\nbodies = ['it[0]', 'it[1]']";
    folder.write("scene.toml", weights);
    folder.expect(0, "run scene.toml --out a --frames 2 --every 2 --checkpoint-every 2");
    folder.expect(0, "run scene.toml --out a --frames 4 --every 2 --checkpoint-every 2 --resume");
    let text = folder.read("a/joints.csv");
    let rows = Vec::from_iter(text.lines().map(|it| Vec::from_iter(it.split(','))));
    assert_eq!((rows.len(), rows[0].join(",")), (7, "frame,joint,position,velocity,force".into()));
    for (row, (name, force)) in rows[5..].iter().zip([("'=top", 39.24), ("rod", -19.62)]) {
        assert_eq!(row[..2], ["4", name]);
        assert!((row[4].parse::<f32>().unwrap() - force).abs() < 0.01, "{text}");
    }
}
