//! The parts that crossings cut the surfaces into, which tell `make_pulls.comp` which way to pull.

use glam::{IVec4, UVec2};
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::Sweep;
use crate::ops::Sets;
use crate::ops::{copy, zeros};

/// For each node. They hold zeros unless the step may have started with crossings.
pub(super) struct Tangles {
    /// As in `select.comp`.
    pub loose: Buffer<u32>,
    /// As in `make_pulls.comp`.
    pub parts: Buffer<UVec2>,
    pub banks: Buffer<u32>,
    pub headings: Buffer<IVec4>,
}

impl Tangles {
    pub fn find(g: &mut Graph, Sweep { surfaces, lists, places, .. }: Sweep) -> Self {
        let (count, triangles) = (places.len(), surfaces.triangles);
        let (loose, parts) = (zeros(g, "loose", count), zeros(g, "parts", count));
        let (banks, headings) = (zeros(g, "banks", count), zeros(g, "headings", count));
        g.when("tangles", lists.is_tangled.is_nonzero(), |g| {
            let (cut_sides, crossed) =
                (zeros::<u32>(g, "cut sides", triangles.len()), zeros::<u32>(g, "crossed", count));
            let along_lines = Sets::apart(g, count);
            lists.for_each_candidate(g, "collision/cut", |pass| {
                pass.read("nodes", surfaces.nodes)
                    .read("triangles", triangles)
                    .read("places", places)
                    .accumulate("cut_sides", cut_sides)
                    .accumulate("crossed", crossed)
                    .update("parents", along_lines.parents)
            });
            let [roots, _] = along_lines.count(g);
            copy(g, roots, banks);
            lists.for_each_candidate(g, "collision/sum_shortening", |pass| {
                pass.read("nodes", surfaces.nodes)
                    .read("triangles", triangles)
                    .read("places", places)
                    .read("wings", surfaces.wings)
                    .read("banks", banks)
                    .accumulate("headings", headings)
            });

            let sets = Sets::apart(g, count);
            g.pass(&kernel("collision/join_sides"))
                .read("triangles", triangles)
                .read("cut_sides", cut_sides)
                .read("crossed", crossed)
                .update("parents", sets.parents)
                .accumulate("loose", loose)
                .over(triangles.len());
            let [roots, sizes] = sets.count(g);
            g.pass(&kernel("collision/label_parts"))
                .read("roots", roots)
                .read("sizes", sizes)
                .write("parts", parts)
                .over(count);
        });
        Self { loose, parts, banks, headings }
    }
}
