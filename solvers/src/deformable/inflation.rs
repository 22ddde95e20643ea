//! A pressure inside a closed surface.

use glam::Vec4;
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Buffer, Lists, Param, Result, Store, require};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use crate::implicit::NewtonStep;
use crate::ops::partial_sums;

/// Where a body's vertices were when a step started, and how far they have moved.
pub(crate) type Places = [Buffer<Vec4>; 2];

/// As in `fans.glsl`.
#[derive(Clone, Copy)]
pub(crate) struct Inflation {
    pressure: Param<f32>,
    starts: Buffer<u32>,
    fans: Buffer<[u32; 2]>,
}

impl Inflation {
    pub const PARAMETER: &str = "pressure";

    /// The `pressure` pushes the way that the `triangles` face. It leaves the `pinned` vertices alone.
    pub fn new(store: &mut Store, triangles: &[[u32; 3]], pinned: &[bool], pressure: f32) -> Self {
        let free = TriangleMesh::far_sides(triangles).filter(|it| !pinned[it.0 as usize]);
        let Lists { starts, items } = Lists::group(pinned.len(), free);
        Self {
            pressure: store.param(Self::PARAMETER, pressure),
            starts: store.upload("fan starts", &starts),
            fans: store.upload("fans", &items),
        }
    }

    pub fn set(&self, store: &mut Store, values: &[f32]) -> Result<()> {
        require(
            matches!(values, [it] if it.is_finite()),
            Self::PARAMETER,
            "one finite number",
            values,
        )?;
        store.set(self.pressure, values[0]);
        Ok(())
    }

    pub fn pushes(&self, store: &Store) -> bool {
        !store.is_zero(self.pressure)
    }

    pub fn add_forces(&self, g: &mut Graph, places: Places, forces: Buffer<Vec4>) {
        self.bind(g.pass(&kernel("stepping/inflate")), places)
            .update("forces", forces)
            .over(forces.len());
    }

    /// As one of the lists of [`Energy::remainders`](crate::implicit::Energy::remainders).
    pub fn remainders(&self, g: &mut Graph, places: Places, step: NewtonStep) -> Buffer<Vec4> {
        partial_sums(g, kernel("implicit/trial_pressure"), step.direction.len(), |pass| {
            self.bind(pass, places).read("direction", step.direction).read("search", step.search)
        })
    }

    fn bind<'g>(
        &self,
        pass: PassBuilder<'g>,
        [positions, displacement]: Places,
    ) -> PassBuilder<'g> {
        pass.param("pressure", self.pressure)
            .read("fan_starts", self.starts)
            .read("fans", self.fans)
            .read("positions", positions)
            .read("displacement", displacement)
    }
}
