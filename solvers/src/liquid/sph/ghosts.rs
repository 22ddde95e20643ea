//! Solid ghosts: a layer of Poisson disks just under each collider's surface.

use std::f32::consts::FRAC_1_PI;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use passflow_core::mesh::bounds;
use passflow_core::{Error, Result, element};

use super::SUPPORT;
use crate::coupling::thickness::THIN;
use crate::environment::Obstacle;
use crate::liquid::disks::{Disks, random_point};
use crate::liquid::{Liquid, Region};

/// These four are in spacings. The layer lies where the next one of liquid would.
pub(super) const DEPTH: f32 = 0.5;
/// A thin collider's ghosts are found this far outside it, where its two sides are apart.
const OUTSIDE: f32 = 0.4;
const RADIUS: f32 = 0.7;
const CANDIDATE_GAP: f32 = 0.45;
/// What a flat layer of liquid adds to its own density.
const LAYER_DENSITY: f32 = 0.7;
/// About two million ghosts.
const MAX_CANDIDATES: usize = 10_000_000;

/// As in `ghost.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Ghost {
    position: Vec3,
    volume: f32,
    normal: Vec3,
    collider: u32,
}
element!(Ghost { position, volume, normal, collider });

/// The ghosts of all the colliders, with volumes that even out their chance (Akinci et al. 2012).
pub(super) fn sample(liquid: &Liquid) -> Result<Vec<Ghost>> {
    let (spacing, mut ghosts) = (liquid.spacing, Vec::new());
    let colliders = liquid.environment.colliders.placed.iter().zip(&liquid.thicknesses);
    for (index, (collider, &thickness)) in (0..).zip(colliders).filter(|(_, it)| *it.1 != 0) {
        let (obstacle, is_thin) = (Obstacle::new(collider)?, thickness == THIN);
        let level = spacing * if is_thin { OUTSIDE } else { -DEPTH };
        let layer = Layer { obstacle: &obstacle, level, spacing };
        let to_ghost = |point: Vec3| {
            let normal = if is_thin { layer.height(point, spacing).0 } else { Vec3::ZERO };
            let position = point - (level + DEPTH * spacing) * normal;
            Ghost { position, volume: 0.0, normal, collider: index }
        };
        let own = Vec::from_iter(
            layer.points(liquid.domain(), collider.is_still)?.into_iter().map(to_ghost),
        );
        let mut disks = Disks::new(SUPPORT * spacing);
        own.iter().for_each(|it| disks.add(it.position));
        let matters = |it: &&Ghost| {
            !collider.is_still
                || liquid.domain().grown(spacing / 4.0).holds(obstacle.pose.apply(it.position))
        };
        ghosts.extend(own.iter().filter(matters).map(|ghost| {
            let near = disks.near(ghost.position).map(|at| &own[at]);
            let alike = near.filter(|it| it.normal.dot(ghost.normal) > -0.5);
            let crowding: f32 =
                alike.map(|it| weight(it.position.distance(ghost.position) / spacing)).sum();
            Ghost { volume: LAYER_DENSITY / crowding, ..*ghost }
        }));
    }
    Ok(ghosts)
}

/// As in `kernel.glsl`.
fn weight(distance: f32) -> f32 {
    FRAC_1_PI * ((2.0 - distance).max(0.0).powi(3) / 4.0 - (1.0 - distance).max(0.0).powi(3))
}

/// The points at one signed distance from an obstacle, in its own frame.
struct Layer<'a> {
    obstacle: &'a Obstacle,
    level: f32,
    spacing: f32,
}

impl Layer<'_> {
    fn points(&self, domain: Region, is_still: bool) -> Result<Vec<Vec3>> {
        let own = self.obstacle.local_bounds();
        // A plane that moves is sampled as far again as the domain is wide.
        let wanted = match (is_still, own) {
            (true, _) => Some(domain.grown((SUPPORT + 1.0) * self.spacing)),
            (false, None) => Some(domain.grown(domain.sides().length() / 2.0)),
            (false, Some(_)) => None,
        };
        let around = |it: Region| bounds(&it.corners().map(|at| self.obstacle.to_local(at)));
        let (min, max) = own.or(wanted.map(around)).unwrap_or_default();
        let whole = Region { min, max }.grown(self.level.max(0.0));

        let mut random = fastrand::Rng::with_seed(1);
        let mut candidates = self.candidates(whole, wanted, &mut random)?;
        random.shuffle(&mut candidates);
        let (radius, mut disks) = (RADIUS * self.spacing, Disks::new(RADIUS * self.spacing));
        candidates
            .retain(|&point| disks.has_room(point, radius).then(|| disks.add(point)).is_some());
        Ok(candidates)
    }

    /// Cuts the `whole` box into ever smaller cubes along the layer, as far as those are `wanted`.
    fn candidates(
        &self,
        whole: Region,
        wanted: Option<Region>,
        random: &mut fastrand::Rng,
    ) -> Result<Vec<Vec3>> {
        let finest = CANDIDATE_GAP * self.spacing;
        let side = finest * (whole.sides().max_element() / finest).log2().ceil().max(0.0).exp2();
        let (mut cubes, mut found) = (vec![(whole.min, side)], Vec::new());
        while let Some((corner, side)) = cubes.pop() {
            let (centre, radius) = (corner + side / 2.0, side * 0.75_f32.sqrt());
            let is_wanted =
                wanted.is_none_or(|it| it.grown(radius).holds(self.obstacle.pose.apply(centre)));
            if !is_wanted {
                continue;
            } else if side < 1.5 * finest {
                found.extend(self.project(corner + side * random_point(random), radius));
            } else if self.height(centre, radius).1.abs() < radius {
                let halves = Region::new(corner, centre).corners();
                cubes.extend(halves.map(|corner| (corner, side / 2.0)));
            }
            if found.len() > MAX_CANDIDATES {
                let message = "a collider has too much surface for SPH to cover with ghosts";
                let help = "make it or `domain` smaller, or raise `particle_spacing`";
                return Err(Error::input(message).help(help).about("particle_spacing"));
            }
        }
        Ok(found)
    }

    /// The foot of `point` on the layer, if that is within `reach` and not under a crease.
    fn project(&self, point: Vec3, reach: f32) -> Option<Vec3> {
        let (way, height) = self.height(point, reach);
        let foot = (height.abs() < reach).then_some(point - height * way)?;
        (self.height(foot, reach).1.abs() < 0.05 * self.spacing).then_some(foot)
    }

    /// The way up from the layer and the height over it, which may be cut off beyond `reach`.
    fn height(&self, point: Vec3, reach: f32) -> (Vec3, f32) {
        let (way, distance) = self.obstacle.local_distance(point, self.level.abs() + 1.1 * reach);
        (way, distance - self.level)
    }
}
