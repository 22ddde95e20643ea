//! A solve that goes on in rounds, for the islands that ask for more.

use passflow_core::Buffer;
use passflow_graph::{Graph, PassBuilder};

use crate::ops::{axpy, fill, zeros};

/// As in `rounds.glsl`.
#[derive(Clone, Copy)]
pub(super) struct Rounds {
    roots: Buffer<u32>,
    rounds: Buffer<u32>,
    done: Buffer<f32>,
}

impl Rounds {
    pub fn new(g: &mut Graph, roots: Buffer<u32>) -> Self {
        Self { roots, rounds: zeros(g, "rounds", roots.len()), done: zeros(g, "rounds done", 1) }
    }

    pub fn read(self, pass: PassBuilder) -> PassBuilder {
        pass.read("roots", self.roots).read("rounds", self.rounds).read("done", self.done)
    }

    /// For a kernel that asks for another round, and says in `any_unsolved` that it has.
    pub fn ask(self, pass: PassBuilder, any_unsolved: Buffer<u32>) -> PassBuilder {
        pass.read("roots", self.roots)
            .update("rounds", self.rounds)
            .read("done", self.done)
            .accumulate("any_unsolved", any_unsolved)
    }

    /// Repeats a `round`, which says in its buffer whether any island is unsolved, up to `most` times.
    pub fn repeat(
        self,
        g: &mut Graph,
        name: &str,
        most: usize,
        round: impl FnOnce(&mut Graph, Buffer<u32>),
    ) {
        let one = g.transient("one", 1);
        fill(g, one, 1.0);
        g.repeat_until(name, most, |g| {
            let any_unsolved = zeros(g, "any unsolved", 1);
            round(g, any_unsolved);
            axpy(g, 1.0, one, self.done);
            any_unsolved.is_zero()
        });
    }
}
