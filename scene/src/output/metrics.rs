//! `metrics.csv`: a row for each frame.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use indexmap::IndexSet;
use passflow_core::Result;
use passflow_graph::Issued;

use super::files::{Growing, frame_at_start, whole_lines, write_with};
use crate::World;

pub(super) const FILE: &str = "metrics.csv";
/// Those before the world's metrics.
const FIXED_COLUMNS: [&str; 7] =
    ["frame", "time", "step_ms", "dispatches", "barriers", "waits", "energy"];

/// For each column of the file, which of the world's own it is, if any.
pub(super) struct Columns(Vec<Option<usize>>);

impl Columns {
    /// Those of the file in `folder`.
    pub fn of_file(folder: &Path, world: &World) -> Self {
        let own: IndexSet<_> = own_columns(world).collect();
        Self(read(folder).0.iter().map(|name| own.get_index_of(name)).collect())
    }

    pub fn row(&self, world: &World) -> String {
        let Issued { dispatches, barriers, waits, .. } = world.issued();
        let step_ms = format!("{:.3}", world.step_time.as_secs_f64() * 1e3);
        let fixed: [&dyn ToString; FIXED_COLUMNS.len()] = [
            &world.frame(),
            &world.time(),
            &step_ms,
            &dispatches,
            &barriers,
            &waits,
            &(world.energy() as f32),
        ];
        let cell = |column: usize| match column.checked_sub(fixed.len()) {
            None => fixed[column].to_string(),
            // The device measures in f32, so more digits would be noise.
            Some(metric) => (world.metrics.values[metric] as f32).to_string(),
        };
        Vec::from_iter(self.0.iter().map(|it| it.map(cell).unwrap_or_default())).join(",") + "\n"
    }

    /// Shows `watch` each row of the file in `folder`, as a frame and the metrics of `world`.
    pub fn replay(
        &self,
        folder: &Path,
        world: &World,
        mut watch: impl FnMut(usize, &[(&str, f64)]),
    ) {
        for (frame, row) in read(folder).1 {
            let cells = row.trim_end().split(',').zip(&self.0);
            let named = |(cell, column): (&str, &Option<usize>)| {
                let metric = (*column)?.checked_sub(FIXED_COLUMNS.len())?;
                Some((world.metrics.names[metric].as_str(), cell.parse().ok()?))
            };
            watch(frame, &Vec::from_iter(cells.filter_map(named)));
        }
    }
}

/// Starts the file, or keeps its rows up to the frame that the run `resumes` at. Then the world may
/// measure other things, as with `--check`: the file keeps its columns, and gains the new ones.
pub(super) fn open(folder: &Path, world: &World, resumes: Option<usize>) -> Result<Growing> {
    let (mut names, rows) = read(folder);
    if resumes.is_none() {
        names.clear();
    }
    let old: IndexSet<_> = names.iter().cloned().collect();
    let new = Vec::from_iter(own_columns(world).filter(|name| !old.contains(name)));
    let (path, padding) = (folder.join(FILE), ",".repeat(new.len()));
    write_with(&path, |to| {
        let mut header = Vec::new();
        csv::Writer::from_writer(&mut header).write_record(names.iter().chain(&new))?;
        to.write_all(&header)?;
        let mut kept = rows.take_while(|&(frame, _)| Some(frame) <= resumes);
        kept.try_for_each(|(_, row)| writeln!(to, "{}{padding}", row.trim_end()))
    })?;
    Growing::at_end(path)
}

/// That of the last whole row of the file in `folder`.
pub(super) fn last_frame(folder: &Path) -> Option<usize> {
    read(folder).1.last().map(|(frame, _)| frame)
}

fn own_columns(world: &World) -> impl Iterator<Item = String> {
    FIXED_COLUMNS.map(String::from).into_iter().chain(world.metrics().map(|it| as_text(it.0)))
}

/// Keeps a spreadsheet from taking a `name` for a formula.
pub(super) fn as_text(name: &str) -> String {
    format!("{}{name}", if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" })
}

/// The names of the columns, and each whole row with its frame. A file that is not there has none.
fn read(folder: &Path) -> (Vec<String>, impl Iterator<Item = (usize, String)> + use<>) {
    let open = || -> io::Result<(Vec<String>, BufReader<File>)> {
        let mut table = csv::Reader::from_path(folder.join(FILE))?;
        let names = table.headers()?.iter().map(String::from).collect();
        let mut rows = BufReader::new(File::open(folder.join(FILE))?);
        rows.seek_relative(table.position().byte() as i64)?;
        Ok((names, rows))
    };
    let (names, rows) = open().ok().unzip();
    let rows = rows.into_iter().flat_map(whole_lines).map_while(Result::ok);
    (names.unwrap_or_default(), rows.filter_map(|row| Some((frame_at_start(&row)?, row))))
}
