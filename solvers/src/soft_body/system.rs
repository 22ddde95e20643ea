//! The equations of an implicit step, in the parts that both methods share.

use glam::Vec4;
use passflow_core::mesh::TetMesh;
use passflow_core::{Buffer, Kernel, Result, Store};
use passflow_graph::{Graph, PassBuilder};

use super::rest::{Rest, Tet};
use super::{SoftBodyMethod, SoftBodySettings};
use crate::Environment;
use crate::contact::{ColliderContact, Contacts, Skin};
use crate::implicit::{Corners, Equations, Iterate};
use crate::linear::BlockShape;
use crate::stepping::{Clock, Pins, Start, State};

/// One substep's minimisation.
#[derive(Clone, Copy)]
pub(super) struct Problem {
    /// As `predict.comp` describes them.
    pub loads: Buffer<Vec4>,
    pub contacts: Contacts,
    /// A guess at first, and the answer at last.
    pub displacement: Buffer<Vec4>,
    /// How far the pins, if there are any, have taken the guess from where it would coast to.
    pub pin_shift: Option<Buffer<Vec4>>,
}

pub(super) struct System {
    pub state: State,
    pub tets: Buffer<Tet>,
    pub contact: ColliderContact,
    pub equations: Equations,
    /// The mean length of an edge, in m.
    pub spacing: f32,
    corners: Corners,
    springs: Buffer<f32>,
}

impl System {
    pub fn new(
        store: &mut Store,
        mesh: &TetMesh,
        rest: &Rest,
        pins: Pins,
        settings: &SoftBodySettings,
        environment: &Environment,
    ) -> Result<Self> {
        let SoftBodySettings { velocity, damping, linear_method, ref multigrid, .. } = *settings;
        let contact = surface_contact(store, mesh, rest, settings, environment);
        // Without contact springs, projective dynamics has the same matrix along every axis.
        let is_scalar = settings.method == SoftBodyMethod::Projective && !contact.can_touch();
        let shape = if is_scalar { BlockShape::Scalar } else { BlockShape::Mat3 };
        let (positions, masses) = (mesh.vertices(), &rest.masses);
        let start = Start { positions, masses, velocity, damping, has_tiny_steps: false };
        let clock = Clock::new(store, environment, settings.substeps);
        Ok(Self {
            state: State::new(store, clock, pins, &start),
            tets: store.upload("tets", &rest.tets),
            contact,
            equations: Equations::new(
                store,
                positions,
                &rest.neighbours(),
                shape,
                linear_method,
                multigrid,
            )?,
            spacing: rest.spacing,
            corners: Corners::new(store, &rest.corners),
            springs: store.zeroed("contact springs", 9 * positions.len()),
        })
    }

    /// The forces that are out of balance at `displacement`, before contact. `elastic` includes
    /// `corner_forces.glsl`, and `bind` binds the blocks that it adds.
    pub fn balance(
        &self,
        g: &mut Graph,
        loads: Buffer<Vec4>,
        displacement: Buffer<Vec4>,
        elastic: &Kernel,
        bind: impl FnOnce(PassBuilder) -> PassBuilder,
    ) -> Iterate {
        let corner_forces = g.transient::<Vec4>("corner forces", 4 * self.tets.len());
        bind(g.pass(elastic))
            .read("tets", self.tets)
            .read("positions", self.state.positions)
            .read("displacement", displacement)
            .write("corner_forces", corner_forces)
            .over(self.tets.len());
        let forces = self.corners.gather(g, corner_forces, loads, displacement);
        Iterate { loads, displacement, forces, springs: self.springs }
    }

    /// Completes the matrix from its entries off the diagonal, and refreshes the solver.
    pub fn complete_matrix(&self, g: &mut Graph, loads: Buffer<Vec4>) {
        self.equations.complete_matrix(g, loads, self.springs);
    }
}

fn surface_contact(
    store: &mut Store,
    mesh: &TetMesh,
    rest: &Rest,
    settings: &SoftBodySettings,
    environment: &Environment,
) -> ColliderContact {
    let faces = if environment.colliders.records.is_empty() { Vec::new() } else { mesh.boundary() };
    let mut vertices = faces.into_flattened();
    vertices.retain(|&vertex| !rest.corners[vertex as usize].is_empty());
    vertices.sort_unstable();
    vertices.dedup();
    let (mu, lambda) = settings.lame();
    let of_vertex = |&vertex: &u32| {
        let laplacian =
            rest.around(vertex as usize).map(|(tet, own, _)| rest.tets[tet].laplacian(own, own));
        (2.0 * mu + lambda) * laplacian.sum::<f32>()
    };
    let skin = Skin {
        vertices: &vertices,
        elasticity: &vertices.iter().map(of_vertex).collect::<Vec<_>>(),
        spacing: rest.spacing,
        friction: settings.friction,
        radius: 0.0,
        size: rest.radius,
    };
    ColliderContact::new(store, environment, &skin)
}
