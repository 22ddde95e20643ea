//! Keeps each FLIP liquid's grid around its particles.

use std::collections::BTreeMap;

use passflow_core::Result;
use passflow_solvers::liquid::{Flip, Region, Window};
use passflow_vk::Gpu;

use super::World;

impl World {
    /// Moves the grids that would not suit the next frame. Their liquids have also reached the `visited` boxes.
    pub(super) fn fit_windows(
        &mut self,
        gpu: &mut Gpu,
        visited: &[Option<[Region; 2]>],
    ) -> Result<()> {
        for at in 0..self.mixtures.len() {
            let group = self.mixtures[at].iter().copied();
            let liquids = group.clone().filter_map(|it| self.flip_at(it));
            let swarms =
                group.flat_map(|it| [self.particles_at(it), visited.get(it).copied().flatten()]);
            let window = Flip::window_for(
                liquids.clone(),
                swarms.flatten(),
                self.time_of(1) as f32,
                self.gravity,
            );
            if window.is_some() && { liquids }.any(|it| it.window() != window) {
                self.set_window(gpu, &self.mixtures[at].clone(), window)?;
            }
        }
        Ok(())
    }

    /// Whether the side of a grid could stop a liquid where there is no wall.
    pub(super) fn has_open_windows(&self) -> bool {
        (0..self.sweeps.len()).any(|it| self.flip_at(it).is_some_and(|it| !it.covers_domain()))
    }

    /// Where each object's particles are, if one may have been stopped so.
    pub(super) fn overrun_windows(&self) -> Option<Vec<Option<[Region; 2]>>> {
        let all = (0..self.sweeps.len()).map(|it| self.particles_at(it));
        let is_stopped = |(index, it): (usize, Option<[Region; 2]>)| {
            self.flip_at(index).zip(it).is_some_and(|(flip, [space, _])| !flip.has_room_for(space))
        };
        all.clone().enumerate().any(is_stopped).then(|| all.collect())
    }

    pub(crate) fn windows(&self) -> BTreeMap<String, Window> {
        let names = self.names().enumerate();
        names.filter_map(|(at, name)| Some((name.into(), self.flip_at(at)?.window()?))).collect()
    }

    /// A grid that is not among the `windows` covers its domain, as all did in the first release.
    pub(crate) fn restore_windows(
        &mut self,
        gpu: &mut Gpu,
        windows: &BTreeMap<String, Window>,
    ) -> Result<()> {
        self.mixtures.clone().iter().try_for_each(|group| {
            self.set_window(gpu, group, windows.get(&self.assembly.objects[group[0]].0).copied())
        })
    }

    fn set_window(&mut self, gpu: &mut Gpu, group: &[usize], window: Option<Window>) -> Result<()> {
        let is_set = |it: &Flip| window.map_or(it.covers_domain(), |_| it.window() == window);
        let moved = group.iter().filter(|&&it| self.flip_at(it).is_some_and(|it| !is_set(it)));
        let moved = Vec::from_iter(moved.copied());
        for &index in &moved {
            let (name, object) = &mut self.assembly.objects[index];
            let solver = object.as_solver_mut();
            solver
                .map_or(Ok(()), |it| it.set_window(gpu, window))
                .map_err(|error| error.at(name))?;
        }
        moved
            .first()
            .and_then(|&it| self.island_of(it))
            .map_or(Ok(()), |it| self.compile_island(gpu, it))
    }

    fn flip_at(&self, index: usize) -> Option<&Flip> {
        self.assembly.objects[index].1.as_solver()?.downcast()
    }

    fn particles_at(&self, index: usize) -> Option<[Region; 2]> {
        self.sweeps[index].now?.particles
    }
}
