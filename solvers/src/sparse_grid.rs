//! Transfers between particles and a sparse grid, by APIC (Jiang and others 2015) with quadratic B-splines.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, IVec4, UVec2, UVec4, Vec3, Vec4};
use passflow_core::{Buffer, Error, Kernel, Param, Result, Store, element, require_positive};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use crate::environment::Region;
use crate::ops::{expect_len, sort, zeros};

/// As in `layout.glsl`: the nodes of a tile, and the most tiles along an axis.
const TILE_NODES: usize = 64;
const MOST_TILES_ALONG: f32 = 1024.0;
/// The cells between the grid's origin and its domain.
const MARGIN: f32 = 2.0;
/// The tiles whose nodes fill the smallest binding that a device may have.
const USUAL_MOST_TILES: usize = 1 << 17;
/// A larger grid has room for a tile for each so many particles. A full tile holds about 500.
const PARTICLES_PER_TILE: usize = 32;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Layout {
    origin: Vec3,
    cell_size: f32,
    tiles: IVec3,
    padding: u32,
}
element!(Layout { origin, cell_size, tiles });

/// A grid of nodes over a box, of which only the tiles near particles take memory and time.
///
/// A substep is [`particles_to_grid`](Self::particles_to_grid), then [`GridSums::update`], and then a kernel of your
/// own with [`GridVelocities`]. All give the same bits on every run.
#[derive(Clone, Copy, Debug)]
pub struct SparseGrid {
    layout: Layout,
    param: Param<Layout>,
}

/// A velocity around each particle: at the offset `d` it is `value + gradient · d`.
#[derive(Clone, Copy, Debug)]
pub struct Affine {
    /// In `xyz`, in m/s.
    pub values: Buffer<Vec4>,
    /// The columns of each, in 1/s.
    pub gradients: Buffer<[Vec4; 3]>,
}

/// The mass and the momentum that particles have given the nodes, in transients.
#[derive(Debug)]
#[must_use]
pub struct GridSums {
    velocities: GridVelocities,
    tiles: Buffer<u32>,
    count: Buffer<u32>,
    bounds: Buffer<Vec4>,
    /// One element: the greatest speed of a particle, in m/s.
    pub top_speed: Buffer<f32>,
}

/// The nodes' velocities, in transients.
#[derive(Clone, Copy, Debug)]
pub struct GridVelocities {
    layout: Param<Layout>,
    table: Buffer<UVec2>,
    /// As in `each_node.glsl`.
    momenta: Buffer<IVec4>,
    impulses: Buffer<IVec4>,
}

impl SparseGrid {
    /// For particles that stay in the `domain`. Those outside count as on its border.
    ///
    /// # Errors
    /// If the domain is empty, `cell_size` is not positive, or the domain is too many cells across.
    pub fn new(store: &mut Store, domain: Region, cell_size: f32) -> Result<Self> {
        domain.check("domain").and(require_positive("cell_size", cell_size))?;
        // One more tile holds the nodes that the last cells reach.
        let cells = domain.sides() / cell_size;
        let tiles = ((cells + 2.0 * MARGIN) / 4.0).ceil() + 1.0;
        let what = format!(
            "a grid of {:.0} × {:.0} × {:.0} cells of {cell_size} m",
            cells.x, cells.y, cells.z
        );
        let table = size_of::<UVec2>() as f64 * tiles.as_dvec3().element_product();
        let checked = match tiles.max_element() <= MOST_TILES_ALONG && table < f64::from(1 << 29) {
            true => store.require_room(&what, table, table),
            false => Err(Error::input(format!("{what} is too large"))),
        };
        checked
            .map_err(|it| it.help("shrink `domain`, or make the cells larger").about("domain"))?;
        let layout = Layout {
            origin: domain.min - MARGIN * cell_size,
            cell_size,
            tiles: tiles.as_ivec3(),
            padding: 0,
        };
        Ok(Self { layout, param: store.param("sparse grid", layout) })
    }

    /// A cell's side, in m.
    pub fn cell_size(&self) -> f32 {
        self.layout.cell_size
    }

    /// The indices of the particles, sorted by tile and then by cell, in a transient. Buffers that are kept in
    /// this order are read faster. The transfers take any order.
    pub fn sort(&self, g: &mut Graph, positions: Buffer<Vec4>) -> Buffer<u32> {
        let [keys, indices] = ["keys", "indices"].map(|it| g.transient(it, positions.len()));
        self.pass(g, kernel("sparse_grid/keys"))
            .read("positions", positions)
            .write("keys", keys)
            .write("indices", indices)
            .over(keys.len());
        sort(g, keys, indices, (TILE_NODES * self.tiles()).next_power_of_two().ilog2()).1
    }

