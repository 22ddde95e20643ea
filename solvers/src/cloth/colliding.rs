//! Cloth among other bodies.

use glam::{Vec3, Vec4};
use passflow_core::Buffer;
use passflow_graph::{Graph, Loop};

use super::explicit::added_viscosity;
use super::system::System;
use super::{Cloth, Curve, Method};
use crate::collider_contact::ColliderContact;
use crate::deformable::{Deformable, Extension, Hull, Member, Moduli, Phase, Stepping};
use crate::loads::Reactions;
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

    fn reactions(&self, g: &mut Graph) -> Option<Reactions> {
        let System { state, elasticity, .. } = &self.system;
        if let Method::Xpbd(xpbd) = &self.method {
            return xpbd.tethers.is_none().then(|| xpbd.projection.reactions(g, state));
        }
        Some(elasticity.reactions(g, state))
    }

    fn moduli(&self) -> Vec<Moduli> {
        let System { state, contact, elasticity, .. } = &self.system;
        let (stiffness, mut viscosity) = (state.scale.stiffness, 0.0);
        let own = match &self.method {
            Method::Newton(newton) => [newton.hinge_stiffnesses, contact.moduli()]
                .map(|it| Moduli::of(it, &[0], stiffness))
                .into(),
            Method::Xpbd(xpbd) => {
                // As in `constraint.glsl`.
                // What a share of the error holds grows with the square of the substeps.
                let share = stiffness / (state.division as f32).powi(2);
                let (factor, term) = match self.settings.pbd {
                    Some(_) => (share, share - 1.0),
                    None => (stiffness.recip(), 0.0),
                };
                let scaled = |&softness| Moduli::of(softness, &[0], factor).adding(0, term);
                let tethers = xpbd.tethers.as_ref().map(|it| it.moduli(state.scale));
                xpbd.softnesses.iter().map(scaled).chain(tethers).collect()
            }
            Method::Explicit { .. } => {
                let added = |substeps| added_viscosity(self.frame_time, substeps);
                viscosity = added(state.substeps()) - added(state.clock.substeps);
                Vec::new()
            }
        };
        [own, elasticity.moduli(stiffness, viscosity)].concat()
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
            Method::Explicit { .. } => Vec::new(),
            Method::Xpbd(xpbd) => xpbd.projection.history(),
        }
    }

    fn step_with(&self, g: &mut Graph, extend: Extension) -> Vec<[Loop; 2]> {
        self.for_each_substep(g, |g| {
            let forces = self.begin(g);
            extend(g, Phase::Forces(forces));
            let solution = self.solve(g, forces);
            extend(g, Phase::Displacement(solution.displacement));
            self.finish(g, solution.displacement);
            Vec::from_iter(solution.loops.map(|it| [it.iterations, it.linear_iterations]))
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
