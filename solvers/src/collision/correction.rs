//! A position-based body's part in the implicit step of those that it touches.
//!
//! In its own substeps it has pushed on proxies for their nodes, and they take over those forces.
//! Their step then parts what still overlaps, by a correction to this body that has its inertia and
//! is smooth. A dent in the surface alone would spring back within one substep, and add energy. The
//! correction meets the colliders, or a heavy body would press a light one into them.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use passflow_core::{Buffer, Lists, Result, Store, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::Deformable;
use crate::collider_contact::{Multipliers, Penalty};
use crate::environment::Clock;
use crate::implicit::{Accuracy, Couple, Energy, Equations, Iterate, NewtonStep, Unknowns};
use crate::linear::{BlockShape, LinearMethod, MultigridSettings, NodeKind};
use crate::ops::{axpy, copied, partial_sums, zeros};
use crate::stepping::{Corrector, Inertia, Prediction, State};

/// How stiffly its edges hold a vertex, in its mass over the square of a substep. No body that steps
/// explicitly is much stiffer.
pub(super) const STIFFNESS: f32 = 2.0;
/// Cloth buckles. More would take a part of its load to the pins without straining it.
const STIFFNESS_OF_CLOTH: f32 = 0.1;

/// A load passes by a correction far smaller than the body, so that must be right in itself.
const ACCURACY: Accuracy = Accuracy { tolerance: 0.01, ..Accuracy::ROUGH };

/// As in `assemble_correction.comp`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Edge {
    from: u32,
    to: u32,
    slot: u32,
    stiffness: f32,
}
element!(Edge { from, to, slot, stiffness });

pub(super) struct Correction {
    /// Springs along the edges, besides inertia. Any that resisted a turn would exert a torque, and do work.
    equations: Equations,
    edges: Buffer<Edge>,
    /// The same, as the body was made.
    made: Vec<Edge>,
    pub corrector: Corrector,
}

impl Correction {
    /// For a `body` whose substeps last `substep` s, among `all`.
    pub fn new(
        store: &mut Store,
        body: Deformable,
        all: &[Deformable],
        substep: f32,
    ) -> Result<Self> {
        let ((points, edges), masses) = (body.0.edges(), &body.0.state().host_masses);
        let links = edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let neighbours =
            Lists::group(points.len(), links.filter(|&(from, _)| masses[from as usize] > 0.0))
                .sorted_unique();
        // Springs that inertia screens need only a light cycle.
        let multigrid = MultigridSettings::default().node_kind(NodeKind::Positional);
        let method = LinearMethod::MultigridCg;
        let equations =
            Equations::new(store, points, &neighbours, 2, BlockShape::Mat3, method, &multigrid)?;

        let matrix = equations.solver.matrix();
        let share = |vertex: usize| match neighbours[vertex].len() {
            0 => f32::MAX,
            count => masses[vertex] / count as f32,
        };
        let stiffness = if body.0.hull().is_solid { STIFFNESS } else { STIFFNESS_OF_CLOTH };
        let mut made = Vec::new();
        for row in 0..points.len() {
            for (column, slot) in matrix.pattern.entries(row).skip(1) {
                let stiffness = stiffness * share(row).min(share(column)) / (substep * substep);
                made.push(Edge {
                    from: row as u32,
                    to: column as u32,
                    slot: slot as u32,
                    stiffness,
                });
            }
        }
        let corrector =
            Corrector::new(store, points.len(), all.iter().map(|it| it.0.state()), false);
        Ok(Self { equations, edges: store.upload("edges of a correction", &made), made, corrector })
    }

    /// Follows the density of its `body`, and the `division` of its substeps.
    pub fn rescale(&self, store: &mut Store, body: Deformable, division: f32) -> Result<()> {
        let factor = body.0.state().scale.density * division * division;
        let scaled = |it: &Edge| Edge { stiffness: it.stiffness * factor, ..*it };
        store.write(self.edges, &Vec::from_iter(self.made.iter().map(scaled)))
    }

