//! Files of surfaces, and the solids that scenes make of them.

use passflow::glam::Vec3;
use passflow::mesh::{Loaded, Shape, TriangleMesh, load_triangle_mesh};
use passflow::scene::{Scene, World};
use passflow::{CompileOptions, Result};

use crate::devices;

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\n";

fn load_as(name: &str, bytes: impl AsRef<[u8]>) -> Result<Loaded<TriangleMesh>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    load_triangle_mesh(folder.path().join(name))
}

fn load(text: impl AsRef<[u8]>) -> Result<Loaded<TriangleMesh>> {
    load_as("a.OBJ", text)
}

fn cube() -> TriangleMesh {
    TriangleMesh::from_shape(Shape::Box(Vec3::ONE), 2).unwrap()
}

fn text_stl(faces: &[[Vec3; 3]]) -> Vec<u8> {
    let vertex = |at: Vec3| format!("  VERTEX {:e} {} {}\r\n", at.x, at.y, at.z);
    let facet = |face: &[Vec3; 3]| {
        format!(
            "facet normal nan 0 0\r\n outer loop\r\n{} endloop\r\nendfacet\r\n",
            face.map(vertex).concat()
        )
    };
    format!("solid\r\n{}endsolid a b", faces.iter().map(facet).collect::<String>()).into()
}

/// The cube in each form of PLY and STL.
fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let cube = cube();
    let header = |format: &str| {
        let vertices = "element vertex 8\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red";
        format!("ply\nformat {format} 1.0\ncomment a cube\n{vertices}\nelement face 12\nproperty list uchar int vertex_indices\nend_header\n").into_bytes()
    };
    let binary_ply = |format, order: fn(u32) -> [u8; 4]| {
        let vertices = cube
            .vertices()
            .iter()
            .flat_map(|at| [at.to_array().map(|it| order(it.to_bits())).concat(), vec![9]]);
        let faces = cube.triangles().iter().flat_map(|face| [vec![3], face.map(order).concat()]);
        [header(format)].into_iter().chain(vertices).chain(faces).flatten().collect()
    };
    let vertices = cube.vertices().iter().map(|at| format!("{} {} {} 9\n", at.x, at.y, at.z));
    let text: String = vertices
        .chain(cube.triangles().iter().map(|[a, b, c]| format!("3 {a} {b} {c}\n")))
        .collect();
    let faces: Vec<_> =
        cube.triangles().iter().map(|face| face.map(|at| cube.vertices()[at as usize])).collect();
    let records = faces
        .iter()
        .flat_map(|face| [&[0; 12], passflow::bytemuck::bytes_of(face), &[0; 2]].concat());
    vec![
        ("a.ply", [header("ascii"), text.into()].concat()),
        ("a.ply", binary_ply("binary_little_endian", u32::to_le_bytes)),
        ("a.PLY", binary_ply("binary_big_endian", u32::to_be_bytes)),
        ("a.stl", text_stl(&faces)),
        (
            "a.STL",
            format!("{:80}", "solid cube\n")
                .bytes()
                .chain(12_u32.to_le_bytes())
                .chain(records)
                .collect(),
        ),
    ]
}

#[test]
fn each_form_of_ply_and_stl_gives_the_same_closed_mesh() -> Result<()> {
    for (name, bytes) in samples() {
        let mesh = load_as(name, bytes)?.mesh;
        assert_eq!(
            (mesh.vertices(), mesh.triangles()),
            (cube().vertices(), cube().triangles()),
            "{name}"
        );
    }
    Ok(())
}

