//! The loads on colliders and pins, as metrics.

use passflow_core::Result;
use passflow_graph::{Frame, Graph};
use passflow_solvers::LoadsReadback;
use passflow_solvers::collision::Deformable;

use super::{Named, Probe};

const QUANTITIES: [&str; 6] = ["force_x", "force_y", "force_z", "torque_x", "torque_y", "torque_z"];

/// For each collider that has a name, its number in the environment and its first column.
#[derive(Default)]
pub(super) struct ColliderColumns(Vec<(usize, usize)>);

impl ColliderColumns {
    /// Adds those of the colliders among the `objects` to the `names`.
    pub fn new(objects: &[Named], names: &mut Vec<String>) -> Self {
        let add = |(name, object): &Named| {
            let place = (object.as_collider()?.index, names.len());
            names.extend(QUANTITIES.map(|it| format!("{name}.{it}")));
            Some(place)
        };
        Self(objects.iter().filter_map(add).collect())
    }

    pub fn clear(&self, values: &mut [f64]) {
        self.0.iter().for_each(|&(_, first)| values[first..][..QUANTITIES.len()].fill(0.0));
    }

    /// Adds the `loads` of one island.
    pub fn add(&self, loads: LoadsReadback, frame: &Frame, values: &mut [f64]) -> Result<()> {
        // Colliders are objects in the order of their numbers.
        let mut loads = loads.read(frame)?.enumerate();
        for &(index, first) in &self.0 {
            let own = loads.find(|it| it.0 == index).into_iter().flat_map(|it| it.1);
            values[first..].iter_mut().zip(own).for_each(|(sum, term)| *sum += term);
        }
        Ok(())
    }
}

/// Appends passes that find the load on each of a `body`'s pins, after a step.
pub(super) fn of_pins(g: &mut Graph, body: Deformable) -> Option<Probe> {
    let loads = g.scope("pin loads", |g| body.pin_loads(g))?;
    let names =
        (0..body.pins().count()).flat_map(|pin| QUANTITIES.map(|it| format!("pin_{pin}_{it}")));
    Some(Probe::of_many(names.collect(), move |frame, values| {
        values.iter_mut().zip(loads.read(frame)?.flatten()).for_each(|(value, load)| *value = load);
        Ok(())
    }))
}
