//! Cloth among other bodies.

use glam::{Vec3, Vec4};
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};

use super::{Cloth, Curve, Method};
use crate::collider_contact::ColliderContact;
use crate::deformable::{Deformable, Extension, Hull, Member, Moduli, Phase, Stepping};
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
        let (mesh, settings) = (&self.mesh, &self.settings);
        let tautness = settings.fabric.curves().map(Curve::steepest).iter().sum();
        Hull {
            tautness,
            is_solid: false,
            ..Hull::of_vertices(mesh.vertices(), mesh.triangles().to_vec(), settings.exterior())
        }
    }

    fn edges(&self) -> (&[Vec3], Vec<[u32; 2]>) {
        (self.mesh.vertices(), self.mesh.sides().ends)
    }

    fn collider_contact(&self) -> Option<&ColliderContact> {
        Some(&self.system.contact)
    }

    fn moduli(&self) -> Vec<Moduli> {
        let own = match &self.method {
            Method::Newton(newton) => {
                let both = [newton.hinge_stiffnesses, self.system.contact.moduli()];
                both.map(|it| Moduli::of(it, &[0])).into()
            }
            Method::Xpbd(xpbd) if self.settings.pbd.is_none() => xpbd.compliances.clone(),
            Method::Xpbd(_) | Method::Explicit => return Vec::new(),
        };
        [own, self.system.elasticity.moduli()].concat()
    }

    fn is_implicit(&self) -> bool {
        matches!(self.method, Method::Newton(_))
    }

    fn may_divide(&self) -> bool {
        self.settings.substeps.is_none()
    }

    fn history(&self) -> Vec<Buffer<u32>> {
        match &self.method {
            Method::Newton(newton) => vec![newton.reactions.0.cast()],
            Method::Explicit => Vec::new(),
            Method::Xpbd(xpbd) => xpbd.projection.history(),
        }
    }

    fn step_with(&self, g: &mut Graph, extend: Extension) -> Option<[Loop; 2]> {
        self.for_each_substep(g, |g| {
            let forces = self.begin(g);
            extend(g, Phase::Forces(forces));
            let solution = self.solve(g, forces);
            extend(g, Phase::Displacement(solution.displacement));
            self.finish(g, solution.displacement);
            solution.loops.map(|it| [it.iterations, it.linear_iterations])
        })
    }

    fn open_step(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Stepping<'_> {
        let Method::Newton(newton) = &self.method else {
            return Stepping::Solved(self.solve(g, forces).displacement);
        };
        let problem = self.system.pose_problem(g, forces);
        Stepping::Posed(newton.pose(g, &self.system, problem))
    }
}
