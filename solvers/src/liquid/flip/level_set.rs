//! Where the liquid is, and what follows its normals.

use glam::Vec4;
use passflow_core::{Buffer, require};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{Flip, MacGrid};
use crate::coupling::Surface;
use crate::ops::zeros;

/// As in `tiles.glsl`.
const TILE: u32 = 4;
/// The tiles along x that a workgroup sweeps.
const TILES_PER_GROUP: u32 = 8;
/// How far from the surface its distance is known, in cells.
const BAND: f32 = 3.0;
const MOST_BAND: f32 = 1e4;
/// As in `thin.glsl`.
const THIN_REACH: f32 = 1.2;

/// The liquid's shape in one substep, in transients.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LevelSet {
    /// Each cell's distance from the surface, in cells and up to 3. It is negative in liquid and
    /// in solids.
    pub distances: Buffer<f32>,
    /// As in `splat.comp`.
    pub(super) filled: Buffer<i32>,
    /// Those that it was found between.
    pub(super) openings: Buffer<Vec4>,
    /// As in `sides.glsl`.
    pub(super) sides: Buffer<Vec4>,
    /// As in `blend.glsl`.
    pub(super) blend: Buffer<[i32; 3]>,
}

impl Flip {
    /// Finds the surface: where the particles fill half of the open space around a point.
    pub fn level_set(&self, g: &mut Graph) -> LevelSet {
        self.level_set_between(g, self.solids.fields.openings, None)
    }

    pub(super) fn level_set_between(
        &self,
        g: &mut Graph,
        openings: Buffer<Vec4>,
        surface: Option<&Surface>,
    ) -> LevelSet {
        let Self { grid, liquid, .. } = self;
        g.scope("level set", |g| {
            let (len, reach) = (liquid.positions.len(), THIN_REACH * grid.cell_size());
            let sides = liquid.sides(g, len, reach, false);
            let sides = surface.map_or(sides, |it| liquid.sides_among(g, it, (sides, len), reach));
            let blend = zeros(g, "blend", if liquid.phases.is_empty() { 0 } else { grid.slots() });
            let (filled, distances) =
                (zeros(g, "filled", grid.slots()), grid.field(g, "distances"));
            liquid.over_particles(
                grid.pass(g, &kernel("flip/splat"))
                    .read("positions", liquid.positions)
                    .read("sides", sides)
                    .read("phases", liquid.phases)
                    .accumulate("blend", blend)
                    .accumulate("filled", filled)
                    .constant("width", (liquid.spacing / grid.cell_size()).min(1.0)),
            );
            grid.for_each_slot(g, "flip/estimate_distance", |pass| {
                pass.param("timing", liquid.clock.timing)
                    .read("filled", filled)
                    .read("openings", openings)
                    .write("distances", distances)
            });
            grid.redistance(g, distances, BAND);
            LevelSet { distances, filled, openings, sides, blend }
        })
    }

    /// Carries the known `velocities` out along the level set's normals, by some `layers` of faces
    /// and no further than its band. Returns them in a new transient, or as they are for no layers.
    pub fn extend(
        &self,
        g: &mut Graph,
        velocities: Buffer<Vec4>,
        level_set: LevelSet,
        layers: usize,
    ) -> Buffer<Vec4> {
        self.grid.expect(g, "extend", "velocities", velocities);
        (0..layers).fold(velocities, |before, _| {
            let after = self.grid.field(g, "extended");
            self.grid.for_each_slot(g, "flip/extend", |pass| {
                pass.read("distances", level_set.distances)
                    .read("before", before)
                    .write("after", after)
                    .constant("band", BAND)
            });
            after
        })
    }
}

impl MacGrid {
    /// Makes a level set at the cells' centres a signed distance, in cells, by fast sweeping.
    ///
    /// The values beside its zero stay as they are, and those further than `band` cells from it become
    /// `band`. All tiles of 4³ cells near the zero are swept at once, about `band` / 2 times.
    pub fn redistance(&self, g: &mut Graph, distances: Buffer<f32>, band: f32) {
        g.scope("redistance", |g| {
            self.expect(g, "redistance", "distances", distances);
            require((1.0..=MOST_BAND).contains(&band), "band", "from 1 to 10,000", band)
                .unwrap_or_else(|error| g.reject(error));
            let seeds = self.field::<f32>(g, "seeds");
            self.for_each_slot(g, "flip/seed_sweep", |pass| {
                pass.read("distances", distances).write("magnitudes", seeds).constant("band", band)
            });
            // A diagonal path enters a new tile on each axis in turn.
            let rounds = 2 + (3_f32.sqrt() * band.min(MOST_BAND) / TILE as f32) as usize;
            let swept = (0..rounds).fold(seeds, |before, _| self.sweep(g, before, band));
            self.for_each_slot(g, "flip/restore_signs", |pass| {
                pass.read("magnitudes", swept).update("distances", distances)
            });
        });
    }

    /// Sweeps each tile in all eight orders, from its neighbours' values as they were `before`.
    fn sweep(&self, g: &mut Graph, before: Buffer<f32>, band: f32) -> Buffer<f32> {
        let (tiles, after) = ((self.cells() + TILE - 1) / TILE, self.field(g, "swept"));
        let awake = zeros::<u32>(g, "awake", tiles.element_product() as usize);
        self.for_each_slot(g, "flip/open_sweep", |pass| {
            pass.read("before", before)
                .write("after", after)
                .accumulate("awake", awake)
                .constant("band", band)
        });
        self.pass(g, &kernel("flip/sweep"))
            .read("before", before)
            .read("awake", awake)
            .accumulate("after", after.cast::<u32>())
            .constant("band", band)
            .over_grid(tiles.with_x(tiles.x.div_ceil(TILES_PER_GROUP)).to_array());
        after
    }
}
