//! The pressure's equations, and geometric multigrid for them.
//!
//! Each level halves the grid. Transfers are constant over a block of 2³ cells, so every level keeps
//! a seven-point stencil, which red-black Gauss-Seidel smooths. A large level is smoothed tile by
//! tile, and one workgroup takes all the small ones. `blocks.glsl` gives the layout.

use glam::{UVec3, Vec4};
use passflow_core::{Buffer, Kernel};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::MacGrid;
use crate::linear::{Solution, Stop, conjugate_gradients};
use crate::liquid::grid::over_box;
use crate::ops::zeros;

/// As in `smooth.comp`, in blocks.
const TILE: u32 = 4;
/// The most blocks of a small level.
const SMALL: u32 = 1024;
/// The share of the hydrostatic pressure that the liquid's trace of compressibility may take.
const GIVE: f32 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Poisson {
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

impl Poisson {
    /// `bind` gives `assemble.comp` the liquid.
    pub fn new(
        g: &mut Graph,
        grid: &MacGrid,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) -> Self {
        let blocks = (grid.cells() + 1) / 2;
        let mut fine = Level { blocks, couplings: g.transient("couplings", vector_len(blocks)) };
        grid.for_each_slot(g, "flip/assemble", |pass| {
            bind(pass)
                .write("couplings", fine.couplings.cast::<f32>())
                .constant("give", GIVE / (grid.cells().max_element() as f32).powi(2))
        });
        let mut large = Vec::new();
        loop {
            let blocks = (fine.blocks + 1) / 2;
            let is_small = blocks.element_product() <= SMALL;
            let len =
                if is_small { halvings(blocks).map(vector_len).sum() } else { vector_len(blocks) };
            let coarse = Level { blocks, couplings: g.transient("couplings", len) };
            fine.for_each_block(g, "flip/coarsen", |pass| {
                pass.write("coarse", coarse.couplings.cast::<f32>())
            });
            large.push(std::mem::replace(&mut fine, coarse));
            if is_small {
                coarse
                    .pass(g, &kernel("flip/coarsen_small"))
                    .update("couplings", coarse.couplings)
                    .over_groups(1);
                return Self { large, small: coarse };
            }
        }
    }

    /// A transient with a float for each unknown.
    pub fn vector(&self, g: &mut Graph, name: &str) -> Buffer<f32> {
        self.large[0].vector(g, name).cast()
    }

    pub fn solve(&self, g: &mut Graph, rhs: Buffer<f32>, stop: Stop) -> Solution<Vec4> {
        self.solve_with(g, rhs, stop, |_, _, _| ())
    }

    /// With more in the matrix, whose product with the first vector `add` adds to the second.
    pub fn solve_with(
        &self,
        g: &mut Graph,
        rhs: Buffer<f32>,
        stop: Stop,
        add: impl FnOnce(&mut Graph, Buffer<f32>, Buffer<f32>),
    ) -> Solution<Vec4> {
        let fine = self.large[0];
        let multiply = |g: &mut Graph, x: Buffer<Vec4>| {
            let product = fine.vector(g, "product");
            fine.for_each_block(g, "flip/multiply", |pass| {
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
                .pass(g, &kernel("flip/cycle_small"))
                .read("couplings", self.small.couplings))
            .update("rhs", rhs)
            .update("x", x)
            .over_groups(1);
            return x;
        };
        g.scope(format!("level {index}"), |g| {
            let tiles = self.two_below(index);
            let smooth = kernel("flip/smooth");
            let x = level.smooth(g, &smooth, rhs, tiles, |pass| pass.named("presmooth"));
            let coarse_rhs = self.large.get(index + 1).unwrap_or(&self.small).vector(g, "rhs");
            level.for_each_block(g, "flip/restrict", |pass| {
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
