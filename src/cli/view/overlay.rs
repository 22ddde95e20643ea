//! The text over the picture: figures at the top, and help or an error at the bottom.

use std::time::Duration;

use passflow_scene::live::viewer::Status;

use super::canvas::Canvas;
use super::controls::HELP;
use super::playback::Playback;

/// A turn that has taken this long is counted on the screen.
pub const LONG_TURN: Duration = Duration::from_secs(1);

const PLAIN: u32 = 0x08_0c_14;
const ALARM: u32 = 0x78_00_00;
/// A pass's path keeps this many of its last characters.
const PATH_COLUMNS: usize = 44;

/// An error shows even when the rest `is_hidden`.
pub fn draw(canvas: &mut Canvas, playback: &Playback, is_hidden: bool) {
    let [columns, rows] = canvas.grid();
    if !is_hidden {
        canvas.panel(0, &figures(playback), PLAIN);
    }
    let (mut lines, tint) = match trouble(&playback.status) {
        Some(text) => (wrap(&text, columns.saturating_sub(2).max(1)), ALARM),
        None if is_hidden => return,
        None => (HELP.map(String::from).into(), PLAIN),
    };
    lines.truncate(rows.div_ceil(2));
    canvas.panel(rows - lines.len(), &lines, tint);
}

fn figures(playback: &Playback) -> Vec<String> {
    let status = &playback.status;
    let time = status.frame as f64 * status.frame_time.as_secs_f64();
    let pace = match playback.frame_rate() {
        _ if !playback.is_running() => "paused".into(),
        Some(rate) => format!("{rate:.1} frames/s"),
        None => "running".into(),
    };
    let [step, draw] = [status.step_time, status.draw_time].map(|it| it.as_secs_f64() * 1e3);
    let memory = status.memory_bytes as f64 / 1e6;
    let mut lines = vec![
        format!("frame {} | {time:.2} s | {pace}", status.frame),
        format!("step {step:.1} ms | picture {draw:.1} ms | {memory:.3} MB"),
    ];
    let passes = status.passes.iter();
    lines.extend(passes.map(|(path, ms)| format!("{ms:6.2} ms {}", end_of(path))));
    lines.extend(status.held.iter().map(|name| format!("holding {name}")));
    let busy = playback.busy_for().filter(|&taken| taken >= LONG_TURN);
    lines.extend(busy.map(|taken| format!("working for {} s", taken.as_secs())));
    lines
}

fn trouble(status: &Status) -> Option<String> {
    let mistake = status.mistake.iter().map(|it| format!("Going on as before. {it}"));
    let failure = status.failure.iter().map(|it| format!("Failed; r starts again. {it}"));
    mistake.chain(failure).reduce(|first, second| format!("{first}\n{second}"))
}

fn end_of(path: &str) -> String {
    match path.chars().count().checked_sub(PATH_COLUMNS + 1) {
        Some(over) => format!("..{}", String::from_iter(path.chars().skip(over + 3))),
        None => path.into(),
    }
}

/// Breaks lines between words, and a word that is wider than all the `columns`.
fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines() {
        let mut rest: Vec<char> = line.replace('\t', "    ").chars().collect();
        while rest.len() > columns {
            let space = rest[..columns].iter().rposition(|&it| it == ' ');
            lines.push(rest.drain(..space.map_or(columns, |at| at + 1)).collect());
        }
        lines.push(rest.into_iter().collect());
    }
    lines
}
