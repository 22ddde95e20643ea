//! The attributes of prims, as text.

use glam::{Vec2, Vec3};
use passflow_core::Pose;
use passflow_core::mesh::{Polygon, bounds};

use crate::world::{Cells, Field, Snapshot};

/// A declaration and a value.
pub(super) type Attribute = (String, String);

pub(super) const TRANSLATION: &str = "float3 xformOp:translate";

pub(super) fn list<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    format!("[{}]", items.into_iter().map(show).collect::<Vec<_>>().join(", "))
}

fn vector(Vec3 { x, y, z }: &Vec3) -> String {
    format!("({x:?}, {y:?}, {z:?})")
}

fn rotation(Pose { rotation: q, .. }: &Pose) -> String {
    format!("({:?}, {:?}, {:?}, {:?})", q.w, q.x, q.y, q.z)
}

/// Those of a mesh, or of particles of this `width`.
pub(super) fn geometry(skin: &Snapshot, fields: &[Field], width: f32) -> Vec<Attribute> {
    let (low, high) =
        if skin.points.is_empty() { (Vec3::ZERO, Vec3::ZERO) } else { bounds(&skin.points) };
    let (faces, mut all) = (skin.faces(), Vec::new());
    let mut add = |declaration: &str, value| all.push((declaration.to_owned(), value));
    add("float3[] extent", list(&[low - width / 2.0, high + width / 2.0], vector));
    add("point3f[] points", list(&skin.points, vector));
    if skin.velocities.len() == skin.points.len() {
        add("vector3f[] velocities", list(&skin.velocities, vector));
    }
    let corners = || faces.iter().flat_map(|it| it.corners.iter().copied());
    if let Cells::Triangles(triangles) = &skin.cells {
        add("int[] faceVertexCounts", list(&faces, |it| it.corners.len().to_string()));
        add(
            "int[] faceVertexIndices",
            list(corners(), |at| triangles.as_flattened()[at].to_string()),
        );
    } else {
        add("float[] widths", list(&skin.points, |_| width.to_string()));
    }
    if let Some(uvs) = &skin.uvs {
        let uvs = list(corners().map(|at| uvs.as_flattened()[at]), |Vec2 { x, y }| {
            format!("({x:?}, {y:?})")
        });
        add("texCoord2f[] primvars:st (interpolation = \"faceVarying\")", uvs);
    }
    if let Some(normals) = &skin.normals {
        add("normal3f[] normals (interpolation = \"vertex\")", list(normals, vector));
    }
    if let Some(ids) = &skin.ids {
        add("int64[] ids", list(ids, u32::to_string));
    }
    all.extend(fields.iter().map(|it| primvar(it, &faces)));
    all
}

/// A polygon gets the mean of its triangles' values.
fn primvar(field: &Field, faces: &[Polygon]) -> Attribute {
    let of_face = |face: &Polygon| {
        let sum = |k| face.triangles.clone().filter_map(|at| field.at(at).get(k)).sum::<f32>();
        Vec::from_iter((0..field.components).map(|k| sum(k) / face.triangles.len() as f32))
    };
    let (values, interpolation) = match field.is_on_cells && !faces.is_empty() {
        true => (&faces.iter().flat_map(of_face).collect(), "uniform"),
        false => (&field.values, "vertex"),
    };
    let (name, size) = (super::prims::identifier(field.name), field.components);
    let declaration = format!(
        "float[] primvars:{name} (interpolation = \"{interpolation}\"; elementSize = {size})"
    );
    (declaration, list(values, |it| format!("{it:?}").to_lowercase()))
}

/// Older readers know only the orientations in half precision.
pub(super) fn instances(poses: &[Pose], kinds: usize) -> Vec<Attribute> {
    vec![
        ("int[] protoIndices".into(), list(0..poses.len(), |at| (at % kinds).to_string())),
        ("point3f[] positions".into(), list(poses, |it| vector(&it.position))),
        ("quath[] orientations".into(), list(poses, rotation)),
        ("quatf[] orientationsf".into(), list(poses, rotation)),
    ]
}

pub(super) fn transform(pose: &Pose) -> Vec<Attribute> {
    vec![
        (TRANSLATION.into(), vector(&pose.position)),
        ("quatf xformOp:orient".into(), rotation(pose)),
    ]
}

/// What comes before an attribute's value, and what comes after.
pub(super) fn split_metadata(declaration: &str) -> (&str, &str) {
    declaration.split_at(declaration.find(" (").unwrap_or(declaration.len()))
}
