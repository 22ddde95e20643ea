//! Where a sparse matrix keeps its entries.
//!
//! Rows are stored in slices of 32, entry by entry, so that neighbouring invocations read
//! neighbouring memory (sliced ELL). They are ordered by colour, so that a colour is one range,
//! and then by length, so that slices need little padding. Vectors keep the user's order.
//!
//! A *node* is one row, or the four rows of an affine coarse node, which share their columns.

use std::cmp::Reverse;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use passflow_core::{Error, ErrorKind, Lists, Result, element};

use crate::ops::colouring::colour;

pub(crate) const SLICE: usize = 32;

/// Rows are sorted by length only among this many, which keeps the locality of the user's order.
const SORTING_WINDOW: usize = 256;

/// Older lavapipe drivers silently end a kernel's loops after 65,535 iterations.
pub(crate) const MAX_LOOP: usize = 30_000;

/// As in `rows.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Row {
    index: u32,
    first: u32,
    earlier_end: u32,
    end: u32,
}
element!(Row { index, first, earlier_end, end });

#[derive(Debug)]
pub(crate) struct Pattern {
    pub node_rows: usize,
    /// The nodes in each node's rows, in stored order: itself, those of earlier colours, the rest.
    pub coupled: Lists<u32>,
    /// The places of each colour's rows.
    pub colours: Vec<Range<usize>>,
    /// The rows by place.
    pub rows: Vec<Row>,
    pub slot_count: usize,
    first_slots: Vec<u32>,
}

impl Pattern {
    /// The pattern in which each node has entries for itself and for its `neighbours`, which
    /// must be distinct other nodes.
    pub fn new(neighbours: &Lists<u32>, node_rows: usize) -> Result<Self> {
        let colours = colour(&mutual(neighbours));
        let stored_order = |(node, others): (usize, &[u32])| {
            let mut nodes = [&[node as u32], others].concat();
            nodes[1..].sort_by_key(|&other| colours[other as usize] > colours[node]);
            nodes
        };
        let coupled: Lists<u32> = neighbours.iter().enumerate().map(stored_order).collect();
        if let Some(node) = coupled.iter().position(|nodes| nodes.len() * node_rows > MAX_LOOP) {
            let message = format!("row {} has over {MAX_LOOP} entries", node * node_rows);
            return Err(Error::new(ErrorKind::Limit, message));
        }

        let colour_count = colours.iter().max().map_or(0, |&last| last as usize + 1);
        let Lists { starts, items: mut order } =
            Lists::group(colour_count, colours.iter().copied().zip(0_usize..));
        let ranges = starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
        for range in ranges.clone() {
            let windows = order[range].chunks_mut(SORTING_WINDOW);
            windows.for_each(|nodes| nodes.sort_by_key(|&node| Reverse(coupled[node].len())));
        }

        let (mut rows, mut first_slots, mut slot_count) = (Vec::new(), vec![0; order.len()], 0);
        let node_stride = node_rows * SLICE;
        for slice in order.chunks(SLICE / node_rows) {
            for (first, &node) in (slot_count..).step_by(node_rows).zip(slice) {
                first_slots[node] = first as u32;
                let others = coupled[node].iter();
                let earlier =
                    others.filter(|&&other| colours[other as usize] <= colours[node]).count();
                rows.extend((0..node_rows).map(|row| Row {
                    index: (node * node_rows + row) as u32,
                    first: (first + row) as u32,
                    earlier_end: (first + row + earlier * node_stride) as u32,
                    end: (first + row + coupled[node].len() * node_stride) as u32,
                }));
            }
            slot_count +=
                slice.iter().map(|&node| coupled[node].len()).max().unwrap_or(0) * node_stride;
        }
        let colours = ranges.map(|nodes| nodes.start * node_rows..nodes.end * node_rows).collect();
        Ok(Self { node_rows, coupled, colours, rows, slot_count, first_slots })
    }

    /// The column and the slot of each entry of `row`.
    pub fn entries(&self, row: usize) -> impl Iterator<Item = (usize, usize)> {
        let (node, size) = (row / self.node_rows, self.node_rows);
        let columns =
            self.coupled[node].iter().flat_map(move |&to| (to as usize * size..).take(size));
        columns.zip((self.first_slots[node] as usize + row % size..).step_by(SLICE))
    }

    pub fn slot(&self, row: usize, column: usize) -> Option<usize> {
        self.entries(row).find(|&(other, _)| other == column).map(|(_, slot)| slot)
    }

    /// The column of each slot.
    pub fn columns(&self) -> Vec<u32> {
        let mut columns = vec![0; self.slot_count];
        for (column, slot) in (0..self.rows.len()).flat_map(|row| self.entries(row)) {
            columns[slot] = column as u32;
        }
        columns
    }
}

/// `neighbours`, with each link present in both directions.
fn mutual(neighbours: &Lists<u32>) -> Lists<u32> {
    let links = (0..).zip(neighbours.iter()).flat_map(|(node, others)| {
        others.iter().flat_map(move |&other| [(node, other), (other, node)])
    });
    Lists::group(neighbours.len(), links).sorted_unique()
}
