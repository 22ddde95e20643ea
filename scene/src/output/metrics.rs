//! `metrics.csv`: a row for each frame.

use std::fs::File;
use std::path::{Path, PathBuf};

use passflow_core::Result;

use super::files::unwritable;
use crate::World;

pub(super) const FILE: &str = "metrics.csv";

pub(super) struct MetricsFile {
    path: PathBuf,
    writer: csv::Writer<File>,
}

impl MetricsFile {
    pub fn create(folder: &Path, world: &World) -> Result<Self> {
        let path = folder.join(FILE);
        let writer = csv::Writer::from_path(&path).map_err(|cause| unwritable(&path, cause))?;
        let mut file = Self { path, writer };
        let fixed = ["frame", "time", "step_ms", "dispatches"];
        file.write_row(fixed.into_iter().chain(world.metrics().map(|(name, _)| name)))?;
        Ok(file)
    }

    pub fn append(&mut self, world: &World) -> Result<()> {
        let fixed = [
            world.frame().to_string(),
            world.time().to_string(),
            format!("{:.3}", world.step_time.as_secs_f64() * 1e3),
            world.dispatches.to_string(),
        ];
        // The device measures in f32, so more digits would be noise.
        self.write_row(
            fixed.into_iter().chain(world.metrics().map(|(_, value)| (value as f32).to_string())),
        )
    }

    fn write_row(&mut self, cells: impl Iterator<Item: AsRef<[u8]>>) -> Result<()> {
        self.writer.write_record(cells).map_err(|cause| unwritable(&self.path, cause))?;
        self.writer.flush().map_err(|cause| unwritable(&self.path, cause))
    }
}
