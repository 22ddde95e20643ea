//! Newton's method on the stable Neo-Hookean material.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use passflow_core::{Buffer, Store, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::jerk::Jerk;
use super::rest::Rest;
use super::system::{Problem, System};
use super::{SoftBodyLoops, SoftBodySettings};
use crate::contact::{Friction, Iterate};
use crate::linear::Stop;
use crate::ops::{self, sum_terms, zeros};

/// The linearisation is rough itself, so solving it more exactly would gain little.
const LINEAR_TOLERANCE: f32 = 0.1;
/// Contact springs take most of a solve's energy, and the next contacts depend on the rest.
const CONTACT_TOLERANCE: f32 = 0.02;
/// Multigrid needs a handful. This is for the methods that are there to compare with.
const LINEAR_CAP: usize = 1000;
/// These reach down to a length of 1/2048. Nearly always the first is enough.
const SEARCH_ROUNDS: usize = 3;

/// As in `assemble_edges.comp`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Edge {
    first_tet: u32,
    end_tet: u32,
    slot: u32,
    mirror_slot: u32,
}
element!(Edge { first_tet, end_tet, slot, mirror_slot });

/// The `Stiffness` of `stiffness.glsl`, which only kernels look into.
type Stiffness = [Vec4; 8];

pub(super) struct Newton {
    edges: Buffer<Edge>,
    edge_tets: Buffer<u32>,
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
        let pattern = &system.solver.matrix().pattern;
        let slot = |row, column| pattern.slot(row, column).map_or(u32::MAX, |slot| slot as u32);
        let (mut edges, mut edge_tets, mut uses) = (Vec::new(), Vec::new(), Vec::new());
        for vertex in 0..rest.masses.len() {
            uses.clear();
            for (index, own, vertices) in rest.around(vertex) {
                let others =
                    (0..4).map(|corner| (vertices[corner] as usize, 16 * index + 4 * own + corner));
                // An edge belongs to its lower end, unless that end is pinned.
                uses.extend(
                    others.filter(|&(other, _)| other > vertex || rest.corners[other].is_empty()),
                );
            }
            uses.sort_unstable();
            for ring in uses.chunk_by(|a, b| a.0 == b.0) {
                let (other, first_tet) = (ring[0].0, edge_tets.len() as u32);
                edge_tets.extend(ring.iter().map(|&(_, code)| code as u32));
                let (slot, mirror_slot) = (slot(vertex, other), slot(other, vertex));
                edges.push(Edge { first_tet, end_tet: edge_tets.len() as u32, slot, mirror_slot });
            }
        }
        Self {
            edges: store.upload("edges", &edges),
            edge_tets: store.upload("edge tets", &edge_tets),
            tolerance: settings.tolerance,
            cap: settings.iterations,
        }
    }

    pub fn minimise(&self, g: &mut Graph, system: &System, problem: Problem) -> SoftBodyLoops {
        let last_step = zeros::<f32>(g, "last step", 1);
        let tolerance =
            if system.contact.can_touch() { CONTACT_TOLERANCE } else { LINEAR_TOLERANCE };
        let stop = Stop::at(tolerance, LINEAR_CAP);
        let jerk =
            problem.pin_shift.map(|shift| Jerk::hold_back(g, system, shift, problem.displacement));
        let mut linear_iterations = None;
        let iterations = g.repeat_until("newton", self.cap, |g| {
            let iterate = self.linearise(g, system, problem);
            jerk.iter().for_each(|jerk| jerk.add_forces(g, system, iterate.forces));
            let direction = system.solver.solve(g, iterate.forces, stop);
            linear_iterations = Some(direction.iterations);
            let sums = self.vertex_sums(g, system, iterate, direction.x);
            let search = search_line(g, system, problem, direction.x, sums);
            jerk.iter().for_each(|jerk| jerk.complete(g, search, problem.displacement));
            g.pass(&kernel("soft_body/newton_step"))
                .read("search", search)
                .read("direction", direction.x)
                .update("displacement", problem.displacement)
                .over(direction.x.len());

            let overlap = system.contact.overlap(g, problem.contacts, problem.displacement);
            let error = g.transient::<f32>("error", 1);
            g.pass(&kernel("soft_body/newton_error"))
                .read("sums", sums)
                .read("search", search)
                .read("overlap", overlap)
                .update("last_step", last_step)
                .write("error", error)
                .over(1);
            error.below(self.tolerance)
        });
        SoftBodyLoops { iterations, linear_iterations }
    }

    /// Sets the matrix, and returns the forces, at the current displacement.
    fn linearise(&self, g: &mut Graph, system: &System, problem: Problem) -> Iterate {
        let stiffnesses = g.transient::<Stiffness>("stiffnesses", system.tets.len());
        let elastic = kernel("soft_body/linearise");
        let iterate = system.balance(g, problem.loads, problem.displacement, &elastic, |pass| {
            pass.write("stiffnesses", stiffnesses)
        });
        let changed = zeros(g, "springs changed", 1);
        system.contact.constrain(g, problem.contacts, iterate, Friction::Exact, changed);
        let matrix = system.solver.matrix();
        g.pass(&matrix.kernel("soft_body/assemble_edges"))
            .read("edges", self.edges)
            .read("edge_tets", self.edge_tets)
            .read("stiffnesses", stiffnesses)
            .write("entries", matrix.entries)
            .over(self.edges.len());
        system.complete_matrix(g, problem.loads);
        iterate
    }

    /// What the line search and the error need from the vertices, as in `vertex_sums.glsl`.
    fn vertex_sums(
        &self,
        g: &mut Graph,
        system: &System,
        iterate: Iterate,
        direction: Buffer<Vec4>,
    ) -> Buffer<Vec4> {
        let terms = system.solver.matrix().kernel("soft_body/trial_vertices");
        sum_terms(g, terms.specialize("TOLERANCE", self.tolerance), direction.len(), |pass| {
            pass.read("positions", system.positions)
                .read("displacement", iterate.displacement)
                .read("direction", direction)
                .read("forces", iterate.forces)
                .read("row_sums", system.row_sums)
        })
    }
}

/// Finds how far along `direction` the energy is lowest, as in `line_search.glsl`.
fn search_line(
    g: &mut Graph,
    system: &System,
    problem: Problem,
    direction: Buffer<Vec4>,
    sums: Buffer<Vec4>,
) -> Buffer<Vec2> {
    let search = zeros(g, "search", 1);
    g.repeat_until("line search", SEARCH_ROUNDS, |g| {
        let remainders = sum_terms(g, kernel("soft_body/trial_tets"), system.tets.len(), |pass| {
            pass.read("tets", system.tets)
                .read("positions", system.positions)
                .read("displacement", problem.displacement)
                .read("direction", direction)
                .read("search", search)
        });
        system.contact.add_remainders(
            g,
            problem.contacts,
            problem.displacement,
            direction,
            search,
            remainders,
        );
        let (next, found) = (g.transient("search", 1), g.transient::<u32>("found", 1));
        g.pass(&kernel("soft_body/choose_length"))
            .read("search", search)
            .read("sums", sums)
            .read("remainders", remainders)
            .write("next", next)
            .write("found", found)
            .over(1);
        ops::copy(g, next, search);
        found.is_nonzero()
    });
    search
}
