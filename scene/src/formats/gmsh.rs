//! Gmsh's MSH format, versions 2.2 and 4.1, as text or binary.

use glam::Vec3;
use passflow_core::Result;

use super::cursor::Cursor;
use super::repair::RawMesh;

pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<RawMesh> {
    let mut reader = Reader {
        cursor: Cursor::new(name, bytes),
        encoding: Encoding::Text,
        mesh: RawMesh::default(),
    };
    let mut is_version_4 = None;
    while reader.cursor.skip_blank() {
        let word = reader.cursor.word();
        let Some(section) = word.strip_prefix(b"$") else {
            return Err(reader.cursor.unexpected(word, "a Gmsh section, such as $MeshFormat"));
        };
        let end = [b"$End", section].concat();
        reader.cursor.skip_line();
        match (section, is_version_4) {
            (b"MeshFormat", _) => is_version_4 = Some(reader.format()?),
            (b"Nodes" | b"Elements", None) => {
                return Err(reader.cursor.error("$MeshFormat must come first"));
            }
            (b"Nodes", Some(true)) => reader.node_blocks()?,
            (b"Nodes", Some(false)) => reader.node_list()?,
            (b"Elements", Some(true)) => reader.element_blocks()?,
            (b"Elements", Some(false)) => reader.element_list()?,
            _ => {
                reader.cursor.skip_past(&end)?;
                continue;
            }
        }
        let word = reader.cursor.word();
        if word != end {
            return Err(reader.cursor.unexpected(word, &String::from_utf8_lossy(&end)));
        }
    }
    Ok(reader.mesh)
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Text,
    Binary { is_big_endian: bool, has_wide_sizes: bool },
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    encoding: Encoding,
    mesh: RawMesh,
}

