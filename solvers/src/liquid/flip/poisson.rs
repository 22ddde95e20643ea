//! The pressure's equations, and geometric multigrid for them.
//!
//! Each level halves the grid. Transfers are constant over a block of 2³ cells, so every level keeps
//! a seven-point stencil, which red-black Gauss-Seidel smooths. `blocks.glsl` gives the layout.

use glam::{UVec3, Vec4};
use passflow_core::Buffer;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::MacGrid;
use crate::linear::{Cycle, Levels, Solution, Stop, Sweep, conjugate_gradients};
use crate::liquid::grid::over_box;
use crate::ops::zeros;

const RED: u32 = 0;
const BLACK: u32 = 1;
/// Sweeps of both colours on the way down, and again on the way up.
const SWEEPS: usize = 2;
/// The share of the hydrostatic pressure that the liquid's trace of compressibility may take.
const GIVE: f32 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Poisson {
    /// From the finest to a single block.
    levels: Vec<Level>,
}

#[derive(Clone, Copy, Debug)]
struct Level {
    blocks: UVec3,
    couplings: Buffer<[Vec4; 7]>,
}

impl Poisson {
    pub fn new(
        g: &mut Graph,
        grid: &MacGrid,
        openings: Buffer<Vec4>,
        distances: Buffer<f32>,
    ) -> Self {
        let blocks = (grid.cells() + 1) / 2;
        let mut fine = Level { blocks, couplings: g.transient("couplings", vector_len(blocks)) };
        grid.for_each_slot(g, "flip/assemble", |pass| {
            pass.read("openings", openings)
                .read("distances", distances)
                .write("couplings", fine.couplings.cast::<f32>())
                .constant("give", GIVE / (grid.cells().max_element() as f32).powi(2))
        });
        let mut levels = vec![fine];
        while fine.blocks != UVec3::ONE {
            let blocks = (fine.blocks + 1) / 2;
            let coarse = Level { blocks, couplings: zeros(g, "couplings", vector_len(blocks)) };
            fine.run(g, "flip/coarsen", RED, |pass| {
                pass.read("couplings", fine.couplings)
                    .write("coarse", coarse.couplings.cast::<f32>())
            });
            levels.push(coarse);
            fine = coarse;
        }
        Self { levels }
    }

    /// A transient with a float for each unknown.
    pub fn vector(&self, g: &mut Graph, name: &str) -> Buffer<f32> {
        self.levels[0].vector(g, name).cast()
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
        let fine = self.levels[0];
        let multiply = |g: &mut Graph, x: Buffer<Vec4>| {
            let product = fine.vector(g, "product");
            fine.run(g, "flip/multiply", RED, |pass| {
                pass.read("couplings", fine.couplings).read("x", x).write("product", product)
            });
            add(g, x.cast(), product.cast());
            product
        };
        conjugate_gradients(g, rhs.cast(), stop, multiply, |g, rhs| {
            Cycle::V.run(g, self, rhs, None)
        })
    }
}

impl Levels<Vec4> for Poisson {
    fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    /// A forward sweep ends on black and a backward one starts there, as the transfers assume.
    fn smooth(
        &self,
        g: &mut Graph,
        level: usize,
        rhs: Buffer<Vec4>,
        guess: Option<Buffer<Vec4>>,
        sweep: Sweep,
    ) -> Buffer<Vec4> {
        let order = if sweep == Sweep::Forward { [RED, BLACK] } else { [BLACK, RED] };
        self.levels[level].relax(g, rhs, guess, &order.repeat(SWEEPS))
    }

    fn restrict(
        &self,
        g: &mut Graph,
        level: usize,
        rhs: Buffer<Vec4>,
        x: Buffer<Vec4>,
    ) -> Buffer<Vec4> {
        let (fine, coarse) = (self.levels[level], self.levels[level + 1]);
        // An odd number of blocks leaves some coarse unknowns with none.
        let coarse_rhs = match fine.blocks == 2 * coarse.blocks {
            true => coarse.vector(g, "rhs"),
            false => zeros(g, "rhs", vector_len(coarse.blocks)),
        };
        fine.run(g, "flip/restrict", RED, |pass| {
            pass.read("couplings", fine.couplings)
                .read("x", x)
                .read("rhs", rhs)
                .write("coarse", coarse_rhs.cast::<f32>())
        });
        coarse_rhs
    }

    fn prolong(&self, g: &mut Graph, level: usize, correction: Buffer<Vec4>, x: Buffer<Vec4>) {
        self.levels[level].run(g, "flip/prolong", RED, |pass| {
            pass.read("coarse", correction.cast::<f32>()).update("x", x)
        });
    }

    fn solve_coarsest(&self, g: &mut Graph, rhs: Buffer<Vec4>) -> Buffer<Vec4> {
        self.levels[self.depth()].relax(g, rhs, None, &[RED, BLACK, RED, BLACK, RED])
    }
}

impl Level {
    /// With no guess, the first of the `colours` must be red.
    fn relax(
        &self,
        g: &mut Graph,
        rhs: Buffer<Vec4>,
        guess: Option<Buffer<Vec4>>,
        colours: &[u32],
    ) -> Buffer<Vec4> {
        let x = guess.unwrap_or_else(|| {
            let x = self.vector(g, "x");
            self.run(g, "flip/first_relax", RED, |pass| {
                pass.read("couplings", self.couplings).read("rhs", rhs).write("x", x)
            });
            x
        });
        for &colour in &colours[usize::from(guess.is_none())..] {
            self.run(g, "flip/relax", colour, |pass| {
                pass.read("couplings", self.couplings).read("rhs", rhs).update("x", x)
            });
        }
        x
    }

    fn vector(&self, g: &mut Graph, name: &str) -> Buffer<Vec4> {
        g.transient(name, vector_len(self.blocks))
    }

    fn run(
        &self,
        g: &mut Graph,
        path: &'static str,
        colour: u32,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        let [x, y, z] = self.blocks.as_ivec3().to_array();
        let pass = bind(g.pass(&kernel(path))).constant("colour", colour);
        over_box(
            pass.constant("blocks_x", x).constant("blocks_y", y).constant("blocks_z", z),
            self.blocks,
        );
    }
}

fn vector_len(blocks: UVec3) -> usize {
    2 * blocks.element_product() as usize
}
