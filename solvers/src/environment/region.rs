//! Boxes along the axes.

use std::fmt;

use glam::Vec3;
use passflow_core::{Error, Result, require};
use serde::{Deserialize, Serialize};

/// How far something may stick out of a region, as a share of the region's size and place.
const ROUNDING: f32 = 1e-5;

/// A box along the axes, in m.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ min = [x, y, z], max = [x, y, z] }")]
pub struct Region {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
}

impl Region {
    /// The box between two corners.
    pub fn new(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    pub(crate) fn sides(self) -> Vec3 {
        self.max - self.min
    }

    #[doc(hidden)]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    pub(crate) fn corners(self) -> [Vec3; 8] {
        let is_high = |at: usize| glam::BVec3::new(at & 1 > 0, at & 2 > 0, at & 4 > 0);
        std::array::from_fn(|at| Vec3::select(is_high(at), self.max, self.min))
    }

    pub(crate) fn volume(self) -> f64 {
        self.sides().as_dvec3().element_product()
    }

    pub(crate) fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(crate) fn holds(self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// The largest magnitude of any coordinate in it.
    pub(crate) fn reach(self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.min.max(other.min).cmplt(self.max.min(other.max)).all()
    }

    pub(crate) fn check(self, name: &'static str) -> Result<()> {
        let is_box = self.sides().is_finite() && self.sides().min_element() > 0.0;
        require(is_box, name, "finite, with `max` above `min` on each axis", format_args!("{self}"))
    }

    /// Refuses `what`, of the setting `name`, if the box around it sticks out of this domain.
    pub(crate) fn require_within(self, name: &'static str, what: &str, inner: Self) -> Result<()> {
        let widened = self.grown(ROUNDING * self.reach());
        if widened.holds(inner.min) && widened.holds(inner.max) {
            return Ok(());
        }
        let message = format!("{what} is {inner}, which is not within the domain, {self}");
        Err(Error::input(message).help("move it, or enlarge `domain`").about(name))
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.min == self.max {
            true => write!(f, "at {}", self.min),
            false => write!(f, "from {} to {}", self.min, self.max),
        }
    }
}
