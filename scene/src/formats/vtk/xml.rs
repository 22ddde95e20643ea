//! VTU files.

use std::collections::HashMap;

use glam::DVec3;
use passflow_core::{Error, Result};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::arrays::{Compressor, Source, Storage};
use super::{Connectivity, tag_rank};
use crate::formats::bytes::{Encoding, Scalar, whole};
use crate::formats::cursor::Cursor;
use crate::formats::limits;
use crate::formats::volume::RawMesh;

/// No cell has this many nodes on average.
const MOST_NODES: u64 = 256;

/// An element's attributes, and where in the file its start tag ends.
#[derive(Clone, Default)]
struct Tag {
    attributes: HashMap<String, String>,
    end: usize,
}

impl Tag {
    fn get(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", |value| value.trim())
    }

    fn number(&self, name: &str) -> Result<u64> {
        let text = self.get(name);
        text.parse()
            .map_err(|_| Error::input(format!("`{name}` must be a whole number, not {text:?}")))
    }
}

struct Piece {
    tag: Tag,
    /// That of the points, as `Points`, those of the cells, and their best tags, as `tags`.
    arrays: HashMap<String, Tag>,
}

struct Document<'a> {
    cursor: Cursor<'a>,
    bytes: &'a [u8],
    root: Tag,
    pieces: Vec<Piece>,
    appended: Option<Tag>,
}

pub fn parse(name: &str, bytes: &[u8]) -> Result<RawMesh> {
    let (document, mut mesh) = (Document::outline(name, bytes)?, RawMesh::default());
    let storage = document.at(&document.root, storage_of(&document.root))?;
    document.pieces.iter().try_for_each(|piece| document.add(piece, storage, &mut mesh))?;
    let pieces = document.pieces.len();
    mesh.notes.extend((pieces > 1).then(|| format!("its {pieces} pieces share no points")));
    Ok(mesh)
}

fn storage_of(root: &Tag) -> Result<Storage> {
    if root.get("type") != "UnstructuredGrid" {
        return Err(Error::input("expected <VTKFile type=\"UnstructuredGrid\">"));
    }
    let compressor = match root.get("compressor") {
        "" => None,
        "vtkZLibDataCompressor" => Some(Compressor::Zlib),
        "vtkLZ4DataCompressor" => Some(Compressor::Lz4),
        other => {
            return Err(Error::input(format!("`{other}` is not supported"))
                .help("save it with zlib or LZ4"));
        }
    };
    Ok(Storage {
        encoding: if root.get("byte_order") == "BigEndian" {
            Encoding::BigEndian
        } else {
            Encoding::LittleEndian
        },
        header: Scalar::Unsigned(if root.get("header_type").ends_with("64") { 8 } else { 4 }),
        compressor,
    })
}

