//! Covers a thin, curved body with coarse tets, of which only the [`Content`](super::Content) then counts.

use glam::Vec3;

use super::{Fit, usual_resolution};
use crate::Result;
use crate::mesh::{Solid, TetMesh};

/// By default it has this many vertices along it, at least.
const LEAST_RESOLUTION: usize = 12;
/// So many cells keep the tets on the two sides of a gap apart.
const CELLS_IN_GAP: f32 = 2.5;
/// The share of the surface that may face a narrower gap, as in a crease.
const BRIDGED: f32 = 0.03;

impl TetMesh {
    /// Tets that hold all of a `solid`, if that is thin-walled.
    ///
    /// # Errors
    /// If the resolution is under 2 or too large.
    #[doc(hidden)]
    pub fn covering(solid: &Solid, resolution: Option<usize>) -> Result<Option<Self>> {
        let (area, volume) = (solid.surface.area(), solid.volume);
        if !solid.moments().is_thin_walled(area) {
            return Ok(None);
        }
        let usual = || {
            let (low, high) = solid.surface.bounds();
            let length = (high - low).max_element();
            // A shell bends over the geometric mean of its radius and its thickness.
            let bending_length = (length * (volume / area) as f32).sqrt();
            let cell = bending_length.min(gap(solid, low.distance(high)) / CELLS_IN_GAP);
            ((length / cell + 1.0) as usize).max(LEAST_RESOLUTION).min(usual_resolution(solid))
        };
        Self::from_lattice(solid, resolution.unwrap_or_else(usual), Fit::Outside).map(Some)
    }
}

/// How far the way out from the faces is free, in m, up to some `reach`.
fn gap(solid: &Solid, reach: f32) -> f32 {
    let of_face = |(own, &[a, b, c]): (usize, &[Vec3; 3])| {
        let (normal, middle) = ((b - a).cross(c - a), (a + b + c) / 3.0);
        let hits = solid.hierarchy.crossings(middle, middle + normal.normalize_or_zero() * reach);
        let ahead = hits.iter().filter(|it| it.face != own && !it.is_outward);
        (ahead.map(|it| it.share as f32).fold(1.0, f32::min) * reach, normal.length() / 2.0)
    };
    let mut gaps = Vec::from_iter(solid.hierarchy.faces.iter().enumerate().map(of_face));
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = BRIDGED * solid.surface.area() as f32;
    let is_past = |&(_, area): &(f32, f32)| {
        left -= area;
        left < 0.0
    };
    gaps.into_iter().find(is_past).map_or(reach, |it| it.0)
}
