//! Free particles that stand in for points of the implicit bodies, during the short steps of the others.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::attachment::Attachment;
use crate::ops::{axpy, copy, zeros};

/// The buffers are as in `shift.comp`.
#[derive(Clone, Copy)]
pub(super) struct Proxies {
    pub shifts: Buffer<Vec4>,
    strides: Buffer<Vec4>,
    pub paths: Buffer<Vec4>,
}

impl Proxies {
    /// For points that would coast on these `paths` in a step. It leaves those after the first of its `substeps`.
    pub fn new(g: &mut Graph, paths: Buffer<Vec4>, substeps: usize) -> Self {
        let [shifts, strides] = ["shifts", "strides"].map(|it| zeros(g, it, paths.len()));
        axpy(g, (substeps as f32).recip(), paths, strides);
        copy(g, strides, paths);
        Self { shifts, strides, paths }
    }

    /// Binds all but the paths, for a kernel that takes a substep.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.write("shifts", self.shifts).update("strides", self.strides)
    }

    /// Makes those of some `points` follow the `moves` of their vertices, and not their own shifts.
    pub fn restride(&self, g: &mut Graph, points: &Attachment, moves: Buffer<Vec4>) {
        points.for_each_point(
            g.pass(&kernel("collision/restride"))
                .read("moves", moves)
                .read("shifts", self.shifts)
                .update("strides", self.strides)
                .update("paths", self.paths),
        );
    }
}