#[test]
fn a_damaged_ply_or_stl_gives_an_error_or_a_mesh() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for (name, bytes) in samples() {
        assert!(
            load_as(name, &bytes[..bytes.len() - 45])
                .is_err_and(|error| error.to_string().contains(name))
        );
        for _ in 0..300 {
            let (mut bytes, at) = (bytes.clone(), random.usize(..bytes.len()));
            match random.u8(..3) {
                0 => bytes.truncate(at),
                1 => bytes[at] = random.u8(..),
                _ => drop(bytes.splice(at..at, *b"99999999999")),
            }
            refused += usize::from(!load_as(name, bytes).is_ok_and(|it| it.mesh.area() > 0.0));
        }
    }
    assert!(refused > 700, "{refused}");
}

#[test]
fn a_uv_spheres_poles_and_seam_are_welded() -> Result<()> {
    let vertex = |at: u32| {
        let [(sin, cos), (across, along)] = [(at / 13, 0.5), (at % 13, 1.0)]
            .map(|(it, turns)| (it as f32 / 12.0 * turns * std::f32::consts::TAU).sin_cos());
        format!("v {} {cos} {}\n", sin * along, sin * across)
    };
    let quads = (1..=12 * 13)
        .filter(|at| at % 13 != 0)
        .map(|at| format!("f {at} {} {} {}\n", at + 1, at + 14, at + 13));
    let Loaded { mesh, repairs, .. } =
        load((0..13 * 13).map(vertex).chain(quads).collect::<String>())?;
    assert_eq!(mesh.vertices().len(), 11 * 12 + 2, "{repairs:?}");
    assert!(mesh.volume().is_some_and(|volume| volume > 3.9));
    Ok(())
}

/// Drops the triangles as an object of each kind. Returns its notes, or the error.
fn drop_each_way(faces: &[[Vec3; 3]], shell_keys: &str) -> [Result<Vec<String>>; 3] {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.stl"), text_stl(faces)).unwrap();
    let objects = [
        format!("[shell_body.a]\n{shell_keys}"),
        "[soft_body.a]\nresolution = 3".into(),
        "[soft_body.a]\nresolution = 3\nmethod = 'shape matching'".into(),
    ];
    objects.map(|object| {
        let floor = "[collider.floor]\nshape = { plane = [0, 1, 0] }\nposition = [0, -0.52, 0]";
        std::fs::write(folder.path().join("s.toml"), format!("{object}\nmesh = 'a.stl'\n{floor}"))
            .unwrap();
        let (mut gpu, scene) = (devices::open()?, Scene::load(folder.path().join("s.toml"), &[])?);
        let mut world =
            World::with_options(&mut gpu, &scene, CompileOptions::default().check(true))?;
        (0..8).try_for_each(|_| world.step(&mut gpu))?;
        let points = world.positions(&mut gpu, "a")?;
        assert!(
            points.len() == 8
                && points.iter().all(|at| at.y > -0.5201)
                && points.iter().any(|at| at.y < -0.5)
        );
        assert!(
            world.metrics().any(|(name, volume)| name == "a.volume" && (volume - 1.0).abs() < 0.1)
        );
        Ok(world.notes().to_vec())
    })
}

#[test]
fn a_solid_is_turned_outward_bears_a_small_hole_and_refuses_a_large_one() -> Result<()> {
    let inward: Vec<_> = cube()
        .triangles()
        .iter()
        .map(|face| face.map(|at| -cube().vertices()[at as usize]))
        .collect();
    for notes in drop_each_way(&inward[1..], "") {
        let notes = notes?.join("\n");
        assert!(
            notes.contains("11 triangles were turned to face outward")
                && notes.contains("3 open edges"),
            "{notes}"
        );
    }
    for refusal in drop_each_way(&inward[2..], "") {
        let message = refusal.unwrap_err().to_string();
        assert!(
            message.contains("a.mesh: ")
                && message.contains("4 open edges")
                && message.contains("[0.500, 0.000, 0.000]"),
            "{message}"
        );
    }
    let [pressed, ..] = drop_each_way(&inward[1..], "preserve_volume = true");
    assert!(
        pressed
            .unwrap_err()
            .to_string()
            .contains("s.toml:2: shell_body.a.preserve_volume: only a closed surface")
    );
    Ok(())
}

