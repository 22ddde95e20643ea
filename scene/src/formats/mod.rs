//! Mesh files, and fabrics' curves. docs/meshes.md says why some of the readers are our own.

mod bytes;
mod cursor;
mod curve;
pub(crate) mod digests;
mod flat;
mod gltf;
mod gmsh;
mod limits;
mod medit;
mod obj;
mod ply;
mod seams;
mod stl;
mod surface;
mod tetgen;
pub(crate) mod urdf;
mod volume;
mod vtk;

use std::path::Path;

use glam::Vec3;
use passflow_core::mesh::{Solid, TetMesh, TriangleMesh, keep_used};
use passflow_core::{Error, Result};

pub(crate) use self::bytes::{BACKSLASH_HELP, read, read_text};
pub use self::curve::load_curve;
pub(crate) use self::curve::read_curve;
use self::surface::RawSurface;
use self::volume::RawMesh;
pub(crate) use self::volume::without_flat;

/// What a mesh file holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Mesh {
    /// A solid made of tetrahedra.
    Tets(TetMesh),
    /// A surface, which may be open.
    Surface(TriangleMesh),
}

impl Mesh {
    /// The positions, in m.
    pub fn vertices(&self) -> &[Vec3] {
        match self {
            Self::Tets(mesh) => mesh.vertices(),
            Self::Surface(mesh) => mesh.vertices(),
        }
    }

    /// What to tell a user if, taken in metres, it is longer than `longest` or under 2 mm.
    #[doc(hidden)]
    pub fn size_hint(&self, longest: f32) -> Option<String> {
        let (low, high) = passflow_core::mesh::bounds(self.vertices());
        let size = (high - low).max_element();
        let shown =
            if size < 1.0 { format!("{:.2} mm", 1e3 * size) } else { format!("{size:.0} m") };
        (!(2e-3..=longest).contains(&size)).then(|| {
            format!("the mesh is {shown} long; if its unit is not the metre, set `fit` or `scale`")
        })
    }

    /// Few things that bend or tumble are longer than this, in m.
    #[doc(hidden)]
    pub const LONGEST_BODY: f32 = 10.0;
}

/// A mesh from a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded<M> {
    /// The mesh, after any repairs.
    pub mesh: M,
    /// One line for each thing that loading changed or left out.
    pub repairs: Vec<String>,
}

impl<M> Loaded<M> {
    pub(crate) fn try_map<T>(self, change: impl FnOnce(M) -> Result<T>) -> Result<Loaded<T>> {
        Ok(Loaded { mesh: change(self.mesh)?, repairs: self.repairs })
    }

    /// The same, for a `change` that makes repairs of its own.
    pub(crate) fn and_then<T>(
        mut self,
        change: impl FnOnce(M) -> Result<Loaded<T>>,
    ) -> Result<Loaded<T>> {
        let Loaded { mesh, repairs } = change(self.mesh)?;
        self.repairs.extend(repairs);
        Ok(Loaded { mesh, repairs: self.repairs })
    }
}

enum Raw {
    Cells(RawMesh),
    Polygons(RawSurface),
}

type Reader = fn(&Path) -> Result<Raw>;

/// Each extension, in lower case.
const READERS: [(&str, Reader); 12] = [
    ("obj", |path| obj::load(path).map(Raw::Polygons)),
    ("ply", |path| parsed(path, ply::parse).map(Raw::Polygons)),
    ("stl", |path| parsed(path, stl::parse).map(Raw::Polygons)),
    ("gltf", |path| gltf::load(path).map(Raw::Polygons)),
    ("glb", |path| gltf::load(path).map(Raw::Polygons)),
    ("msh", |path| parsed(path, gmsh::parse).map(Raw::Cells)),
    ("node", |path| tetgen::load(path).map(Raw::Cells)),
    ("ele", |path| tetgen::load(path).map(Raw::Cells)),
    ("mesh", |path| parsed(path, medit::parse).map(Raw::Cells)),
    ("meshb", |path| parsed(path, medit::parse).map(Raw::Cells)),
    ("vtk", |path| parsed(path, vtk::parse_legacy).map(Raw::Cells)),
    ("vtu", |path| parsed(path, vtk::parse_xml).map(Raw::Cells)),
];

