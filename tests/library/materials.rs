//! Soft bodies whose material varies.

use passflow::Result;
use passflow::glam::Vec3;
use passflow::mesh::TetMesh;
use passflow::scene::{Scene, World};
use passflow::soft_body::{Material, SoftBodyMethod, SoftBodySettings, TetSelection};

use crate::assert_near;
use crate::devices;
use crate::rig::{GRAVITY, Rig, block, vertices_where};

/// A bar of 0.4 m, with the tag 7 on its lower half.
fn bar() -> Result<TetMesh> {
    let mesh = block([0.1, 0.4, 0.1], 9, Vec3::ZERO)?;
    let is_low = |tet: &[u32; 4]| tet.iter().all(|&at| mesh.vertices()[at as usize].y < 0.201);
    let tags = mesh.tets().iter().map(|tet| if is_low(tet) { 7 } else { 1 }).collect();
    mesh.with_tags(tags)
}

#[test]
fn a_bar_of_two_materials_stretches_as_two_bars_in_series() -> Result<()> {
    let mesh = bar()?;
    let lower = TetSelection::Within(Vec3::splat(-1.0), Vec3::new(1.0, 0.2, 1.0));
    let materials = vec![
        Material::new(lower).young_modulus(9e9).density(3000.0),
        Material::new(TetSelection::Tag(7)).young_modulus(1e5),
    ];
    // Each half stretches under its own weight, and the upper one under the lower one's too.
    let expected = 9.81 * 0.04 * (3000.0 / 2e5 + (1000.0 / 2.0 + 3000.0) / 4e5);
    for method in [SoftBodyMethod::Newton, SoftBodyMethod::Projective, SoftBodyMethod::Xpbd] {
        let settings = SoftBodySettings::default()
            .method(method)
            .young_modulus(4e5)
            .poisson_ratio(0.0)
            .materials(materials.clone())
            .damping(40.0)
            .pins(vec![vertices_where(&mesh, |at| at.y > 0.399)]);
        let mut rig = Rig::new(&mesh, &settings, 20.0, GRAVITY, &[])?;
        rig.run(15)?;
        let (positions, foot) = (rig.positions()?, vertices_where(&mesh, |at| at.y < 0.001));
        let drop =
            -foot.iter().map(|&at| positions[at as usize].y).sum::<f64>() / foot.len() as f64;
        assert_near(drop, expected, 0.06);
        assert_near(rig.gpu.read(rig.body.masses())?.iter().sum::<f32>(), 8.0, 1e-5);
    }
    Ok(())
}

#[test]
fn tags_survive_mapping_and_refining() -> Result<()> {
    let mesh = bar()?.mapped(|at| -at)?.refined()?;
    assert_eq!(mesh.tags().len(), mesh.tets().len());
    for (tet, &tag) in mesh.tets().iter().zip(mesh.tags()) {
        let height: f32 = tet.iter().map(|&at| mesh.vertices()[at as usize].y / 4.0).sum();
        assert_eq!(tag == 7, height > -0.2);
    }
    assert!(mesh.with_tags(vec![1]).is_err());
    Ok(())
}

#[test]
fn wrong_materials_are_named() -> Result<()> {
    let mut gpu = devices::open()?;
    for (material, said) in [
        ("{ tag = 3, density = 1 }", "material 0: it holds no tet"),
        ("{ tag = 0 }, { min = [5, 5, 5], max = [6, 6, 6] }", "material 1: it holds no tet"),
        ("{ tag = 0, poisson_ratio = 0.6 }", "`poisson_ratio` must be"),
        ("{ young_modulus = 1 }", "give `min` and `max`, or `tag`"),
    ] {
        let text = format!(
            "[soft_body.a]\nshape = {{ box = [1, 1, 1] }}\nresolution = 2\nmaterials = [{material}]"
        );
        let made = Scene::parse(&text, &[]).and_then(|scene| World::new(&mut gpu, &scene));
        let error = made.err().unwrap().to_string();
        assert!(error.contains(said), "{error}");
    }
    Ok(())
}
