//! A mesh around particles.

mod cases;

use glam::{UVec4, Vec3, Vec4};
use passflow_core::{Buffer, Result, Store, require_positive};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use self::cases::{Case, cases};
use super::{MacGrid, Region};
use crate::ops::{NeighbourGrid, Taken, compact, copy, expect_len, grown, max_abs, scan, zeros};

/// As in `voxels.glsl`.
const VOXELS_PER_CELL: u32 = 3;
const LOW_WALL: f32 = 2.5;
/// The side of a cell, and the radius of the neighbourhood that shapes a kernel, in spacings.
const CELL: f32 = 2.25;
const NEIGHBOURHOOD: f32 = 3.4;
/// In cells: what bounds that follow the particles change by.
const BLOCK: f32 = 16.0;
const LEAST_TRIANGLES: usize = 4096;

/// A closed mesh on the device. Only the first elements of its buffers, as counted, hold anything.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceMesh {
    /// Each vertex's position, in m.
    pub positions: Buffer<Vec4>,
    /// Each vertex's outward unit normal.
    pub normals: Buffer<Vec4>,
    /// Each vertex's velocity, in m/s.
    pub velocities: Buffer<Vec4>,
    /// Each triangle's vertices, anticlockwise from outside.
    pub triangles: Buffer<[u32; 3]>,
    /// One element.
    pub vertex_count: Buffer<u32>,
    /// One element.
    pub triangle_count: Buffer<u32>,
}

/// Makes a smooth, watertight mesh around any particles, from the anisotropic kernels of Yu and
/// Turk (2010) and marching cubes. Two runs give identical bits.
pub struct Surfacer {
    grid: MacGrid,
    spacing: f32,
    cases: Buffer<Case>,
    surface: SurfaceMesh,
}

/// The sampled field, and what gives its vertices their velocities.
#[derive(Clone, Copy)]
struct Field {
    values: Buffer<i32>,
    momenta: Buffer<[i32; 4]>,
    top_speed: Buffer<f32>,
}

fn grid_within(store: &mut Store, bounds: Region, spacing: f32) -> Result<MacGrid> {
    bounds.check("bounds").and(require_positive("spacing", spacing))?;
    let cell_size = CELL * spacing;
    let margin = LOW_WALL / VOXELS_PER_CELL as f32;
    let extent = margin + bounds.sides().max(Vec3::splat(spacing)) / cell_size + 1.0;
    let slot_bytes = [4.0, 8.0].map(|it| it * f64::from(VOXELS_PER_CELL.pow(3)));
    MacGrid::of_extent(store, bounds.min - margin * cell_size, extent, cell_size, slot_bytes)
}

impl Surfacer {
    /// For particles that are `spacing` m apart at rest, and stay within `bounds`. The mesh lies flat
    /// against those as against walls, so leave four spacings of room where there are none.
    ///
    /// # Errors
    /// If either is empty, or the device has no room for the field's samples.
    pub fn new(store: &mut Store, bounds: Region, spacing: f32) -> Result<Self> {
        Ok(Self {
            grid: grid_within(store, bounds, spacing)?,
            spacing,
            cases: store.upload("marching cases", &cases()),
            surface: SurfaceMesh::with_room(store, LEAST_TRIANGLES),
        })
    }

