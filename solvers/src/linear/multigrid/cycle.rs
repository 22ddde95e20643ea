//! The order in which a multigrid cycle visits its levels, whatever they are made of.

use passflow_core::Buffer;
use passflow_graph::Graph;

use super::Cycle;
use crate::linear::Sweep;

/// Ever coarser versions of one system. Level 0 is the finest.
pub(crate) trait Levels<V> {
    /// The number of the coarsest level.
    fn depth(&self) -> usize;

    /// Improves `guess`, or zero if there is none, and returns the buffer with the result.
    fn smooth(
        &self,
        g: &mut Graph,
        level: usize,
        rhs: Buffer<V>,
        guess: Option<Buffer<V>>,
        sweep: Sweep,
    ) -> Buffer<V>;

    /// The residual of `x`, as the right-hand side of the next level.
    fn restrict(&self, g: &mut Graph, level: usize, rhs: Buffer<V>, x: Buffer<V>) -> Buffer<V>;

    /// Adds the next level's `correction` to `x`.
    fn prolong(&self, g: &mut Graph, level: usize, correction: Buffer<V>, x: Buffer<V>);

    fn solve_coarsest(&self, g: &mut Graph, rhs: Buffer<V>) -> Buffer<V>;
}

impl Cycle {
    /// Appends one cycle that improves `guess`, or zero if there is none, toward A x = `rhs`.
    pub(crate) fn run<V: Copy>(
        self,
        g: &mut Graph,
        levels: &impl Levels<V>,
        rhs: Buffer<V>,
        guess: Option<Buffer<V>>,
    ) -> Buffer<V> {
        g.scope("cycle", |g| self.visit(g, levels, 0, rhs, guess))
    }

    /// Smoothing is mirrored so that the cycle stays symmetric, which CG needs.
    fn visit<V: Copy>(
        self,
        g: &mut Graph,
        levels: &impl Levels<V>,
        level: usize,
        rhs: Buffer<V>,
        guess: Option<Buffer<V>>,
    ) -> Buffer<V> {
        if level == levels.depth() {
            return g.scope("coarsest", |g| levels.solve_coarsest(g, rhs));
        }
        g.scope(format!("level {level}"), |g| {
            let x = g.scope("presmooth", |g| levels.smooth(g, level, rhs, guess, Sweep::Forward));
            let coarse_rhs = levels.restrict(g, level, rhs, x);
            let mut correction = self.visit(g, levels, level + 1, coarse_rhs, None);
            if self == Self::W && level + 1 < levels.depth() {
                correction = self.visit(g, levels, level + 1, coarse_rhs, Some(correction));
            }
            levels.prolong(g, level, correction, x);
            g.scope("postsmooth", |g| levels.smooth(g, level, rhs, Some(x), Sweep::Backward))
        })
    }
}
