//! Disjoint sets of nodes, for `sets.glsl`.

use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::zeros;

#[derive(Clone, Copy)]
pub(crate) struct Sets {
    pub parents: Buffer<u32>,
}

impl Sets {
    /// A set for each of `count` nodes.
    pub fn apart(g: &mut Graph, count: usize) -> Self {
        let parents = g.transient("parents", count);
        g.pass(&kernel("ops/part")).write("parents", parents).over(count);
        Self { parents }
    }

    /// The root of each node's set, and at each root the size of its set.
    pub fn count(self, g: &mut Graph) -> [Buffer<u32>; 2] {
        let count = self.parents.len();
        let (roots, sizes) = (g.transient("roots", count), zeros(g, "sizes", count));
        g.pass(&kernel("ops/count_parts"))
            .update("parents", self.parents)
            .write("roots", roots)
            .accumulate("sizes", sizes)
            .over(count);
        [roots, sizes]
    }
}
