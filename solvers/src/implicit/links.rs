//! The matrix's blocks off its diagonal, each gathered from the elements that couple two vertices.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use passflow_core::{Kernel, Result, Store, element};
use passflow_graph::{Graph, PassBuilder};

use crate::linear::{Pattern, SparseMatrix};
use crate::ops::{JobDraft, Jobs};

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

pub(crate) struct LinkLists(JobDraft<Link>);

impl LinkLists {
    pub fn new() -> Self {
        Self(JobDraft::new())
    }

    /// Adds the links in an unpinned vertex's row, from the `(other vertex, term)` of each way in
    /// which it is coupled.
    pub fn add_row(&mut self, pattern: &Pattern, vertex: usize, couplings: &mut Vec<(u32, u32)>) {
        // A link belongs to its lower end, unless that end is pinned.
        let is_pinned = |other: u32| pattern.coupled[other as usize].len() == 1;
        couplings.retain(|&(other, _)| other as usize > vertex || is_pinned(other));
        couplings.sort_unstable();
        let slot = |row, column| pattern.slot(row, column).map_or(u32::MAX, |slot| slot as u32);
        for terms in couplings.chunk_by(|a, b| a.0 == b.0) {
            let other = terms[0].0 as usize;
            let (slot, mirror_slot) = (slot(vertex, other), slot(other, vertex));
            let link = |first_term, end_term| Link { first_term, end_term, slot, mirror_slot };
            self.0.push(vertex as u32, terms.iter().map(|&(_, term)| term), link);
        }
    }

    pub fn upload(self, store: &mut Store) -> Result<Links> {
        self.0.finish(store, "link").map(Links)
    }
}

pub(crate) struct Links(Jobs<Link>);

impl Links {
    /// Starts its next version, without the rows of some `vertices`, which must ascend.
    pub fn without(&mut self, vertices: &[u32]) -> LinkLists {
        let mut draft = self.0.revise();
        draft.withdraw(vertices);
        LinkLists(draft)
    }

    /// Runs a `kernel` of the matrix that includes `assemble_links.glsl`. `bind` binds what it adds.
    pub fn assemble(
        &self,
        g: &mut Graph,
        matrix: &SparseMatrix<Vec4>,
        kernel: &Kernel,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        bind(g.pass(kernel))
            .read("links", self.0.jobs)
            .read("terms", self.0.terms)
            .write("entries", matrix.entries)
            .over(self.0.jobs.len());
    }
}
