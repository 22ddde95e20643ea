//! STL, as text or binary.

use glam::Vec3;
use passflow_core::Result;

use super::bytes::{Encoding, Scalar};
use super::cursor::Cursor;
use super::surface::{Corner, RawSurface};

const HEADER: usize = 84;
const RECORD: usize = 50;

pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<RawSurface> {
    let (mut cursor, mut surface) = (Cursor::new(name, bytes), RawSurface::default());
    // Many binary files start with `solid` too, but only they hold zeros.
    let is_text = !bytes.contains(&0) && cursor.word().eq_ignore_ascii_case(b"solid");
    if is_text { text(&mut cursor, &mut surface) } else { binary(name, bytes, &mut surface) }?;
    Ok(surface)
}

fn text(cursor: &mut Cursor, surface: &mut RawSurface) -> Result<()> {
    let (mut facet, mut is_ended) = (Vec::new(), false);
    cursor.skip_line();
    while cursor.skip_blank() {
        let word = cursor.word();
        is_ended = word.eq_ignore_ascii_case(b"endsolid") || word.eq_ignore_ascii_case(b"end");
        match &word.to_ascii_lowercase()[..] {
            b"vertex" => facet.push(cursor.position(Scalar::Real(4))?),
            b"endloop" if facet.len() < 3 => {
                return Err(cursor.error("a facet needs three vertices"));
            }
            b"endloop" => cursor.place(add_facet(surface, &std::mem::take(&mut facet)))?,
            b"normal" => (0..3).for_each(|_| _ = cursor.word_in_line()),
            b"solid" | b"endsolid" | b"end" | b"color" => cursor.skip_line(),
            b"facet" | b"outer" | b"loop" | b"endfacet" => {}
            _ => return Err(cursor.unexpected(word, "a word of STL, such as `vertex`")),
        }
    }
    if is_ended && facet.is_empty() { Ok(()) } else { Err(cursor.unexpected(&[], "`endsolid`")) }
}

fn binary(name: &str, bytes: &[u8], surface: &mut RawSurface) -> Result<()> {
    let mut cursor = Cursor::new(name, bytes);
    cursor.encoding = Encoding::LittleEndian;
    cursor.take(HEADER - 4, "the header of an STL file")?;
    let (promised, held) =
        (cursor.whole(Scalar::Unsigned(4), "a count")? as usize, (bytes.len() - HEADER) / RECORD);
    if promised > held {
        return Err(
            cursor.error(format!("{promised} triangles are promised, but the file holds {held}"))
        );
    }
    // A program that streams its output may leave the count at zero.
    for _ in 0..if promised == 0 { held } else { promised } {
        cursor.take(12, "a normal")?;
        let [a, b, c] = [(); 3].map(|()| cursor.position(Scalar::Real(4)));
        cursor.place(add_facet(surface, &[a?, b?, c?]))?;
        cursor.take(2, "a colour")?;
    }
    if promised > 0 && held > promised {
        surface.notes.push(format!(
            "{} bytes after the last triangle were left out",
            bytes.len() - HEADER - RECORD * promised
        ));
    }
    Ok(())
}

fn add_facet(surface: &mut RawSurface, points: &[Vec3]) -> Result<()> {
    let numbers = (surface.vertices.len() as u32..).take(points.len());
    surface.vertices.extend(points);
    surface.add_polygon(&numbers.map(Corner::at).collect::<Vec<_>>())
}
