//! Finds the points near a place, through a hashed and sorted grid.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use passflow_core::{Buffer, Result, Store, element, require_positive};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{copy, fill, scan, sort, zeros};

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

/// Which of its points a grid takes.
#[derive(Clone, Copy)]
pub(crate) enum Taken {
    All,
    /// As many as this one element says.
    First(Buffer<u32>),
    /// Those whose `w` is not zero.
    Weighted,
}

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
        Self::of_some(g, points, Taken::All, radius)
    }

    /// A grid that lasts from run to run. Until it is [`set`](Self::set), it has taken no point.
    pub(crate) fn kept(store: &mut Store, len: usize) -> Self {
        let unsorted = (0..len as u32).map(|index| GridPoint { position: Vec3::ZERO, index });
        Self {
            scale: store.zeroed("grid scale", 1),
            starts: store.zeroed("grid starts", bucket_count(len) + 1),
            points: store.upload("grid points", &unsorted.collect::<Vec<_>>()),
        }
    }

    /// Frees one that was [`kept`](Self::kept).
    pub(crate) fn free(self, store: &mut Store) -> Result<()> {
        store.free(self.scale).and(store.free(self.starts)).and(store.free(self.points))
    }

    /// Makes it the same as `other`.
    pub(crate) fn set(&self, g: &mut Graph, other: Self) {
        copy(g, other.scale, self.scale);
        copy(g, other.starts, self.starts);
        copy(g, other.points, self.points);
    }

    /// Like [`build`](Self::build). The points that are not `taken` come last, and are never found.
    pub(crate) fn of_some(g: &mut Graph, points: Buffer<Vec4>, taken: Taken, radius: f32) -> Self {
        g.scope("neighbour grid", |g| {
            require_positive("radius", radius).unwrap_or_else(|error| g.reject(error));
            let (len, cells_per_metre) = (points.len(), 1.0 / (CELL_MARGIN * radius));
            let bucket_count = bucket_count(len);
            let (buckets, indices) = (g.transient("buckets", len), g.transient("indices", len));
            let counts = zeros(g, "bucket counts", bucket_count + 1);
            let classify = kernel("ops/grid_buckets");
            let pass = match taken {
                Taken::First(count) => {
                    g.pass(&classify.define("COUNTED", "1")).read("point_count", count)
                }
                Taken::Weighted => g.pass(&classify.define("WEIGHTED", "1")),
                Taken::All => g.pass(&classify),
            };
            pass.read("points", points)
                .write("buckets", buckets)
                .write("indices", indices)
                .accumulate("counts", counts)
                .constant("cells_per_metre", cells_per_metre)
                .over(len);
            let bits = bucket_count.ilog2() + u32::from(!matches!(taken, Taken::All));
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

fn bucket_count(points: usize) -> usize {
    points.max(2).next_power_of_two()
}
