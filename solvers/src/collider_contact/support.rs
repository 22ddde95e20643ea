//! Colliders under a position-based body that other bodies press on.

use glam::Vec4;
use passflow_core::Buffer;
use passflow_graph::Graph;

use super::{ColliderContact, Contacts};
use crate::ops::zeros;
use crate::stepping::State;

/// For the substeps of one step.
pub(crate) struct Support<'a> {
    contact: &'a ColliderContact,
    contacts: Contacts,
    /// As in `project.comp`.
    sums: Buffer<Vec4>,
}

impl ColliderContact {
    pub fn support(&self, g: &mut Graph) -> Option<Support<'_>> {
        let kept = self.kept.filter(|_| self.can_touch())?;
        let sums = zeros(g, "contact sums", kept.len());
        Some(Support { contact: self, contacts: Contacts(kept), sums })
    }
}

impl Support<'_> {
    /// Gives the planes of this substep the last word on its `displacement`.
    pub fn project(&self, g: &mut Graph, state: &State, displacement: Buffer<Vec4>) {
        let Self { contact, contacts, sums } = *self;
        let pass = g.pass(&contact.kernel("contact/project").define("SUMMED", "1"));
        ColliderContact::project(pass, state, contacts, displacement)
            .read("surface", contact.surface)
            .update("sums", sums)
            .over(contact.surface.len());
    }

    /// Comes after so many `substeps`. A load's proxies yield in them, so the last shows little of it.
    pub fn report_means(&self, g: &mut Graph, substeps: usize) {
        g.pass(&self.contact.kernel("contact/report_means"))
            .read("sums", self.sums)
            .update("contacts", self.contacts.0)
            .constant("substeps", substeps as f32)
            .over(self.sums.len());
    }
}
