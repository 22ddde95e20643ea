//! The triangles and their fabric on the device, and the forces that they give.

use bytemuck::{Pod, Zeroable};
use glam::{UVec4, Vec3, Vec4};
use passflow_core::{Buffer, Kernel, Store, element};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::bending::Bend;
use super::curve::Segment;
use super::rest::{Rest, Triangle};
use super::{ClothMethod, Fabric};
use crate::deformable::Moduli;
use crate::implicit::Corners;
use crate::loads::Reactions;
use crate::ops::partial_sums;
use crate::stepping::State;

/// As in `fabric.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct FabricRecord {
    stiffnesses: Vec3,
    viscosity: f32,
    first_segments: UVec4,
}
element!(FabricRecord { stiffnesses, viscosity, first_segments });

pub(super) struct Elasticity {
    pub triangles: Buffer<Triangle>,
    pub corners: Corners,
    bends: Buffer<Bend>,
    twins: Buffer<u32>,
    fabric: Buffer<FabricRecord>,
    /// The three splines, unless all are straight.
    segments: Option<Buffer<Segment>>,
    has_springs: bool,
}

impl Elasticity {
    pub fn new(store: &mut Store, rest: &Rest, fabric: &Fabric, method: ClothMethod) -> Self {
        let splines =
            [fabric.weft.segments(false), fabric.warp.segments(false), fabric.shear.segments(true)];
        let first_segments = [0, 1, 2, 3].map(|mode| splines[..mode].concat().len() as u32).into();
        let record = FabricRecord {
            stiffnesses: fabric.stiffnesses(),
            viscosity: fabric.viscosity,
            first_segments,
        };
        let is_curved = fabric.curves().iter().any(|curve| curve.points().is_some());
        Self {
            triangles: store.upload("triangles", &rest.triangles),
            corners: Corners::new(store, &rest.corners),
            bends: store.upload("bends", &rest.bending.bends),
            twins: store.upload("twin sides", &rest.bending.twins),
            fabric: store.upload("fabric", &[record]),
            segments: (is_curved && method == ClothMethod::Fem)
                .then(|| store.upload("splines", &splines.concat())),
            has_springs: method == ClothMethod::Springs,
        }
    }

    /// The force on each corner of each triangle after `displacement`. The kernel at `path`
    /// includes `corner_forces.glsl`, and `bind` binds the blocks that it adds.
    pub fn corner_forces(
        &self,
        g: &mut Graph,
        state: &State,
        displacement: Buffer<Vec4>,
        path: &'static str,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) -> Buffer<Vec4> {
        let count = self.triangles.len();
        let moments = g.transient::<f32>("moments", 3 * count);
        g.pass(&kernel("cloth/moments"))
            .read("triangles", self.triangles)
            .read("bends", self.bends)
            .read("positions", state.positions)
            .read("displacement", displacement)
            .write("moments", moments)
            .over(count);
        let corner_forces = g.transient("corner forces", 3 * count);
        bind(self.bind(g.pass(&self.kernel(path)), state))
            .read("clock", state.clock.state)
            .read("displacement", displacement)
            .read("moments", moments)
            .read("twins", self.twins)
            .write("corner_forces", corner_forces)
            .over(count);
        corner_forces
    }

    /// Those forces on the pinned vertices, between two steps.
    pub fn reactions(&self, g: &mut Graph, state: &State) -> Reactions {
        let (reactions, roundings) = (Reactions::new(g, state.free_masses), state.roundings(g));
        let forces = self.corner_forces(g, state, roundings, "cloth/forces", |pass| {
            pass.read("velocities", state.velocities)
        });
        (reactions.bind(g.pass(&kernel("cloth/reactions"))).read("triangles", self.triangles))
            .read("corner_forces", forces)
            .over(forces.len());
        reactions
    }

    /// Sums a term for each triangle, block by block. The kernel at `path` includes `bend.glsl` and `fabric.glsl`.
    pub fn partial_sums(
        &self,
        g: &mut Graph,
        state: &State,
        path: &'static str,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) -> Buffer<Vec4> {
        partial_sums(g, self.kernel(path), self.triangles.len(), |pass| {
            bind(self.bind(pass, state)).read("bends", self.bends)
        })
    }

    /// As in `stresses.comp`.
    pub fn stresses(&self, g: &mut Graph, state: &State) -> Buffer<[Vec4; 2]> {
        let (stresses, roundings) =
            (g.transient("stresses", self.triangles.len()), state.roundings(g));
        self.bind(g.pass(&self.kernel("cloth/stresses")), state)
            .read("roundings", roundings)
            .write("stresses", stresses)
            .over(stresses.len());
        stresses
    }

    pub fn moduli(&self, factor: f32, added_viscosity: f32) -> Vec<Moduli> {
        let segments = self.segments.map(|it| Moduli::of(it, &[0, 1, 2, 3, 6], factor));
        let bends = Moduli::of(self.bends, &[6, 7, 8, 9, 10, 11], factor);
        let fabric = Moduli::of(self.fabric, &[0, 1, 2], factor).adding(3, added_viscosity);
        [fabric, bends].into_iter().chain(segments).collect()
    }

    fn kernel(&self, path: &'static str) -> Kernel {
        let kernel = kernel(path).define("MAT3_BLOCKS", "1");
        match self.segments {
            Some(_) => kernel.define("CURVES", "1"),
            None if self.has_springs => kernel.define("SPRINGS", "1"),
            None => kernel,
        }
    }

    fn bind<'g>(&self, pass: PassBuilder<'g>, state: &State) -> PassBuilder<'g> {
        (self.segments.into_iter().fold(pass, |pass, segments| pass.read("segments", segments)))
            .read("fabric", self.fabric)
            .read("triangles", self.triangles)
            .read("positions", state.positions)
    }
}
