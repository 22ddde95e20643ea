//! Contact inside cloth's implicit iteration, by the multipliers of `augmented.glsl`.

use glam::Vec4;
use passflow_core::{Buffer, Store};
use passflow_graph::Graph;

use super::{ColliderContact, Contacts};
use crate::implicit::{Iterate, NewtonStep};
use crate::stepping::Prediction;

/// The force of contact on each vertex that can touch, kept from one step to start the next.
#[derive(Clone, Copy)]
pub(crate) struct Reactions(Buffer<Vec4>);

impl ColliderContact {
    pub fn reactions(&self, store: &mut Store) -> Reactions {
        Reactions(store.zeroed("contact reactions", self.surface.len()))
    }

    pub fn start_multipliers(
        &self,
        g: &mut Graph,
        contacts: Contacts,
        reactions: Reactions,
        prediction: Prediction,
    ) {
        self.for_each_vertex(g, "contact/start_multipliers", |pass| {
            pass.read("loads", prediction.loads)
                .read("falling", prediction.falling)
                .read("reactions", reactions.0)
                .update("contacts", contacts.0)
        });
    }

    /// Adds contact to the iterate's forces and springs.
    pub fn add_springs(&self, g: &mut Graph, contacts: Contacts, iterate: Iterate) {
        self.for_each_vertex(g, "contact/add_springs", |pass| {
            pass.read("elasticity", self.elasticity)
                .read("loads", iterate.loads)
                .read("displacement", iterate.displacement)
                .read("contacts", contacts.0)
                .update("forces", iterate.forces)
                .update("springs", iterate.springs)
        });
    }

    /// Comes before the iterate takes its `step`.
    pub fn update_multipliers(
        &self,
        g: &mut Graph,
        contacts: Contacts,
        reactions: Reactions,
        iterate: Iterate,
        step: &NewtonStep,
    ) {
        self.for_each_vertex(g, "contact/update_multipliers", |pass| {
            pass.read("elasticity", self.elasticity)
                .read("loads", iterate.loads)
                .read("displacement", iterate.displacement)
                .read("direction", step.direction)
                .read("search", step.search)
                .update("contacts", contacts.0)
                .write("reactions", reactions.0)
        });
    }
}
