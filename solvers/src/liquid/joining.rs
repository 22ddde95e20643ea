//! Liquids among the parties of a coupling.

use std::any::Any;
use std::rc::Rc;

use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;

use super::mixture::{AnyMixture, check_mixing};
use super::{Flip, Liquid, Sph};
use crate::coupling::{LiquidSolver, Mixture, ParticleSolver, Parties};
use crate::loads::Wrenches;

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

/// A liquid of either family.
#[derive(Clone, Copy)]
pub(super) enum AnyLiquid<'a> {
    Flip(&'a Flip),
    Sph(&'a Sph),
}

impl<'a> AnyLiquid<'a> {
    pub fn liquid(self) -> &'a Liquid {
        match self {
            Self::Flip(it) => it.liquid(),
            Self::Sph(it) => it.liquid(),
        }
    }

    pub fn carried(self) -> Vec<Buffer<u32>> {
        match self {
            Self::Flip(it) => it.carried(),
            Self::Sph(it) => it.carried(),
        }
    }

    pub fn flip(self) -> Option<&'a Flip> {
        if let Self::Flip(it) = self { Some(it) } else { None }
    }

    pub fn sph(self) -> Option<&'a Sph> {
        if let Self::Sph(it) = self { Some(it) } else { None }
    }
}

impl<'a> From<&'a dyn LiquidSolver> for AnyLiquid<'a> {
    fn from(solver: &'a dyn LiquidSolver) -> Self {
        let solver: &dyn Any = solver;
        (solver.downcast_ref().map(Self::Flip).or(solver.downcast_ref().map(Self::Sph)))
            .expect("only the two families are liquids")
    }
}

trait Family: Any {}
impl Family for Flip {}
impl Family for Sph {}

impl<T: Family> LiquidSolver for T {
    fn check_mixing(&self, other: &dyn LiquidSolver) -> Result<()> {
        check_mixing(AnyLiquid::from(self as &dyn LiquidSolver), other.into())
    }

    fn mix(&self, store: &mut Store, members: &[&dyn LiquidSolver]) -> Result<Box<dyn Mixture>> {
        let members = Vec::from_iter(members.iter().map(|&it| AnyLiquid::from(it)));
        Ok(Box::new(AnyMixture::new(store, &members)?))
    }

    fn load_colliders(&self, g: &mut Graph, loads: Wrenches) -> Option<Wrenches> {
        let own = AnyLiquid::from(self as &dyn LiquidSolver);
        let met = Some(own).filter(|it| it.liquid().meets_colliders())?;
        met.flip().into_iter().for_each(|it| it.load_colliders(g, loads));
        met.sph().map(Sph::collider_loads)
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
            continuum: None,
            liquid: Some(match liquid {
                AnyLiquid::Flip(it) => it,
                AnyLiquid::Sph(it) => it,
            }),
        }
    }
}
