//! The solids in one substep of the particles that they are coupled to.

use glam::{UVec2, Vec4};
use passflow_core::Buffer;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::movers::Movers;
use super::records::{Account, SurfaceSample};
use super::thickness::THIN;
use crate::ops::{FittedBvh, zeros};
use crate::rigid::Motion;

/// The triangles of all the rigid and deformable bodies through one substep, and the impulses that
/// particles give them. [`collide`](super::collide) is made from it, and so can your own kernels be.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    movers: &'a Movers,
    step: Buffer<f32>,
    /// In a frame, and their division, for a user's solver.
    pub(crate) substeps: (usize, Option<Buffer<u32>>),
    pub(super) paths: Buffer<Vec4>,
    tree: FittedBvh,
    /// As in `surface.glsl`.
    travel: Buffer<f32>,
    speed: Buffer<f32>,
    /// As in `sums.glsl`.
    pub(super) impulses: Buffer<[UVec2; 6]>,
}

impl<'a> Surface<'a> {
    /// Traces the `movers` through a substep whose length is the first element of `step`.
    pub(super) fn new(g: &mut Graph, movers: &'a Movers, step: Buffer<f32>) -> Self {
        let mesh = &movers.mesh;
        let paths = g.transient("paths", mesh.places.len());
        let [travel, speed] = ["travel", "speed"].map(|name| zeros::<f32>(g, name, 1));
        g.pass(&kernel("coupling/trace"))
            .read("step", step)
            .read("movers", movers.states)
            .read("vertices", mesh.vertices)
            .update("places", mesh.places)
            .write("paths", paths)
            .constant("longest_jump", mesh.longest_jump)
            .over(paths.len());
        let boxes = g.transient("boxes", mesh.triangle_count());
        (mesh.bind(g.pass(&kernel("coupling/boxes")), paths))
            .read("movers", movers.states)
            .write("boxes", boxes)
            .accumulate("travel", travel.cast::<u32>())
            .accumulate("speed", speed.cast::<u32>())
            .over(boxes.len());
        let (tree, impulses) =
            (mesh.tree.refit(g, boxes), zeros(g, "impulses", movers.states.len()));
        Self { movers, step, substeps: (1, None), paths, tree, travel, speed, impulses }
    }

    pub(super) fn one_of(self, substeps: (usize, Option<Buffer<u32>>)) -> Self {
        Self { substeps, ..self }
    }

    /// A buffer whose first element is the length of the substep, in s.
    pub fn time_step(&self) -> Buffer<f32> {
        self.step
    }

    /// Binds the blocks that `<passflow/surface.glsl>` declares.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        (self.tree.bind(self.movers.mesh.bind(pass, self.paths)))
            .read("surface_movers", self.movers.states)
            .read("surface_solids", self.movers.mesh.solids)
            .param("surface_materials", self.movers.mesh.materials)
            .read("surface_travel", self.travel)
    }

    /// Binds those that `<passflow/impulses.glsl>` declares, which include them.
    pub fn bind_with_impulses<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        self.bind(pass).accumulate("impulses", self.impulses)
    }

    /// One element: its top speed near the particles' bounds, in m/s.
    pub(crate) fn speed(&self) -> Buffer<f32> {
        self.speed
    }

    pub(crate) fn has_thin_solids(&self) -> bool {
        self.movers.mesh.thicknesses & THIN != 0
    }

    pub(crate) fn surface_samples(&self) -> Buffer<SurfaceSample> {
        self.movers.mesh.surface_samples
    }

    pub(crate) fn accounts(&self) -> Buffer<Account> {
        self.movers.accounts
    }

    /// The same surface with impulses of its own, to try out.
    pub(crate) fn on_trial(&self, g: &mut Graph) -> Self {
        Self { impulses: zeros(g, "trial impulses", self.impulses.len()), ..*self }
    }

    /// Forgets the impulses, and returns how they would have changed each mover's motion.
    pub(crate) fn respond(&self, g: &mut Graph) -> Buffer<Motion> {
        let changes = g.transient("changes", self.impulses.len());
        g.pass(&kernel("coupling/respond"))
            .read("movers", self.movers.states)
            .update("impulses", self.impulses)
            .write("changes", changes)
            .over(changes.len());
        changes
    }

    /// Lets the impulses so far change the solids' velocities.
    pub(crate) fn absorb(&self, g: &mut Graph) {
        self.absorb_and_move(g, 0.0);
    }

    /// The same, and moves them for that `share` of the substep.
    pub(super) fn absorb_and_move(&self, g: &mut Graph, share: f32) {
        g.pass(&kernel("coupling/absorb"))
            .read("step", self.step)
            .update("impulses", self.impulses)
            .update("movers", self.movers.states)
            .update("accounts", self.movers.accounts)
            .constant("share", share)
            .over(self.impulses.len());
    }
}
