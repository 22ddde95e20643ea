//! Objects as USD prims.

use std::collections::HashSet;

use indexmap::IndexMap;
use passflow_core::Pose;
use passflow_core::mesh::{Labels, TriangleMesh};

use super::attributes::{Attribute, geometry, instances, list, split_metadata, transform};
use crate::World;
use crate::world::{Appearance, Field, Geometry, Object, Snapshot};

const MESH_SETTINGS: &str =
    "uniform token subdivisionScheme = \"none\"\n        uniform bool doubleSided = 1";
const TRANSFORM_ORDER: &str =
    "uniform token[] xformOpOrder = [\"xformOp:translate\", \"xformOp:orient\"]";

pub(super) struct Prim {
    /// Up to its attributes that change.
    pub opening: String,
    change: Change,
}

/// What each frame gives a prim.
enum Change {
    /// With the width of a particle, in m.
    Points(f32),
    /// Of so many prototypes, in turn.
    Instances(usize),
    Transform,
}

impl Prim {
    /// A moving collider is a transform, unless the file that is being resumed `has_points` for its number.
    pub fn of_objects(world: &World, has_points: impl Fn(usize) -> bool) -> Vec<Self> {
        let mut taken = HashSet::new();
        let prim = |(index, (name, object)): (usize, (&str, &dyn Object))| {
            let identifier = unique(name, &mut taken);
            let (path, collider) = (format!("/World/{identifier}"), object.as_collider());
            let moving = collider.filter(|it| !it.is_still && !has_points(index));
            let (kind, fixed, change) = match (object.appearance(), object.particle_width(), moving)
            {
                (Appearance::Bodies(_, meshes), ..) => {
                    ("PointInstancer", prototypes(&path, meshes), Change::Instances(meshes.len()))
                }
                (_, Some(width), _) => ("Points", String::new(), Change::Points(width)),
                (.., Some(it)) => (
                    "Mesh",
                    format!("{TRANSFORM_ORDER}\n        {}", whole_mesh(&path, &it.shown)),
                    Change::Transform,
                ),
                _ => {
                    let mesh = match object.as_solver().map(|it| it.geometry()) {
                        Some(Geometry::Surface { mesh, .. }) => Some(mesh),
                        _ => collider.map(|it| &it.shown),
                    };
                    let subsets = mesh.map(|it| subsets(&path, it)).unwrap_or_default();
                    ("Mesh", format!("{MESH_SETTINGS}{subsets}"), Change::Points(0.0))
                }
            };
            let opening = format!(
                "    def {kind} \"{identifier}\" (\n        {}\n    )\n    {{\n        {fixed}\n",
                display_name(name)
            );
            Prim { opening, change }
        };
        world.names().zip(world.objects()).enumerate().map(prim).collect()
    }

    /// Those that may change.
    pub fn attributes(
        &self,
        (skin, fields): (&Snapshot, &[Field]),
        poses: &[Pose],
    ) -> Vec<Attribute> {
        match self.change {
            Change::Points(width) => geometry(skin, fields, width),
            Change::Instances(kinds) => instances(poses, kinds),
            Change::Transform => poses.iter().flat_map(transform).collect(),
        }
    }
}

/// A name that USD allows.
pub(super) fn identifier(name: &str) -> String {
    let start = if name.starts_with(|it: char| it.is_ascii_digit()) { "_" } else { "" };
    format!("{start}{}", name.replace(|it: char| !it.is_ascii_alphanumeric(), "_"))
}

/// One that is not yet `taken`.
fn unique(name: &str, taken: &mut HashSet<String>) -> String {
    let choices =
        [identifier(name)].into_iter().chain((2..).map(|it| format!("{}_{it}", identifier(name))));
    { choices }.find(|choice| taken.insert(choice.clone())).unwrap_or_default()
}

fn display_name(name: &str) -> String {
    let escaped = name.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("displayName = \"{escaped}\"")
}

/// The `meshes` that a rigid object's bodies are instances of.
fn prototypes(parent: &str, meshes: &[TriangleMesh]) -> String {
    let name = |at: usize| if meshes.len() == 1 { "body".into() } else { format!("body_{at}") };
    let targets =
        Vec::from_iter((0..meshes.len()).map(|at| format!("<{parent}/{}>", name(at)))).join(", ");
    let definition = |(at, mesh)| {
        let body = whole_mesh(&format!("{parent}/{}", name(at)), mesh);
        format!("\n        def Mesh \"{}\"\n        {{\n        {body}\n        }}", name(at))
    };
    let targets = if meshes.len() == 1 { targets } else { format!("[{targets}]") };
    format!(
        "rel prototypes = {targets}{}",
        String::from_iter(meshes.iter().enumerate().map(definition))
    )
}

/// The inside of the prim at `path`, for a `mesh` that keeps its shape.
fn whole_mesh(path: &str, mesh: &TriangleMesh) -> String {
    let line = |(declaration, value): Attribute| {
        let (name, metadata) = split_metadata(&declaration);
        format!("\n        {name} = {value}{metadata}")
    };
    let lines: String =
        geometry(&Snapshot::of_mesh(mesh), &[], 0.0).into_iter().map(line).collect();
    format!("{MESH_SETTINGS}{lines}{}", subsets(path, mesh))
}

/// The objects, groups and materials of the `mesh` at `path`. A material has only its name.
fn subsets(path: &str, mesh: &TriangleMesh) -> String {
    let (skin, mut faces) = (Snapshot::of_mesh(mesh), IndexMap::<_, Vec<usize>>::new());
    for (at, face) in skin.faces().iter().enumerate() {
        let Some(Labels { object, group, material, .. }) = face.labels else { continue };
        let groups = group.split_whitespace().map(|it| ("group", it));
        let labels =
            [("materialBind", &material[..]), ("object", object)].into_iter().chain(groups);
        labels.filter(|it| !it.1.is_empty()).for_each(|it| faces.entry(it).or_default().push(at));
    }
    let (mut taken, mut text) = (HashSet::new(), String::new());
    for ((family, name), faces) in faces {
        let (own, shown) = (unique(name, &mut taken), display_name(name));
        let (mut schemas, mut binding) = ("", String::new());
        if family == "materialBind" {
            schemas = "; prepend apiSchemas = [\"MaterialBindingAPI\"]";
            binding = format!(
                "            rel material:binding = <{path}/{own}/{own}>\n            def Material \"{own}\" ({shown})\n            {{\n            }}\n"
            );
        }
        text += &format!(
            "\n        def GeomSubset \"{own}\" ({shown}{schemas})\n        {{\n            uniform token elementType = \"face\"\n            \
             uniform token familyName = \"{family}\"\n            int[] indices = {}\n{binding}        }}",
            list(faces, |it| it.to_string())
        );
    }
    if text.contains("rel material:binding") {
        text += "\n        uniform token subsetFamily:materialBind:familyType = \"nonOverlapping\"";
    }
    text
}
