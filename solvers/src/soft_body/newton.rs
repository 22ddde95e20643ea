//! Newton's method on the stable Neo-Hookean material.

use glam::{Vec2, Vec4};
use passflow_core::{Buffer, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::jerk::Jerk;
use super::rest::Rest;
use super::system::{Body, Problem, System};
use super::{SoftBodyLoops, SoftBodySettings};
use crate::contact::Friction;
use crate::implicit::{
    Accuracy, Iterate, LINEAR_CAP, LINEAR_TOLERANCE, LinkLists, Links, NewtonStep, USUAL_CAP,
};
use crate::linear::Stop;
use crate::ops::{sum_terms, zeros};

/// Contact springs take most of a solve's energy, and the next contacts depend on the rest.
const CONTACT_TOLERANCE: f32 = 0.02;

/// The `Stiffness` of `stiffness.glsl`, which only kernels look into.
type Stiffness = [Vec4; 8];

pub(super) struct Newton {
    edges: Links,
    tolerance: f32,
    cap: usize,
}

impl Newton {
    pub fn new(
        store: &mut Store,
        rest: &Rest,
        system: &System,
        settings: &SoftBodySettings,
    ) -> Self {
        let pattern = &system.equations.solver.matrix().pattern;
        let (mut edges, mut couplings) = (LinkLists::default(), Vec::new());
        for vertex in 0..rest.masses.len() {
            couplings.clear();
            for (tet, own, vertices) in rest.around(vertex) {
                couplings.extend(vertices.into_iter().zip((16 * tet + 4 * own) as u32..));
            }
            edges.add_row(pattern, vertex, &mut couplings);
        }
        Self {
            edges: edges.upload(store),
            tolerance: settings.tolerance,
            cap: settings.iterations.unwrap_or(USUAL_CAP),
        }
    }

    pub fn minimise(
        &self,
        g: &mut Graph,
        body: &Body,
        system: &System,
        problem: Problem,
    ) -> SoftBodyLoops {
        let (Body { contact, state, .. }, equations) = (body, &system.equations);
        let last_size = zeros(g, "last step", 1);
        let tolerance = if contact.can_touch() { CONTACT_TOLERANCE } else { LINEAR_TOLERANCE };
        let stop = Stop::at(tolerance, LINEAR_CAP);
        let accuracy = Accuracy { tolerance: self.tolerance, least_scale: 0.0 };
        let jerk =
            problem.pin_shift.map(|shift| Jerk::hold_back(g, body, shift, problem.displacement));
        let mut linear_iterations = None;
        let iterations = g.repeat_until("newton", self.cap, |g| {
            let iterate = self.linearise(g, body, system, problem);
            jerk.iter().for_each(|jerk| jerk.add_forces(g, system, iterate.forces));
            let direction = equations.solver.solve(g, iterate.forces, stop);
            linear_iterations = Some(direction.iterations);
            let step =
                NewtonStep::new(g, equations, state.positions, iterate, direction.x, accuracy);
            step.search(g, |g| remainders(g, body, problem, direction.x, step.search));
            jerk.iter().for_each(|jerk| jerk.complete(g, step.search, problem.displacement));
            step.take(g, problem.displacement);
            let overlap = contact.overlap(g, problem.contacts, problem.displacement);
            step.error(g, overlap, last_size).below(self.tolerance)
        });
        SoftBodyLoops { iterations, linear_iterations }
    }

    /// Sets the matrix, and returns the forces, at the current displacement.
    fn linearise(&self, g: &mut Graph, body: &Body, system: &System, problem: Problem) -> Iterate {
        let stiffnesses = g.transient::<Stiffness>("stiffnesses", body.tets.len());
        let elastic = kernel("soft_body/linearise");
        let iterate =
            system.balance(g, body, problem.loads, problem.displacement, &elastic, |pass| {
                pass.write("stiffnesses", stiffnesses)
            });
        let changed = zeros(g, "springs changed", 1);
        body.contact.constrain(g, problem.contacts, iterate, Friction::Exact, changed);
        let matrix = system.equations.solver.matrix();
        self.edges.assemble(g, matrix, "soft_body/assemble_edges", |pass| {
            pass.read("stiffnesses", stiffnesses)
        });
        system.complete_matrix(g, problem.loads);
        iterate
    }
}

/// What the tets and the contacts add to a line search along `direction`.
fn remainders(
    g: &mut Graph,
    body: &Body,
    Problem { contacts, displacement, .. }: Problem,
    direction: Buffer<Vec4>,
    search: Buffer<Vec2>,
) -> Buffer<Vec4> {
    let remainders = sum_terms(g, kernel("soft_body/trial_tets"), body.tets.len(), |pass| {
        pass.read("tets", body.tets)
            .read("positions", body.state.positions)
            .read("displacement", displacement)
            .read("direction", direction)
            .read("search", search)
    });
    body.contact.add_remainders(g, contacts, displacement, direction, search, remainders);
    remainders
}