/// Reads and repairs a mesh: OBJ, PLY, STL, glTF or GLB, Gmsh, TetGen, MEDIT, legacy VTK or VTU, by
/// its extension. A clean mesh keeps its order of vertices and cells.
///
/// # Errors
/// If the file cannot be read, is malformed, or holds no faces or solid cells. The message gives the
/// line, or in a binary file the byte.
pub fn load_mesh(path: impl AsRef<Path>) -> Result<Loaded<Mesh>> {
    let path = path.as_ref();
    let Some(reader) = reader_of(path) else {
        let error =
            Error::input("this is not a kind of mesh that passflow reads").at(path.display());
        return Err(error.help(format!("use one of .{}", READERS.map(|it| it.0).join(", ."))));
    };
    match reader(path)? {
        Raw::Cells(cells) => cells.repair(),
        Raw::Polygons(polygons) => polygons.repair(),
    }
    .map_err(|error| error.at(path.display()))
}

/// As [`load_mesh`], for a file of solid cells.
///
/// # Errors
/// Also if the file holds only a surface.
pub fn load_tet_mesh(path: impl AsRef<Path>) -> Result<Loaded<TetMesh>> {
    load_mesh(&path)?.try_map(|mesh| match mesh {
        Mesh::Tets(mesh) => Ok(mesh),
        Mesh::Surface(_) => Err(Error::input("there are no tetrahedra, only a surface")
            .at(path.as_ref().display())
            .help("fill it with `TetMesh::from_surface`")),
    })
}

/// As [`load_mesh`], but a file of solid cells gives their boundary.
///
/// # Errors
/// As for [`load_mesh`].
pub fn load_triangle_mesh(path: impl AsRef<Path>) -> Result<Loaded<TriangleMesh>> {
    load_mesh(path)?.and_then(surface_of)
}

pub(crate) fn surface_of(mesh: Mesh) -> Result<Loaded<TriangleMesh>> {
    match mesh {
        Mesh::Surface(mesh) => Ok(Loaded { mesh, repairs: Vec::new() }),
        Mesh::Tets(tets) => {
            let mut triangles = tets.boundary();
            let vertices = keep_used(tets.vertices().to_vec(), triangles.as_flattened_mut());
            let mut surface = RawSurface::of(vertices, &triangles);
            surface
                .notes
                .push(format!("only the boundary of its {} tetrahedra is used", tets.tets().len()));
            surface.repair_surface()
        }
    }
}

/// The outside of a solid, from the `file`'s mesh before it is placed, so that a fault is given in
/// the file's own coordinates.
pub(crate) fn solid_of(mesh: Mesh, file: &Path) -> Result<Loaded<TriangleMesh>> {
    surface_of(mesh)?.and_then(|mesh| {
        let solid = Solid::new(&mesh).map_err(|error| error.at(file.display()))?;
        let mut repairs = surface::turned_outward(&mesh, &solid.surface);
        repairs.extend(counted([(
            solid.open_edges,
            "open edges lie around small holes, which count as covered",
        )]));
        Ok(Loaded { mesh: solid.surface, repairs })
    })
}

pub(crate) fn is_mesh(path: &Path) -> bool {
    reader_of(path).is_some()
}

fn reader_of(path: &Path) -> Option<Reader> {
    let extension = path.extension()?;
    READERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|it| it.1)
}

fn parsed<T>(path: &Path, parse: fn(&str, &[u8]) -> Result<T>) -> Result<T> {
    parse(&path.display().to_string(), &read(path)?)
}

/// A line for each repair that was made at least once.
fn counted<const N: usize>(repairs: [(usize, &str); N]) -> Vec<String> {
    let made = repairs.into_iter().filter(|&(count, _)| count > 0);
    made.map(|(count, what)| format!("{count} {what}")).collect()
}

#[cfg(test)]
mod tests;
