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
    colour_of: Vec<u32>,
}

/// A change in which some nodes gain twins, and share their links out among those.
pub(crate) struct Parting {
    /// For each new node, the one that it is a twin of.
    pub origins: Vec<u32>,
    /// The nodes whose neighbours may have changed, in order, and what those now are.
    pub neighbours: Vec<(u32, Vec<u32>)>,
}

impl Pattern {
    /// The pattern in which each node has entries for itself and for its `neighbours`, which
    /// must be distinct other nodes.
    pub fn new(neighbours: &Lists<u32>, node_rows: usize) -> Result<Self> {
        let colour_of = colour(&mutual(neighbours));
        let coupled: Lists<u32> = (0..)
            .zip(neighbours.iter())
            .map(|(node, it)| stored_order(node, it, &colour_of))
            .collect();
        if let Some(node) = coupled.iter().position(|nodes| nodes.len() * node_rows > MAX_LOOP) {
            let message = format!("row {} has over {MAX_LOOP} entries", node * node_rows);
            return Err(Error::new(ErrorKind::Limit, message));
        }

        let colour_count = colour_of.iter().max().map_or(0, |&last| last as usize + 1);
        let Lists { starts, items: mut order } =
            Lists::group(colour_count, colour_of.iter().copied().zip(0_u32..));
        let ranges = starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
        for range in ranges.clone() {
            let windows = order[range].chunks_mut(SORTING_WINDOW);
            windows
                .for_each(|nodes| nodes.sort_by_key(|&node| Reverse(coupled[node as usize].len())));
        }
        let colours = ranges.map(|nodes| nodes.start * node_rows..nodes.end * node_rows).collect();
        let (rows, first_slots) = (Vec::new(), vec![0; order.len()]);
        let mut pattern =
            Self { node_rows, coupled, colours, rows, slot_count: 0, first_slots, colour_of };
        pattern.give_slots(&order);
        pattern.rows = order.iter().flat_map(|&node| pattern.rows_of(node as usize)).collect();
        Ok(pattern)
    }

    /// The pattern after a `parting`, and the nodes that have new slots, in order. A node that only
    /// sees twins in place of their origins keeps its slots, and a twin has its origin's colour.
    pub fn parted(&self, Parting { origins, neighbours }: &Parting) -> (Self, Vec<u32>) {
        let (before, node_rows) = (self.coupled.len() as u32, self.node_rows);
        let origin =
            |node: u32| node.checked_sub(before).map_or(node, |twin| origins[twin as usize]);
        let (colour_of, mut moved) = (with_twins(&self.colour_of, origins), Vec::new());
        let renamed = |node: u32, others: &[u32]| {
            let old = (node < before).then(|| &self.coupled[node as usize][1..])?;
            let heir = |&old: &u32| others.iter().copied().find(|&it| origin(it) == old);
            let heirs = (old.len() == others.len()).then(|| old.iter().map(heir))?;
            [Some(node)].into_iter().chain(heirs).collect::<Option<Vec<_>>>()
        };
        let coupled = self.coupled.replaced(neighbours.iter().map(|(node, others)| {
            let kept = renamed(*node, others);
            moved.extend(kept.is_none().then_some(*node));
            (*node, kept.unwrap_or_else(|| stored_order(*node, others, &colour_of)))
        }));
        let (colours, rows, first_slots) =
            (Vec::new(), Vec::new(), with_twins(&self.first_slots, origins));
        let mut next = Self {
            node_rows,
            coupled,
            colours,
            rows,
            slot_count: self.slot_count,
            first_slots,
            colour_of,
        };
        let mut order = moved.clone();
        order.sort_by_key(|&node| next.colour_of[node as usize]);
        next.give_slots(&order);

        let mut rows = Vec::with_capacity(next.coupled.len() * node_rows);
        for (colour, places) in (0..).zip(&self.colours) {
            let start = rows.len();
            for old in self.rows[places.clone()].chunks(node_rows) {
                let node = old[0].index as usize / node_rows;
                match next.first_slots[node] == old[0].first {
                    true => rows.extend(old),
                    false => rows.extend(next.rows_of(node)),
                }
            }
            let twins =
                (before as usize..next.coupled.len()).filter(|&it| next.colour_of[it] == colour);
            rows.extend(twins.flat_map(|twin| next.rows_of(twin)));
            next.colours.push(start..rows.len());
        }
        (Self { rows, ..next }, moved)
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

    /// Puts the rows of `nodes` in new slices.
    fn give_slots(&mut self, nodes: &[u32]) {
        for slice in nodes.chunks(SLICE / self.node_rows) {
            for (first, &node) in (self.slot_count..).step_by(self.node_rows).zip(slice) {
                self.first_slots[node as usize] = first as u32;
            }
            let longest = slice.iter().map(|&node| self.coupled[node as usize].len()).max();
            self.slot_count += longest.unwrap_or(0) * self.node_rows * SLICE;
        }
    }

    fn rows_of(&self, node: usize) -> impl Iterator<Item = Row> + use<> {
        let (others, size) = (&self.coupled[node], self.node_rows as u32);
        let is_earlier = |other: &&u32| self.colour_of[**other as usize] <= self.colour_of[node];
        let [earlier, all] = [others.iter().filter(is_earlier).count(), others.len()]
            .map(|it| (it * SLICE) as u32 * size);
        let firsts = (node as u32 * size..).zip(self.first_slots[node]..).take(self.node_rows);
        firsts.map(move |(index, first)| Row {
            index,
            first,
            earlier_end: first + earlier,
            end: first + all,
        })
    }
}

/// `values`, and then those at the `origins` again.
pub(crate) fn with_twins<T: Copy>(values: &[T], origins: &[u32]) -> Vec<T> {
    values.iter().chain(origins.iter().map(|&origin| &values[origin as usize])).copied().collect()
}

fn stored_order(node: u32, others: &[u32], colour_of: &[u32]) -> Vec<u32> {
    let mut nodes = [&[node], others].concat();
    nodes[1..].sort_by_key(|&other| colour_of[other as usize] > colour_of[node as usize]);
    nodes
}

/// `neighbours`, with each link present in both directions.
fn mutual(neighbours: &Lists<u32>) -> Lists<u32> {
    let links = (0..).zip(neighbours.iter()).flat_map(|(node, others)| {
        others.iter().flat_map(move |&other| [(node, other), (other, node)])
    });
    Lists::group(neighbours.len(), links).sorted_unique()
}
