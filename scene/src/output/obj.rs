//! A frame of an object as OBJ.

use std::io::{self, Write};
use std::path::{Path, absolute};

use glam::Vec3;
use indexmap::IndexSet;
use passflow_core::mesh::Labels;

use crate::world::Snapshot;

pub(super) fn signature(name: &str) -> String {
    format!("o {}\n", name.replace(|it: char| it.is_whitespace() || it == '#', "_"))
}

/// The file goes in this `folder`.
pub(super) fn write(
    to: &mut impl Write,
    name: &str,
    skin: &Snapshot,
    folder: &Path,
) -> io::Result<()> {
    to.write_all(signature(name).as_bytes())?;
    for library in skin.polygons.iter().flat_map(|it| &it.libraries) {
        let path = pathdiff::diff_paths(library, absolute(folder)?).unwrap_or(library.clone());
        writeln!(to, "mtllib {}", path.display())?;
    }
    for (keyword, vectors) in
        [("v", &skin.points[..]), ("vn", skin.normals.as_deref().unwrap_or_default())]
    {
        vectors.iter().try_for_each(|Vec3 { x, y, z }| writeln!(to, "{keyword} {x} {y} {z}"))?;
    }
    let (mut distinct, corners) = (IndexSet::new(), skin.triangles().as_flattened());
    let uvs = corners.iter().zip(skin.uvs.as_deref().unwrap_or_default().as_flattened());
    let uvs: Vec<_> = uvs
        .map(|(&vertex, uv)| distinct.insert_full((vertex, uv.to_array().map(f32::to_bits))).0 + 1)
        .collect();
    for [u, v] in distinct.iter().map(|(_, uv)| uv.map(f32::from_bits)) {
        writeln!(to, "vt {u} {v}")?;
    }
    let mut labels = &Labels::default();
    for face in skin.faces() {
        if let Some(next) = face.labels {
            write_changes(to, std::mem::replace(&mut labels, next), next)?;
        }
        write!(to, "f")?;
        for (at, vertex) in face.corners.into_iter().map(|at| (at, corners[at] + 1)) {
            match (uvs.get(at), &skin.normals) {
                (Some(uv), _) => write!(to, " {vertex}/{uv}"),
                (None, Some(_)) => write!(to, " {vertex}//{vertex}"),
                (None, None) => write!(to, " {vertex}"),
            }?;
        }
        writeln!(to)?;
    }
    Ok(())
}

fn write_changes(to: &mut impl Write, old: &Labels, new: &Labels) -> io::Result<()> {
    let [old, new] = [old, new].map(|it| [&it.object, &it.group, &it.material, &it.smoothing]);
    let statements = ["o", "g", "usemtl", "s"].into_iter().zip(old.into_iter().zip(new));
    statements.filter(|(_, (old, new))| old != new).try_for_each(|(keyword, (_, name))| {
        writeln!(to, "{keyword} {}", name.replace(char::is_control, " "))
    })
}
