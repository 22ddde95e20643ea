//! A frame of a world: its islands step side by side, and join when their objects meet.

use std::sync::Arc;

use passflow_core::{Error, ErrorKind, Result};
use passflow_graph::{Graph, Issued};
use passflow_vk::{Backup, Gpu};

use super::metrics::Readings;
use super::{Island, Object, SharedBodies, World};

/// The parts that a frame is cut into, in turn for as long as it fails.
const PARTS: [usize; 3] = [1, 4, 16];

/// The energy with which each of those has ended.
#[derive(Default)]
struct Attempts(Vec<f64>);

impl Attempts {
    /// Once all have failed, the one that gained least.
    fn next_parts(&self) -> usize {
        let energy = |it: &f64| if it.is_finite() { *it } else { f64::MAX };
        let least =
            PARTS.into_iter().zip(&self.0).min_by(|a, b| energy(a.1).total_cmp(&energy(b.1)));
        PARTS.get(self.0.len()).copied().or(least.map(|it| it.0)).unwrap_or(1)
    }
}

/// A frame that is under way.
pub(super) struct Trial {
    attempts: Attempts,
    /// The metrics that it starts with.
    before: Vec<f64>,
    backup: Option<Arc<Backup>>,
}

impl World {
    /// Runs a frame. If objects of two islands may have touched in it, it is undone and run again with
    /// those islands joined. So no guess at where things will go can lose a contact. A lone solid that has
    /// passed through itself likewise runs again, with the passes of contact, a liquid that has outrun its grid with
    /// a larger one, and a frame that has failed in several parts.
    pub(super) fn step_alone(&mut self, gpu: &mut Gpu) -> Result<()> {
        let (mut trial, next) = (self.open_frame(gpu)?, self.frame + 1);
        let mut attempt = || {
            self.start_attempt(gpu, &mut trial).and_then(|()| self.run_islands(gpu))?;
            self.end_attempt(gpu, &mut trial)
        };
        while !attempt().map_err(|error| error.at(format_args!("frame {next}")))? {}
        self.close_frame(trial)
    }

    pub(super) fn open_frame(&mut self, gpu: &mut Gpu) -> Result<Trial> {
        let _loan = gpu.lend(&self.lease);
        self.make_timed_cuts(gpu)?;
        (self.is_torn, self.issued) = (true, Issued::default());
        let next = self.frame + 1;
        let (from, to) = (self.time_of(self.frame) as f32, self.time_of(next) as f32);
        for collider in self.objects().filter_map(Object::as_collider) {
            collider
                .goal_among(&self.assembly.objects, to)
                .into_iter()
                .for_each(|it| collider.steer(it));
        }
        self.set_moving(gpu, |_, it| it.course().is_some())?;
        self.prepare(gpu, from, to)?;
        self.steer_pins(gpu)?;
        self.steering.pull(gpu)?;
        self.fit_islands(gpu).map_err(|error| error.at(format_args!("frame {next}")))?;
        self.sweeps.iter_mut().for_each(|it| it.before = it.now);
        let mut before = std::mem::take(&mut self.metrics.before);
        before.clone_from(&self.metrics.values);
        Ok(Trial { attempts: Attempts::default(), before, backup: None })
    }

    fn fit_islands(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.note_edges();
        if self.lacks_contact() {
            self.regroup(gpu, self.assembly.groups(self.island_sets()), |_| true)?;
        }
        // Parting takes a compilation, so it waits for a whole second.
        if self.frame > 0 && self.time().floor() > self.time_of(self.frame - 1).floor() {
            self.part_islands(gpu)?;
        }
        self.fit_windows(gpu, &[])
    }

    /// Leaves the islands due, unless the frame is to be cut into parts, which it then runs.
    pub(super) fn start_attempt(&mut self, gpu: &mut Gpu, trial: &mut Trial) -> Result<()> {
        let may_undo = self.islands.len() > 1
            || self.islands.iter().any(|it| it.readings.crossings.is_some())
            || self.has_open_windows()
            || self.is_watched();
        trial.backup = may_undo.then(|| self.program.back_up()).transpose()?;
        self.islands.iter_mut().for_each(|it| it.has_grown = false);
        match trial.attempts.next_parts() {
            1 => self.make_due(),
            parts => self.run_in_parts(gpu, parts)?,
        }
        Ok(())
    }

    /// Returns whether the frame stands. If not, it has been undone.
    pub(super) fn end_attempt(
        &mut self,
        gpu: &mut Gpu,
        Trial { attempts, before, backup }: &mut Trial,
    ) -> Result<bool> {
        let _loan = gpu.lend(&self.lease);
        // One copy's energy must not decide how the others step.
        if self.holds_copies() {
            return Ok(true);
        }
        let Some(backup) = backup else { return self.balance(gpu, before, false).map(|()| true) };
        let sets = self.meetings().or_else(|| self.lacks_contact().then(|| self.island_sets()));
        let visited = self.overrun_windows();
        let is_whole = sets.is_none() && visited.is_none();
        let (is_last, energy) = (attempts.0.len() == PARTS.len(), self.energy());
        if is_whole && (is_last || !self.has_failed(gpu, before)?) {
            return self.balance(gpu, before, true).map(|()| true);
        }
        backup.restore()?;
        let groups = self.assembly.groups(sets.unwrap_or_else(|| self.island_sets()));
        self.sweeps.iter_mut().for_each(|it| it.now = it.before);
        // Lists that have grown since the backup no longer go with the rest.
        for island in self.islands.iter().filter(|it| it.has_grown) {
            self.assembly.select(&island.members).1.map_or(Ok(()), |it| it.forget_contacts(gpu))?;
        }
        self.regroup(gpu, groups, |island| !island.has_grown)?;
        visited.map_or(Ok(()), |it| self.fit_windows(gpu, &it))?;
        if is_whole {
            self.metrics.values.copy_from_slice(before);
            self.measure(gpu)?;
            if !self.count_outside_work(before) {
                attempts.0.push(energy);
            }
            before.copy_from_slice(&self.metrics.values);
        }
        Ok(false)
    }

