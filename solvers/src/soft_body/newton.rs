//! Newton's method on a soft body's material model.

use glam::Vec4;
use passflow_core::{Buffer, Kernel, Result, Store};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::SoftBodySettings;
use super::pin_jump::PinJump;
use super::proportions::Proportions;
use super::quadrature::Quadrature;
use super::rest::Rest;
use super::system::{Body, Problem, System};
use super::turn::Turn;
use crate::implicit::{
    Accuracy, Conditioning, Couple, Energy, Iterate, LINEAR_TOLERANCE, LinkLists, Links,
    NewtonStep, USUAL_CAP, Unknowns,
};
use crate::ops::{axpy, partial_sums, zeros};

/// Each point's `Stiffness` and `Anisotropy` of `stiffness.glsl`, which only kernels look into.
#[derive(Clone, Copy)]
struct Stiffnesses {
    isotropic: Buffer<[Vec4; 8]>,
    anisotropic: Option<Buffer<[Vec4; 3]>>,
}

impl Stiffnesses {
    fn fit(self, kernel: Kernel) -> Kernel {
        if self.anisotropic.is_some() { kernel.define("ANISOTROPIC", "1") } else { kernel }
    }

    fn read(self, pass: PassBuilder) -> PassBuilder {
        self.anisotropic.into_iter().fold(pass.read("stiffnesses", self.isotropic), |pass, it| {
            pass.read("anisotropies", it)
        })
    }

    fn write(self, pass: PassBuilder) -> PassBuilder {
        self.anisotropic.into_iter().fold(pass.write("stiffnesses", self.isotropic), |pass, it| {
            pass.write("anisotropies", it)
        })
    }
}

/// With the first, a linear solve leaves about a thousandth of the motion's energy. Over the second, rounding would count.
const ENERGY_WEIGHTS: [f32; 2] = [1e-4, 0.1];

pub(super) struct Newton {
    /// None if the matrix is projective dynamics' constant one, which then only preconditions.
    edges: Option<Links>,
    accuracy: Accuracy,
    viscosity: f32,
    slowness: Option<Buffer<Vec4>>,
}

impl Newton {
    pub fn new(
        store: &mut Store,
        rest: &Rest,
        system: &System,
        settings: &SoftBodySettings,
    ) -> Result<Self> {
        let edges =
            add_edges(LinkLists::new(), rest, system, 0..rest.shares.len()).upload(store)?;
        Ok(Self { edges: Some(edges), ..Self::projective(rest, settings, None) })
    }

    /// On the corotated material, with a matrix that is `slowness` times too stiff against a turn.
    pub fn projective(
        rest: &Rest,
        settings: &SoftBodySettings,
        slowness: Option<Buffer<Vec4>>,
    ) -> Self {
        let SoftBodySettings { tolerance, viscosity, .. } = *settings;
        let accuracy = Accuracy {
            tolerance,
            least_scale: rest.proportions.map_or(0.0, |it| it.rounding_error() / tolerance),
            linear_tolerance: LINEAR_TOLERANCE,
            least_softness: rest.proportions.map_or(0.0, Proportions::coarse_locking),
            cap: settings.iterations.unwrap_or(USUAL_CAP),
        };
        Self { edges: None, accuracy, viscosity, slowness }
    }

    /// Lists the edges of some `vertices` again, after a cut.
    pub fn relink(
        &mut self,
        store: &mut Store,
        rest: &Rest,
        system: &System,
        vertices: &[u32],
    ) -> Result<()> {
        let Some(edges) = &mut self.edges else { return Ok(()) };
        let (kept, vertices) = (edges.without(vertices), vertices.iter().map(|&it| it as usize));
        *edges = add_edges(kept, rest, system, vertices).upload(store)?;
        Ok(())
    }

    /// Opens a step.
    pub fn pose<'a>(
        &'a self,
        g: &mut Graph,
        body: &'a Body,
        system: &'a System,
        problem: Problem<'a>,
    ) -> Box<dyn Energy + 'a> {
        let pin_jump =
            problem.pin_shift.map(|shift| PinJump::hold_back(g, body, shift, problem.displacement));
        let points = body.quadrature.points();
        let stiffnesses = Stiffnesses {
            isotropic: g.transient("stiffnesses", points),
            anisotropic: (!body.material.model().has_stiffness())
                .then(|| g.transient("anisotropies", points)),
        };
        let turn = body.may_turn.then(|| Turn::new(g, &body.state));
        let conditioning =
            body.frequencies.condition(g, body.state.clock.step(), ENERGY_WEIGHTS, self.slowness);
        Box::new(Step {
            newton: self,
            body,
            system,
            problem,
            pin_jump,
            stiffnesses,
            turn,
            conditioning,
        })
    }

    fn viscous(&self, path: &'static str) -> Kernel {
        kernel(path).specialize("VISCOSITY", self.viscosity)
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
    problem: Problem<'a>,
    pin_jump: Option<PinJump>,
    stiffnesses: Stiffnesses,
    turn: Option<Turn>,
    conditioning: Conditioning,
}

