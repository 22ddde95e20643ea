//! Newton's method on the stable Neo-Hookean material.

use glam::Vec4;
use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::SoftBodySettings;
use super::pin_jump::PinJump;
use super::proportions::Proportions;
use super::quadrature::Quadrature;
use super::rest::Rest;
use super::system::{Body, Problem, System};
use crate::collider_contact::Friction;
use crate::implicit::{
    Accuracy, Couple, Energy, Iterate, LINEAR_TOLERANCE, LinkLists, Links, NewtonStep, USUAL_CAP,
    Unknowns,
};
use crate::ops::{partial_sums, zeros};

/// Contact springs take most of a solve's energy, and the next contacts depend on the rest.
const CONTACT_TOLERANCE: f32 = 0.02;

/// The `Stiffness` of `stiffness.glsl`, which only kernels look into.
type Stiffness = [Vec4; 8];

pub(super) struct Newton {
    edges: Links,
    accuracy: Accuracy,
    viscosity: f32,
}

impl Newton {
    pub fn new(
        store: &mut Store,
        rest: &Rest,
        system: &System,
        settings: &SoftBodySettings,
    ) -> Result<Self> {
        Ok(Self {
            edges: add_edges(LinkLists::new(), rest, system, 0..rest.shares.len()).upload(store)?,
            accuracy: Accuracy {
                tolerance: settings.tolerance,
                least_scale: rest
                    .proportions
                    .map_or(0.0, |it| it.rounding_error() / settings.tolerance),
                linear_tolerance: LINEAR_TOLERANCE,
                least_softness: rest.proportions.map_or(0.0, Proportions::coarse_locking),
                cap: settings.iterations.unwrap_or(USUAL_CAP),
            },
            viscosity: settings.viscosity,
        })
    }

    /// Lists the edges of some `vertices` again, after a cut.
    pub fn relink(
        &mut self,
        store: &mut Store,
        rest: &Rest,
        system: &System,
        vertices: &[u32],
    ) -> Result<()> {
        let (kept, vertices) =
            (self.edges.without(vertices), vertices.iter().map(|&it| it as usize));
        self.edges = add_edges(kept, rest, system, vertices).upload(store)?;
        Ok(())
    }

    /// Opens a step.
    pub fn pose<'a>(
        &'a self,
        g: &mut Graph,
        body: &'a Body,
        system: &'a System,
        problem: Problem,
    ) -> Box<dyn Energy + 'a> {
        let pin_jump =
            problem.pin_shift.map(|shift| PinJump::hold_back(g, body, shift, problem.displacement));
        let stiffnesses = g.transient("stiffnesses", body.quadrature.points());
        Box::new(Step { newton: self, body, system, problem, pin_jump, stiffnesses })
    }
}

fn add_edges(
    mut edges: LinkLists,
    rest: &Rest,
    system: &System,
    vertices: impl Iterator<Item = usize>,
) -> LinkLists {
    let (pattern, mut couplings) = (&system.equations.solver.matrix().pattern, Vec::new());
    for vertex in vertices {
        couplings.clear();
        for (element, own, nodes) in rest.around(vertex) {
            let first_term = (element * nodes.len() + own) * nodes.len();
            couplings.extend(nodes.into_iter().zip(first_term as u32..));
        }
        edges.add_row(pattern, vertex, &mut couplings);
    }
    edges
}

struct Step<'a> {
    newton: &'a Newton,
    body: &'a Body,
    system: &'a System,
    problem: Problem,
    pin_jump: Option<PinJump>,
    stiffnesses: Buffer<Stiffness>,
}

impl Energy for Step<'_> {
    fn unknowns(&self) -> Unknowns<'_> {
        let Self { newton: &Newton { mut accuracy, .. }, body, system, problem, .. } = *self;
        if body.contact.can_touch() {
            accuracy.linear_tolerance = CONTACT_TOLERANCE;
        }
        Unknowns {
            equations: &system.equations,
            positions: body.state.positions,
            loads: problem.loads,
            displacement: problem.displacement,
            accuracy,
            is_free: body.state.pins.is_empty(),
        }
    }

    fn linearise(&mut self, g: &mut Graph, couple: Couple) -> Iterate {
        let Self { newton, body, system, problem, stiffnesses, .. } = *self;
        let elastic = kernel("soft_body/linearise").specialize("VISCOSITY", newton.viscosity);
        let iterate =
            system.balance(g, body, problem.loads, problem.displacement, elastic, |pass| {
                pass.read("clock", body.state.clock.state).write("stiffnesses", stiffnesses)
            });
        let coupled = couple(g, iterate.forces);
        let iterate = Iterate { elasticity: body.contact.elasticity(g, coupled, 1.0), ..iterate };
        let changed = zeros(g, "springs changed", 1);
        body.contact.constrain(g, problem.contacts, iterate, Friction::Exact, changed);
        let matrix = system.equations.solver.matrix();
        let assemble = body.quadrature.shape(matrix.kernel("soft_body/assemble_edges"));
        newton.edges.assemble(g, matrix, &assemble, |pass| pass.read("stiffnesses", stiffnesses));
        system.complete_matrix(g, problem.loads, coupled);
        self.pin_jump.iter().for_each(|pin_jump| pin_jump.add_forces(g, system, iterate.forces));
        iterate
    }

    fn multiply(&self, g: &mut Graph, x: Buffer<Vec4>) -> Buffer<Vec4> {
        let Self { body: &Body { quadrature, .. }, system, stiffnesses, .. } = *self;
        if let Quadrature::Linear(_) = quadrature {
            return system.equations.solver.matrix().multiply(g, x);
        }
        let corner_forces = system.corner_forces(g);
        (quadrature.pass(g, kernel("soft_body/multiply_tets")))
            .read("stiffnesses", stiffnesses)
            .read("x", x)
            .write("corner_forces", corner_forces)
            .over(system.elements);
        system.corners.gather_product(g, corner_forces, &system.equations, x)
    }

    fn remainders(
        &self,
        g: &mut Graph,
        _: Iterate,
        NewtonStep { direction, search }: NewtonStep,
    ) -> Vec<Buffer<Vec4>> {
        let (body, Problem { contacts, displacement, .. }) = (self.body, self.problem);
        let quadrature = body.quadrature;
        let terms = kernel("soft_body/trial_tets").specialize("VISCOSITY", self.newton.viscosity);
        let remainders = partial_sums(g, quadrature.shape(terms), quadrature.points(), |pass| {
            (quadrature.bind(pass).read("clock", body.state.clock.state))
                .read("positions", body.state.positions)
                .read("displacement", displacement)
                .read("direction", direction)
                .read("search", search)
        });
        let missed = body.contact.remainders(g, contacts, displacement, direction, search);
        [remainders].into_iter().chain(missed).collect()
    }

    fn before_step(&self, g: &mut Graph, iterate: Iterate, step: NewtonStep) {
        self.pin_jump
            .iter()
            .for_each(|pin_jump| pin_jump.complete(g, step.search, iterate.displacement));
    }

    fn overlap(&self, g: &mut Graph) -> Buffer<Vec4> {
        self.body.contact.overlap(g, self.problem.contacts, self.problem.displacement)
    }

    fn conclude(&self, g: &mut Graph) {
        let Self { body, problem, .. } = self;
        body.contact.push_out(g, body.state.start(), problem.contacts, problem.displacement);
    }
}
