//! All of `passflow view` but its window. It works in turns, on a world's thread.

mod pointer;
mod report;
mod showing;
mod source;
mod watch;

use std::time::{Duration, Instant};

use glam::UVec2;
use passflow_core::{Error, ErrorKind, Result};
use passflow_graph::Timing;
use passflow_vk::Gpu;
pub use pointer::Tool;
pub use report::{Input, Picture, Report, Status};
pub use source::SceneSource;

use self::pointer::Pointer;
use self::showing::Showing;
use crate::picture::{Camera, fitted};
use crate::{Scene, World};

/// How often files are looked at, given a turn to do it in.
pub const WATCH_INTERVAL: Duration = Duration::from_millis(150);
/// Frames slower than this wait while the camera moves, so that it moves smoothly.
const SLOW_FRAME: Duration = Duration::from_millis(100);

/// Applies a person's input to a world, keeps it up with its files, and draws it.
pub struct Viewer {
    source: SceneSource,
    showing: Showing,
    camera: Camera,
    pointer: Pointer,
    window: [u32; 2],
    watched_at: Instant,
    /// The camera of the last picture, while that shows the world as it is.
    drawn_from: Option<Camera>,
    draw_time: Duration,
    failure: Option<Error>,
    /// Why the scene could not be reloaded, and why anything else could not be done.
    scene_error: Option<Error>,
    other_error: Option<Error>,
    messages: Vec<String>,
}

impl Viewer {
    /// A viewer of `scene`, which came from `source`, and the world that its turns need.
    ///
    /// # Errors
    /// As for [`World::new`].
    pub fn new(gpu: &mut Gpu, mut source: SceneSource, scene: Scene) -> Result<(Self, World)> {
        let window = scene.keys.camera.size;
        let (showing, world) = Showing::new(gpu, scene, window, Some(Timing::Passes))?;
        source.watch_files_of(&world);
        let viewer = Self {
            source,
            camera: showing.camera,
            showing,
            pointer: Pointer::default(),
            window,
            watched_at: Instant::now(),
            drawn_from: None,
            draw_time: Duration::ZERO,
            failure: None,
            scene_error: None,
            other_error: None,
            messages: remarks(&world).collect(),
        };
        Ok((viewer, world))
    }

    /// The window's width and height, which start as the scene's `[camera]` has them.
    pub fn window(&self) -> [u32; 2] {
        self.window
    }

    /// Takes up saved files and the `inputs`, simulates a frame if one `is_due`, and draws.
    ///
    /// # Errors
    /// If the device was lost. Any other error is in the report.
    pub fn turn(
        &mut self,
        gpu: &mut Gpu,
        world: &mut World,
        inputs: &[Input],
        is_due: bool,
    ) -> Result<Report> {
        if self.watched_at.elapsed() >= WATCH_INTERVAL {
            self.take_up_files(gpu, world)?;
            self.watched_at = Instant::now();
        }
        let camera = self.camera;
        for &input in inputs {
            let applied = self.apply(gpu, world, input);
            self.bear(applied)?;
        }
        if is_due && (self.camera == camera || world.step_time < SLOW_FRAME) {
            self.step(gpu, world)?;
        }
        let drawn = self.draw(gpu, world);
        let picture = self.bear(drawn)?.flatten();
        let status = Status {
            frame: world.frame(),
            frame_time: Duration::from_secs_f64(1.0 / self.showing.scene.keys.fps),
            step_time: world.step_time,
            draw_time: self.draw_time,
            memory_bytes: gpu.memory_bytes(),
            passes: self.showing.passes.clone(),
            held: self.pointer.held().map(String::from),
            failure: self.failure.clone(),
            mistake: self.scene_error.clone().or(self.other_error.clone()),
        };
        Ok(Report { picture, status, messages: std::mem::take(&mut self.messages) })
    }

