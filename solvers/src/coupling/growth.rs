//! More room for a coupling's lists of contacts.

use passflow_core::{Error, ErrorKind, Result, Store};

use super::Coupling;
use crate::collision::Collisions;
use crate::rigid::RigidBodies;

impl Coupling {
    /// Makes room after a run has ended with `error`, if that is an [`Overflow`](ErrorKind::Overflow).
    /// Give it the parties' `rigid` bodies, if they have any. Build and compile the graph again: its
    /// first run then repeats that frame from its start, for all the parties.
    ///
    /// # Errors
    /// The `error` itself if it is another, or [`Limit`](ErrorKind::Limit) if the lists would pass
    /// their `memory_limit`.
    pub fn grow(
        &mut self,
        store: &mut Store,
        rigid: Option<&mut RigidBodies>,
        error: Error,
    ) -> Result<()> {
        let ErrorKind::Overflow { needed, capacity, .. } = error.kind() else { return Err(error) };
        let rigid = rigid.filter(|it| it.room().1 == capacity);
        if rigid.is_none() && !self.collisions.as_ref().is_some_and(|it| it.has_list_of(capacity)) {
            return Err(error);
        }
        self.rewind.iter_mut().try_for_each(|it| it.ask(store))?;
        if let Some(rigid) = rigid {
            self.change_lists(store, rigid, |rigid, store| rigid.grow(store, needed))?;
        }
        self.collisions.iter_mut().try_for_each(|it| it.restart(store, needed, capacity))
    }

    fn change_lists(
        &mut self,
        store: &mut Store,
        rigid: &mut RigidBodies,
        change: impl FnOnce(&mut RigidBodies, &mut Store) -> Result<()>,
    ) -> Result<()> {
        let before = rigid.lists();
        store.within("rigid", |store| change(rigid, store))?;
        for (old, new) in before.into_iter().zip(rigid.lists()) {
            self.rewind.iter_mut().for_each(|it| it.replace(store, old, new));
        }
        Ok(())
    }
}

/// What a checkpoint needs.
#[doc(hidden)]
impl Coupling {
    /// As [`Collisions::capacities`], if it has deformable bodies.
    pub fn capacities(&self) -> Option<[usize; 2]> {
        self.collisions.as_ref().map(Collisions::capacities)
    }

    /// As [`Collisions::resize`] and [`RigidBodies::resize`].
    pub fn resize(
        &mut self,
        store: &mut Store,
        colliding: [usize; 2],
        rigid: Option<(&mut RigidBodies, usize)>,
    ) -> Result<()> {
        if let Some((rigid, capacity)) = rigid {
            self.change_lists(store, rigid, |rigid, store| rigid.resize(store, capacity))?;
        }
        self.collisions.iter_mut().try_for_each(|it| it.resize(store, colliding))
    }
}
