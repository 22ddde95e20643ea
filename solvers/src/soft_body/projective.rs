//! Projective dynamics (Bouaziz et al. 2014), with Nesterov's momentum.
//!
//! The matrix is inertia plus a Laplacian that is at least as stiff as the material in every
//! direction. So a step needs no line search, and the hierarchy is refreshed only when the step's
//! length or the contacts change.

use glam::{Mat3, Vec2, Vec4};
use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::newton::Newton;
use super::quadrature::Point;
use super::rest::Rest;
use super::system::{Body, Problem, System};
use super::{SoftBodyLoops, SoftBodySettings, TetElement};
use crate::implicit::{NewtonStep, USUAL_CAP, keep_momentum};
use crate::linear::BlockShape;
use crate::ops::{self, sum_terms, zeros};
use crate::stepping::MaterialScale;

/// The share of its change that a contact's force takes in an iteration, since the momentum overshoots.
const RELAXATION: f32 = 0.5;

/// As in `slowness.glsl`. Beyond this, momentum would not find a turn within the usual iterations.
const MOST_SLOWNESS: f32 = 100.0;

pub(super) struct Projective {
    /// That of one free vertex, when the matrix was last completed.
    matrix_inertia: Buffer<f32>,
    /// Those of contact then.
    springs: Buffer<f32>,
    /// As in `slowness.glsl`.
    rotation_stiffness: Buffer<f32>,
    /// That at a step of a frame, in each component.
    slowness: Buffer<Vec4>,
    /// Its share in a solve with other bodies, in which conjugate gradients take the place of the momentum.
    pub shared: Newton,
    /// Whether it steps that way when it is alone too, as it was made.
    pub starts_with_cg: bool,
    /// Whether it does so now, if that can change.
    pub needs_cg: Option<Buffer<u32>>,
    tolerance: f32,
    cap: usize,
}

impl Projective {
    pub fn new(
        store: &mut Store,
        rest: &Rest,
        system: &System,
        settings: &SoftBodySettings,
        frame_time: f32,
        scale: MaterialScale,
    ) -> Result<Self> {
        let matrix = system.equations.solver.matrix();
        let mut entries = vec![0.0; matrix.pattern.slot_count];
        for vertex in 0..matrix.size() {
            for (element, own, vertices) in rest.around(vertex) {
                let weight = weight(rest.matters[element * rest.element.parts()].lame());
                for other in (0..vertices.len()).filter(|&other| other != own) {
                    if let Some(slot) = matrix.pattern.slot(vertex, vertices[other] as usize) {
                        entries[slot] += weight * laplacian(rest, element, own, other);
                    }
                }
            }
        }
        if matrix.shape == BlockShape::Mat3 {
            let block = |entry: f32| (Mat3::IDENTITY * entry).to_cols_array();
            entries = entries.into_iter().flat_map(block).collect();
        }
        store.write(matrix.entries, &entries)?;
        // To bend is to turn, piece by piece.
        let is_slow = rotation_stiffness(rest) * frame_time.powi(2) > MOST_SLOWNESS
            || rest.element == TetElement::Quadratic;
        let (may_choose, slowness) = (settings.iterations.is_none(), store.zeroed("slowness", 1));
        let projective = Self {
            matrix_inertia: store.zeroed("matrix inertia", 1),
            springs: store.zeroed("contact springs", 9 * rest.shares.len()),
            rotation_stiffness: store.zeroed("rotation stiffness", 1),
            slowness,
            shared: Newton::projective(rest, settings, Some(slowness)),
            starts_with_cg: may_choose && is_slow,
            needs_cg: (may_choose && !is_slow)
                .then(|| store.zeroed("needs conjugate gradients", 1)),
            tolerance: settings.tolerance,
            cap: settings.iterations.unwrap_or(USUAL_CAP),
        };
        projective.tune(store, rest, frame_time, scale).map(|()| projective)
    }

    /// Follows a `scale`, but for the matrix's entries.
    pub fn tune(
        &self,
        store: &mut Store,
        rest: &Rest,
        frame_time: f32,
        scale: MaterialScale,
    ) -> Result<()> {
        let stiffness = rotation_stiffness(rest) * scale.frequency().powi(2);
        let slowness = stiffness * frame_time.powi(2);
        store.write(self.rotation_stiffness, &[stiffness])?;
        store.write(self.slowness, &[Vec4::splat(slowness)])?;
        store.write(self.matrix_inertia, &[0.0])?;
        self.needs_cg.map_or(Ok(()), |it| store.write(it, &[u32::from(slowness > MOST_SLOWNESS)]))
    }

