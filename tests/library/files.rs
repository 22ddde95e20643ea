//! Users' files as they come, and the fields that go back out.

use passflow::cloth::{Cloth, ClothSettings};
use passflow::glam::Vec3;
use passflow::mesh::{Shape, TetMesh, TriangleMesh};
use passflow::scene::{Scene, World};
use passflow::soft_body::{SoftBody, SoftBodySettings};
use passflow::{Environment, Result};

use crate::{assert_near, devices, evaluate};

#[test]
fn a_scene_as_people_type_it_gives_the_clean_ones_result() -> Result<()> {
    let clean = "fps = 30\n[soft_body.Cube]\nshape = { box = [1.0, 1.0, 1.0] }\nresolution = 2\nmethod = 'newton'\n";
    let typed = "\u{feff}FPS = 30.0\r\n\r\n[Soft_Body.Cube]\r\nShape = { Box = [1, 1, 1] }\r\nRESOLUTION = 3.0\r\nmethod = 'Newton'";
    let (mut gpu, folder) = (devices::open()?, tempfile::tempdir().unwrap());
    let mut run = |text: &str| {
        std::fs::write(folder.path().join("a é.TOML"), text).unwrap();
        let scene =
            Scene::load(folder.path().join("a é.TOML"), &["SOFT_BODY.Cube.Resolution=2.0"])?;
        let mut world = World::new(&mut gpu, &scene)?;
        world.step(&mut gpu).and_then(|()| world.positions(&mut gpu, "Cube"))
    };
    assert_eq!(run(typed)?, run(clean)?);
    for (extra, expected) in [
        ("Density = 0", ":6: soft_body.Cube.density: `density` must"),
        ("Method = 'xpbd'", "given twice"),
    ] {
        let error = run(&format!("{clean}{extra}")).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    Ok(())
}

#[test]
fn stresses_follow_hookes_law_at_small_strain() -> Result<()> {
    let mut gpu = devices::open()?;
    let environment = Environment::new(&mut gpu, 0.01, Vec3::ZERO, &[])?;
    let strained = |points: &[Vec3], by: Vec3| {
        points.iter().map(|at| (at + at * by).extend(0.0)).collect::<Vec<_>>()
    };

    let (mesh, settings) =
        (TetMesh::from_shape(Shape::Box(Vec3::ONE), 2)?, SoftBodySettings::default());
    let body = SoftBody::new(
        &mut gpu,
        &mesh,
        &settings.young_modulus(1e6).poisson_ratio(0.3),
        &environment,
    )?;
    gpu.write(body.positions(), &strained(mesh.vertices(), Vec3::new(-3e-4, 1e-3, -3e-4)))?;
    for tet in evaluate(&mut gpu, |g| body.stresses(g))? {
        assert!(tet.normal.distance(Vec3::Y * 1e3) < 10.0 && tet.shear.length() < 1.0, "{tet:?}");
        assert_near(tet.von_mises * tet.strain, 1.0, 0.01);
    }

    let (mesh, settings) =
        (TriangleMesh::from_shape(Shape::Sheet([1.0; 2].into()), 2)?, ClothSettings::default());
    let cloth = Cloth::new(&mut gpu, &mesh, &settings, &environment)?;
    gpu.write(cloth.positions(), &strained(mesh.vertices(), Vec3::X * 0.02))?;
    for [strain, stress] in evaluate(&mut gpu, |g| cloth.stresses(g))? {
        assert!(strain.truncate().abs_diff_eq(Vec3::X * 0.02, 1e-6) && stress.y.abs() < 1e-3);
        assert_near(stress.x, 0.02 * settings.fabric.weft.stiffness(), 1e-3);
    }
    Ok(())
}
