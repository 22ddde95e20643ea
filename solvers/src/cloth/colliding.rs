//! Cloth among other bodies.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::Graph;

use super::{Cloth, Method};
use crate::collision::{Deformable, Hull, Member, Solver, Stepping};
use crate::stepping::State;

impl<'a> From<&'a Cloth> for Deformable<'a> {
    fn from(cloth: &'a Cloth) -> Self {
        Self(cloth)
    }
}

impl Member for Cloth {
    fn state(&self) -> &State {
        &self.system.state
    }

    fn hull(&self) -> Hull {
        Hull::of_vertices(self.mesh.vertices(), self.mesh.triangles().to_vec(), self.exterior)
    }

    fn solver(&self) -> Solver {
        if matches!(self.method, Method::Newton(_)) { Solver::Newton } else { Solver::ShortSteps }
    }

    fn history(&self) -> Vec<Buffer<u32>> {
        match &self.method {
            Method::Newton(newton) => vec![newton.reactions.0.cast()],
            Method::Explicit => Vec::new(),
            Method::Xpbd(xpbd) => xpbd.projection.history(),
        }
    }

    fn open_step(&self, g: &mut Graph, forces: Buffer<Vec4>, _substeps: usize) -> Stepping<'_> {
        let Method::Newton(newton) = &self.method else {
            return Stepping::Solved(self.solve(g, forces).displacement);
        };
        let problem = self.system.pose_problem(g, forces);
        Stepping::Posed(newton.pose(g, &self.system, problem))
    }
}
