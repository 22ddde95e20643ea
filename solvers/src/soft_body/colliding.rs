//! A soft body among others.

use glam::{Vec3, Vec4};
use passflow_core::Buffer;
use passflow_core::mesh::TET_EDGES;
use passflow_graph::{Graph, Loop};
use passflow_shaders::kernel;

use super::{Method, Projective, SoftBody, SoftBodyLoops, SoftBodySolution};
use crate::collider_contact::ColliderContact;
use crate::deformable::{Deformable, Extension, Hull, Member, Moduli, Phase, StepLimit, Stepping};
use crate::loads::Reactions;
use crate::ops::{copy, zero};
use crate::stepping::State;

impl<'a> From<&'a SoftBody> for Deformable<'a> {
    fn from(body: &'a SoftBody) -> Self {
        Self(body)
    }
}

impl Member for SoftBody {
    fn state(&self) -> &State {
        &self.body.state
    }

    fn hull(&self) -> Hull {
        let Self { rest, settings, .. } = self;
        let hull = match (&self.surface, &self.cut_hull) {
            (None, None) => self.boundary(),
            (None, Some(cut)) => cut.hull(&rest.mesh, settings.exterior()),
            (Some(surface), _) => Hull {
                points: surface.mesh().vertices().to_vec(),
                triangles: surface.mesh().triangles().to_vec(),
                carriers: surface.carriers.clone(),
                own_positions: Some(surface.positions()),
                kept: None,
                elasticity: Vec::new(),
                tautness: 0.0,
                overrides: Vec::new(),
                is_solid: true,
                exterior: settings.exterior(),
            },
        };
        Hull { elasticity: rest.shares.iter().map(|it| it.elasticity).collect(), ..hull }
    }

    fn boundary(&self) -> Hull {
        Hull::of_vertices(self.mesh().vertices(), self.mesh().boundary(), self.settings.exterior())
    }

    fn edges(&self) -> (&[Vec3], Vec<[u32; 2]>) {
        let of_tet = |tet: &[u32; 4]| TET_EDGES.map(|ends| ends.map(|corner| tet[corner]));
        (self.mesh().vertices(), self.mesh().tets().iter().flat_map(of_tet).collect())
    }

    fn collider_contact(&self) -> Option<&ColliderContact> {
        Some(&self.body.contact)
    }

    fn reactions(&self, g: &mut Graph) -> Option<Reactions> {
        let state = &self.body.state;
        if let Method::PositionBased(method, _) = &self.method {
            return Some(method.reactions(g, state));
        }
        let kernel = kernel("soft_body/reactions").specialize("VISCOSITY", self.settings.viscosity);
        let (reactions, roundings) = (Reactions::new(g, state.free_masses), state.roundings(g));
        (reactions.bind(self.body.pass(g, kernel)))
            .read("clock", state.clock.state)
            .read("positions", state.positions)
            .read("roundings", roundings)
            .read("velocities", state.velocities)
            .over(self.body.quadrature.points());
        Some(reactions)
    }

    fn moduli(&self) -> Vec<Moduli> {
        let stiffness = self.body.state.scale.stiffness;
        let (tets, of) =
            (self.body.quadrature.moduli(stiffness), |it| Moduli::of(it, &[0], stiffness));
        match &self.method {
            Method::Newton(..) => vec![tets, of(self.body.contact.moduli())],
            Method::Projective(system, _) => {
                vec![
                    tets,
                    of(self.body.contact.moduli()),
                    of(system.equations.solver.matrix().entries),
                ]
            }
            Method::PositionBased(it, _) => {
                vec![tets, Moduli::of(it.constraints[0].softness, &[0], stiffness.recip())]
            }
        }
    }

    fn is_implicit(&self) -> bool {
        !self.settings.is_position_based()
    }

    fn may_divide(&self) -> bool {
        self.settings.substeps.is_none()
    }

    fn history(&self) -> Vec<Buffer<u32>> {
        let of_method = match &self.method {
            Method::PositionBased(method, _) => method.history(),
            Method::Newton(..) | Method::Projective(..) => {
                let rebound = self.impacts.map(|it| it.rebound.cast());
                [self.body.reactions.0.cast()].into_iter().chain(rebound).collect()
            }
        };
        of_method.into_iter().chain(self.cut_hull.as_ref().map(|it| it.places.is_stale)).collect()
    }

    fn is_cut(&self) -> bool {
        self.is_cut
    }

    fn may_rebound(&self) -> bool {
        self.impacts.is_some()
    }

    fn limit_step(&self, g: &mut Graph, limit: StepLimit) {
        if let Some((impacts, bdf)) = self.impacts.zip(self.body.state.bdf) {
            impacts.limit(g, &self.body, bdf, limit);
        }
    }

    fn step_with(&self, g: &mut Graph, extend: Extension) -> Vec<[Loop; 2]> {
        self.for_each_substep(g, |g| {
            let forces = self.begin(g);
            extend(g, Phase::Forces(forces));
            let (displacement, loops) = self.solve_at_any_scale(g, forces);
            extend(g, Phase::Displacement(displacement));
            self.finish(g, displacement);
            let pair =
                |it: SoftBodyLoops| [it.iterations, it.linear_iterations.unwrap_or(it.iterations)];
            loops.into_iter().flatten().map(pair).collect()
        })
    }

    fn open_step(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Stepping<'_> {
        match self.pose(g, forces, false) {
            Some(energy) => Stepping::Posed(energy),
            None => Stepping::Solved(self.solve(g, forces).displacement),
        }
    }

    fn end_frame(&self, g: &mut Graph) {
        self.damp(g);
        if let Some(surface) = &self.surface {
            let anchors = g.transient("anchors", surface.positions().len());
            surface.carry(g, self.state(), anchors);
        }
    }
}

impl SoftBody {
    /// A projective body that has become too stiff for its momentum takes conjugate gradients.
    fn solve_at_any_scale(
        &self,
        g: &mut Graph,
        forces: Buffer<Vec4>,
    ) -> (Buffer<Vec4>, [Option<SoftBodyLoops>; 2]) {
        let Method::Projective(_, Projective { needs_cg: Some(needs_cg), .. }) = self.method else {
            let solution = self.solve(g, forces);
            return (solution.displacement, [solution.loops, None]);
        };
        let displacement = g.transient("displacement", forces.len());
        let keep = |g: &mut Graph, solution: SoftBodySolution| {
            copy(g, solution.displacement, displacement);
            solution.loops
        };
        zero(g, displacement);
        let usual = g.when("", needs_cg.is_zero(), |g| {
            let solution = self.solve(g, forces);
            keep(g, solution)
        });
        let stiffened = g.when("stiffened", needs_cg.is_nonzero(), |g| {
            let solution = self.solve_by_cg(g, forces);
            keep(g, solution)
        });
        (displacement, [usual, stiffened])
    }
}