fn scalar_of(array: &Tag) -> Result<Scalar> {
    let name = array.get("type");
    let (kind, bits) = name.split_at(name.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
    match (kind, bits.parse().unwrap_or(0)) {
        ("Int", bits @ (8 | 16 | 32 | 64)) => Ok(Scalar::Signed(bits / 8)),
        ("UInt", bits @ (8 | 16 | 32 | 64)) => Ok(Scalar::Unsigned(bits / 8)),
        ("Float", bits @ (32 | 64)) => Ok(Scalar::Real(bits / 8)),
        _ => Err(Error::input(format!("{name:?} is not a kind of number"))),
    }
}

impl<'a> Document<'a> {
    /// Finds the tags that matter. Appended data need not be XML, so it stops there.
    fn outline(name: &'a str, bytes: &'a [u8]) -> Result<Self> {
        let cursor = Cursor::new(name, bytes);
        let mut document =
            Self { cursor, bytes, root: Tag::default(), pieces: Vec::new(), appended: None };
        let (mut reader, mut within) = (Reader::from_reader(bytes), Vec::new());
        while document.appended.is_none() {
            let (event, end) = (reader.read_event(), reader.buffer_position() as usize);
            let fault = |message: String| document.cursor.from(end).error(message);
            match event.map_err(|cause| fault(cause.to_string()))? {
                Event::Start(start) => {
                    document.note(&start, within.last().map_or(&[], Vec::as_slice), end);
                    within.push(start.name().as_ref().to_vec());
                }
                Event::Empty(start) => {
                    document.note(&start, within.last().map_or(&[], Vec::as_slice), end)
                }
                Event::End(_) => drop(within.pop()),
                Event::Eof if within.is_empty() => break,
                Event::Eof => return Err(fault("the file ends before its closing tags".into())),
                _ => {}
            }
        }
        Ok(document)
    }

    fn note(&mut self, start: &BytesStart, parent: &[u8], end: usize) {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut attributes = start.attributes();
        let attributes = attributes.with_checks(false).map_while(|it| it.ok());
        let tag = Tag {
            attributes: attributes.map(|it| (text(it.key.as_ref()), text(&it.value))).collect(),
            end,
        };
        match (start.name().as_ref(), parent, self.pieces.last_mut()) {
            (b"VTKFile", ..) => self.root = tag,
            (b"Piece", ..) => self.pieces.push(Piece { tag, arrays: HashMap::new() }),
            (b"AppendedData", ..) => self.appended = Some(tag),
            (b"DataArray", b"Points", Some(piece)) => {
                drop(piece.arrays.insert("Points".into(), tag))
            }
            (b"DataArray", b"Cells", Some(piece)) => {
                drop(piece.arrays.insert(tag.get("Name").into(), tag))
            }
            (b"DataArray", b"CellData", Some(piece))
                if ["", "1"].contains(&tag.get("NumberOfComponents")) =>
            {
                let rank = |tag: &Tag| tag_rank(tag.get("Name").as_bytes()).unwrap_or(usize::MAX);
                if rank(&tag) < piece.arrays.get("tags").map_or(usize::MAX, rank) {
                    piece.arrays.insert("tags".into(), tag);
                }
            }
            _ => {}
        }
    }

    fn add(&self, piece: &Piece, storage: Storage, mesh: &mut RawMesh) -> Result<()> {
        let count = |name, what| {
            self.at(&piece.tag, piece.tag.number(name).and_then(|it| limits::check(it, what)))
        };
        let (points, cells, first) = (
            count("NumberOfPoints", "points")?,
            count("NumberOfCells", "cells")?,
            mesh.node_count() as u64,
        );
        let narrow = |value: f64| Some(value).filter(|it| (*it as f32).is_finite());
        let coordinates = self.array(piece, "Points", 3 * points, storage, narrow)?;
        for (number, &point) in (first..).zip(coordinates.as_chunks().0) {
            self.at(&piece.tag, mesh.add_node(number, DVec3::from(point).as_vec3()))?;
        }
        let within = |limit: u64| move |value| whole(value).filter(|&it| it < limit);
        let ends = self.array(
            piece,
            "offsets",
            cells,
            storage,
            within(MOST_NODES * cells as u64 + points as u64),
        )?;
        let size = ends.last().copied().unwrap_or(0) as usize;
        let node = |value| within(points as u64)(value).map(|node| first + node);
        let nodes = self.array(piece, "connectivity", size, storage, node)?;
        let kinds = self.array(piece, "types", cells, storage, whole)?;
        let first_tet = mesh.tet_count();
        self.at(&piece.tag, Connectivity { nodes, ends }.add_to(mesh, kinds.into_iter()))?;
        if piece.arrays.contains_key("tags") {
            mesh.tag_from(
                first_tet,
                &self.array(piece, "tags", cells, storage, |it| Some(it as i32))?,
            );
        }
        Ok(())
    }

    /// The `count` values of an array, each of which `convert` must take.
    fn array<T>(
        &self,
        piece: &Piece,
        name: &str,
        count: usize,
        storage: Storage,
        convert: impl Fn(f64) -> Option<T>,
    ) -> Result<Vec<T>> {
        let Some(tag) = piece.arrays.get(name).filter(|_| count > 0) else {
            let missing = Error::input(format!("the piece has no array `{name}`"));
            return if count == 0 { Ok(Vec::new()) } else { self.at(&piece.tag, Err(missing)) };
        };
        let checked = |at: usize, value: f64| {
            convert(value).ok_or_else(|| {
                Error::input(format!("value {at} of `{name}` is {value}, which is out of range"))
            })
        };
        let range = self.text_of(tag);
        let text = &self.bytes[range.clone()];
        if tag.get("format") == "ascii" {
            let mut cursor =
                Cursor::new(self.cursor.name, &self.bytes[..range.end]).from(range.start);
            let what = format!("one of the {count} values of `{name}`");
            return (0..count)
                .map(|at| cursor.number(&what).and_then(|it| cursor.place(checked(at, it))))
                .collect();
        }
        let decode = || {
            let (scalar, packed): (_, Vec<_>) = (
                scalar_of(tag)?,
                text.iter().copied().filter(|it| !it.is_ascii_whitespace()).collect(),
            );
            let source = if tag.get("format") == "appended" {
                self.appended(tag)?
            } else {
                Source::Base64(&packed, Vec::new())
            };
            let bytes = storage
                .bytes(source, count * scalar.size())
                .map_err(|error| error.at(format_args!("`{name}`")))?;
            let values = bytes.chunks(scalar.size()).map(|it| scalar.decode(it, storage.encoding));
            values.enumerate().map(|(at, value)| checked(at, value)).collect()
        };
        self.at(tag, decode())
    }

    /// Where an array's own text is. VTK puts its keys after that.
    fn text_of(&self, array: &Tag) -> std::ops::Range<usize> {
        let rest = &self.bytes[array.end..];
        array.end..array.end + rest.iter().position(|&it| it == b'<').unwrap_or(rest.len())
    }

    fn appended(&self, array: &Tag) -> Result<Source<'a>> {
        let offset = array.number("offset")? as usize;
        let source = |tag: &Tag| {
            let bytes =
                self.bytes[tag.end..].trim_ascii_start().strip_prefix(b"_")?.get(offset..)?;
            Some(if tag.get("encoding") == "raw" {
                Source::Raw(bytes)
            } else {
                Source::Base64(bytes, Vec::new())
            })
        };
        self.appended
            .as_ref()
            .and_then(source)
            .ok_or_else(|| Error::input(format!("there is no appended data at {offset}")))
    }

    /// Puts any error on the line of `tag`.
    fn at<T>(&self, tag: &Tag, result: Result<T>) -> Result<T> {
        self.cursor.from(tag.end).place(result)
    }
}
