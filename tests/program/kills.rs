//! Runs that are stopped from outside, and what they leave. The long checks share these.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub const EVERY_FORMAT: &str = "--format vtu,ply,obj,usd,png,gif";

/// Starts `command`, and returns once it `is_ready` or has ended.
pub fn start_until(command: &mut Command, mut is_ready: impl FnMut() -> bool) -> Child {
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    while !is_ready() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child
}

/// Kills `command` once it `is_ready`. Returns whether it had not finished by then.
pub fn kill_when(command: &mut Command, is_ready: impl FnMut() -> bool) -> bool {
    let mut child = start_until(command, is_ready);
    child.kill().unwrap();
    let status = child.wait().unwrap();
    assert!(matches!(status.code(), None | Some(0)), "{status}");
    !status.success()
}

/// Checks that two runs left the same files, but for their checkpoints and their wall times.
/// Returns how many.
#[track_caller]
pub fn assert_same_runs(first: &Path, second: &Path) -> usize {
    let [first, second] = [first, second].map(contents);
    assert_eq!(Vec::from_iter(first.keys()), Vec::from_iter(second.keys()));
    for (path, bytes) in &first {
        assert!(*bytes == second[path], "{} differs", path.display());
    }
    first.len()
}

pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut waiting, mut files) = (vec![folder.to_owned()], BTreeMap::new());
    while let Some(path) = waiting.pop() {
        if path.is_file() {
            let bytes = std::fs::read(&path).unwrap();
            let bytes =
                if path.ends_with("metrics.csv") { without_wall_times(bytes) } else { bytes };
            files.insert(path.strip_prefix(folder).unwrap().to_owned(), bytes);
        } else if !path.ends_with("checkpoints") {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        }
    }
    files
}

fn without_wall_times(table: Vec<u8>) -> Vec<u8> {
    let row = |row: &[u8]| {
        let cells = row.split(|&byte| byte == b',').enumerate().filter(|it| it.0 != 2);
        Vec::from_iter(cells.map(|it| it.1)).join(&b',')
    };
    table.split_inclusive(|&byte| byte == b'\n').flat_map(row).collect()
}
