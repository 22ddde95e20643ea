//! From a world to a checkpoint, and back.

use std::collections::BTreeMap;

use passflow_core::{Error, ErrorKind, Result};
use passflow_solvers::liquid::Liquid;
use passflow_vk::{Gpu, Part};

use super::hulls::recentre;
use super::lattices::Lattice;
use super::midpoints::add_midpoints;
use super::{Checkpoint, Contents, SavedScene, buffers};
use crate::World;
use crate::world::{Budget, CONTACT, COUPLING, Course, SharedBodies, of_island};

const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// The lists that grow.
const COLLISION_LISTS: [&str; 2] = ["contact candidates", "contact pairs"];
const RIGID_LIST: &str = "rigid contacts";

impl World {
    /// Copies all that the next step depends on to the host, but for a [`grab`](Self::grab).
    ///
    /// # Errors
    /// If a step has failed, or the device was lost.
    pub fn checkpoint(&self, gpu: &mut Gpu) -> Result<Checkpoint> {
        self.require_whole()?;
        let too_late = |_| Error::new(ErrorKind::Limit, "a checkpoint counts frames in 32 bits");
        let metrics = self.metrics().filter(|(_, value)| value.is_finite());
        Ok(Checkpoint(Contents {
            frame: self.frame.try_into().map_err(too_late)?,
            release: RELEASE.into(),
            device: gpu.info().name.clone(),
            driver: gpu.info().driver.clone(),
            scene: SavedScene::of(self),
            metrics: metrics.map(|(name, value)| (name.into(), value)).collect(),
            capacities: self.capacities(),
            buffers: buffers::save(gpu, self)?,
            colliders: self.courses(),
            gravity: Some(self.gravity),
            islands: self
                .islands()
                .into_iter()
                .map(|it| it.into_iter().map(String::from).collect())
                .collect(),
            values: self.values.clone(),
            cuts: self.cuts.made.clone(),
            needing_contact: self.assembly.needing_contact.clone(),
            trip_counts: self.program.parts().iter().flat_map(Part::history).cloned().collect(),
            spacings: self.spacings(Liquid::spacing),
            windows: self.windows(),
            budget: Some(self.budget),
            commands: self.commands.clone(),
            failures: self.copies.failures.clone(),
            copies: self
                .copies
                .others
                .iter()
                .map(|it| Ok(it.checkpoint(gpu)?.0))
                .collect::<Result<_>>()?,
            pictures: Default::default(),
        }))
    }

    /// Takes a new world to the frame of `checkpoint`. With the same release, device and driver, it
    /// goes on with the same bits as the world that was saved. If it may not, its
    /// [`warnings`](Self::warnings) say why.
    ///
    /// # Errors
    /// If the world has taken a step. If its scene, or a file that the scene names, differs from the
    /// checkpoint's in more than `frames`; the message names the differences.
    pub fn resume(mut self, gpu: &mut Gpu, Checkpoint(saved): &Checkpoint) -> Result<Self> {
        let others = std::mem::take(&mut self.copies.others);
        self = self.take_up(gpu, saved)?;
        if others.len() != saved.copies.len() || self.copies.failures.len() != saved.failures.len()
        {
            return Err(Error::input("the checkpoint has another number of copies"));
        }
        self.copies.others = others
            .into_iter()
            .zip(&saved.copies)
            .map(|(it, saved)| it.take_up(gpu, saved))
            .collect::<Result<_>>()?;
        Ok(self)
    }

    /// Resumes its own copies.
    fn take_up(mut self, gpu: &mut Gpu, saved: &Contents) -> Result<Self> {
        if self.frame > 0 || self.is_torn || !self.cuts.made.is_empty() {
            let error = Error::input("a world that has taken a step or been cut cannot resume");
            return Err(error.help("make a new one from the scene"));
        }
        saved.scene.require_same(&self)?;
        self = self.respaced(gpu, saved)?;
        let _loan = gpu.lend(&self.lease);
        let (is_of_first_release, mut cuts) = (saved.islands.is_empty(), saved.cuts.clone());
        let mut lattices = if is_of_first_release { Lattice::all_of(&self)? } else { Vec::new() };
        lattices.iter_mut().for_each(|lattice| cuts.iter_mut().for_each(|it| lattice.follow(it)));
        self.repeat_cuts(gpu, &cuts)?;
        for (name, values) in &saved.values {
            self.apply_values(gpu, name, values.clone())?;
        }
        let migrated = is_of_first_release.then(|| self.migrated(saved, &lattices));
        let saved = migrated.as_ref().unwrap_or(saved);
        self.set_moving(gpu, |name, _| saved.colliders.contains_key(name))?;
        self.restore_windows(gpu, &saved.windows)?;
        self.restore_islands(gpu, saved)?;
        let incomplete = buffers::restore(gpu, &self, &saved.buffers)?;
        self.adopt_history(&saved.trip_counts);
        self.revision += saved.cuts.len();
        self.frame = saved.frame as usize;
        self.copies.failures.iter_mut().zip(&saved.failures).for_each(|(own, &it)| *own = it);
        self.commands.clone_from(&saved.commands);
        self.repeat_commands(gpu)?;
        saved.gravity.iter().try_for_each(|&it| self.set_gravity(gpu, it))?;
        self.measure(gpu)?;
        for (name, value) in self.metrics.names.iter().zip(&mut self.metrics.values) {
            *value = saved.metrics.get(name).copied().unwrap_or(0.0);
        }
        self.budget = saved.budget.unwrap_or_else(|| Budget::starting_at(self.energy()));
        let [from, to] =
            [self.frame.saturating_sub(1), self.frame].map(|it| self.time_of(it) as f32);
        self.prepare(gpu, from, to)?;
        for (name, &course) in &saved.colliders {
            self.collider(name)?.set_course(gpu, course)?;
        }

        let Contents { release, device, driver, .. } = saved;
        if release != RELEASE || *device != gpu.info().name || *driver != gpu.info().driver {
            self.warnings.push(format!(
                "the checkpoint is from passflow {release} on {device} ({driver}), so the bits may differ from an unbroken run's"
            ));
        }
        self.warnings.extend(incomplete.into_iter().map(|scope| {
            format!("the checkpoint's working buffers for `{scope}` do not all fit, so they start afresh; its physical state is whole")
        }));
        Ok(self)
    }

