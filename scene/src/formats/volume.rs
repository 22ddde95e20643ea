//! From the nodes and cells that a file holds to a mesh that can be simulated.

use std::collections::HashMap;

use glam::Vec3;
use passflow_core::mesh::{TetMesh, keep_used};
use passflow_core::{Error, Lists, Result};

use super::surface::{Corner, RawSurface};
use super::{Loaded, Mesh, counted, limits};

/// A kind of cell. Its corners come first among its nodes, in the order that Gmsh, MEDIT and VTK share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    /// A point or a line, of any number of nodes.
    Line,
    /// With this many corners.
    Polygon(usize),
    Tet,
    Pyramid,
    Wedge,
    Hexahedron,
    /// A solid that cannot be split.
    Other,
}

impl Cell {
    pub fn corners(self) -> usize {
        match self {
            Self::Line | Self::Other => 0,
            Self::Polygon(corners) => corners,
            Self::Tet => 4,
            Self::Pyramid => 5,
            Self::Wedge => 6,
            Self::Hexahedron => 8,
        }
    }

    /// The faces of a solid that is to be split.
    fn faces(self) -> &'static [&'static [usize]] {
        match self {
            Self::Pyramid => &[&[0, 1, 2, 3], &[0, 4, 1], &[1, 4, 2], &[2, 4, 3], &[3, 4, 0]],
            Self::Wedge => &[&[0, 1, 2], &[3, 5, 4], &[0, 3, 4, 1], &[1, 4, 5, 2], &[2, 5, 3, 0]],
            _ => &[
                &[0, 1, 2, 3],
                &[4, 7, 6, 5],
                &[0, 4, 5, 1],
                &[1, 5, 6, 2],
                &[2, 6, 7, 3],
                &[3, 7, 4, 0],
            ],
        }
    }
}

/// The vertex that each of a file's node numbers stands for.
enum Numbering {
    /// They count up from this one, as in most files.
    From(u64),
    Any(HashMap<u64, u32>),
}

impl Default for Numbering {
    fn default() -> Self {
        Self::From(0)
    }
}

#[derive(Default)]
pub(super) struct RawMesh {
    vertices: Vec<Vec3>,
    numbering: Numbering,
    tets: Vec<[u32; 4]>,
    /// Of each tet's element, in the file.
    numbers: Vec<u64>,
    tags: Vec<i32>,
    /// Of the cells that are added next.
    pub tag: i32,
    polygons: Vec<Vec<u32>>,
    lines: usize,
    curved: usize,
    split: usize,
    others: usize,
    pub notes: Vec<String>,
}

impl RawMesh {
    pub fn node_count(&self) -> usize {
        self.vertices.len()
    }

    pub fn tet_count(&self) -> usize {
        self.tets.len()
    }

    /// Tags the tets from `first` on, from the `tags` of their elements, by number.
    pub fn tag_from(&mut self, first: usize, tags: &[i32]) {
        for (tag, &number) in self.tags[first..].iter_mut().zip(&self.numbers[first..]) {
            *tag = tags.get(number as usize).copied().unwrap_or_default();
        }
    }

    pub fn has_solids(&self) -> bool {
        !self.tets.is_empty()
    }

    pub fn add_node(&mut self, number: u64, position: Vec3) -> Result<()> {
        let index = limits::check(self.vertices.len() as u64 + 1, "nodes")? as u32 - 1;
        match &mut self.numbering {
            Numbering::From(first) if index == 0 => *first = number,
            Numbering::From(first) if number.checked_sub(*first) == Some(index.into()) => {}
            Numbering::From(first) => {
                self.numbering =
                    Numbering::Any((0..index).map(|at| (*first + u64::from(at), at)).collect());
                return self.add_node(number, position);
            }
            Numbering::Any(indices) => {
                if indices.insert(number, index).is_some() {
                    return Err(Error::input(format!("node {number} is given twice")));
                }
            }
        }
        self.vertices.push(position);
        Ok(())
    }

    /// Adds the element `number`. Any `nodes` after its corners make it curved.
    pub fn add_cell(&mut self, number: u64, cell: Cell, nodes: &[u64]) -> Result<()> {
        let needed =
            if let Cell::Polygon(corners) = cell { corners.max(3) } else { cell.corners() };
        if nodes.len() < needed {
            return Err(Error::input(format!(
                "element {number} needs {needed} nodes, and has {}",
                nodes.len()
            )));
        }
        let index = |&node: &u64| {
            let index = match &self.numbering {
                Numbering::From(first) => node
                    .checked_sub(*first)
                    .filter(|&at| at < self.vertices.len() as u64)
                    .map(|at| at as u32),
                Numbering::Any(indices) => indices.get(&node).copied(),
            };
            index.ok_or_else(|| {
                Error::input(format!("element {number} uses node {node}, which is not given"))
            })
        };
        nodes[needed..].iter().try_for_each(|node| index(node).map(drop))?;
        let corners = || nodes[..needed].iter().map(index).collect::<Result<Vec<_>>>();
        match cell {
            Cell::Line => self.lines += 1,
            Cell::Other => self.others += 1,
            Cell::Polygon(_) => self.polygons.push(corners()?),
            Cell::Tet => self.tets.push([
                index(&nodes[0])?,
                index(&nodes[1])?,
                index(&nodes[2])?,
                index(&nodes[3])?,
            ]),
            _ => self.split_solid(cell, &corners()?),
        }
        self.curved += usize::from(needed > 0 && nodes.len() > needed);
        self.numbers.resize(self.tets.len(), number);
        self.tags.resize(self.tets.len(), self.tag);
        limits::check((self.tets.len() + self.polygons.len()) as u64, "cells").map(drop)
    }

