//! A liquid goes on at the spacing that it was stored with, whatever the default has become.

use std::collections::BTreeMap;

use passflow_core::Result;
use passflow_solvers::liquid::Liquid;
use passflow_vk::Gpu;

use super::Contents;
use crate::World;

/// The first release aimed at this many particles, and at no more than the second number in a full domain.
const FIRST_COUNTS: [f64; 2] = [4e4, 2e6];

impl World {
    pub(super) fn spacings(&self, of: impl Fn(&Liquid) -> f32) -> BTreeMap<String, f32> {
        let objects = self.assembly.objects.iter();
        objects
            .filter_map(|(name, it)| Some((name.clone(), of(it.as_solver()?.liquid()?))))
            .collect()
    }

    /// Makes the world again from its scene, if a liquid was `saved` with another spacing.
    pub(super) fn respaced(mut self, gpu: &mut Gpu, saved: &Contents) -> Result<Self> {
        let mut wanted = self.spacings(first_spacing);
        wanted.iter_mut().for_each(|(name, it)| *it = *saved.spacings.get(name).unwrap_or(it));
        if wanted == self.spacings(Liquid::spacing) {
            return Ok(self);
        }
        let (Some(remake), options) = (self.origin.remake.take(), self.assembly.options) else {
            return Ok(self);
        };
        drop(self);
        remake(gpu, options, &wanted)
    }
}

fn first_spacing(liquid: &Liquid) -> f32 {
    let Some((filled, poured, width)) = liquid.default_measures() else { return liquid.spacing() };
    let sides = liquid.domain().max - liquid.domain().min;
    let room = sides.as_dvec3().element_product();
    let by_count = ((filled + poured.min(room / 4.0)) / FIRST_COUNTS[0]).cbrt() as f32;
    by_count.min(width / 4.0).max((room / FIRST_COUNTS[1]).cbrt() as f32).min(sides.min_element())
}
