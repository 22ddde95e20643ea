//! The volume inside a surface as it moves.

use glam::Vec4;
use passflow_core::mesh::Solid;
use passflow_core::{Buffer, Store};
use passflow_graph::{Graph, Readback};
use passflow_shaders::kernel;

use crate::ops::sum_terms;

/// The corners of a solid's triangles, with those that cover its holes.
pub(crate) struct Enclosure(Buffer<u32>);

impl Enclosure {
    pub fn new(store: &mut Store, solid: &Solid) -> Self {
        Self(store.upload("closed surface", solid.closed.as_flattened()))
    }

    /// Sends back the volume, in m³.
    pub fn measure(&self, g: &mut Graph, positions: Buffer<Vec4>) -> Readback<f32> {
        let volume = sum_terms(g, kernel("stepping/enclosed_volume"), self.0.len() / 3, |pass| {
            pass.read("corners", self.0).read("positions", positions)
        });
        g.readback(volume)
    }
}
