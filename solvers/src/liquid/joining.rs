//! Liquids among the parties of a coupling.

use std::rc::Rc;

use super::{Flip, Sph};
use crate::coupling::{ParticleSolver, Parties};

impl<'a> Parties<'a> {
    /// Adds a FLIP or APIC liquid.
    pub fn flip(self, name: &str, liquid: &'a Flip) -> Self {
        self.with_particles(
            name,
            ParticleSolver {
                particles: liquid.particles(),
                step: Rc::new(|g, exchange, _| liquid.step_through(g, exchange).all()),
            },
        )
    }

    /// Adds an SPH liquid.
    pub fn sph(self, name: &str, liquid: &'a Sph) -> Self {
        self.with_particles(
            name,
            ParticleSolver {
                particles: liquid.particles(),
                step: Rc::new(|g, exchange, _| {
                    Vec::from_iter(liquid.step_through(g, exchange).pressure)
                }),
            },
        )
    }
}
