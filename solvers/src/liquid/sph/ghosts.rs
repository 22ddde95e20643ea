//! Solid ghosts: a layer of Poisson disks just under each collider's surface.

use std::f32::consts::FRAC_1_PI;

use bytemuck::{Pod, Zeroable};
use glam::{BVec3, Vec3};
use passflow_core::mesh::bounds;
use passflow_core::{Error, Result, element};

use super::SUPPORT;
use crate::environment::Obstacle;
use crate::liquid::disks::{Disks, random_point};
use crate::liquid::particles::IGNORED;
use crate::liquid::{Liquid, Region};

/// These three are in spacings. The layer lies where the next one of liquid would.
const DEPTH: f32 = 0.5;
const RADIUS: f32 = 0.7;
const CANDIDATE_GAP: f32 = 0.45;
/// What a flat layer of liquid adds to its own density.
const LAYER_DENSITY: f32 = 0.7;
/// About two million ghosts.
const MAX_CANDIDATES: usize = 10_000_000;

/// As in `samples.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Ghost {
    position: Vec3,
    volume: f32,
    collider: u32,
    padding: [u32; 3],
}
element!(Ghost { position, volume, collider });

/// The ghosts of all the colliders, with volumes that even out their chance (Akinci et al. 2012).
pub(super) fn sample(liquid: &Liquid) -> Result<Vec<Ghost>> {
    let (spacing, mut ghosts) = (liquid.spacing, Vec::new());
    let colliders = liquid.environment.colliders.placed.iter().zip(liquid.dilations());
    for (index, (collider, dilation)) in colliders.enumerate().filter(|(_, it)| *it.1 != IGNORED) {
        let obstacle = Obstacle::new(collider)?;
        let layer = Layer { obstacle: &obstacle, level: dilation - DEPTH * spacing, spacing };
        let points = layer.points(liquid.domain(), collider.is_still)?;
        let mut disks = Disks::new(SUPPORT * spacing);
        points.iter().for_each(|&point| disks.add(point));
        let matters = |&&point: &&Vec3| {
            !collider.is_still
                || liquid.domain().grown(spacing / 4.0).holds(obstacle.pose.apply(point))
        };
        ghosts.extend(points.iter().filter(matters).map(|&position| {
            let crowding: f32 = disks.distances(position).map(|it| weight(it / spacing)).sum();
            Ghost {
                position,
                volume: LAYER_DENSITY / crowding,
                collider: index as u32,
                padding: [0; 3],
            }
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
        let is_above = |at: &Vec3| self.height(self.obstacle.to_local(*at), 0.0).1 > 0.0;
        if is_still
            && own.is_none()
            && corners(domain.grown(self.spacing / 4.0)).iter().all(is_above)
        {
            return Ok(Vec::new());
        }
        // A plane that moves is sampled as far again as the domain is wide.
        let wanted = match (is_still, own) {
            (true, _) => Some(domain.grown((SUPPORT + 1.0) * self.spacing)),
            (false, None) => Some(domain.grown(domain.sides().length() / 2.0)),
            (false, Some(_)) => None,
        };
        let around = |it: Region| bounds(&corners(it).map(|at| self.obstacle.to_local(at)));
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
                let halves = corners(Region::new(corner, centre));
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

fn corners(Region { min, max }: Region) -> [Vec3; 8] {
    std::array::from_fn(|at| Vec3::select(BVec3::new(at & 1 > 0, at & 2 > 0, at & 4 > 0), max, min))
}
