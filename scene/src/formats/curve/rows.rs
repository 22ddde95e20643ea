//! The cells of a table, whatever splits them.

use csv::{ReaderBuilder, Trim};

use super::units::Unit;

/// The last lines, which tell the delimiter.
const SAMPLE: usize = 100;

/// A line that holds something.
pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The columns in which it has something.
    pub fn filled(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&at| !self.cells[at].is_empty())
    }

    pub fn numbers(&self) -> usize {
        self.cells.iter().filter_map(|it| number(it)).count()
    }

    pub fn is_text(&self) -> bool {
        self.numbers() == 0 && !self.cells.iter().any(|it| is_error(it))
    }
}

pub(super) fn split(text: &str) -> Vec<Row> {
    // East Asian keyboards type a full-width form of each ASCII character.
    let narrow = |it: char| {
        if ('！'..='～').contains(&it) { char::from((it as u32 - 0xfee0) as u8) } else { it }
    };
    let text =
        String::from_iter(text.replace("\r\n", "\n").replace('\r', "\n").chars().map(narrow));
    let lines = Vec::from_iter((1..).zip(text.lines()).filter(|it| !it.1.trim().is_empty()));
    let score = |&delimiter: &u8| {
        let rows = lines.iter().rev().take(SAMPLE).filter_map(|&it| row(it, delimiter));
        let points = rows.filter(|it| it.numbers() > 1);
        points.map(|it| 1 + usize::from(it.numbers() == it.filled().count())).sum::<usize>()
    };
    // The last wins a tie.
    let delimiter = b" ,|\t;".iter().copied().max_by_key(score).unwrap_or(b',');
    lines.into_iter().filter_map(|it| row(it, delimiter)).collect()
}

fn row((line, text): (usize, &str), delimiter: u8) -> Option<Row> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).trim(Trim::All).buffer_capacity(256);
    let record = reader.from_reader(text.as_bytes()).into_records().next()?.ok()?;
    let mut cells = Vec::<String>::new();
    for cell in record.iter().map(|it| it.trim_matches('"')) {
        let is_unit =
            cell.starts_with(['(', '[']) || number(cell).is_none() && Unit::parse(cell).is_some();
        match cells
            .last_mut()
            .filter(|it| delimiter == b' ' && is_unit && Unit::in_title(it).is_none())
        {
            Some(title) => *title += &format!(" {cell}"),
            None if delimiter == b' ' && cell.is_empty() => {}
            None => cells.push(cell.into()),
        }
    }
    let mut row = Row { line, cells };
    let first = row.filled().next()?;
    if row.cells[first].starts_with('#')
        && !(is_error(&row.cells[first]) && row.filled().count() > 1)
    {
        // Only a comment with no number can matter, as the header that NumPy writes.
        row.cells[first] = row.cells[first].trim_start_matches(['#', ' ']).into();
        row.cells.retain(|it| delimiter != b' ' || !it.is_empty());
        return (row.is_text() && super::columns::is_header(&row)).then_some(row);
    }
    Some(row)
}

pub(super) fn number(cell: &str) -> Option<f64> {
    let digits = cell.trim_end_matches('%').trim().replace(',', ".").replace('\u{2212}', "-");
    digits.parse().ok()
}

/// Whether it is what a spreadsheet shows for a formula that has failed, in any language.
pub(super) fn is_error(cell: &str) -> bool {
    let is_code = |it: &str| {
        let is_shouted = !it.contains(|it: char| it.is_lowercase() || it == ' ');
        is_shouted && (it.ends_with(['!', '?', '#']) || it.starts_with('N') && it.len() <= 3)
    };
    cell.strip_prefix('#').is_some_and(is_code) || cell.starts_with("Err:")
}
