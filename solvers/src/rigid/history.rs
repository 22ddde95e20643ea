//! The contacts that one substep leaves for the next, and the room for them.

use glam::Vec4;
use passflow_core::{Buffer, Result, Store};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::records::{Entry, Manifold};
use super::{RigidBodies, RigidSettings};
use crate::ops::{SAFE_BINDING, copy_range, grown, zero};

/// A wall has three manifolds for each brick, and so has a packed grid.
const MANIFOLDS_PER_BODY: usize = 4;
const LEAST_USUAL_CAPACITY: usize = 1024;
/// Of a manifold, its copy, and its places in all the lists.
const MEGABYTES_EACH: f32 = 545e-6;
const SAFE_CAPACITY: usize = SAFE_BINDING / size_of::<Manifold>();

pub(super) struct History {
    pub manifolds: Buffer<Manifold>,
    /// As in `lists.glsl`.
    pub starts: Buffer<u32>,
    pub entries: Buffer<Entry>,
    /// The capacity that the last substep needed.
    pub needed: Buffer<u32>,
    /// The manifolds and the entries before the lists last grew, and whether they are still to be copied.
    outgrown: Option<[Buffer<Vec4>; 2]>,
    is_moving: Buffer<u32>,
}

impl History {
    pub fn new(store: &mut Store, bodies: usize, settings: &RigidSettings) -> Result<Self> {
        let usual = (MANIFOLDS_PER_BODY * bodies).clamp(LEAST_USUAL_CAPACITY, SAFE_CAPACITY);
        let allowed = (settings.memory_limit / MEGABYTES_EACH) as usize;
        let capacity = settings.capacity.unwrap_or(usual).min(allowed).max(1);
        let (manifolds, entries) = lists(store, capacity)?;
        Ok(Self {
            manifolds,
            starts: store.zeroed("contact starts", bodies + 1),
            entries,
            needed: store.zeroed("contacts needed", 1),
            outgrown: None,
            is_moving: store.zeroed("contacts are moving", 1),
        })
    }

    pub fn capacity(&self) -> usize {
        self.manifolds.len()
    }

    /// Replaces its manifolds with the first `count` of these.
    pub fn keep(&self, g: &mut Graph, manifolds: Buffer<Manifold>, count: Buffer<u32>) {
        g.pass(&kernel("rigid/copy_manifolds"))
            .read("manifolds", manifolds)
            .write("kept", self.manifolds)
            .over_count(count, manifolds.len());
    }

    /// Binds the blocks of `lists.glsl`.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        pass.read("starts", self.starts).read("entries", self.entries)
    }

    /// Makes room for what was `needed` and some more, in at most `limit` MB.
    pub fn grow(&mut self, store: &mut Store, needed: usize, limit: f32) -> Result<()> {
        if needed <= self.capacity() {
            return Ok(());
        }
        let capacity = grown::<Manifold>(needed, limit, |room| room as f32 * MEGABYTES_EACH)?;
        self.replace_lists(store, capacity)?;
        store.write(self.is_moving, &[1])
    }

    fn replace_lists(&mut self, store: &mut Store, capacity: usize) -> Result<()> {
        let grown = lists(store, capacity)?;
        let before = self.outgrown.replace([self.manifolds.cast(), self.entries.cast()]);
        before.into_iter().flatten().try_for_each(|buffer| store.free(buffer))?;
        for outgrown in self.outgrown.into_iter().flatten() {
            store.info_mut(outgrown.raw().id)?.name = "outgrown contacts".into();
        }
        (self.manifolds, self.entries) = grown;
        Ok(())
    }

    /// Appends passes that fill the lists from those that they outgrew, in the first run after.
    pub fn move_in(&self, g: &mut Graph) {
        let Some(outgrown) = self.outgrown else { return };
        g.when("move contacts", self.is_moving.is_nonzero(), |g| {
            for (from, to) in outgrown.into_iter().zip([self.manifolds.cast(), self.entries.cast()])
            {
                copy_range(g, (from, 0), (to, 0), from.len());
            }
        });
        zero(g, self.is_moving);
    }
}

/// What a world needs.
#[doc(hidden)]
impl RigidBodies {
    /// Makes the next substep find its contacts with no warm start.
    pub fn forget_contacts(&self, store: &mut Store) -> Result<()> {
        store.write(self.history.starts, &vec![0; self.history.starts.len()])
    }

    /// Before the first step, grows the lists to just this size, if `memory_limit` allows it.
    pub fn resize(&mut self, store: &mut Store, capacity: usize) -> Result<()> {
        let allowed = (self.settings.memory_limit / MEGABYTES_EACH) as usize;
        let is_growth = (self.history.capacity() + 1..=allowed).contains(&capacity);
        if is_growth { self.history.replace_lists(store, capacity) } else { Ok(()) }
    }
}

fn lists(store: &mut Store, capacity: usize) -> Result<(Buffer<Manifold>, Buffer<Entry>)> {
    let (largest, total) = (capacity * size_of::<Manifold>(), capacity as f32 * MEGABYTES_EACH);
    let what = format!("{capacity} rigid contacts");
    store.require_room(&what, largest as f64, 1e6 * f64::from(total))?;
    Ok((store.zeroed("kept manifolds", capacity), store.zeroed("contact entries", 2 * capacity)))
}
