//! MEDIT's format, as text (`.mesh`) or binary (`.meshb`).

use passflow_core::Result;

use super::bytes::{Encoding, Scalar};
use super::cursor::Cursor;
use super::volume::{Cell, RawMesh};

#[derive(Clone, Copy)]
enum Section {
    Dimension,
    Vertices,
    /// With this many nodes.
    Cells(Cell, usize),
    End,
}

/// Each one's keyword in text, and its code in a binary file.
const SECTIONS: [(&str, u64, Section); 13] = [
    ("Dimension", 3, Section::Dimension),
    ("Vertices", 4, Section::Vertices),
    ("Edges", 5, Section::Cells(Cell::Line, 2)),
    ("Triangles", 6, Section::Cells(Cell::Polygon(3), 3)),
    ("Quadrilaterals", 7, Section::Cells(Cell::Polygon(4), 4)),
    ("Tetrahedra", 8, Section::Cells(Cell::Tet, 4)),
    ("Prisms", 9, Section::Cells(Cell::Wedge, 6)),
    ("Hexahedra", 10, Section::Cells(Cell::Hexahedron, 8)),
    ("TrianglesP2", 24, Section::Cells(Cell::Polygon(3), 6)),
    ("TetrahedraP2", 30, Section::Cells(Cell::Tet, 10)),
    ("HexahedraQ2", 33, Section::Cells(Cell::Hexahedron, 27)),
    ("Pyramids", 49, Section::Cells(Cell::Pyramid, 5)),
    ("End", 54, Section::End),
];

struct Reader<'a> {
    cursor: Cursor<'a>,
    version: u64,
    dimension: u64,
    mesh: RawMesh,
    skipped: usize,
}

pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<RawMesh> {
    let mut cursor = Cursor::new(name, bytes);
    match bytes.first_chunk() {
        Some([1, 0, 0, 0]) => cursor.encoding = Encoding::LittleEndian,
        Some([0, 0, 0, 1]) => cursor.encoding = Encoding::BigEndian,
        _ => {}
    }
    match cursor.encoding {
        Encoding::Text => cursor.expect("MeshVersionFormatted")?,
        _ => drop(cursor.take(4, "the number 1")?),
    }
    let version = cursor.whole(Scalar::Signed(4), "the format's version")?;
    let mut reader = Reader { cursor, version, dimension: 3, mesh: RawMesh::default(), skipped: 0 };
    loop {
        match reader.next_section()? {
            Section::Dimension => reader.dimension()?,
            Section::Vertices => reader.vertices()?,
            Section::Cells(cell, nodes) => reader.cells(cell, nodes)?,
            Section::End => break,
        }
    }
    let skipped = (reader.skipped, "other sections, such as normals or ridges, were left out");
    reader.mesh.notes.extend(super::counted([skipped]));
    Ok(reader.mesh)
}

impl Reader<'_> {
    fn next_section(&mut self) -> Result<Section> {
        loop {
            let found =
                if self.cursor.encoding == Encoding::Text { self.keyword()? } else { self.code()? };
            match found {
                Some(section) => return Ok(section),
                None => self.skipped += 1,
            }
        }
    }

    /// Passes over a section that is not known.
    fn keyword(&mut self) -> Result<Option<Section>> {
        let word = self.cursor.word();
        // Some programs leave out `End`, but a file that stops before its solids has been cut short.
        if word.is_empty() && self.mesh.has_solids() {
            return Ok(Some(Section::End));
        }
        if !word.first().is_some_and(u8::is_ascii_alphabetic) {
            return Err(self.cursor.unexpected(word, "a keyword, such as `Tetrahedra` or `End`"));
        }
        let known = SECTIONS.iter().find(|it| word.eq_ignore_ascii_case(it.0.as_bytes()));
        while known.is_none() && self.cursor.next_byte().is_some_and(|it| !it.is_ascii_alphabetic())
        {
            self.cursor.word();
        }
        Ok(known.map(|it| it.2))
    }

    fn code(&mut self) -> Result<Option<Section>> {
        let code = self.cursor.whole(Scalar::Signed(4), "a section's code")?;
        let known = SECTIONS.iter().find(|it| it.1 == code).map(|it| it.2);
        if !matches!(known, Some(Section::End)) {
            let width = Scalar::Signed(if self.version < 3 { 4 } else { 8 });
            let next = self.cursor.whole(width, "the next section's place")?;
            if known.is_none() {
                self.cursor.skip_to(next, "the next section")?;
            }
        }
        Ok(known)
    }

    fn dimension(&mut self) -> Result<()> {
        self.dimension = self.cursor.whole(Scalar::Signed(4), "the dimension")?;
        match self.dimension {
            2 | 3 => Ok(()),
            other => Err(self.cursor.error(format!("the dimension is {other}, not 2 or 3"))),
        }
    }

    fn vertices(&mut self) -> Result<()> {
        let real = Scalar::Real(if self.version < 2 { 4 } else { 8 });
        for _ in 0..self.cursor.count(self.integer(), "vertices")? {
            let mut position = glam::Vec3::ZERO;
            for axis in 0..self.dimension as usize {
                position[axis] = self.cursor.next_coordinate(real)?;
            }
            self.cursor.value(self.integer(), "a reference")?;
            self.cursor.place(self.mesh.add_node(self.mesh.node_count() as u64 + 1, position))?;
        }
        Ok(())
    }

    fn cells(&mut self, cell: Cell, node_count: usize) -> Result<()> {
        let (integer, mut nodes) = (self.integer(), vec![0; node_count]);
        for number in 1..=self.cursor.count(integer, "elements")? {
            for node in &mut nodes {
                *node = self.cursor.whole(integer, "a vertex's number")?;
            }
            self.mesh.tag = self.cursor.value(integer, "a reference")? as i32;
            self.cursor.place(self.mesh.add_cell(number as u64, cell, &nodes))?;
        }
        Ok(())
    }

    fn integer(&self) -> Scalar {
        Scalar::Signed(if self.version < 4 { 4 } else { 8 })
    }
}
