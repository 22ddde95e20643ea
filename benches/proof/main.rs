//! Checks and times passflow on the device at hand, from the archive that `scripts/pack` makes.
//!
//! Each check and each workload has a process of its own, so that a lost device or a lack of memory
//! costs only that one. The results are written again after each.

mod process;
mod table;

use std::error::Error;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::Parser;
use serde_json::{Value, json};

use self::process::Programs;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The modules of the library's tests that compare operators and solvers with references.
const CHECKED: [&str; 23] = [
    "ops",
    "glsl",
    "lists",
    "linear",
    "constraints",
    "soft_body",
    "materials",
    "cutting",
    "contact",
    "solids",
    "shell_body",
    "cloth",
    "fabric",
    "cloth_contact",
    "collision",
    "flip",
    "flip_phases",
    "sph",
    "surfacing",
    "rigid",
    "stacks",
    "joints",
    "coupling",
];
const WORKLOADS: [&str; 14] = [
    "chain",
    "wait",
    "stencil",
    "newton_body",
    "fem_cloth",
    "flip",
    "rigid",
    "robots",
    "xpbd_cloth",
    "transfers",
    "projective_body",
    "pcisph",
    "mpm",
    "shell_body",
];
const SCENES: [&str; 3] = ["jelly", "flag", "dam_break"];

/// The share of the time that the checks may take, and that one workload may.
const CHECKS_SHARE: f64 = 0.4;
const WORKLOAD_SHARE: f64 = 0.15;
/// Most of a check's time goes into compiling its kernels, on one core.
const MOST_CHECKS_AT_ONCE: usize = 8;

#[derive(Parser)]
#[command(name = "prove", about = "Checks and times passflow on this machine's GPU")]
struct Arguments {
    /// The folder for proof.json and proof.txt
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// The time that it may take
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    minutes: u16,
    /// The folder of the programs
    #[arg(long, hide = true)]
    programs: PathBuf,
    /// The dynamic loader to start them with
    #[arg(long, hide = true)]
    loader: Option<PathBuf>,
}

struct Proof {
    programs: Programs,
    out: PathBuf,
    start: Instant,
    allowed: Duration,
    results: Mutex<Value>,
}

impl Proof {
    fn change(&self, change: impl FnOnce(&mut Value)) -> Result<()> {
        let mut results = self.results.lock().map_err(|_| "a check's thread has failed")?;
        change(&mut results);
        results["seconds"] = self.start.elapsed().as_secs().into();
        for (name, text) in
            [("proof.json", format!("{results:#}\n")), ("proof.txt", table::of(&results))]
        {
            let file = tempfile::NamedTempFile::new_in(&self.out)?;
            std::fs::write(&file, text)?;
            file.persist(self.out.join(name))?;
        }
        Ok(())
    }

    fn add(&self, list: &str, entry: Value) -> Result<()> {
        eprintln!(
            "{:4} s  {}: {}",
            self.start.elapsed().as_secs(),
            table::text(&entry["name"]),
            table::text(&entry["result"])
        );
        self.change(|results| {
            results[list].as_array_mut().into_iter().for_each(|it| it.push(entry.clone()))
        })
    }

    fn workload_deadline(&self) -> Instant {
        (Instant::now() + self.allowed.mul_f64(WORKLOAD_SHARE)).min(self.start + self.allowed)
    }

