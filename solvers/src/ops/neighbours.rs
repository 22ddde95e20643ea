//! Finds the points near a place, through a hashed and sorted grid.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use passflow_core::{Buffer, Result, Store, element, require_positive};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::sort::sort_first;
use super::{copy, fill, scan, zeros};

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
    /// Those that a list names, and whose `w` is not zero. It may have a count, and no work goes to the rest.
    Listed(Buffer<u32>, Option<Buffer<u32>>),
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

    /// A grid that lasts from run to run. Until it is [built](Self::rebuild), it has taken no point.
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

    /// Sorts other `points` into one that was [`kept`](Self::kept).
    pub(crate) fn rebuild(&self, g: &mut Graph, points: Buffer<Vec4>, taken: Taken, radius: f32) {
        g.scope("neighbour grid", |g| {
            let starts = sort_points(g, points, taken, radius, (self.scale, self.points));
            copy(g, starts, self.starts);
        });
    }

    /// Like [`build`](Self::build). The points that are not `taken` come last, and are never found.
    pub(crate) fn of_some(g: &mut Graph, points: Buffer<Vec4>, taken: Taken, radius: f32) -> Self {
        g.scope("neighbour grid", |g| {
            let (scale, sorted) =
                (g.transient("grid scale", 1), g.transient("grid points", points.len()));
            Self {
                scale,
                starts: sort_points(g, points, taken, radius, (scale, sorted)),
                points: sorted,
            }
        })
    }

    /// Lets a pass change its `grid_points`.
    pub(crate) fn bind_points<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.update("grid_points", self.points)
    }

    /// Binds the blocks that `<passflow/neighbours.glsl>` declares.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("grid_scale", self.scale)
            .read("grid_starts", self.starts)
            .read("grid_points", self.points)
    }
}

/// Fills a grid's `scale` and its `sorted` points, and returns its starts.
fn sort_points(
    g: &mut Graph,
    points: Buffer<Vec4>,
    taken: Taken,
    radius: f32,
    (scale, sorted): (Buffer<Vec2>, Buffer<GridPoint>),
) -> Buffer<u32> {
    require_positive("radius", radius).unwrap_or_else(|error| g.reject(error));
    let (len, cells_per_metre) = (points.len(), 1.0 / (CELL_MARGIN * radius));
    let bucket_count = bucket_count(len);
    let (indices, count) = match taken {
        Taken::Listed(indices, count) => (indices, count),
        _ => (g.transient("indices", len), None),
    };
    let (buckets, counts) =
        (g.transient("buckets", len), zeros(g, "bucket counts", bucket_count + 1));
    let classify = kernel("ops/grid_buckets");
    let pass = match taken {
        Taken::All => g.pass(&classify).write("indices", indices),
        Taken::First(count) => g
            .pass(&classify.define("COUNTED", "1"))
            .read("point_count", count)
            .write("indices", indices),
        Taken::Listed(..) => g.pass(&classify.define("LISTED", "1")).read("indices", indices),
    };
    let pass = pass.read("points", points).write("buckets", buckets).accumulate("counts", counts);
    over_first(pass.constant("cells_per_metre", cells_per_metre), count, len);
    let bits = bucket_count.ilog2() + u32::from(!matches!(taken, Taken::All));
    let (_, indices) = sort_first(g, (buckets, indices), bits, count);
    let gather = kernel("ops/grid_gather");
    let gather = match count {
        Some(_) => g.pass(&gather.define("KEEPS_REST", "1")).update("sorted", sorted),
        None => g.pass(&gather).write("sorted", sorted),
    };
    over_first(gather.read("points", points).read("indices", indices), count, len);
    fill(g, scale, Vec2::new(radius, cells_per_metre));
    scan(g, counts).before
}

/// Runs a `pass` over the first `count` of `len` elements, or over all.
pub(crate) fn over_first(pass: PassBuilder, count: Option<Buffer<u32>>, len: usize) {
    match count {
        Some(count) => pass.over_count(count, len),
        None => pass.over(len),
    }
}

fn bucket_count(points: usize) -> usize {
    points.max(2).next_power_of_two()
}
