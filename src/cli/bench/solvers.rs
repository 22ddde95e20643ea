//! Workloads that are scenes: one for each solver.

use crate::glam::Vec3;
use crate::scene::{Scene, World};
use crate::{Gpu, Program, Result, bytemuck};

use super::Size;
use super::workload::{Check, MainKernel, Work, Workload};

const GRAVITY: f32 = 9.81;
const FLOOR: &str = "[collider.floor]\nshape = { plane = [0, 1, 0] }\n";
const CYCLE: MainKernel = MainKernel::Whole("level 0/postsmooth/schwarz");

pub fn all(size: Size) -> Vec<Workload> {
    let cells = size.pick([[3, 8, 3], [16, 40, 16], [35, 90, 36], [36, 90, 36]]);
    let transfers = &[MainKernel::Whole("p2g/scatter"), MainKernel::Whole("g2p")];
    vec![
        column(
            "newton_body",
            "newton",
            cells,
            &[MainKernel::Whole("cg/multiply"), CYCLE, MainKernel::Whole("linearise")],
        ),
        column("projective_body", "projective", cells, &[CYCLE, MainKernel::Whole("project")]),
        sheet(size.pick([16, 128, 128, 500])),
        shell(size.pick([6, 24, 48, 96])),
        dam_break("flip", size.pick([0.05, 0.0125, 0.008, 0.002_12]), transfers),
        dam_break("pcisph", size.pick([0.05, 0.025, 0.016, 0.004_57]), &[]),
        sand(size.pick([0.025, 0.01, 0.005, 0.003])),
        boxes(size.pick([2, 16, 32, 100])),
        arches(size.pick([4, 256, 4096, 16_384])),
    ]
}

/// A column of 1 m hangs by its top, and is stiff enough to settle in three frames.
fn column(
    name: &'static str,
    method: &str,
    [x, y, z]: [usize; 3],
    kernels: &'static [MainKernel],
) -> Workload {
    const YOUNG_MODULUS: f32 = 1e7;
    let sides = [x, y, z].map(|cells| cells as f32 / y as f32);
    let text = format!(
        "fps = 30\n[soft_body.it]\nmethod = '{method}'\nshape = {{ box = {sides:?} }}\nresolution = {}\n\
         young_modulus = {YOUNG_MODULUS:?}\npoisson_ratio = 0.3\npins = [{{ min = [-1, 0.4999, -1], max = [1, 1, 1] }}]",
        y + 1
    );
    let about = format!("a hanging column of {} tets, at 30 frames a second", 6 * x * y * z);
    scene(name, about, text, 3, kernels, |run| {
        let sag = 1000.0 * GRAVITY / (2.0 * YOUNG_MODULUS);
        Check::ratio("the sag over a bar's", lowest(run.start) - lowest(run.end), sag, 0.08)
    })
}

/// A sheet starts level, held by two corners.
fn sheet(side: usize) -> Workload {
    const FRAMES: usize = 8;
    let text = format!(
        "[cloth.it]\nshape = {{ sheet = [1, 1] }}\nresolution = {side}\narea_density = 0.2\n\
         self_collision = false\npins = [{{ vertices = [0, {}] }}]",
        side - 1
    );
    scene(
        "fem_cloth",
        format!("a sheet of {side}×{side} swings from two corners"),
        text,
        FRAMES,
        &[MainKernel::Whole("cg/multiply")],
        |run| {
            // One implicit step a frame falls an eighth further.
            Check::ratio(
                "the far edge's drop over a free fall",
                -lowest(run.end),
                free_fall(FRAMES),
                0.15,
            )
        },
    )
}

fn shell(resolution: usize) -> Workload {
    const FRAMES: usize = 6;
    let text = format!(
        "[shell_body.it]\nshape = {{ sphere = 0.5 }}\nresolution = {resolution}\nsubsteps = 20"
    );
    scene(
        "shell_body",
        format!("a ball of shells at resolution {resolution} falls"),
        text,
        FRAMES,
        &[],
        |run| {
            Check::ratio(
                "its drop over a free fall",
                lowest(run.start) - lowest(run.end),
                free_fall(FRAMES),
                0.02,
            )
        },
    )
}

fn dam_break(method: &'static str, spacing: f32, kernels: &'static [MainKernel]) -> Workload {
    let text = format!(
        "[liquid.it]\nmethod = '{method}'\ndomain = {{ min = [0, 0, 0], max = [1, 0.6, 0.6] }}\n\
         fill = [{{ min = [0, 0, 0], max = [0.4, 0.4, 0.6] }}]\nparticle_spacing = {spacing}"
    );
    let about = format!("a dam break of {:.0} particles", 0.096 / spacing.powi(3));
    scene(method, about, text, 6, kernels, |run| {
        // Potential flow gives the centre of a square column half of g at first.
        let share = centres_drop(&run, 6);
        Check { name: "its centre's drop over a free fall", value: share, allowed: 0.35..=0.55 }
    })
}

