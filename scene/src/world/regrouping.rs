//! Joins a world's objects into islands, and parts them.

use passflow_core::Result;
use passflow_graph::Graph;
use passflow_vk::{Gpu, Part};
use petgraph::unionfind::UnionFind;

use super::broad_phase::{Sweep, are_closing, overlap, surroundings};
use super::metrics::{Metrics, Readings};
use super::{Island, World};

impl World {
    /// The sets of objects that should have stepped together, unless each was one island.
    pub(super) fn meetings(&self) -> Option<UnionFind<usize>> {
        let swept = |index: usize| self.sweeps[index].swept(self.time_of(1) as f32);
        let mut met = Vec::new();
        for (at, island) in self.islands.iter().enumerate() {
            for (a, own) in island.members.iter().filter_map(|&a| Some((a, swept(a)?))) {
                let others = self.islands[..at].iter().flat_map(|it| &it.members);
                met.extend(
                    others
                        .filter(|&&b| {
                            swept(b)
                                .is_some_and(|it| overlap(own, it) && !self.assembly.ignores(a, b))
                        })
                        .map(|&b| (a, b)),
                );
            }
        }
        if met.is_empty() {
            return None;
        }
        let mut sets = self.island_sets();
        met.iter().for_each(|&(a, b)| _ = sets.union(a, b));
        let mut joined = Vec::from_iter(met.into_iter().flat_map(<[usize; 2]>::from));
        // What they are about to meet joins them now, which saves a compilation.
        while let Some(a) = joined.pop() {
            joined.extend(
                (0..self.sweeps.len()).filter(|&b| self.are_closing(a, b) && sets.union(a, b)),
            );
        }
        Some(sets)
    }

    /// Whether a lone body has come to need the passes of contact.
    pub(super) fn lacks_contact(&self) -> bool {
        self.islands.iter().any(|it| it.lacks_contact(&self.assembly))
    }

