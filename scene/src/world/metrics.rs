//! The quantities that a world reports after each frame.

use std::collections::HashMap;

use passflow_core::Result;
use passflow_graph::{Frame, Graph, Readback};
use passflow_solvers::coupling::ExtentReadback;

use super::broad_phase::Sweep;
use super::{Named, Probe};

/// What reads one graph's frames, for each of the objects that it measures.
#[derive(Default)]
pub(crate) struct Readings {
    objects: Vec<Reading>,
    /// As in the `CouplingReport`.
    pub crossings: Option<[Readback<u32>; 2]>,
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
        Ok(())
    }
}

/// Each `NAME.QUANTITY`, and its value.
#[derive(Default)]
pub(crate) struct Metrics {
    pub names: Vec<String>,
    pub values: Vec<f64>,
    columns: HashMap<String, usize>,
}

impl Metrics {
    /// All zero.
    pub fn new(names: Vec<String>) -> Self {
        let columns = names.iter().cloned().zip(0..).collect();
        Self { values: vec![0.0; names.len()], names, columns }
    }
}