    fn check(&self) -> Result<()> {
        let deadline = Instant::now() + self.allowed.mul_f64(CHECKS_SHARE);
        let listed = self.programs.run("checks", &["--list"], deadline)?.output;
        let names = Vec::from_iter(listed.lines().filter_map(|line| line.strip_suffix(": test")));
        // One of each module in turn, so that all have some if time runs out.
        let of_module = |module| {
            names.iter().filter(move |name| name.split("::").next() == Some(module)).enumerate()
        };
        let mut chosen = Vec::from_iter(CHECKED.into_iter().flat_map(of_module));
        chosen.sort_by_key(|&(turn, _)| turn);
        let waiting = Mutex::new(chosen.into_iter());
        let work = || -> Result<()> {
            while let Some((_, name)) = waiting.lock().ok().and_then(|mut it| it.next()) {
                let ended =
                    self.programs.run("checks", &["--exact", name, "--nocapture"], deadline)?;
                self.add("checks", ended.entry(name))?;
            }
            Ok(())
        };
        let threads = std::thread::available_parallelism()?.get().min(MOST_CHECKS_AT_ONCE);
        std::thread::scope(|scope| {
            let workers = Vec::from_iter((0..threads).map(|_| scope.spawn(work)));
            workers
                .into_iter()
                .try_for_each(|it| it.join().map_err(|_| "a check's thread has failed")?)
        })
    }

    /// Returns whether it was measured.
    fn bench(&self, name: &str, size: &str) -> Result<bool> {
        let arguments = ["bench", "--json", "--only", name, "--size", size];
        let ended = self.programs.run("passflow", &arguments, self.workload_deadline())?;
        let (mut entry, report) =
            (ended.entry(name), serde_json::from_str(&ended.output).unwrap_or(Value::Null));
        (entry["size"], entry["measured"]) = (size.into(), report["workloads"][1].clone());
        self.change(|results| {
            for key in [
                "version",
                "device",
                "driver",
                "software",
                "copy_bytes_per_second",
                "barrier_us",
                "wait_us",
            ] {
                if results[key].is_null() {
                    results[key] = report[key].clone();
                }
            }
        })?;
        self.add("workloads", entry).map(|()| !report.is_null())
    }

    fn play(&self, scene: &str) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let arguments =
            ["run", scene, "--format", "none", "--out", &folder.path().to_string_lossy()];
        let mut entry =
            self.programs.run("passflow", &arguments, self.workload_deadline())?.entry(scene);
        let table = csv::Reader::from_path(folder.path().join("metrics.csv")).into_iter();
        let rows: Vec<Value> = table
            .flat_map(|it| it.into_deserialize::<serde_json::Map<_, _>>())
            .flatten()
            .map(Value::from)
            .skip(1)
            .collect();
        entry["frames"] = rows.len().into();
        for column in ["step_ms", "barriers", "waits"] {
            let mut values = Vec::from_iter(rows.iter().filter_map(|row| row[column].as_f64()));
            values.sort_by(f64::total_cmp);
            entry[column] = values.get(values.len() / 2).copied().into();
        }
        self.add("scenes", entry)
    }
}

fn main() -> Result<()> {
    let Arguments { out, minutes, programs, loader } = Arguments::parse();
    std::fs::create_dir_all(&out)?;
    let proof = Proof {
        programs: Programs { folder: programs, loader },
        out,
        start: Instant::now(),
        allowed: Duration::from_secs(60 * u64::from(minutes)),
        results: Mutex::new(
            json!({ "finished": false, "checks": [], "scenes": [], "workloads": [] }),
        ),
    };
    WORKLOADS[..2].iter().try_for_each(|name| proof.bench(name, "standard").map(drop))?;
    proof.check()?;
    SCENES.iter().try_for_each(|scene| proof.play(scene))?;
    WORKLOADS[2..].iter().try_for_each(|name| proof.bench(name, "standard").map(drop))?;
    for name in &WORKLOADS[2..] {
        if !proof.bench(name, "huge")? {
            proof.bench(name, "large")?;
        }
    }
    proof.change(|results| results["finished"] = true.into())?;
    let results = proof.results.into_inner()?;
    print!("{}", table::of(&results));
    let mut entries =
        ["checks", "scenes", "workloads"].into_iter().flat_map(|it| table::list(&results[it]));
    std::process::exit(if entries.any(|it| it["result"] == process::FAILED) { 3 } else { 0 })
}
