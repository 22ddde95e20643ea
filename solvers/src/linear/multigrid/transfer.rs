//! Restriction and prolongation between two levels.

use glam::Vec4;
use passflow_core::{Buffer, Error, Lists, Result, Store};
use passflow_graph::Graph;

use super::NodeKind;
use super::basis::Geometry;
use super::clusters::{self, NO_CLUSTER};
use super::galerkin::Galerkin;
use crate::linear::SparseMatrix;
use crate::linear::pattern::MAX_LOOP;
use crate::ops::{Value, expect_len};

/// Each term of a Galerkin sum takes a few turns of a kernel's loops.
const MAX_CLUSTER_ROWS: usize = MAX_LOOP / 4;

/// The prolongation U from a coarse level to the next finer one, and its transpose.
#[derive(Clone, Debug)]
pub struct Transfer<V> {
    /// The coarse node of each fine row.
    parents: Buffer<u32>,
    /// Each fine row's value in the basis functions of its coarse node.
    weights: Buffer<Vec4>,
    /// The fine rows of each coarse node.
    starts: Buffer<u32>,
    children: Buffer<u32>,
    galerkin: Galerkin<V>,
}

impl<V: Value> Transfer<V> {
    /// Uᵀ times `fine`, in a new transient.
    pub fn restrict(&self, g: &mut Graph, fine: Buffer<V>) -> Buffer<V> {
        expect_len(g, "restrict", "fine", fine.len(), self.parents.len());
        let coarse = g.transient("coarse rhs", self.galerkin.coarse.size());
        g.pass(&self.galerkin.coarse.node_kernel("linear/restrict"))
            .read("starts", self.starts)
            .read("children", self.children)
            .read("weights", self.weights.cast::<f32>())
            .read("fine", fine)
            .write("coarse", coarse)
            .over(coarse.len());
        coarse
    }

    /// Adds U times `coarse` to `fine`.
    pub fn prolong(&self, g: &mut Graph, coarse: Buffer<V>, fine: Buffer<V>) {
        expect_len(g, "prolong", "coarse", coarse.len(), self.galerkin.coarse.size());
        expect_len(g, "prolong", "fine", fine.len(), self.parents.len());
        g.pass(&self.galerkin.coarse.node_kernel("linear/prolong"))
            .read("parents", self.parents)
            .read("weights", self.weights)
            .read("coarse", coarse)
            .update("fine", fine)
            .over(fine.len());
    }

    /// Sets the coarse matrix to Uᵀ A U, from the current entries of the fine matrix A.
    pub fn coarsen(&self, g: &mut Graph) {
        self.galerkin.refresh(g, self.weights);
    }

    /// The transfer to about `nodes` clusters of `fine`, and the matrix and geometry that they have.
    pub(super) fn new(
        store: &mut Store,
        fine: &SparseMatrix<V>,
        geometry: &Geometry,
        nodes: usize,
        kind: NodeKind,
    ) -> Result<(Self, SparseMatrix<V>, Geometry)> {
        let clusters = clusters::sample(&fine.pattern.coupled, &geometry.centres, nodes);
        let of_row = |row| clusters.of_node[row / fine.pattern.node_rows];
        let parents: Vec<u32> = (0..fine.size()).map(of_row).collect();
        let members = parents.iter().copied().zip(0..).filter(|&(parent, _)| parent != NO_CLUSTER);
        let children: Lists<u32> = Lists::group(clusters.count, members);
        if let Some(rows) = children.iter().map(<[u32]>::len).find(|&rows| rows > MAX_CLUSTER_ROWS)
        {
            let message =
                format!("`levels` gives a coarse node {rows} rows, of {MAX_CLUSTER_ROWS} allowed");
            return Err(Error::input(message)
                .help("add a level with more nodes before it")
                .about("levels"));
        }
        let (weights, coarse_geometry) = geometry.coarsen(&children, kind.rows());
        let galerkin = Galerkin::new(store, fine, &parents, &children, kind.rows())?;
        let coarse = galerkin.coarse.clone();
        let transfer = Self {
            parents: store.upload("parents", &parents),
            weights: store.upload("weights", &weights),
            starts: store.upload("cluster starts", &children.starts),
            children: store.upload("cluster rows", &children.items),
            galerkin,
        };
        Ok((transfer, coarse, coarse_geometry))
    }
}
