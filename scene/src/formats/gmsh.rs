//! Gmsh's MSH format, versions 2.2 and 4.1, as text or binary.

use std::collections::HashMap;

use passflow_core::Result;

use super::bytes::{Encoding, Scalar};
use super::cursor::Cursor;
use super::volume::{Cell, RawMesh};

const REAL: Scalar = Scalar::Real(8);

pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<RawMesh> {
    let mut reader = Reader {
        cursor: Cursor::new(name, bytes),
        size: Scalar::Unsigned(4),
        nodes: Vec::new(),
        groups: HashMap::new(),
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
            (b"Nodes" | b"ParametricNodes" | b"Elements", None) => {
                return Err(reader.cursor.error("$MeshFormat must come first"));
            }
            (b"Nodes", Some(true)) => reader.node_blocks()?,
            (b"Nodes", Some(false)) => reader.node_list(false)?,
            (b"ParametricNodes", Some(false)) => reader.node_list(true)?,
            (b"Elements", Some(true)) => reader.element_blocks()?,
            (b"Elements", Some(false)) => reader.element_list()?,
            _ => {
                let start = reader.cursor;
                if section == b"Entities" && reader.entities().is_err() {
                    reader.groups.clear();
                    reader.mesh.notes.push(
                        "its physical groups cannot be read, so its tags are its volumes' numbers"
                            .into(),
                    );
                }
                reader.cursor = start;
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

struct Reader<'a> {
    cursor: Cursor<'a>,
    /// Of counts and numbers, in a binary file.
    size: Scalar,
    /// Of the element that is being read.
    nodes: Vec<u64>,
    /// The first physical group of each volume that has one.
    groups: HashMap<i32, i32>,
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
            let is_big_endian = self.cursor.take(4, "the number 1")? == 1_u32.to_be_bytes();
            self.cursor.encoding =
                if is_big_endian { Encoding::BigEndian } else { Encoding::LittleEndian };
            self.size = Scalar::Unsigned(if version > 4.0 && size == 8 { 8 } else { 4 });
        }
        Ok(version > 4.0)
    }

    fn entities(&mut self) -> Result<()> {
        let counts = (0..4).map(|_| self.count("entities")).collect::<Result<Vec<_>>>()?;
        for dimension in (0..4).flat_map(|it| std::iter::repeat_n(it, counts[it])) {
            let number = self.integer("an entity's number")?;
            let coordinates = if dimension == 0 { 3 } else { 6 };
            (0..coordinates).try_for_each(|_| self.cursor.value(REAL, "a coordinate").map(drop))?;
            let groups = self.tags()?;
            self.groups.extend(groups.first().filter(|_| dimension == 3).map(|&it| (number, it)));
            if dimension > 0 {
                let _boundary = self.tags()?;
            }
        }
        Ok(())
    }

    /// A count, and that many tags.
    fn tags(&mut self) -> Result<Vec<i32>> {
        (0..self.count("tags")?).map(|_| self.integer("a tag")).collect()
    }

    fn node_list(&mut self, is_parametric: bool) -> Result<()> {
        for _ in 0..self.count_line("nodes")? {
            let (number, position) = (self.size("a node's number")?, self.cursor.position(REAL)?);
            self.cursor.place(self.mesh.add_node(number, position))?;
            if is_parametric {
                let [dimension, _entity] =
                    [self.integer("a dimension")?, self.integer("an entity's number")?];
                // Only curves and surfaces have any.
                (0..dimension % 3)
                    .try_for_each(|_| self.cursor.value(REAL, "a parameter").map(drop))?;
            }
        }
        Ok(())
    }

    fn node_blocks(&mut self) -> Result<()> {
        for _ in 0..self.block_count("nodes")? {
            let [dimension, _entity, is_parametric] = self.block_header()?;
            let numbers = (0..self.count("nodes")?).map(|_| self.size("a node's number"));
            for number in numbers.collect::<Result<Vec<_>>>()? {
                let position = self.cursor.position(REAL)?;
                for _ in 0..if is_parametric == 0 { 0 } else { dimension } {
                    self.cursor.value(REAL, "a parameter")?;
                }
                self.cursor.place(self.mesh.add_node(number, position))?;
            }
        }
        Ok(())
    }

    fn element_list(&mut self) -> Result<()> {
        let mut left = self.count_line("elements")?;
        while left > 0 {
            // Binary files group elements under a header; text gives each one's after its number.
            let header = (self.cursor.encoding != Encoding::Text)
                .then(|| self.block_header())
                .transpose()?;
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
                // The physical group comes first, and then the entity.
                self.mesh.tag = 0;
                for order in 0..tags {
                    let tag = self.integer("a tag")?;
                    if order < 2 && self.mesh.tag == 0 {
                        self.mesh.tag = tag;
                    }
                }
                self.element(number, kind)?;
            }
            left -= count;
        }
        Ok(())
    }

    fn element_blocks(&mut self) -> Result<()> {
        for _ in 0..self.block_count("elements")? {
            let [_dimension, entity, kind] = self.block_header()?;
            let ungrouped = if self.groups.is_empty() { entity } else { 0 };
            self.mesh.tag = self.groups.get(&entity).copied().unwrap_or(ungrouped);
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
        self.nodes.clear();
        for _ in 0..node_count {
            let node = self.size("a node's number")?;
            self.nodes.push(node);
        }
        self.cursor.place(self.mesh.add_cell(number, cell, &self.nodes))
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
        self.cursor.count(self.size, what)
    }

    fn size(&mut self, what: &str) -> Result<u64> {
        self.cursor.whole(self.size, what)
    }

    fn integer(&mut self, what: &str) -> Result<i32> {
        match self.cursor.encoding {
            Encoding::Text => self.cursor.number(what),
            _ => Ok(self.cursor.value(Scalar::Signed(4), what)? as i32),
        }
    }
}

/// What an element type is, and how many nodes it has.
#[rustfmt::skip]
fn cell_of(kind: i32) -> Option<(Cell, usize)> {
    const TYPES: [(Cell, &[(i32, usize)]); 7] = [
        (Cell::Tet, &[(4, 4), (11, 10), (29, 20), (30, 35), (31, 56)]),
        (Cell::Polygon(3), &[(2, 3), (9, 6), (20, 9), (21, 10), (22, 12), (23, 15), (24, 15), (25, 21)]),
        (Cell::Polygon(4), &[(3, 4), (16, 8), (10, 9), (36, 16), (37, 25)]),
        (Cell::Line, &[(15, 1), (1, 2), (8, 3), (26, 4), (27, 5), (28, 6)]),
        (Cell::Hexahedron, &[(5, 8), (17, 20), (12, 27), (92, 64), (93, 125)]),
        (Cell::Wedge, &[(6, 6), (18, 15), (13, 18)]),
        (Cell::Pyramid, &[(7, 5), (19, 13), (14, 14)]),
    ];
    TYPES.into_iter().find_map(|(cell, table)| {
        table.iter().find(|&&(known, _)| known == kind).map(|&(_, nodes)| (cell, nodes))
    })
}
