//! Surface tension, as van der Waals saw it: a smooth attraction that reaches past the kernel.
//!
//! It is summed on a coarse grid. Within the kernel's reach the surface escapes such a pull by
//! crowding, and a force by the curvature, having no potential, boils a drop away.

use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{Neighbourhood, require_cells};
use crate::liquid::Liquid;
use crate::ops::zeros;

/// In spacings. With smaller cells the particles jam before a drop is round.
const CELL: f32 = 2.5;
/// The energy of a flat surface, in cells, if the energy of a volume is minus half its fullness squared.
const SURFACE_ENERGY: f32 = 0.164;

pub(super) struct Cohesion {
    cells: usize,
    /// As in `cohere.comp`.
    pull: f32,
}

impl Cohesion {
    /// `tension` is in N/m.
    pub fn new(store: &Store, liquid: &Liquid, tension: f32) -> Result<Self> {
        let counts =
            (liquid.domain().sides() / liquid.spacing / CELL + 1.0).floor().max(Vec3::splat(2.0));
        let cells = counts.as_dvec3().element_product();
        require_cells(store, cells, "for surface tension", "surface_tension")?;
        let pull =
            tension / (SURFACE_ENERGY * CELL * liquid.settings.density * liquid.spacing.powi(2));
        Ok(Self { cells: cells as usize, pull })
    }

    pub fn add(&self, g: &mut Graph, around: &Neighbourhood, accelerations: Buffer<Vec4>) {
        let fullness = zeros::<i32>(g, "fullness", self.cells);
        around.over_samples(
            g.pass(&kernel("sph/spread")).accumulate("fullness", fullness).constant("cell", CELL),
        );
        around.over_places(
            g.pass(&kernel("sph/cohere"))
                .read("fullness", fullness)
                .update("accelerations", accelerations)
                .constant("cell", CELL)
                .constant("pull", self.pull),
        );
    }
}