    /// Joins the first corner to each far face. Every face is cut through its own first corner, so
    /// neighbours agree (Dompierre et al. 1999).
    fn split_solid(&mut self, cell: Cell, corners: &[u32]) {
        let (apex, start) = (corners.iter().copied().min().unwrap_or_default(), self.tets.len());
        for face in cell.faces() {
            let mut face: Vec<_> = face.iter().map(|&at| corners[at]).collect();
            let first = (0..face.len()).min_by_key(|&at| face[at]).unwrap_or_default();
            face.rotate_left(first);
            let tets = face[1..].windows(2).map(|pair| [apex, face[0], pair[0], pair[1]]);
            self.tets.extend(tets.filter(|_| face[0] != apex));
        }
        // The formats differ on which way round these cells go, so that is no repair.
        for tet in &mut self.tets[start..] {
            if TetMesh::signed_volume(tet.map(|at| self.vertices[at as usize])) < Some(0.0) {
                tet.swap(2, 3);
            }
        }
        self.split += 1;
    }

    /// With no solid cells, its faces are a surface.
    pub fn repair(mut self) -> Result<Loaded<Mesh>> {
        let left_out = if self.has_solids() {
            "points, lines and faces were left out"
        } else {
            "points and lines were left out"
        };
        self.notes.extend(counted([
            (self.lines + if self.has_solids() { self.polygons.len() } else { 0 }, left_out),
            (self.others, "cells of kinds that cannot be split were left out"),
            (self.split, "hexahedra, wedges and pyramids were split into tetrahedra"),
            (self.curved, "higher-order cells were reduced to their corners"),
        ]));
        if !self.has_solids() {
            return self.into_surface()?.repair();
        }
        let is_repeated = find_repeated(&self.tets, self.vertices.len());
        let Self { vertices, tets, numbers, tags, mut notes, .. } = self;
        let (tets, numbers, tags) =
            (unless(tets, &is_repeated), unless(numbers, &is_repeated), unless(tags, &is_repeated));
        notes.extend(counted([(
            is_repeated.len() - tets.len(),
            "repeated tetrahedra were dropped",
        )]));
        let whole = Loaded { mesh: (), repairs: notes };
        whole
            .and_then(|()| without_flat(vertices, tets, tags, |tet| numbers[tet]))?
            .try_map(|mesh| Ok(Mesh::Tets(mesh)))
    }

    fn into_surface(self) -> Result<RawSurface> {
        if self.polygons.is_empty() {
            let others = self.lines + self.others;
            let error = Error::input(format!(
                "there are no tetrahedra and no faces, only {others} other cells"
            ));
            return Err(error.help("is the file whole? To mesh a volume with tets, use `gmsh -3`"));
        }
        let mut surface = RawSurface::of(self.vertices, &[]);
        surface.notes = self.notes;
        for polygon in self.polygons {
            surface.add_polygon(&polygon.into_iter().map(Corner::at).collect::<Vec<_>>())?;
        }
        Ok(surface)
    }
}

fn unless<T>(mut items: Vec<T>, is_dropped: &[bool]) -> Vec<T> {
    let mut flags = is_dropped.iter();
    items.retain(|_| flags.next() == Some(&false));
    items
}

/// Whether each tet has the corners of an earlier one. Gmsh 2 writes one again for each group that it is in.
fn find_repeated(tets: &[[u32; 4]], vertex_count: usize) -> Vec<bool> {
    let keyed = (0_u32..).zip(tets).map(|(index, &(mut corners))| {
        corners.sort_unstable();
        (corners[0], (corners, index))
    });
    let mut is_repeated = vec![false; tets.len()];
    for pair in Lists::group(vertex_count, keyed).sorted_unique().items.windows(2) {
        is_repeated[pair[1].1 as usize] = pair[0].0 == pair[1].0;
    }
    is_repeated
}

/// The mesh of those `tets` that have a volume. `number_of` gives what a user calls one.
pub(crate) fn without_flat(
    vertices: Vec<Vec3>,
    tets: Vec<[u32; 4]>,
    tags: Vec<i32>,
    number_of: impl Fn(usize) -> u64,
) -> Result<Loaded<TetMesh>> {
    let (mut is_flat, mut flat, mut inverted) = (Vec::with_capacity(tets.len()), Vec::new(), 0);
    for (index, corners) in tets.iter().enumerate() {
        let volume = TetMesh::signed_volume(corners.map(|corner| vertices[corner as usize]));
        inverted += usize::from(volume.is_some_and(|it| it < 0.0));
        is_flat.push(volume.is_none());
        flat.extend(volume.is_none().then(|| number_of(index)));
    }
    let (mut tets, tags) = (unless(tets, &is_flat), unless(tags, &is_flat));
    if tets.is_empty() {
        return Err(Error::input(format!("none of the {} tetrahedra has a volume", flat.len())));
    }
    let stored = vertices.len();
    let vertices = keep_used(vertices, tets.as_flattened_mut());
    let first_flat = flat.first().copied().unwrap_or_default();
    let repairs = counted([
        (
            flat.len(),
            &format!("tetrahedra with no volume were dropped, the first element {first_flat}"),
        ),
        (inverted, "inverted tetrahedra were turned the right way"),
        (stored - vertices.len(), "nodes that no tetrahedron uses were dropped"),
    ]);
    Ok(Loaded { mesh: TetMesh::new(vertices, tets)?.with_tags(tags)?, repairs })
}
