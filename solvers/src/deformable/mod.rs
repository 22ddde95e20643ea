//! What cloth, soft bodies and shell bodies share, and what they must give to collide with others.

pub(crate) mod grip;
mod inflation;
mod position_based;

use glam::{UVec4, Vec2, Vec3, Vec4};
use passflow_core::mesh::{Embedded, Hierarchy, bounds, keep_used, without_slivers};
use passflow_core::{Buffer, Download, Result, Store};
use passflow_graph::{Graph, Loop};

pub(crate) use self::inflation::Inflation;
pub(crate) use self::position_based::PositionBased;
use crate::collider_contact::ColliderContact;
use crate::environment::{SharedMaterial, Touch, Travels};
use crate::implicit::Energy;
use crate::loads::{LoadsReadback, Reactions, Wrenches};
use crate::ops::{copied, copy};
pub(crate) use crate::stepping::Moduli;
use crate::stepping::{Corrector, State, Vertices};

/// The default thickness, in edge lengths, and its limit as a share of the body's size.
const THICKNESS_PER_EDGE: f32 = 0.2;
const THICKNESS_PER_SIZE: f32 = 0.005;

/// In edge lengths. A ball of this radius goes a twenty-fifth of an edge in between two vertices.
const SHARP_RADIUS: f32 = 3.0;

/// A cloth, a soft body or a shell body. Make one with `(&body).into()`.
#[derive(Clone, Copy)]
pub struct Deformable<'a>(pub(crate) &'a dyn Member);

impl Deformable<'_> {
    /// Whether it steps implicitly, and not in short substeps.
    pub fn is_implicit(self) -> bool {
        self.0.is_implicit()
    }
}

/// What a world needs.
#[doc(hidden)]
impl Deformable<'_> {
    pub fn vertices(self) -> Vertices {
        self.0.state().vertices()
    }

    pub fn pins(self) -> Travels {
        self.0.state().pins.travels.clone()
    }

    /// A solid in one piece seldom does.
    pub(crate) fn is_likely_to_meet_itself(self) -> bool {
        let Hull { is_solid, exterior, .. } = self.0.hull();
        (!is_solid || self.0.is_cut()) && exterior.meets_itself
    }

    /// Whether its implicit steps are of first order.
    pub(crate) fn needs_euler(self) -> bool {
        self.is_implicit() && self.0.state().bdf.is_none() && self.0.corrector().is_none()
    }

    /// A collider that curves with less than this radius, in m, would reach in between its vertices.
    pub(crate) fn sharp_radius(self) -> f32 {
        SHARP_RADIUS * self.0.boundary().spacing()
    }

    pub fn material(self) -> SharedMaterial {
        self.0.state().material.clone()
    }

    /// Its contacts with colliders in the last step.
    pub(crate) fn touches(self, gpu: &mut impl Download) -> Result<Vec<Touch>> {
        let read = |it: &ColliderContact| it.touches(gpu, self.0.state(), !self.is_implicit());
        self.0.collider_contact().map_or(Ok(Vec::new()), read)
    }

    pub(crate) fn load_colliders(self, g: &mut Graph, loads: Wrenches) {
        let contact = self.0.collider_contact();
        contact
            .iter()
            .for_each(|it| it.load_colliders(g, self.0.state(), !self.is_implicit(), loads));
    }

    /// Its load on each pin after a step, about that pin's centre, if it has pins and knows.
    pub fn pin_loads(self, g: &mut Graph) -> Option<LoadsReadback> {
        let State { pins, clock, masses, .. } = self.0.state();
        let forces = (!pins.is_empty()).then(|| self.0.reactions(g))??;
        Some(pins.loads(g, clock, *masses, forces))
    }

    /// Its positions and its velocities, each vertex at rest, and the mass of each that is free.
    pub fn particles(&self) -> ([Buffer<Vec4>; 2], &[Vec3], Vec<f32>) {
        let State { positions, velocities, host_masses, scale, .. } = self.0.state();
        let masses = host_masses.iter().map(|it| it * scale.density).collect();
        ([*positions, *velocities], self.0.edges().0, masses)
    }

    /// Spreads a `force` over it by mass, in the runs that follow.
    pub fn set_force(self, store: &mut Store, force: Vec3) {
        let (acceleration, mass) = (self.0.state().acceleration, self.0.state().free_mass());
        store.set(acceleration, if mass > 0.0 { force.extend(0.0) / mass } else { Vec4::ZERO });
    }

    /// Whether a force acts on it in the next run, or a pin moves.
    pub fn is_driven(self, store: &Store) -> bool {
        !store.is_zero(self.0.state().acceleration) || self.pins().move_in(store)
    }

    /// All that follows its stiffness.
    pub fn moduli(self) -> Vec<Moduli> {
        self.0.moduli()
    }

    /// Takes back the added mass that a coupling has given it, and forgets its last step.
    pub fn restart_in(self, g: &mut Graph) {
        let state = self.0.state();
        copy(g, state.free_masses, state.inertias);
        state.bdf.iter().for_each(|it| it.restart_in(g));
    }

    /// Forgets its last step, whose motion a host has replaced.
    pub fn restart(self, store: &mut Store) -> Result<()> {
        self.0.state().bdf.map_or(Ok(()), |it| it.restart(store))
    }
}

