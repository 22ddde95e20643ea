//! `--checkpoint-every` and `--resume`.

use std::fs;

use crate::kills::{EVERY_FORMAT, assert_same_runs, contents, kill_when, start_until};
use crate::run::{metrics, read_vtu};
use crate::{Folder, SCENE, expect};

/// The camera follows the cube as it falls, and the animation leaves out some of its frames.
fn falling() -> Folder {
    let folder = Folder::new();
    folder.write(
        "scene.toml",
        &format!("fps = 120\ncamera.size = [48, 32]\n{SCENE}velocity = [9, 0, 0]"),
    );
    folder
}

impl Folder {
    #[track_caller]
    fn assert_same_runs(&self, first: &str, second: &str) {
        assert_same_runs(&self.path(first), &self.path(second));
    }
}

#[test]
fn a_run_of_every_kind_of_object_that_is_killed_ends_as_an_unbroken_one() {
    let folder = Folder::new();
    folder.write("scene.toml", include_str!("../fixtures/version-1.toml"));
    let run = format!("run scene.toml {EVERY_FORMAT} --every 2 --checkpoint-every 3 --out");
    folder.expect(0, &format!("{run} unbroken"));
    let is_past_a_checkpoint = || folder.path("killed/frames/frame_00004.png").exists();
    kill_when(&mut folder.command(&format!("{run} killed")), is_past_a_checkpoint);
    let (_, said) = folder.expect(0, &format!("{run} killed --resume"));
    assert!(said.contains("resuming after frame") && !said.contains("checkpoint"), "{said}");
    folder.assert_same_runs("unbroken", "killed");
    assert_eq!(
        folder.list("killed/checkpoints"),
        ["frame_00006.checkpoint", "frame_00008.checkpoint", "scene.usda.spool"]
    );
}

