//! glTF and GLB: the triangles of a file's scene, where its nodes put them.
//!
//! The gltf crate trusts sizes and offsets, so they are checked here before it uses them.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DMat4, Mat4, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::{Source, View};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Glb, Primitive, Semantic, json};
use passflow_core::{Error, Result};

use super::bytes::{read, read_binary};
use super::surface::{Corner, RawSurface};
use super::{counted, limits};

pub(super) fn load(path: &Path) -> Result<RawSurface> {
    let bytes = read(path)?;
    parse(&bytes, path.parent().unwrap_or(path)).map_err(|error| error.at(path.display()))
}

fn parse(bytes: &[u8], folder: &Path) -> Result<RawSurface> {
    let (text, blob) = unpack(bytes)?;
    let mut root = json::Root::from_str(&String::from_utf8_lossy(&text)).map_err(damaged)?;
    let mut surface = RawSurface::default();
    let morphs =
        root.meshes.iter().flat_map(|it| &it.primitives).filter(|it| it.targets.is_some()).count();
    let moving = root.animations.len() + root.skins.len() + morphs;
    keep_geometry(&mut root)?;
    let document = Document::from_json(root).map_err(damaged)?;
    let buffers = document.buffers().map(|buffer| match buffer.source() {
        Source::Bin => blob.clone().ok_or_else(|| Error::input("the binary chunk is missing")),
        Source::Uri(uri) => fetch(uri, folder),
    });
    let buffers = buffers.collect::<Result<Vec<_>>>()?;

    let (placed, mut others, mut total) = (placed_meshes(&document)?, 0, 0);
    let primitives = || {
        placed
            .iter()
            .flat_map(|(mesh, to_world)| mesh.primitives().map(move |it| (it, (mesh, to_world))))
    };
    for (primitive, _) in primitives() {
        let [vertices, corners] = [primitive.get(&Semantic::Positions), primitive.indices()]
            .map(|it| it.map_or(0, |it| it.count() as u64));
        total = limits::check(
            vertices.max(corners / 3).saturating_add(total as u64).max(total as u64 + 1),
            "vertices or triangles",
        )?;
    }
    for (primitive, (mesh, to_world)) in primitives() {
        let material = primitive.material();
        let numbered = material.index().map(|it| format!("material_{it}"));
        surface.labels.material =
            material.name().map(String::from).or(numbered).unwrap_or_default();
        surface.labels.object = mesh.name().unwrap_or_default().into();
        match primitive.mode() {
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => {
                add(&primitive, *to_world, &buffers, &mut surface)?
            }
            _ => others += 1,
        }
    }
    surface.notes.extend(counted([
        (others, "sets of points or lines were left out"),
        (moving, "animations, skins and morph targets were left out"),
    ]));
    Ok(surface)
}

fn damaged(cause: impl ToString) -> Error {
    Error::input(cause.to_string().chars().take(300).collect::<String>())
}

/// The JSON, and the binary chunk if there is one.
fn unpack(bytes: &[u8]) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.to_vec(), None));
    }
    let promised =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |&it| u32::from_le_bytes(it));
    let Some(whole) = bytes.get(..promised as usize).filter(|it| it.len() >= 12) else {
        return Err(Error::input(format!(
            "{promised} bytes are promised, but there are {}",
            bytes.len()
        )));
    };
    let Glb { json, bin, .. } = Glb::from_slice(whole).map_err(damaged)?;
    Ok((json.into_owned(), bin.map(|it| it.into_owned())))
}

/// Removes all that only says how things look or move, so that no extension of that is in the way.
fn keep_geometry(root: &mut json::Root) -> Result<()> {
    let is_packing = |name: &&String| {
        name.contains("compression") || name.contains("quantization") || name.contains("instancing")
    };
    if let Some(name) = root
        .extensions_required
        .iter()
        .chain(root.extensions_used.iter().filter(|it| it.contains("instancing")))
        .find(is_packing)
    {
        let help = "export it again without mesh compression or GPU instancing";
        return Err(Error::input(format!("the extension {name} is not supported")).help(help));
    }
    root.extensions_required.clear();
    (root.animations, root.cameras, root.images) = Default::default();
    root.materials
        .iter_mut()
        .for_each(|it| *it = json::Material { name: it.name.take(), ..Default::default() });
    (root.samplers, root.skins, root.textures) = Default::default();
    root.nodes.iter_mut().for_each(|node| (node.camera, node.skin) = (None, None));
    let accessors = root.accessors.len();
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        primitive.targets = None;
        primitive.material.take_if(|it| it.value() >= root.materials.len());
        if let Some(missing) = primitive.attributes.values().find(|it| it.value() >= accessors) {
            return Err(Error::input(format!(
                "a mesh uses accessor {missing}, of only {accessors}"
            )));
        }
    }
    // The standard asks for bounds, which some exporters leave out and nothing here needs.
    let origin = Some(json::Value::from([0, 0, 0]));
    root.accessors.iter_mut().for_each(|it| (it.min, it.max) = (origin.clone(), origin.clone()));
    Ok(())
}

fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|it| it.split_once(',')) {
        return BASE64_STANDARD.decode(data).map_err(damaged);
    }
    let path = folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
    if !path.is_file() {
        return Err(Error::input(format!("its buffer {} is not a file", path.display())));
    }
    read_binary(&path)
}

/// Each use of a mesh in the scene, with its transform. With no scene, each mesh as it is.
fn placed_meshes(document: &Document) -> Result<Vec<(gltf::Mesh<'_>, DMat4)>> {
    let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) else {
        return Ok(document.meshes().map(|mesh| (mesh, DMat4::IDENTITY)).collect());
    };
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, DMat4::IDENTITY)).collect();
    let (mut is_seen, mut placed) = (vec![false; document.nodes().len()], Vec::new());
    waiting.reverse();
    while let Some((node, parent)) = waiting.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err(Error::input(format!("node {} is in the scene twice", node.index())));
        }
        let to_world = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        placed.extend(node.mesh().map(|mesh| (mesh, to_world)));
        let start = waiting.len();
        waiting.extend(node.children().map(|child| (child, to_world)));
        waiting[start..].reverse();
    }
    Ok(placed)
}

/// Refuses an accessor that is not of these dimensions and types, or that reaches outside its buffer.
fn check(
    accessor: Option<Accessor>,
    dimensions: Dimensions,
    types: &[DataType],
    buffers: &[Vec<u8>],
) -> Result<()> {
    let Some(accessor) = accessor else { return Ok(()) };
    let holds = |view: View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let end = count
            .checked_sub(1)
            .and_then(|last| last.checked_mul(stride)?.checked_add(offset)?.checked_add(size));
        let is_inside = view
            .offset()
            .checked_add(view.length())
            .is_some_and(|end| end <= buffers[view.buffer().index()].len());
        is_inside && stride >= size && end.is_some_and(|end| end <= view.length())
    };
    let is_kind = accessor.dimensions() == dimensions && types.contains(&accessor.data_type());
    let is_whole = accessor
        .view()
        .is_some_and(|view| holds(view, accessor.offset(), accessor.count(), accessor.size()))
        && accessor.sparse().is_none_or(|it| {
            holds(
                it.indices().view(),
                it.indices().offset(),
                it.count(),
                it.indices().index_type().size(),
            ) && holds(it.values().view(), it.values().offset(), it.count(), accessor.size())
        });
    match (is_kind, is_whole) {
        (true, true) => Ok(()),
        (false, _) => {
            Err(Error::input(format!("accessor {} has the wrong type", accessor.index())))
        }
        _ => Err(Error::input(format!(
            "accessor {} promises {} values, which its buffer does not hold",
            accessor.index(),
            accessor.count()
        ))),
    }
}

fn add(
    primitive: &Primitive,
    to_world: DMat4,
    buffers: &[Vec<u8>],
    surface: &mut RawSurface,
) -> Result<()> {
    use DataType::{F32, U8, U16, U32};
    check(primitive.get(&Semantic::Positions), Dimensions::Vec3, &[F32], buffers)?;
    check(primitive.get(&Semantic::TexCoords(0)), Dimensions::Vec2, &[U8, U16, F32], buffers)?;
    check(primitive.indices(), Dimensions::Scalar, &[U8, U16, U32], buffers)?;
    let (reader, first) =
        (primitive.reader(|buffer| Some(&buffers[buffer.index()][..])), surface.vertices.len());
    let positions = reader.read_positions().into_iter().flatten();
    surface
        .vertices
        .extend(positions.map(|it| to_world.transform_point3(Vec3::from(it).as_dvec3()).as_vec3()));
    let count = (surface.vertices.len() - first) as u32;
    if let Some(vertex) = surface.vertices[first..].iter().position(|it| !it.is_finite()) {
        return Err(Error::input(format!("vertex {vertex} of a mesh is not at a finite position")));
    }
    // In glTF, v runs down the image.
    let uvs = reader.read_tex_coords(0).into_iter().flat_map(|it| it.into_f32());
    let uvs: Vec<_> = uvs.map(|[u, v]| Vec2::new(u, 1.0 - v)).collect();
    let indices: Vec<_> =
        reader.read_indices().map_or_else(|| (0..count).collect(), |it| it.into_u32().collect());
    if let Some(index) = indices.iter().find(|&&index| index >= count) {
        return Err(Error::input(format!("a triangle uses vertex {index}, of only {count}")));
    }
    let (step, is_mirrored) =
        (if primitive.mode() == Mode::Triangles { 3 } else { 1 }, to_world.determinant() < 0.0);
    for (at, run) in indices.windows(3).enumerate().step_by(step) {
        let [a, b, c] = match primitive.mode() {
            Mode::TriangleFan => [indices[0], run[1], run[2]],
            Mode::TriangleStrip if at % 2 == 1 => [run[1], run[0], run[2]],
            _ => [run[0], run[1], run[2]],
        };
        let corner =
            |at: u32| Corner { vertex: first as u32 + at, uv: uvs.get(at as usize).copied() };
        surface.add_polygon(&if is_mirrored { [a, c, b] } else { [a, b, c] }.map(corner))?;
    }
    Ok(())
}