/// A moment in a body's substep at which [`step_with`](crate::collision::Collisions::step_with) takes more passes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Phase {
    /// Passes may add to the external force on each vertex, in N.
    Forces(Buffer<Vec4>),
    /// Passes may change the `xyz` of how far each vertex moves, in m. Contact has the last word.
    Displacement(Buffer<Vec4>),
}

pub(crate) type Extension<'a> = &'a dyn Fn(&mut Graph, Phase);

pub(crate) trait Member {
    fn state(&self) -> &State;

    fn hull(&self) -> Hull;

    fn collider_contact(&self) -> Option<&ColliderContact> {
        None
    }

    fn moduli(&self) -> Vec<Moduli> {
        Vec::new()
    }

    /// What it does to its pinned vertices after a step, unless some of that is not kept.
    fn reactions(&self, _g: &mut Graph) -> Option<Reactions> {
        None
    }

    /// How many times as heavy a `vertex` is as it was made.
    fn density_at(&self, _vertex: u32) -> f32 {
        self.state().scale.density
    }

    /// The surface that its own vertices make, where it carries another.
    fn boundary(&self) -> Hull {
        self.hull()
    }

    /// Its vertices at rest, and the edges that brace them, which may come more than once.
    fn edges(&self) -> (&[Vec3], Vec<[u32; 2]>);

    /// Or else it is position-based or explicit.
    fn is_implicit(&self) -> bool;

    /// Whether its settings leave its substeps open.
    fn may_divide(&self) -> bool;

    /// What one step leaves for the next, besides its state.
    fn history(&self) -> Vec<Buffer<u32>>;

    fn is_cut(&self) -> bool {
        false
    }

    /// Whether it takes short steps through an impact.
    fn may_rebound(&self) -> bool {
        false
    }

    /// Asks for those, before each step.
    fn limit_step(&self, _g: &mut Graph, _limit: StepLimit) {}

    /// Appends a frame in which it meets only colliders. The rigid bodies' proxy has none. Returns the
    /// outer and the linear loop of each solve that the device may choose.
    fn step_with(&self, _g: &mut Graph, _extend: Extension) -> Vec<[Loop; 2]> {
        Vec::new()
    }

