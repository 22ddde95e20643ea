//! A scene on the device: all its objects in one program.

use std::ops::Range;
use std::time::{Duration, Instant};

use glam::Vec3;
use passflow_core::{Error, ErrorKind, Result, suggest};
use passflow_graph::{CompileOptions, Frame, Graph};
use passflow_vk::{Gpu, Program};

use crate::Scene;
use crate::cast::Cast;
use crate::objects::{Object, Probe, Snapshot};

/// A [`Scene`] on the device, ready to step.
pub struct World {
    objects: Vec<(String, Box<dyn Object>)>,
    graph: Graph,
    program: Program,
    metrics: Metrics,
    notes: Vec<String>,
    fps: f64,
    frame: usize,
    pub(crate) step_time: Duration,
    pub(crate) dispatches: u64,
}

impl World {
    /// Loads the scene's meshes, builds its solvers and compiles its frame.
    ///
    /// # Errors
    /// If a mesh cannot be read, a setting does not suit its mesh, or the scene is too large for
    /// the device.
    pub fn new(gpu: &mut Gpu, scene: &Scene) -> Result<Self> {
        Self::with_options(gpu, scene, CompileOptions::default())
    }

    /// As [`new`](Self::new), for a world that is profiled or checked.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_options(gpu: &mut Gpu, scene: &Scene, options: CompileOptions) -> Result<Self> {
        let Cast { objects, notes } = Cast::new(gpu, scene)?;
        let (mut graph, mut at_start) = (Graph::new(), Graph::new());
        let (mut metrics, mut first_probes) = (Metrics::default(), Vec::new());
        for (name, object) in &objects {
            let (step, measure) = graph.scope(name, |g| (object.step(g), object.measure(g)));
            let columns = metrics.add(name, measure);
            metrics.add(name, step);
            first_probes.push((at_start.scope(name, |g| object.measure(g)), columns));
        }
        let program = gpu.compile_with(&graph, options)?;
        let mut first_program = gpu.compile(&at_start)?;
        read_probes(&first_probes, &gpu.run(&mut first_program)?, &mut metrics.values)?;
        let (fps, step_time) = (scene.keys.fps, Duration::ZERO);
        Ok(Self {
            objects,
            graph,
            program,
            metrics,
            notes,
            fps,
            frame: 0,
            step_time,
            dispatches: 0,
        })
    }

    /// Simulates one frame.
    ///
    /// # Errors
    /// With [`ErrorKind::Simulation`], naming the object and the frame, if its state is no longer
    /// finite. Otherwise as for [`Gpu::run`].
    pub fn step(&mut self, gpu: &mut Gpu) -> Result<()> {
        let start = Instant::now();
        let next = self.frame + 1;
        let (from, to) = (self.time_of(self.frame) as f32, self.time_of(next) as f32);
        self.objects.iter().try_for_each(|(_, object)| object.prepare(gpu, from, to))?;
        let frame = gpu.run(&mut self.program).map_err(|e| e.at(format_args!("frame {next}")))?;
        read_probes(&self.metrics.probes, &frame, &mut self.metrics.values)?;
        (self.step_time, self.dispatches) = (start.elapsed(), frame.issued().dispatches);
        if let Some(column) = self.metrics.values.iter().position(|value| !value.is_finite()) {
            let (object, _) = self.metrics.names[column].rsplit_once('.').unwrap_or_default();
            let message = format!("the state of `{object}` is not finite in frame {next}");
            let help = "check its units and speeds, or give it more `substeps`";
            return Err(Error::new(ErrorKind::Simulation, message).help(help));
        }
        self.frame = next;
        Ok(())
    }

    /// Takes up any change to the scene's GLSL files, keeping the state. Returns whether there was one.
    ///
    /// # Errors
    /// As for [`Gpu::reload`]: the old code stays, and the world can go on.
    pub fn reload(&mut self, gpu: &mut Gpu) -> Result<bool> {
        gpu.reload(&self.graph, &mut self.program)
    }

    /// The number of frames simulated.
    pub fn frame(&self) -> usize {
        self.frame
    }

    /// The time simulated, in s.
    pub fn time(&self) -> f64 {
        self.time_of(self.frame)
    }

    /// The objects' names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.objects.iter().map(|(name, _)| name.as_str())
    }

    /// Each `NAME.QUANTITY`, as in `metrics.csv`, with its value after the last frame.
    pub fn metrics(&self) -> impl Iterator<Item = (&str, f64)> {
        self.metrics.names.iter().map(String::as_str).zip(self.metrics.values.iter().copied())
    }

    /// The position of each point of the object `name`, in m.
    ///
    /// # Errors
    /// If there is no such object, or the device was lost.
    pub fn positions(&self, gpu: &mut Gpu, name: &str) -> Result<Vec<Vec3>> {
        Ok(self.snapshot(gpu, name)?.points)
    }

    /// What the scene's author should know, such as the repairs made to its meshes.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The program that [`step`](Self::step) runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = &dyn Object> {
        self.objects.iter().map(|(_, object)| &**object)
    }

    pub(crate) fn snapshot(&self, gpu: &mut Gpu, name: &str) -> Result<Snapshot<'_>> {
        let Some((_, object)) = self.objects.iter().find(|(known, _)| known == name) else {
            let error = Error::input(format!("the scene has no object `{name}`"));
            return Err(error.help(suggest(name, self.names())));
        };
        object.snapshot(gpu, self.time_of(self.frame.saturating_sub(1)) as f32, self.time() as f32)
    }

    fn time_of(&self, frame: usize) -> f64 {
        frame as f64 / self.fps
    }
}

#[derive(Default)]
struct Metrics {
    names: Vec<String>,
    values: Vec<f64>,
    probes: Vec<(Probe, Range<usize>)>,
}

impl Metrics {
    /// Adds a probe's quantities, and returns their columns.
    fn add(&mut self, object: &str, probe: Probe) -> Range<usize> {
        let first = self.names.len();
        self.names.extend(probe.quantities.iter().map(|quantity| format!("{object}.{quantity}")));
        self.values.resize(self.names.len(), 0.0);
        self.probes.push((probe, first..self.names.len()));
        first..self.names.len()
    }
}

fn read_probes(probes: &[(Probe, Range<usize>)], frame: &Frame, values: &mut [f64]) -> Result<()> {
    probes.iter().try_for_each(|(probe, columns)| (probe.read)(frame, &mut values[columns.clone()]))
}
