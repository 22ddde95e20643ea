//! The world's energy, and the guard against a gain of it from nowhere.

use passflow_core::{Error, ErrorKind, Result};
use passflow_vk::Gpu;
use serde::{Deserialize, Serialize};

use super::World;
use super::island::Island;
use super::parties::solvers;

/// A frame is run again in smaller steps if it takes the energy this share of its scale past its ceiling.
const NOTABLE: f64 = 0.01;
/// A world has blown up if its energy is a whole scale past its ceiling, and something is faster than this, in m/s.
const LEAST_BLAST: f32 = 10.0;
/// Overlaps at the start, and work from outside, may go on raising the energy for so many frames.
const AFTERMATH: usize = 10;
/// After a gain or a solve that did not converge, so many frames are backed up.
const WATCHED_FRAMES: usize = 60;

/// What the guard remembers, in J.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub(crate) struct Budget {
    /// The energy when work from outside last ended.
    ceiling: f64,
    /// The most that the sizes of all the energies have added up to under that ceiling.
    scale: f64,
    /// The frame before which all are backed up.
    watched_until: usize,
    /// The last in which work from outside, or an overlap at the start, raised the ceiling.
    driven_at: Option<usize>,
}

impl Budget {
    pub fn starting_at(ceiling: f64) -> Self {
        Self { ceiling, ..Self::default() }
    }

    /// For a world that starts again after this `frame`.
    pub fn starting_after(frame: usize, ceiling: f64) -> Self {
        Self { driven_at: Some(frame), ..Self::starting_at(ceiling) }
    }
}

impl World {
    /// The sum of the objects' `energy` after the last frame, in J.
    pub fn energy(&self) -> f64 {
        self.values_of("energy").map(|it| it.1).fold(0.0, |sum, it| sum + it)
    }

    /// Whether the next frame must be one that can be run again.
    pub(super) fn is_watched(&self) -> bool {
        let is_coupled = |Island { coupling, members, .. }: &Island| {
            coupling.has_exchanges() || members.len() > 1 && !coupling.is_idle()
        };
        self.frame < self.budget.watched_until || self.islands.iter().any(is_coupled)
    }

    /// Whether the frame that started with these metrics has failed: if it has lost its state, or gained energy.
    /// Under the ceiling a gain may be of energy that is not measured, so there it counts only if a solve has failed too.
    pub(super) fn has_failed(&self, gpu: &mut Gpu, before: &[f64]) -> Result<bool> {
        if !self.metrics.values.iter().all(|it| it.is_finite()) {
            return Ok(true);
        }
        let (excess, notable) = (self.energy() - self.budget.ceiling, NOTABLE * self.scale());
        let gain = self.gains(before).map(|it| it.1).sum::<f64>();
        let has_gained =
            gain > notable && (excess > notable || self.has_capped_steps()) || self.has_blown_up();
        Ok(has_gained && !self.is_excused() && !self.is_driven(gpu, before)?)
    }

    fn has_capped_steps(&self) -> bool {
        self.values_of("capped_steps").any(|it| it.1 > 0.0)
    }

    fn is_excused(&self) -> bool {
        self.frame == 0 || self.budget.driven_at.is_some_and(|it| self.frame < it + AFTERMATH)
    }

    /// Takes in what a host has done to the energy since the metrics were those `before`. Returns whether that matters.
    pub(super) fn count_outside_work(&mut self, before: &[f64]) -> bool {
        let work = self.gains(before).map(|it| it.1).sum::<f64>();
        self.budget.ceiling += work.max(0.0);
        work > NOTABLE * self.scale() / 2.0
    }

