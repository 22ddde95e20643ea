//! What a solid's step can tell of its colliders before it is solved.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::{ColliderContact, Contacts, Reactions};
use crate::environment::Clock;
use crate::ops::{fill, max_term, min, sum_terms};

/// How far a guess may take a vertex into a collider, in edge lengths.
const SLACK: f32 = 0.1;

impl ColliderContact {
    /// One element: the share of `displacement` that takes no vertex far into a collider.
    pub fn reach(
        &self,
        g: &mut Graph,
        contacts: Contacts,
        displacement: Buffer<Vec4>,
    ) -> Buffer<f32> {
        if !self.can_touch() {
            let whole = g.transient("reach", 1);
            fill(g, whole, 1.0);
            return whole;
        }
        let shares = g.transient("reach", self.surface.len());
        self.for_each_vertex(g, "contact/reach", |pass| {
            pass.read("displacement", displacement)
                .read("contacts", contacts.0)
                .write("shares", shares)
                .constant("slack", SLACK * self.spacing)
        });
        min(g, shares)
    }

    /// One element, as in `urgency.comp`, for a body that is `falling` from its `start`.
    pub fn urgency(
        &self,
        g: &mut Graph,
        start: (&Clock, Buffer<Vec4>),
        falling: Buffer<Vec4>,
        (momentum, reactions): (Buffer<Vec4>, Reactions),
        thickness: f32,
    ) -> Buffer<f32> {
        let contacts = self.find(g, start, falling);
        let pressing: Buffer<Vec4> =
            sum_terms(g, kernel("contact/squeeze"), self.surface.len(), |pass| {
                pass.read("reactions", reactions.0)
            });
        max_term(g, self.kernel("contact/urgency"), self.surface.len(), |pass| {
            pass.read("clock", start.0.state)
                .read("surface", self.surface)
                .read("contacts", contacts.0)
                .read("falling", falling)
                .read("momentum", momentum)
                .read("pressing", pressing)
                .constant("thickness", thickness)
        })
    }
}
