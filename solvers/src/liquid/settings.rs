//! What a liquid is, whichever method steps it.

use glam::{Vec2, Vec3};
use passflow_core::{Error, Result, require, settings};

use super::{Emitter, Fill, Region, Sampling};
use crate::coupling::Outlines;
use crate::settings::MAX_SUBSTEPS;

/// The default spacing gives about this many particles, and a narrow emitter no more than the second number.
const USUAL_PARTICLES: f64 = 4e4;
pub(super) const MOST_USUAL_PARTICLES: f64 = 2e6;
/// It counts what an emitter pours in up to this time, in s.
const USUAL_POURING: f32 = 10.0;
pub(super) const USUAL_MAX_SUBSTEPS: usize = 1000;
/// Each particle is tested against every one of these.
const MAX_LISTED: usize = 1000;
/// A spacing must be at least this share of the coordinates, or rounding would swallow the motion.
const LEAST_SPACING: f32 = 1e-5;

settings! {
    /// A liquid: where it is, what it is, and what is measured of it.
    pub struct LiquidSettings {
        /// The box that holds it, from `min` to `max`. Its walls are closed.
        domain: Region = Region::default(),
        /// What is full at the start.
        fills as (): Vec<Fill> = Vec::new(),
        /// The bodies that it is coupled to, which the fills leave room for.
        solids as (): Outlines = Outlines::default(),
        /// The fills of other liquids, which [`among`](Self::among) sets.
        others_fills as (): Vec<Fill> = Vec::new(),
        /// How the particles of fills are laid out.
        sampling: Sampling = Sampling::Lattice => AnyVariant,
        /// What pours it in.
        emitters as (): Vec<Emitter> = Vec::new(),
        /// A list of boxes, each from `min` to `max`, which remove what enters them.
        drains: Vec<Region> = Vec::new(),
        /// The most particles that emitters may bring it to. By default that is all that they pour,
        /// or enough to fill the domain, and with the default spacing 2.2 million at most.
        capacity: usize,
        /// The distance between particles, in m. By default there are about 40,000 of them.
        particle_spacing: f32 => Positive,
        /// In kg/m³.
        density: f32 = 1000.0 => Positive,
        /// Dynamic viscosity, in Pa·s. With any, the liquid sticks to solids; with none, it slips.
        viscosity: f32 = 0.0 => NonNegative,
        /// The stress with which solids drag on it, over density times speed squared. The default
        /// is usual for water on a smooth bed.
        wall_drag: f32 = 0.003 => NonNegative,
        /// Drag on velocity, in 1/s.
        damping: f32 = 0.0 => NonNegative,
        /// Points at which the pressure is read.
        pressure_probes as (): Vec<Vec3> = Vec::new(),
        /// The x and z of upright lines, along which the depth of liquid is read.
        height_probes as (): Vec<Vec2> = Vec::new(),
        /// A fixed number of substeps in a frame, in place of as many as the speeds need. SPH takes
        /// more if it could not be stable with these.
        substeps: usize => 1..=MAX_SUBSTEPS,
        /// The most substeps that a frame may take: by default 1,000, and for SPH at least ten times
        /// what it needs.
        max_substeps: usize => 1..=MAX_SUBSTEPS,
    }
    => Self::check_places
}

impl LiquidSettings {
    fn check_places(&self) -> Result<()> {
        let domain = self.domain;
        domain.check("domain")?;
        let lists = [
            ("emitters", self.emitters.len()),
            ("drains", self.drains.len()),
            ("height_probes", self.height_probes.len()),
        ];
        for (name, count) in lists {
            require(count <= MAX_LISTED, name, "at most 1,000 in number", count)?;
        }
        self.fills.iter().enumerate().try_for_each(|(index, it)| it.check(index, domain))?;
        self.emitters.iter().enumerate().try_for_each(|(index, it)| it.check(index, domain))?;
        self.drains.iter().try_for_each(|drain| drain.check("drains"))?;
        let feet = self.height_probes.iter().map(|at| Vec3::new(at.x, domain.min.y, at.y));
        let probes = self.pressure_probes.iter().map(|&at| ("pressure_probes", at));
        for (name, at) in probes.chain(feet.map(|at| ("height_probes", at))) {
            domain.require_within(name, "a probe", Region::new(at, at))?;
        }
        Ok(())
    }