    /// Takes other `bounds`, in the graphs built from now on.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn set_bounds(&mut self, store: &mut Store, bounds: Region) -> Result<()> {
        self.grid = grid_within(store, bounds, self.spacing)?;
        Ok(())
    }

    /// The part of a `domain` that particles in this `space` need as bounds. It changes seldom as they move.
    #[doc(hidden)]
    pub fn bounds_around(domain: Region, space: Region, spacing: f32) -> Region {
        let (block, space) = (BLOCK * CELL * spacing, space.grown(2.0 * CELL * spacing));
        let [low, high] = [space.min, space.max].map(|it| ((it - domain.min) / block).floor());
        let [min, max] =
            [low, high + 1.0].map(|it| (domain.min + block * it).clamp(domain.min, domain.max));
        Region::new(min, max)
    }

    /// The mesh that [`extract`](Self::extract) writes.
    pub fn surface(&self) -> SurfaceMesh {
        self.surface
    }

    /// Makes room for a mesh of the size that an [`Overflow`](passflow_core::ErrorKind::Overflow)
    /// `needed`, in new buffers. Build and compile the graph again afterwards.
    ///
    /// # Errors
    /// If `store` is not the one that it was made in.
    pub fn grow(&mut self, store: &mut Store, needed: usize) -> Result<()> {
        let old = self.surface;
        [old.positions, old.normals, old.velocities]
            .into_iter()
            .try_for_each(|it| store.free(it))?;
        [old.triangles.cast(), old.vertex_count, old.triangle_count]
            .into_iter()
            .try_for_each(|it| store.free(it))?;
        let room = grown::<Vec4>(needed.max(old.triangles.len()), f32::MAX, |_| 0.0)?;
        self.surface = SurfaceMesh::with_room(store, room);
        Ok(())
    }

    /// Appends the passes that mesh the first `count` particles (one element) at the `xyz` of
    /// `positions`. If the mesh does not fit, the run ends with an overflow: see [`grow`](Self::grow).
    pub fn extract(
        &self,
        g: &mut Graph,
        positions: Buffer<Vec4>,
        velocities: Buffer<Vec4>,
        count: Buffer<u32>,
    ) {
        g.scope("surface", |g| {
            expect_len(g, "extract", "velocities", velocities.len(), positions.len());
            let field = g.scope("field", |g| self.sample(g, positions, velocities, count));
            g.scope("march", |g| self.march(g, field));
        });
    }

    /// Only the particles near the surface need kernels. Their crowding stands in for the rest.
    fn sample(
        &self,
        g: &mut Graph,
        positions: Buffer<Vec4>,
        velocities: Buffer<Vec4>,
        count: Buffer<u32>,
    ) -> Field {
        let (grid, capacity) = (&self.grid, positions.len());
        let (sums, crowding) =
            (zeros::<i32>(g, "sums", grid.slots()), grid.field::<f32>(g, "crowding"));
        (grid.pass(g, &kernel("surfacing/crowd")).read("positions", positions))
            .accumulate("sums", sums)
            .constant("volume", CELL.powi(-3))
            .over_count(count, capacity);
        grid.for_each_slot(g, "surfacing/allow_for_walls", |pass| {
            pass.read("sums", sums).write("crowding", crowding)
        });
        let is_exposed = zeros(g, "is exposed", capacity);
        (grid.pass(g, &kernel("surfacing/expose")).read("positions", positions))
            .read("crowding", crowding)
            .write("is_exposed", is_exposed)
            .over_count(count, capacity);
        let exposed = compact(g, is_exposed);

        let field = Field {
            values: g
                .transient("field", (grid.cells() * VOXELS_PER_CELL).element_product() as usize),
            momenta: zeros(g, "momenta", grid.slots()),
            top_speed: max_abs(g, velocities),
        };
        grid.for_each_slot(g, "surfacing/fill_depths", |pass| {
            pass.read("crowding", crowding).write("field", field.values)
        });
        (grid.pass(g, &kernel("surfacing/carry")).read("positions", positions))
            .read("velocities", velocities)
            .read("is_exposed", is_exposed)
            .read("top_speed", field.top_speed)
            .accumulate("momenta", field.momenta)
            .over_count(count, capacity);
        let neighbours =
            NeighbourGrid::of_some(g, positions, Taken::First(count), NEIGHBOURHOOD * self.spacing);
        (neighbours.bind(grid.pass(g, &kernel("surfacing/stamp"))))
            .read("exposed", exposed.indices)
            .read("positions", positions)
            .read("crowding", crowding)
            .accumulate("field", field.values)
            .constant("spacing", self.spacing)
            .over_count(exposed.count, capacity);
        field
    }

    fn march(&self, g: &mut Graph, field: Field) {
        let Self { grid, surface, .. } = self;
        let voxels = grid.cells() * VOXELS_PER_CELL;
        let words = (voxels.x.div_ceil(32) * voxels.y * voxels.z) as usize;
        let [signs, vertex_counts, triangle_counts] =
            ["signs", "vertex counts", "triangle counts"].map(|it| g.transient::<u32>(it, words));
        grid.pass(g, &kernel("surfacing/signs"))
            .read("field", field.values)
            .write("signs", signs)
            .over(words);
        let cuts = g.transient::<UVec4>("cuts", words);
        (grid.pass(g, &kernel("surfacing/count")).read("signs", signs).read("cases", self.cases))
            .write("cuts", cuts)
            .write("vertex_counts", vertex_counts)
            .write("triangle_counts", triangle_counts)
            .over(words);
        let (vertices, triangles) = (scan(g, vertex_counts), scan(g, triangle_counts));
        copy(g, vertices.total, surface.vertex_count);
        copy(g, triangles.total, surface.triangle_count);

        let (edges, corners) =
            (g.transient::<u32>("edges", surface.positions.len()), surface.triangles.cast::<u32>());
        (grid.pass(g, &kernel("surfacing/list")).read("signs", signs).read("cases", self.cases))
            .read("cuts", cuts)
            .read("first_vertices", vertices.before)
            .read("first_triangles", triangles.before)
            .write("edges", edges)
            .write("corners", corners)
            .over(words);
        (g.pass(&kernel("surfacing/connect")).read("cuts", cuts))
            .read("first_vertices", vertices.before)
            .update("corners", corners)
            .over_count(triangles.total, surface.triangles.len());
        (grid.pass(g, &kernel("surfacing/place")).read("edges", edges))
            .read("field", field.values)
            .read("momenta", field.momenta)
            .read("top_speed", field.top_speed)
            .write("positions", surface.positions)
            .write("normals", surface.normals)
            .write("velocities", surface.velocities)
            .over_count(vertices.total, edges.len());
    }
}

impl SurfaceMesh {
    /// The smallest piece, around one voxel, has the most vertices for its triangles: 6 for 8.
    fn with_room(store: &mut Store, triangles: usize) -> Self {
        let [positions, normals, velocities] =
            ["surface positions", "surface normals", "surface velocities"]
                .map(|it| store.zeroed(it, triangles * 3 / 4));
        let [vertex_count, triangle_count] =
            ["vertex count", "triangle count"].map(|it| store.zeroed(it, 1));
        Self {
            positions,
            normals,
            velocities,
            triangles: store.zeroed("surface triangles", triangles),
            vertex_count,
            triangle_count,
        }
    }
}
