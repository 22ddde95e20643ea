//! Finds the nearest primitive along each ray of a view.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Param, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;
use passflow_solvers::ops;

use super::camera::View;

/// Tiles take no memory, so this only has to fit a dispatch.
const MAX_TILES: usize = 1 << 31;

/// As in `view.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Primitive {
    a: Vec3,
    radius: f32,
    b: Vec3,
    colour: u32,
    c: Vec3,
    is_coloured_by_value: u32,
    shading: [Vec4; 3],
}
element!(Primitive { a, radius, b, colour, c, is_coloured_by_value, shading });

pub(super) struct Raster {
    pub view: Param<View>,
    pub rays: usize,
    pub primitives: Buffer<Primitive>,
}

impl Raster {
    /// The depth along each ray.
    pub fn depths(&self, g: &mut Graph) -> Buffer<f32> {
        self.draw(g, 0).0
    }

    /// The primitive along each ray, or `u32::MAX`.
    pub fn nearest(&self, g: &mut Graph) -> Buffer<u32> {
        self.draw(g, self.rays).1
    }

    fn draw(&self, g: &mut Graph, named: usize) -> (Buffer<f32>, Buffer<u32>) {
        let counts = g.transient("tile counts", self.primitives.len());
        g.pass(&kernel("picture/count_tiles"))
            .param("view", self.view)
            .read("primitives", self.primitives)
            .write("counts", counts)
            .over(counts.len());
        let tiles = ops::scan(g, counts);
        let (depths, nearest) = (g.transient("depths", self.rays), g.transient("nearest", named));
        ops::fill(g, depths, f32::MAX);
        ops::fill(g, nearest, u32::MAX);
        for is_naming in [false, true].into_iter().filter(|&is_naming| !is_naming || named > 0) {
            g.pass(&kernel("picture/rasterise"))
                .param("view", self.view)
                .read("primitives", self.primitives)
                .read("first_tiles", tiles.before)
                .update("depths", depths.cast::<u32>())
                .update("nearest", nearest)
                .constant("is_naming", is_naming)
                .over_count(tiles.total, MAX_TILES);
        }
        (depths, nearest)
    }
}
