//! The implicit step of finite elements and springs, by Newton's method.

use glam::{UVec4, Vec3, Vec4};
use passflow_core::{Buffer, Lists, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::ClothSettings;
use super::rest::Rest;
use super::system::{Problem, System};
use crate::collider_contact::{Contacts, Multipliers, Penalty, Reactions};
use crate::implicit::{
    Accuracy, Conditioning, Couple, Energy, Equations, Frequencies, Iterate, LinkLists, Links,
    NewtonStep, USUAL_CAP, Unknowns,
};
use crate::linear::BlockShape;
use crate::ops::{self, zeros};
use crate::stepping::Prediction;

/// Errors are measured against at least this share of the cloth's size. Folds that have nearly
/// settled would otherwise cost the most iterations of all.
const LEAST_SCALE: f32 = 0.005;

/// A step that bends cloth also stretches it, so solving for one more exactly would gain nothing.
const LINEAR_TOLERANCE: f32 = 0.22;

/// Limp cloth turns triangle by triangle, so where it is stiff all of a step's energy counts.
const ENERGY_WEIGHTS: [f32; 2] = [0.0, 1.0];

pub(super) struct Newton {
    pub equations: Equations,
    links: Links,
    hinges: Buffer<UVec4>,
    pub hinge_stiffnesses: Buffer<f32>,
    pub reactions: Reactions,
    accuracy: Accuracy,
    pub frequencies: Frequencies,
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
        let equations = Equations::new(
            store,
            points,
            &neighbours,
            4,
            BlockShape::Mat3,
            linear_method,
            multigrid,
        )?;
        let mut links = LinkLists::new();
        for (vertex, row) in couplings.iter().enumerate() {
            links.add_row(&equations.solver.matrix().pattern, vertex, &mut row.to_vec());
        }
        let fabric = &settings.fabric;
        let sound_speed = (fabric.stiffnesses().max_element() / fabric.area_density).sqrt();
        Ok(Self {
            frequencies: Frequencies::new(
                store,
                sound_speed / rest.size,
                2.0 * sound_speed / rest.spacing,
            ),
            equations,
            links: links.upload(store)?,
            hinges: store
                .upload("hinges", &hinges.into_iter().map(UVec4::from).collect::<Vec<_>>()),
            hinge_stiffnesses: store.upload("hinge stiffnesses", &stiffnesses),
            reactions: system.contact.reactions(store),
            accuracy: Accuracy {
                least_softness: 0.0,
                tolerance,
                least_scale: LEAST_SCALE * rest.size,
                linear_tolerance: LINEAR_TOLERANCE,
                cap: settings.iterations.unwrap_or(USUAL_CAP),
            },
        })
    }

    /// Opens a step.
    pub fn pose<'a>(
        &'a self,
        g: &mut Graph,
        system: &'a System,
        problem: Problem,
    ) -> Box<dyn Energy + 'a> {
        let System { state, contact, .. } = system;
        let prediction = state.predict(g, problem.forces);
        let contacts = contact.find(g, state.start(), prediction.falling);
        let multipliers =
            contact.start_multipliers(g, contacts, self.reactions, prediction, Penalty::CLOTH);
        state.move_pins(g, prediction.coasting);
        let air_springs = problem.air_springs;
        Box::new(Step {
            newton: self,
            system,
            prediction,
            air_springs,
            contacts,
            multipliers,
            corner_forces: problem.forces,
            conditioning: self.frequencies.condition(g, state.clock.step(), ENERGY_WEIGHTS, None),
        })
    }

    /// Sets the matrix's entries off the diagonal. Returns the forces on the triangles' corners.
    fn assemble(&self, g: &mut Graph, system: &System, displacement: Buffer<Vec4>) -> Buffer<Vec4> {
        let System { state, elasticity, .. } = system;
        let blocks = g.transient::<f32>("blocks", 27 * elasticity.triangles.len());
        let corner_forces =
            elasticity.corner_forces(g, state, displacement, "cloth/linearise", |pass| {
                pass.write("blocks", blocks)
            });
        let gradients = g.transient::<Vec4>("hinge gradients", 2 * self.hinges.len());
        g.pass(&kernel("cloth/linearise_hinges"))
            .read("hinges", self.hinges)
            .read("stiffnesses", self.hinge_stiffnesses)
            .read("positions", state.positions)
            .read("displacement", displacement)
            .write("gradients", gradients)
            .over(self.hinges.len());
        let matrix = self.equations.solver.matrix();
        self.links.assemble(g, matrix, &matrix.kernel("cloth/assemble_links"), |pass| {
            pass.read("blocks", blocks).read("gradients", gradients)
        });
        corner_forces
    }
}

