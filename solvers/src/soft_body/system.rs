//! The equations of an implicit step, in the parts that both methods share.

use glam::Vec4;
use passflow_core::mesh::TetMesh;
use passflow_core::{Buffer, Kernel, Result, Store};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::rest::{Rest, Tet};
use super::{SoftBodyMethod, SoftBodySettings};
use crate::Environment;
use crate::contact::{ColliderContact, Contacts, Iterate, Skin};
use crate::linear::{BlockShape, LinearSolver, Pattern, SparseMatrix};
use crate::stepping::Clock;

/// A body that starts inside a collider comes out by its own radius in this many seconds.
const SEPARATION_TIME: f32 = 0.5;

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
    pub clock: Clock,
    pub positions: Buffer<Vec4>,
    pub tets: Buffer<Tet>,
    pub contact: ColliderContact,
    /// A pinned vertex's row holds only its diagonal, so its unknown stays at zero.
    pub solver: LinearSolver<Vec4>,
    pub row_sums: Buffer<f32>,
    /// The mean length of an edge, in m.
    pub spacing: f32,
    corner_starts: Buffer<u32>,
    corners: Buffer<u32>,
}

impl System {
    pub fn new(
        store: &mut Store,
        mesh: &TetMesh,
        rest: &Rest,
        settings: &SoftBodySettings,
        environment: &Environment,
    ) -> Result<Self> {
        let contact = surface_contact(store, mesh, rest, settings, environment);
        // Without contact springs, projective dynamics has the same matrix along every axis.
        let is_scalar = settings.method == SoftBodyMethod::Projective && !contact.can_touch();
        let shape = if is_scalar { BlockShape::Scalar } else { BlockShape::Mat3 };
        let mut matrix = SparseMatrix::zeroed(store, Pattern::new(&rest.neighbours(), 1)?, shape);
        let row_sums = store.zeroed("row sums", matrix.size() * shape.floats());
        matrix.row_sums = Some(row_sums);
        let positions: Vec<_> = mesh.vertices().iter().map(|vertex| vertex.extend(0.0)).collect();
        Ok(Self {
            clock: Clock::new(store, environment, settings.substeps),
            positions: store.upload("positions", &positions),
            tets: store.upload("tets", &rest.tets),
            contact,
            solver: LinearSolver::new(
                store,
                &matrix,
                mesh.vertices(),
                settings.linear_method,
                &settings.multigrid,
            )?,
            row_sums,
            spacing: rest.spacing,
            corner_starts: store.upload("corner starts", &rest.corners.starts),
            corners: store.upload("corners", &rest.corners.items),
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
            .read("positions", self.positions)
            .read("displacement", displacement)
            .write("corner_forces", corner_forces)
            .over(self.tets.len());
        let forces = g.transient("forces", loads.len());
        g.pass(&kernel("soft_body/gather_forces"))
            .read("starts", self.corner_starts)
            .read("corners", self.corners)
            .read("corner_forces", corner_forces)
            .read("loads", loads)
            .read("displacement", displacement)
            .write("forces", forces)
            .over(forces.len());
        Iterate { loads, displacement, forces }
    }

    /// Completes the matrix from its entries off the diagonal, and refreshes the solver.
    pub fn complete_matrix(&self, g: &mut Graph, loads: Buffer<Vec4>) {
        let matrix = self.solver.matrix();
        g.pass(&matrix.kernel("soft_body/assemble_diagonal"))
            .read("rows", matrix.rows)
            .read("loads", loads)
            .read("springs", self.contact.springs)
            .update("entries", matrix.entries)
            .write("row_sums", self.row_sums)
            .over(matrix.size());
        self.solver.refresh(g);
    }
}

fn surface_contact(
    store: &mut Store,
    mesh: &TetMesh,
    rest: &Rest,
    settings: &SoftBodySettings,
    environment: &Environment,
) -> ColliderContact {
    let faces = if environment.colliders.is_empty() { Vec::new() } else { mesh.boundary() };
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
        separation_speed: rest.radius / SEPARATION_TIME,
    };
    ColliderContact::new(store, environment, mesh.vertices().len(), &skin)
}
