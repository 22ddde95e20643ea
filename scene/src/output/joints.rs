//! `joints.csv`: a row for each joint in each written frame.

use std::path::Path;

use passflow_core::Result;
use passflow_solvers::rigid::JointReading;

use super::files::{Growing, frame_at_start, unwritable};
use super::metrics::as_text;

pub(super) const FILE: &str = "joints.csv";
pub(super) const HEADER: &[u8] = b"frame,joint,position,velocity,force\n";

pub(super) struct JointsFile {
    pub file: Growing,
    names: Vec<String>,
}

impl JointsFile {
    /// For the joints of one copy, which have these `names`.
    pub fn open<'a>(
        folder: &Path,
        names: impl Iterator<Item = &'a str>,
        last_frame: Option<usize>,
    ) -> Result<Self> {
        let file = Growing::open(folder.join(FILE), [HEADER, b""], last_frame, frame_at_start)?;
        Ok(Self { file, names: names.map(as_text).collect() })
    }

    pub fn append(&mut self, frame: usize, readings: &[JointReading]) -> Result<()> {
        let mut rows = csv::Writer::from_writer(Vec::new());
        let row = |(it, name): (&JointReading, &String)| {
            rows.write_record([
                &frame.to_string(),
                name,
                &it.position.to_string(),
                &it.velocity.to_string(),
                &it.effort.to_string(),
            ])
        };
        readings
            .iter()
            .zip(self.names.iter().cycle())
            .try_for_each(row)
            .map_err(|cause| unwritable(self.file.path(), cause))?;
        self.file.append(&rows.into_inner().map_err(|cause| unwritable(self.file.path(), cause))?)
    }
}
