//! A fabric's curve, from two columns of text as a testing machine or a spreadsheet saves them.

use std::path::Path;

use csv::{ReaderBuilder, Trim};
use passflow_core::{Error, Result};
use passflow_solvers::cloth::Curve;

/// A line that holds something, without its empty cells.
struct Row {
    line: usize,
    cells: Vec<String>,
}

/// Where the strains and stresses are.
struct Columns {
    count: usize,
    strain: usize,
    stress: usize,
    is_percent: bool,
}

impl Columns {
    /// As the header says, or else two in the usual order.
    fn named_by(header: &[String]) -> Self {
        let has = |column: usize, word: &str| header[column].to_lowercase().contains(word);
        let find = |words: [&str; 2]| {
            words.iter().find_map(|word| (0..header.len()).find(|&at| has(at, word)))
        };
        let (count, strain, stress) =
            match (find(["elongation", "strain"]), find(["force", "stress"])) {
                (Some(strain), Some(stress)) if strain != stress => (header.len(), strain, stress),
                _ => (2, 0, 1),
            };
        let is_percent = header.len() == count && (has(strain, "%") || has(strain, "percent"));
        Self { count, strain, stress, is_percent }
    }
}

/// Reads a strain-stress curve from a CSV file: a column of strains, then one of stresses in N/m.
///
/// Titles may come first, and a header, which may name the two among more columns.
/// Cells may be split by commas, semicolons, tabs or spaces, and
/// numbers may have decimal commas. Strains are in percent if their header or they themselves say so.
///
/// # Errors
/// If the file cannot be read, a row is not two numbers, or the points make no curve. The message
/// gives the line.
pub fn load_curve(path: impl AsRef<Path>) -> Result<Curve> {
    let path = path.as_ref();
    parse(&path.display().to_string(), &String::from_utf8_lossy(&super::read(path)?))
}

fn parse(name: &str, text: &str) -> Result<Curve> {
    let at = |row: &Row, error: Error| error.at(format_args!("{name}:{}", row.line));
    let rows = rows(text);
    let is_text = |row: &Row| row.cells.iter().all(|cell| number(cell).is_none());
    let is_point = |row: &Row| row.cells.iter().filter_map(|cell| number(cell)).count() > 1;
    let Some(first_point) = rows.iter().position(is_point) else {
        return Err(Error::input("there is no row of two numbers, a strain and a stress").at(name));
    };
    // A row between the header and the first good point is a damaged point, not a title.
    let header = rows[..first_point].iter().rposition(is_text);
    let data = &rows[header.map_or(0, |header| header + 1)..];
    let columns = Columns::named_by(header.map_or(&[], |header| &rows[header].cells));
    let has_points = data.iter().flat_map(|row| &row.cells).any(|cell| cell.contains('.'));

    let point = |Row { cells, .. }: &Row| {
        if cells.len() != columns.count {
            let message = format!("expected {} cells, but found {}", columns.count, cells.len());
            let help = "give a strain and a stress; with decimal commas, split them by semicolons";
            return Err(Error::input(message).help(help));
        }
        let [x, y] =
            [&cells[columns.strain], &cells[columns.stress]].map(|cell| match number(cell) {
                Some(_) if has_points && cell.contains(',') => {
                    let error =
                        Error::input(format!("`{cell}` is ambiguous: numbers have both . and ,"));
                    Err(error.help("save them without thousands separators"))
                }
                found => found
                    .ok_or_else(|| Error::input(format!("expected a number, but found `{cell}`"))),
            });
        let unit =
            if columns.is_percent || cells[columns.strain].ends_with('%') { 0.01 } else { 1.0 };
        Ok([(x? * unit) as f32, y? as f32])
    };
    let points = data.iter().map(|row| point(row).map_err(|error| at(row, error)));
    let points = points.collect::<Result<Vec<_>>>()?;
    match Curve::first_fault(&points) {
        Some((index, fault)) => Err(at(&data[index], Error::input(fault))),
        None => Curve::from_points(&points).map_err(|error| error.at(name)),
    }
}

fn rows(text: &str) -> Vec<Row> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with('#'));
    // The last line that holds a digit is data, where the first may be a title.
    let sample =
        lines.clone().filter(|(_, line)| line.contains(|c: char| c.is_ascii_digit())).last();
    let sample = sample.unwrap_or_default().1.trim();
    let delimiter =
        [b';', b'\t', b'|', b','].into_iter().find(|&it| sample.contains(char::from(it)));
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter.unwrap_or(b' ')).has_headers(false).trim(Trim::All);
    let row = |(line, text): (usize, &str)| {
        let record = reader.from_reader(text.trim().as_bytes()).into_records().next()?.ok()?;
        let cells = record.iter().map(|cell| cell.trim_matches('"').to_owned());
        let cells: Vec<_> = cells.filter(|cell| !cell.is_empty()).collect();
        (!cells.is_empty()).then_some(Row { line, cells })
    };
    lines.filter_map(row).collect()
}

fn number(cell: &str) -> Option<f64> {
    let digits = cell.trim_end_matches('%').trim().replace(',', ".").replace('\u{2212}', "-");
    digits.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreadsheets_files_give_the_clean_files_curve() -> Result<()> {
        let clean = Curve::from_points(&[[0.01, 1.5], [0.025, 1200.0]])?;
        for text in [
            "0.01,1.5\n0.025,1200",
            "Wool, 2026\n\nElongation,Force\r\n0,0\r\n,\r\n\"0.01\", 1.5,\r\n0.025,1.2e3\r\n# end 1;2",
            "sep=;\nstrain;stress\n0,01;1,5\n0,025;1200\n",
            "\"0,01\",\"1,5\"\r\"0,025\",1200",
            "  0.01   1.5\n  0.025  1200",
            "FORCE (N/m)\tStrain (%)\n1.5\t1\n1200\t2.5",
            "run,elongation,force,note\n1,0.01,1.5,a\n2,0.025,1200,b",
            "1%,1.5\n2.5 %,1200",
        ] {
            assert_eq!(parse("a.csv", text)?, clean, "{text}");
        }
        Ok(())
    }

    #[test]
    fn faults_are_given_with_their_lines() {
        for (text, expected) in [
            ("e,f\n\n0.01,2\n0.02,1", "a.csv:4: the curve must not decrease"),
            ("0.02,1\n0.01,2", "a.csv:2: the points must be sorted"),
            ("0,01,1,5", "a.csv:1: expected 2 cells, but found 4"),
            ("0,01;1\n0,02;1.200", "a.csv:1: `0,01` is ambiguous"),
            ("0.01,n/a\n0.02,3", "a.csv:1: expected a number, but found `n/a`"),
            ("0.01,1\n0.02,nan", "a.csv:2: the numbers must be finite"),
            ("e,f\nn/a,1\n0.02,3", "a.csv:2: expected a number"),
            ("weft,2", "a.csv: there is no row of two numbers"),
            ("0,0", "a.csv: a curve needs a point"),
        ] {
            let message = parse("a.csv", text).unwrap_err().to_string();
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
