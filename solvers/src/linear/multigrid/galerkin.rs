//! The coarse matrix Uᵀ A U, in two gathers whose lists are fixed at set-up.
//!
//! The first makes A U, which has an entry for each row and each cluster that it touches. The
//! second sums those over the rows of a cluster. Done in one, the sums would be ten times longer.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use passflow_core::{Buffer, Lists, Result, Store, element};
use passflow_graph::Graph;

use super::clusters::NO_CLUSTER;
use crate::linear::pattern::SLICE;
use crate::linear::{Pattern, SparseMatrix};
use crate::ops::Value;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Sum {
    first_term: u32,
    end_term: u32,
    first_output: u32,
}
element!(Sum { first_term, end_term, first_output });

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Term {
    block: u32,
    /// The fine row whose weights apply.
    row: u32,
}
element!(Term { block, row });

/// The lists of one run of `galerkin.comp`.
#[derive(Default)]
struct Gather {
    sums: Vec<Sum>,
    terms: Vec<Term>,
}

impl Gather {
    fn push(&mut self, terms: &[(u32, Term)], first_output: usize) {
        let first_term = self.terms.len() as u32;
        self.terms.extend(terms.iter().map(|&(_, term)| term));
        let end_term = self.terms.len() as u32;
        self.sums.push(Sum { first_term, end_term, first_output: first_output as u32 });
    }

    fn upload(&self, store: &mut Store) -> (Buffer<Sum>, Buffer<Term>) {
        (store.upload("galerkin sums", &self.sums), store.upload("galerkin terms", &self.terms))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Galerkin<V> {
    pub fine: SparseMatrix<V>,
    pub coarse: SparseMatrix<V>,
    right: (Buffer<Sum>, Buffer<Term>),
    left: (Buffer<Sum>, Buffer<Term>),
}

impl<V: Value> Galerkin<V> {
    pub fn new(
        store: &mut Store,
        fine: &SparseMatrix<V>,
        parents: &[u32],
        children: &Lists<u32>,
        node_rows: usize,
    ) -> Result<Self> {
        let same_cluster = |a: &(u32, Term), b: &(u32, Term)| a.0 == b.0;
        let mut right = Gather::default();
        let mut entries = Vec::new();
        // For each cluster, its rows' entries of A U, with the cluster that each one touches.
        let products_of = |rows: &[u32]| {
            let mut products = Vec::new();
            for &row in rows {
                entries.clear();
                entries.extend(fine.pattern.entries(row as usize).map(|(column, slot)| {
                    (parents[column], Term { block: slot as u32, row: column as u32 })
                }));
                entries.retain(|&(cluster, _)| cluster != NO_CLUSTER);
                entries.sort_by_key(|&(cluster, _)| cluster);
                for terms in entries.chunk_by(same_cluster) {
                    let block = right.sums.len() * node_rows;
                    right.push(terms, block);
                    products.push((terms[0].0, Term { block: block as u32, row }));
                }
            }
            products.sort_by_key(|&(cluster, _)| cluster);
            products
        };
        let products: Lists<(u32, Term)> = children.iter().map(products_of).collect();

        let neighbours = (0..).zip(products.iter()).map(|(node, products)| {
            let touched = products.chunk_by(same_cluster).map(|terms| terms[0].0);
            touched.filter(move |&other| other != node)
        });
        let pattern = Pattern::new(&neighbours.collect(), node_rows)?;
        let mut left = Gather::default();
        for (node, products) in products.iter().enumerate() {
            for terms in products.chunk_by(same_cluster) {
                let slot = pattern.slot(node * node_rows, terms[0].0 as usize * node_rows);
                left.push(terms, slot.unwrap_or_default());
            }
        }
        // Invocations that run side by side should have about as much to do.
        left.sums.sort_by_key(|sum| sum.end_term - sum.first_term);

        let coarse = SparseMatrix::zeroed(store, pattern, fine.shape);
        Ok(Self {
            fine: fine.clone(),
            coarse,
            right: right.upload(store),
            left: left.upload(store),
        })
    }

    pub fn refresh(&self, g: &mut Graph, weights: Buffer<Vec4>) {
        let node_rows = self.coarse.pattern.node_rows;
        let floats = self.right.0.len() * node_rows * self.fine.shape.floats();
        let half = g.transient::<f32>("half product", floats);
        for (name, (sums, terms), inputs, outputs, copies) in [
            ("galerkin_right", self.right, self.fine.entries, half, 1),
            ("galerkin_left", self.left, half, self.coarse.entries, node_rows),
        ] {
            g.pass(&self.coarse.node_kernel("linear/galerkin"))
                .named(name)
                .read("sums", sums)
                .read("terms", terms)
                .read("weights", weights)
                .read("inputs", inputs)
                .write("outputs", outputs)
                .constant("copies", copies as u32)
                .constant("copy_stride", SLICE as u32)
                .over(sums.len() * copies);
        }
    }
}
