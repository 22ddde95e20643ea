//! The implicit step of finite elements and springs, by Newton's method.

use glam::{UVec4, Vec3, Vec4};
use passflow_core::{Buffer, Lists, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::rest::Rest;
use super::system::{Problem, System};
use super::{ClothLoops, ClothSettings};
use crate::contact::{Contacts, Reactions};
use crate::implicit::{
    Accuracy, Equations, Iterate, LINEAR_CAP, LINEAR_TOLERANCE, LinkLists, Links, NewtonStep,
    USUAL_CAP, keep_momentum,
};
use crate::linear::{BlockShape, Stop};
use crate::ops::{self, zeros};
use crate::stepping::Prediction;

/// Errors are measured against at least this share of the cloth's size. Folds that have nearly
/// settled would otherwise cost the most iterations of all.
const LEAST_SCALE: f32 = 0.005;

pub(super) struct Newton {
    pub equations: Equations,
    links: Links,
    hinges: Buffer<UVec4>,
    hinge_stiffnesses: Buffer<f32>,
    reactions: Reactions,
    accuracy: Accuracy,
    cap: usize,
}

/// A block that couples two vertices, as `assemble_links.comp` reads it.
enum Term {
    /// Between the ends of a triangle's side, from its start or from its end.
    Side { side: u32, is_backward: bool },
    /// Between two of a hinge's four vertices.
    Hinge { hinge: u32, from: u32, to: u32 },
}

impl Term {
    fn code(self) -> u32 {
        match self {
            Self::Side { side, is_backward } => 4 * side + 2 * u32::from(is_backward),
            Self::Hinge { hinge, from, to } => 32 * hinge + 8 * from + 2 * to + 1,
        }
    }
}

impl Newton {
    pub fn new(
        store: &mut Store,
        points: &[Vec3],
        rest: &Rest,
        system: &System,
        settings: &ClothSettings,
    ) -> Result<Self> {
        let stiff = rest.bending.hinges.iter().filter(|hinge| hinge.stiffness_bound > 0.0);
        let (hinges, stiffnesses): (Vec<_>, Vec<_>) =
            stiff.map(|hinge| (hinge.vertices, hinge.stiffness_bound)).unzip();
        let couplings = couplings(rest, &hinges);
        let others = couplings.iter().map(|row| row.iter().map(|&(other, _)| other));
        let neighbours = others.collect::<Lists<u32>>().sorted_unique();
        let ClothSettings { linear_method, ref multigrid, tolerance, .. } = *settings;
        let equations =
            Equations::new(store, points, &neighbours, BlockShape::Mat3, linear_method, multigrid)?;
        let mut links = LinkLists::default();
        for (vertex, row) in couplings.iter().enumerate() {
            links.add_row(&equations.solver.matrix().pattern, vertex, &mut row.to_vec());
        }
        Ok(Self {
            equations,
            links: links.upload(store),
            hinges: store
                .upload("hinges", &hinges.into_iter().map(UVec4::from).collect::<Vec<_>>()),
            hinge_stiffnesses: store.upload("hinge stiffnesses", &stiffnesses),
            reactions: system.contact.reactions(store),
            accuracy: Accuracy { tolerance, least_scale: LEAST_SCALE * rest.size },
            cap: settings.iterations.unwrap_or(USUAL_CAP),
        })
    }

    pub fn advance(
        &self,
        g: &mut Graph,
        system: &System,
        problem: Problem,
    ) -> (Buffer<Vec4>, ClothLoops) {
        let System { state, elasticity, contact, .. } = system;
        let prediction @ Prediction { loads, coasting: displacement, falling } =
            state.predict(g, problem.forces);
        let contacts = contact.find(g, state.start(), falling);
        contact.start_multipliers(g, contacts, self.reactions, prediction);
        state.move_pins(g, displacement);
        let last_size = zeros(g, "last step", 1);

        let mut linear_iterations = None;
        let iterations = g.repeat_until("newton", self.cap, |g| {
            let (iterate, corner_forces) =
                self.linearise(g, system, prediction, problem.air_springs, contacts);
            let stop = Stop::at(LINEAR_TOLERANCE, LINEAR_CAP);
            let direction = self.equations.solver.solve(g, iterate.forces, stop);
            linear_iterations = Some(direction.iterations);
            let step = NewtonStep::new(
                g,
                &self.equations,
                state.positions,
                iterate,
                direction.x,
                self.accuracy,
            );
            step.search(g, |g| {
                let remainders = elasticity.sum(g, state, "cloth/trial_triangles", |pass| {
                    pass.read("clock", state.clock.state)
                        .read("displacement", displacement)
                        .read("direction", direction.x)
                        .read("corner_forces", corner_forces)
                        .read("search", step.search)
                });
                contact.add_missed_springs(g, contacts, iterate, &step, remainders);
                remainders
            });
            contact.update_multipliers(g, contacts, self.reactions, iterate, &step);
            step.take(g, displacement);
            let overlap = contact.overlap(g, contacts, displacement);
            step.error(g, overlap, last_size).below(self.accuracy.tolerance)
        });
        if state.pins.is_empty() && problem.air_springs.is_none() {
            let overlap = contact.overlap(g, contacts, displacement);
            keep_momentum(g, loads, overlap, displacement);
        }
        contact.push_out(g, state.start(), contacts, displacement);
        (
            displacement,
            ClothLoops { iterations, linear_iterations: linear_iterations.unwrap_or(iterations) },
        )
    }

    /// Sets the matrix at the current displacement. Returns the iterate and its corner forces.
    fn linearise(
        &self,
        g: &mut Graph,
        System { state, elasticity, contact, .. }: &System,
        Prediction { loads, coasting: displacement, .. }: Prediction,
        air_springs: Option<Buffer<f32>>,
        contacts: Contacts,
    ) -> (Iterate, Buffer<Vec4>) {
        let blocks = g.transient::<f32>("blocks", 27 * elasticity.triangles.len());
        let corner_forces =
            elasticity.corner_forces(g, state, displacement, "cloth/linearise", |pass| {
                pass.write("blocks", blocks)
            });
        let gradients = g.transient::<Vec4>("hinge gradients", 4 * self.hinges.len());
        g.pass(&kernel("cloth/linearise_hinges"))
            .read("hinges", self.hinges)
            .read("stiffnesses", self.hinge_stiffnesses)
            .read("positions", state.positions)
            .read("displacement", displacement)
            .write("gradients", gradients)
            .over(self.hinges.len());
        let matrix = self.equations.solver.matrix();
        self.links.assemble(g, matrix, "cloth/assemble_links", |pass| {
            pass.read("blocks", blocks).read("gradients", gradients)
        });

        let forces = elasticity.corners.gather(g, corner_forces, loads, displacement);
        let springs = zeros(g, "springs", 9 * loads.len());
        if let Some(air_springs) = air_springs {
            ops::copy(g, air_springs, springs);
            g.pass(&matrix.kernel("cloth/pull_springs"))
                .read("springs", air_springs)
                .read("displacement", displacement)
                .update("forces", forces)
                .over(forces.len());
        }
        let iterate = Iterate { loads, displacement, forces, springs };
        contact.add_springs(g, contacts, iterate);
        self.equations.complete_matrix(g, loads, springs);
        (iterate, corner_forces)
    }
}

/// For each unpinned vertex, the other vertex and the code of each term that couples it.
fn couplings(rest: &Rest, hinges: &[[u32; 4]]) -> Lists<(u32, u32)> {
    let of_sides = (0..3 * rest.triangles.len() as u32).flat_map(|side| {
        let corners = rest.triangles[side as usize / 3].corners;
        let [from, to] = [1, 2].map(|step| corners[(side as usize + step) % 3]);
        let term = |is_backward| Term::Side { side, is_backward }.code();
        [(from, (to, term(false))), (to, (from, term(true)))]
    });
    let of_hinges = (0..).zip(hinges).flat_map(|(hinge, vertices)| {
        let pairs = (0..16).map(|pair| (pair / 4, pair % 4)).filter(|(from, to)| from != to);
        pairs.map(move |(from, to)| {
            (
                vertices[from as usize],
                (vertices[to as usize], Term::Hinge { hinge, from, to }.code()),
            )
        })
    });
    let is_free = |&(vertex, _): &(u32, _)| !rest.corners[vertex as usize].is_empty();
    Lists::group(rest.masses.len(), of_sides.chain(of_hinges).filter(is_free))
}
