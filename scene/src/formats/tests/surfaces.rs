use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::cast_slice;
use passflow_core::mesh::{Shape, bounds, pieces};

use super::*;

fn surface(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Loaded<TriangleMesh>> {
    load_any(files)?.and_then(surface_of)
}

/// Each corner has a vertex of its own.
fn soup(faces: impl Iterator<Item = [Vec3; 3]>) -> Result<Loaded<TriangleMesh>> {
    let face = |face: [Vec3; 3]| {
        face.map(|Vec3 { x, y, z }| format!("v {x} {y} {z}\n")).concat() + "f -3 -2 -1\n"
    };
    surface(&[("a.obj", faces.map(face).collect::<String>())])
}

fn cube() -> TriangleMesh {
    TriangleMesh::from_shape(Shape::Box(Vec3::ONE), 2).unwrap()
}

#[test]
fn welding_closes_cracks_and_keeps_parts_that_touch_apart() -> Result<()> {
    let (cube, mut random) = (cube(), fastrand::Rng::with_seed(3));
    for (second, noise) in
        [(Vec3::X, 0.0), (Vec3::X + Vec3::Y, 0.0), (Vec3::ONE, 0.0), (Vec3::X, 3e-5)]
    {
        let both = [Vec3::ZERO, second]
            .into_iter()
            .flat_map(|shift| cube.faces().map(move |it| it.map(|at| at + shift)));
        let mesh = soup(both.map(|face| face.map(|at| at + noise * random.f32())))?.mesh;
        let pieces = pieces(16, mesh.triangles());
        assert_eq!((mesh.vertices().len(), mesh.triangles().len(), pieces.len()), (16, 24, 2));
        assert!((mesh.volume().unwrap() - 2.0).abs() < 1e-3);
    }
    Ok(())
}

#[test]
fn a_mesh_that_faces_inward_or_both_ways_ends_up_facing_outward() -> Result<()> {
    let (cube, back) = (cube(), |[a, b, c]: [Vec3; 3]| [a, c, b]);
    let inward = soup(cube.faces().map(back))?;
    assert_eq!(inward.repairs[1], "12 triangles were turned to face outward");
    for Loaded { mesh, .. } in [inward, soup(cube.faces().flat_map(|it| [it, back(it)]))?] {
        assert_eq!((mesh.vertices().len(), mesh.volume().map(|it| it as f32)), (8, Some(1.0)));
    }
    Ok(())
}

#[test]
fn a_file_of_faces_alone_is_a_surface_and_tets_give_their_boundary() -> Result<()> {
    let head = "# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\nPOINTS 6 float\n0 0 0 1 0 0 0 1 0 1 1 0 0 2 0 1 2 0";
    let mesh = surface(&[(
        "a.vtk",
        format!("{head}\nPOLYGONS 1 5\n4 0 1 3 2\nTRIANGLE_STRIPS 1 5\n4 2 3 4 5"),
    )])?;
    assert!(mesh.repairs.is_empty() && mesh.mesh.area() == 2.0);
    let Loaded { mesh, repairs } = surface(&[("a.mesh", MEDIT)])?;
    assert!(
        mesh.triangles().len() == 6 && repairs.iter().any(|it| it.contains("boundary of its 2"))
    );
    Ok(())
}

/// A cube, once under a parent that moves and doubles it, and once mirrored.
fn gltf_samples() -> [Files; 3] {
    let cube = cube();
    let uvs: Vec<_> =
        cube.vertices().iter().map(|at| [at.x + at.z / 4.0, at.y + at.z / 2.0]).collect();
    let blob =
        [cast_slice::<_, u8>(cube.vertices()), cast_slice(cube.triangles()), cast_slice(&uvs)]
            .concat();
    let json = |uri: &str| {
        let view = |offset, length| {
            format!(r#"{{"buffer":0,"byteOffset":{offset},"byteLength":{length}}}"#)
        };
        let accessor = |view, kind, count, shape| {
            format!(
                r#"{{"bufferView":{view},"componentType":{kind},"count":{count},"type":"{shape}"}}"#
            )
        };
        format!(
            r#"{{"asset":{{"version":"2.0"}},"extensionsRequired":["KHR_texture_transform"],"scenes":[{{"nodes":[0,2]}}],
            "nodes":[{{"translation":[5,0,0],"scale":[2,2,2],"children":[1]}},{{"mesh":0,"rotation":[0,1,0,0]}},{{"mesh":0,"scale":[-1,1,1]}}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"TEXCOORD_0":2}},"indices":1}},{{"attributes":{{"POSITION":0}},"mode":0}}]}}],
            "buffers":[{{{uri}"byteLength":304}}],"bufferViews":[{}],"accessors":[{}]}}"#,
            [view(0, 96), view(96, 144), view(240, 64)].join(","),
            [
                accessor(0, 5126, 8, "VEC3"),
                accessor(1, 5125, 36, "SCALAR"),
                accessor(2, 5126, 8, "VEC2")
            ]
            .join(",")
        )
    };
    let (inner, word) = (format!("{:1200}", json("")), |it: usize| (it as u32).to_le_bytes());
    let glb = [
        &b"glTF"[..],
        &word(2),
        &word(28 + 1200 + 304),
        &word(1200),
        b"JSON",
        inner.as_bytes(),
        &word(304),
        b"BIN\0",
        &blob,
    ];
    let embedded = json(&format!(
        r#""uri":"data:application/octet-stream;base64,{}","#,
        BASE64_STANDARD.encode(&blob)
    ));
    [
        vec![("a.GLB", glb.concat())],
        vec![("a.gltf", embedded.into())],
        vec![("a.gltf", json(r#""uri":"the%20data.bin","#).into()), ("the data.bin", blob)],
    ]
}

#[test]
fn gltf_nodes_place_their_meshes() -> Result<()> {
    for files in gltf_samples() {
        let Loaded { mesh, repairs } = surface(&files)?;
        assert_eq!(
            bounds(mesh.vertices()),
            (Vec3::new(-0.5, -1.0, -1.0), Vec3::new(6.0, 1.0, 1.0))
        );
        assert!(mesh.volume().map(|it| it as f32) == Some(9.0) && mesh.uvs().is_some());
        assert_eq!(repairs, ["2 sets of points or lines were left out"]);
    }
    Ok(())
}

#[test]
fn a_damaged_gltf_gives_an_error_or_a_mesh() {
    let mut random = fastrand::Rng::with_seed(2);
    assert!(gltf_samples().iter().all(|files| damage(files, 3000, &mut random) > 1000));
    let [_, embedded, _] = gltf_samples();
    for (from, to, expected) in [
        ("\"children\":[1]", "\"children\":[0]", "node 0 is in the scene twice"),
        ("\"count\":8", "\"count\":1000000000", "the limit is"),
        ("\"count\":36", "\"count\":0", "accessor 1 promises 0"),
        ("\"count\":8", "\"count\":7", "uses vertex 7, of only 7"),
        ("KHR_texture_transform", "KHR_draco_mesh_compression", "is not supported"),
    ] {
        let error =
            load_any(&[("a.gltf", String::from_utf8_lossy(&embedded[0].1).replacen(from, to, 1))])
                .unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}
