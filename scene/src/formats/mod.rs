//! Mesh files, and fabrics' curves.
//!
//! The Gmsh and TetGen readers are our own: no crate reads TetGen, and the one for Gmsh reads only
//! version 4.1 and cannot say on which line a file is wrong. So is the OBJ reader: tobj gives no
//! line numbers, drops unknown lines without a count, and renumbers vertices. And so is the STL
//! reader: stl_io takes a binary file for text if its header starts with `solid `.

mod cursor;
mod curve;
mod gmsh;
mod obj;
mod ply;
mod repair;
mod stl;
mod surface;
mod tetgen;

use std::path::Path;

use passflow_core::mesh::{Solid, TetMesh, TriangleMesh};
use passflow_core::{Error, Result};

pub use self::curve::load_curve;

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
}

/// Reads a tetrahedral mesh: Gmsh 2.2 or 4.1, as text or binary (`.msh`), or TetGen (`.node` or
/// `.ele`, with the other beside it). A clean mesh keeps its order of vertices and tets.
///
/// # Errors
/// If the file cannot be read, is malformed, or holds no tetrahedra. The message gives the line.
pub fn load_tet_mesh(path: impl AsRef<Path>) -> Result<Loaded<TetMesh>> {
    let path = path.as_ref();
    let raw = match extension(path).as_str() {
        "msh" => gmsh::parse(&path.display().to_string(), &read(path)?)?,
        "node" | "ele" => tetgen::load(path)?,
        _ => {
            return Err(unreadable(
                path,
                "tetrahedral",
                "Gmsh (.msh) or TetGen (.node and .ele), or fill an OBJ, PLY or STL surface",
            ));
        }
    };
    raw.repair().map_err(|error| error.at(path.display()))
}

/// Reads a surface from an OBJ, PLY or STL file, with its UVs. Polygons become triangles, and a clean
/// mesh keeps its order of vertices.
///
/// # Errors
/// If the file cannot be read, is malformed, or holds no faces. The message gives the line.
pub fn load_triangle_mesh(path: impl AsRef<Path>) -> Result<Loaded<TriangleMesh>> {
    let path = path.as_ref();
    let parse = match extension(path).as_str() {
        "obj" => obj::parse,
        "ply" => ply::parse,
        "stl" => stl::parse,
        _ => return Err(unreadable(path, "triangle", "OBJ, PLY or STL")),
    };
    let raw = parse(&path.display().to_string(), &read(path)?)?;
    raw.repair().map_err(|error| error.at(path.display()))
}

/// Reads a surface that is to be the outside of a solid, so that a fault is placed in the file's
/// own coordinates.
pub(crate) fn load_solid_surface(path: impl AsRef<Path>) -> Result<Loaded<TriangleMesh>> {
    let Loaded { mesh, mut repairs } = load_triangle_mesh(&path)?;
    let solid = Solid::new(&mesh).map_err(|error| error.at(path.as_ref().display()))?;
    let turned = mesh.triangles().iter().zip(solid.surface.triangles()).filter(|(a, b)| a != b);
    repairs.extend(repair::counted([
        (turned.count(), "triangles were turned to face outward"),
        (solid.open_edges, "open edges lie around small holes, which count as covered"),
    ]));
    Ok(Loaded { mesh: solid.surface, repairs })
}

fn unreadable(path: &Path, kind: &str, formats: &str) -> Error {
    let error = Error::input(format!("this is not a kind of {kind} mesh that passflow reads"));
    error.at(path.display()).help(format!("use {formats}"))
}

pub(crate) fn is_surface(path: &Path) -> bool {
    ["obj", "ply", "stl"].contains(&extension(path).as_str())
}

pub(crate) fn is_mesh(path: &Path) -> bool {
    is_surface(path) || ["msh", "node", "ele"].contains(&extension(path).as_str())
}

/// A file's bytes. Text in UTF-16, as Windows tools save it, comes back as UTF-8, and no
/// byte-order mark is left.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let failed = |error| Error::input(format!("cannot be read: {error}")).at(path.display());
    let mut bytes = std::fs::read(path).map_err(failed)?;
    let from_utf16 = |units: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = units.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units).into_bytes()
    };
    Ok(match &bytes[..] {
        [0xff, 0xfe, units @ ..] => from_utf16(units, u16::from_le_bytes),
        [0xfe, 0xff, units @ ..] => from_utf16(units, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => bytes.split_off(3),
        _ => bytes,
    })
}

pub(crate) fn decode_text(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        Error::input(format!("line {line} is not UTF-8 text")).help("save the file as UTF-8")
    })
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests;
