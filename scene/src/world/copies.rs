//! Independent copies of a world, which step in one program.
//!
//! Rigid bodies alone are copied within their solver, whose passes then serve all. Other solvers share iterations among
//! all that they hold, so each copy of those is a world of its own, and the worlds' programs run side by side.

use std::ops::Range;

use passflow_core::{Error, ErrorKind, Footprint, Result, require};
use passflow_graph::Graph;
use passflow_solvers::rigid::RigidReset;
use passflow_vk::{Backup, Gpu, Program};

use super::World;
use super::frame::Trial;

/// More would not fit any device.
pub(crate) const MOST_COPIES: usize = 1_000_000;

/// What the host takes for a command of a plan, with the descriptors of lavapipe, which are the largest.
const COMMAND_BYTES: f64 = 2500.0;

#[derive(Default)]
pub(crate) struct Copies {
    /// The worlds of the copies after the first, and the program that runs them all.
    pub others: Vec<World>,
    shared: Option<Program>,
    /// If it is one of several worlds: its buffers at the start.
    start: Option<Backup>,
    /// The buffers that reset copies within the rigid solver.
    reset: Option<RigidReset>,
    /// For each copy that it holds itself, whether it has failed. A world with no copies has none.
    pub failures: Vec<bool>,
}

impl World {
    /// A world of so many copies, each of which `make` builds alike. For rigid bodies alone,
    /// [`WorldBuilder::copies`](super::WorldBuilder::copies) is far faster.
    ///
    /// # Errors
    /// That of `make`, or if `count` is 0, the worlds differ in their objects, or they have copies of their own or particles.
    pub fn copies_of(
        gpu: &mut Gpu,
        count: usize,
        mut make: impl FnMut(&mut Gpu) -> Result<Self>,
    ) -> Result<Self> {
        require((1..=MOST_COPIES).contains(&count), "copies", "from 1 to a million", count)?;
        let (mut worlds, before) = (Vec::<Self>::new(), gpu.memory_bytes());
        for _ in 0..count {
            let mut world = make(gpu)?;
            if world.objects().any(|it| it.particle_width().is_some()) {
                return Err(Error::input(
                    "a world with a liquid or other particles cannot have copies",
                )
                .about("copies"));
            }
            if world.has_copies()
                || worlds.first().is_some_and(|it| {
                    !it.names().eq(world.names()) || !it.joint_names().eq(world.joint_names())
                })
            {
                return Err(Error::input(
                    "each copy must have the same objects and joints, and no copies of its own",
                ));
            }
            (world.copies.start, world.copies.failures) =
                (Some(world.program.save()?), vec![false]);
            world.is_one_of_many = true;
            if worlds.len() == 1 {
                let commands = world
                    .program
                    .parts()
                    .iter()
                    .flat_map(|it| &it.plan().segments)
                    .flatten()
                    .count();
                let each = [
                    0.0,
                    gpu.memory_bytes().saturating_sub(before) as f64 / 2.0,
                    COMMAND_BYTES * commands as f64,
                ];
                gpu.require_footprint(
                    &format!("{count} copies"),
                    Footprint::of(count as f64, each),
                )
                .map_err(|error| error.about("copies"))?;
            }
            worlds.push(world);
        }
        let mut first = worlds.remove(0);
        (first.copies.others, first.copies.shared) = (worlds, Some(gpu.empty_program()));
        Ok(first)
    }

    /// The number of its copies, which is 1 if it has none.
    pub fn copy_count(&self) -> usize {
        self.assembly.copies + self.copies.others.len()
    }

    /// The copies whose state has been lost. The others go on, and [`reset`](Self::reset) brings these back.
    pub fn failed_copies(&self) -> Vec<usize> {
        let all = self.worlds().flat_map(|it| &it.copies.failures);
        all.enumerate().filter(|it| *it.1).map(|it| it.0).collect()
    }

