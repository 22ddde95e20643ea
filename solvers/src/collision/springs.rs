//! Contact within an implicit step: a multiplier and a spring for each pair that presses.

use glam::{UVec4, Vec2, Vec4};
use passflow_core::{Buffer, Param};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::Sweep;
use super::pressed::Pressed;
use crate::environment::Travel;
use crate::implicit::{Bonds, Vectors};
use crate::ops::{self, partial_sums, scan, zeros};

/// The `Spring` of `spring.glsl`, which only kernels look into.
type Spring = [Vec4; 2];

/// In edge lengths. The pairs' planes shift a little in each iteration, even at rest.
const LEAST_SCALE: f32 = 5e-4;

pub(super) struct Springs<'a> {
    sweep: Sweep<'a>,
    /// As in `firmness.glsl`.
    firmness: Buffer<f32>,
    travels: Param<Travel>,
    pressed: Pressed,
    /// By the index of their pairs.
    springs: Buffer<Spring>,
    /// As in `uses.glsl`.
    use_starts: Buffer<u32>,
    uses: Buffer<u32>,
    /// For each node, as `forces.comp` gives them.
    forces: Buffer<Vec4>,
    blocks: Buffer<f32>,
    /// What was last gathered, which stays zero for the colliders' nodes.
    changes: Buffer<Vec4>,
    /// As in `springs.comp`.
    on_colliders: Buffer<Vec4>,
}

impl<'a> Springs<'a> {
    pub fn new(
        g: &mut Graph,
        sweep: Sweep<'a>,
        firmness: Buffer<f32>,
        travels: Param<Travel>,
    ) -> Self {
        let (node_count, capacity) = (firmness.len(), sweep.lists.pairs.len());
        Self {
            sweep,
            firmness,
            travels,
            pressed: Pressed::new(g, sweep),
            springs: g.transient("springs", capacity),
            use_starts: g.transient("use starts", node_count + 1),
            uses: g.transient("uses", 4 * capacity),
            forces: g.transient("contact forces", node_count),
            blocks: g.transient("contact blocks", 9 * node_count),
            on_colliders: zeros(g, "on colliders", 1),
            changes: zeros(g, "changes", node_count),
        }
    }

    /// Binds the pairs, and what `make_spring.glsl` declares.
    fn bind_making<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        let Sweep { surfaces, lists, clock, paths, .. } = self.sweep;
        pass.read("pairs", lists.pairs)
            .read("nodes", surfaces.nodes)
            .read("clock", clock.state)
            .read("paths", paths)
            .read("firmness", self.firmness)
            .read("extremes", surfaces.greatest)
    }

    /// The nodes' values, from the bodies' `vectors`.
    fn gather(&self, g: &mut Graph, vectors: &Vectors) -> Buffer<Vec4> {
        let attachments = self.sweep.surfaces.attachments.iter();
        attachments.zip(vectors).for_each(|(it, &vector)| it.gather(g, vector, self.changes));
        self.changes
    }
}

impl Bonds for Springs<'_> {
    fn linearise(
        &self,
        g: &mut Graph,
        displacements: &Vectors,
        is_far: Option<Buffer<u32>>,
    ) -> Buffer<Vec4> {
        let Self { sweep, pressed, .. } = *self;
        g.scope("contact", |g| {
            sweep.trace(g, displacements);
            sweep.lists.cover_unless(g, sweep, is_far.map(|it| [it, pressed.count]));
            pressed.find_implicit(g, sweep);
            let use_starts = scan(g, pressed.crowds).before;
            ops::copy(g, use_starts, self.use_starts);
            let (filled, overlap) =
                (zeros::<u32>(g, "filled", self.forces.len()), zeros::<Vec4>(g, "overlap", 1));
            let unsorted = g.transient::<u32>("unsorted uses", self.uses.len());
            pressed.over(
                self.bind_making(g.pass(&kernel("collision/springs")))
                    .read("use_starts", use_starts)
                    .update("filled", filled)
                    .write("uses", unsorted)
                    .write("springs", self.springs)
                    .update("on_colliders", self.on_colliders.cast::<UVec4>())
                    .update("overlap", overlap.cast::<UVec4>()),
            );
            pressed.for_each(g, sweep, "collision/sort_uses", |pass| {
                pass.read("use_starts", use_starts)
                    .read("uses", unsorted)
                    .write("sorted", self.uses)
            });
            g.pass(&kernel("collision/forces").define("MAT3_BLOCKS", "1"))
                .read("pairs", sweep.lists.pairs)
                .read("springs", self.springs)
                .read("use_starts", use_starts)
                .read("uses", self.uses)
                .write("forces", self.forces)
                .write("blocks", self.blocks)
                .over(self.forces.len());
            overlap
        })
    }

    fn add_forces(&self, g: &mut Graph, index: usize, forces: Buffer<Vec4>) -> Option<Buffer<f32>> {
        let attachment = &self.sweep.surfaces.attachments[index];
        attachment.add_forces(g, self.forces, forces);
        Some(attachment.lump(g, self.blocks))
    }

    fn add_products(&self, g: &mut Graph, vectors: &Vectors, products: &Vectors) {
        g.scope("contact", |g| {
            let (changes, results) =
                (self.gather(g, vectors), g.transient::<Vec4>("resistances", self.springs.len()));
            self.pressed.for_each(g, self.sweep, "collision/resist", |pass| {
                pass.read("springs", self.springs)
                    .read("changes", changes)
                    .write("results", results)
            });
            for (attachment, &product) in self.sweep.surfaces.attachments.iter().zip(products) {
                (attachment.bind_force_shares(g.pass(&kernel("collision/sum_springs"))))
                    .read("pairs", self.sweep.lists.pairs)
                    .read("use_starts", self.use_starts)
                    .read("uses", self.uses)
                    .read("results", results)
                    .update("sums", product)
                    .over(product.len());
            }
        });
    }

    fn remainders(
        &self,
        g: &mut Graph,
        directions: &Vectors,
        search: Buffer<Vec2>,
    ) -> Buffer<Vec4> {
        let (changes, lists) = (self.gather(g, directions), self.sweep.lists);
        partial_sums(g, kernel("collision/trial"), lists.pairs.len(), |pass| {
            self.bind_making(pass)
                .read("pair_count", lists.pair_count)
                .read("changes", changes)
                .read("search", search)
        })
    }

    fn on_colliders(&self) -> Option<Buffer<Vec4>> {
        self.sweep.surfaces.colliders.as_ref().map(|_| self.on_colliders)
    }

    fn pressed(&self) -> Option<Buffer<u32>> {
        Some(self.pressed.count)
    }

    fn least_scale(&self) -> f32 {
        LEAST_SCALE * self.sweep.surfaces.extremes.spacing
    }

    fn before_step(&self, g: &mut Graph, directions: &Vectors, search: Buffer<Vec2>) {
        let (changes, Sweep { surfaces, lists, clock, .. }) =
            (self.gather(g, directions), self.sweep);
        self.pressed.over(
            g.pass(&kernel("collision/stiffen"))
                .read("nodes", surfaces.nodes)
                .read("clock", clock.state)
                .read("extremes", surfaces.greatest)
                .read("springs", self.springs)
                .read("changes", changes)
                .read("search", search)
                .param("travels", self.travels)
                .update("pairs", lists.pairs)
                .accumulate("firmness", self.firmness.cast::<u32>()),
        );
    }
}
