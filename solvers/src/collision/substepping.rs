//! How a frame is divided for bodies that step together.

use super::Deformable;
use crate::environment::{Environment, MOST_IMPACT_STEPS};

/// Short steps bend the nodes' paths, so pairs are found this many times a second.
const STEP_RATE: f32 = 240.0;

/// The most that a step is cut into.
pub(super) const MOST_DIVISION: usize = 8;

/// What becomes shorter so that a solid can rebound.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ImpactSteps {
    None,
    /// All bodies are implicit, and their steps do.
    Whole,
    /// Other solvers keep the steps, and the implicit solve takes several in each.
    Nested,
}

#[derive(Clone, Copy)]
pub(super) struct Substepping {
    /// In a frame. Each is one calm step of the implicit bodies, and ends with nothing crossed.
    pub steps: usize,
    /// The substeps of the other bodies in each of those, or zero if there are none.
    pub substeps: usize,
    /// Whether steps are cut in a frame in which contact will be violent.
    pub is_adaptive: bool,
    pub impacts: ImpactSteps,
}

impl Substepping {
    /// No body takes fewer steps than it would alone, nor than there are `exchanges` with other solvers.
    pub fn new(
        bodies: &[Deformable],
        asked: Option<usize>,
        exchanges: Option<usize>,
        environment: &Environment,
    ) -> Self {
        let most = |is_short: bool| {
            let kind = bodies.iter().filter(|body| body.is_implicit() != is_short);
            kind.map(|body| body.0.state().clock.substeps).max().unwrap_or(0)
        };
        let (implicit, short) = (most(false), most(true));
        let least = if short == 0 { 1 } else { environment.substeps_at(STEP_RATE) };
        let usual = match implicit {
            0 => (least..2 * least).find(|steps| short % steps == 0).unwrap_or(least).min(short),
            _ => least,
        };
        let steps = asked.or(exchanges).unwrap_or(usual).max(implicit);
        let is_open = asked.is_none() && bodies.iter().all(|body| body.0.may_divide());
        let is_adaptive = is_open && exchanges.is_none() && (short == 0 || implicit == 0);
        let impacts = match is_open && bodies.iter().any(|it| it.0.may_rebound()) {
            true if !is_adaptive => ImpactSteps::Nested,
            true if steps * MOST_DIVISION <= MOST_IMPACT_STEPS => ImpactSteps::Whole,
            _ => ImpactSteps::None,
        };
        Self { steps, substeps: short.div_ceil(steps), is_adaptive, impacts }
    }

    /// What all the steps must be cut into, for the materials that the `bodies` now have.
    pub fn least_division(self, bodies: &[Deformable]) -> usize {
        bodies.iter().map(|&it| it.0.state().substeps().div_ceil(self.of(it))).max().unwrap_or(1)
    }

    /// The steps in a frame of one of the bodies.
    pub fn of(self, body: Deformable) -> usize {
        if body.is_implicit() { self.steps } else { self.steps * self.substeps }
    }
}
