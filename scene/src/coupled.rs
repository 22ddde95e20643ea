//! A scene whose objects are of several kinds, or tied to each other.

use passflow_graph::Graph;
use passflow_solvers::coupling::{Coupling, Parties};
use passflow_solvers::rigid::RigidBodies;

use crate::contact::{colliding_probes, deformables};
use crate::objects::{Named, Probe, of_solves};

/// The `objects`, of which the rigid ones are groups of `rigid`.
pub(crate) fn parties<'a>(objects: &'a [Named], rigid: Option<&'a RigidBodies>) -> Parties<'a> {
    let group_named = |name: &str| objects.iter().find(|it| it.0 == name)?.1.group();
    let add = |parties: Parties<'a>, (name, object): &'a Named| {
        let (Some(body), Some(script)) = (object.deformable(), object.script()) else {
            return object.pour_into(name, parties);
        };
        script.ties.iter().fold(parties.deformable(name, body), |parties, (holder, vertices)| {
            match group_named(holder) {
                Some(group) => parties.tie_to_rigid(name, vertices, group),
                None => parties.tie(name, vertices, holder),
            }
        })
    };
    objects.iter().fold(rigid.into_iter().fold(Parties::new(), Parties::rigid), add)
}

/// Appends a frame of all the `objects`. Returns what reads how it went for each.
pub(crate) fn step_coupled(
    g: &mut Graph,
    coupling: &Coupling,
    objects: &[Named],
    rigid: Option<&RigidBodies>,
) -> Vec<Vec<Probe>> {
    let extend = |g: &mut Graph, index: usize, phase| objects[index].1.extend(g, phase);
    let report = coupling.step_with(g, &parties(objects, rigid), extend);
    let of_bodies =
        |it| colliding_probes(it, &deformables(objects), |body| coupling.substeps(body));
    let (mut probes, mut solves) =
        (report.collisions.map(of_bodies).unwrap_or_default(), report.solves.into_iter());
    for (name, object) in &objects[probes.len()..] {
        let bodies =
            rigid.zip(object.group()).and_then(|(rigid, group)| rigid.bodies_of(group).ok());
        let load = bodies.map(|bodies| g.scope(name, |g| coupling.load_on(g, bodies)));
        let of_load = load.map(|load| {
            Probe::new(&["load_x", "load_y", "load_z"], move |frame| {
                Ok(frame.get(load)?[0].truncate().into())
            })
        });
        let is_liquid = object.particle_width().is_some();
        let of_liquid = is_liquid.then(|| solves.next().map(of_solves)).flatten();
        probes.push(of_load.into_iter().chain(of_liquid).collect());
    }
    probes
}