    /// Takes up the external `forces` of a substep.
    fn open_step(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Stepping<'_>;

    /// If it is rigid, what corrects the step that it has taken.
    fn corrector(&self) -> Option<Corrector> {
        None
    }

    /// Where its vertices were before that step, or else are now.
    fn starts(&self, g: &mut Graph) -> Buffer<Vec4> {
        copied(g, "starts", self.state().positions)
    }

    /// If it is rigid, what makes its vertices' shifts so in each of a step's short `substeps`.
    fn stiffening(&self, _g: &mut Graph, _substeps: usize) -> Option<Stiffening> {
        None
    }

    fn end_frame(&self, _g: &mut Graph) {}
}

/// As in `limit_step.comp`.
#[derive(Clone, Copy)]
pub(crate) struct StepLimit {
    pub rate: Buffer<f32>,
    pub clashes: Buffer<Vec2>,
    pub body: usize,
}

pub(crate) type Stiffening = Box<dyn Fn(&mut Graph, Buffer<Vec4>)>;

pub(crate) enum Stepping<'a> {
    /// A short step's displacement.
    Solved(Buffer<Vec4>),
    Posed(Box<dyn Energy + 'a>),
}

/// A body's settings for contact.
#[derive(Clone, Copy)]
pub(crate) struct Exterior {
    pub thickness: Option<f32>,
    pub meets_itself: bool,
}

impl Exterior {
    /// In m, for a surface with this mean edge and size.
    pub fn thickness(&self, spacing: f32, size: f32) -> f32 {
        self.thickness.unwrap_or((THICKNESS_PER_EDGE * spacing).min(THICKNESS_PER_SIZE * size))
    }
}

/// The surface that a body collides by, at rest.
#[derive(Clone)]
pub(crate) struct Hull {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The body's vertices that carry each point.
    pub carriers: Vec<Embedded>,
    /// Where the points are kept, unless they are vertices of the body.
    pub own_positions: Option<Buffer<Vec4>>,
    /// The same for points that only contact knows of.
    pub kept: Option<KeptPoints>,
    /// How stiffly a solid holds each of its vertices, in N/m.
    pub elasticity: Vec<f32>,
    /// How stiffly a cloth can hold one once it is taut, in N/m.
    pub tautness: f32,
    /// For each point, its inverse mass and its material, unless those follow from the rest.
    pub overrides: Vec<(f32, SharedMaterial)>,
    /// Whether it has an inside, which its triangles face away from.
    pub is_solid: bool,
    pub exterior: Exterior,
}

#[derive(Clone, Copy)]
pub(crate) struct KeptPoints {
    pub positions: Buffer<Vec4>,
    /// Whether the body has moved without them.
    pub is_stale: Buffer<u32>,
}

impl Hull {
    /// The mean length of its edges, in m.
    pub fn spacing(&self) -> f32 {
        let perimeter = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|at| self.points[at as usize]);
            f64::from(Vec3::new(a.distance(b), b.distance(c), c.distance(a)).element_sum())
        };
        (self.triangles.iter().map(perimeter).sum::<f64>() / (3 * self.triangles.len()) as f64)
            as f32
    }

    /// Features that only a sliver keeps apart are nearer than contact can tell, and would lock it.
    pub fn without_slivers(self) -> Self {
        let (low, high) = bounds(&self.points);
        let height = self.exterior.thickness(self.spacing(), low.distance(high)) / 2.0;
        Self { triangles: without_slivers(&self.points, self.triangles, height), ..self }
    }

    /// Whether each triangle is at a place where a solid passes through itself. Its own elasticity would undo any
    /// pull there. Contact sees to a carried surface itself, whose parts overlap within the same tets.
    pub fn crossed_at_rest(&self) -> Vec<bool> {
        let mut is_near = vec![false; self.points.len()];
        if self.is_solid && self.exterior.meets_itself && self.own_positions.is_none() {
            let crossed = Hierarchy::new(&self.points, &self.triangles).crossed_faces();
            crossed
                .into_iter()
                .flat_map(|it| self.triangles[it])
                .for_each(|at| is_near[at as usize] = true);
        }
        self.triangles.iter().map(|it| it.iter().any(|&at| is_near[at as usize])).collect()
    }

    /// A solid's, made of `triangles` between some of its own `vertices`.
    pub fn of_vertices(
        vertices: &[Vec3],
        mut triangles: Vec<[u32; 3]>,
        exterior: Exterior,
    ) -> Self {
        let mut used = triangles.concat();
        used.sort_unstable();
        used.dedup();
        Self {
            points: keep_used(vertices.to_vec(), triangles.as_flattened_mut()),
            triangles,
            carriers: used.into_iter().map(at_vertex).collect(),
            own_positions: None,
            kept: None,
            elasticity: Vec::new(),
            tautness: 0.0,
            overrides: Vec::new(),
            is_solid: true,
            exterior,
        }
    }
}

/// A point that is a vertex itself.
pub(crate) fn at_vertex(vertex: u32) -> Embedded {
    Embedded { corners: UVec4::splat(vertex), weights: Vec4::X }
}