    /// Opens the step that `clock` shows.
    pub fn pose<'a>(
        &'a self,
        g: &mut Graph,
        body: Deformable<'a>,
        clock: &Clock,
    ) -> Box<dyn Energy + 'a> {
        let (state, matrix) = (body.0.state(), self.equations.solver.matrix());
        g.pass(&matrix.kernel("collision/assemble_correction"))
            .read("edges", self.edges)
            .read("positions", state.positions)
            .update("entries", matrix.entries)
            .over(self.edges.len());
        let forces = zeros(g, "forces", state.positions.len());
        let Inertia { loads, displacement } = self.corrector.pose(g, state, clock, forces);
        let contact = body.0.collider_contact().filter(|it| it.can_touch());
        let multipliers = contact.map(|contact| {
            let contacts = contact.find_again(g, (clock, state.positions), displacement);
            let prediction = Prediction { loads, coasting: displacement, falling: displacement };
            // The pairs that press it start from no force too, and a warm start on one side would chatter.
            let reactions = contact.no_reactions(g);
            contact.start_multipliers(g, contacts, reactions, prediction, Penalty::CLOTH)
        });
        Box::new(Step { correction: self, state, loads, forces, displacement, multipliers })
    }
}

struct Step<'a> {
    correction: &'a Correction,
    state: &'a State,
    loads: Buffer<Vec4>,
    /// At no displacement.
    forces: Buffer<Vec4>,
    displacement: Buffer<Vec4>,
    multipliers: Option<Multipliers<'a>>,
}

impl Step<'_> {
    /// The product of the matrix and `x`, without the colliders' `springs`.
    fn resistance(&self, g: &mut Graph, springs: Buffer<f32>, x: Buffer<Vec4>) -> Buffer<Vec4> {
        let product = self.multiply(g, x);
        if self.multipliers.is_some() {
            self.correction.equations.pull_springs(g, springs, x, product);
        }
        product
    }
}

impl Energy for Step<'_> {
    fn unknowns(&self) -> Unknowns<'_> {
        let Self { correction: Correction { equations, .. }, state, loads, displacement, .. } =
            *self;
        let is_free = state.pins.is_empty();
        Unknowns {
            equations,
            positions: state.positions,
            loads,
            displacement,
            accuracy: ACCURACY,
            conditioning: None,
            is_free,
        }
    }

    fn linearise(&mut self, g: &mut Graph, couple: Couple) -> Iterate {
        let Self { correction: Correction { equations, .. }, loads, displacement, .. } = *self;
        let (forces, springs) =
            (copied(g, "forces", self.forces), zeros(g, "springs", 9 * loads.len()));
        let coupled = couple(g, forces);
        let iterate = Iterate { loads, displacement, forces, springs };
        if let Some(multipliers) = self.multipliers {
            multipliers.stiffen(g, coupled);
            multipliers.add_springs(g, iterate);
        }
        equations.complete_matrix(g, loads, springs, coupled);
        let resisting = self.resistance(g, springs, displacement);
        axpy(g, -1.0, resisting, forces);
        iterate
    }

    fn remainders(&self, g: &mut Graph, iterate: Iterate, step: NewtonStep) -> Vec<Buffer<Vec4>> {
        let product = self.resistance(g, iterate.springs, step.direction);
        let own = partial_sums(g, kernel("collision/trial_correction"), product.len(), |pass| {
            pass.read("loads", self.loads)
                .read("direction", step.direction)
                .read("product", product)
                .read("search", step.search)
        });
        let missed = self.multipliers.and_then(|it| it.missed_springs(g, iterate, step));
        [own].into_iter().chain(missed).collect()
    }

    fn before_step(&self, g: &mut Graph, _: Iterate, step: NewtonStep) {
        self.multipliers.iter().for_each(|it| it.update(g, step));
    }

    fn overlap(&self, g: &mut Graph) -> Buffer<Vec4> {
        match self.multipliers {
            Some(multipliers) => multipliers.overlap(g, self.displacement),
            None => zeros(g, "overlap", 1),
        }
    }

    fn conclude(&self, g: &mut Graph, _: Couple) {
        self.multipliers.iter().for_each(|it| it.report(g, self.state, self.correction.corrector));
    }
}
