//! `passflow run`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::scene::{Kinds, Scene, World};
use crate::{CompileOptions, Error, Gpu, Result, Timing};
use clap::{Args, ValueEnum};
use passflow_scene::output::{Format, Recorder, Request, RunEnding, holds_a_run};

use crate::cli::console::{Progress, say};
use crate::cli::findings::Findings;
use crate::cli::scene_args::SceneArgs;

const INTERRUPTED_STATUS: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// The folder to write to [default: out/SCENE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many frames to simulate [default: as the scene says]
    #[arg(long, value_name = "N")]
    frames: Option<u32>,
    /// Write each Nth frame, and always the first and the last [default: 1]
    #[arg(long, value_name = "N")]
    every: Option<NonZeroUsize>,
    /// The kinds of file to write frames as, separated by commas [default: vtu]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    format: Option<Vec<FormatArg>>,
    /// Time each pass, or each batch, and write profile.json and trace.json
    #[arg(long, value_name = "WHAT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "passes")]
    profile: Option<TimingArg>,
    /// Count intersections, look for faults, and name the first pass that writes a NaN or an infinity
    #[arg(long)]
    check: bool,
    /// Write a checkpoint at each Nth frame and at the last. An interrupt always writes one
    #[arg(long, value_name = "N")]
    checkpoint_every: Option<NonZeroUsize>,
    /// Go on with the run in the folder, from its last checkpoint
    #[arg(long)]
    resume: bool,
    /// Replace an earlier run in the folder
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatArg {
    /// For ParaView
    Vtu,
    /// A mesh for each frame, with its UVs
    Ply,
    /// The same, as text
    Obj,
    /// The whole scene in one file, for Blender and Houdini
    Usd,
    /// A picture of each frame
    Png,
    /// One animated picture
    Gif,
    /// Only metrics.csv and run.json
    None,
}

impl FormatArg {
    fn format(self) -> Option<Format> {
        match self {
            Self::Vtu => Some(Format::Vtu),
            Self::Ply => Some(Format::Ply),
            Self::Obj => Some(Format::Obj),
            Self::Usd => Some(Format::Usd),
            Self::Png => Some(Format::Png),
            Self::Gif => Some(Format::Gif),
            Self::None => None,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum TimingArg {
    Passes,
    Batches,
}

impl RunArgs {
    fn request(&self, scene: &Scene) -> Request {
        let formats = |list: &Vec<FormatArg>| list.iter().filter_map(|it| it.format()).collect();
        let mut request = scene.request();
        (request.formats, request.every) = (self.format.as_ref().map(formats), self.every);
        (request.checkpoint_every, request.force) = (self.checkpoint_every, self.force);
        request
    }

    fn compile_options(&self) -> CompileOptions {
        let options = CompileOptions::default().check(self.check);
        match self.profile {
            None => options,
            Some(TimingArg::Passes) => options.profile(Timing::Passes),
            Some(TimingArg::Batches) => options.profile(Timing::Batches),
        }
    }

    /// The other checks are worth having on a machine without the validation layer.
    fn open(&self) -> Result<Gpu> {
        if !self.check {
            return self.scene.open(Gpu::options());
        }
        self.scene.open(Gpu::options().validation(true)).or_else(|error| {
            let gpu = self.scene.open(Gpu::options().validation(false))?;
            say(format_args!("note: checking without validation: {error}"));
            Ok(gpu)
        })
    }
}

pub fn run(arguments: &RunArgs, kinds: &Kinds) -> Result<ExitCode> {
    let start = Instant::now();
    let scene =
        arguments.scene.load(kinds, arguments.frames.map(|n| format!("frames={n}")).as_deref())?;
    let folder =
        arguments.out.clone().unwrap_or_else(|| Path::new("out").join(arguments.scene.stem()));
    if holds_a_run(&folder) && !arguments.force && !arguments.resume {
        let error = Error::input("the folder holds an earlier run").at(folder.display());
        return Err(error.help(
            "go on with --resume, replace it with --force, or choose another folder with --out",
        ));
    }
    let mut gpu = arguments.open()?;
    let world = World::with_options(&mut gpu, &scene, arguments.compile_options())?;
    world.notes().iter().for_each(|note| say(format_args!("note: {note}")));

    watch_for_interrupts();
    let request = arguments.request(&scene);
    let (mut output, mut world) = match arguments.resume {
        true => Recorder::resume(&folder, &request, &mut gpu, world)?,
        false => (Recorder::create(&folder, &request, &mut gpu, &world)?, world),
    };
    world.warnings().iter().for_each(|warning| say(format_args!("warning: {warning}")));
    let first_frame = world.frame();
    if first_frame > 0 {
        say(format_args!("resuming after frame {first_frame}"));
    }
    let simulated = simulate(&mut gpu, &mut world, &mut output, scene.frames());
    let is_done = world.frame() == scene.frames();
    let ending = match &simulated {
        Ok(()) if is_done => RunEnding::Done,
        Ok(()) => RunEnding::Interrupted,
        Err(error) => RunEnding::Failed(error),
    };
    let recorded = output.end(&world, ending);
    simulated.and(recorded)?;
    world.program().profile().into_iter().for_each(say);

    let (frames, seconds) = (world.frame() - first_frame, start.elapsed().as_secs_f32());
    let verb = if is_done { "done" } else { "interrupted" };
    say(format_args!("{verb}: {frames} frames in {seconds:.1} s, written to {}", folder.display()));
    if is_done {
        return Ok(ExitCode::SUCCESS);
    }
    say(format_args!("note: add --resume to go on after frame {}", world.frame()));
    Ok(ExitCode::from(INTERRUPTED_STATUS))
}

fn simulate(gpu: &mut Gpu, world: &mut World, output: &mut Recorder, frames: usize) -> Result<()> {
    let mut progress = Progress::new(world.frame(), frames);
    let mut findings = Findings::default();
    output.replay_metrics(world, |frame, row| findings.watch(frame, row.iter().copied()));
    if world.frame() == 0 {
        findings.watch(0, world.metrics());
    }
    output.write(gpu, world)?;
    while world.frame() < frames && !INTERRUPTED.load(Ordering::Relaxed) {
        match world.reload(gpu) {
            Ok(false) => {}
            Ok(true) => progress.say(format_args!("note: reloaded after frame {}", world.frame())),
            Err(error) => progress.say(format_args!("warning: keeping the old kernel: {error}")),
        }
        let warned = world.warnings().len();
        let stepped = world.step(gpu);
        world.program().printed().iter().for_each(|it| progress.say(format_args!("{it}")));
        stepped?;
        world.warnings()[warned..]
            .iter()
            .for_each(|it| progress.say(format_args!("warning: {it}")));
        output.write(gpu, world)?;
        findings.watch(world.frame(), world.metrics());
        progress.advance();
    }
    drop(progress);
    findings.lines().for_each(say);
    output.write_last(gpu, world, world.frame() < frames)
}

/// The first signal lets the frame finish and be written, with a checkpoint. A second one does not wait.
fn watch_for_interrupts() {
    let watching = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
    });
    if let Err(cause) = watching {
        say(format_args!("note: an interrupt will end the run at once: {cause}"));
    }
}
