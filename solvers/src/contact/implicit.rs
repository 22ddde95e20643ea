//! Vertices against colliders, inside an implicit solver's iteration.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use passflow_core::{Buffer, Kernel, Store, element};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use crate::Environment;
use crate::ops::{axpy, fill, min, sum_terms, zeros};
use crate::stepping::Clock;

/// Three planes meet in a corner, and fix a vertex entirely.
const MAX_SLOTS: usize = 3;

/// As in `trial_contacts.comp`, in edge lengths.
const SLACK: f32 = 0.1;

/// As in `contact.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Contact {
    normal: Vec3,
    gap: f32,
    surface_motion: Vec3,
    friction: f32,
    drag: Vec3,
    pressure: f32,
    has_reversed: u32,
    releases: u32,
    padding: [u32; 2],
}
element!(Contact { normal, gap, surface_motion, friction, drag, pressure, has_reversed, releases });

/// The part of a body that can touch: nothing, if there are no colliders.
pub(crate) struct Skin<'a> {
    pub vertices: &'a [u32],
    /// How stiffly the body holds each of those vertices, in N/m.
    pub elasticity: &'a [f32],
    /// The mean length of their edges, in m.
    pub spacing: f32,
    pub friction: f32,
    /// How fast a vertex that starts inside a collider comes out, in m/s.
    pub separation_speed: f32,
}

/// How sliding friction enters the matrix.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Friction {
    /// With its true derivative, for Newton's method.
    Exact,
    /// With a stiffness that is never too low, for methods without a line search.
    Secant,
}

/// The state of a solver's iteration.
#[derive(Clone, Copy)]
pub(crate) struct Iterate {
    /// The inertia of each vertex is in `w`.
    pub loads: Buffer<Vec4>,
    pub displacement: Buffer<Vec4>,
    /// The forces that are out of balance.
    pub forces: Buffer<Vec4>,
}

/// The planes that a body's vertices may meet in one step.
#[derive(Clone, Copy)]
pub(crate) struct Contacts(Buffer<Contact>);

pub(crate) struct ColliderContact {
    /// What contact adds to each vertex's diagonal block, as nine floats.
    pub springs: Buffer<f32>,
    environment: Environment,
    surface: Buffer<u32>,
    elasticity: Buffer<f32>,
    slack: f32,
    friction: f32,
    separation_speed: f32,
}

impl ColliderContact {
    pub fn new(
        store: &mut Store,
        environment: &Environment,
        vertex_count: usize,
        skin: &Skin,
    ) -> Self {
        Self {
            springs: store.zeroed("contact springs", 9 * vertex_count),
            environment: environment.clone(),
            surface: store.upload("surface vertices", skin.vertices),
            elasticity: store.upload("surface elasticity", skin.elasticity),
            slack: SLACK * skin.spacing,
            friction: skin.friction,
            separation_speed: skin.separation_speed,
        }
    }

    pub fn can_touch(&self) -> bool {
        !self.surface.is_empty()
    }

    /// Finds the planes near each vertex's `predicted` path.
    pub fn find(
        &self,
        g: &mut Graph,
        clock: &Clock,
        positions: Buffer<Vec4>,
        predicted: Buffer<Vec4>,
    ) -> Contacts {
        let contacts = g.transient("contacts", self.slots() * self.surface.len());
        if self.can_touch() {
            g.pass(&self.kernel("contact/find_planes"))
                .read("clock", clock.state)
                .read("colliders", self.environment.colliders)
                .param("travels", self.environment.travels.param)
                .read("surface", self.surface)
                .read("positions", positions)
                .read("predicted", predicted)
                .write("contacts", contacts)
                .constant("friction", self.friction)
                .constant("separation_speed", self.separation_speed)
                .over(self.surface.len());
        }
        Contacts(contacts)
    }

    /// Adds contact to the iterate's forces and sets the springs, and `changed` if they change.
    pub fn constrain(
        &self,
        g: &mut Graph,
        contacts: Contacts,
        iterate: Iterate,
        friction: Friction,
        changed: Buffer<u32>,
    ) {
        if self.can_touch() {
            g.pass(&self.kernel("contact/constrain").define("MAT3_BLOCKS", "1"))
                .read("surface", self.surface)
                .read("elasticity", self.elasticity)
                .read("loads", iterate.loads)
                .read("displacement", iterate.displacement)
                .update("contacts", contacts.0)
                .update("forces", iterate.forces)
                .update("springs", self.springs)
                .accumulate("changed", changed)
                .constant("exact_friction", friction == Friction::Exact)
                .over(self.surface.len());
        }
    }

    /// One element: the sum of the squared depths after `displacement`, then the number of
    /// contacts that press, then the number that slide.
    pub fn overlap(
        &self,
        g: &mut Graph,
        contacts: Contacts,
        displacement: Buffer<Vec4>,
    ) -> Buffer<Vec4> {
        if !self.can_touch() {
            return zeros(g, "overlap", 1);
        }
        sum_terms(g, self.kernel("contact/overlap"), self.surface.len(), |pass| {
            pass.read("surface", self.surface)
                .read("displacement", displacement)
                .read("contacts", contacts.0)
        })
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
        g.pass(&self.kernel("contact/reach"))
            .read("surface", self.surface)
            .read("displacement", displacement)
            .read("contacts", contacts.0)
            .write("shares", shares)
            .constant("slack", self.slack)
            .over(shares.len());
        min(g, shares)
    }

    /// Adds to a line search's `remainders` what the linearised contacts miss along `direction`.
    pub fn add_remainders(
        &self,
        g: &mut Graph,
        contacts: Contacts,
        displacement: Buffer<Vec4>,
        direction: Buffer<Vec4>,
        search: Buffer<Vec2>,
        remainders: Buffer<Vec4>,
    ) {
        if self.can_touch() {
            let missed = sum_terms(
                g,
                self.kernel("contact/trial_contacts").specialize("SLACK", self.slack),
                self.surface.len(),
                |pass| {
                    pass.read("surface", self.surface)
                        .read("displacement", displacement)
                        .read("direction", direction)
                        .read("search", search)
                        .read("contacts", contacts.0)
                },
            );
            axpy(g, 1.0, missed, remainders);
        }
    }

    /// Changes `displacement` so that no vertex ends behind one of its planes.
    pub fn push_out(&self, g: &mut Graph, contacts: Contacts, displacement: Buffer<Vec4>) {
        if self.can_touch() {
            g.pass(&self.kernel("contact/push_out"))
                .read("surface", self.surface)
                .read("contacts", contacts.0)
                .update("displacement", displacement)
                .over(self.surface.len());
        }
    }

    fn slots(&self) -> usize {
        self.environment.colliders.len().min(MAX_SLOTS)
    }

    fn kernel(&self, path: &'static str) -> Kernel {
        kernel(path).define("SLOTS", self.slots().to_string())
    }
}
