//! A world's objects as the parties of a coupling.

use passflow_solvers::coupling::Parties;
use passflow_solvers::rigid::RigidBodies;

use super::Named;
use super::simulated::SolverObject;

pub(super) fn solvers<'a>(
    objects: impl IntoIterator<Item = &'a Named>,
) -> impl Iterator<Item = (&'a String, &'a SolverObject)> {
    objects.into_iter().filter_map(|(name, object)| Some((name, object.as_solver()?)))
}

/// The `objects`, of which the rigid ones are groups of `rigid`.
pub(super) fn parties<'a>(objects: &[&'a Named], rigid: Option<&'a RigidBodies>) -> Parties<'a> {
    let group_named =
        |name: &str| Some(objects.iter().find(|it| it.0 == name)?.1.as_rigid()?.groups.clone());
    let add = |parties, (name, solver): (&String, &'a SolverObject)| {
        let tie = |parties: Parties<'a>, (holder, vertices): &(String, Vec<u32>)| match group_named(
            holder,
        ) {
            Some(groups) => parties.tie_to_groups(name, vertices, groups),
            None => parties.tie(name, vertices, holder),
        };
        solver.script.ties.iter().fold(solver.join(name, parties), tie)
    };
    solvers(objects.iter().copied())
        .fold(rigid.into_iter().fold(Parties::new(), Parties::rigid), add)
}
