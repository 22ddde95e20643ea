//! An object's `mesh` or `shape`, and its `scale` or `fit`, `rotation` and `position`,
//! applied in that order about the origin.

use std::path::PathBuf;

use glam::Vec3;
use passflow_core::mesh::{Shape, TetMesh, TriangleMesh};
use passflow_core::{Error, Pose, Result, require_finite, require_positive};

use crate::file::keys::ShapeKeys;
use crate::{Loaded, load_triangle_mesh};

/// Something that keeps its shape, in its own frame and to scale.
pub(crate) enum Form {
    Shape(Shape),
    Mesh(TriangleMesh),
}

/// What `load` makes of the file, or `generate` of the shape.
pub(super) fn geometry<M>(
    file: Option<PathBuf>,
    shape: Option<ShapeKeys>,
    load: impl FnOnce(PathBuf) -> Result<Loaded<M>>,
    generate: impl FnOnce(Shape) -> Result<M>,
) -> Result<Loaded<M>> {
    match (file, shape) {
        (Some(file), None) => load(file).map_err(|error| error.about("mesh")),
        (None, Some(shape)) => Ok(Loaded { mesh: generate(shape.shape()?)?, repairs: Vec::new() }),
        _ => Err(Error::input("give either a `mesh` or a `shape`")),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub scale: Option<f32>,
    pub fit: Option<f32>,
    pub rotation: Vec3,
    pub position: Vec3,
}

impl Placement {
    pub fn check(&self) -> Result<()> {
        if self.scale.is_some() && self.fit.is_some() {
            return Err(Error::input("give `scale` or `fit`, not both").about("fit"));
        }
        require_positive("scale", self.scale.unwrap_or(1.0))?;
        require_positive("fit", self.fit.unwrap_or(1.0))?;
        require_finite("rotation", self.rotation)?;
        require_finite("position", self.position)
    }

    /// The factor for something whose box has these `sides`.
    pub fn factor(&self, sides: Vec3) -> f32 {
        self.fit.map(|fit| fit / sides.max_element()).or(self.scale).unwrap_or(1.0)
    }

    /// The surface in the `file`, or the `shape`, scaled but not yet turned or moved.
    pub fn scaled_form(
        &self,
        file: Option<PathBuf>,
        shape: Option<ShapeKeys>,
    ) -> Result<Loaded<Form>> {
        let scaling = Self { rotation: Vec3::ZERO, position: Vec3::ZERO, ..*self };
        let load = |file| {
            load_triangle_mesh(file)?.try_map(|it| scaling.place_surface(&it).map(Form::Mesh))
        };
        let scale = |shape: Shape| {
            shape
                .scaled(scaling.factor(shape.sides().unwrap_or(Vec3::ONE)))
                .check()
                .map(Form::Shape)
        };
        geometry(file, shape, load, scale)
    }

    pub fn place_surface(&self, mesh: &TriangleMesh) -> Result<TriangleMesh> {
        self.place(mesh.bounds(), |place| mesh.mapped(place))
    }

    pub fn place_tets(&self, mesh: &TetMesh) -> Result<TetMesh> {
        self.place(mesh.bounds(), |place| mesh.mapped(place))
    }

    /// What `map` makes of a mesh with these bounds, given where each of its points goes.
    fn place<M>(
        &self,
        (min, max): (Vec3, Vec3),
        map: impl FnOnce(&dyn Fn(Vec3) -> Vec3) -> Result<M>,
    ) -> Result<M> {
        let (factor, pose) =
            (self.factor(max - min), Pose::from_degrees(self.position, self.rotation));
        let help = "in 32-bit numbers it is too small, too large, or too far from the origin";
        map(&|point| pose.apply(point * factor)).map_err(|error| error.at("once placed").help(help))
    }
}