    /// Ends a frame that started with these metrics, and `was_backed_up`.
    pub(super) fn balance(
        &mut self,
        gpu: &mut Gpu,
        before: &[f64],
        was_backed_up: bool,
    ) -> Result<()> {
        let has_failed = self.has_failed(gpu, before)?;
        if has_failed && was_backed_up && self.has_blown_up() {
            return Err(self.blow_up(before));
        }
        if has_failed || self.has_capped_steps() {
            self.budget.watched_until = self.frame + WATCHED_FRAMES;
        }
        let energy = self.energy();
        let is_over = energy > self.budget.ceiling;
        // Asking can take a wait for the device, and rounding alone takes a world at rest over.
        let excess = match self.frame {
            0 => self.gains(before).map(|it| it.1).sum(),
            _ => energy - self.budget.ceiling,
        };
        let is_well_over = excess > NOTABLE * self.scale() / 2.0;
        if is_well_over && (self.frame == 0 || self.is_driven(gpu, before)?) {
            self.budget.driven_at = Some(self.frame);
        }
        // With no backup, nothing tells a gain from what a host has done.
        if self.frame == 0 || is_over && (self.is_excused() || has_failed && !was_backed_up) {
            self.budget.ceiling = energy;
        }
        if energy <= self.budget.ceiling {
            let size =
                self.values_of("energy").map(|it| it.1).sum::<f64>() - self.potential(|it| it);
            self.budget.scale = self.scale().max(size + self.potential(f64::abs));
        }
        Ok(())
    }

    fn has_blown_up(&self) -> bool {
        let velocities = self
            .sweeps
            .iter()
            .filter_map(|it| it.now)
            .map(|it| it.particles.map_or(it.velocities, |it| it[1]));
        let is_fast =
            { velocities }.any(|it| it.min.abs().max(it.max.abs()).max_element() > LEAST_BLAST);
        is_fast && self.energy() - self.budget.ceiling > self.scale()
    }

    fn blow_up(&self, before: &[f64]) -> Error {
        let most = self.gains(before).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0);
        let island =
            self.islands().into_iter().find(|it| most.is_some_and(|name| it.contains(&name)));
        let names =
            Vec::from_iter(island.into_iter().flatten().map(|it| format!("`{it}`"))).join(", ");
        let (from, to) = (self.budget.ceiling, self.energy());
        let message = format!(
            "energy comes from nowhere in {names}, even in smaller steps: the world's has gone from {from:.4} to {to:.4} J"
        );
        Error::new(ErrorKind::Simulation, message)
            .help("check their units and masses, or give them more `substeps`")
    }

    /// Whether anything outside may have worked on the world in the frame that started with these metrics.
    fn is_driven(&self, gpu: &mut Gpu, before: &[f64]) -> Result<bool> {
        let has_changed = |quantity| {
            self.columns_of(quantity).any(|(_, at)| self.metrics.values[at] != before[at])
        };
        if self.steering.is_holding()
            || self.assembly.environment.moves_colliders(gpu)
            || self.rigid_bodies().is_some_and(|it| it.has_running_motors(gpu))
            || ["emitted", "drained"].into_iter().any(has_changed)
            || solvers(&self.assembly.objects).any(|it| it.1.is_driven(gpu))
        {
            return Ok(true);
        }
        // Untangling pulls cloth through itself.
        let mut tangles = self.islands.iter().map(|it| it.coupling.is_tangled(gpu));
        let is_tangled = tangles.try_fold(false, |any, it| it.map(|it| any || it))?;
        let loads = self.rigid_bodies().map(|it| gpu.read(it.applied_loads())).transpose()?;
        Ok(is_tangled || loads.iter().flatten().any(|it| *it != [glam::Vec4::ZERO; 2]))
    }

    fn scale(&self) -> f64 {
        self.budget.scale.max(self.potential(f64::abs))
    }

    fn potential(&self, of: fn(f64) -> f64) -> f64 {
        self.values_of("potential_energy").map(|it| of(it.1)).sum()
    }

    /// Of each object's energy, since the metrics were those `before`.
    fn gains(&self, before: &[f64]) -> impl Iterator<Item = (&str, f64)> {
        self.columns_of("energy")
            .map(move |(name, at)| (name, self.metrics.values[at] - before[at]))
    }

    fn values_of(&self, quantity: &'static str) -> impl Iterator<Item = (&str, f64)> {
        self.columns_of(quantity).map(|(name, at)| (name, self.metrics.values[at]))
    }

    /// The name of each object that has this `quantity`, and the number of its column.
    fn columns_of(&self, quantity: &'static str) -> impl Iterator<Item = (&str, usize)> {
        let names = self.metrics.names.iter().enumerate();
        names.filter_map(move |(at, it)| Some((it.strip_suffix(quantity)?.strip_suffix('.')?, at)))
    }
}
