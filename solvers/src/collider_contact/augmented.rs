//! Contact inside an implicit iteration, by the multipliers of `augmented.glsl`.

use glam::Vec4;
use passflow_core::{Buffer, Store};
use passflow_graph::{Graph, PassBuilder};

use super::{ColliderContact, Contacts};
use crate::implicit::{Iterate, NewtonStep};
use crate::ops::{partial_sums, sum_terms, zeros};
use crate::stepping::{Corrector, Prediction, State};

/// As in `start_multipliers.comp`, in edge lengths.
const NEARNESS: f32 = 0.05;

/// A push of less than this share of a body's size is lost in the rounding of its positions.
const ROUNDING: f32 = 5.0 * f32::EPSILON;

/// How stiff the springs are. Stiffer ones hold better within one iteration, but let go over more of them.
#[derive(Clone, Copy)]
pub(crate) struct Penalty {
    /// Across the surface and along it, as multiples of a vertex's inertia.
    across: f32,
    along: f32,
    /// They add this share of its elasticity, up to so many times the whole body's inertia.
    of_elasticity: f32,
    most: f32,
    /// Whether sliding has its true stiffness, which is zero along the slip. That needs a line search.
    is_exact: bool,
    /// Whether pushing a vertex out would strain the body.
    is_solid: bool,
}

impl Penalty {
    pub const CLOTH: Self =
        Self { of_elasticity: 0.01, most: 1e12, is_solid: false, ..Self::SOLID };
    pub const SOLID: Self = Self {
        across: 90.0,
        along: 30.0,
        of_elasticity: 0.2,
        most: 1000.0,
        is_exact: true,
        is_solid: true,
    };
    /// Its many rough iterations would make stiff springs ring.
    pub const PROJECTIVE: Self =
        Self { across: 10.0, along: 10.0, of_elasticity: 1.0, is_exact: false, ..Self::SOLID };
}

/// The force of contact on each vertex that can touch, kept from one step to start the next.
#[derive(Clone, Copy)]
pub(crate) struct Reactions(pub Buffer<Vec4>);

/// One step's contacts.
#[derive(Clone, Copy)]
pub(crate) struct Multipliers<'a> {
    contact: &'a ColliderContact,
    contacts: Contacts,
    reactions: Reactions,
    loads: Buffer<Vec4>,
    /// As in `stiffen.comp`.
    stiffnesses: Buffer<Vec4>,
    /// The displacements that the springs were found at, so that the step need not wait for their update.
    linearised_at: Buffer<Vec4>,
    penalty: Penalty,
}

impl ColliderContact {
    pub fn reactions(&self, store: &mut Store) -> Reactions {
        Reactions(store.zeroed("contact reactions", self.surface.len()))
    }

    /// For a step that does not start from the last one's.
    pub fn no_reactions(&self, g: &mut Graph) -> Reactions {
        Reactions(zeros(g, "contact reactions", self.surface.len()))
    }

    /// Guesses the forces of the `contacts`.
    pub fn start_multipliers(
        &self,
        g: &mut Graph,
        contacts: Contacts,
        reactions: Reactions,
        Prediction { loads, falling, .. }: Prediction,
        penalty: Penalty,
    ) -> Multipliers<'_> {
        self.for_each_vertex(g, "contact/start_multipliers", |pass| {
            pass.read("loads", loads)
                .read("falling", falling)
                .read("reactions", reactions.0)
                .update("contacts", contacts.0)
                .constant("nearness", NEARNESS * self.spacing)
        });
        let [stiffnesses, linearised_at] = ["contact stiffnesses", "linearised at"]
            .map(|name| g.transient(name, self.surface.len()));
        Multipliers {
            contact: self,
            contacts,
            reactions,
            loads,
            stiffnesses,
            linearised_at,
            penalty,
        }
    }
}

