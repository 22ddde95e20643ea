//! A position-based body's part in the implicit step of those that it touches.
//!
//! In its own substeps it has met stand-ins for their nodes. The implicit step takes back what those
//! gave it and finds the true forces, for which its vertices are free particles. So each body
//! answers with its own stiffness once, and momentum is kept.

use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Lists, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use crate::implicit::{
    Accuracy, Corners, Couple, Energy, Equations, Iterate, NewtonStep, Unknowns,
};
use crate::linear::{BlockShape, LinearMethod, MultigridSettings};
use crate::ops::zeros;
use crate::stepping::{Clock, State};

pub(super) struct Inertia {
    equations: Equations,
    no_corners: Corners,
}

impl Inertia {
    pub fn new(store: &mut Store, count: usize) -> Result<Self> {
        let (points, nothing) = (vec![Vec3::ZERO; count], Lists::group(count, std::iter::empty()));
        let (method, multigrid) = (LinearMethod::JacobiCg, MultigridSettings::default());
        Ok(Self {
            equations: Equations::new(
                store,
                &points,
                &nothing,
                BlockShape::Mat3,
                method,
                &multigrid,
            )?,
            no_corners: Corners::new(store, &nothing),
        })
    }

    /// Opens the step that `clock` shows, in whose `substeps` the vertices have `borrowed` shifts.
    pub fn pose<'a>(
        &'a self,
        g: &mut Graph,
        state: &'a State,
        clock: &Clock,
        borrowed: Buffer<Vec4>,
        substeps: usize,
    ) -> Box<dyn Energy + 'a> {
        let (loads, displacement) =
            (g.transient("loads", borrowed.len()), zeros(g, "correction", borrowed.len()));
        g.pass(&kernel("collision/repay"))
            .read("clock", clock.state)
            .read("free_masses", state.free_masses)
            .read("borrowed", borrowed)
            .write("loads", loads)
            .constant("substeps", substeps as f32)
            .over(loads.len());
        Box::new(Step { inertia: self, state, loads, displacement })
    }
}

struct Step<'a> {
    inertia: &'a Inertia,
    state: &'a State,
    loads: Buffer<Vec4>,
    displacement: Buffer<Vec4>,
}

impl Energy for Step<'_> {
    fn unknowns(&self) -> Unknowns<'_> {
        let Self { inertia: Inertia { equations, .. }, state, loads, displacement } = *self;
        let (accuracy, is_free) = (Accuracy::NONE, state.pins.is_empty());
        Unknowns { equations, positions: state.positions, loads, displacement, accuracy, is_free }
    }

    fn linearise(&mut self, g: &mut Graph, couple: Couple) -> Iterate {
        let Self { inertia, loads, displacement, .. } = *self;
        let forces = inertia.no_corners.gather(g, loads, loads, displacement);
        let (coupled, springs) = (couple(g, forces), zeros(g, "springs", 9 * loads.len()));
        inertia.equations.complete_matrix(g, loads, springs, coupled);
        Iterate { loads, displacement, forces, springs, elasticity: springs }
    }

    fn remainders(&self, g: &mut Graph, _: Iterate, _: NewtonStep) -> Buffer<Vec4> {
        zeros(g, "remainders", 1)
    }

    fn overlap(&self, g: &mut Graph) -> Buffer<Vec4> {
        zeros(g, "overlap", 1)
    }
}
