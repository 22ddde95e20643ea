//! A body-centred cubic lattice, whose tets all have dihedral angles of 60° and 90°.
//!
//! Node `2 * cell` is a cell's lowest corner, and `2 * cell + 1` its centre. A tet joins the centres
//! of two cells to an edge of the face between them: `12 * cell + 4 * axis + edge`.

use glam::{UVec3, Vec3};

use crate::Result;
use crate::mesh::Shape;
use crate::mesh::generate::{cells_of, refuse_count};

/// Far beyond what a device holds, and well short of exhausting the host.
const MAX_CELLS: f64 = 8e6;

/// The cells on each side, so that everything near the surface has all its neighbours.
const MARGIN: u32 = 3;

pub(super) struct Lattice {
    /// The side of a cell, in m.
    pub spacing: f32,
    origin: Vec3,
    cells: UVec3,
}

impl Lattice {
    pub fn around((low, high): (Vec3, Vec3), resolution: usize) -> Result<Self> {
        let (sides, cells) = cells_of(Shape::Box(high - low), resolution)?;
        let (spacing, cells) =
            (sides.max_element() / cells.max_element(), cells + 2.0 * MARGIN as f32);
        let total = cells.as_dvec3().element_product();
        if total > MAX_CELLS {
            return Err(refuse_count(resolution, total, "cells"));
        }
        Ok(Self {
            spacing,
            origin: low.midpoint(high) - cells * spacing / 2.0,
            cells: cells.as_uvec3(),
        })
    }

    pub fn node_count(&self) -> u32 {
        2 * self.cells.element_product()
    }

    pub fn position(&self, node: u32) -> Vec3 {
        let cell = UVec3::splat(node / 2) / self.strides() % self.cells;
        self.origin + (cell.as_vec3() + (node % 2) as f32 / 2.0) * self.spacing
    }

    /// The nodes of the 27 cells around a point near the surface.
    pub fn nodes_near(&self, point: Vec3) -> impl Iterator<Item = u32> {
        let (first, strides) =
            (self.in_cells(point + self.spacing / 4.0).as_uvec3() - 1, self.strides());
        (0..54).map(move |at| {
            2 * (first + UVec3::new(at / 2 % 3, at / 6 % 3, at / 18)).dot(strides) + at % 2
        })
    }

    /// The tets that have all their nodes.
    pub fn tets(&self) -> impl Iterator<Item = u32> {
        let is_whole = |cell: &u32| {
            (UVec3::splat(*cell) / self.strides() % self.cells).cmplt(self.cells - 1).all()
        };
        (0..self.node_count() / 2).filter(is_whole).flat_map(|cell| 12 * cell..12 * cell + 12)
    }

    pub fn corners(&self, tet: u32) -> [u32; 4] {
        let (cell, axis, edge) = (tet / 12, tet as usize / 4 % 3, tet % 4);
        let stride = |turn: usize| self.strides()[(axis + turn) % 3];
        // The edge lies on the low or high side of the face along one axis, and runs along the other.
        let (across, along) =
            if edge < 2 { (stride(1), stride(2)) } else { (stride(2), stride(1)) };
        let start = cell + stride(0) + edge % 2 * across;
        [2 * cell + 1, 2 * (cell + stride(0)) + 1, 2 * start, 2 * (start + along)]
    }

    /// The tet that holds a point near the surface.
    pub fn tet_at(&self, point: Vec3) -> u32 {
        let place = self.in_cells(point);
        let offset = place.fract() - 0.5;
        let axis = offset.abs().max_position();
        let cell = place.as_uvec3().dot(self.strides())
            - u32::from(offset[axis] < 0.0) * self.strides()[axis];
        let [first, second] = [1, 2].map(|turn| offset[(axis + turn) % 3]);
        let edge = if first.abs() > second.abs() {
            u32::from(first > 0.0)
        } else {
            2 + u32::from(second > 0.0)
        };
        12 * cell + 4 * axis as u32 + edge
    }

    fn in_cells(&self, point: Vec3) -> Vec3 {
        ((point - self.origin) / self.spacing).clamp(Vec3::splat(1.5), self.cells.as_vec3() - 2.5)
    }

    fn strides(&self) -> UVec3 {
        UVec3::new(1, self.cells.x, self.cells.x * self.cells.y)
    }
}
