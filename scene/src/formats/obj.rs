//! Wavefront OBJ.

use std::path::Path;

use glam::{Vec2, Vec3};
use indexmap::IndexMap;
use passflow_core::Result;

use super::cursor::Cursor;
use super::surface::{Corner, RawSurface};

/// Statements that change nothing about a surface's shape, and are not kept.
const COSMETIC: [&[u8]; 4] = [b"vn", b"vp", b"mg", b"usemap"];

/// How many unknown statements a note names.
const NAMED: usize = 5;

pub(super) fn load(path: &Path) -> Result<RawSurface> {
    let mut surface = super::parsed(path, parse)?;
    for library in &mut surface.polygons.libraries {
        let beside = path.with_file_name("").join(&library);
        *library = std::path::absolute(&beside).unwrap_or(beside);
    }
    Ok(surface)
}

pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<RawSurface> {
    let mut cursor = Cursor::new(name, bytes);
    let (mut surface, mut uvs) = (RawSurface::default(), Vec::new());
    let (mut lines_and_points, mut unknown) = (0, IndexMap::<&[u8], usize>::new());
    while cursor.skip_blank() {
        match cursor.word_in_line() {
            b"v" => {
                let [x, y, z] = [(); 3].map(|()| coordinate(&mut cursor));
                surface.vertices.push(Vec3::new(x?, y?, z?));
            }
            b"vt" => {
                let u = coordinate(&mut cursor)?;
                let v = match next_word(&mut cursor) {
                    [] => 0.0,
                    word => cursor.coordinate(cursor.parse(word, "a coordinate")?)?,
                };
                uvs.push(Vec2::new(u, v));
            }
            b"f" => {
                let corners = face(&mut cursor, surface.vertices.len(), &uvs)?;
                cursor.place(surface.add_polygon(&corners))?;
            }
            b"o" => surface.labels.object = name_in_line(&cursor),
            b"g" => surface.labels.group = name_in_line(&cursor),
            b"usemtl" => surface.labels.material = name_in_line(&cursor),
            b"s" => surface.labels.smoothing = name_in_line(&cursor),
            b"mtllib" => surface.polygons.libraries.push(name_in_line(&cursor).into()),
            b"l" | b"p" => lines_and_points += 1,
            word if COSMETIC.contains(&word) => {}
            word => *unknown.entry(word).or_default() += 1,
        }
        cursor.skip_line();
    }
    if lines_and_points > 0 {
        surface.notes.push(format!("{lines_and_points} lines and points were left out"));
    }
    surface.notes.extend(describe_unknown(&unknown));
    Ok(surface)
}

/// The rest of the line, which may have spaces.
fn name_in_line(cursor: &Cursor) -> String {
    String::from_utf8_lossy({ *cursor }.line().trim_ascii()).into_owned()
}

/// The next word of a statement, which a backslash carries over to the next line.
fn next_word<'a>(cursor: &mut Cursor<'a>) -> &'a [u8] {
    loop {
        match cursor.word_in_line() {
            b"\\" => cursor.skip_line(),
            word => return word,
        }
    }
}

fn coordinate(cursor: &mut Cursor) -> Result<f32> {
    let word = next_word(cursor);
    cursor.coordinate(cursor.parse(word, "a coordinate")?)
}

fn face(cursor: &mut Cursor, vertex_count: usize, uvs: &[Vec2]) -> Result<Vec<Corner>> {
    let mut corners = Vec::new();
    while let word @ [_, ..] = next_word(cursor) {
        let mut parts = word.split(|&byte| byte == b'/');
        let vertex = index(cursor, parts.next().unwrap_or_default(), vertex_count, "vertex")?;
        // Some exporters number UVs that they do not write.
        let uv = parts.next().filter(|part| !part.is_empty() && !uvs.is_empty());
        let uv = uv.map(|part| index(cursor, part, uvs.len(), "UV")).transpose()?;
        corners.push(Corner { vertex: vertex as u32, uv: uv.map(|uv| uvs[uv]) });
    }
    match corners.len() {
        3.. => Ok(corners),
        count => Err(cursor.error(format!("a face needs three corners, and this has {count}"))),
    }
}

/// The place among the `count` so far that a number gives: from 1, or back from the last.
fn index(cursor: &Cursor, word: &[u8], count: usize, what: &str) -> Result<usize> {
    let number: i64 = cursor.parse(word, &format!("the number of a {what}"))?;
    let index = if number < 0 { count as i64 + number } else { number - 1 };
    usize::try_from(index).ok().filter(|&index| index < count).ok_or_else(|| {
        cursor.error(format!("the face uses {what} {number}, but those before it are 1 to {count}"))
    })
}

fn describe_unknown(unknown: &IndexMap<&[u8], usize>) -> Option<String> {
    let total: usize = unknown.values().sum();
    let describe = |(word, count): (&&[u8], &usize)| {
        format!("{count} `{}`", word[..word.len().min(20)].escape_ascii())
    };
    let named: Vec<_> = unknown.iter().take(NAMED).map(describe).collect();
    let more = if unknown.len() > NAMED { " and others" } else { "" };
    (total > 0).then(|| format!("{total} unknown lines were skipped: {}{more}", named.join(", ")))
}
