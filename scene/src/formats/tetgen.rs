//! TetGen's pair of `.node` and `.ele` files, numbered from 0 or from 1.

use std::path::Path;

use glam::Vec3;
use passflow_core::Result;

use super::cursor::Cursor;
use super::read;
use super::volume::{Cell, RawMesh};

/// Reads the pair of files of which `path` is one.
pub(super) fn load(path: &Path) -> Result<RawMesh> {
    let mut mesh = RawMesh::default();
    for (extension, parse) in [("node", nodes as fn(_, &mut _) -> _), ("ele", elements)] {
        let is_named = path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
        let spellings = [extension.to_owned(), extension.to_uppercase()]
            .map(|it| if is_named { path.to_owned() } else { path.with_extension(it) });
        let file = spellings.iter().find(|file| file.exists()).unwrap_or(&spellings[0]);
        parse((file.display().to_string(), read(file)?), &mut mesh)?;
    }
    Ok(mesh)
}

fn nodes((name, bytes): (String, Vec<u8>), mesh: &mut RawMesh) -> Result<()> {
    let mut cursor = Cursor::new(&name, &bytes);
    let (count, dimension) = header(&mut cursor, "nodes", 3)?;
    if dimension != 3 {
        return Err(cursor.error(format!("the nodes have {dimension} dimensions, not 3")));
    }
    records(&mut cursor, count, "a node's number", |cursor, number| {
        let mut coordinate =
            || cursor.number_in_line("a coordinate").and_then(|it| cursor.coordinate(it));
        let position = Vec3::new(coordinate()?, coordinate()?, coordinate()?);
        cursor.place(mesh.add_node(number, position))
    })
}

fn elements((name, bytes): (String, Vec<u8>), mesh: &mut RawMesh) -> Result<()> {
    let mut cursor = Cursor::new(&name, &bytes);
    let (count, corners) = header(&mut cursor, "elements", 4)?;
    if corners != 4 && corners != 10 {
        return Err(cursor.error(format!("the elements have {corners} nodes, not 4 or 10")));
    }
    let mut nodes = vec![0; corners as usize];
    records(&mut cursor, count, "an element's number", |cursor, number| {
        for node in &mut nodes {
            *node = cursor.number_in_line("a node's number")?;
        }
        let region = cursor.word_in_line();
        mesh.tag = String::from_utf8_lossy(region).parse::<f64>().unwrap_or_default() as i32;
        cursor.place(mesh.add_cell(number, Cell::Tet, &nodes))
    })
}

/// The number of records, and the number after it, which TetGen lets a file leave out.
fn header(cursor: &mut Cursor, what: &str, default: u32) -> Result<(usize, u32)> {
    let count = cursor.number(&format!("the number of {what}"))?;
    let count = cursor.plausible(count, what)?;
    match cursor.word_in_line() {
        [] => Ok((count, default)),
        word => Ok((count, cursor.parse(word, "a whole number")?)),
    }
}

/// Reads `count` lines that each start with a number. What `record` leaves of a line is passed over.
fn records(
    cursor: &mut Cursor,
    count: usize,
    what: &str,
    mut record: impl FnMut(&mut Cursor, u64) -> Result<()>,
) -> Result<()> {
    cursor.skip_line();
    for _ in 0..count {
        let number = cursor.number(what)?;
        record(cursor, number)?;
        cursor.skip_line();
    }
    match cursor.word() {
        [] => Ok(()),
        word => Err(cursor.unexpected(word, &format!("the end, after the {count} lines promised"))),
    }
}
