//! The keys of every solid, rigid or deformable.

use glam::Vec3;
use indexmap::IndexMap;
use passflow_core::{Error, Result, keys};

use super::Entry;
use crate::world::WorldBuilder;

/// A probe may be outside its body's box by this share of that.
const PROBE_SLACK: f32 = 0.05;

keys! {
    pub(crate) struct SolidKeys {
        /// That of each body in kg, in place of its density.
        pub mass: f32 => Positive,
        /// A table of `NAME = [x, y, z]`: points in world space at the start, which [metrics.csv follows](program.md#loads-and-probes).
        probes: IndexMap<String, Vec3> = IndexMap::new(),
    }
}

impl SolidKeys {
    /// Sets the `density` of a body of this volume or area, if it has a mass. That has this `key`.
    pub fn spread_mass(
        &self,
        size: f64,
        density: &mut f32,
        key: &str,
        entry: &Entry,
    ) -> Result<()> {
        let Some(mass) = self.mass else { return Ok(()) };
        if entry.keeps(key, "mass") {
            return Err(Error::input(format!("give `mass` or `{key}`, not both")).about("mass"));
        }
        *density = (f64::from(mass) / size) as f32;
        Ok(())
    }

    /// Gives them to the `object`, whose bodies start in these `boxes`.
    pub fn add_probes(
        &self,
        object: &str,
        boxes: &[(Vec3, Vec3)],
        world: &mut WorldBuilder,
    ) -> Result<()> {
        for (name, &point) in &self.probes {
            world.probe(object, name, point)?;
            let holds = |&(low, high): &(Vec3, Vec3)| {
                point.distance(point.clamp(low, high)) <= PROBE_SLACK * low.distance(high)
            };
            if !boxes.iter().any(holds) {
                let help = format!(
                    "probes are in world space, where a body spans {} to {}",
                    boxes[0].0, boxes[0].1
                );
                return Err(Error::input(format!("`{name}` is not on the object"))
                    .help(help)
                    .about("probes"));
            }
        }
        Ok(())
    }
}
