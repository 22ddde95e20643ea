//! Finds the points near a place, through a hashed and sorted grid.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use passflow_core::{Buffer, element, require_positive};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{fill, scan, sort, zeros};

/// Cells are this much wider than the radius, so that rounding cannot put a neighbour two away.
const CELL_MARGIN: f32 = 1.01;

/// As in `neighbours.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct GridPoint {
    position: Vec3,
    index: u32,
}
element!(GridPoint { position, index });

/// Points sorted by place, in transients, for kernels that include `<passflow/neighbours.glsl>`.
///
/// It needs no bounds, and has no cap on the number of neighbours.
#[derive(Clone, Copy, Debug)]
pub struct NeighbourGrid {
    scale: Buffer<Vec2>,
    starts: Buffer<u32>,
    points: Buffer<GridPoint>,
}

impl NeighbourGrid {
    /// Appends the passes that sort `points` (their `xyz`) for searches within `radius`.
    pub fn build(g: &mut Graph, points: Buffer<Vec4>, radius: f32) -> Self {
        Self::of_first(g, points, None, radius)
    }

    /// The same for only the first `count` of them, if that is given.
    pub(crate) fn of_first(
        g: &mut Graph,
        points: Buffer<Vec4>,
        count: Option<Buffer<u32>>,
        radius: f32,
    ) -> Self {
        g.scope("neighbour grid", |g| {
            require_positive("radius", radius).unwrap_or_else(|error| g.reject(error));
            let (len, cells_per_metre) = (points.len(), 1.0 / (CELL_MARGIN * radius));
            let bucket_count = len.max(2).next_power_of_two();
            let (buckets, indices) = (g.transient("buckets", len), g.transient("indices", len));
            let counts = zeros(g, "bucket counts", bucket_count + 1);
            let classify = kernel("ops/grid_buckets");
            let pass = match count {
                Some(count) => g.pass(&classify.define("COUNTED", "1")).read("point_count", count),
                None => g.pass(&classify),
            };
            pass.read("points", points)
                .write("buckets", buckets)
                .write("indices", indices)
                .accumulate("counts", counts)
                .constant("cells_per_metre", cells_per_metre)
                .over(len);
            let bits = bucket_count.ilog2() + u32::from(count.is_some());
            let (_, indices) = sort(g, buckets, indices, bits);
            let (sorted, scale) = (g.transient("grid points", len), g.transient("grid scale", 1));
            g.pass(&kernel("ops/grid_gather"))
                .read("points", points)
                .read("indices", indices)
                .write("sorted", sorted)
                .over(len);
            fill(g, scale, Vec2::new(radius, cells_per_metre));
            Self { scale, starts: scan(g, counts).before, points: sorted }
        })
    }

    /// Binds the blocks that `<passflow/neighbours.glsl>` declares.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("grid_scale", self.scale)
            .read("grid_starts", self.starts)
            .read("grid_points", self.points)
    }
}
