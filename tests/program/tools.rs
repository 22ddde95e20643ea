//! Profiles, checks, graphs, pictures, and a scene's own GLSL.

use serde_json::Value;

use crate::Folder;
use crate::run::read_vtu;

#[test]
fn a_profile_is_printed_and_written_with_its_trace() {
    let folder = Folder::new();
    assert!(folder.expect(0, "run --profile scene.toml --out a").1.contains("median ms"));
    let profile = folder.json("a/profile.json");
    let metrics = folder.read("a/metrics.csv");
    assert!(metrics.starts_with("frame,time,step_ms,dispatches,barriers,waits,"));
    for (column, name) in [(4, "barriers"), (5, "waits")] {
        let counts =
            metrics.lines().filter_map(|row| row.split(',').nth(column)?.parse::<u64>().ok());
        assert!(profile[name].as_u64() >= Some(5) && profile[name] == counts.sum::<u64>());
    }
    let passes = profile["passes"].as_array().unwrap();
    assert!(profile["frames"] == 5 && passes.iter().all(|pass| pass["path"] != "cube/step"));
    assert!(passes.iter().any(|pass| pass["path"] == "cube/step/move" && pass["calls"] == 5));
    let trace = folder.json("a/trace.json");
    let moves =
        trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["name"] == "move");
    assert_eq!(moves.filter(|event| event["ph"] == "X" && event["dur"].is_number()).count(), 5);
}

#[test]
fn the_graph_is_shown_in_every_format() {
    let folder = Folder::new();
    assert!(folder.expect(0, "graph scene.toml").0.contains("read after write of `displacement`"));
    let described: Value =
        serde_json::from_str(&folder.expect(0, "graph scene.toml --format json").0).unwrap();
    assert!(
        described["memory"]["after_reuse"].as_u64() > Some(0)
            && described["steps"][5]["next"] == serde_json::json!([5, 7])
    );
    assert!(folder.expect(0, "graph jelly --format dot").0.matches("label=").count() < 50);
    let cycle = folder.expect(0, "graph jelly --format svg --scope jelly/step/newton/cg/cycle").0;
    assert!(cycle.contains("<svg") && cycle.contains("prolong") && !cycle.contains("linearise"));
}

#[test]
fn pictures_show_the_body_fall() {
    let folder = Folder::new();
    let camera = "--set camera={size=[60,80],position=[0,2,9],target=[0,1.5,0]}";
    folder.expect(0, &format!("run scene.toml --out a --format png,gif --set fps=12 {camera}"));
    let mean_row = |frame: usize| {
        let picture = image::open(folder.path(&format!("a/frames/frame_{frame:05}.png")))
            .unwrap()
            .into_rgb8();
        let orange =
            picture.enumerate_pixels().filter(|(.., pixel)| pixel[0].saturating_sub(pixel[2]) > 50);
        let rows: Vec<u32> = orange.map(|(_, row, _)| row).collect();
        assert!(picture.dimensions() == (60, 80) && rows.len() > 100);
        rows.iter().sum::<u32>() / rows.len() as u32
    };
    assert!(mean_row(5) > mean_row(0) + 10);
    let animation =
        gif::Decoder::new(std::fs::File::open(folder.path("a/animation.gif")).unwrap()).unwrap();
    let delays: Vec<_> = animation.into_iter().map(|frame| frame.unwrap().delay).collect();
    assert_eq!(delays[..5], [8, 9, 8, 8, 9]);
    folder.expect(0, "run scene.toml --out a --format none --frames 0 --force");
    assert_eq!(folder.list("a"), ["metrics.csv", "run.json"]);
}

#[test]
fn a_scene_attaches_its_own_force_and_constraint() {
    let folder = Folder::new();
    folder.write("s/push.glsl", "vec3 force(Particle p) { return p.mass * gain * push; }");
    folder.write(
        "s/wall.glsl",
        "vec3 constrain(Particle p) { return min(p.position, vec3(9, 9, 0.5 - p.time)); }",
    );
    let own = "forces = [{ file = 'push.glsl', parameters = { gain = 2, push = [50, 0, 0] } }]\n\
        constraints = [{ file = 'wall.glsl' }]\n";
    folder.write("s/scene.toml", &(folder.read("scene.toml") + own));
    folder.expect(0, "run s/scene.toml --out a --frames 1 --set fps=10 --check");
    let (points, ..) = read_vtu(&folder, "a/cube/cube_00001.vtu");
    assert!((points[0] - 0.5).abs() < 1e-2 && (points[80] - 0.4).abs() < 1e-6, "{points:?}");

    folder.write("s/push.glsl", "vec3 force(Particle p) {\n return wind; }");
    assert!(folder.expect(2, "run s/scene.toml").1.contains("push.glsl:2: error: 'wind'"));
    folder.write(
        "s/push.glsl",
        "vec3 force(Particle p) { return push / (p.time > 0.03 && p.index == 4 ? 0 : 1); }",
    );
    let (_, said) = folder.expect(3, "run s/scene.toml --check");
    assert!(
        said.contains(
            "frame 2: cube/step/push: wrote an infinity to element 4 of `external forces`"
        ),
        "{said}"
    );
}

#[test]
fn a_checked_run_reports_intersections_and_any_run_counts_contacts() {
    let (folder, sheet) = (Folder::new(), "shape = { sheet = [1, 1] }\nresolution = 4");
    folder.write(
        "x.toml",
        &format!("frames = 2\n[cloth.a]\n{sheet}\n[cloth.b]\n{sheet}\nrotation = [80, 10, 0]"),
    );
    let message = folder.expect(0, "run x.toml --check --format none").1;
    assert!(
        message.contains("warning: b: up to") && message.contains("intersections, from frame 0"),
        "{message}"
    );
    assert!(folder.read("out/x/metrics.csv").contains("a.contacts,b.energy"));
    let message = folder.expect(0, "run x.toml --check --force --set cloth.b.position=[0,2,0]").1;
    assert!(message.contains("no intersections"), "{message}");
}

#[test]
fn a_checked_run_shows_prints_and_stops_at_an_assertion() {
    let folder = Folder::new();
    folder.write(
        "push.glsl",
        "#include <passflow/debug.glsl>\nvec3 force(Particle it) {\n\
         if (it.index == 3) print(\"mass {}\", it.mass);\nassert(it.time < 0.02);\nreturn vec3(0); }",
    );
    folder.write(
        "scene.toml",
        "[soft_body.cube]\nshape.box = [1, 1, 1]\nresolution = 2\nforces = [{ file = 'push.glsl' }]",
    );
    let (printed, said) = folder.expect(3, "run scene.toml --frames 3 --check");
    assert!(printed.is_empty() && said.contains("cube/step/push: mass "), "{said}");
    assert!(
        said.contains("frame 2: cube/step/push: an assertion failed")
            && said.contains("push.glsl:4"),
        "{said}"
    );
    assert!(!folder.expect(0, "run scene.toml --frames 3 --force").1.contains("mass"));
}
