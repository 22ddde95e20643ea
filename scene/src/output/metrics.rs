//! `metrics.csv`: a row for each frame.

use std::path::Path;

use passflow_core::Result;

use super::files::{Growing, unwritable};
use crate::World;

pub(super) const FILE: &str = "metrics.csv";

pub(super) fn create(folder: &Path, world: &World) -> Result<Growing> {
    // A spreadsheet would take such a name for a formula.
    let as_text = |name: &str| {
        format!(
            "{}{name}",
            if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" }
        )
    };
    let fixed = ["frame", "time", "step_ms", "dispatches"];
    let names = fixed.into_iter().chain(world.metrics().map(|(name, _)| name)).map(as_text);
    let (path, mut header) = (folder.join(FILE), Vec::new());
    csv::Writer::from_writer(&mut header)
        .write_record(names)
        .map_err(|cause| unwritable(&path, cause))?;
    Growing::create(path, &header, b"")
}

pub(super) fn row(world: &World) -> String {
    let step_ms = world.step_time.as_secs_f64() * 1e3;
    // The device measures in f32, so more digits would be noise.
    let values: String = world.metrics().map(|(_, value)| format!(",{}", value as f32)).collect();
    format!("{},{},{step_ms:.3},{}{values}\n", world.frame(), world.time(), world.dispatches)
}
