//! What a window tells a viewer, and what it hears back.

use std::time::Duration;

use glam::Vec2;
use passflow_core::Error;

use super::Tool;

/// Something that a person did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// The pointer is here, in shares of the window's sides from its top left.
    Point(Vec2),
    /// A button went down.
    Press(Tool),
    /// It came up.
    Release,
    /// The wheel turned toward the scene, by this many notches.
    Zoom(f32),
    /// The window has this size, in pixels.
    Resize([u32; 2]),
    /// Simulate one frame.
    Step,
    /// Start again.
    Reset,
    /// Go back to the scene's own camera.
    ResetCamera,
    /// Stop or start timing the passes.
    ToggleTiming,
}

/// Red, green, blue and alpha bytes, by rows from the top.
pub struct Picture {
    /// Its width and height.
    pub size: [u32; 2],
    /// Four for each pixel.
    pub bytes: Vec<u8>,
}

/// How things stand after a turn.
#[derive(Clone, Default)]
pub struct Status {
    /// The number of frames simulated.
    pub frame: usize,
    /// The time that a frame simulates.
    pub frame_time: Duration,
    /// The wall time of the last frame.
    pub step_time: Duration,
    /// The wall time of the last picture.
    pub draw_time: Duration,
    /// What the device holds.
    pub memory_bytes: u64,
    /// The paths of the costliest passes, each with its time in ms a frame.
    pub passes: Vec<(String, f64)>,
    /// The object that is being dragged.
    pub held: Option<String>,
    /// Why the simulation cannot go on until it is reset or reloaded.
    pub failure: Option<Error>,
    /// Why the files as they were last saved are not what is running.
    pub mistake: Option<Error>,
}

/// What came of a turn.
pub struct Report {
    /// None if the last one still holds.
    pub picture: Option<Picture>,
    /// How things stand.
    pub status: Status,
    /// Lines for standard error.
    pub messages: Vec<String>,
}