    /// Comes before a step that its `shared` method takes.
    pub fn forget_matrix(&self, g: &mut Graph) {
        ops::zero(g, self.matrix_inertia);
    }

    pub fn minimise(
        &self,
        g: &mut Graph,
        body: &Body,
        system: &System,
        problem: Problem,
    ) -> SoftBodyLoops {
        let Problem { loads, contacts, multipliers, displacement, .. } = problem;
        let (ahead, streak) = (g.transient("ahead", loads.len()), zeros::<f32>(g, "streak", 1));
        ops::copy(g, displacement, ahead);
        let changed = g.transient::<u32>("matrix changed", 1);
        let free = body.state.host_masses.iter().position(|&mass| mass > 0.0);
        g.pass(&kernel("soft_body/note_step"))
            .read("loads", loads)
            .update("matrix_inertia", self.matrix_inertia)
            .constant("vertex", free.unwrap_or(0) as u32)
            .write("changed", changed)
            .over(1);
        let refresh = |g: &mut Graph| {
            g.when("matrix", changed.is_nonzero(), |g| {
                system.equations.complete_matrix(g, loads, self.springs, None)
            });
            ops::zero(g, changed);
        };
        if !body.contact.can_touch() {
            refresh(g);
        }
        let search = g.transient("search", 1);
        ops::fill(g, search, Vec2::splat(RELAXATION));
        multipliers.stiffen(g, None);

        let iterations = g.repeat_until("projective", self.cap, |g| {
            let iterate =
                system.balance(g, body, loads, ahead, kernel("soft_body/project"), |pass| pass);
            if body.contact.can_touch() {
                multipliers.add_springs(g, iterate);
                g.pass(&kernel("soft_body/note_springs"))
                    .read("springs", iterate.springs)
                    .update("matrix_springs", self.springs)
                    .accumulate("changed", changed)
                    .over(self.springs.len());
                refresh(g);
            }
            let correction = system.equations.solver.approximate(g, iterate.forces);
            multipliers.update(g, NewtonStep { direction: correction, search });

            let steering =
                kernel("soft_body/momentum_sums").specialize("TOLERANCE", self.tolerance);
            let sums: Buffer<Vec4> = sum_terms(g, steering, loads.len(), |pass| {
                pass.read("clock", body.state.clock.state)
                    .read("rotation_stiffness", self.rotation_stiffness)
                    .read("positions", body.state.positions)
                    .read("ahead", ahead)
                    .read("correction", correction)
                    .read("forces", iterate.forces)
                    .read("displacement", displacement)
            });
            let overlap = body.contact.overlap(g, contacts, ahead);
            let error = g.transient::<f32>("error", 1);
            g.pass(&kernel("soft_body/projective_error"))
                .read("clock", body.state.clock.state)
                .read("rotation_stiffness", self.rotation_stiffness)
                .read("sums", sums)
                .read("overlap", overlap)
                .update("streak", streak)
                .write("error", error)
                .over(1);
            g.pass(&kernel("soft_body/projective_step"))
                .read("streak", streak)
                .read("correction", correction)
                .update("ahead", ahead)
                .update("displacement", displacement)
                .over(loads.len());
            error.below(self.tolerance)
        });
        if body.state.pins.is_empty() {
            let overlap = body.contact.overlap(g, contacts, displacement);
            keep_momentum(g, &[loads], overlap, &[displacement]);
        }
        body.contact.push_out(g, body.state.start(), contacts, displacement);
        SoftBodyLoops { iterations, linear_iterations: None }
    }
}

/// As in `slowness.glsl`, for the body as it was made.
fn rotation_stiffness(rest: &Rest) -> f32 {
    3.0 * rest.mean(|it| weight(it.lame()))
        / (rest.mean(|it| it.density) * rest.radius * rest.radius)
}

/// The Laplacian's factor, from the Lamé parameters.
fn weight((mu, lambda): (f32, f32)) -> f32 {
    2.0 * mu + 3.0 * lambda
}

/// The entry of an `element`'s Laplacian between two of its nodes, in m.
fn laplacian(rest: &Rest, element: usize, a: usize, b: usize) -> f32 {
    match rest.element {
        TetElement::Linear => {
            let tet = &rest.tets[element];
            tet.volume * tet.gradient(a).dot(tet.gradient(b))
        }
        TetElement::Quadratic => {
            let term = |it: &Point| it.tet.volume * it.gradient(a).dot(it.gradient(b));
            Point::all_of(rest, element)[..4].iter().map(term).sum()
        }
    }
}
