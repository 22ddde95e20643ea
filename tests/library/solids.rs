//! Position-based solids, and solids filled from a surface.

use passflow::constraints::Projection;
use passflow::glam::{DVec3, Quat, Vec3};
use passflow::mesh::{Shape, TetMesh, TriangleMesh};
use passflow::soft_body::SoftBodyMethod::{Newton, Projective, ShapeMatching, Xpbd};
use passflow::soft_body::{SoftBody, SoftBodySettings, TetElement};
use passflow::{Collider, Environment, Graph, Pose, Result};

use crate::assert_near;
use crate::devices;
use crate::reference::surface::dihedral_range;
use crate::reference::widen;
use crate::rig::{GRAVITY, Rig, bar_sag, block};

#[test]
fn a_position_based_bar_sags_as_finite_elements_do() -> Result<()> {
    let linear = || SoftBodySettings::default().element(TetElement::Linear);
    let exact = bar_sag(7, linear())?;
    assert!(bar_sag(7, linear().method(Xpbd).substeps(4))? > 1.5 * exact);
    for settings in [linear().substeps(80), linear().substeps(90).projection(Projection::Jacobi)] {
        assert_near(bar_sag(7, settings.method(Xpbd))?, exact, 0.03);
    }
    for settings in [
        linear().method(Xpbd),
        linear().method(ShapeMatching),
        linear().method(Xpbd).creep(0.8),
        linear().method(Xpbd).substeps(18).iterations(3),
        linear().method(Xpbd).projection(Projection::Jacobi),
    ] {
        assert_near(bar_sag(7, settings)?, exact, 0.05);
    }
    assert_near(bar_sag(7, linear().method(Xpbd).young_modulus(1e8))?, exact / 100.0, 0.05);
    Ok(())
}

#[test]
fn a_position_based_block_lands_rests_and_recovers_from_being_flattened() -> Result<()> {
    let tilt = Pose::from_degrees(Vec3::Y * 0.3, Vec3::new(10.0, 0.0, 15.0));
    let mesh = block([0.2; 3], 4, Vec3::ZERO)?.mapped(|vertex| tilt.apply(vertex))?;
    for method in [Xpbd, ShapeMatching] {
        let settings = SoftBodySettings::default().method(method).young_modulus(2e5);
        let mut rig =
            Rig::new(&mesh, &settings, 30.0, GRAVITY, &[Collider::new(Shape::Plane(Vec3::Y))])?;
        let start = rig.run(1)?.energy();
        for _ in 0..40 {
            assert!(rig.run(1)?.energy() < start && rig.lowest()? > -1e-6);
        }
        assert!(rig.run(120)?.kinetic_energy < 1e-4, "{method:?}");
        assert_near(rig.centre()?.0.y, 0.1, 0.01);
        rig.set_state(|at| (at.with_y(0.0), DVec3::ZERO))?;
        let recovered = rig.run(60)?;
        assert_near(recovered.volume, 0.008, 0.02);
        assert_eq!(recovered.inverted_tets, 0, "{method:?}");
    }
    Ok(())
}

#[test]
fn filling_gives_well_shaped_tets_with_the_surfaces_volume() -> Result<()> {
    let turn = Quat::from_scaled_axis(Vec3::new(0.3, 0.5, 0.2));
    let shapes = [
        Shape::Sphere(1.0),
        Shape::Box(Vec3::new(1.0, 0.7, 0.4)),
        Shape::Torus { radius: 1.0, tube: 0.3 },
    ];
    for (shape, mirror) in shapes.into_iter().zip([1.0, -1e-3, 100.0]) {
        let surface = TriangleMesh::from_shape(shape, 30)?.mapped(|at| turn * at * mirror)?;
        let mesh = TetMesh::from_surface(&surface, None)?;
        let (least, most) = dihedral_range(mesh.vertices(), mesh.tets());
        assert!(least > 15.0 && most < 150.0, "{shape:?}: {least} {most}");
        assert!((5000..15_000).contains(&mesh.tets().len()), "{}", mesh.tets().len());
        assert_near(mesh.volume(), surface.volume().unwrap().abs(), 0.03);
    }
    Ok(())
}

#[test]
fn a_plate_far_thinner_than_a_cell_is_filled_from_end_to_end() -> Result<()> {
    let plate = TriangleMesh::from_shape(Shape::Box(Vec3::new(1.0, 0.004, 0.3)), 2)?;
    let surface = plate.mapped(|at| Quat::from_rotation_z(0.4) * at)?;
    let mesh = TetMesh::from_surface(&surface, Some(10))?;
    let reaches =
        |corner: &Vec3| mesh.vertices().iter().any(|vertex| vertex.distance(*corner) < 0.05);
    assert!(surface.vertices().iter().all(reaches) && mesh.volume() < 0.025, "{}", mesh.volume());
    assert!(
        TetMesh::from_surface(&surface, Some(1)).is_err()
            && TetMesh::from_surface(&surface, Some(9999)).is_err()
    );
    Ok(())
}

#[test]
fn a_carried_surface_has_its_own_mass_follows_its_pin_and_stays_out_of_the_floor() -> Result<()> {
    let surface =
        TriangleMesh::from_shape(Shape::Sphere(0.2), 12)?.mapped(|at| at + Vec3::Y * 0.22)?;
    let top: Vec<u32> =
        (0..).zip(surface.vertices()).filter(|(_, at)| at.y > 0.41).map(|(it, _)| it).collect();
    for method in [Newton, Projective, Xpbd, ShapeMatching] {
        let mut gpu = devices::open()?;
        let environment =
            Environment::new(&mut gpu, 0.05, GRAVITY, &[Collider::new(Shape::Plane(Vec3::Y))])?;
        let settings =
            SoftBodySettings::default().method(method).young_modulus(1e5).pins(vec![top.clone()]);
        let (body, mut graph) = (
            SoftBody::from_surface(&mut gpu, &surface, Some(4), &settings, &environment)?,
            Graph::new(),
        );
        assert_near(
            gpu.read(body.masses())?.iter().sum::<f32>(),
            1000.0 * surface.volume().unwrap(),
            1e-4,
        );
        body.step(&mut graph);
        let readback = body.measure(&mut graph);
        let mut program = gpu.compile(&graph)?;
        program.check_hazards()?;
        let pose = |frame: u8| Pose::at(Vec3::NEG_Y * 0.01 * f32::from(frame));
        for frame in 0..5 {
            body.move_pin(&mut gpu, 0, pose(frame), pose(frame + 1))?;
            assert_near(
                readback.read(&gpu.run(&mut program)?)?.volume,
                surface.volume().unwrap(),
                0.05,
            );
        }
        let carried = widen(&gpu.read(body.surface().unwrap().positions())?);
        assert!(carried.iter().map(|at| at.y).fold(1.0, f64::min).abs() < 1e-6, "{method:?}");
        let is_held = |&it: &u32| {
            carried[it as usize]
                .as_vec3()
                .abs_diff_eq(pose(5).apply(surface.vertices()[it as usize]), 1e-6)
        };
        assert!(top.iter().all(is_held), "{method:?}");
    }
    Ok(())
}
