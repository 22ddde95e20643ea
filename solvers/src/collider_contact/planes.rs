//! Vertices against colliders, each of which a tangent plane stands in for during a step.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Download, Kernel, Param, Result, Store, element};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use crate::environment::{
    Clock, ContactMaterial, Environment, SharedMaterial, Side, Touch, Travel,
};
use crate::loads::Wrenches;
use crate::ops::{sum_terms, zeros};
use crate::stepping::State;

/// Three planes meet in a corner, and fix a vertex entirely.
const MAX_SLOTS: usize = 3;

/// A body that starts inside a collider comes out by its own radius in this many seconds.
const SEPARATION_TIME: f32 = 0.5;

/// As in `contact.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Contact {
    normal: Vec3,
    gap: f32,
    surface_motion: Vec3,
    friction: f32,
    drag: Vec3,
    pressure: f32,
    collider: u32,
    padding: [u32; 3],
}
element!(Contact { normal, gap, surface_motion, friction, drag, pressure, collider });

/// The part of a body that can touch.
#[derive(Default)]
pub(crate) struct Skin<'a> {
    pub vertices: &'a [u32],
    /// How stiffly the body holds each of those vertices, in N/m, for an implicit step.
    pub elasticity: &'a [f32],
    /// The mean length of their edges, in m.
    pub spacing: f32,
    /// How far they stay from a collider, in m.
    pub radius: f32,
    /// The least that they stay from an open mesh, in m.
    pub open_gap: f32,
    /// The row of each in a table of materials, unless all have the first.
    pub material_of: &'a [u32],
    /// Whether a step's contacts outlast it, for the host to read.
    pub is_reported: bool,
    /// The body's radius, in m.
    pub size: f32,
}

/// The planes that a body's vertices may meet in one step.
#[derive(Clone, Copy)]
pub(crate) struct Contacts(pub(super) Buffer<Contact>);

pub(crate) struct ColliderContact {
    pub(super) surface: Buffer<u32>,
    pub(super) elasticity: Buffer<f32>,
    pub(super) spacing: f32,
    environment: Environment,
    radius: f32,
    open_gap: f32,
    materials: Param<ContactMaterial>,
    material_of: Buffer<u32>,
    pub(super) kept: Option<Buffer<Contact>>,
    /// The body's radius, in m.
    pub(super) size: f32,
}

impl ColliderContact {
    pub fn new(
        store: &mut Store,
        environment: &Environment,
        materials: &[SharedMaterial],
        skin: &Skin,
    ) -> Self {
        let contacts = slots(environment) * skin.vertices.len();
        Self {
            kept: skin.is_reported.then(|| store.zeroed("collider contacts", contacts)),
            surface: store.upload("surface vertices", skin.vertices),
            elasticity: store.upload("surface elasticity", skin.elasticity),
            spacing: skin.spacing,
            environment: environment.clone(),
            radius: skin.radius,
            open_gap: skin.open_gap,
            materials: SharedMaterial::table(store, materials),
            material_of: store.upload("surface materials", skin.material_of),
            size: skin.size,
        }
    }

    pub fn can_touch(&self) -> bool {
        !self.surface.is_empty() && slots(&self.environment) > 0
    }

    /// Meets the colliders of another `environment`, in the graphs built from now on.
    pub fn set_colliders(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        if let Some(kept) = &mut self.kept {
            store.free(*kept)?;
            *kept = store.zeroed("collider contacts", slots(environment) * self.surface.len());
        }
        self.environment = environment.clone();
        Ok(())
    }

    /// Finds the planes near each vertex's `predicted` path, from its `start`.
    pub fn find(
        &self,
        g: &mut Graph,
        start: (&Clock, Buffer<Vec4>),
        predicted: Buffer<Vec4>,
    ) -> Contacts {
        self.find_planes(g, start, predicted, false)
    }

    /// The same for a `predicted` correction to a step that has reached its `end`.
    pub fn find_again(
        &self,
        g: &mut Graph,
        end: (&Clock, Buffer<Vec4>),
        predicted: Buffer<Vec4>,
    ) -> Contacts {
        self.find_planes(g, end, predicted, true)
    }

    fn find_planes(
        &self,
        g: &mut Graph,
        from: (&Clock, Buffer<Vec4>),
        predicted: Buffer<Vec4>,
        has_arrived: bool,
    ) -> Contacts {
        let count = slots(&self.environment) * self.surface.len();
        let kept = self.kept.filter(|_| !has_arrived);
        let contacts = kept.unwrap_or_else(|| g.transient("contacts", count));
        self.for_each_vertex(g, "contact/find_planes", |pass| {
            (self.bind_colliders(pass, from))
                .read("predicted", predicted)
                .write("contacts", contacts)
                .constant("open_gap", self.open_gap)
                .constant("spacing", self.spacing)
                .constant("separation_speed", self.size / SEPARATION_TIME)
                .constant("has_arrived", has_arrived)
        });
        Contacts(contacts)
    }

    /// One element: the sum of the squared depths after `displacement`, then the number of
    /// contacts that press, then the number that have friction.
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

