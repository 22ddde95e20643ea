//! Cloth against colliders, and colliders made of triangles.

use passflow::cloth::ClothSettings;
use passflow::glam::{DVec3, Vec2, Vec3};
use passflow::mesh::{Shape, TriangleMesh};
use passflow::soft_body::SoftBodySettings;
use passflow::{Collider, Pose, Result};

use crate::assert_near;
use crate::cloth::each_method;
use crate::cloth_rig::{ClothRig, fabric, sheet};
use crate::rig::{GRAVITY, Rig, block};

/// A trough whose floor is the z axis.
fn groove() -> Result<Collider> {
    Ok(Collider::from_mesh(sheet(2.0, 2.0, 5)?.mapped(|at| at.with_y(at.x.abs()))?))
}

#[test]
fn on_a_slope_it_sticks_under_the_friction_angle_and_slides_over_it() -> Result<()> {
    let mesh = sheet(0.3, 0.3, 5)?.mapped(|at| at + Vec3::Y * 0.001)?;
    let floors = [Collider::new(Shape::Plane(Vec3::Y)), Collider::from_mesh(sheet(2.0, 2.0, 9)?)];
    // The pair's coefficient is the geometric mean, 0.4.
    let limit = 0.4_f32.atan();
    for (settings, floor) in
        each_method().iter().flat_map(|it| floors.iter().map(move |floor| (it, floor)))
    {
        let settings = settings.clone().fabric(fabric(200.0)).friction(0.2).thickness(0.002);
        let mut rig =
            ClothRig::new(&mesh, &settings, 60.0, GRAVITY, &[floor.clone().friction(0.8)])?;
        for angle in [limit - 0.035, limit + 0.035, limit + 0.2] {
            let gravity = Vec3::new(angle.sin(), -angle.cos(), 0.0) * 9.81;
            rig.environment.set_timing(&mut rig.gpu, 1.0 / 60.0, gravity)?;
            rig.run(6)?;
            let before = rig.centre()?.1.x;
            rig.run(6)?;
            let (centre, velocity) = rig.centre()?;
            assert!((centre.y - 0.001).abs() < 2e-5, "{centre} {settings:?}");
            if angle < limit {
                assert!(velocity.length() < 1e-4, "{velocity} {settings:?}");
            } else {
                assert_near((velocity.x - before) * 10.0, gravity.x + 0.4 * gravity.y, 0.03);
            }
        }
    }
    Ok(())
}

#[test]
fn it_drapes_over_a_ball_or_its_mesh_and_comes_to_rest() -> Result<()> {
    let mesh = sheet(0.6, 0.6, 11)?.mapped(|at| at + Vec3::Y * 0.25)?;
    let facets = TriangleMesh::from_shape(Shape::Sphere(0.2), 16)?;
    for settings in each_method() {
        for ball in [Collider::new(Shape::Sphere(0.2)), Collider::from_mesh(facets.clone())] {
            let settings = settings.clone().fabric(fabric(200.0)).damping(8.0).thickness(0.004);
            let mut rig = ClothRig::new(&mesh, &settings, 30.0, GRAVITY, &[ball])?;
            rig.program.check_hazards()?;
            for _ in 0..10 {
                rig.run(3)?;
                assert!(rig.positions()?.iter().all(|at| at.length() > 0.2), "{settings:?}");
            }
            let (rest, positions) = (rig.run(45)?, rig.positions()?);
            assert!(rest.kinetic_energy < 3e-5, "{rest:?} {settings:?}");
            assert!(positions[60].y < 0.215 && positions[0].y < 0.0, "{settings:?}");
        }
    }
    Ok(())
}

