//! The coarse matrix Uᵀ A U, in two gathers whose lists are made on the host.
//!
//! The first makes A U, which has an entry for each row and each cluster that it touches. The
//! second sums those over the rows of a cluster. Done in one, the sums would be ten times longer.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Draft, Lists, Result, Store, element};
use passflow_graph::Graph;

use super::clusters::NO_CLUSTER;
use crate::linear::pattern::SLICE;
use crate::linear::{Parting, Pattern, SparseMatrix};
use crate::ops::{JobDraft, Jobs, Value};

/// As in `galerkin.comp`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Sum {
    first_term: u32,
    end_term: u32,
    first_output: u32,
}
element!(Sum { first_term, end_term, first_output });

/// A term of a sum, after the cluster that its column belongs to.
type Term = (u32, u32);

/// The cluster of each fine row, and the rows of each cluster.
pub(super) type Kinship = (Vec<u32>, Lists<u32>);

#[derive(Debug)]
pub(super) struct Galerkin<V> {
    fine: SparseMatrix<V>,
    pub coarse: SparseMatrix<V>,
    /// The sums of each gather, which belong to the clusters of their rows.
    right: Jobs<Sum>,
    left: Jobs<Sum>,
    /// The fine row of each entry of A U.
    product_rows: Buffer<u32>,
}

impl<V: Value> Galerkin<V> {
    pub fn new(
        store: &mut Store,
        fine: &SparseMatrix<V>,
        kinship: &Kinship,
        node_rows: usize,
        centres: &[Vec3],
    ) -> Result<Self> {
        let mut lists = Drafts::new(JobDraft::new(), JobDraft::new(), None, node_rows);
        (0..kinship.1.len() as u32).for_each(|it| lists.add_products(&fine.pattern, kinship, it));
        let pattern = Pattern::new(
            &lists.neighbours().map(|(_, it)| it).collect(),
            node_rows,
            Some(centres),
        )?;
        let mut coarse = SparseMatrix::zeroed(store, pattern, fine.shape);
        coarse.element_nodes = fine.element_nodes;
        lists.finish(store, fine, coarse)
    }

    /// Lists the `changed` clusters again, for a new `fine` matrix. The last of them are new, and came
    /// from the `origins`. Returns all that have been listed again, in order.
    pub fn repair(
        &mut self,
        store: &mut Store,
        fine: &SparseMatrix<V>,
        kinship: &Kinship,
        changed: &[u32],
        origins: Vec<u32>,
    ) -> Result<Vec<u32>> {
        let old = &self.coarse.pattern;
        let mut lists = Drafts::new(
            self.right.revise(),
            self.left.revise(),
            Some(self.product_rows),
            old.node_rows,
        );
        changed.iter().for_each(|&it| lists.add_products(&fine.pattern, kinship, it));

        let is_kept = |cluster: &u32| changed.binary_search(cluster).is_err();
        let mut neighbours: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for (cluster, others) in lists.neighbours() {
            for other in others.clone().filter(is_kept) {
                let kept =
                    || old.coupled[other as usize][1..].iter().copied().filter(is_kept).collect();
                neighbours.entry(other).or_insert_with(kept).push(cluster);
            }
            neighbours.insert(cluster, others.collect());
        }
        let parting = Parting { origins, neighbours: neighbours.into_iter().collect() };
        let (coarse, moved) = self.coarse.parted(store, &parting)?;
        // These touch several parts of what was one cluster.
        moved
            .into_iter()
            .filter(is_kept)
            .for_each(|it| lists.add_products(&fine.pattern, kinship, it));

        let listed: Vec<u32> = lists.products.keys().copied().collect();
        lists.right.withdraw(&listed);
        lists.left.withdraw(&listed);
        *self = lists.finish(store, fine, coarse)?;
        Ok(listed)
    }

