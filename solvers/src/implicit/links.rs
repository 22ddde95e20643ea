//! The matrix's blocks off its diagonal, each gathered from the elements that couple two vertices.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use passflow_core::{Buffer, Store, element};
use passflow_graph::{Graph, PassBuilder};

use crate::linear::{Pattern, SparseMatrix};

/// As in `assemble_links.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Link {
    first_term: u32,
    end_term: u32,
    slot: u32,
    mirror_slot: u32,
}
element!(Link { first_term, end_term, slot, mirror_slot });

#[derive(Default)]
pub(crate) struct LinkLists {
    links: Vec<Link>,
    terms: Vec<u32>,
}

impl LinkLists {
    /// Adds the links in an unpinned vertex's row, from the `(other vertex, term)` of each way in
    /// which it is coupled.
    pub fn add_row(&mut self, pattern: &Pattern, vertex: usize, couplings: &mut Vec<(u32, u32)>) {
        // A link belongs to its lower end, unless that end is pinned.
        let is_pinned = |other: u32| pattern.coupled[other as usize].len() == 1;
        couplings.retain(|&(other, _)| other as usize > vertex || is_pinned(other));
        couplings.sort_unstable();
        let slot = |row, column| pattern.slot(row, column).map_or(u32::MAX, |slot| slot as u32);
        for terms in couplings.chunk_by(|a, b| a.0 == b.0) {
            let (other, first_term) = (terms[0].0 as usize, self.terms.len() as u32);
            self.terms.extend(terms.iter().map(|&(_, term)| term));
            let (slot, mirror_slot) = (slot(vertex, other), slot(other, vertex));
            self.links.push(Link {
                first_term,
                end_term: self.terms.len() as u32,
                slot,
                mirror_slot,
            });
        }
    }

    pub fn upload(&self, store: &mut Store) -> Links {
        let links = store.upload("links", &self.links);
        Links { links, terms: store.upload("link terms", &self.terms) }
    }
}

pub(crate) struct Links {
    links: Buffer<Link>,
    terms: Buffer<u32>,
}

impl Links {
    /// Runs the kernel at `path`, which includes `assemble_links.glsl`. `bind` binds what it adds.
    pub fn assemble(
        &self,
        g: &mut Graph,
        matrix: &SparseMatrix<Vec4>,
        path: &'static str,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        bind(g.pass(&matrix.kernel(path)))
            .read("links", self.links)
            .read("terms", self.terms)
            .write("entries", matrix.entries)
            .over(self.links.len());
    }
}
