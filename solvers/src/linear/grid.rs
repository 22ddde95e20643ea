//! Poisson's equation on a grid, and geometric multigrid for it.
//!
//! Each level halves the grid. Transfers are constant over a block of 2³ cells, so every level keeps
//! a seven-point stencil, which red-black Gauss-Seidel smooths. A large level is smoothed tile by
//! tile, and one workgroup takes all the small ones. `blocks.glsl` gives the layout.

use glam::{UVec3, Vec4};
use passflow_core::{Buffer, Error, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{Solution, Stop, conjugate_gradients};
use crate::ops::{expect_len, zeros};

/// As in `each_block.glsl` and `each_slot.glsl`.
const GROUP: UVec3 = UVec3::new(8, 4, 2);
/// As in `smooth.comp`, in blocks.
const TILE: u32 = 4;
/// The most blocks of all the small levels together.
const SMALL: usize = 1024;

/// A seven-point matrix on a grid of cells, with the multigrid that solves it, in transients.
///
/// A cell's equation is `g x + Σ w (x − y) = rhs`, over its six neighbours `y` and the weights `w` of the faces between.
/// Vectors have a float for each cell, and x runs fastest.
#[derive(Clone, Debug)]
pub struct GridPoisson {
    cells: UVec3,
    /// From the finest.
    large: Vec<Level>,
    /// The first of those that follow. Its buffers hold them all, down to a single block.
    small: Level,
}

#[derive(Clone, Copy, Debug)]
struct Level {
    blocks: UVec3,
    couplings: Buffer<[Vec4; 7]>,
}

impl GridPoisson {
    /// Builds every level. For each of the `cells`, `weights` has those of the faces on its low sides in `xyz`, and `g` in
    /// `w`. None may be negative, and those of the grid's own sides count as zero. A face toward a value that is held at
    /// zero adds its weight to `g` instead. A cell with no weight at all is left out, and its value is zero.
    pub fn new(g: &mut Graph, cells: UVec3, weights: Buffer<Vec4>) -> Self {
        let count = cells.as_dvec3().element_product();
        let fits = count == weights.len() as f64 && count > 0.0;
        if !fits {
            let message = format!(
                "`weights` has {} elements, and needs one for each of {cells} cells",
                weights.len()
            );
            g.reject(Error::input(message).at("poisson"));
        }
        let cells = if fits { cells } else { UVec3::ONE };
        Self::assembled(g, cells, |g, couplings| {
            let pass = g.pass(&kernel("linear/grid/assemble")).read("weights", weights);
            over_cells(pass.write("couplings", couplings), cells);
        })
    }

    /// Appends a solve by conjugate gradients, with a V-cycle as the preconditioner. Where no cell has a `g`, the
    /// `rhs` must sum to zero, and the solution may be off by a constant.
    pub fn solve(&self, g: &mut Graph, rhs: Buffer<f32>, stop: Stop) -> Solution<f32> {
        expect_len(g, "poisson", "rhs", rhs.len(), self.cells.element_product() as usize);
        let (reorder, in_blocks) = (kernel("linear/grid/reorder"), self.vector(g, "rhs"));
        let pass = g.pass(&reorder).read("couplings", self.large[0].couplings.cast::<f32>());
        over_cells(pass.read("from", rhs).write("to", in_blocks), self.cells);
        let Solution { x: found, iterations } = self.solve_in_blocks(g, in_blocks, stop);
        let x = g.transient("x", rhs.len());
        over_cells(
            g.pass(&reorder.define("BACK", "1")).read("from", found.cast::<f32>()).write("to", x),
            self.cells,
        );
        Solution { x, iterations }
    }

    /// `assemble` writes the finest level's rows, as `blocks.glsl` lays them out.
    pub(crate) fn assembled(
        g: &mut Graph,
        cells: UVec3,
        assemble: impl FnOnce(&mut Graph, Buffer<f32>),
    ) -> Self {
        let blocks = (cells + 1) / 2;
        let mut fine = Level { blocks, couplings: g.transient("couplings", vector_len(blocks)) };
        assemble(g, fine.couplings.cast());
        let mut large = Vec::new();
        loop {
            let blocks = (fine.blocks + 1) / 2;
            let all: usize = halvings(blocks).map(vector_len).sum();
            let is_small = all <= 2 * SMALL;
            let len = if is_small { all } else { vector_len(blocks) };
            let coarse = Level { blocks, couplings: g.transient("couplings", len) };
            fine.for_each_block(g, "linear/grid/coarsen", |pass| {
                pass.write("coarse", coarse.couplings.cast::<f32>())
            });
            large.push(std::mem::replace(&mut fine, coarse));
            if is_small {
                coarse
                    .pass(g, &kernel("linear/grid/coarsen_small"))
                    .update("couplings", coarse.couplings)
                    .over_groups(1);
                return Self { cells, large, small: coarse };
            }
        }
    }

    /// A transient with a float for each unknown.
    pub(crate) fn vector(&self, g: &mut Graph, name: &str) -> Buffer<f32> {
        self.large[0].vector(g, name).cast()
    }

    pub(crate) fn solve_in_blocks(
        &self,
        g: &mut Graph,
        rhs: Buffer<f32>,
        stop: Stop,
    ) -> Solution<Vec4> {
        self.solve_with(g, rhs, stop, |_, _, _| ())
    }

    /// With more in the matrix, whose product with the first vector `add` adds to the second.
    pub(crate) fn solve_with(
        &self,
        g: &mut Graph,
        rhs: Buffer<f32>,
        stop: Stop,
        add: impl FnOnce(&mut Graph, Buffer<f32>, Buffer<f32>),
    ) -> Solution<Vec4> {
        let fine = self.large[0];
        let multiply = |g: &mut Graph, x: Buffer<Vec4>| {
            let product = fine.vector(g, "product");
            fine.for_each_block(g, "linear/grid/multiply", |pass| {
                pass.read("x", x).write("product", product)
            });
            add(g, x.cast(), product.cast());
            product
        };
        conjugate_gradients(g, rhs.cast(), stop, multiply, |g, rhs| {
            g.scope("cycle", |g| self.cycle(g, 0, rhs))
        })
    }

    fn cycle(&self, g: &mut Graph, index: usize, rhs: Buffer<Vec4>) -> Buffer<Vec4> {
        let Some(level) = self.large.get(index) else {
            let x = zeros(g, "x", rhs.len());
            (self
                .small
                .pass(g, &kernel("linear/grid/cycle_small"))
                .read("couplings", self.small.couplings))
            .update("rhs", rhs)
            .update("x", x)
            .over_groups(1);
            return x;
        };
        g.scope(format!("level {index}"), |g| {
            let tiles = self.two_below(index);
            let smooth = kernel("linear/grid/smooth");
            let x = level.smooth(g, &smooth, rhs, tiles, |pass| pass.named("presmooth"));
            let coarse_rhs = self.large.get(index + 1).unwrap_or(&self.small).vector(g, "rhs");
            level.for_each_block(g, "linear/grid/restrict", |pass| {
                pass.read("x", x).read("rhs", rhs).write("coarse", coarse_rhs.cast::<f32>())
            });
            let correction = self.cycle(g, index + 1, coarse_rhs);
            level.smooth(g, &smooth.define("PROLONG", "1"), rhs, tiles, |pass| {
                pass.named("postsmooth").read("x", x).read("coarse", correction.cast::<f32>())
            })
        })
    }

    /// The level whose blocks are the tiles of the large one at `index`, and its first block.
    fn two_below(&self, index: usize) -> (Level, u32) {
        let is_second_small = index + 1 == self.large.len() && self.small.blocks != UVec3::ONE;
        let first = if is_second_small { self.small.blocks.element_product() } else { 0 };
        (*self.large.get(index + 2).unwrap_or(&self.small), first)
    }
}

impl Level {
    /// Runs a variant of `smooth.comp`, and returns the result.
    fn smooth(
        &self,
        g: &mut Graph,
        kernel: &Kernel,
        rhs: Buffer<Vec4>,
        (tiles, first_tile): (Level, u32),
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) -> Buffer<Vec4> {
        let next = self.vector(g, "x");
        (bind(self.pass(g, kernel)).read("couplings", self.couplings))
            .read("tiles", tiles.couplings)
            .constant("first_tile", first_tile)
            .read("rhs", rhs)
            .write("next", next)
            .over_grid(((self.blocks + TILE - 1) / TILE).to_array());
        next
    }

    fn vector(&self, g: &mut Graph, name: &str) -> Buffer<Vec4> {
        g.transient(name, self.couplings.len())
    }

    /// Runs the kernel at `path`, which includes `each_block.glsl`.
    fn for_each_block(
        &self,
        g: &mut Graph,
        path: &'static str,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        let pass = bind(self.pass(g, &kernel(path))).read("couplings", self.couplings);
        over_box(pass, (self.blocks + 1) / 2 * 2);
    }

    /// Starts a pass whose kernel includes `level.glsl`.
    fn pass<'g>(&self, g: &'g mut Graph, kernel: &Kernel) -> PassBuilder<'g> {
        let [x, y, z] = self.blocks.as_ivec3().to_array();
        g.pass(kernel).constant("blocks_x", x).constant("blocks_y", y).constant("blocks_z", z)
    }
}

/// The sizes of the levels from one of so many `blocks` on.
fn halvings(blocks: UVec3) -> impl Iterator<Item = UVec3> {
    std::iter::successors(Some(blocks), |&it| (it != UVec3::ONE).then(|| (it + 1) / 2))
}

fn vector_len(blocks: UVec3) -> usize {
    2 * blocks.element_product() as usize
}

/// Runs a `pass` whose kernel includes `each_cell.glsl`.
fn over_cells(pass: PassBuilder, cells: UVec3) {
    let [x, y, z] = cells.as_ivec3().to_array();
    pass.constant("cells_x", x)
        .constant("cells_y", y)
        .constant("cells_z", z)
        .over(4 * vector_len((cells + 1) / 2));
}

pub(crate) fn over_box(pass: PassBuilder, size: UVec3) {
    pass.over_grid(((size + GROUP - 1) / GROUP).to_array());
}