    fn courses(&self) -> BTreeMap<String, Course> {
        let objects = self.assembly.objects.iter();
        objects.filter_map(|(name, it)| Some((name.clone(), it.as_collider()?.course()?))).collect()
    }

    /// A checkpoint of the first release, in which all that could meet stepped together, and all tets were linear.
    fn migrated(&self, saved: &Contents, lattices: &[Lattice]) -> Contents {
        let objects = self.assembly.objects.iter();
        let parties = objects
            .filter(|(_, it)| it.as_solver().map_or(it.as_rigid().is_some(), |it| it.is_party()));
        let island = Vec::from_iter(parties.map(|(name, _)| name.clone()));
        let rename = |name: &str| match island.iter().min() {
            Some(first)
                if [CONTACT, COUPLING].iter().chain(&COLLISION_LISTS).any(|it| *it == name) =>
            {
                of_island(name, first)
            }
            _ => name.into(),
        };
        let mut saved = saved.clone();
        saved.buffers.iter_mut().for_each(|it| it.scope = rename(&it.scope));
        lattices.iter().for_each(|it| _ = it.resample(self, &mut saved.buffers));
        recentre(self, &mut saved.buffers);
        add_midpoints(self, &mut saved.buffers);
        saved.capacities =
            saved.capacities.iter().map(|(list, &room)| (rename(list), room)).collect();
        Contents { islands: vec![island], ..saved }
    }

    /// A list that overflows changes the frame, so each must have just the room that it had.
    fn restore_islands(&mut self, gpu: &mut Gpu, saved: &Contents) -> Result<()> {
        let mut sets = self.assembly.bonds();
        for names in &saved.islands {
            let members = Vec::from_iter(names.iter().filter_map(|it| self.assembly.index_of(it)));
            members.windows(2).for_each(|pair| _ = sets.union(pair[0], pair[1]));
        }
        self.assembly.needing_contact.extend(saved.needing_contact.iter().cloned());
        self.regroup(gpu, self.assembly.groups(sets), |_| saved.cuts.is_empty())?;
        self.islands.iter().try_for_each(|it| it.rescale(gpu, &self.assembly))?;

        let room = |list: &str| saved.capacities.get(list).copied().unwrap_or(0);
        let before = self.capacities();
        for island in &mut self.islands {
            let has_rigid = self.assembly.select(&island.members).1.is_some();
            let mut rigid =
                self.assembly.rigid.as_ref().filter(|_| has_rigid).map(SharedBodies::get_mut);
            let rigid = rigid.as_deref_mut().map(|it| (it, room(RIGID_LIST)));
            let colliding = COLLISION_LISTS.map(|list| room(&of_island(list, &island.name)));
            gpu.within(&island.scope, |store| island.coupling.resize(store, colliding, rigid))?;
        }
        if self.capacities() == before { Ok(()) } else { self.compile(gpu) }
    }

    fn capacities(&self) -> BTreeMap<String, usize> {
        let colliding = self.islands.iter().flat_map(|island| {
            let lists = COLLISION_LISTS.map(|list| of_island(list, &island.name));
            lists.into_iter().zip(island.coupling.capacities().into_iter().flatten())
        });
        let rigid = self.assembly.rigid.iter().map(|it| (RIGID_LIST.into(), it.get().room().1));
        colliding.chain(rigid).collect()
    }

    fn adopt_history(&mut self, mut trip_counts: &[Vec<u32>]) {
        for part in self.program.parts_mut() {
            let own = trip_counts.split_off(..part.history().len());
            part.adopt_history(own.unwrap_or_default());
        }
    }
}
