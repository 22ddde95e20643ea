//! The lists of what may touch, which are made anew whenever a node strays from its known path.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, UVec4, Vec3, Vec4};
use passflow_core::{Buffer, Download, Kernel, Result, Store, element};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::Sweep;
use super::capacity::Capacity;
use super::tangles::Tangles;
use crate::environment::{Side, Touch};
use crate::ops::{self, scan, zeros};

/// Crossed surfaces are drawn apart at this many of the largest body's sizes a second.
const PULL_SPEED: f32 = 1.0;

/// As in `pair.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pair {
    nodes: UVec4,
    weights: Vec4,
    normal: Vec3,
    gap: f32,
    anchor: Vec3,
    clearance: f32,
    key: UVec2,
    thickness: f32,
    friction: f32,
    force: Vec3,
    pressure: f32,
}
element!(Pair {
    nodes,
    weights,
    normal,
    gap,
    anchor,
    clearance,
    key,
    thickness,
    friction,
    force,
    pressure
});

/// As in `memory.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Memory {
    anchor: Vec3,
    clearance: f32,
    force: Vec3,
    pressure: f32,
    key: UVec2,
    padding: UVec2,
}
element!(Memory { anchor, clearance, force, pressure, key });

pub(super) struct PairLists {
    pub pairs: Buffer<Pair>,
    /// Triangles whose boxes meet.
    pub candidates: Buffer<UVec2>,
    pub pair_count: Buffer<u32>,
    candidate_count: Buffer<u32>,
    /// What the lists were made for.
    known_places: Buffer<Vec4>,
    known_paths: Buffer<Vec4>,
    /// Whether they must be made anew, wherever the nodes go.
    is_stale: Buffer<u32>,
    /// Whether the step may have started with crossings.
    pub is_tangled: Buffer<u32>,
}

impl PairLists {
    pub fn new(store: &mut Store, node_count: usize, capacity: Capacity) -> Self {
        Self {
            pairs: store.zeroed("contact pairs", capacity.pairs),
            candidates: store.zeroed("contact candidates", capacity.candidates),
            pair_count: store.zeroed("contact pair count", 1),
            candidate_count: store.zeroed("contact candidate count", 1),
            known_places: store.zeroed("known places", node_count),
            known_paths: store.zeroed("known paths", node_count),
            is_stale: store.upload("is stale", &[1]),
            is_tangled: store.upload("is tangled", &[1]),
        }
    }

    pub fn capacity(&self) -> Capacity {
        Capacity { candidates: self.candidates.len(), pairs: self.pairs.len() }
    }

    /// All that [`grow`](Self::grow) sets.
    pub fn buffers(&self) -> Vec<Buffer<u32>> {
        let Self { pairs, candidates, pair_count, is_stale, is_tangled, .. } = *self;
        vec![pairs.cast(), candidates.cast(), pair_count, is_stale, is_tangled]
    }

    /// Starts again from empty lists, with more room.
    pub fn grow(&mut self, store: &mut Store, capacity: Capacity) -> Result<()> {
        store.free(self.pairs)?;
        store.free(self.candidates)?;
        self.pairs = store.zeroed("contact pairs", capacity.pairs);
        self.candidates = store.zeroed("contact candidates", capacity.candidates);
        store.write(self.pair_count, &[0])?;
        store.write(self.is_tangled, &[1])?;
        store.write(self.is_stale, &[1])
    }

    /// Makes the next step find its pairs anew, and part any surfaces that have crossed.
    pub fn forget(&self, g: &mut Graph) {
        [self.is_stale, self.is_tangled].into_iter().for_each(|flag| ops::fill(g, flag, 1));
    }

    /// The pairs that pressed in the last step. `side` says whose a node is.
    pub fn touches(
        &self,
        gpu: &mut impl Download,
        first_of_colliders: usize,
        side: impl Fn(u32) -> Side,
    ) -> Result<Vec<Touch>> {
        let count = (gpu.download(self.pair_count)?[0] as usize).min(self.pairs.len());
        let (places, paths) = (gpu.download(self.known_places)?, gpu.download(self.known_paths)?);
        let touch = |Pair { nodes, weights, normal, force, .. }: Pair| {
            let ends = nodes.to_array().map(|it| places[it as usize] + paths[it as usize]);
            let of_bodies =
                nodes.to_array().map(|it| f32::from((it as usize) < first_of_colliders));
            let shares = weights.abs() * Vec4::from(of_bodies);
            let point =
                Mat4::from_cols_array_2d(&ends.map(Into::into)) * shares / shares.element_sum();
            Touch { sides: [nodes.x, nodes.w].map(&side), point: point.truncate(), normal, force }
        };
        let pairs = gpu.download_range(self.pairs, 0..count)?.into_iter();
        Ok(pairs.filter(|it| it.force != Vec3::ZERO).map(touch).collect())
    }

    /// Runs `of_pairs.comp`, whose other blocks `bind` binds.
    pub fn load_colliders(&self, g: &mut Graph, bind: impl FnOnce(PassBuilder) -> PassBuilder) {
        self.for_each_pair(g, &kernel("loads/of_pairs"), |pass| {
            bind(pass)
                .read("pairs", self.pairs)
                .read("places", self.known_places)
                .read("paths", self.known_paths)
        });
    }