    /// The spacing that is set, or else the one that a solver would like, or else the default.
    pub(super) fn spacing(&self, liked: Option<f32>) -> Result<f32> {
        if self.fills.is_empty() && self.emitters.is_empty() {
            return Err(Error::input("there is no liquid").help("give it a `fill` or `emitters`"));
        }
        let spacing =
            self.particle_spacing.or(liked).unwrap_or_else(|| Self::joint_spacing(&[self]));
        let (least, most) =
            (LEAST_SPACING * self.domain.reach(), self.domain.sides().min_element());
        let rule = format!("from {least} to {most} m in this domain");
        require((least..=most * 1.001).contains(&spacing), "particle_spacing", &rule, spacing)?;
        Ok(spacing)
    }

    /// The most speed that any of it could get by falling to the bottom of the domain, in m/s.
    pub(super) fn falling_speed(&self, gravity: Vec3) -> f32 {
        let potentials = |it: Region| [-gravity * it.min, -gravity * it.max];
        let [low, high] = potentials(self.domain);
        let filled = self.fills.iter().map(|it| (it.bounds, it.velocity));
        let poured =
            self.emitters.iter().map(|it| (Region::new(it.position, it.position), it.velocity));
        let speeds = filled.chain(poured).map(|(region, velocity)| {
            let [one, other] = potentials(region);
            (velocity.length_squared() + 2.0 * (one.max(other) - low.min(high)).element_sum())
                .sqrt()
        });
        speeds.fold(0.0, f32::max)
    }

    /// In m²/s.
    pub(super) fn kinematic_viscosity(&self) -> f32 {
        self.viscosity / self.density
    }

    /// The same settings for a liquid that meets those of the `others` which have its domain. It gets their
    /// spacing, and where two fills overlap, the smaller takes the space.
    pub fn among<'a>(mut self, others: impl IntoIterator<Item = &'a Self>) -> Self {
        let met = Vec::from_iter(others.into_iter().filter(|it| it.domain == self.domain));
        if !met.is_empty() {
            let all = Vec::from_iter(met.iter().copied().chain([&self]));
            let given = self.particle_spacing.or(met.iter().find_map(|it| it.particle_spacing));
            self.particle_spacing = Some(given.unwrap_or_else(|| Self::joint_spacing(&all)));
            self.others_fills = met.iter().flat_map(|it| it.fills.clone()).collect();
        }
        self
    }

    /// What it fills and what it pours in up to this `time`, in m³, and its narrowest opening or side.
    pub(super) fn measures(&self, time: f32) -> (f64, f64, f32) {
        let widths = self.emitters.iter().map(Emitter::width);
        (
            self.fills.iter().map(|it| it.bounds.volume()).sum(),
            self.emitters.iter().map(|it| it.volume(time)).sum(),
            widths.fold(self.domain.sides().min_element(), f32::min),
        )
    }

    /// The default for liquids that share a domain. It is the same in whatever order they come.
    fn joint_spacing(all: &[&Self]) -> f32 {
        let measures = all.iter().map(|it| it.measures(USUAL_POURING));
        let mut volumes = Vec::from_iter(measures.clone().map(|it| it.0 + it.1));
        volumes.sort_by(f64::total_cmp);
        let by_count = |count: f64| (volumes.iter().sum::<f64>() / count).cbrt() as f32;
        let by_width = measures.map(|it| it.2).fold(f32::MAX, f32::min) / 4.0;
        let (domain, least) = (all[0].domain, by_count(MOST_USUAL_PARTICLES));
        let least = least.max(LEAST_SPACING * domain.reach());
        by_count(USUAL_PARTICLES).min(by_width).max(least).min(domain.sides().min_element())
    }
}
