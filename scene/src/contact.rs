//! `[contact]`, and the bodies of a scene stepped together.

use passflow_core::{Result, Store};
use passflow_graph::{Frame, Graph, Readback};
use passflow_solvers::Environment;
use passflow_solvers::collision::{CollisionReport, CollisionSettings, Collisions, Deformable};
use passflow_solvers::rigid::RigidSettings;
use serde::{Deserialize, Serialize};

use crate::objects::{Named, Probe};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct ContactKeys {
    memory_limit: f32,
    capacity: Option<usize>,
    steps: Option<usize>,
}

impl Default for ContactKeys {
    fn default() -> Self {
        let CollisionSettings { memory_limit, capacity, steps, .. } = CollisionSettings::default();
        Self { memory_limit, capacity, steps }
    }
}

impl ContactKeys {
    pub fn settings(&self) -> CollisionSettings {
        let mut settings = CollisionSettings::default().memory_limit(self.memory_limit);
        (settings.capacity, settings.steps) = (self.capacity, self.steps);
        settings
    }

    /// `settings`, with the same room for their lists.
    pub fn limit(&self, mut settings: RigidSettings) -> RigidSettings {
        (settings.memory_limit, settings.capacity) = (self.memory_limit, self.capacity);
        settings
    }
}

/// The collisions of the deformable `objects`.
pub(crate) fn collisions(
    store: &mut Store,
    objects: &[Named],
    settings: &CollisionSettings,
    environment: &Environment,
) -> Result<Collisions> {
    let mut collisions = Collisions::new(store, &deformables(objects), settings, environment)?;
    objects.iter().enumerate().for_each(|(index, (name, _))| collisions.set_name(index, name));
    Ok(collisions)
}

/// They come first among the objects, so their indices are the same.
pub(crate) fn deformables(objects: &[Named]) -> Vec<Deformable<'_>> {
    objects.iter().map_while(|(_, object)| object.deformable()).collect()
}

/// Appends a frame of the deformable `objects`. Returns what reads how it went for each.
pub(crate) fn step_together(
    g: &mut Graph,
    collisions: &Collisions,
    objects: &[Named],
) -> Vec<Vec<Probe>> {
    let bodies = deformables(objects);
    let report =
        collisions.step_with(g, &bodies, |g, index, phase| objects[index].1.extend(g, phase));
    colliding_probes(report, &bodies, |body| collisions.substeps(body))
}

/// What reads a `report` for each of the `bodies`, which take these `substeps` in a calm frame.
pub(crate) fn colliding_probes(
    report: CollisionReport,
    bodies: &[Deformable],
    substeps: impl Fn(Deformable) -> usize,
) -> Vec<Vec<Probe>> {
    let probes = |(index, &body): (usize, &Deformable)| {
        let loops = report.iterations.zip(report.linear_iterations).filter(|_| body.is_implicit());
        let usual = substeps(body) as f32;
        let substeps = move |frame: &Frame| Ok([usual * frame.get(report.division)?[0] as f32]);
        (loops.into_iter().map(|(iterations, linear)| Probe::of_loops(iterations, linear)))
            .chain([
                Probe::new(&["substeps"], substeps),
                count_probe(&["contacts"], report.contacts, index),
            ])
            .collect()
    };
    bodies.iter().enumerate().map(probes).collect()
}

/// Reads the count of the body at `index`.
pub(crate) fn count_probe(
    name: &'static [&'static str; 1],
    counts: Readback<u32>,
    index: usize,
) -> Probe {
    Probe::new(name, move |frame| Ok([frame.get(counts)?[index] as f32]))
}