    pub fn refresh(&self, g: &mut Graph, weights: Buffer<Vec4>) {
        let node_rows = self.coarse.pattern.node_rows;
        let floats = self.right.jobs.len() * node_rows * self.fine.shape.floats();
        let half = g.transient::<f32>("half product", floats);
        for (name, sums, rows, inputs, outputs, copies) in [
            ("galerkin_right", &self.right, self.fine.columns, self.fine.entries, half, 1),
            ("galerkin_left", &self.left, self.product_rows, half, self.coarse.entries, node_rows),
        ] {
            g.pass(&self.coarse.node_kernel("linear/galerkin"))
                .named(name)
                .read("sums", sums.jobs)
                .read("terms", sums.terms)
                .read("weighted_rows", rows)
                .read("weights", weights)
                .read("inputs", inputs)
                .write("outputs", outputs)
                .constant("copies", copies as u32)
                .constant("copy_stride", SLICE as u32)
                .over(sums.jobs.len() * copies);
        }
    }
}

/// The lists, as clusters are added to them.
struct Drafts {
    right: JobDraft<Sum>,
    left: JobDraft<Sum>,
    product_rows: Draft<u32>,
    /// The entries of A U in the rows of each cluster, in order.
    products: BTreeMap<u32, Vec<Term>>,
    node_rows: usize,
}

impl Drafts {
    fn new(
        right: JobDraft<Sum>,
        left: JobDraft<Sum>,
        product_rows: Option<Buffer<u32>>,
        node_rows: usize,
    ) -> Self {
        Self {
            right,
            left,
            product_rows: Draft::new(product_rows),
            products: BTreeMap::new(),
            node_rows,
        }
    }

    fn add_products(&mut self, fine: &Pattern, (parents, children): &Kinship, cluster: u32) {
        let (mut entries, mut products) = (Vec::new(), Vec::new());
        for &row in &children[cluster as usize] {
            entries.clear();
            entries.extend(
                fine.entries(row as usize).map(|(column, slot)| (parents[column], slot as u32)),
            );
            entries.retain(|&(touched, _)| touched != NO_CLUSTER);
            entries.sort_by_key(|&(touched, _)| touched);
            for terms in by_cluster(&entries) {
                let product = self.right.jobs.end();
                push_sum(&mut self.right, cluster, terms, product * self.node_rows);
                self.product_rows.added.push(row);
                products.push((terms[0].0, product as u32));
            }
        }
        products.sort_unstable();
        self.products.insert(cluster, products);
    }

    /// Each cluster that has been added, and the others that it touches.
    fn neighbours(&self) -> impl Iterator<Item = (u32, impl Iterator<Item = u32> + Clone)> {
        self.products.iter().map(|(&cluster, products)| {
            let touched = by_cluster(products).map(|terms| terms[0].0);
            (cluster, touched.filter(move |&other| other != cluster))
        })
    }

    fn finish<V: Value>(
        mut self,
        store: &mut Store,
        fine: &SparseMatrix<V>,
        coarse: SparseMatrix<V>,
    ) -> Result<Galerkin<V>> {
        let products = self.products.iter();
        let mut sums: Vec<_> = products
            .flat_map(|(&cluster, it)| by_cluster(it).map(move |terms| (cluster, terms)))
            .collect();
        // Invocations that run side by side should have about as much to do.
        sums.sort_by_key(|(_, terms)| terms.len());
        for (cluster, terms) in sums {
            let [row, column] = [cluster, terms[0].0].map(|node| node as usize * self.node_rows);
            push_sum(
                &mut self.left,
                cluster,
                terms,
                coarse.pattern.slot(row, column).unwrap_or_default(),
            );
        }
        Ok(Galerkin {
            fine: fine.clone(),
            coarse,
            right: self.right.finish(store, "galerkin")?,
            left: self.left.finish(store, "galerkin")?,
            product_rows: self.product_rows.finish(store, "product rows")?,
        })
    }
}

fn by_cluster(terms: &[Term]) -> impl Iterator<Item = &[Term]> + Clone {
    terms.chunk_by(|a, b| a.0 == b.0)
}

fn push_sum(sums: &mut JobDraft<Sum>, cluster: u32, terms: &[Term], first_output: usize) {
    let sum =
        |first_term, end_term| Sum { first_term, end_term, first_output: first_output as u32 };
    sums.push(cluster, terms.iter().map(|&(_, term)| term), sum);
}
