//! The legacy format, from version 1 to 5.1, as text or binary.

use passflow_core::Result;

use super::{Connectivity, POLY_LINE, POLYGON, STRIP, tag_rank};
use crate::formats::bytes::{Encoding, Scalar};
use crate::formats::cursor::Cursor;
use crate::formats::volume::RawMesh;

const INT: Scalar = Scalar::Signed(4);

pub fn parse(name: &str, bytes: &[u8]) -> Result<RawMesh> {
    let (mut cursor, mut mesh, mut untyped) = (Cursor::new(name, bytes), RawMesh::default(), None);
    header(&mut cursor)?;
    loop {
        let word = cursor.word();
        match &word.to_ascii_uppercase()[..] {
            b"POINTS" => points(&mut cursor, &mut mesh)?,
            b"CELLS" => untyped = Some(connectivity(&mut cursor)?),
            b"CELL_TYPES" => {
                cell_types(&mut cursor, untyped.take().unwrap_or_default(), &mut mesh)?
            }
            b"VERTICES" | b"LINES" => cells_of_kind(&mut cursor, POLY_LINE, &mut mesh)?,
            b"POLYGONS" => cells_of_kind(&mut cursor, POLYGON, &mut mesh)?,
            b"TRIANGLE_STRIPS" => cells_of_kind(&mut cursor, STRIP, &mut mesh)?,
            b"FIELD" => field(&mut cursor, &mut Vec::new())?,
            b"METADATA" => skip_metadata(&mut cursor),
            _ if untyped.is_some() => return Err(cursor.unexpected(word, "`CELL_TYPES`")),
            b"" => return Ok(mesh),
            b"POINT_DATA" | b"CELL_DATA" => {
                mesh.tag_from(0, &cell_tags(cursor, word));
                return Ok(mesh);
            }
            _ => return Err(cursor.unexpected(word, "a keyword, such as `POINTS`")),
        }
    }
}

fn header(cursor: &mut Cursor) -> Result<()> {
    let first = cursor.line();
    if !first.to_ascii_lowercase().windows(3).any(|it| it == b"vtk") {
        return Err(cursor.unexpected(first, "`# vtk DataFile Version`"));
    }
    let _title = cursor.line();
    cursor.encoding = match cursor.word() {
        word if word.eq_ignore_ascii_case(b"ASCII") => Encoding::Text,
        word if word.eq_ignore_ascii_case(b"BINARY") => Encoding::BigEndian,
        word => return Err(cursor.unexpected(word, "`ASCII` or `BINARY`")),
    };
    cursor.expect("DATASET")?;
    let word = cursor.word();
    match &word.to_ascii_uppercase()[..] {
        b"UNSTRUCTURED_GRID" | b"POLYDATA" => Ok(()),
        _ => Err(cursor.unexpected(word, "`UNSTRUCTURED_GRID` or `POLYDATA`")),
    }
}

/// Counts are text even in a binary file.
fn count(cursor: &mut Cursor, what: &str) -> Result<usize> {
    let count = cursor.number(&format!("the number of {what}"))?;
    cursor.plausible(count, what)
}

/// The kind of number that ends the line before an array.
fn scalar(cursor: &mut Cursor) -> Result<Scalar> {
    kind_of_number(cursor).inspect(|_| cursor.start_data())
}

fn kind_of_number(cursor: &mut Cursor) -> Result<Scalar> {
    let word = cursor.word();
    Ok(match &word.to_ascii_lowercase()[..] {
        b"float" | b"vtktypefloat32" => Scalar::Real(4),
        b"double" | b"vtktypefloat64" => Scalar::Real(8),
        b"char" | b"signed_char" | b"unsigned_char" | b"vtktypeint8" | b"vtktypeuint8" => {
            Scalar::Unsigned(1)
        }
        b"short" | b"unsigned_short" | b"vtktypeint16" | b"vtktypeuint16" => Scalar::Signed(2),
        b"int" | b"unsigned_int" | b"vtkidtype" | b"vtktypeint32" | b"vtktypeuint32" => INT,
        b"long" | b"unsigned_long" | b"vtktypeint64" | b"vtktypeuint64" => Scalar::Signed(8),
        _ => return Err(cursor.unexpected(word, "a kind of number, such as `float`")),
    })
}

fn points(cursor: &mut Cursor, mesh: &mut RawMesh) -> Result<()> {
    let (count, scalar) = (count(cursor, "points")?, scalar(cursor)?);
    (0..count).try_for_each(|number| {
        let position = cursor.position(scalar)?;
        cursor.place(mesh.add_node(number as u64, position))
    })
}

fn wholes(cursor: &mut Cursor, count: usize, scalar: Scalar, what: &str) -> Result<Vec<u64>> {
    (0..count).map(|_| cursor.whole(scalar, what)).collect()
}

