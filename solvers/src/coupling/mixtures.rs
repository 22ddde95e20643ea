//! The liquids among some parties that meet each other.

use std::any::Any;

use passflow_core::{Result, Store};
use passflow_graph::{Graph, Loop};

use super::{ParticleSolver, Parties};
use crate::Environment;
use crate::loads::Wrenches;

/// What a coupling asks of a liquid, beyond its particles.
pub(crate) trait LiquidSolver: Any {
    /// Refuses an `other` that it cannot be mixed with.
    fn check_mixing(&self, other: &dyn LiquidSolver) -> Result<()>;

    /// Mixes some `members`, of which it is the first.
    fn mix(&self, store: &mut Store, members: &[&dyn LiquidSolver]) -> Result<Box<dyn Mixture>>;

    /// Adds its pressure to the colliders' `loads`, or returns those that it has found itself.
    fn load_colliders(&self, g: &mut Graph, loads: Wrenches) -> Option<Wrenches>;
}

/// What a mixture has beyond its members.
pub(crate) trait Mixture: Send + Sync {
    /// Its solver, for as long as the `members` keep their grids and their colliders.
    fn solver(&self, members: &[&dyn LiquidSolver]) -> Box<dyn MixedSolver + '_>;
}

pub(crate) trait MixedSolver {
    fn as_party(&self) -> ParticleSolver<'_>;

    fn start_frame(&self, g: &mut Graph);

    /// Appends a frame in which it meets only colliders, and returns its solves.
    fn step(&self, g: &mut Graph) -> Vec<Loop>;

    fn end_frame(&self, g: &mut Graph, members: &[&dyn LiquidSolver]);
}

/// Each with its members' names. It takes the first one's place among the parties.
pub(super) struct Mixtures(Vec<(Vec<String>, Box<dyn Mixture>)>);

/// Their solvers.
pub(super) struct MixedSolvers<'a> {
    parties: &'a Parties<'a>,
    all: Vec<(&'a [String], Box<dyn MixedSolver + 'a>)>,
}

fn members<'a>(parties: &Parties<'a>, names: &[String]) -> Vec<&'a dyn LiquidSolver> {
    parties
        .particle_solvers
        .iter()
        .filter(|it| names.contains(&it.0))
        .filter_map(|it| it.1.liquid)
        .collect()
}

impl Mixtures {
    pub fn new(store: &mut Store, parties: &Parties, environment: &Environment) -> Result<Self> {
        let sets = parties.mixtures(|a, b| environment.ignores(a, b)).into_iter();
        let mix = |names: Vec<String>| {
            let members = members(parties, &names);
            members[0].mix(store, &members).map(|it| (names, it))
        };
        sets.map(mix).collect::<Result<_>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn solvers<'a>(&'a self, parties: &'a Parties<'a>) -> MixedSolvers<'a> {
        let all =
            self.0.iter().map(|(names, it)| (&names[..], it.solver(&members(parties, names))));
        MixedSolvers { parties, all: all.collect() }
    }
}

impl MixedSolvers<'_> {
    /// With each mixture in place of its members.
    pub fn parties(&self) -> Parties<'_> {
        let mut parties = self.parties.clone();
        for (names, mixed) in &self.all {
            parties.particle_solvers.retain(|it| !names[1..].contains(&it.0));
            for (_, first) in parties.particle_solvers.iter_mut().filter(|it| it.0 == names[0]) {
                let layer = first.particles.layer;
                *first = mixed.as_party();
                first.particles.layer = layer;
            }
        }
        parties
    }

    /// Appends a frame. `exchange` appends that of those [`parties`](Self::parties) if they have solids among
    /// them. Returns the solves of each of the original sets of particles that has been stepped.
    pub fn step(
        &self,
        g: &mut Graph,
        exchange: impl FnOnce(&mut Graph, &Parties) -> Option<Vec<Vec<Loop>>>,
    ) -> Vec<Option<Vec<Loop>>> {
        self.all.iter().for_each(|(names, it)| g.scope(&names[0], |g| it.start_frame(g)));
        let parties = self.parties();
        let solves: Vec<(&String, _)> = match exchange(g, &parties) {
            Some(solves) => parties.particle_solvers.iter().map(|it| &it.0).zip(solves).collect(),
            None => self
                .all
                .iter()
                .map(|(names, it)| (&names[0], g.scope(&names[0], |g| it.step(g))))
                .collect(),
        };
        for (names, mixed) in &self.all {
            g.scope(&names[0], |g| mixed.end_frame(g, &members(self.parties, names)));
        }
        let of_solver = |(name, _): &(String, _)| {
            let first = self.all.iter().find(|it| it.0.contains(name)).map_or(name, |it| &it.0[0]);
            solves.iter().find(|it| it.0 == first).map(|it| it.1.clone())
        };
        self.parties.particle_solvers.iter().map(of_solver).collect()
    }
}