#[test]
fn a_run_may_be_killed_from_its_start_and_made_longer() {
    let folder = falling();
    let run = format!("run scene.toml {EVERY_FORMAT} --checkpoint-every 4 --resume --out");
    folder.expect(0, &format!("{run} unbroken --frames 30 --every 2"));
    for file in ["run.json", "cube/cube_00006.obj", "checkpoints/frame_00012.checkpoint"] {
        let mut command = folder.command(&format!("{run} killed --frames 21 --every 2"));
        kill_when(&mut command, || folder.path("killed").join(file).exists());
    }
    folder.expect(0, &format!("{run} killed --frames 21"));
    assert!(folder.path("killed/cube/cube_00021.vtu").exists());
    folder.expect(0, "run scene.toml --out killed --resume --frames 30");
    folder.assert_same_runs("unbroken", "killed");
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_run_with_its_last_frame_and_a_checkpoint() {
    let folder = falling();
    let run = format!("run scene.toml {EVERY_FORMAT} --every 9999999 --resume --out");
    let mut done = 0;
    for signal in ["INT", "TERM"] {
        let mut command = folder.command(&format!("{run} a --frames 9999999"));
        let rows = || fs::read_to_string(folder.path("a/metrics.csv")).unwrap_or_default();
        let mut child = start_until(&mut command, || rows().lines().count() > done + 3);
        let mut kill = std::process::Command::new("sh");
        expect(0, kill.args(["-c", &format!("kill -{signal} {}", child.id())]));
        assert_eq!(child.wait().unwrap().code(), Some(130));
        let record = folder.json("a/run.json");
        assert_eq!(record["status"], "interrupted");
        done = record["frames_done"].as_u64().unwrap() as usize;
        assert_eq!(
            folder.list("a/frames"),
            ["frame_00000.png".into(), format!("frame_{done:05}.png")]
        );
        assert!(folder.path(&format!("a/cube/cube_{done:05}.vtu")).exists());
        assert!(folder.path(&format!("a/checkpoints/frame_{done:05}.checkpoint")).exists());
    }
    for out in ["a", "unbroken"] {
        folder.expect(0, &format!("{run} {out} --frames {}", done + 2));
    }
    folder.assert_same_runs("unbroken", "a");
}

#[test]
fn a_failing_device_leaves_whole_frames_to_resume_from() {
    let folder = Folder::new();
    let run = "run scene.toml --frames 40 --checkpoint-every 2 --format vtu,usd --resume --out";
    for (fault, after, message) in [
        ("PASSFLOW_LOSE_DEVICE_AFTER", "400", "the device was lost"),
        ("PASSFLOW_FAIL_ALLOCATION_AFTER", "300", "memory"),
    ] {
        let (_, said) = expect(4, folder.command(&format!("{run} a")).env(fault, after));
        assert!(said.contains(message), "{said}");
        let (frames, record) = (folder.list("a/cube"), folder.json("a/run.json"));
        assert!(frames.len() > 2 && record["status"] == "failed");
        assert!(frames.iter().all(|it| read_vtu(&folder, &format!("a/cube/{it}")).2 == 48));
        assert_eq!(folder.read("a/cube.pvd").matches("<DataSet").count(), frames.len());
        assert!(
            folder.read("a/scene.usda").contains(&format!("endTimeCode = {}\n", frames.len() - 1))
        );
    }
    for out in ["a", "unbroken"] {
        folder.expect(0, &format!("{run} {out}"));
    }
    folder.assert_same_runs("unbroken", "a");
}

#[test]
fn a_damaged_checkpoint_falls_back_to_the_one_before() {
    let folder = falling();
    let run = format!("run scene.toml {EVERY_FORMAT} --checkpoint-every 3 --out a");
    folder.expect(0, &run);
    let unbroken = contents(&folder.path("a"));
    let damage = |frame: usize| {
        let path = folder.path(&format!("a/checkpoints/frame_{frame:05}.checkpoint"));
        let mut bytes = fs::read(&path).unwrap();
        bytes[2000] ^= 1;
        fs::write(path, bytes).unwrap();
    };
    damage(5);
    let (_, said) = folder.expect(0, &format!("{run} --resume"));
    assert!(
        said.contains("00005.checkpoint: the checkpoint is damaged")
            && said.contains("after frame 3"),
        "{said}"
    );
    assert!(contents(&folder.path("a")) == unbroken);

    [3, 5].into_iter().for_each(damage);
    assert!(folder.expect(2, &format!("{run} --resume")).1.contains("no checkpoint can be used"));
    assert!(contents(&folder.path("a")) == unbroken);
    folder.expect(0, "run scene.toml --out a --resume --force --frames 0 --format none");
    assert_eq!(folder.list("a"), ["metrics.csv", "run.json"]);
}

#[test]
fn a_changed_scene_file_or_option_is_refused_and_nothing_is_touched() {
    let folder = Folder::new();
    let files = [
        ("tet.node", "4 3 0 0\n1 0 0 0\n2 2 0 0\n3 0 2 0\n4 0 0 2\n", "4 0 0 2", "4 0 0 3"),
        ("tet.ele", "1 4 0\n1 1 2 3 4\n", "2 3 4", "3 4 2"),
        (
            "push.glsl",
            "#include \"lib/gain.glsl\"\nvec3 force(Particle p) { return vec3(GAIN); }",
            "(GAIN",
            "(-GAIN",
        ),
        ("lib/gain.glsl", "#define GAIN 1.0\n", "1.0", "2.0"),
        (
            "scene.toml",
            "frames = 2\n[soft_body.tet]\nmesh = 'tet.node'\nforces = [{ file = 'push.glsl' }]\ndensity = 900",
            "900",
            "901",
        ),
    ];
    files.iter().for_each(|(name, text, ..)| folder.write(&format!("first/{name}"), text));
    folder.expect(0, "run first/scene.toml --out first/a --checkpoint-every 9");
    fs::rename(folder.path("first"), folder.path("moved")).unwrap();
    let (run, before) =
        ("run moved/scene.toml --out moved/a --resume", contents(&folder.path("moved/a")));
    files.iter().for_each(|(name, text, from, to)| {
        folder.write(&format!("moved/{name}"), &text.replace(from, to))
    });
    let (_, said) = folder.expect(2, &format!("{run} --force"));
    assert!(files[..4].iter().all(|it| said.contains(&format!("{} has changed", it.0))), "{said}");
    assert!(said.contains("`soft_body.tet.density` was 900.0 and is now 901.0"), "{said}");
    files.iter().for_each(|(name, text, ..)| folder.write(&format!("moved/{name}"), text));
    for (option, message) in [
        ("--format ply", "`--format vtu`"),
        ("--every 2", "`--every 1`"),
        ("--frames 1", "reached frame 2"),
    ] {
        assert!(folder.expect(2, &format!("{run} {option}")).1.contains(message));
    }
    assert!(contents(&folder.path("moved/a")) == before);

    // A check adds a column, which the earlier rows leave empty.
    folder.expect(0, &format!("{run} --frames 3 --check"));
    let rows = metrics(&folder, "moved/a/metrics.csv");
    assert_eq!(
        Vec::from_iter(rows.iter().map(|it| it.contains_key("tet.intersections"))),
        [false, false, false, true]
    );

    fs::remove_dir_all(folder.path("moved/a/checkpoints")).unwrap();
    assert!(
        folder.expect(2, &format!("{run} --frames 3 --set fps=30")).1.contains("`fps` was 60.0")
    );
}

#[test]
fn a_changed_curve_is_refused_and_a_folder_has_one_run_at_a_time() {
    let folder = Folder::new();
    folder.write("weft.csv", "0,0\n0.1,50\n0.2,200\n");
    folder.write("scene.toml", "frames = 0\n[cloth.sail]\nshape = { sheet = [1, 1] }\nresolution = 3\nweft = 'weft.csv'\nself_collision = false");
    let run = "run scene.toml --out a --format none --checkpoint-every 1 --resume";
    folder.expect(0, run);
    folder.write("weft.csv", "0,0\n0.1,50\n0.2,300\n");
    assert!(folder.expect(2, run).1.contains("weft.csv has changed"));
    if cfg!(unix) {
        let claim = fs::File::open(folder.path("a")).unwrap();
        claim.lock().unwrap();
        assert!(folder.expect(5, run).1.contains("another run is writing"));
    }
}