impl Reader<'_> {
    /// Reads the header, and says whether the version is 4.1.
    fn format(&mut self) -> Result<bool> {
        let version: f64 = self.cursor.number("the format's version")?;
        if version != 4.1 && !(2.0..=2.2).contains(&version) {
            let error =
                self.cursor.error(format!("version {version} of the format is not supported"));
            return Err(error.help("convert it: gmsh FILE -save -format msh41 -o NEW.msh"));
        }
        let is_binary = self.cursor.number::<u8>("0 for text or 1 for binary")? != 0;
        let size: u8 = self.cursor.number("the size of a number")?;
        if is_binary {
            self.cursor.skip_line();
            let is_big_endian = self.cursor.binary("the number 1")? == 1_u32.to_be_bytes();
            self.encoding =
                Encoding::Binary { is_big_endian, has_wide_sizes: version > 4.0 && size == 8 };
        }
        Ok(version > 4.0)
    }

    fn node_list(&mut self) -> Result<()> {
        for _ in 0..self.count_line("nodes")? {
            let (number, position) = (self.size("a node's number")?, self.position()?);
            self.mesh.add_node(&self.cursor, number, position)?;
        }
        Ok(())
    }

    fn node_blocks(&mut self) -> Result<()> {
        for _ in 0..self.block_count("nodes")? {
            let [dimension, _entity, is_parametric] = self.block_header()?;
            let numbers = (0..self.count("nodes")?).map(|_| self.size("a node's number"));
            for number in numbers.collect::<Result<Vec<_>>>()? {
                let position = self.position()?;
                for _ in 0..if is_parametric == 0 { 0 } else { dimension } {
                    self.real()?;
                }
                self.mesh.add_node(&self.cursor, number, position)?;
            }
        }
        Ok(())
    }

    fn element_list(&mut self) -> Result<()> {
        let mut left = self.count_line("elements")?;
        while left > 0 {
            // Binary files group elements under a header; text gives each one's after its number.
            let header =
                (self.encoding != Encoding::Text).then(|| self.block_header()).transpose()?;
            let count = header.map_or(1, |[_, count, _]| count as usize);
            if !(1..=left).contains(&count) {
                return Err(self
                    .cursor
                    .error(format!("a group has {count} elements, of {left} left")));
            }
            for _ in 0..count {
                let number = self.size("an element's number")?;
                let (kind, tags) = match header {
                    Some([kind, _, tags]) => (kind, tags),
                    None => (self.integer("an element's type")?, self.integer("a count of tags")?),
                };
                (0..tags).try_for_each(|_| self.integer("a tag").map(drop))?;
                self.element(number, kind)?;
            }
            left -= count;
        }
        Ok(())
    }

    fn element_blocks(&mut self) -> Result<()> {
        for _ in 0..self.block_count("elements")? {
            let [_dimension, _entity, kind] = self.block_header()?;
            for _ in 0..self.count("elements")? {
                let number = self.size("an element's number")?;
                self.element(number, kind)?;
            }
        }
        Ok(())
    }

    fn element(&mut self, number: u64, kind: i32) -> Result<()> {
        let Some((cell, node_count)) = cell_of(kind) else {
            return Err(self
                .cursor
                .error(format!("element {number} is of the unknown type {kind}")));
        };
        let mut corners = [0; 4];
        for place in 0..node_count {
            let node = self.size("a node's number")?;
            corners.iter_mut().skip(place).take(1).for_each(|corner| *corner = node);
        }
        match cell {
            Cell::Lower => self.mesh.lower_cells += 1,
            Cell::OtherSolid => self.mesh.other_solids += 1,
            Cell::Tet => {
                self.mesh.curved_tets += usize::from(node_count > 4);
                self.mesh.add_tet(&self.cursor, number, corners)?;
            }
        }
        Ok(())
    }

    /// A count on a line of its own, which is text even in a binary file.
    fn count_line(&mut self, what: &str) -> Result<usize> {
        let count = self.cursor.number(&format!("the number of {what}"))?;
        self.cursor.skip_line();
        self.cursor.plausible(count, what)
    }

    fn block_count(&mut self, what: &str) -> Result<usize> {
        let blocks = self.count("blocks")?;
        self.count(what)?;
        self.size("the lowest number")?;
        self.size("the highest number")?;
        Ok(blocks)
    }

    fn block_header(&mut self) -> Result<[i32; 3]> {
        let what = "a block's header";
        Ok([self.integer(what)?, self.integer(what)?, self.integer(what)?])
    }

    fn count(&mut self, what: &str) -> Result<usize> {
        let count = self.size(&format!("the number of {what}"))?;
        self.cursor.plausible(count, what)
    }

    fn position(&mut self) -> Result<Vec3> {
        let mut coordinate = || self.real().and_then(|value| self.cursor.coordinate(value));
        Ok(Vec3::new(coordinate()?, coordinate()?, coordinate()?))
    }

    fn size(&mut self, what: &str) -> Result<u64> {
        match self.encoding {
            Encoding::Text => self.cursor.number(what),
            Encoding::Binary { has_wide_sizes: true, .. } => {
                self.bytes(what).map(u64::from_le_bytes)
            }
            Encoding::Binary { .. } => {
                self.bytes(what).map(|bytes| u32::from_le_bytes(bytes).into())
            }
        }
    }

    fn integer(&mut self, what: &str) -> Result<i32> {
        match self.encoding {
            Encoding::Text => self.cursor.number(what),
            Encoding::Binary { .. } => self.bytes(what).map(i32::from_le_bytes),
        }
    }

    fn real(&mut self) -> Result<f64> {
        match self.encoding {
            Encoding::Text => self.cursor.number("a coordinate"),
            Encoding::Binary { .. } => self.bytes("a coordinate").map(f64::from_le_bytes),
        }
    }

    /// A binary number, in little-endian order.
    fn bytes<const N: usize>(&mut self, what: &str) -> Result<[u8; N]> {
        let mut bytes = self.cursor.binary(what)?;
        if matches!(self.encoding, Encoding::Binary { is_big_endian: true, .. }) {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

#[derive(Clone, Copy)]
enum Cell {
    Lower,
    Tet,
    OtherSolid,
}

/// What an element type is, and how many nodes it has. A tet's corners come first.
#[rustfmt::skip]
fn cell_of(kind: i32) -> Option<(Cell, usize)> {
    const LOWER: &[(i32, usize)] = &[
        (15, 1), (1, 2), (8, 3), (26, 4), (27, 5), (28, 6), (2, 3), (9, 6), (20, 9), (21, 10), (22, 12),
        (23, 15), (24, 15), (25, 21), (3, 4), (16, 8), (10, 9), (36, 16), (37, 25),
    ];
    const TETS: &[(i32, usize)] = &[(4, 4), (11, 10), (29, 20), (30, 35), (31, 56)];
    const SOLIDS: &[(i32, usize)] = &[
        (5, 8), (17, 20), (12, 27), (92, 64), (93, 125), (6, 6), (18, 15), (13, 18), (7, 5), (19, 13),
        (14, 14),
    ];
    let tables = [(Cell::Tet, TETS), (Cell::Lower, LOWER), (Cell::OtherSolid, SOLIDS)];
    tables.into_iter().find_map(|(cell, table)| {
        table.iter().find(|&&(known, _)| known == kind).map(|&(_, nodes)| (cell, nodes))
    })
}