fn connectivity(cursor: &mut Cursor) -> Result<Connectivity> {
    let (cell_count, size) = (count(cursor, "cells")?, count(cursor, "numbers")?);
    cursor.start_data();
    if cursor.take_if("OFFSETS") {
        let width = scalar(cursor)?;
        let ends = wholes(cursor, cell_count, width, "an offset")?.into_iter().skip(1).collect();
        while cursor.take_if("METADATA") {
            skip_metadata(cursor);
        }
        cursor.expect("CONNECTIVITY")?;
        let width = scalar(cursor)?;
        return Ok(Connectivity { nodes: wholes(cursor, size, width, "a point's number")?, ends });
    }
    let mut cells = Connectivity::default();
    for _ in 0..cell_count {
        for _ in 0..cursor.count(INT, "points in a cell")? {
            cells.nodes.push(cursor.whole(INT, "a point's number")?);
        }
        cells.ends.push(cells.nodes.len() as u64);
    }
    Ok(cells)
}

fn cells_of_kind(cursor: &mut Cursor, kind: u64, mesh: &mut RawMesh) -> Result<()> {
    connectivity(cursor)?
        .add_to(mesh, std::iter::repeat(kind))
        .map_err(|error| error.at(cursor.name))
}

fn cell_types(cursor: &mut Cursor, cells: Connectivity, mesh: &mut RawMesh) -> Result<()> {
    let count = count(cursor, "cell types")?;
    if count != cells.ends.len() {
        return Err(
            cursor.error(format!("there are {count} cell types for {} cells", cells.ends.len()))
        );
    }
    cursor.start_data();
    let kinds = wholes(cursor, count, INT, "a cell's type")?;
    cells.add_to(mesh, kinds.into_iter()).map_err(|error| error.at(cursor.name))
}

/// An array that may hold tags, after the rank of its name.
type Tags = (usize, Vec<i32>);

/// The best tags in the data that `keyword` opens. The mesh is whole without them, so a fault there
/// only ends the search.
fn cell_tags<'a>(mut cursor: Cursor<'a>, mut keyword: &'a [u8]) -> Vec<i32> {
    let (mut of_cells, mut of_points, mut is_of_cells, mut len) =
        (Vec::new(), Vec::new(), false, 0);
    let mut read = || -> Result<()> {
        while !keyword.is_empty() {
            let found = if is_of_cells { &mut of_cells } else { &mut of_points };
            match &keyword.to_ascii_uppercase()[..] {
                kind @ (b"POINT_DATA" | b"CELL_DATA") => {
                    (is_of_cells, len) = (kind == b"CELL_DATA", count(&mut cursor, "values")?);
                }
                b"FIELD" => field(&mut cursor, found)?,
                b"METADATA" => skip_metadata(&mut cursor),
                b"SCALARS" => {
                    let (name, scalar) = (cursor.word(), kind_of_number(&mut cursor)?);
                    let components = cursor.number_in_line("a count").unwrap_or(1);
                    cursor.expect("LOOKUP_TABLE")?;
                    cursor.skip_line();
                    array(&mut cursor, name, scalar, [components, len], found)?;
                }
                kind @ (b"VECTORS" | b"NORMALS" | b"TENSORS") => {
                    let (name, scalar) = (cursor.word(), scalar(&mut cursor)?);
                    array(
                        &mut cursor,
                        name,
                        scalar,
                        [if kind == b"TENSORS" { 9 } else { 3 }, len],
                        found,
                    )?;
                }
                _ => break,
            }
            keyword = cursor.word();
        }
        Ok(())
    };
    read().ok();
    of_cells.into_iter().min().unwrap_or_default().1
}

fn field(cursor: &mut Cursor, found: &mut Vec<Tags>) -> Result<()> {
    let _name = cursor.word();
    for _ in 0..count(cursor, "arrays")? {
        while cursor.take_if("METADATA") {
            skip_metadata(cursor);
        }
        let (name, shape) =
            (cursor.word(), [count(cursor, "components")?, count(cursor, "tuples")?]);
        let scalar = scalar(cursor)?;
        array(cursor, name, scalar, shape, found)?;
    }
    Ok(())
}

/// Passes over an array, and keeps it among those `found` if it may hold tags.
fn array(
    cursor: &mut Cursor,
    name: &[u8],
    scalar: Scalar,
    [components, tuples]: [usize; 2],
    found: &mut Vec<Tags>,
) -> Result<()> {
    let mut values =
        (0..components.saturating_mul(tuples)).map(|_| cursor.value(scalar, "a value"));
    let Some(rank) = tag_rank(name).filter(|_| components == 1) else {
        return values.try_for_each(|value| value.map(drop));
    };
    found.push((rank, values.map(|value| Ok(value? as i32)).collect::<Result<_>>()?));
    Ok(())
}

/// It ends with an empty line.
fn skip_metadata(cursor: &mut Cursor) {
    cursor.skip_line();
    while !cursor.line().trim_ascii().is_empty() {}
}
