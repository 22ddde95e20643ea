//! An object's `mesh` or `shape`, and its `scale` or `fit`, `rotation` and `position`,
//! applied in that order about the origin.

use std::path::{Path, PathBuf};

use glam::Vec3;
use passflow_core::mesh::{Shape, TetMesh, TriangleMesh};
use passflow_core::{Error, Pose, Result, keys};
use passflow_solvers::Form;

use super::Entry;
use super::shape::ShapeKeys;
use crate::formats::{solid_of, surface_of, without_flat};
use crate::{Loaded, Mesh, load_mesh};

/// A collider may be a whole landscape, in m.
pub(super) const LONGEST_COLLIDER: f32 = 100.0;

keys! {
    pub(super) struct Placement {
        /// A [mesh file](meshes.md), relative to the scene file, in place of `shape`. One that is not
        /// scaled gets a hint if it is under 2 mm or over 10 m long, or 100 m for a collider.
        pub mesh: PathBuf,
        /// `{ box = [x, y, z] }` (full sides), `{ sphere = radius }`, `{ capsule = { radius, length } }`
        /// (along y, length without the caps), `{ cylinder = { radius, length } }` and `{ cone = { radius, length } }`
        /// (along y), `{ torus = { radius, tube } }`,
        /// `{ cup = { radius, height, wall } }` (open at the top), `{ sheet = [x, z] }` (level, for cloth
        /// or a collider), or for a collider `{ plane = normal }`. Sizes are in m, and it is centred on
        /// the origin.
        pub shape: ShapeKeys,
        /// A factor for its size.
        pub scale: f32 => Positive,
        /// The length of its longest side in m, in place of `scale`.
        pub fit: f32 => Positive,
        /// Degrees about x, then y, then z.
        pub rotation: Vec3 = Vec3::ZERO => Finite,
        /// In m. Scale, rotation and position apply in that order, about the mesh's own origin.
        pub position: Vec3 = Vec3::ZERO => Finite,
    }
    => Self::check_size
}

impl Placement {
    fn check_size(&self) -> Result<()> {
        if self.scale.is_some() && self.fit.is_some() {
            return Err(Error::input("give `scale` or `fit`, not both").about("fit"));
        }
        self.shape.iter().try_for_each(|it| it.shape().map(drop))
    }

    /// What `load` makes of the file, or `generate` of the shape. The file is given within `key`.
    pub fn geometry<M>(
        &self,
        entry: &Entry,
        key: &'static str,
        load: impl FnOnce(&Path) -> Result<Loaded<M>>,
        generate: impl FnOnce(Shape) -> Result<M>,
    ) -> Result<Loaded<M>> {
        match (&self.mesh, self.shape) {
            (Some(file), None) => load(&entry.file(key, file)).map_err(|error| error.about(key)),
            (None, Some(it)) => Ok(Loaded { mesh: generate(it.shape()?)?, repairs: Vec::new() }),
            _ => Err(Error::input("give either a `mesh` or a `shape`")),
        }
    }

    /// Those of a `mesh`, or else about those of the shape.
    pub fn count_triangles(&self, mesh: Option<&TriangleMesh>, resolution: usize) -> f64 {
        let of_shape = || self.shape?.shape().ok().map(|it| it.count_triangles(resolution));
        mesh.map(|it| it.triangles().len() as f64).or_else(of_shape).unwrap_or(0.0)
    }

    /// The factor for something whose box has these `sides`.
    pub fn factor(&self, sides: Vec3) -> f32 {
        self.fit.map(|fit| fit / sides.max_element()).or(self.scale).unwrap_or(1.0)
    }

    /// The mesh in a `file`, with a hint if nothing scales it and it is tiny or over `longest`, in m.
    pub fn open(&self, file: &Path, longest: f32) -> Result<Loaded<Mesh>> {
        let mut loaded = load_mesh(file)?;
        loaded
            .repairs
            .extend(loaded.mesh.size_hint(longest).filter(|_| self.scale.or(self.fit).is_none()));
        Ok(loaded)
    }

    /// The outside of the solid in a `file`, not yet placed.
    pub fn open_solid(&self, file: &Path) -> Result<Loaded<TriangleMesh>> {
        self.open(file, Mesh::LONGEST_BODY)?.and_then(|mesh| solid_of(mesh, file))
    }

    /// The surface in the file, or the shape, scaled but not yet turned or moved.
    pub fn scaled_form(&self, entry: &Entry, longest: f32) -> Result<Loaded<Form>> {
        let scaling = Self { scale: self.scale, fit: self.fit, ..Self::default() };
        let load = |file: &Path| {
            self.open(file, longest)?
                .and_then(surface_of)?
                .try_map(|it| scaling.place_surface(&it).map(|it| Form::Mesh(it.into())))
        };
        let scale = |shape: Shape| {
            shape
                .scaled(scaling.factor(shape.sides().unwrap_or(Vec3::ONE)))
                .check()
                .map(Form::Shape)
        };
        self.geometry(entry, "mesh", load, scale)
    }

    pub fn place_surface(&self, mesh: &TriangleMesh) -> Result<TriangleMesh> {
        self.place(mesh.bounds(), |place| mesh.mapped(place))
    }

    /// Rounding may flatten a few slivers, which are then dropped.
    pub fn place_tets(&self, mesh: &TetMesh) -> Result<Loaded<TetMesh>> {
        self.place(mesh.bounds(), |place| {
            let vertices = mesh.vertices().iter().map(|&vertex| place(vertex)).collect();
            let placed =
                without_flat(vertices, mesh.tets().to_vec(), mesh.tags().to_vec(), |tet| {
                    tet as u64
                })?;
            match 100 * placed.mesh.tets().len() >= 99 * mesh.tets().len() {
                true => Ok(placed),
                false => {
                    Err(Error::input(placed.repairs[0].replace("were dropped", "would be dropped")))
                }
            }
        })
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
