//! Colliders that come and go in a running world.

use passflow_core::Result;
use passflow_solvers::{Collider, Environment};
use passflow_vk::Gpu;

use super::collider::ColliderObject;
use super::simulated::require_new;
use super::{Assembly, NamedCollider, World};

/// That of the colliders' buffers, after so many `changes`. The old ones must last until all solvers have the new.
pub(super) fn collider_scope(changes: usize) -> String {
    format!("colliders:{changes}")
}

impl World {
    /// Adds a collider, lets go of anything held, and compiles every island again.
    ///
    /// # Errors
    /// If the name is taken, the collider fails its check, or a solver refuses it in
    /// [`set_colliders`](super::Solver::set_colliders). The world then goes on without it.
    pub fn add_collider(&mut self, gpu: &mut Gpu, name: &str, collider: Collider) -> Result<()> {
        self.require_no_copies()?;
        require_new(name, self.assembly.objects.iter().map(|it| &it.0)).and(collider.check())?;
        let collider = collider.layer(self.assembly.layers.of(name));
        let (named, environment) =
            (NamedCollider::new(name, collider.clone()), &self.assembly.environment);
        let index = environment.collider_count();
        let object = ColliderObject::new(named, environment, index, &self.assembly.objects)?;
        self.change_colliders(gpu, None, &[collider])?;
        self.assembly.objects.push((name.into(), Box::new(object)));
        self.follow_colliders(gpu, None)
    }

    /// Removes the collider `name`, which has this `index` in the environment.
    pub(super) fn remove_collider(
        &mut self,
        gpu: &mut Gpu,
        name: &str,
        index: usize,
    ) -> Result<()> {
        self.change_colliders(gpu, Some(index), &[])?;
        self.forget(name);
        self.follow_colliders(gpu, Some(index))
    }

    /// Tells the liquids of the colliders that they took to be still, and that `are_moved`.
    pub(crate) fn set_moving(
        &mut self,
        gpu: &mut Gpu,
        are_moved: impl Fn(&str, &ColliderObject) -> bool,
    ) -> Result<()> {
        let (Assembly { objects, environment, .. }, mut has_changed) = (&mut self.assembly, false);
        for (name, object) in objects.iter_mut() {
            if let Some(it) =
                object.as_collider_mut().filter(|it| it.is_still && are_moved(name, it))
            {
                (*environment, it.is_still, has_changed) =
                    (environment.with_moving(it.index), false, true);
            }
        }
        let mut liquids =
            objects.iter_mut().filter(|it| has_changed && it.1.is_liquid()).peekable();
        if liquids.peek().is_none() {
            return Ok(());
        }
        let mut solvers = liquids.filter_map(|it| it.1.as_solver_mut());
        solvers.try_for_each(|it| it.set_colliders(gpu, environment))?;
        let groups = self.assembly.groups(self.island_sets());
        self.regroup(gpu, groups, |it| !it.coupling.has_mixtures()).and_then(|()| self.compile(gpu))
    }

    /// Gives the solvers a new environment. If one refuses, all keep the old.
    fn change_colliders(
        &mut self,
        gpu: &mut Gpu,
        removed: Option<usize>,
        added: &[Collider],
    ) -> Result<()> {
        let (_loan, old) = (gpu.lend(&self.lease), self.assembly.environment.clone());
        let [old_scope, scope] =
            [0, 1].map(|it| collider_scope(self.assembly.collider_changes + it));
        let new = gpu.within(&scope, |store| old.with_colliders(store, removed, added));
        let new = new.inspect_err(|_| gpu.free_scope(&self.lease, &scope))?;
        if let Err(error) = self.give_solvers(gpu, &new) {
            // One that refuses every environment stops this where it stopped the last.
            self.give_solvers(gpu, &old).ok();
            gpu.free_scope(&self.lease, &scope);
            return self.follow_objects(gpu, |_| false).and(Err(error));
        }
        gpu.free_scope(&self.lease, &old_scope);
        (self.assembly.environment, self.is_torn) = (new, true);
        self.assembly.collider_changes += 1;
        Ok(())
    }

    fn give_solvers(&mut self, gpu: &mut Gpu, environment: &Environment) -> Result<()> {
        self.assembly.objects.iter_mut().try_for_each(|(name, object)| {
            let set = object.as_solver_mut().map(|it| it.set_colliders(gpu, environment));
            set.unwrap_or(Ok(())).map_err(|error| error.at(name))
        })
    }

    fn follow_colliders(&mut self, gpu: &mut Gpu, removed: Option<usize>) -> Result<()> {
        let times = [self.frame.saturating_sub(1), self.frame].map(|it| self.time_of(it) as f32);
        for collider in self.assembly.objects.iter_mut().filter_map(|it| it.1.as_collider_mut()) {
            collider.move_to(gpu, &self.assembly.environment, removed, times)?;
        }
        self.remake_rigid(gpu, None)?;
        self.follow_objects(gpu, |_| false)
    }
}
