//! Contact with the colliders' sharp edges, for a body that takes its own `step`.

use std::ops::Range;

use passflow_core::{Result, Store};
use passflow_graph::{Graph, Loop};

use super::surfaces::SelfContact;
use super::{CollisionSettings, Collisions, Deformable, Wireframe};
use crate::environment::Environment;

/// Its lists cannot grow, so they have this many more candidates and pairs for each of the colliders' edges. Cloth on a
/// scanned mesh needs about two pairs.
const ROOM_PER_EDGE: [usize; 2] = [64, 8];
/// Room for more would not fit the least binding that a device may have.
const MOST_EDGES: usize = 100_000;

/// The [`Collisions`] of one body with the colliders alone.
pub(crate) struct EdgeContact {
    collisions: Collisions,
    /// The indices of its buffers.
    made: Range<usize>,
}

impl EdgeContact {
    /// None if no collider could reach in between the `body`'s vertices, or if a world sees to that.
    pub fn new(
        store: &mut Store,
        body: Deformable,
        environment: &Environment,
    ) -> Result<Option<Self>> {
        if environment.is_of_world {
            return Ok(None);
        }
        let wireframes = Wireframe::of_all(environment)?;
        let edges = wireframes.iter().map(|it| it.edges.len()).sum::<usize>().min(MOST_EDGES);
        let has_sharp =
            |radius| wireframes.iter().any(|it| it.sharp_edges(radius).next().is_some());
        if edges == 0 || !has_sharp(body.sharp_radius()) {
            return Ok(None);
        }
        let settings = (&CollisionSettings::default(), None);
        let (collisions, made) = store.noting(|store| {
            let no_ties = (&[][..], SelfContact::Never);
            let mut collisions = Collisions::tied(store, &[body], no_ties, settings, environment)?;
            let usual = collisions.capacities();
            let room = [0, 1].map(|at| usual[at] + ROOM_PER_EDGE[at] * edges);
            collisions.resize(store, room).map(|()| collisions)
        })?;
        Ok(Some(Self { collisions, made }))
    }

    /// Puts a `new` one in its `place`, and frees the last.
    pub fn replace(store: &mut Store, place: &mut Option<Self>, new: Option<Self>) {
        if let Some(old) = std::mem::replace(place, new) {
            store.free_where(|index, _| old.made.contains(&index));
        }
    }

    /// Appends a frame of its `body`, and returns the loops of any implicit solve.
    pub fn step(&self, g: &mut Graph, body: Deformable) -> Option<[Loop; 2]> {
        let loops = self.collisions.step_frame(g, &[body], &|_, _, _| ());
        body.0.end_frame(g);
        loops
    }
}