    pub fn for_each_pair(
        &self,
        g: &mut Graph,
        kernel: &Kernel,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        bind(g.pass(kernel)).over_count(self.pair_count, self.pairs.len());
    }

    pub fn for_each_candidate(
        &self,
        g: &mut Graph,
        path: &'static str,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        (bind(g.pass(&kernel(path))).read("candidates", self.candidates))
            .over_count(self.candidate_count, self.candidates.len());
    }

    /// Makes sure that the lists hold all that can touch along the sweep.
    pub fn cover(&self, g: &mut Graph, sweep: Sweep) {
        self.cover_unless(g, sweep, None);
    }

    /// The same, unless both flags of `strays.comp` say that it may wait.
    pub fn cover_unless(&self, g: &mut Graph, sweep: Sweep, flags: Option<[Buffer<u32>; 2]>) {
        let kernel = kernel("collision/strays");
        let pass = match flags {
            Some([is_far, pressed]) => g
                .pass(&kernel.define("MAY_WAIT", "1"))
                .read("is_far", is_far)
                .read("pressed_count", pressed),
            None => g.pass(&kernel),
        };
        pass.read("nodes", sweep.surfaces.nodes)
            .read("places", sweep.places)
            .read("paths", sweep.paths)
            .read("known_places", self.known_places)
            .read("known_paths", self.known_paths)
            .update("is_stale", self.is_stale)
            .over(sweep.places.len());
        g.when("detect", self.is_stale.is_nonzero(), |g| self.detect(g, sweep));
        ops::zero(g, self.is_stale);
    }

    /// Looks for crossings at the `places` where a step has ended.
    pub fn find_tangles(&self, g: &mut Graph, sweep: Sweep, places: Buffer<Vec4>) {
        ops::copy(g, self.is_tangled, self.is_stale);
        ops::zero(g, self.is_tangled);
        self.for_each_candidate(g, "collision/find_tangles", |pass| {
            pass.read("nodes", sweep.surfaces.nodes)
                .read("triangles", sweep.surfaces.triangles)
                .read("places", places)
                .accumulate("is_tangled", self.is_tangled)
                .accumulate("is_stale", self.is_stale)
        });
    }

    fn detect(&self, g: &mut Graph, sweep: Sweep) {
        let Sweep { surfaces, places, paths, .. } = sweep;
        ops::copy(g, places, self.known_places);
        ops::copy(g, paths, self.known_paths);
        let count = surfaces.refit(g, places, paths).find_pairs(g, self.candidates);
        ops::copy(g, count, self.candidate_count);
        if !surfaces.filter.is_empty() {
            (surfaces.filter.bind(g.pass(&surfaces.filter.fit(kernel("collision/filter")))))
                .read("nodes", surfaces.nodes)
                .read("triangles", surfaces.triangles)
                .param("materials", surfaces.material_table)
                .update("candidates", self.candidates)
                .over_count(self.candidate_count, self.candidates.len());
        }
        let tangles = Tangles::find(g, sweep);
        let buried =
            surfaces.colliders.as_ref().map_or(tangles.loose, |it| it.find_buried(g, sweep));
        let chosen = g.transient::<u32>("chosen", self.candidates.len());
        let counts = zeros(g, "chosen counts", self.candidates.len());
        self.for_each_candidate(g, "collision/select", |pass| {
            pass.read("nodes", surfaces.nodes)
                .read("triangles", surfaces.triangles)
                .read("places", places)
                .read("paths", paths)
                .read("is_tangled", self.is_tangled)
                .read("loose", tangles.loose)
                .read("buried", buried)
                .write("chosen", chosen)
                .write("counts", counts)
        });

        let (starts, listed) = (scan(g, counts), g.transient("listed", self.pairs.len()));
        self.for_each_candidate(g, "collision/list_pairs", |pass| {
            pass.read("chosen", chosen).read("starts", starts.before).write("listed", listed)
        });
        self.make_pairs(g, sweep, listed, starts.total, &tangles);
    }

    /// Replaces the pairs by the first `count` of those `listed`.
    fn make_pairs(
        &self,
        g: &mut Graph,
        sweep: Sweep,
        listed: Buffer<UVec2>,
        count: Buffer<u32>,
        tangles: &Tangles,
    ) {
        let Sweep { surfaces, places, clock, .. } = sweep;
        let memories = g.transient::<Memory>("memories", self.pairs.len());
        self.for_each_pair(g, &kernel("collision/remember"), |pass| {
            pass.read("pairs", self.pairs).write("memories", memories)
        });
        let make = |pass: PassBuilder| {
            pass.read("nodes", surfaces.nodes)
                .read("triangles", surfaces.triangles)
                .read("places", places)
                .read("listed", listed)
                .write("pairs", self.pairs)
                .over_count(count, listed.len());
        };
        make(
            g.pass(&kernel("collision/make_pairs"))
                .param("materials", surfaces.material_table)
                .read("memories", memories)
                .read("memory_count", self.pair_count),
        );
        g.when("pulls", self.is_tangled.is_nonzero(), |g| {
            make(
                g.pass(&kernel("collision/make_pulls"))
                    .read("wings", surfaces.wings)
                    .read("clock", clock.state)
                    .read("parts", tangles.parts)
                    .read("banks", tangles.banks)
                    .read("headings", tangles.headings)
                    .constant("pull_speed", PULL_SPEED * surfaces.extremes.size),
            );
        });
        ops::copy(g, count, self.pair_count);
    }
}
