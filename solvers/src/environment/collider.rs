//! Shapes that push on bodies and are not pushed back.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use passflow_core::mesh::{Node, Shape, Solid, TriangleMesh};
use passflow_core::{
    Buffer, Kernel, Param, Pose, Result, Store, element, require, require_non_negative,
};
use passflow_graph::PassBuilder;

use super::hierarchy::{Face, Hierarchies};
use super::{ContactMaterial, SharedMaterial, Travels};

/// A vertex tests every collider, in loops that older lavapipe drivers would cut short.
const MAX_COLLIDERS: usize = 2000;

/// The least gap kept from a mesh, as a share of its extent: a hundred roundings.
const MESH_MARGIN: f32 = 1e-5;

/// A shape or a mesh that pushes on bodies and is not pushed back.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Collider {
    form: Form,
    pub(crate) pose: Pose,
    pub(crate) friction: f32,
    restitution: f32,
    pub(crate) is_still: bool,
    pub(crate) layer: u32,
}

/// Something that keeps its shape, in its own frame.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Shape(Shape),
    Mesh(Arc<TriangleMesh>),
}

/// As in `collider.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Record {
    size: Vec3,
    kind: u32,
    root: u32,
    margin: f32,
    padding: [u32; 2],
}
element!(Record { size, kind, root, margin });

/// As in `collider.glsl`.
enum Kind {
    Plane,
    Sphere,
    Box,
    Capsule,
    OpenMesh,
    ClosedMesh,
}

impl Collider {
    /// The Coulomb coefficient of a collider or a body that is not given one.
    pub const DEFAULT_FRICTION: f32 = 0.5;

    /// A collider at the origin.
    pub fn new(shape: Shape) -> Self {
        Self::of(Form::Shape(shape))
    }

    /// A collider with the surface of `mesh`, which may be concave. A closed mesh is solid, and
    /// an open one stops what comes from either side.
    pub fn from_mesh(mesh: TriangleMesh) -> Self {
        Self::of(Form::Mesh(Arc::new(mesh)))
    }

    /// Its form, where it starts, and whether it stays there.
    #[doc(hidden)]
    pub fn parts(&self) -> (&Form, Pose, bool) {
        (&self.form, self.pose, self.is_still)
    }

    /// Its layer in the environment's filter.
    #[doc(hidden)]
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Where it starts.
    pub fn pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// Its Coulomb coefficient. A contact uses the geometric mean of its two sides'.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// The share of a rigid body's speed that a bounce on it keeps. A contact uses the greater of its two sides'.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// Whether it will stay where it starts. SPH then samples only its part within the domain.
    pub fn still(self, is_still: bool) -> Self {
        Self { is_still, ..self }
    }

    /// Checks its shape and material.
    ///
    /// # Errors
    /// If the shape has no size, the friction is negative, or the restitution is not from 0 to 1.
    pub fn check(&self) -> Result<()> {
        if let Form::Shape(shape) = self.form {
            shape.check().map_err(|error| error.about("shape"))?;
        }
        require(
            (0.0..=1.0).contains(&self.restitution),
            "restitution",
            "from 0 to 1",
            self.restitution,
        )?;
        require_non_negative("friction", self.friction)
    }

    pub(super) fn material(&self) -> SharedMaterial {
        SharedMaterial::new(self.friction, self.restitution, self.layer)
    }

    fn of(form: Form) -> Self {
        Self {
            form,
            pose: Pose::IDENTITY,
            friction: Self::DEFAULT_FRICTION,
            restitution: 0.0,
            is_still: false,
            layer: 0,
        }
    }

    fn record(&self, index: usize, hierarchies: &mut Hierarchies) -> Result<Record> {
        self.check()?;
        let shaped = |kind: Kind, size| Record { size, kind: kind as u32, ..Record::zeroed() };
        let mut meshed = |mesh: &TriangleMesh| {
            let (low, high) = mesh.bounds();
            let margin = MESH_MARGIN * low.abs().max(high.abs()).max_element();
            let solid = mesh.volume().and_then(|_| Solid::new(mesh).ok());
            let root =
                hierarchies.add(solid.as_ref().map_or(mesh, |it| &it.surface), margin, index);
            let kind = if solid.is_some() { Kind::ClosedMesh } else { Kind::OpenMesh };
            Record { root, margin, ..shaped(kind, Vec3::ZERO) }
        };
        Ok(match self.form {
            Form::Mesh(ref mesh) => meshed(mesh),
            Form::Shape(Shape::Plane(normal)) => shaped(Kind::Plane, normal.normalize()),
            Form::Shape(Shape::Sphere(radius)) => shaped(Kind::Sphere, Vec3::splat(radius)),
            Form::Shape(Shape::Capsule { radius, length }) => {
                shaped(Kind::Capsule, Vec3::new(radius, length / 2.0, 0.0))
            }
            Form::Shape(Shape::Box(sides)) => shaped(Kind::Box, sides / 2.0),
            Form::Shape(
                shape @ (Shape::Sheet(_)
                | Shape::Torus { .. }
                | Shape::Cup { .. }
                | Shape::Cylinder { .. }
                | Shape::Cone { .. }),
            ) => meshed(&shape.smooth_surface()?),
        })
    }
}

/// All the colliders.
#[derive(Clone, Debug)]
pub(crate) struct Colliders {
    /// Where they start.
    pub placed: Arc<[Collider]>,
    pub travels: Travels,
    pub materials: Arc<[SharedMaterial]>,
    pub material_table: Param<ContactMaterial>,
    pub records: Buffer<Record>,
    nodes: Buffer<Node>,
    faces: Buffer<Face>,
}

impl Colliders {
    pub fn new(
        store: &mut Store,
        all: impl Iterator<Item = (Collider, SharedMaterial)>,
    ) -> Result<Self> {
        let (colliders, materials): (Vec<_>, Vec<_>) = all.unzip();
        let (count, rule) = (colliders.len(), format!("at most {MAX_COLLIDERS} in number"));
        require(count <= MAX_COLLIDERS, "collider", &rule, count)?;
        let mut hierarchies = Hierarchies::default();
        let records = colliders.iter().enumerate().map(|(at, it)| it.record(at, &mut hierarchies));
        Ok(Self {
            records: store.upload("colliders", &records.collect::<Result<Vec<_>>>()?),
            nodes: store.upload("collider nodes", &hierarchies.nodes),
            faces: store.upload("collider faces", &hierarchies.faces),
            travels: Travels::at_rest(store, "collider", colliders.iter().map(|it| it.pose))?,
            material_table: SharedMaterial::table(store, &materials),
            placed: colliders.into(),
            materials: materials.into(),
        })
    }

    pub fn has_meshes(&self) -> bool {
        !self.faces.is_empty()
    }

    /// `kernel`, with `MESHES` defined if there are any.
    pub fn fit(&self, kernel: Kernel) -> Kernel {
        if self.has_meshes() { kernel.define("MESHES", "1") } else { kernel }
    }

    /// Binds the shapes and the triangles, if there are any of those.
    pub fn bind_faces<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        if self.has_meshes() {
            pass.read("colliders", self.records).read("faces", self.faces)
        } else {
            pass
        }
    }

    /// Binds the shapes, and the blocks of `mesh.glsl` if there are meshes.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>) -> PassBuilder<'g> {
        let pass = pass.read("colliders", self.records);
        if self.has_meshes() {
            pass.read("nodes", self.nodes).read("faces", self.faces)
        } else {
            pass
        }
    }
}