    /// Runs the passes of `project` for some `iterations`, with position-based contact after each.
    pub fn iterate(
        &self,
        g: &mut Graph,
        state: &State,
        displacement: Buffer<Vec4>,
        iterations: usize,
        project: impl FnOnce(&mut Graph),
    ) {
        let contacts = self.find(g, state.start(), displacement);
        g.repeat("project", iterations, |g| {
            project(g);
            self.for_each_vertex(g, "contact/project", |pass| {
                Self::project(pass, state, contacts, displacement)
            });
        });
        // A lone plane has been met already.
        if slots(&self.environment) > 1 {
            self.push_out(g, state.start(), contacts, displacement);
        }
    }

    pub(super) fn project<'g>(
        pass: PassBuilder<'g>,
        state: &State,
        contacts: Contacts,
        displacement: Buffer<Vec4>,
    ) -> PassBuilder<'g> {
        pass.update("contacts", contacts.0)
            .update("displacement", displacement)
            .write("touched", state.touched)
    }

    /// Changes `displacement` so that no vertex ends behind one of its planes or crosses a mesh.
    pub fn push_out(
        &self,
        g: &mut Graph,
        start: (&Clock, Buffer<Vec4>),
        contacts: Contacts,
        displacement: Buffer<Vec4>,
    ) {
        self.for_each_vertex(g, "contact/push_out", |pass| {
            pass.read("contacts", contacts.0).update("displacement", displacement)
        });
        if self.environment.colliders.has_meshes() {
            self.for_each_vertex(g, "contact/stop_at_meshes", |pass| {
                self.bind_colliders(pass, start).update("displacement", displacement)
            });
        }
    }

    /// The contacts of the last step of the body that has this `state`. Short steps have found them as
    /// shifts, and implicit ones as forces.
    pub fn touches(
        &self,
        gpu: &mut impl Download,
        state: &State,
        are_shifts: bool,
    ) -> Result<Vec<Touch>> {
        let Some(kept) = self.kept.filter(|_| self.can_touch()) else { return Ok(Vec::new()) };
        let (surface, positions) = (gpu.download(self.surface)?, gpu.download(state.positions)?);
        let (inertias, step) =
            (gpu.download(state.inertias)?, gpu.download(state.clock.step())?[0]);
        let touch = |(at, it): (usize, Contact)| {
            let vertex = surface[at / slots(&self.environment)] as usize;
            let scale = if are_shifts { inertias[vertex] / (step * step) } else { 1.0 };
            let collider = &self.environment.colliders.materials[it.collider as usize];
            Touch {
                sides: [&state.material, collider].map(|it| Side::Solid(it.clone(), 0)),
                point: positions[vertex].truncate() - self.radius * it.normal,
                normal: it.normal,
                force: scale * (it.pressure * it.normal + it.drag),
            }
        };
        let contacts = gpu.download(kept)?.into_iter().enumerate();
        Ok(contacts.filter(|(_, it)| it.pressure > 0.0).map(touch).collect())
    }

    /// Adds those contacts to the colliders' `loads`.
    pub fn load_colliders(&self, g: &mut Graph, state: &State, are_shifts: bool, loads: Wrenches) {
        let Some(kept) = self.kept else { return };
        self.for_each_vertex(g, "loads/of_planes", |pass| {
            (loads.bind(pass).param("travels", self.travels()))
                .read("step", state.clock.step())
                .read("positions", state.positions)
                .read("inertias", state.inertias)
                .read("contacts", kept)
                .constant("radius", self.radius)
                .constant("are_shifts", u32::from(are_shifts))
        });
    }

    pub fn travels(&self) -> Param<Travel> {
        self.environment.colliders.travels.param
    }

    /// Its vertices' elasticity.
    pub fn moduli(&self) -> Buffer<f32> {
        self.elasticity
    }

    /// Runs the kernel at `path` over the vertices that can touch, if there are any.
    pub(super) fn for_each_vertex(
        &self,
        g: &mut Graph,
        path: &'static str,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) {
        if self.can_touch() {
            bind(g.pass(&self.kernel(path))).read("surface", self.surface).over(self.surface.len());
        }
    }

    pub(super) fn kernel(&self, path: &'static str) -> Kernel {
        let kernel = kernel(path)
            .define("SLOTS", slots(&self.environment).to_string())
            .define("MAT3_BLOCKS", "1");
        let kernel = self.environment.colliders.fit(kernel);
        let meets_colliders = matches!(path, "contact/find_planes" | "contact/stop_at_meshes");
        if meets_colliders { self.environment.filter.fit(kernel) } else { kernel }
    }

    fn bind_colliders<'g>(
        &self,
        pass: PassBuilder<'g>,
        (clock, positions): (&Clock, Buffer<Vec4>),
    ) -> PassBuilder<'g> {
        (self.environment.filter.bind(self.environment.colliders.bind(pass)))
            .param("collider_materials", self.environment.colliders.material_table)
            .param("materials", self.materials)
            .read("material_of", self.material_of)
            .param("travels", self.environment.colliders.travels.param)
            .read("clock", clock.state)
            .read("positions", positions)
            .constant("radius", self.radius)
    }
}

fn slots(Environment { colliders, .. }: &Environment) -> usize {
    if colliders.has_meshes() { MAX_SLOTS } else { colliders.records.len().min(MAX_SLOTS) }
}
