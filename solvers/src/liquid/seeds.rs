//! The particles that a liquid's fills start with.

use glam::Vec4;
use passflow_core::{Result, Store};

use super::LiquidSettings;
use super::colliders::obstacles;
use super::fill::seed;
use crate::environment::{Environment, Obstacle};

/// Particles on the host, from [`LiquidSettings::seeds`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Seeds {
    /// In m, with each one's volume in `w`, in m³.
    pub positions: Vec<Vec4>,
    /// In m/s.
    pub velocities: Vec<Vec4>,
    /// In m.
    pub spacing: f32,
}

/// What a solver takes for each particle, in its largest buffer and in all, and besides.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub particle_bytes: [f64; 2],
    pub other_bytes: f64,
}

impl Room {
    pub fn require(self, store: &Store, count: f64, key: &'static str, help: &str) -> Result<()> {
        let [largest, total] = self.particle_bytes.map(|bytes| bytes * count);
        (store.require_room(&format!("{count:.0} particles"), largest, total + self.other_bytes))
            .map_err(|error| error.help(help).about(key))
    }
}

impl LiquidSettings {
    /// The particles of its fills, outside its solids and the colliders, for a solver of your own. That takes so
    /// many `bytes` for each: in its largest buffer, and in all.
    ///
    /// # Errors
    /// If a setting is out of range, a fill holds no particle, or the device has no room for them.
    pub fn seeds(
        &self,
        store: &Store,
        bytes: [f64; 2],
        environment: &Environment,
    ) -> Result<Seeds> {
        self.check()?;
        let (obstacles, thicknesses) = obstacles(environment, self.domain, 0.0)?;
        let room = Room { particle_bytes: bytes, other_bytes: 0.0 };
        self.seeds_among(
            store,
            (self.spacing(None)?, room),
            (&obstacles, &thicknesses),
            environment,
        )
    }

    pub(super) fn seeds_among(
        &self,
        store: &Store,
        (spacing, room): (f32, Room),
        (obstacles, thicknesses): (&[Obstacle], &[u32]),
        environment: &Environment,
    ) -> Result<Seeds> {
        let in_boxes = self.fills.iter().map(|it| it.counts(spacing).as_dvec3().element_product());
        room.require(store, in_boxes.sum(), "particle_spacing", "raise `particle_spacing`")?;
        let is_in_solid = self.solids.covering(environment);
        let (positions, velocities) =
            seed([&self.fills, &self.others_fills], spacing, self.sampling, |point| {
                let mut met = obstacles.iter().zip(thicknesses).filter(|it| *it.1 != 0);
                met.any(|it| it.0.covers(point)) || is_in_solid(point)
            })?;
        Ok(Seeds { positions, velocities, spacing })
    }
}
