//! A sum for each of several groups of any size, by trees of a fixed shape.

use passflow_core::{Buffer, Element, Kernel, Lists, Store};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

/// The terms that one invocation sums.
const RUN: usize = 32;

pub(crate) struct Segments {
    /// The runs of the groups' own items, and then of each level's sums, until a group has one.
    levels: Vec<Runs>,
}

struct Runs {
    starts: Buffer<u32>,
    items: Buffer<u32>,
}

impl Segments {
    /// No group may be empty.
    pub fn new(store: &mut Store, groups: &Lists<u32>) -> Self {
        let (mut levels, mut groups) = (Vec::new(), groups.clone());
        loop {
            let runs: Lists<u32> = groups
                .iter()
                .flat_map(|it| it.chunks(RUN))
                .map(|run| run.iter().copied())
                .collect();
            levels.push(Runs {
                starts: store.upload("run starts", &runs.starts),
                items: store.upload("run items", &runs.items),
            });
            if runs.len() == groups.len() {
                return Self { levels };
            }
            let mut numbers = 0..;
            groups = groups
                .iter()
                .map(|it| numbers.by_ref().take(it.len().div_ceil(RUN)).collect::<Vec<_>>())
                .collect();
        }
    }

    /// Each group's sum, whose type GLSL calls `total`. `terms` includes `segments.glsl`, and `bind`
    /// binds the blocks that it adds.
    pub fn sum<T: Element>(
        &self,
        g: &mut Graph,
        total: &'static str,
        terms: Kernel,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) -> Buffer<T> {
        let first = self.levels[0].sum(g, &terms.define("Total", total), bind);
        let later = kernel("ops/sum_segments").define("Total", total);
        self.levels[1..].iter().fold(first, |partials, runs| {
            runs.sum(g, &later, |pass| pass.read("partials", partials))
        })
    }
}

impl Runs {
    fn sum<T: Element>(
        &self,
        g: &mut Graph,
        terms: &Kernel,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) -> Buffer<T> {
        let totals = g.transient(terms.name(), self.starts.len() - 1);
        bind(g.pass(terms))
            .read("run_starts", self.starts)
            .read("items", self.items)
            .write("totals", totals)
            .over(totals.len());
        totals
    }
}
