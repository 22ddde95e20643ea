//! The samples in sorted order, and each particle's list of those that are near it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Error, Param, Result, Store, element};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::SphSettings;
use super::air::Air;
use super::ghosts::{self, Ghost};
use crate::liquid::Liquid;
use crate::loads::Wrenches;
use crate::ops::{NeighbourGrid, Taken, over_first, zero, zeros};

/// In spacings. Lists reach past the kernel's 2, so that they last until a sample has gone 0.1.
const LIST_RADIUS: f32 = 2.2;
/// In spacings: as far as a particle can be from the far side's ghosts.
pub(super) const SIDE_REACH: f32 = 2.5;
/// These two are as in `search.glsl`.
pub(super) const ROW: usize = 52;
const MAX_SAMPLES: usize = 1 << 24;

/// As in `space.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Space {
    origin: Vec3,
    spacing: f32,
    extent: Vec3,
    capacity: u32,
}
element!(Space { origin, spacing, extent, capacity });

/// The neighbours of an [`Sph`](super::Sph)'s particles in one substep, for kernels that include
/// `<passflow/sph.glsl>`. None is ever dropped: a particle whose list is full searches the grid.
#[derive(Clone, Copy, Debug)]
pub struct Neighbourhood {
    pub(super) space: Param<Space>,
    grid: NeighbourGrid,
    /// These two are by place.
    pub(super) samples: Buffer<Vec4>,
    pub(super) motions: Buffer<Vec4>,
    /// By index: what the air and the coupled solids add to each density. It may be empty.
    pub(super) air: Buffer<f32>,
    /// By index, as in `sides.glsl`.
    pub(super) sides: Buffer<Vec4>,
    lists: Buffer<u32>,
    /// One element: the places that are in use, unless all are.
    count: Option<Buffer<u32>>,
}

impl Neighbourhood {
    /// The velocity of the sample at each place, in m/s.
    pub fn velocities(&self) -> Buffer<Vec4> {
        self.motions
    }

    /// Binds the blocks that `<passflow/sph.glsl>` declares, and runs the `pass`.
    pub fn over_particles(&self, pass: PassBuilder) {
        self.over_places(pass.read("lists", self.lists).read("sample_sides", self.sides));
    }

    /// The same neighbours, where other `samples` have them.
    pub(super) fn at(self, samples: Buffer<Vec4>) -> Self {
        Self { samples, ..self }
    }

    /// Runs a kernel that has no use for the lists.
    pub(super) fn over_places(&self, pass: PassBuilder) {
        self.over_samples(self.grid.bind(pass));
    }

    /// Runs one that has none for the grid either.
    pub(super) fn over_samples(&self, pass: PassBuilder) {
        let pass = pass.param("space", self.space).read("samples", self.samples);
        over_first(pass, self.count, self.samples.len());
    }

    pub(super) fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        self.grid.bind(pass).param("space", self.space).read("samples", self.samples)
    }
}

/// What lasts of a [`Neighbourhood`] from substep to substep.
pub(super) struct Neighbours {
    pub space: Param<Space>,
    /// What the air ghosts add to each particle's density. Empty if there are none.
    pub air_shares: Buffer<f32>,
    /// One element: the top speed that any solid ghost has had, in m/s.
    pub solid_speed: Buffer<f32>,
    /// What the ghosts felt in the last substep of a frame.
    pub collider_loads: Wrenches,
    grid: NeighbourGrid,
    lists: Buffer<u32>,
    ghosts: Buffer<Ghost>,
    air: Option<Air>,
}

/// A grid with room for the particles and the colliders' ghosts, and those ghosts.
fn with_ghosts(store: &mut Store, liquid: &Liquid) -> Result<(NeighbourGrid, Buffer<Ghost>)> {
    let ghosts = ghosts::sample(liquid)?;
    let places = liquid.positions.len() + ghosts.len();
    if places > MAX_SAMPLES {
        let message =
            format!("SPH takes {MAX_SAMPLES} particles and ghosts, and this has {places}");
        return Err(Error::input(message)
            .help("raise `particle_spacing`")
            .about("particle_spacing"));
    }
    Ok((NeighbourGrid::kept(store, places), store.upload("solid ghosts", &ghosts)))
}

impl Neighbours {
    pub fn new(store: &mut Store, liquid: &Liquid, settings: &SphSettings) -> Result<Self> {
        let has_air = settings.air_ghosts;
        let (domain, spacing, capacity) = (liquid.domain(), liquid.spacing, liquid.positions.len());
        let ((grid, ghosts), extent) = (with_ghosts(store, liquid)?, domain.sides() / spacing);
        let space = Space { origin: domain.min, spacing, extent, capacity: capacity as u32 };
        Ok(Self {
            air: has_air.then(|| Air::new(store, extent, settings)).transpose()?,
            space: store.param("space", space),
            air_shares: store.zeroed("air shares", if has_air { capacity } else { 0 }),
            solid_speed: store.zeroed("solid speed", 1),
            collider_loads: Wrenches(store.zeroed("collider loads", liquid.thicknesses.len())),
            grid,
            lists: store.zeroed("neighbour lists", ROW * capacity),
            ghosts,
        })
    }

