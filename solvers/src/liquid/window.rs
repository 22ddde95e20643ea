//! The part of a domain that a grid covers, so that work and memory follow the liquid.

use glam::{IVec3, Vec3};
use passflow_core::{Result, require_positive};
use serde::{Deserialize, Serialize};

use super::Region;

/// A last cell that has less than this share of itself in the domain is left out.
const LEAST_CUT: f32 = 0.02;
/// In cells: what a liquid keeps from a side that is no wall, as far as its level set is known.
const MARGIN: i32 = 3;
/// A new window is larger than the liquid by this share on each side, since changing it takes a compilation.
const SPARE: f32 = 0.1;
/// A domain is covered whole if it has under this many cells, or under twice those of a window.
const FEW_CELLS: f64 = 3e4;

/// A box of a domain's cells, from `low` to just before `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Window {
    pub(super) low: IVec3,
    pub(super) high: IVec3,
}

/// A domain, cut into cells.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub domain: Region,
    pub cell_size: f32,
    pub whole: Window,
}

impl Window {
    pub(super) fn whole(domain: Region, cell_size: f32) -> Result<Self> {
        domain.check("domain").and(require_positive("cell_size", cell_size))?;
        let cells = (domain.sides() / cell_size - LEAST_CUT).ceil().max(Vec3::ONE);
        Ok(Self { low: IVec3::ZERO, high: cells.as_ivec3() })
    }

    pub(super) fn holds(self, other: Self) -> bool {
        self.low.cmple(other.low).all() && self.high.cmpge(other.high).all()
    }

    fn cells(self) -> f64 {
        (self.high - self.low).as_dvec3().element_product()
    }
}

impl Lattice {
    /// The least window for liquid that stays in this `space`.
    pub fn around(self, space: Region) -> Window {
        let [low, high] = [space.min, space.max].map(|it| {
            ((it - self.domain.min) / self.cell_size).as_ivec3().clamp(IVec3::ZERO, self.whole.high)
        });
        Window {
            low: (low - MARGIN).max(IVec3::ZERO),
            high: (high + MARGIN + 1).min(self.whole.high),
        }
    }

    /// The window for liquid that will be in `soon` for a frame, and in `later` for some more. That is the
    /// `present` one, unless that is too small or far too large.
    pub fn choose(self, present: Option<Window>, soon: Region, later: Region) -> Window {
        let spare = SPARE * later.sides() + self.cell_size;
        let roomy = self.around(Region::new(later.min - spare, later.max + spare));
        let suits = |it: &Window| {
            it.holds(self.around(soon)) && it.cells() < FEW_CELLS.max(3.0 * roomy.cells())
        };
        let is_whole = self.whole.cells() < FEW_CELLS.max(2.0 * roomy.cells());
        present.filter(suits).unwrap_or(if is_whole { self.whole } else { roomy })
    }
}