    /// P2G. A particle has its mass, or any measure in proportion to that, in its position's `w`. `changes` are what its
    /// forces add to its `velocities` in this step. Kept apart, they let G2P tell what the transfer has smoothed away.
    pub fn particles_to_grid(
        &self,
        g: &mut Graph,
        positions: Buffer<Vec4>,
        velocities: Affine,
        changes: Option<Affine>,
    ) -> GridSums {
        let len = positions.len();
        for Affine { values, gradients } in changes.into_iter().chain([velocities]) {
            expect_len(g, "p2g", "values", values.len(), len);
            expect_len(g, "p2g", "gradients", gradients.len(), len);
        }
        let most = self.tiles().min(USUAL_MOST_TILES.max(len / PARTICLES_PER_TILE));
        let [with_cells, with_nodes] = [len, 8 * len].map(|it| it.min(most));
        g.scope("p2g", |g| {
            let (table, bounds) =
                (zeros(g, "tile table", self.tiles()), zeros::<Vec4>(g, "bounds", 1));
            let [cell_count, node_count, top_speed] =
                ["cells in use", "nodes in use", "top speed"].map(|it| zeros(g, it, 1));
            let (cell_tiles, node_tiles) = (
                g.transient::<u32>("cell tiles", with_cells),
                g.transient("node tiles", with_nodes),
            );
            let (heads, links) = (
                g.transient::<u32>("heads", TILE_NODES * with_cells),
                g.transient::<u32>("links", len),
            );
            let [momenta, impulses] =
                ["momenta", "impulses"].map(|it| g.transient(it, TILE_NODES * with_nodes));
            (self.pass(g, kernel("sparse_grid/activate")).read("positions", positions))
                .update("table", table)
                .update("cell_count", cell_count)
                .update("node_count", node_count)
                .write("cell_tiles", cell_tiles)
                .write("node_tiles", node_tiles)
                .write("heads", heads.cast::<UVec4>())
                .over(len);
            let bin = kernel("sparse_grid/bin");
            let pass = match changes {
                Some(it) => (self.pass(g, bin.define("CHANGES", "1")).read("changes", it.values))
                    .read("change_gradients", it.gradients),
                None => self.pass(g, bin),
            };
            (pass.read("passflow_tile_table", table).read("positions", positions))
                .read("velocities", velocities.values)
                .read("gradients", velocities.gradients)
                .read("node_count", node_count)
                .update("heads", heads)
                .write("links", links)
                .write("momenta", momenta)
                .write("impulses", impulses)
                .update("bounds", bounds.cast::<UVec4>())
                .update("top_speed", top_speed)
                .over(len);
            for (given, nodes) in
                [(velocities, momenta)].into_iter().chain(changes.zip(Some(impulses)))
            {
                let scatter =
                    kernel("sparse_grid/scatter").specialize("ARE_CHANGES", nodes == impulses);
                (self.pass(g, scatter).read("passflow_tile_table", table))
                    .read("positions", positions)
                    .read("velocities", given.values)
                    .read("gradients", given.gradients)
                    .read("cell_tiles", cell_tiles)
                    .read("heads", heads)
                    .read("links", links)
                    .read("bounds", bounds)
                    .accumulate("nodes", nodes)
                    .over_count(cell_count, heads.len());
            }
            let velocities = GridVelocities { layout: self.param, table, momenta, impulses };
            GridSums {
                velocities,
                tiles: node_tiles,
                count: node_count,
                bounds,
                top_speed: top_speed.cast(),
            }
        })
    }

    fn tiles(&self) -> usize {
        self.layout.tiles.element_product() as usize
    }

    fn pass<'g>(&self, g: &'g mut Graph, kernel: Kernel) -> PassBuilder<'g> {
        g.pass(&kernel).param("sparse_grid", self.param)
    }
}

impl GridSums {
    /// Turns them into velocities, by a `kernel` that includes `<passflow/each_node.glsl>`. `start` begins its pass, as
    /// [`Graph::pass`] or [`Environment::pass`](crate::Environment::pass) does, and binds the kernel's own blocks.
    pub fn update(
        self,
        g: &mut Graph,
        kernel: &Kernel,
        start: impl for<'g> FnOnce(&'g mut Graph, &Kernel) -> PassBuilder<'g>,
    ) -> GridVelocities {
        let GridVelocities { layout, momenta, impulses, .. } = self.velocities;
        start(g, kernel)
            .param("sparse_grid", layout)
            .read("passflow_node_tiles", self.tiles)
            .read("passflow_bounds", self.bounds)
            .update("passflow_momenta", momenta)
            .update("passflow_impulses", impulses)
            .over_count(self.count, momenta.len());
        self.velocities
    }
}

impl GridVelocities {
    /// Binds the blocks that `<passflow/grid_to_particle.glsl>` declares.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.param("sparse_grid", self.layout)
            .read("passflow_tile_table", self.table)
            .read("passflow_velocities_before", self.momenta.cast::<Vec4>())
            .read("passflow_node_velocities", self.impulses.cast::<Vec4>())
    }
}