    /// Follows a change to the `liquid`'s colliders.
    pub fn sample_colliders(&mut self, store: &mut Store, liquid: &Liquid) -> Result<()> {
        let (old_grid, old_ghosts) = (self.grid, self.ghosts);
        (self.grid, self.ghosts) = with_ghosts(store, liquid)?;
        store.free(self.collider_loads.0)?;
        self.collider_loads.0 = store.zeroed("collider loads", liquid.thicknesses.len());
        old_grid.free(store).and(store.free(old_ghosts))
    }

    /// Finds the `collider_loads`, from the `loads` of `loads.glsl`.
    pub fn load_colliders(
        &self,
        g: &mut Graph,
        liquid: &Liquid,
        around: &Neighbourhood,
        loads: Buffer<f32>,
    ) {
        if liquid.meets_colliders() {
            zero(g, self.collider_loads.0);
            around.over_particles(
                (self.collider_loads.bind(g.pass(&kernel("loads/of_ghosts"))))
                    .param("travels", liquid.environment.colliders.travels.param)
                    .read("clock", liquid.clock.state)
                    .read("ghosts", self.ghosts)
                    .read("loads", loads)
                    .constant("rest_density", liquid.settings.density),
            );
        }
    }

    /// Finds them for the next substep. It sorts and lists them again only if it must.
    pub fn find(&self, g: &mut Graph, liquid: &Liquid, compressions: Buffer<f32>) -> Neighbourhood {
        let Self { space, grid, lists, .. } = *self;
        let places = liquid.positions.len() + self.ghosts.len();
        let (samples, motions) = (g.transient("samples", places), g.transient("motions", places));
        let (air, sides) = (self.air_shares, self.sides(g, liquid, places));
        let count = liquid.changing_count().map(|it| self.count_samples(g, it));
        let around = Neighbourhood { space, grid, samples, motions, air, sides, lists, count };
        let is_stale = self.place(g, liquid, &around);
        g.when("sort", is_stale.is_nonzero(), |g| {
            let (points, indices) = (g.transient("points", places), g.transient("indices", places));
            let locate = grid.bind_points(self.pass(g, liquid, "sph/locate"));
            over_first(locate.write("points", points).write("indices", indices), count, places);
            grid.rebuild(g, points, Taken::Listed(indices, count), LIST_RADIUS);
            self.place(g, liquid, &around);
            around.over_places(
                g.pass(&kernel("sph/list")).read("sides", sides).write("lists", lists),
            );
            if let Some(air) = &self.air {
                air.resample(g, &around, [self.air_shares, compressions]);
            }
        });
        around
    }

    fn count_samples(&self, g: &mut Graph, particles: Buffer<u32>) -> Buffer<u32> {
        let count = g.transient("sample count", 1);
        g.pass(&kernel("sph/count_samples"))
            .read("count", particles)
            .write("sample_count", count)
            .constant("ghosts", self.ghosts.len() as u32)
            .over(1);
        count
    }

    fn sides(&self, g: &mut Graph, liquid: &Liquid, places: usize) -> Buffer<Vec4> {
        let sides = liquid.sides(g, places, SIDE_REACH * liquid.spacing, true);
        if !sides.is_empty() && !self.ghosts.is_empty() {
            g.pass(&kernel("sph/ghost_sides"))
                .param("travels", liquid.environment.colliders.travels.param)
                .read("clock", liquid.clock.state)
                .read("ghosts", self.ghosts)
                .update("sides", sides)
                .constant("depth", ghosts::DEPTH * liquid.spacing)
                .over(self.ghosts.len());
        }
        sides
    }

    /// Puts the samples in the grid's order, and returns whether that order is out of date.
    fn place(&self, g: &mut Graph, liquid: &Liquid, around: &Neighbourhood) -> Buffer<u32> {
        let is_stale = zeros(g, "is stale", 1);
        let pass = (self.grid.bind(self.pass(g, liquid, "sph/place")))
            .write("samples", around.samples)
            .write("motions", around.motions)
            .accumulate("is_stale", is_stale)
            .accumulate("solid_speed", self.solid_speed.cast::<u32>());
        over_first(pass, around.count, around.samples.len());
        is_stale
    }

    /// A pass of a kernel that includes `samples.glsl`.
    fn pass<'g>(&self, g: &'g mut Graph, liquid: &Liquid, path: &'static str) -> PassBuilder<'g> {
        g.pass(&kernel(path).specialize("IS_COUNTED", liquid.changing_count().is_some()))
            .param("space", self.space)
            .param("timing", liquid.clock.timing)
            .param("travels", liquid.environment.colliders.travels.param)
            .read("clock", liquid.clock.state)
            .read("positions", liquid.positions)
            .read("velocities", liquid.velocities)
            .read("count", liquid.count)
            .read("ghosts", self.ghosts)
    }
}