impl Multipliers<'_> {
    /// Chooses the springs' stiffness, which must outweigh the `coupled` stiffness of other bodies.
    pub fn stiffen(self, g: &mut Graph, coupled: Option<Buffer<f32>>) {
        let Self { contact, loads, penalty, .. } = self;
        if !contact.can_touch() {
            return;
        }
        let kernel = contact.kernel("contact/stiffen");
        let pass = match coupled {
            Some(coupled) => g.pass(&kernel.define("COUPLED", "1")).read("coupled", coupled),
            None => g.pass(&kernel),
        };
        pass.read("surface", contact.surface)
            .read("elasticity", contact.elasticity)
            .read("loads", loads)
            .write("stiffnesses", self.stiffnesses)
            .constant("across", penalty.across)
            .constant("along", penalty.along)
            .constant("of_elasticity", penalty.of_elasticity)
            .constant("most", penalty.most * loads.len() as f32)
            .constant("is_exact", penalty.is_exact)
            .over(contact.surface.len());
    }

    /// Adds contact to the iterate's forces and springs.
    pub fn add_springs(self, g: &mut Graph, iterate: Iterate) {
        self.contact.for_each_vertex(g, "contact/add_springs", |pass| {
            self.bind(pass, iterate)
                .read("contacts", self.contacts.0)
                .write("linearised_at", self.linearised_at)
                .update("forces", iterate.forces)
                .update("springs", iterate.springs)
        });
    }

    /// The terms of a line search's remainders for the springs that its `step` would press.
    pub fn missed_springs(
        self,
        g: &mut Graph,
        iterate: Iterate,
        step: NewtonStep,
    ) -> Option<Buffer<Vec4>> {
        let contact = self.contact;
        contact.can_touch().then(|| {
            partial_sums(
                g,
                contact.kernel("contact/trial_springs"),
                contact.surface.len(),
                |pass| {
                    self.bind(pass, iterate)
                        .read("direction", step.direction)
                        .read("search", step.search)
                        .read("surface", contact.surface)
                        .read("contacts", self.contacts.0)
                },
            )
        })
    }

    /// Follows a `step` from where the springs were last added.
    pub fn update(self, g: &mut Graph, step: NewtonStep) {
        self.contact.for_each_vertex(g, "contact/update_multipliers", |pass| {
            pass.read("stiffnesses", self.stiffnesses)
                .read("linearised_at", self.linearised_at)
                .read("direction", step.direction)
                .read("search", step.search)
                .update("contacts", self.contacts.0)
                .write("reactions", self.reactions.0)
        });
    }

    /// As [`ColliderContact::overlap`]. In a solid, a depth counts for more if pushing it out would strain it much.
    pub fn overlap(self, g: &mut Graph, displacement: Buffer<Vec4>) -> Buffer<Vec4> {
        let contact = self.contact;
        if !(self.penalty.is_solid && contact.can_touch()) {
            return contact.overlap(g, self.contacts, displacement);
        }
        let terms = contact.kernel("contact/overlap").define("WEIGHTED", "1");
        sum_terms(g, terms, contact.surface.len(), |pass| {
            pass.read("surface", contact.surface)
                .read("displacement", displacement)
                .read("contacts", self.contacts.0)
                .read("elasticity", contact.elasticity)
                .read("loads", self.loads)
                .constant("rounding", ROUNDING * contact.size)
        })
    }

    /// Adds the forces of a correction to the contacts that the body with this `state` reports.
    pub fn report(self, g: &mut Graph, state: &State, corrector: Corrector) {
        let Some(kept) = self.contact.kept else { return };
        self.contact.for_each_vertex(g, "contact/add_correction", |pass| {
            pass.read("step", state.clock.step())
                .read("brevity", corrector.brevity)
                .read("inertias", state.inertias)
                .read("found", self.contacts.0)
                .update("contacts", kept)
        });
    }

    fn bind<'g>(self, pass: PassBuilder<'g>, iterate: Iterate) -> PassBuilder<'g> {
        pass.read("stiffnesses", self.stiffnesses).read("displacement", iterate.displacement)
    }
}