    /// Puts some `copies` back as they started. They keep the values and commands that they have been given, and
    /// keyframes keep the world's time.
    ///
    /// # Errors
    /// If it has no copies or no such copy, or one has been cut.
    pub fn reset(&mut self, gpu: &mut Gpu, copies: &[usize]) -> Result<()> {
        self.require_whole()?;
        if !self.has_copies() {
            return Err(Error::input("only a world that has copies can be reset")
                .help("give it `copies = 1`"));
        }
        copies.iter().try_for_each(|&it| self.require_copy(it))?;
        self.release();
        if copies.is_empty() {
            return Ok(());
        }
        if self.copies.start.is_some() {
            return copies.iter().try_for_each(|&it| self.world_of(it).0.restart(gpu));
        }
        let Some(bodies) = self.assembly.rigid.as_ref().map(|it| it.get()) else { return Ok(()) };
        let (mut graph, lease) = (Graph::new(), &self.lease);
        let reset = self
            .copies
            .reset
            .get_or_insert_with(|| gpu.under(lease, |store| RigidReset::new(store, &bodies)));
        reset.apply(gpu, &mut graph, &bodies, copies);
        copies.iter().for_each(|&it| self.copies.failures[it] = false);
        gpu.run_once(&graph)
    }

    /// Resets a copy that is a world of its own.
    fn restart(&mut self, gpu: &mut Gpu) -> Result<()> {
        if !self.cuts.made.is_empty() {
            return Err(Error::input("a copy that has been cut cannot be reset"));
        }
        let (Some(backup), _loan) = (&self.copies.start, gpu.lend(&self.lease)) else {
            return Ok(());
        };
        backup.restore()?;
        // The backup has nothing of an island that was made since.
        let islands =
            Vec::from_iter(self.islands.iter().filter(|it| !it.is_first).map(|it| it.name.clone()));
        if std::mem::take(&mut self.copies.failures[0]) {
            self.regroup(gpu, self.assembly.groups(self.island_sets()), |it| {
                !islands.contains(&it.name)
            })?;
        }
        let mut later = self
            .islands
            .iter_mut()
            .filter(|it| islands.contains(&it.name))
            .filter_map(|it| it.catch_up.as_mut());
        later.try_for_each(|it| gpu.run(it).map(drop))?;
        for (name, values) in self.values.clone() {
            self.apply_values(gpu, &name, values)?;
        }
        self.islands.iter().try_for_each(|it| it.rescale(gpu, &self.assembly))?;
        self.sweeps.iter_mut().for_each(|it| it.now = None);
        self.measure(gpu)?;
        self.budget = super::Budget::starting_after(self.frame, self.energy());
        Ok(())
    }

    pub(crate) fn has_copies(&self) -> bool {
        !self.copies.failures.is_empty()
    }

    /// Whether its copies are within its rigid solver.
    pub(super) fn holds_copies(&self) -> bool {
        self.assembly.finds_failures
    }

    pub(super) fn require_no_copies(&self) -> Result<()> {
        match self.has_copies() {
            true => {
                Err(Error::input("a world that has copies keeps the objects that it was made with"))
            }
            false => self.require_whole(),
        }
    }

