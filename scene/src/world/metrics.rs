//! The quantities that a world reports after each frame.

use std::collections::HashMap;

use passflow_core::Result;
use passflow_graph::{Frame, Graph, Readback};
use passflow_solvers::LoadsReadback;
use passflow_solvers::coupling::ExtentReadback;

use super::broad_phase::Sweep;
use super::loads::ColliderColumns;
use super::{Named, Probe};

/// What reads one graph's frames, for each of the objects that it measures.
#[derive(Default)]
pub(crate) struct Readings {
    objects: Vec<Reading>,
    pub collider_loads: Vec<LoadsReadback>,
    /// As in the `CouplingReport`.
    pub crossings: Option<[Readback<u32>; 2]>,
    /// For each copy within the rigid solver, whether it has failed.
    pub failures: Option<Readback<u32>>,
}

struct Reading {
    /// Each with its columns' names.
    probes: Vec<(Probe, Vec<String>)>,
    extent: Option<ExtentReadback>,
}

impl Readings {
    /// Appends passes that measure the `objects`.
    pub fn of(g: &mut Graph, objects: &[&Named]) -> Self {
        let mut readings = Self::default();
        for (index, (name, object)) in objects.iter().enumerate() {
            let (probe, extent) = g.scope(name, |g| (object.measure(g), object.extent(g)));
            readings.objects.push(Reading { probes: Vec::new(), extent });
            readings.add(index, name, probe);
            g.scope(name, |g| object.follow_points(g))
                .into_iter()
                .for_each(|it| readings.add(index, name, it));
        }
        readings
    }

    /// Adds a probe of the object at `index` among those, which has this `name`.
    pub fn add(&mut self, index: usize, name: &str, probe: Probe) {
        let names = probe.quantities.iter().map(|quantity| format!("{name}.{quantity}")).collect();
        self.objects[index].probes.push((probe, names));
    }

    /// The names of each object's columns.
    pub fn columns(&self) -> impl Iterator<Item = Vec<String>> {
        self.objects
            .iter()
            .map(|it| it.probes.iter().flat_map(|(_, names)| names.clone()).collect())
    }

    /// `members` has each object's index among the `sweeps`.
    pub(super) fn read(
        &self,
        frame: &Frame,
        members: &[usize],
        metrics: &mut Metrics,
        sweeps: &mut [Sweep],
    ) -> Result<()> {
        for (Reading { probes, extent }, &member) in self.objects.iter().zip(members) {
            sweeps[member].now = extent.map_or(Ok(None), |it| it.read(frame))?;
            for (probe, names) in probes {
                let first = names.first().and_then(|name| metrics.columns.get(name));
                if let Some(values) =
                    first.and_then(|&at| metrics.values.get_mut(at..at + names.len()))
                {
                    (probe.read)(frame, values)?;
                }
            }
        }
        self.collider_loads
            .iter()
            .try_for_each(|&it| metrics.of_colliders.add(it, frame, &mut metrics.values))
    }
}

/// Each `NAME.QUANTITY`, and its value.
#[derive(Default)]
pub(crate) struct Metrics {
    pub names: Vec<String>,
    pub values: Vec<f64>,
    /// Those as the last frame started. Kept here, since a steady frame makes no allocation.
    pub before: Vec<f64>,
    columns: HashMap<String, usize>,
    pub(super) of_colliders: ColliderColumns,
}

impl Metrics {
    /// All zero. Those of the colliders among the `objects` follow the `names`.
    pub fn new(mut names: Vec<String>, objects: &[Named]) -> Self {
        let of_colliders = ColliderColumns::new(objects, &mut names);
        let columns = names.iter().cloned().zip(0..).collect();
        Self { values: vec![0.0; names.len()], before: Vec::new(), names, columns, of_colliders }
    }
}
