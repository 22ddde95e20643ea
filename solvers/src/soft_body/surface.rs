//! A detailed surface that a body's tets carry along.

use std::collections::HashMap;

use glam::{UVec4, Vec4};
use passflow_core::mesh::{Embedded, Solid, TetMesh, TriangleMesh};
use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use crate::collider_contact::{ColliderContact, Skin};
use crate::environment::{Clock, Environment};
use crate::ops;
use crate::stepping::{Enclosure, State};

/// The surface of a [`SoftBody`](super::SoftBody) that was filled with tets.
///
/// It follows the tets after each frame. Where it sticks out of them and into a collider, it is
/// flattened against that.
pub struct CarriedSurface {
    pub(super) enclosure: Enclosure,
    /// The `resolution` of the lattice that the body would have had, if it is thin.
    pub(super) in_place_of: Option<Option<usize>>,
    mesh: TriangleMesh,
    pub(super) carriers: Vec<Embedded>,
    tets: Vec<u32>,
    embedded: Buffer<Embedded>,
    positions: Buffer<Vec4>,
    velocities: Buffer<Vec4>,
    pub(super) contact: ColliderContact,
    frame_end: Clock,
}

impl CarriedSurface {
    pub(super) fn new(
        store: &mut Store,
        solid: Solid,
        (tets, embedded): (&TetMesh, &[Embedded]),
        velocities: &[Vec4],
        (state, spacing): (&State, f32),
        environment: &Environment,
    ) -> Self {
        let nearest_first = |point: &Embedded| {
            let mut order = [0, 1, 2, 3];
            order.swap(0, point.weights.max_position());
            let corners = UVec4::from(order.map(|at| point.corners[at]));
            Embedded { corners, weights: order.map(|at| point.weights[at]).into() }
        };
        let positions: Vec<_> = solid.surface.vertices().iter().map(|at| at.extend(0.0)).collect();
        let vertices = Vec::from_iter(0..positions.len() as u32);
        let skin = Skin { vertices: &vertices, spacing, ..Skin::default() };
        let numbers: HashMap<_, _> = tets.tets().iter().copied().zip(0..).collect();
        Self {
            tets: embedded.iter().map(|it| numbers[&it.corners.to_array()]).collect(),
            carriers: embedded.to_vec(),
            in_place_of: None,
            enclosure: Enclosure::new(store, &solid),
            embedded: store
                .upload("embedded", &embedded.iter().map(nearest_first).collect::<Vec<_>>()),
            positions: store.upload("carried positions", &positions),
            velocities: store.upload("carried velocities", velocities),
            contact: ColliderContact::new(store, environment, state.materials(), &skin),
            frame_end: Clock::stopped(store, environment),
            mesh: solid.surface,
        }
    }

    /// The surface at rest, with its vertices in the order given and its triangles facing outward.
    pub fn mesh(&self) -> &TriangleMesh {
        &self.mesh
    }

    /// The tet that carries each vertex, by its place among the body's
    /// [`stresses`](super::SoftBody::stresses).
    pub fn tets(&self) -> &[u32] {
        &self.tets
    }

    /// If the body is thin, the lattice that would have filled it otherwise.
    #[doc(hidden)]
    pub fn lattice(&self) -> Option<Result<TetMesh>> {
        self.in_place_of.map(|resolution| TetMesh::from_surface(&self.mesh, resolution))
    }

    /// The position of each vertex in `xyz`, in m.
    pub fn positions(&self) -> Buffer<Vec4> {
        self.positions
    }

    /// The velocity of each vertex in `xyz`, in m/s.
    pub fn velocities(&self) -> Buffer<Vec4> {
        self.velocities
    }

    pub(super) fn follow(&self, g: &mut Graph, state: &State) {
        g.scope("surface", |g| {
            let ways = self.carry(g, state, self.positions);
            // An anchor is on the right side of every collider, so the way from it must stay there.
            let start = (&self.frame_end, self.positions);
            let contacts = self.contact.find(g, start, ways);
            self.contact.push_out(g, start, contacts, ways);
            ops::axpy(g, 1.0, ways, self.positions);
        });
    }

    /// Sets its velocities, and the `anchors` of its vertices. Returns their ways from those.
    pub(super) fn carry(
        &self,
        g: &mut Graph,
        state: &State,
        anchors: Buffer<Vec4>,
    ) -> Buffer<Vec4> {
        let ways = g.transient("ways", anchors.len());
        g.pass(&kernel("soft_body/carry"))
            .read("embedded", self.embedded)
            .read("positions", state.positions)
            .read("velocities", state.velocities)
            .write("anchors", anchors)
            .write("ways", ways)
            .write("carried_velocities", self.velocities)
            .over(ways.len());
        ways
    }
}