struct Step<'a> {
    newton: &'a Newton,
    system: &'a System,
    prediction: Prediction,
    air_springs: Option<Buffer<f32>>,
    contacts: Contacts,
    multipliers: Multipliers<'a>,
    conditioning: Conditioning,
    /// Of the last linearisation.
    corner_forces: Buffer<Vec4>,
}

impl Energy for Step<'_> {
    fn unknowns(&self) -> Unknowns<'_> {
        let Self { newton, system: System { state, .. }, prediction, .. } = self;
        Unknowns {
            equations: &newton.equations,
            positions: state.positions,
            loads: prediction.loads,
            displacement: prediction.coasting,
            accuracy: newton.accuracy,
            conditioning: Some(self.conditioning),
            is_free: state.pins.is_empty() && self.air_springs.is_none(),
        }
    }

    fn coasts(&self) -> bool {
        true
    }

    fn linearise(&mut self, g: &mut Graph, couple: Couple) -> Iterate {
        let (System { elasticity, .. }, equations) = (self.system, &self.newton.equations);
        let Prediction { loads, coasting: displacement, .. } = self.prediction;
        self.corner_forces = self.newton.assemble(g, self.system, displacement);
        // The elastic forces come last, so that the matrix need not wait for them.
        let (forces, springs) =
            (zeros(g, "forces", loads.len()), zeros(g, "springs", 9 * loads.len()));
        self.air_springs.iter().for_each(|&air_springs| ops::copy(g, air_springs, springs));
        let coupled = couple(g, forces);
        let iterate = Iterate { loads, displacement, forces, springs };
        self.multipliers.stiffen(g, coupled);
        self.multipliers.add_springs(g, iterate);
        equations.complete_matrix(g, loads, springs, coupled);
        if let Some(air_springs) = self.air_springs {
            equations.pull_springs(g, air_springs, displacement, forces);
        }
        let elastic = elasticity.corners.gather(g, self.corner_forces, loads, displacement);
        let places = [self.system.state.positions, displacement];
        self.system.inflation.iter().for_each(|it| it.add_forces(g, places, elastic));
        ops::axpy(g, 1.0, elastic, forces);
        iterate
    }

    fn remainders(&self, g: &mut Graph, iterate: Iterate, step: NewtonStep) -> Vec<Buffer<Vec4>> {
        let System { state, elasticity, .. } = self.system;
        let remainders = elasticity.partial_sums(g, state, "cloth/trial_triangles", |pass| {
            pass.read("clock", state.clock.state)
                .read("displacement", iterate.displacement)
                .read("direction", step.direction)
                .read("corner_forces", self.corner_forces)
                .read("search", step.search)
        });
        let of_pressure = self
            .system
            .inflation
            .map(|it| it.remainders(g, [state.positions, iterate.displacement], step));
        [remainders]
            .into_iter()
            .chain(of_pressure)
            .chain(self.multipliers.missed_springs(g, iterate, step))
            .collect()
    }

    fn before_step(&self, g: &mut Graph, _: Iterate, step: NewtonStep) {
        self.multipliers.update(g, step);
    }

    fn overlap(&self, g: &mut Graph) -> Buffer<Vec4> {
        self.multipliers.overlap(g, self.prediction.coasting)
    }

    fn conclude(&self, g: &mut Graph, _: Couple) {
        let System { state, contact, .. } = self.system;
        contact.push_out(g, state.start(), self.contacts, self.prediction.coasting);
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
