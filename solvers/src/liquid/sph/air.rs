//! Air ghosts, after Schechter and Bridson (2012), which complete the density at the surface.

use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Lists, Result, Store};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{Neighbourhood, SphMethod, SphSettings, require_cells};
use crate::liquid::disks::TILE;
use crate::ops::zeros;

/// These two are as in `air.glsl`.
const TILE_CELLS: u32 = 8;
const RIM: f32 = 2.0;
/// Ghosts keep further from the liquid than its own next layer would, and weigh more to make up.
const WEIGHT: f32 = 1.5;
/// The tension that WCSPH keeps through a sampling, in the density times the reference speed squared.
const KEPT_TENSION: f32 = 0.3;

pub(super) struct Air {
    starts: Buffer<u32>,
    points: Buffer<Vec4>,
    cells: usize,
    /// As in `weigh_air.comp`.
    tension: f32,
}

impl Air {
    /// For a domain whose sides are this `extent` of spacings.
    pub fn new(store: &mut Store, extent: Vec3, settings: &SphSettings) -> Result<Self> {
        let cells = (extent.ceil() + 2.0 * RIM).as_dvec3().element_product();
        require_cells(store, cells, "of air ghosts", "air_ghosts")?;
        let slot = |point: &Vec3| point.as_uvec3().dot([1, TILE_CELLS, TILE_CELLS.pow(2)].into());
        let points = TILE.iter().map(|point| point * TILE_CELLS as f32);
        let by_cell = points.map(|point| (slot(&point), point.fract().extend(0.0)));
        let Lists { starts, items: points } = Lists::group(TILE_CELLS.pow(3) as usize, by_cell);
        Ok(Self {
            starts: store.upload("air tile starts", &starts),
            points: store.upload("air tile points", &points),
            cells: cells as usize,
            tension: match settings.method {
                SphMethod::Wcsph => KEPT_TENSION * settings.allowed_compression(),
                SphMethod::Pcisph => 0.0,
            },
        })
    }

    /// Samples the ghosts anew, and updates their `shares` of the densities, and the `compressions`.
    pub fn resample(
        &self,
        g: &mut Graph,
        around: &Neighbourhood,
        [shares, compressions]: [Buffer<f32>; 2],
    ) {
        let taken = zeros::<u32>(g, "air taken", self.cells);
        around.over_samples(self.bind(g.pass(&kernel("sph/clear_air"))).accumulate("taken", taken));
        around.over_particles(
            (self.bind(g.pass(&kernel("sph/weigh_air"))))
                .read("taken", taken)
                .update("air", shares)
                .update("compressions", compressions)
                .constant("tension", self.tension)
                .constant("ghost_volume", WEIGHT * TILE_CELLS.pow(3) as f32 / TILE.len() as f32),
        );
    }

    fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("tile_starts", self.starts).read("tile_points", self.points)
    }
}
