//! A frame of a world: its islands step side by side, and join when their objects meet.

use passflow_core::{Error, Result};
use passflow_graph::{Graph, Issued};
use passflow_vk::Gpu;

use super::metrics::Readings;
use super::{Island, SharedBodies, World};

impl World {
    /// Runs a frame. If objects of two islands may have touched in it, it is undone and run again with
    /// those islands joined. So no guess at where things will go can lose a contact. A lone solid that has
    /// passed through itself likewise runs again, with the passes of contact.
    pub(super) fn run(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.issued = Issued::default();
        self.note_edges();
        if self.lacks_contact() {
            self.regroup(gpu, self.assembly.groups(self.island_sets()), |_| true)?;
        }
        // Parting takes a compilation, so it waits for a whole second.
        if self.frame > 0 && self.time().floor() > self.time_of(self.frame - 1).floor() {
            self.part_islands(gpu)?;
        }
        self.sweeps.iter_mut().for_each(|it| it.before = it.now);
        loop {
            let may_undo = self.islands.len() > 1
                || self.islands.iter().any(|it| it.readings.crossings.is_some());
            let backup = may_undo.then(|| self.program.back_up()).transpose()?;
            self.run_islands(gpu)?;
            let sets = self.meetings().or_else(|| self.lacks_contact().then(|| self.island_sets()));
            let Some((backup, sets)) = backup.zip(sets) else { return Ok(()) };
            backup.restore()?;
            let groups = self.assembly.groups(sets);
            self.sweeps.iter_mut().for_each(|it| it.now = it.before);
            // Lists that have grown since the backup no longer go with the rest.
            for island in self.islands.iter().filter(|it| it.has_grown) {
                self.assembly
                    .select(&island.members)
                    .1
                    .map_or(Ok(()), |it| it.forget_contacts(gpu))?;
            }
            self.regroup(gpu, groups, |island| !island.has_grown)?;
        }
    }

    /// Runs each island's frame. One whose contacts do not fit gets more room, and runs again.
    fn run_islands(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.islands.iter_mut().for_each(|it| (it.is_due, it.has_grown) = (true, false));
        while self.islands.iter().any(|it| it.is_due) {
            gpu.run_parts(&mut self.program, |index| self.islands[index].is_due)?;
            self.issued.count(self.program.issued());
            for index in 0..self.islands.len() {
                let island = &mut self.islands[index];
                match island.is_due.then(|| self.program.frame(index)) {
                    None => {}
                    Some(Ok(frame)) => {
                        let Self { metrics, sweeps, .. } = self;
                        island.readings.read(&frame, &island.members, metrics, sweeps)?;
                        island.is_due = false;
                        if island.has_met_itself(&frame)? {
                            self.assembly.needing_contact.insert(island.name.clone());
                        }
                    }
                    Some(Err(error)) => self.grow(gpu, index, error)?,
                }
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
