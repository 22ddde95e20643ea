//! A bounding-volume hierarchy that is refitted on the device.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3, Vec4};
use passflow_core::mesh::Hierarchy;
use passflow_core::{Buffer, Kernel, Lists, Store, element};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::{expect_len, scan};

/// The levels of the tree that one pass fits.
const LEVELS_PER_STAGE: u32 = 3;

/// The most nodes that one workgroup fits, at the top of the tree.
const TOP_NODES: usize = 1024;

const NO_ITEM: u32 = u32::MAX;

/// A box whose corners move in straight lines through a step. A kernel may write it as four `vec4`,
/// whose `w` is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SweptBox {
    /// The lowest corner at the start.
    pub start_low: Vec4,
    /// The highest corner at the start.
    pub start_high: Vec4,
    /// The lowest corner at the end.
    pub end_low: Vec4,
    /// The highest corner at the end.
    pub end_high: Vec4,
}
element!(SweptBox { start_low, start_high, end_low, end_high });

/// As in `bvh.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Link {
    after: u32,
    item: u32,
    stage: u32,
}
element!(Link { after, item, stage });

/// As in `bvh_walk.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Leaf {
    node: u32,
    item: u32,
    first_other: u32,
    end: u32,
}
element!(Leaf { node, item, first_other, end });

/// A tree over moving boxes, which finds those that meet.
///
/// Its shape is fixed. It is right wherever the items go, and fastest while those that started near
/// each other stay so, as the triangles of a mesh do.
#[derive(Clone, Debug)]
pub struct Bvh {
    links: Buffer<Link>,
    leaves: Buffer<Leaf>,
    /// The nodes by stage, and each stage's range in that.
    staged: Buffer<u32>,
    stages: Vec<Range<usize>>,
    /// Each item's place among the leaves.
    pub(crate) ranks: Vec<u32>,
}

/// A [`Bvh`] with its boxes, in a transient.
#[derive(Clone, Copy, Debug)]
pub struct FittedBvh {
    links: Buffer<Link>,
    leaves: Buffer<Leaf>,
    fitted: Buffer<SweptBox>,
}

impl Bvh {
    /// A tree for items that start near these `centres`.
    pub fn new(store: &mut Store, centres: &[Vec3]) -> Self {
        Self::of_groups(store, [(centres, true)])
    }

    /// A tree for each group of items, with whether the group meets itself.
    pub(crate) fn of_groups<'a>(
        store: &mut Store,
        groups: impl IntoIterator<Item = (&'a [Vec3], bool)>,
    ) -> Self {
        Self::of_forest(store, groups, false)
    }

    /// The same. If the groups `are_apart`, none meets another.
    pub(crate) fn of_forest<'a>(
        store: &mut Store,
        groups: impl IntoIterator<Item = (&'a [Vec3], bool)>,
        are_apart: bool,
    ) -> Self {
        let (mut links, mut leaves) = (Vec::new(), Vec::new());
        for (centres, meets_itself) in groups {
            let points: Vec<_> = (0..centres.len() as u32).map(|item| [item; 3]).collect();
            let nodes = Hierarchy::new(centres, &points).nodes;
            let (root, first_item) = (links.len() as u32, leaves.len() as u32);
            for (at, node) in (0..).zip(&nodes) {
                let (item, height) =
                    (node.face.saturating_add(first_item), (node.after - at).ilog2());
                links.push(Link {
                    after: root + node.after,
                    item,
                    stage: height / LEVELS_PER_STAGE,
                });
                let first_other = root + if meets_itself { at + 1 } else { nodes.len() as u32 };
                leaves.extend((item != NO_ITEM).then_some(Leaf {
                    node: root + at,
                    item,
                    first_other,
                    end: root + nodes.len() as u32,
                }));
            }
        }
        leaves.iter_mut().filter(|_| !are_apart).for_each(|it| it.end = links.len() as u32);
        let mut ranks = vec![0; leaves.len()];
        (0..).zip(&leaves).for_each(|(rank, leaf)| ranks[leaf.item as usize] = rank);
        let stage_count = links.iter().map(|link| link.stage as usize + 1).max().unwrap_or(0);
        let staged = Lists::group(stage_count, links.iter().map(|link| link.stage).zip(0_u32..));
        Self {
            links: store.upload("tree links", &links),
            leaves: store.upload("tree leaves", &leaves),
            staged: store.upload("tree stages", &staged.items),
            stages: staged
                .starts
                .windows(2)
                .map(|ends| ends[0] as usize..ends[1] as usize)
                .collect(),
            ranks,
        }
    }

    /// Appends the passes that fit the tree around a box for each item.
    pub fn refit(&self, g: &mut Graph, boxes: Buffer<SweptBox>) -> FittedBvh {
        expect_len(g, "refit", "boxes", boxes.len(), self.leaves.len());
        let fitted = super::zeros(g, "fitted boxes", self.links.len());
        for stage in &self.stages {
            let (is_top, refit) =
                (self.links.len() - stage.start <= TOP_NODES, kernel("ops/bvh_refit"));
            let pass = g
                .pass(&if is_top { refit.define("TOP", "1") } else { refit })
                .read("links", self.links)
                .read("staged", self.staged)
                .read("boxes", boxes)
                .update("fitted", fitted)
                .constant("first", stage.start as u32);
            if is_top {
                pass.over_groups(1);
                break;
            }
            pass.over(stage.len());
        }
        FittedBvh { links: self.links, leaves: self.leaves, fitted }
    }
}

impl FittedBvh {
    /// Writes to `pairs` each two items whose boxes meet at some moment, once and in a fixed order.
    ///
    /// Returns one element: how many there are, even if they do not fit. It suits
    /// [`over_count`](PassBuilder::over_count), which then reports the overflow.
    pub fn find_pairs(&self, g: &mut Graph, pairs: Buffer<UVec2>) -> Buffer<u32> {
        let counts = g.transient("pair counts", self.leaves.len());
        self.walk(g, &kernel("ops/bvh_count"), |pass| pass.write("counts", counts));
        let starts = scan(g, counts);
        self.walk(g, &kernel("ops/bvh_list"), |pass| {
            pass.read("counts", counts).read("starts", starts.before).write("pairs", pairs)
        });
        starts.total
    }

    /// Runs a `kernel` that includes `bvh_walk.glsl` for each leaf.
    pub(crate) fn walk(
        &self,
        g: &mut Graph,
        kernel: &Kernel,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        self.bind(bind(g.pass(kernel))).read("leaves", self.leaves).over(self.leaves.len());
    }

    pub(crate) fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("links", self.links).read("fitted", self.fitted)
    }
}