/// All sizes take substeps of the same share of the longest stable one.
fn sand(spacing: f32) -> Workload {
    let text = format!(
        "[mpm.it]\ndomain = {{ min = [0, 0, 0], max = [0.8, 0.5, 0.8] }}\nfill = [{{ min = [0.2, 0, 0.2], max = [0.6, 0.4, 0.6] }}]\n\
         particle_spacing = {spacing}\nsubsteps = {:.0}",
        0.8 / spacing
    );
    let about =
        format!("a block of {:.0} particles of sand slumps", (0.4 / spacing).round().powi(3));
    scene(
        "mpm",
        about,
        text,
        6,
        &[MainKernel::Whole("p2g/scatter"), MainKernel::Whole("advect")],
        |run| {
            // Friction bears part of its weight.
            Check {
                name: "its centre's drop over a free fall",
                value: centres_drop(&run, 6),
                allowed: 0.4..=0.65,
            }
        },
    )
}

/// Over a free fall's, in so many `frames`.
fn centres_drop(run: &Run, frames: usize) -> f64 {
    let height = |points: &[Vec3]| {
        points.iter().map(|it| f64::from(it.y)).sum::<f64>() / points.len() as f64
    };
    (height(run.start) - height(run.end)) / f64::from(free_fall(frames))
}

fn boxes(side: usize) -> Workload {
    let text = format!(
        "{FLOOR}[rigid.it]\nshape = {{ box = [1, 1, 1] }}\ngrid = [{side}, 10, {side}]\nsleep = false"
    );
    scene("rigid", format!("{} boxes stand ten high", 10 * side * side), text, 10, &[], stands)
}

/// Only its motors hold each up.
fn arches(copies: usize) -> Workload {
    let place =
        |at: u8| [at.clamp(3, 8) - 3, at.min(11 - at).min(3), 0].map(|it| 0.1 * f32::from(it));
    let places = Vec::from_iter((0..12).map(place));
    let mut text = format!(
        "copies = {copies}\n[collider.floor]\nshape.plane = [0, 1, 0]\nposition = [0, -0.04, 0]\n\
        [rigid.it]\nshape.box = [0.08, 0.08, 0.08]\npositions = {places:?}\nsleep = false\n"
    );
    for at in 1..12 {
        let bodies = [at - 1, at].map(|it| format!("it[{it}]"));
        text += &format!("[joint.{at}]\nbodies = {bodies:?}\naxis = [0, 0, 1]\nmotor.target = 0\n");
    }
    scene("robots", format!("{copies} copies of an arch of 12 links stand"), text, 10, &[], stands)
}

fn stands(run: Run) -> Check {
    let moved = run.start.iter().zip(run.end).map(|(start, end)| start.distance(*end));
    Check {
        name: "the most that a corner moves, in m",
        value: moved.fold(0.0, f32::max).into(),
        allowed: 0.0..=1e-3,
    }
}

fn lowest(points: &[Vec3]) -> f32 {
    points.iter().map(|it| it.y).fold(f32::INFINITY, f32::min)
}

/// In m, at 60 frames a second.
fn free_fall(frames: usize) -> f32 {
    GRAVITY * (frames as f32 / 60.0).powi(2) / 2.0
}

/// Where the points of the object `it` were.
struct Run<'a> {
    start: &'a [Vec3],
    end: &'a [Vec3],
}

struct Played {
    world: World,
    scene: Scene,
    check: fn(Run) -> Check,
}

fn scene(
    name: &'static str,
    about: String,
    text: String,
    frames: usize,
    kernels: &'static [MainKernel],
    check: fn(Run) -> Check,
) -> Workload {
    let build = move |gpu: &mut Gpu, options| -> Result<Box<dyn Work>> {
        let scene = Scene::parse(&text, &[])?;
        Ok(Box::new(Played { world: World::with_options(gpu, &scene, options)?, scene, check }))
    };
    Workload { name, about, frames, kernels, build: Box::new(build) }
}

impl Work for Played {
    fn step(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.world.step(gpu)
    }

    fn program(&self) -> &Program {
        self.world.program()
    }

    fn state(&self, gpu: &mut Gpu) -> Result<Vec<u8>> {
        Ok(bytemuck::cast_slice(&self.world.positions(gpu, "it")?).into())
    }

    fn checks(&self, gpu: &mut Gpu) -> Result<Vec<Check>> {
        let start = World::new(gpu, &self.scene)?.positions(gpu, "it")?;
        Ok(vec![(self.check)(Run { start: &start, end: &self.world.positions(gpu, "it")? })])
    }
}
