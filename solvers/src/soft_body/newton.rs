//! Newton's method on the stable Neo-Hookean material.

use glam::Vec4;
use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::SoftBodySettings;
use super::pin_jump::PinJump;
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
    tolerance: f32,
    cap: usize,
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
            tolerance: settings.tolerance,
            viscosity: settings.viscosity,
            cap: settings.iterations.unwrap_or(USUAL_CAP),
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
        Box::new(Step { newton: self, body, system, problem, pin_jump })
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
        for (tet, own, corners) in rest.around(vertex) {
            couplings.extend(corners.into_iter().zip((16 * tet + 4 * own) as u32..));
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
}

impl Energy for Step<'_> {
    fn unknowns(&self) -> Unknowns<'_> {
        let Self { newton: &Newton { tolerance, cap, .. }, body, system, problem, .. } = *self;
        let linear_tolerance =
            if body.contact.can_touch() { CONTACT_TOLERANCE } else { LINEAR_TOLERANCE };
        Unknowns {
            equations: &system.equations,
            positions: body.state.positions,
            loads: problem.loads,
            displacement: problem.displacement,
            accuracy: Accuracy { tolerance, least_scale: 0.0, linear_tolerance, cap },
            is_free: body.state.pins.is_empty(),
        }
    }

    fn linearise(&mut self, g: &mut Graph, couple: Couple) -> Iterate {
        let Self { newton, body, system, problem, .. } = *self;
        let stiffnesses = g.transient::<Stiffness>("stiffnesses", body.tets.len());
        let elastic = kernel("soft_body/linearise").specialize("VISCOSITY", newton.viscosity);
        let iterate =
            system.balance(g, body, problem.loads, problem.displacement, &elastic, |pass| {
                pass.read("clock", body.state.clock.state).write("stiffnesses", stiffnesses)
            });
        let coupled = couple(g, iterate.forces);
        let iterate = Iterate { elasticity: body.contact.elasticity(g, coupled, 1.0), ..iterate };
        let changed = zeros(g, "springs changed", 1);
        body.contact.constrain(g, problem.contacts, iterate, Friction::Exact, changed);
        let matrix = system.equations.solver.matrix();
        newton.edges.assemble(g, matrix, "soft_body/assemble_edges", |pass| {
            pass.read("stiffnesses", stiffnesses)
        });
        system.complete_matrix(g, problem.loads, coupled);
        self.pin_jump.iter().for_each(|pin_jump| pin_jump.add_forces(g, system, iterate.forces));
        iterate
    }

    fn remainders(
        &self,
        g: &mut Graph,
        _: Iterate,
        NewtonStep { direction, search }: NewtonStep,
    ) -> Vec<Buffer<Vec4>> {
        let (body, Problem { contacts, displacement, .. }) = (self.body, self.problem);
        let terms = kernel("soft_body/trial_tets").specialize("VISCOSITY", self.newton.viscosity);
        let remainders = partial_sums(g, terms, body.tets.len(), |pass| {
            pass.read("clock", body.state.clock.state)
                .read("tets", body.tets)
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
