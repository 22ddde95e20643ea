//! The pressure in gaps that are too narrow for particles. Without it a light body that rests on the
//! floor would never float up, and two that touch under water would stick together.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use passflow_core::element;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::Liquid;
use crate::coupling::{Site, Surface};

/// As in `gap.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Gap {
    site: Site,
    area: f32,
    far_side: Site,
    padding: u32,
    point: Vec3,
    more_padding: u32,
    normal: Vec3,
    last_padding: u32,
    rims: [Vec4; 4],
}
element!(Gap { site, area, far_side, point, normal, rims });

impl Liquid {
    /// Pushes the `surface` by the pass that `probe` starts, whose kernel includes `gap_pressure.glsl`.
    /// The solver leaves gaps as wide as `film` dry.
    pub(super) fn press_in_gaps(
        &self,
        g: &mut Graph,
        surface: &Surface,
        film: f32,
        probe: impl FnOnce(&mut Graph) -> PassBuilder,
    ) {
        let surface_samples = surface.surface_samples();
        if surface_samples.is_empty() {
            return;
        }
        let gaps = g.transient::<Gap>("gaps", surface_samples.len());
        (surface.bind(self.pass_by_solids(g, kernel("liquid/find_gaps"))))
            .read("surface_samples", surface_samples)
            .write("gaps", gaps)
            .constant("film", film + self.spacing / 2.0)
            .over(surface_samples.len());
        surface.bind_with_impulses(probe(g)).read("gaps", gaps).over(surface_samples.len());
    }
}