impl Energy for Step<'_> {
    fn unknowns(&self) -> Unknowns<'_> {
        let Self { newton: &Newton { accuracy, .. }, body, system, problem, .. } = *self;
        Unknowns {
            equations: &system.equations,
            positions: body.state.positions,
            loads: problem.loads,
            displacement: problem.displacement,
            accuracy,
            conditioning: Some(self.conditioning),
            is_free: body.state.pins.is_empty(),
        }
    }

    fn linearise(&mut self, g: &mut Graph, couple: Couple) -> Iterate {
        let Self { newton, body, system, problem, stiffnesses, .. } = *self;
        let elastic = stiffnesses.fit(newton.viscous("soft_body/linearise"));
        let elastic =
            system.balance(g, body, problem.loads, problem.displacement, elastic, |pass| {
                stiffnesses.write(pass.read("clock", body.state.clock.state))
            });
        // The elastic forces are added last, so that the matrix need not wait for them.
        let iterate = Iterate { forces: zeros(g, "forces", problem.loads.len()), ..elastic };
        let coupled = couple(g, iterate.forces);
        problem.multipliers.stiffen(g, coupled);
        problem.multipliers.add_springs(g, iterate);
        if let Some(edges) = &newton.edges {
            let matrix = system.equations.solver.matrix();
            let assemble =
                body.quadrature.shape(stiffnesses.fit(matrix.kernel("soft_body/assemble_edges")));
            edges.assemble(g, matrix, &assemble, |pass| stiffnesses.read(pass));
        }
        system.equations.complete_matrix(g, problem.loads, iterate.springs, coupled);
        let places = [body.state.positions, problem.displacement];
        body.cavities.iter().for_each(|it| it.add_forces(g, places, elastic.forces));
        axpy(g, 1.0, elastic.forces, iterate.forces);
        self.pin_jump.iter().for_each(|pin_jump| pin_jump.add_forces(g, self, iterate.forces));
        iterate
    }

    fn multiply(&self, g: &mut Graph, x: Buffer<Vec4>) -> Buffer<Vec4> {
        let Self { body: &Body { quadrature, .. }, system, stiffnesses, .. } = *self;
        if matches!(quadrature, Quadrature::Linear(_)) && self.newton.edges.is_some() {
            return system.equations.solver.matrix().multiply(g, x);
        }
        let corner_forces = system.corner_forces(g);
        (stiffnesses.read(quadrature.pass(g, stiffnesses.fit(kernel("soft_body/multiply_tets")))))
            .read("x", x)
            .write("corner_forces", corner_forces)
            .over(system.elements);
        system.corners.gather_product(g, corner_forces, &system.equations, x)
    }

    fn remainders(
        &self,
        g: &mut Graph,
        iterate: Iterate,
        step @ NewtonStep { direction, search }: NewtonStep,
    ) -> Vec<Buffer<Vec4>> {
        let (body, Problem { multipliers, displacement, .. }) = (self.body, self.problem);
        self.turn.iter().for_each(|it| it.find(g, &body.state, displacement, direction));
        let deforming =
            NewtonStep { direction: self.turn.map_or(direction, |it| it.deformation), search };
        let terms = body.with_law(self.newton.viscous("soft_body/trial_tets"));
        let remainders = partial_sums(g, terms, body.quadrature.points(), |pass| {
            (body.bind_law(pass).read("clock", body.state.clock.state))
                .read("positions", body.state.positions)
                .read("displacement", displacement)
                .read("direction", deforming.direction)
                .read("search", search)
        });
        let of_pressure = body
            .cavities
            .as_ref()
            .map(|it| it.remainders(g, [body.state.positions, displacement], deforming));
        [remainders]
            .into_iter()
            .chain(of_pressure)
            .chain(multipliers.missed_springs(g, iterate, step))
            .collect()
    }

    fn before_step(&self, g: &mut Graph, iterate: Iterate, step: NewtonStep) {
        self.problem.multipliers.update(g, step);
        self.turn.iter().for_each(|it| it.complete(g, step, iterate.displacement));
        self.pin_jump
            .iter()
            .for_each(|pin_jump| pin_jump.complete(g, step.search, iterate.displacement));
    }

    fn overlap(&self, g: &mut Graph) -> Buffer<Vec4> {
        self.problem.multipliers.overlap(g, self.problem.displacement)
    }

    fn conclude(&self, g: &mut Graph, _: Couple) {
        let Self { body, problem, .. } = self;
        body.contact.push_out(g, body.state.start(), problem.contacts, problem.displacement);
    }
}
