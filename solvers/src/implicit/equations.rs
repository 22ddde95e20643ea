//! The forces and the matrix of a step.

use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Lists, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use crate::linear::{
    BlockShape, LinearMethod, LinearSolver, MultigridSettings, Parting, Pattern, SparseMatrix,
};

/// The state of a solver's iteration.
#[derive(Clone, Copy)]
pub(crate) struct Iterate {
    /// The inertia of each vertex is in `w`.
    pub loads: Buffer<Vec4>,
    pub displacement: Buffer<Vec4>,
    /// The forces that are out of balance.
    pub forces: Buffer<Vec4>,
    /// What ties each vertex to the world, such as contact, as a block of nine floats.
    pub springs: Buffer<f32>,
}

/// For each vertex, the corners of elements whose forces act on it.
pub(crate) struct Corners {
    pub starts: Buffer<u32>,
    pub corners: Buffer<u32>,
}

impl Corners {
    pub fn new(store: &mut Store, corners: &Lists<u32>) -> Self {
        let starts = store.upload("corner starts", &corners.starts);
        Self { starts, corners: store.upload("corners", &corners.items) }
    }

    /// The forces that are out of balance at `displacement`, from `corner_forces` and `loads`.
    pub fn gather(
        &self,
        g: &mut Graph,
        corner_forces: Buffer<Vec4>,
        loads: Buffer<Vec4>,
        displacement: Buffer<Vec4>,
    ) -> Buffer<Vec4> {
        let forces = g.transient("forces", loads.len());
        g.pass(&kernel("implicit/gather_forces"))
            .read("starts", self.starts)
            .read("corners", self.corners)
            .read("corner_forces", corner_forces)
            .read("loads", loads)
            .read("displacement", displacement)
            .write("forces", forces)
            .over(forces.len());
        forces
    }

    /// The product of `equations` and `x`, from the elements' `corner_forces` against that.
    pub fn gather_product(
        &self,
        g: &mut Graph,
        corner_forces: Buffer<Vec4>,
        equations: &Equations,
        x: Buffer<Vec4>,
    ) -> Buffer<Vec4> {
        let product = g.transient("product", x.len());
        g.pass(&equations.solver.matrix().kernel("implicit/gather_product"))
            .read("starts", self.starts)
            .read("corners", self.corners)
            .read("corner_forces", corner_forces)
            .read("row_sums", equations.row_sums)
            .read("x", x)
            .write("product", product)
            .over(x.len());
        product
    }
}

pub(crate) struct Equations {
    /// A pinned vertex's row holds only its diagonal, so its unknown stays at zero.
    pub solver: LinearSolver<Vec4>,
    pub row_sums: Buffer<f32>,
}

impl Equations {
    /// Equations that couple each of the `points` to its `neighbours`, by elements of at most so many nodes.
    pub fn new(
        store: &mut Store,
        points: &[Vec3],
        neighbours: &Lists<u32>,
        element_nodes: usize,
        shape: BlockShape,
        method: LinearMethod,
        multigrid: &MultigridSettings,
    ) -> Result<Self> {
        let mut matrix =
            SparseMatrix::zeroed(store, Pattern::new(neighbours, 1, Some(points))?, shape);
        let row_sums = store.zeroed("row sums", matrix.size() * shape.floats());
        (matrix.row_sums, matrix.element_nodes) = (Some(row_sums), Some(element_nodes));
        Ok(Self { solver: LinearSolver::new(store, &matrix, points, method, multigrid)?, row_sums })
    }

    pub fn part(&mut self, store: &mut Store, parting: &Parting) -> Result<()> {
        self.solver.part(store, parting)?;
        self.row_sums = self.solver.matrix().row_sums.unwrap_or(self.row_sums);
        Ok(())
    }

    /// Completes the matrix from its entries off the diagonal, and refreshes the solver. Only the
    /// preconditioner sees the `coupled` blocks.
    pub fn complete_matrix(
        &self,
        g: &mut Graph,
        loads: Buffer<Vec4>,
        springs: Buffer<f32>,
        coupled: Option<Buffer<f32>>,
    ) {
        let matrix = self.solver.matrix();
        let kernel = matrix.kernel("implicit/assemble_diagonal");
        let pass = match coupled {
            Some(coupled) => g.pass(&kernel.define("COUPLED", "1")).read("coupled", coupled),
            None => g.pass(&kernel),
        };
        pass.read("rows", matrix.rows)
            .read("loads", loads)
            .read("springs", springs)
            .update("entries", matrix.entries)
            .write("row_sums", self.row_sums)
            .over(matrix.size());
        self.solver.refresh(g);
    }

    /// Takes from the `forces` the pull of `springs` that a `displacement` stretches.
    pub fn pull_springs(
        &self,
        g: &mut Graph,
        springs: Buffer<f32>,
        displacement: Buffer<Vec4>,
        forces: Buffer<Vec4>,
    ) {
        g.pass(&self.solver.matrix().kernel("implicit/pull_springs"))
            .read("springs", springs)
            .read("displacement", displacement)
            .update("forces", forces)
            .over(forces.len());
    }
}
