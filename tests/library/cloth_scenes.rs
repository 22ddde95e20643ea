//! Cloth in scene files, with the files that they name.

use passflow::glam::Vec3;
use passflow::mesh::{Loaded, TriangleMesh, load_triangle_mesh};
use passflow::scene::{Scene, World};
use passflow::{CompileOptions, Gpu, Result};

const SHEET: &str = "[cloth.c]\nshape = { sheet = [1, 1] }\nresolution = 4\n";
const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\n";

/// Runs a scene whose folder holds `files`. Returns where its cloth ends, and its notes.
fn run(text: &str, files: &[(&str, &str)], frames: usize) -> Result<(Vec<Vec3>, Vec<String>)> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain([&("s.toml", text)]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let (mut gpu, scene) = (Gpu::open()?, Scene::load(folder.path().join("s.toml"), &[])?);
    let mut world = World::with_options(&mut gpu, &scene, CompileOptions::default().check(true))?;
    (0..frames).try_for_each(|_| world.step(&mut gpu))?;
    Ok((world.positions(&mut gpu, "c")?, world.notes().to_vec()))
}

fn load(text: impl AsRef<[u8]>) -> Result<Loaded<TriangleMesh>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.OBJ"), text).unwrap();
    load_triangle_mesh(folder.path().join("a.OBJ"))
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
        assert!(loaded.mesh == plain && loaded.repairs.is_empty(), "{faces}");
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
        "2 triangles with no UV area",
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

#[test]
fn a_curve_from_a_file_is_the_same_as_from_the_scene() -> Result<()> {
    let scene = |weft| format!("{SHEET}pins = [{{ vertices = [0, 3] }}]\nweft = {weft}");
    let from_file =
        run(&scene("'w.csv'"), &[("w.csv", "Elongation;Force\r\n0,01;2\r\n0,1;90\r\n")], 5)?;
    assert_eq!(from_file, run(&scene("[[0, 0], [0.01, 2], [0.1, 90]]"), &[], 5)?);
    assert_ne!(from_file, run(&scene("200"), &[], 5)?);
    Ok(())
}

#[test]
fn each_method_lands_on_a_keyframed_mesh_in_wind_with_no_fault() -> Result<()> {
    let tray = "[collider.tray]\nmesh = 't.obj'\nscale = 4\nposition = [-2, -0.1, -2]\n\
        keyframes = [{ time = 0.2, position = [-2, 0.1, -2] }]";
    let files = [
        ("t.obj", &format!("{SQUARE}f 1 2 3 4")[..]),
        ("f.glsl", "vec3 force(Particle p) { return vec3(0, 0, 9 * p.mass); }"),
    ];
    for keys in [
        "fabric = 'Denim'",
        "method = 'springs'",
        "method = 'XPBD'\npbd = {}\nprojection = 'jacobi'",
        "integrator = 'explicit'",
    ] {
        let text = format!(
            "{SHEET}{keys}\nwind = [1, 0, 0]\ngusts = 0.2\nforces = [{{ file = 'f.glsl' }}]\n{tray}"
        );
        let (points, _) = run(&text, &files, 12)?;
        assert!(
            points.iter().all(|at| (0.1..0.11).contains(&at.y)) && points[0].z > -0.48,
            "{keys}: {points:?}"
        );
    }
    Ok(())
}

#[test]
fn what_a_method_cannot_do_is_noted() -> Result<()> {
    for (keys, note) in [
        ("method = 'springs'\nwarp = [[0.1, 50]]", "c: only `fem` follows a curve"),
        ("integrator = 'explicit'\nsubsteps = 1", "c: `substeps` was raised to"),
    ] {
        assert!(run(&format!("{SHEET}{keys}"), &[], 0)?.1[0].starts_with(note));
    }
    Ok(())
}

#[test]
fn mistakes_give_the_line_the_key_and_the_cause() {
    for (keys, expected) in [
        (
            "weft = [[0.1, 5], [0.2, 4]]",
            "s.toml:4: cloth.c.weft: point 1: the curve must not decrease",
        ),
        (
            "warp = [[0.2, 5], [0.1, 6]]",
            "s.toml:4: cloth.c.warp: point 1: the points must be sorted",
        ),
        (
            "shear = [[0, 1], [0.1, 6]]",
            "s.toml:4: cloth.c.shear: point 0: the curve must pass through",
        ),
        ("weft = 'w.csv'", "w.csv:2: the curve must not decrease"),
        ("weft = 'none.csv'", "none.csv: cannot be read"),
        ("weft = [0.1, 5]", "s.toml:4: cloth.c.weft: expected a stiffness in N/m"),
        ("weft = 0", "s.toml:4: cloth.c.weft: `weft` must be positive"),
        ("area_density = -0.2", "s.toml:4: cloth.c.area_density: `area_density` must be positive"),
        ("density = 0.2", "did you mean `area_density`?"),
        ("fabric = 'coton'", "did you mean `cotton`?"),
        ("pbd = { stretch = 0.5 }", "s.toml:4: cloth.c.pbd: `pbd` needs the method `xpbd`"),
        ("method = 'xpbd'\nintegrator = 'explicit'", "s.toml:5: cloth.c.integrator"),
        (
            "integrator = 'explicit'\nweft = 1e12",
            "s.toml:4: cloth.c.integrator: an explicit frame would need",
        ),
        ("air_density = -1", "s.toml:4: cloth.c.air_density"),
        ("[collider.a]\nmesh = 'w.csv'", "s.toml:5: collider.a.mesh: "),
        (
            "[soft_body.a]\nshape = { sheet = [1, 1] }",
            "s.toml:5: soft_body.a.shape: a sheet has no inside",
        ),
    ] {
        let message = run(&format!("{SHEET}{keys}"), &[("w.csv", "0.1,5\n0.2,4")], 0)
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "{message}");
    }
}