#[test]
fn fast_cloth_does_not_cross_an_open_mesh_from_either_side() -> Result<()> {
    for (settings, side) in each_method().into_iter().zip([1.0, -1.0, 1.0, -1.0]) {
        let mesh = sheet(0.4, 0.4, 7)?.mapped(|at| at + Vec3::new(0.03, 0.3 * side, 0.0))?;
        let settings = settings.fabric(fabric(200.0)).velocity(Vec3::NEG_Y * 30.0 * side);
        let mut rig =
            ClothRig::new(&mesh, &settings, 60.0, Vec3::ZERO, &[groove()?.friction(2.0)])?;
        for _ in 0..3 {
            assert!(rig.run(1)?.energy() < 0.5 * 0.032 * 900.0);
            assert!(
                rig.positions()?.iter().all(|at| (at.y - at.x.abs()) * f64::from(side) > 0.0),
                "{settings:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_moving_mesh_lifts_and_carries_cloth() -> Result<()> {
    let tray = Collider::new(Shape::Sheet(Vec2::ONE));
    let pose = |frame: u8| Pose::at(Vec3::new(1.0, 0.5, 0.0) * (f32::from(frame) / 30.0).powi(2));
    for settings in each_method() {
        let settings = settings.fabric(fabric(200.0)).thickness(0.002);
        let mut rig = ClothRig::new(
            &sheet(0.3, 0.3, 4)?,
            &settings,
            30.0,
            GRAVITY,
            std::slice::from_ref(&tray),
        )?;
        for frame in 0..15 {
            rig.environment.move_collider(&mut rig.gpu, 0, pose(frame), pose(frame + 1))?;
            rig.run(1)?;
        }
        let centre = rig.centre()?.0;
        assert!(
            centre.abs_diff_eq(DVec3::new(0.25, 0.126, 0.0), 0.012) && centre.y > 0.125,
            "{centre}"
        );
    }
    Ok(())
}

#[test]
fn cloth_that_starts_inside_a_closed_mesh_comes_out_however_that_is_wound() -> Result<()> {
    let cube = TriangleMesh::from_shape(Shape::Box(Vec3::ONE), 3)?;
    for solid in [cube.mapped(|at| -at)?, cube] {
        let mesh = sheet(0.3, 0.3, 4)?.mapped(|at| at + Vec3::Y * 0.45)?;
        let mut rig = ClothRig::new(
            &mesh,
            &ClothSettings::default(),
            30.0,
            GRAVITY,
            &[Collider::from_mesh(solid)],
        )?;
        for _ in 0..15 {
            assert!(rig.run(1)?.kinetic_energy < 0.5 * 0.0135 * 0.5 * 0.5);
        }
        assert!((0.5..0.502).contains(&rig.lowest()?));
    }
    Ok(())
}

#[test]
fn a_soft_body_comes_to_rest_in_a_concave_mesh() -> Result<()> {
    let mesh = block([0.2; 3], 4, Vec3::Y * 0.2)?;
    let mut rig =
        Rig::new(&mesh, &SoftBodySettings::default().damping(3.0), 30.0, GRAVITY, &[groove()?])?;
    assert!(rig.run(25)?.kinetic_energy < 1e-5);
    assert!(rig.positions()?.iter().all(|at| at.y > at.x.abs()));
    assert_near(rig.centre()?.0.y, 0.2, 0.03);
    Ok(())
}

#[test]
fn a_stiff_tube_pulled_tight_over_two_balls_stops_shaking() -> Result<()> {
    let around = |at: u32| Vec2::from_angle((at % 16) as f32 * std::f32::consts::TAU / 16.0) * 0.19;
    let vertices = (0..16 * 9).map(|at| around(at).extend((at / 16) as f32 * 0.08 - 0.32));
    let squares = (0..16 * 8).map(|at| (at, at - at % 16 + (at + 1) % 16));
    let triangles =
        squares.flat_map(|(at, next)| [[at, next, next + 16], [at, next + 16, at + 16]]);
    let tube = TriangleMesh::new(vertices.collect(), triangles.collect())?;
    let balls =
        [-0.24, 0.24].map(|z| Collider::new(Shape::Sphere(0.2)).pose(Pose::at(Vec3::Z * z)));
    for settings in each_method() {
        let mut rig = ClothRig::new(
            &tube,
            &settings.clone().fabric(fabric(2000.0)).damping(4.0),
            60.0,
            GRAVITY,
            &balls,
        )?;
        let rest = rig.run(120)?;
        assert!(rest.kinetic_energy < 2e-7, "{rest:?} {settings:?}");
        assert!(rig.positions()?.iter().all(|at| at.with_z(at.z.abs() - 0.24).length() > 0.2));
    }
    Ok(())
}
