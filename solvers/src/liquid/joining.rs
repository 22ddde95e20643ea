//! Liquids among the parties of a coupling.

use std::rc::Rc;

use super::{AnyLiquid, Flip, Sph};
use crate::coupling::{ParticleSolver, Parties};

impl<'a> Parties<'a> {
    /// Adds a FLIP or APIC liquid.
    pub fn flip(self, name: &str, liquid: &'a Flip) -> Self {
        self.with_particles(name, AnyLiquid::Flip(liquid).into())
    }

    /// Adds an SPH liquid.
    pub fn sph(self, name: &str, liquid: &'a Sph) -> Self {
        self.with_particles(name, AnyLiquid::Sph(liquid).into())
    }
}

impl<'a> From<AnyLiquid<'a>> for ParticleSolver<'a> {
    fn from(liquid: AnyLiquid<'a>) -> Self {
        Self {
            particles: liquid.liquid().coupled(),
            step: Rc::new(move |g, exchange, _| match liquid {
                AnyLiquid::Flip(it) => it.step_through(g, exchange).all(),
                AnyLiquid::Sph(it) => Vec::from_iter(it.step_through(g, exchange).pressure),
            }),
            liquid: Some(liquid),
        }
    }
}
