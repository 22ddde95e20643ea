//! Contact with the colliders' sharp edges, for a body that takes its own `step`.

use std::ops::Range;

use passflow_core::{Result, Store};
use passflow_graph::{Graph, Loop};

use super::surfaces::SelfContact;
use super::{CollisionSettings, Collisions, Deformable, Wireframe};
use crate::environment::Environment;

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
        if !wireframes.iter().any(|it| it.sharp_edges(body.sharp_radius()).next().is_some()) {
            return Ok(None);
        }
        let settings = (&CollisionSettings::default(), None);
        let (collisions, made) = store.noting(|store| {
            Collisions::tied(store, &[body], (&[], SelfContact::Never), settings, environment)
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