    /// Itself, and the worlds of the other copies.
    pub(crate) fn worlds(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.copies.others)
    }

    /// The world that has a `copy`, and which of its own that is.
    pub(super) fn world_of(&mut self, copy: usize) -> (&mut Self, usize) {
        match copy.checked_sub(1).filter(|&it| it < self.copies.others.len()) {
            Some(at) => (&mut self.copies.others[at], 0),
            None => (self, copy),
        }
    }

    /// Does some `work` on its own copies.
    pub(crate) fn alone<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let others = std::mem::take(&mut self.copies.others);
        let result = work(self);
        self.copies.others = others;
        result
    }

    /// Splits `NAME@COPY`, unless the whole `is_known`. A name alone stands for all the copies.
    pub(super) fn copies_named<'t>(
        &self,
        text: &'t str,
        is_known: bool,
    ) -> Result<(&'t str, Range<usize>)> {
        let parts = text
            .rsplit_once('@')
            .filter(|_| !is_known)
            .and_then(|(name, copy)| Some((name, copy.parse().ok()?)));
        let Some((name, copy)) = parts else { return Ok((text, 0..self.copy_count())) };
        self.require_copy(copy).map(|()| (name, copy..copy + 1))
    }

    /// Makes a `change` to each copy of the object or the body that a `text` names. It is given the world that has the copy, the
    /// name, and which of that world's copies it is.
    pub(super) fn change_copies(
        &mut self,
        text: &str,
        mut change: impl FnMut(&mut Self, &str, usize) -> Result<()>,
    ) -> Result<()> {
        let (name, mut copies) = self.copies_named(text, self.assembly.index_of(text).is_some())?;
        if self.holds_copies() && self.object(name).is_ok_and(|it| it.as_collider().is_some()) {
            require(
                name == text,
                "copies",
                "all changed alike, for a collider among rigid bodies alone",
                text,
            )?;
            copies = 0..1;
        }
        copies.try_for_each(|copy| {
            let (world, copy) = self.world_of(copy);
            world.alone(|it| change(it, name, copy))
        })
    }

    fn require_copy(&self, copy: usize) -> Result<()> {
        let count = self.copy_count();
        if copy < count {
            Ok(())
        } else {
            Err(Error::input(format!("there is no copy {copy}; there are {count}")))
        }
    }

    /// Simulates a frame of copies that are worlds of their own, unless it has none such.
    pub(super) fn step_worlds(&mut self, gpu: &mut Gpu) -> Option<Result<()>> {
        let (mut shared, mut others) =
            (self.copies.shared.take()?, std::mem::take(&mut self.copies.others));
        let stepped = step_together(
            gpu,
            &mut shared,
            &mut Vec::from_iter([&mut *self].into_iter().chain(&mut others)),
        );
        (self.copies.others, self.copies.shared) = (others, Some(shared));
        Some(stepped)
    }

    /// Ends a frame in which copies have failed that were not among those `known` to have.
    pub(super) fn report_failures(&mut self, known: usize) -> Result<()> {
        let count = self.failure_count();
        if count == known {
            return Ok(());
        }
        let (failed, frame) = (self.failed_copies(), self.frame);
        if count == self.copy_count() {
            let error = Error::new(
                ErrorKind::Simulation,
                format!("every copy has failed by frame {frame}"),
            );
            return Err(error.help("check their units and speeds, or give them more `substeps`"));
        }
        self.warnings.push(format!("{count} of the copies have failed by frame {frame}, of which the first is {}; the others go on", failed[0]));
        Ok(())
    }

    pub(super) fn failure_count(&self) -> usize {
        self.worlds().flat_map(|it| &it.copies.failures).filter(|it| **it).count()
    }
}

/// Gives none if the `world` has failed. Any error but one of its own simulation ends the frame of all.
fn survives<T>(world: &mut World, result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::Simulation | ErrorKind::Limit) => {
            world.islands.iter_mut().for_each(|it| it.is_due = false);
            (world.copies.failures[0], world.budget) = (true, Default::default());
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Each takes the course that it would alone, and the runs that they have at the same point are one.
fn step_together(gpu: &mut Gpu, shared: &mut Program, worlds: &mut [&mut World]) -> Result<()> {
    let (mut trials, next) = (Vec::<Option<Trial>>::new(), worlds[0].frame + 1);
    for world in worlds.iter_mut() {
        let opened = (!world.copies.failures[0]).then(|| world.open_frame(gpu)).transpose();
        trials.push(survives(world, opened)?.flatten());
    }
    let mut issued = passflow_graph::Issued::default();
    while trials.iter().any(Option::is_some) {
        for (world, trial) in worlds.iter_mut().zip(&mut trials) {
            let started = trial.as_mut().map(|it| world.start_attempt(gpu, it)).transpose();
            if survives(world, started)?.is_none() {
                *trial = None;
            }
        }
        while worlds.iter().any(|it| it.is_due()) {
            let due = Vec::from_iter(worlds.iter().flat_map(|it| &it.islands).map(|it| it.is_due));
            gpu.run_together(
                shared,
                &mut Vec::from_iter(worlds.iter_mut().map(|it| &mut it.program)),
                |at| due[at],
            )?;
            issued.count(shared.issued());
            for (world, trial) in worlds.iter_mut().zip(&mut trials) {
                let taken = world.take_results(gpu);
                if survives(world, taken)?.is_none() {
                    *trial = None;
                }
            }
        }
        for (world, slot) in worlds.iter_mut().zip(&mut trials) {
            let Some(trial) = slot else { continue };
            let judged = world.end_attempt(gpu, trial);
            if survives(world, judged)? != Some(false) {
                let closed = slot.take().map(|it| world.close_frame(it)).transpose();
                survives(world, closed)?;
            }
        }
    }
    for world in worlds.iter_mut() {
        issued.count(std::mem::take(&mut world.issued));
        (world.frame, world.is_torn) = (next, false);
    }
    worlds[0].issued = issued;
    Ok(())
}
