//! The `passflow` program, as a script sees it.

mod files;
mod kills;
mod ownership;
mod resume;
mod run;
mod tools;
#[cfg(all(feature = "view", target_os = "linux"))]
mod view;

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const SCENE: &str = "frames = 5\n[collider.floor]\nshape = { plane = [0, 1, 0] }\n\
    [soft_body.cube]\nshape = { box = [1, 1, 1] }\nresolution = 3\nposition = [0, 2, 0]\n";

/// A folder that holds `scene.toml`, for the program to run in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.toml", SCENE);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn list(&self, name: &str) -> Vec<String> {
        let entries = self.path(name).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_passflow"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// Runs the program, which must end with `status`. Returns standard output and error.
    #[track_caller]
    fn expect(&self, status: i32, arguments: &str) -> (String, String) {
        expect(status, &mut self.command(arguments))
    }
}

#[track_caller]
fn expect(status: i32, command: &mut Command) -> (String, String) {
    let Output { status: ended, stdout, stderr } = command.output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(ended.code(), Some(status), "{ended}: {stderr}");
    (stdout, stderr)
}

#[test]
fn each_listed_scene_prints_as_a_file_that_runs() {
    let folder = Folder::new();
    let listing = folder.expect(0, "scenes").0;
    assert!(listing.starts_with("jelly "), "{listing}");
    for name in listing.lines().filter_map(|line| line.split(' ').next()) {
        folder.write("printed.toml", &folder.expect(0, &format!("scenes {name}")).0);
        folder.expect(0, "run printed.toml --frames 0 --force");
    }
    assert!(folder.expect(2, "scenes jely").1.contains("did you mean `jelly`"));
}

#[test]
fn the_benchmark_checks_its_results_and_reports_its_figures() {
    let folder = Folder::new();
    let report: Value =
        serde_json::from_str(&folder.expect(0, "bench --size small --json").0).unwrap();
    let workloads = report["workloads"].as_array().unwrap();
    assert_eq!(workloads.len(), 15);
    for workload in workloads {
        assert!(workload["passed"] == true && workload["repeatable"] == true, "{workload}");
        for figure in ["frame_ms", "dispatches", "barriers", "memory_bytes"] {
            assert!(workload[figure].as_f64().unwrap() > 0.0, "{figure} of {workload}");
        }
    }
    assert!(
        workloads[0]["kernels"][0]["share_of_copy"] == 1.0 && workloads[1]["dispatches"] == 100
    );
    let table = folder.expect(0, "bench --size small --only stencil").0;
    assert!(
        table.contains(workloads[3]["state_hash"].as_str().unwrap()) && !table.contains("rigid")
    );
    assert!(folder.expect(2, "bench --only stensil").1.contains("did you mean `stencil`"));
}

#[test]
fn devices_are_listed_and_their_absence_is_explained() {
    let folder = Folder::new();
    let devices: Value = serde_json::from_str(&folder.expect(0, "devices --json").0).unwrap();
    assert!(
        devices.as_array().unwrap().iter().any(|it| it["default"] == true && it["usable"] == true)
    );
    assert!(folder.expect(4, "run --device absent").1.contains("no device matches `absent`"));
    for arguments in ["devices", "run"] {
        let no_driver = [("VK_DRIVER_FILES", "absent.json"), ("VK_ICD_FILENAMES", "absent.json")];
        let (_, message) = expect(4, folder.command(arguments).envs(no_driver));
        assert!(message.contains("mesa-vulkan-drivers"), "{message}");
    }
}
