//! A change of a body's material while it runs.

use glam::Vec2;
use passflow_core::{Buffer, Element};

/// How many times as stiff and as dense a body is as it was made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct MaterialScale {
    pub stiffness: f32,
    pub density: f32,
}

impl Default for MaterialScale {
    fn default() -> Self {
        Self { stiffness: 1.0, density: 1.0 }
    }
}

impl MaterialScale {
    /// How many times as fast it rings.
    pub fn frequency(self) -> f32 {
        (self.stiffness / self.density).sqrt()
    }
}

/// The floats of a buffer that follow a body's stiffness.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Moduli {
    pub floats: Buffer<f32>,
    /// For each float of an element, the factor on what it was made with, and what is then added.
    maps: Vec<Vec2>,
}

impl Moduli {
    /// Those at some `places` within each element, which grow by a `factor`.
    pub(crate) fn of<T: Element>(buffer: Buffer<T>, places: &[usize], factor: f32) -> Self {
        let map = |place| Vec2::X * if places.contains(&place) { factor } else { 1.0 };
        Self { floats: buffer.cast(), maps: (0..size_of::<T>() / 4).map(map).collect() }
    }

    pub(crate) fn adding(mut self, place: usize, term: f32) -> Self {
        self.maps[place].y = term;
        self
    }

    /// What the buffer must hold, from the floats that it was `made` with.
    pub fn scaled(&self, made: &[f32]) -> Vec<f32> {
        made.iter()
            .zip(self.maps.iter().cycle())
            .map(|(float, map)| float * map.x + map.y)
            .collect()
    }
}
