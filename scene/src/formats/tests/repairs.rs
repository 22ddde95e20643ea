//! Meshes as CAD programs and other machines save them.

use passflow_core::mesh::{Polygons, Shape};

use super::*;

fn surface(name: &str, bytes: impl AsRef<[u8]>) -> Result<TriangleMesh> {
    Ok(load_any(&[(name, bytes)])?.and_then(surface_of)?.mesh)
}

/// Each round puts a vertex on a side of one triangle, and closes that T-junction with a flat one.
#[test]
fn flat_triangles_of_any_kind_leave_a_closed_mesh_closed() -> Result<()> {
    for seed in 0..100 {
        let (mut random, ball) =
            (fastrand::Rng::with_seed(seed), TriangleMesh::from_shape(Shape::Sphere(1.0), 3)?);
        let (mut vertices, mut triangles) = (ball.vertices().to_vec(), ball.triangles().to_vec());
        for _ in 0..1 + seed / 2 {
            let (at, middle) = (random.usize(..triangles.len()), vertices.len() as u32);
            triangles[at].rotate_left(random.usize(..3));
            let ([a, b, c], share) =
                (triangles[at], [0.0, 3e-6, 3e-5, 0.3, 0.5, 0.9][random.usize(..6)]);
            vertices.push(vertices[a as usize].lerp(vertices[b as usize], share));
            triangles[at] = [a, middle, c];
            triangles.extend([[middle, b, c], [a, b, middle]]);
        }
        let soup = Vec::from_iter(triangles.as_flattened().iter().map(|&at| vertices[at as usize]));
        let apart =
            Vec::from_iter((0..triangles.len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at)));
        for (form, raw) in [
            ("shared", RawSurface::of(vertices, &triangles)),
            ("soup", RawSurface::of(soup, &apart)),
        ] {
            let volume = raw.repair_surface()?.mesh.volume();
            let is_kept =
                volume.zip(ball.volume()).is_some_and(|(a, b)| (a / b - 1.0).abs() < 1e-4);
            assert!(is_kept, "{seed}, {form}: {volume:?}");
        }
    }
    Ok(())
}

#[test]
fn two_closed_parts_that_share_a_face_stay_closed() -> Result<()> {
    let text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 0 0 -1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\nf 1 2 3\nf 1 5 2\nf 1 3 5\nf 2 5 3";
    assert!(surface("a.obj", text)?.volume().is_some_and(|it| (it - 1.0 / 3.0).abs() < 1e-6));
    Ok(())
}

#[test]
fn a_concave_polygon_comes_back_from_its_first_corner() -> Result<()> {
    let mesh =
        surface("a.obj", "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6")?;
    let polygons = mesh.polygons();
    let [face] = &Polygons::join(polygons.as_deref(), mesh.triangles())[..] else {
        panic!("it is in pieces")
    };
    assert!(face.corners.iter().map(|&at| mesh.triangles().as_flattened()[at]).eq(0..6));
    Ok(())
}

#[test]
fn a_comment_in_another_encoding_stops_no_reader() -> Result<()> {
    let ply = "ply\nformat ascii 1.0\ncomment @\nobj_info @\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
        element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    let vtu = r#"<?xml version="1.0"?><!-- @ --><VTKFile type="UnstructuredGrid"><UnstructuredGrid><Piece NumberOfPoints="3" NumberOfCells="1">
        <Points><DataArray type="Float32" Name="@" NumberOfComponents="3" format="ascii">0 0 0 1 0 0 0 1 0</DataArray></Points><Cells>
        <DataArray type="Int32" Name="connectivity" format="ascii">0 1 2</DataArray><DataArray type="Int32" Name="offsets" format="ascii">3</DataArray>
        <DataArray type="UInt8" Name="types" format="ascii">5</DataArray></Cells></Piece></UnstructuredGrid></VTKFile>"#;
    for (name, text) in [
        ("a.ply", ply),
        ("a.vtu", vtu),
        ("a.obj", "# @\ng @\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"),
        (
            "a.stl",
            "solid @\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid @",
        ),
        (
            "a.vtk",
            "# vtk DataFile Version 2.0\n@\nASCII\nDATASET POLYDATA\nPOINTS 3 float\n0 0 0 1 0 0 0 1 0\nPOLYGONS 1 4\n3 0 1 2",
        ),
        (
            "a.mesh",
            "MeshVersionFormatted 1\n# @\nDimension 3\nVertices 3\n0 0 0 0\n1 0 0 0\n0 1 0 0\nTriangles 1\n1 2 3 0\nEnd",
        ),
    ] {
        let latin = Vec::from_iter(text.bytes().map(|it| if it == b'@' { 0xfc } else { it }));
        let wide = Vec::from_iter(
            format!("\u{feff}{text}").replace('@', "ü").encode_utf16().flat_map(u16::to_le_bytes),
        );
        assert_eq!([surface(name, latin)?.area(), surface(name, wide)?.area()], [0.5; 2], "{name}");
    }
    Ok(())
}

#[test]
fn parametric_nodes_load() -> Result<()> {
    let text = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$ParametricNodes\n4\n1 0 0 0 0 1\n2 1 0 0 1 1 0.5\n3 0 1 0 2 1 0.5 0.25\n4 0 0 1 3 1\n\
        $EndParametricNodes\n$Elements\n1\n1 4 2 0 1 1 2 3 4\n$EndElements\n";
    assert_eq!(load(&[("a.msh", text)])?.mesh.vertices(), [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
    Ok(())
}