    pub(super) fn close_frame(&mut self, trial: Trial) -> Result<()> {
        let (next, lost) =
            (self.frame + 1, self.metrics.values.iter().position(|value| !value.is_finite()));
        self.metrics.before = trial.before;
        if let Some(column) = lost.filter(|_| !self.holds_copies()) {
            let (object, _) = self.metrics.names[column].rsplit_once('.').unwrap_or_default();
            let message = format!("the state of `{object}` is not finite in frame {next}");
            let help = "check its units and speeds, or give it more `substeps`";
            return Err(Error::new(ErrorKind::Simulation, message).help(help));
        }
        (self.frame, self.is_torn) = (next, false);
        Ok(())
    }

    /// Runs the frame as so many shorter ones, and then leaves the objects prepared for the whole.
    fn run_in_parts(&mut self, gpu: &mut Gpu, parts: usize) -> Result<()> {
        let (start, length) = (self.time(), self.time_of(1));
        let prepare = |world: &Self, gpu: &mut Gpu, [from, to]: [f64; 2]| {
            let environment = &world.assembly.environment;
            environment.set_timing(gpu, (length * (to - from)) as f32, world.gravity)?;
            let [from, to] = [from, to].map(|it| (start + length * it) as f32);
            world.prepare(gpu, from, to)
        };
        for part in 0..parts {
            prepare(self, gpu, [part, part + 1].map(|it| it as f64 / parts as f64))?;
            self.make_due();
            self.steer_pins(gpu).and_then(|()| self.run_islands(gpu))?;
        }
        prepare(self, gpu, [0.0, 1.0])
    }

    fn make_due(&mut self) {
        self.islands.iter_mut().for_each(|it| it.is_due = true);
        self.metrics.of_colliders.clear(&mut self.metrics.values);
    }

    pub(super) fn is_due(&self) -> bool {
        self.islands.iter().any(|it| it.is_due)
    }

    /// Runs the frame of each island that is due.
    fn run_islands(&mut self, gpu: &mut Gpu) -> Result<()> {
        while self.is_due() {
            gpu.run_parts(&mut self.program, |index| self.islands[index].is_due)?;
            self.issued.count(self.program.issued());
            self.take_results(gpu)?;
        }
        Ok(())
    }

    /// Reads what those islands have sent back. One whose contacts did not fit gets more room, and stays due.
    pub(super) fn take_results(&mut self, gpu: &mut Gpu) -> Result<()> {
        let _loan = gpu.lend(&self.lease);
        for index in 0..self.islands.len() {
            let island = &mut self.islands[index];
            match island.is_due.then(|| self.program.frame(index)) {
                None => {}
                Some(Ok(frame)) => {
                    let Self { metrics, sweeps, copies, .. } = self;
                    island.readings.read(&frame, &island.members, metrics, sweeps)?;
                    island.is_due = false;
                    if let Some(flags) = island.readings.failures {
                        copies
                            .failures
                            .iter_mut()
                            .zip(frame.get(flags)?)
                            .for_each(|(own, &it)| *own = it != 0);
                    }
                    if island.has_met_itself(&frame)? {
                        self.assembly.needing_contact.insert(island.name.clone());
                    }
                }
                Some(Err(error)) => self.grow(gpu, index, error)?,
            }
        }
        Ok(())
    }

    fn grow(&mut self, gpu: &mut Gpu, index: usize, error: Error) -> Result<()> {
        let island = &mut self.islands[index];
        let has_rigid = self.assembly.select(&island.members).1.is_some();
        let rigid = self.assembly.rigid.as_ref().filter(|_| has_rigid);
        island.grow(gpu, rigid.map(SharedBodies::get_mut).as_deref_mut(), error)?;
        self.compile_island(gpu, index)
    }

    /// Reads the metrics that need no step, and the objects' extents.
    pub(crate) fn measure(&mut self, gpu: &mut Gpu) -> Result<()> {
        let mut graph = Graph::new();
        let of_island = |island: &Island| {
            let objects = self.assembly.select(&island.members).0;
            let mut readings = Readings::of(&mut graph, &objects);
            island.count_intersections(&mut graph, &objects, &mut readings);
            readings
        };
        let all = Vec::from_iter(self.islands.iter().map(of_island));
        let mut program = gpu.compile(&graph)?;
        let (frame, Self { islands, metrics, sweeps, .. }) = (gpu.run(&mut program)?, self);
        let mut each = all.iter().zip(islands);
        each.try_for_each(|(it, island)| it.read(&frame, &island.members, metrics, sweeps))
    }
}
