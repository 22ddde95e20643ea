//! Contact inside a solid's implicit iteration, decided from the forces that are out of balance.

use glam::{Vec2, Vec4};
use passflow_core::Buffer;
use passflow_graph::Graph;

use super::{ColliderContact, Contacts};
use crate::environment::Clock;
use crate::implicit::Iterate;
use crate::ops::{fill, max_term, min, partial_sums};

/// As in `trial_contacts.comp`, in edge lengths.
const SLACK: f32 = 0.1;

/// How sliding friction enters the matrix.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Friction {
    /// With its true derivative, for Newton's method.
    Exact,
    /// With a stiffness that is never too low, for methods without a line search.
    Secant,
}

impl ColliderContact {
    /// Adds contact to the iterate's forces and sets its springs, and `changed` if they change.
    pub fn constrain(
        &self,
        g: &mut Graph,
        contacts: Contacts,
        iterate: Iterate,
        friction: Friction,
        changed: Buffer<u32>,
    ) {
        self.for_each_vertex(g, "contact/constrain", |pass| {
            pass.read("elasticity", iterate.elasticity)
                .read("loads", iterate.loads)
                .read("displacement", iterate.displacement)
                .update("contacts", contacts.0)
                .update("forces", iterate.forces)
                .update("springs", iterate.springs)
                .accumulate("changed", changed)
                .constant("exact_friction", friction == Friction::Exact)
        });
    }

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
        momentum: Buffer<Vec4>,
        thickness: f32,
    ) -> Buffer<f32> {
        let contacts = self.find(g, start, falling);
        max_term(g, self.kernel("contact/urgency"), self.surface.len(), |pass| {
            pass.read("clock", start.0.state)
                .read("surface", self.surface)
                .read("contacts", contacts.0)
                .read("falling", falling)
                .read("momentum", momentum)
                .constant("thickness", thickness)
        })
    }

    /// The terms of a line search's remainders for what the linearised contacts miss along `direction`.
    pub fn remainders(
        &self,
        g: &mut Graph,
        contacts: Contacts,
        displacement: Buffer<Vec4>,
        direction: Buffer<Vec4>,
        search: Buffer<Vec2>,
    ) -> Option<Buffer<Vec4>> {
        self.can_touch().then(|| {
            let terms = self.kernel("contact/trial_contacts");
            partial_sums(g, terms, self.surface.len(), |pass| {
                pass.read("surface", self.surface)
                    .read("displacement", displacement)
                    .read("direction", direction)
                    .read("search", search)
                    .read("contacts", contacts.0)
                    .constant("slack", SLACK * self.spacing)
            })
        })
    }
}