    fn apply(&mut self, gpu: &mut Gpu, world: &mut World, input: Input) -> Result<()> {
        let sight @ (_, size) = (self.camera, fitted(self.window));
        match input {
            Input::Point(at) => {
                self.camera =
                    self.pointer.move_to(world, at * UVec2::from(size).as_vec2(), sight)?;
            }
            Input::Press(tool) => self.pointer.press(gpu, world, tool, sight)?,
            Input::Release => self.pointer.release(world),
            Input::Zoom(notches) => self.camera = self.camera.zoomed(notches),
            Input::Resize(window) => self.window = window,
            Input::Step => self.step(gpu, world)?,
            Input::Reset => self.restart(gpu, world, self.showing.scene.clone())?,
            Input::ResetCamera => self.camera = self.showing.camera,
            Input::ToggleTiming => {
                let before = world.assembly.options;
                world.assembly.options.profile = before.profile.xor(Some(Timing::Passes));
                world.compile(gpu).inspect_err(|_| world.assembly.options = before)?;
                self.showing.passes.clear();
            }
        }
        Ok(())
    }

    fn step(&mut self, gpu: &mut Gpu, world: &mut World) -> Result<()> {
        if self.failure.is_some() {
            return Ok(());
        }
        match world.step(gpu) {
            Ok(()) => self.drawn_from = None,
            Err(error) => self.failure = Some(self.announce(error)?),
        }
        self.showing.time_passes(world);
        Ok(())
    }

    fn draw(&mut self, gpu: &mut Gpu, world: &World) -> Result<Option<Picture>> {
        let (start, size) = (Instant::now(), fitted(self.window));
        let is_resized = self.showing.portrait.size() != size;
        if self.drawn_from.replace(self.camera) == Some(self.camera) && !is_resized {
            return Ok(None);
        }
        if is_resized {
            self.showing.portrait.resize(gpu, world, size)?;
        }
        let picture = self.showing.draw(gpu, world, self.camera)?;
        self.draw_time = start.elapsed();
        Ok(Some(picture))
    }

    fn take_up_files(&mut self, gpu: &mut Gpu, world: &mut World) -> Result<()> {
        if self.source.is_stale(self.scene_error.is_some() || self.failure.is_some()) {
            let reloaded = self.source.load().and_then(|scene| self.restart(gpu, world, scene));
            self.scene_error = reloaded.err().map(|error| self.announce(error)).transpose()?;
            if self.scene_error.is_none() {
                self.source.watch_files_of(world);
                self.messages.push("note: reloaded the scene".into());
                self.messages.extend(remarks(world));
            }
        }
        let reloaded = world.reload(gpu);
        if self.bear(reloaded)? == Some(true) {
            self.other_error = None;
            if self.scene_error.is_none() {
                self.source.catch_up_on_kernels();
            }
            self.messages.push(format!("note: reloaded a kernel after frame {}", world.frame()));
            if self.failure.is_some() {
                let restarted = self.apply(gpu, world, Input::Reset);
                self.bear(restarted)?;
            }
        }
        Ok(())
    }

    /// The old world goes on if the new one cannot be made.
    fn restart(&mut self, gpu: &mut Gpu, world: &mut World, scene: Scene) -> Result<()> {
        let (showing, fresh) =
            Showing::new(gpu, scene, self.window, world.assembly.options.profile)?;
        // A person's own view outlasts any edit but one of the camera.
        if self.camera == self.showing.camera
            || showing.scene.keys.camera.viewpoint() != self.showing.scene.keys.camera.viewpoint()
        {
            self.camera = showing.camera;
        }
        (*world, self.showing) = (fresh, showing);
        self.pointer.release(world);
        (self.drawn_from, self.failure, self.other_error) = (None, None, None);
        Ok(())
    }

    /// Keeps an error to show, and goes on.
    fn bear<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        result.map(Some).or_else(|error| {
            self.other_error = Some(self.announce(error)?);
            Ok(None)
        })
    }

    /// Adds an error to the messages, unless nothing can go on after it.
    fn announce(&mut self, error: Error) -> Result<Error> {
        if matches!(error.kind(), ErrorKind::Device | ErrorKind::Validation) {
            return Err(error);
        }
        self.messages.push(format!("error: {error}"));
        Ok(error)
    }
}

fn remarks(world: &World) -> impl Iterator<Item = String> {
    let notes = world.notes().iter().map(|note| format!("note: {note}"));
    notes.chain(world.warnings().iter().map(|warning| format!("warning: {warning}")))
}