    /// Notes the bodies that the next frame may take to a sharp collider.
    pub(super) fn note_edges(&mut self) {
        let (assembly, [from, to]) =
            (&self.assembly, [0, 1].map(|it| self.time_of(self.frame + it) as f32));
        let colliders = assembly
            .objects
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, it.1.as_collider()?)));
        let newly_near = |(index, sweep): (usize, &Sweep)| {
            let name = &assembly.objects[index].0;
            let extent = sweep
                .now
                .filter(|it| it.sharp_radius > 0.0 && !assembly.needing_contact.contains(name))?;
            let space = surroundings(&extent, self.time_of(1) as f32, self.gravity);
            let mut met = colliders.clone().filter(|it| !assembly.ignores(index, it.0));
            met.any(|it| it.1.has_edge_within(extent.sharp_radius, space, from, to))
                .then(|| name.clone())
        };
        let names = Vec::from_iter(self.sweeps.iter().enumerate().filter_map(newly_near));
        self.assembly.needing_contact.extend(names);
    }

    /// Parts the objects that have gone apart. A lone body that nothing presses gives up the passes of contact.
    pub(super) fn part_islands(&mut self, gpu: &mut Gpu) -> Result<()> {
        let mut released = Vec::new();
        for island in self.islands.iter().filter(|it| it.members.len() == 1) {
            if self.assembly.need_contact(&island.members) && !island.coupling.is_pressed(gpu)? {
                self.assembly.needing_contact.remove(&island.name);
                released.push(island.members[0]);
            }
        }
        self.note_edges();
        released.retain(|&it| !self.assembly.need_contact(&[it]));
        let is_rigid = |&index: &usize| self.assembly.objects[index].1.as_rigid().is_some();
        let is_whole = |it: &Island| it.members.len() == 1 || it.members.iter().all(is_rigid);
        if released.is_empty() && self.islands.iter().all(is_whole) {
            return Ok(());
        }
        let mut sets = self.assembly.bonds();
        self.islands.iter().for_each(|it| self.join_closing(&mut sets, &it.members));
        self.regroup(gpu, self.assembly.groups(sets), |it| !released.contains(&it.members[0]))
    }

    /// Measures the objects, gives those that are closing an island together, and lists the metrics.
    /// The islands that are not `kept` are made again.
    pub(super) fn form_islands(
        &mut self,
        gpu: &mut Gpu,
        is_kept: impl Fn(&Island) -> bool,
    ) -> Result<()> {
        let all = Vec::from_iter(0..self.assembly.objects.len());
        let mut graph = Graph::new();
        let readings = Readings::of(&mut graph, &Vec::from_iter(&self.assembly.objects));
        let mut program = gpu.compile(&graph)?;
        let frame = gpu.run(&mut program)?;
        self.sweeps = vec![Sweep::default(); all.len()];
        self.mixtures = self.assembly.groups(self.assembly.mixtures());
        readings.read(&frame, &all, &mut Metrics::default(), &mut self.sweeps)?;

        let mut sets = self.island_sets();
        self.join_closing(&mut sets, &all);
        self.note_edges();
        self.regroup(gpu, self.assembly.groups(sets), is_kept)?;

        let of_island =
            |it: &Island| Vec::from_iter(it.members.iter().copied().zip(it.readings.columns()));
        let mut columns = Vec::from_iter(self.islands.iter().flat_map(of_island));
        columns.sort();
        self.metrics = Metrics::new(
            columns.into_iter().flat_map(|(_, names)| names).collect(),
            &self.assembly.objects,
        );
        readings.read(&frame, &all, &mut self.metrics, &mut self.sweeps)?;
        if self.assembly.options.check { self.measure(gpu) } else { Ok(()) }
    }

    /// Gives each of the `groups` an island: the one that it has if that `is_kept`, or else a new one.
    pub(crate) fn regroup(
        &mut self,
        gpu: &mut Gpu,
        groups: Vec<Vec<usize>>,
        is_kept: impl Fn(&Island) -> bool,
    ) -> Result<()> {
        let is_kept = |it: &Island| {
            is_kept(it)
                && !it.lacks_contact(&self.assembly)
                && groups.binary_search(&it.members).is_ok()
        };
        if groups.len() == self.islands.len() && self.islands.iter().all(is_kept) {
            return Ok(());
        }
        let has_run = !self.islands.is_empty();
        let old =
            std::mem::take(&mut self.islands).into_iter().zip(self.program.parts_mut().drain(..));
        let (kept, dissolved): (Vec<_>, Vec<_>) = old.partition(|(it, _)| is_kept(it));
        dissolved.into_iter().for_each(|(island, _)| island.free(gpu, &self.lease));
        let (mut kept, mut result) = (kept.into_iter().peekable(), Ok(()));
        for members in groups {
            let found = kept.next_if(|(it, _)| it.members == members);
            match found.map_or_else(|| self.new_island(gpu, members, has_run), Ok) {
                Ok((island, part)) => {
                    self.islands.push(island);
                    self.program.parts_mut().push(part);
                }
                Err(error) => result = result.and(Err(error)),
            }
        }
        // Copies mostly run in lockstep, which needs no recordings of their own.
        result.and_then(|()| {
            if self.is_one_of_many { Ok(()) } else { gpu.record(&mut self.program, |_| true) }
        })
    }

    fn new_island(
        &self,
        gpu: &mut Gpu,
        members: Vec<usize>,
        has_run: bool,
    ) -> Result<(Island, Part)> {
        let mut island = Island::new(gpu, &self.lease, &self.assembly, members)?;
        (island.graph, island.readings) = island.frame(&self.assembly);
        island.is_first = !has_run;
        let is_alone = island.coupling.is_idle();
        let mut compile = || {
            if has_run || !is_alone {
                let mut catch_up = gpu.compile(&island.catch_up_graph(&self.assembly))?;
                has_run.then(|| gpu.run(&mut catch_up)).transpose()?;
                island.catch_up = Some(catch_up).filter(|_| !is_alone);
            }
            gpu.compile_part(&island.graph, self.assembly.options)
        };
        compile().inspect_err(|_| island.free(gpu, &self.lease)).map(|part| (island, part))
    }

    /// Builds an island's graph again. If that does not compile, the old one stays.
    pub(crate) fn compile_island(&mut self, gpu: &mut Gpu, index: usize) -> Result<()> {
        let (graph, readings) = self.islands[index].frame(&self.assembly);
        let mut part = gpu.compile_part(&graph, self.assembly.options)?;
        part.adopt_history(self.program.parts()[index].history());
        self.program.parts_mut()[index] = part;
        (self.islands[index].graph, self.islands[index].readings) = (graph, readings);
        Ok(())
    }

    pub(crate) fn compile(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.program.reset_profile();
        (0..self.islands.len()).try_for_each(|index| self.compile_island(gpu, index))
    }

    /// Makes the island of the object `name` again, once its mesh has changed.
    pub(super) fn remake_island(&mut self, gpu: &mut Gpu, name: &str) -> Result<()> {
        let index = self.assembly.index_of(name);
        self.release();
        self.revision += 1;
        let groups = self.assembly.groups(self.island_sets());
        self.regroup(gpu, groups, |island| island.members.iter().all(|&it| Some(it) != index))
    }

    pub(super) fn island_of(&self, object: usize) -> Option<usize> {
        self.islands.iter().position(|it| it.members.contains(&object))
    }

    pub(super) fn island_sets(&self) -> UnionFind<usize> {
        let mut sets = self.assembly.bonds();
        let pairs = self.islands.iter().flat_map(|it| it.members.windows(2));
        pairs.for_each(|pair| _ = sets.union(pair[0], pair[1]));
        sets
    }

    fn join_closing(&self, sets: &mut UnionFind<usize>, among: &[usize]) {
        for (at, &a) in among.iter().enumerate() {
            let closing = among[..at].iter().filter(|&&b| self.are_closing(a, b));
            closing.for_each(|&b| _ = sets.union(a, b));
        }
    }

    fn are_closing(&self, a: usize, b: usize) -> bool {
        let (both, time) = (self.sweeps[a].now.zip(self.sweeps[b].now), self.time_of(1) as f32);
        both.is_some_and(|(a, b)| self.is_one_island || are_closing(&a, &b, time, self.gravity))
            && !self.assembly.ignores(a, b)
    }
}