#[test]
fn every_way_of_writing_a_face_gives_the_same_mesh() -> Result<()> {
    let plain = load(format!("{SQUARE}f 1 2 3\nf 1 3 4"))?.mesh;
    for faces in [
        "f 1 2 3 4 # a quad",
        "g a b\nusemtl c\ns off\nf -4 -3 -2 -1\n",
        "vn 0 1 0\nf 1//1 2//1 \\\n 3//1 4//1",
        "f 1/1 2/2 3/3 4/4",
    ] {
        let loaded =
            load(format!("\u{feff}mtllib none.mtl\n{SQUARE}{faces}").replace('\n', "\r\n"))?;
        let mesh = (loaded.mesh.vertices(), loaded.mesh.triangles());
        assert!(
            mesh == (plain.vertices(), plain.triangles()) && loaded.repairs.is_empty(),
            "{faces}"
        );
    }
    let dart = load("v 0 0 0\nv 2 0 1\nv 4 0 0\nv 2 0 3 1 0 0\nf 1 2 3 4")?.mesh;
    assert_eq!(dart.area(), 4.0);
    Ok(())
}

#[test]
fn each_repair_of_a_surface_is_counted() -> Result<()> {
    let more = "v 1 0 1\nv 0 0 0\nv 2 0 0\nv 9 9 9\nvt 0 0\nvt 0 1\nvt 1 1\nstitch 1 2\nstitch 3\nl 1 2\n\
        f 1/1 2/2 3/3\nf 6/1 5/1 4/1\nf 1 2 7\nf 2 3 7\nf 7 2 3\n";
    let Loaded { mesh, repairs, .. } = load(format!("{SQUARE}{more}"))?;
    assert_eq!((mesh.vertices().len(), mesh.triangles().len()), (5, 3));
    assert!(mesh.wefts().all(|weft| weft.abs_diff_eq(Vec3::Z, 1e-6)));
    let starts = [
        "1 lines",
        "2 unknown lines were skipped: 2 `stitch`",
        "2 vertices repeated",
        "1 triangles with no area",
        "1 repeated",
        "1 triangles were turned",
        "1 vertices that no",
        "2 triangles have no UV area",
    ];
    assert_eq!(repairs.len(), starts.len(), "{repairs:?}");
    assert!(repairs.iter().zip(starts).all(|(line, start)| line.starts_with(start)), "{repairs:?}");
    Ok(())
}

#[test]
fn a_wrong_or_damaged_surface_gives_an_error_and_never_a_panic() {
    for (text, expected) in [
        ("f 1 2 5", "a.OBJ:5: the face uses vertex 5"),
        ("f 0 1 2", "a.OBJ:5: the face uses vertex 0"),
        ("f 1 2", "a.OBJ:5: a face needs three corners"),
        ("vt 0 0\nf 1/1 2/2 3/1", "a.OBJ:6: the face uses UV 2"),
        ("v 1 nan 0", "a.OBJ:5: the coordinate NaN"),
        ("v 1,5 0 0", "a.OBJ:5: expected a coordinate, but found `1,5`"),
        ("f 1 1 2", "no faces with an area"),
    ] {
        let message = load(format!("{SQUARE}{text}")).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let mut random = fastrand::Rng::with_seed(1);
    let damaged = |_| {
        let mut bytes = format!("{SQUARE}v 2 1 3\nvt 0 0\nvt 1 0\nf 1/1 2/2 3/1 4/2 5/-1\nf 3 2 5")
            .into_bytes();
        for _ in 0..2 {
            let at = random.usize(..bytes.len());
            bytes[at] = b"0123459-e/ \n\\"[random.usize(..13)];
        }
        load(bytes).is_ok_and(|loaded| loaded.mesh.area() > 0.0)
    };
    assert!((50..950).contains(&(0..1000).map(damaged).filter(|&is_sound| is_sound).count()));
}
