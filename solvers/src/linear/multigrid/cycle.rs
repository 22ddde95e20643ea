//! A cycle over the levels. Each coarse level fetches its own right-hand side and delivers its own
//! correction, so that a smoother may do either in the dispatch that it smooths in.

use passflow_core::{Buffer, Store};
use passflow_graph::Graph;

use super::{Cycle, Multigrid, Transfer};
use crate::linear::patches::PATCH_ROWS;
use crate::linear::schwarz::MOST_ROWS_IN_ONE_PATCH;
use crate::linear::{InverseDiagonal, Schwarz, Smoother, SparseMatrix, Sweep};
use crate::ops::{Value, zeros};

/// The sizes of patch that may hold a whole matrix.
const WHOLE_PATCHES: [usize; 2] = [PATCH_ROWS, MOST_ROWS_IN_ONE_PATCH];

/// The level above a coarse one, in the middle of its visit.
#[derive(Clone, Copy)]
pub(in crate::linear) struct Finer<'a, V> {
    pub matrix: &'a SparseMatrix<V>,
    pub transfer: &'a Transfer<V>,
    pub rhs: Buffer<V>,
    pub x: Buffer<V>,
}

impl<V: Value> Finer<'_, V> {
    fn restrict(self, g: &mut Graph) -> Buffer<V> {
        let residual = self.matrix.residual(g, self.rhs, self.x);
        self.transfer.restrict(g, residual)
    }
}

pub(super) enum LevelSmoother<V> {
    Schwarz(Box<Schwarz<V>>),
    Other(Box<dyn Smoother<V>>),
}

impl<V: Value> LevelSmoother<V> {
    pub fn plain(&self) -> &dyn Smoother<V> {
        match self {
            Self::Schwarz(smoother) => &**smoother,
            Self::Other(smoother) => &**smoother,
        }
    }

    fn descend(&self, g: &mut Graph, finer: Finer<V>) -> [Buffer<V>; 2] {
        match self {
            Self::Schwarz(smoother) => smoother.descend(g, finer),
            Self::Other(smoother) => {
                let rhs = finer.restrict(g);
                [rhs, smoother.smooth(g, rhs, None, Sweep::Forward)]
            }
        }
    }

    fn ascend(&self, g: &mut Graph, rhs: Buffer<V>, x: Buffer<V>, finer: Finer<V>) {
        match self {
            Self::Schwarz(smoother) => smoother.ascend(g, rhs, x, finer),
            Self::Other(smoother) => {
                let x = smoother.smooth(g, rhs, Some(x), Sweep::Backward);
                finer.transfer.prolong(g, x, finer.x);
            }
        }
    }
}

/// The direct solver of the last level.
pub(super) enum Coarsest<V> {
    OnePatch(Schwarz<V>),
    /// Inverting it takes a dispatch for each row.
    Large(InverseDiagonal<V>),
}

impl<V: Value> Coarsest<V> {
    pub fn new(store: &mut Store, matrix: &SparseMatrix<V>) -> Self {
        match WHOLE_PATCHES.into_iter().find(|&rows| matrix.size() <= rows) {
            Some(rows) => Self::OnePatch(Schwarz::whole(store, matrix, rows)),
            None => Self::Large(InverseDiagonal::whole(store, matrix)),
        }
    }

    pub fn refresh(&self, g: &mut Graph) {
        match self {
            Self::OnePatch(patch) => patch.factorise(g),
            Self::Large(inverse) => inverse.refresh(g),
        }
    }

    fn correct(&self, g: &mut Graph, finer: Finer<V>) {
        match self {
            Self::OnePatch(patch) => patch.correct(g, finer),
            Self::Large(inverse) => {
                let rhs = finer.restrict(g);
                let correction = inverse.apply(g, rhs);
                finer.transfer.prolong(g, correction, finer.x);
            }
        }
    }
}

impl<V: Value> Multigrid<V> {
    /// Appends one cycle that improves `guess`, or zero if there is none, toward A x = `rhs`.
    ///
    /// Returns the buffer that holds the result: `guess` itself or a new transient.
    pub fn cycle(&self, g: &mut Graph, rhs: Buffer<V>, guess: Option<Buffer<V>>) -> Buffer<V> {
        // Smoothing is mirrored so that the cycle stays symmetric, which CG needs.
        let smoother = self.levels[0].smoother.plain();
        g.scope("cycle", |g| {
            g.scope("level 0", |g| {
                let x = g.scope("presmooth", |g| smoother.smooth(g, rhs, guess, Sweep::Forward));
                self.correct(g, 0, rhs, x);
                g.scope("postsmooth", |g| smoother.smooth(g, rhs, Some(x), Sweep::Backward))
            })
        })
    }

    /// Appends passes, never to be run, of the kernels that it would use with more rows or levels.
    pub(crate) fn rehearse(&self, store: &mut Store, g: &mut Graph) {
        let (Some(level), Some(geometry)) = (self.levels.last(), self.geometries.last()) else {
            return;
        };
        let [rhs, x] = ["rhs", "x"].map(|name| zeros(g, name, level.matrix.size()));
        let finer = Finer { matrix: &level.matrix, transfer: &level.transfer, rhs, x };
        let matrix = level.transfer.coarse();
        let smoother = self.settings.smoother_for(store, matrix, geometry, 1);
        smoother.plain().refresh(g);
        let [rhs, x] = smoother.descend(g, finer);
        smoother.ascend(g, rhs, x, finer);
        let patches =
            WHOLE_PATCHES.map(|rows| Coarsest::OnePatch(Schwarz::whole(store, matrix, rows)));
        for coarsest in
            patches.into_iter().chain([Coarsest::Large(InverseDiagonal::whole(store, matrix))])
        {
            coarsest.refresh(g);
            coarsest.correct(g, finer);
        }
    }

    /// Adds to `x`, on the level `above`, the correction of all coarser levels.
    fn correct(&self, g: &mut Graph, above: usize, rhs: Buffer<V>, x: Buffer<V>) {
        let (level, index) = (&self.levels[above], above + 1);
        let finer = Finer { matrix: &level.matrix, transfer: &level.transfer, rhs, x };
        let Some(smoother) = self.levels.get(index).map(|level| &level.smoother) else {
            return g.scope("coarsest", |g| self.coarsest.correct(g, finer));
        };
        g.scope(format!("level {index}"), |g| {
            let [rhs, mut x] = g.scope("presmooth", |g| smoother.descend(g, finer));
            self.correct(g, index, rhs, x);
            if self.settings.cycle == Cycle::W {
                x = g.scope("postsmooth", |g| {
                    smoother.plain().smooth(g, rhs, Some(x), Sweep::Backward)
                });
                x = g.scope("presmooth", |g| {
                    smoother.plain().smooth(g, rhs, Some(x), Sweep::Forward)
                });
                self.correct(g, index, rhs, x);
            }
            g.scope("postsmooth", |g| smoother.ascend(g, rhs, x, finer));
        });
    }
}
