//! Cloth in scene files, with the files that they name.

use passflow::glam::Vec3;
use passflow::scene::{Scene, World};
use passflow::{CompileOptions, Result};

use crate::devices;

const SHEET: &str = "[cloth.c]\nshape = { sheet = [1, 1] }\nresolution = 4\n";
const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\n";

/// Runs a scene whose folder holds `files`. Returns where its cloth ends, and its notes.
fn run(text: &str, files: &[(&str, &str)], frames: usize) -> Result<(Vec<Vec3>, Vec<String>)> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain([&("s.toml", text)]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let (mut gpu, scene) = (devices::open()?, Scene::load(folder.path().join("s.toml"), &[])?);
    let mut world = World::with_options(&mut gpu, &scene, CompileOptions::default().check(true))?;
    (0..frames).try_for_each(|_| world.step(&mut gpu))?;
    Ok((world.positions(&mut gpu, "c")?, world.notes().to_vec()))
}

#[test]
fn a_curve_from_a_file_is_the_same_as_from_the_scene() -> Result<()> {
    let scene = |weft| format!("{SHEET}pins = [{{ vertices = [0, 3] }}]\nweft = {weft}");
    let (from_file, notes) =
        run(&scene("'w.csv'"), &[("w.csv", "Elongation;Force\r\n0,01;2\r\n0,1;90\r\n")], 5)?;
    assert!(notes[0].contains("strains up to 10% from `Elongation`"), "{notes:?}");
    assert_eq!(from_file, run(&scene("[[0, 0], [0.01, 2], [0.1, 90]]"), &[], 5)?.0);
    assert_ne!(from_file, run(&scene("200"), &[], 5)?.0);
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
        ("method = 'xpbd'\nwarp = 1e9", "c: its stiffness takes"),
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
