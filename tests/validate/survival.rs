//! Checkpoints of the built-in scenes, runs killed at random, and memory over long runs.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use passflow::scene::Scene;
use passflow::{Gpu, Result};

use crate::endurance::{FIXTURE_SCENE, SMALL_STACK, assert_resumes, cycle, holdings};
use crate::kills::{EVERY_FORMAT, assert_same_runs, kill_when, start_until};

/// What the allocators of the driver and the host may keep, in MB.
const SLACK: f64 = 4.0;

fn passflow(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_passflow"));
    command.args(arguments.split_whitespace());
    command
}

/// The memory that a process has in use, in MB. It needs Linux.
fn resident(process: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1.024e-3
}

#[test]
#[ignore = "long"]
fn each_built_in_scene_resumes_to_the_bit() -> Result<()> {
    let mut gpu = Gpu::open()?;
    for name in Scene::built_in_names() {
        let bytes = assert_resumes(&mut gpu, &Scene::built_in(name, &[])?, [30, 5])?;
        println!("{name}: the same bits from a checkpoint of {:.2} MB", bytes as f64 / 1e6);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn runs_killed_at_random_end_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let run = |out: &Path| {
        let options = "--frames 45 --every 2 --checkpoint-every 3 --set liquid.water.surface=true";
        let mut command = passflow(&format!("run --resume {EVERY_FORMAT} {options}"));
        command.arg(FIXTURE_SCENE).arg("--out").arg(out);
        command
    };
    let unbroken = folder.path().join("unbroken");
    kill_when(&mut run(&unbroken), || false);
    let (mut random, mut kills, mut runs) = (fastrand::Rng::with_seed(1), 0, 0);
    while kills < 100 {
        let out = folder.path().join(runs.to_string());
        loop {
            // A life ends some time after it has written its record, or else a new row. A driver
            // can take seconds over the first frame, which lies between those.
            let watched = out.join(if random.u8(..4) == 0 { "run.json" } else { "metrics.csv" });
            let (mut last, mut begun) = (watched.metadata().ok(), None);
            let life = Duration::from_secs_f32(2.0 * random.f32().powi(2));
            let is_over = || {
                let now = watched.metadata().ok();
                let has_news = match (std::mem::replace(&mut last, now.clone()), now) {
                    (Some(old), Some(new)) if watched.ends_with("run.json") => {
                        old.modified().ok() != new.modified().ok()
                    }
                    (Some(old), Some(new)) => new.len() > old.len(),
                    (_, now) => now.is_some(),
                };
                begun = begun.or(has_news.then(Instant::now));
                begun.is_some_and(|it| it.elapsed() > life)
            };
            if !kill_when(&mut run(&out), is_over) {
                break;
            }
            kills += 1;
        }
        runs += 1;
        let files = assert_same_runs(&unbroken, &out);
        println!("{kills} kills in {runs} runs: all {files} files are the same");
    }
}

#[test]
#[ignore = "long"]
fn a_thousand_cycles_leak_nothing() -> Result<()> {
    let (mut gpu, scene) = (Gpu::open()?, Scene::parse(SMALL_STACK, &[])?);
    (0..20).try_for_each(|_| cycle(&mut gpu, &scene))?;
    let (held, mut megabytes) = (holdings(&gpu), vec![resident(std::process::id())]);
    for _ in 0..4 {
        (0..250).try_for_each(|_| cycle(&mut gpu, &scene))?;
        megabytes.push(resident(std::process::id()));
    }
    println!("resident at first and after each 250 cycles: {megabytes:.1?} MB");
    assert!(holdings(&gpu) == held && held.0 == 0);
    assert!(megabytes.iter().all(|it| *it < megabytes[0] + SLACK));
    Ok(())
}

#[test]
#[ignore = "long"]
fn ten_thousand_frames_have_flat_memory() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = passflow("run --frames 99999 --every 5 --checkpoint-every 100");
    command.args(EVERY_FORMAT.split(' ')).arg(FIXTURE_SCENE).arg("--out").arg(folder.path());
    let mut child = start_until(&mut command, || true);
    let mut resident_at = |frame: usize| {
        while !folder.path().join(format!("frames/frame_{frame:05}.png")).exists() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(100));
        }
        resident(child.id())
    };
    let megabytes = [1000, 4000, 7000, 10_000].map(&mut resident_at);
    child.kill().and_then(|()| child.wait()).unwrap();
    println!("resident after 1,000, 4,000, 7,000 and 10,000 frames: {megabytes:.1?} MB");
    assert!(megabytes.iter().all(|it| *it < megabytes[0] + SLACK));
}
