//! The soft body against colliders.

use passflow::glam::{DVec3, Vec3};
use passflow::mesh::Shape;
use passflow::soft_body::SoftBodyMethod::{Newton, Projective};
use passflow::soft_body::SoftBodySettings;
use passflow::{Collider, Pose, Result};

use crate::assert_near;
use crate::rig::{GRAVITY, Rig, block};

fn floor() -> Collider {
    Collider::new(Shape::Plane(Vec3::Y))
}

#[test]
fn a_dropped_block_lands_and_rests_without_gaining_energy() -> Result<()> {
    let tilt = Pose::from_degrees(Vec3::Y * 0.3, Vec3::new(10.0, 0.0, 15.0));
    let mesh = block([0.2; 3], 5, Vec3::ZERO)?.mapped(|vertex| tilt.apply(vertex))?;
    for (method, young) in [(Newton, 1e5), (Newton, 1e7), (Projective, 1e5)] {
        let settings = SoftBodySettings::default().method(method).young_modulus(young);
        let mut rig = Rig::new(&mesh, &settings, 30.0, GRAVITY, &[floor()])?;
        let mut last = rig.run(1)?;
        for frame in 0..120 {
            let measures = rig.run(1)?;
            // BDF2's error swings with the body, so its energy does not fall in every frame.
            assert!(
                measures.energy() < 1.01 * last.energy(),
                "{young}, {frame}: {last:?} {measures:?}"
            );
            assert!(rig.lowest()? > -1e-6);
            last = measures;
        }
        assert!(last.kinetic_energy < 1e-4, "{method:?} {young}: {last:?}");
        assert_near(rig.centre()?.0.y, 0.1, 0.02);
    }
    Ok(())
}

#[test]
fn a_thin_or_very_stiff_body_gains_no_energy_as_it_lands() -> Result<()> {
    let tilt = Pose::from_degrees(Vec3::Y * 0.08, Vec3::new(10.0, 0.0, 15.0));
    for (sides, young) in [([0.3, 0.002, 0.03], 2.5e9), ([0.3, 0.03, 0.03], 1e10)] {
        let mesh = block(sides, 6, Vec3::ZERO)?.mapped(|vertex| tilt.apply(vertex))?;
        let settings = SoftBodySettings::default().young_modulus(young);
        let mut rig = Rig::new(&mesh, &settings, 60.0, GRAVITY, &[floor()])?;
        let start = rig.run(1)?.energy();
        for frame in 0..14 {
            assert!(rig.run(1)?.energy() < 1.005 * start, "{young}, {frame}");
            assert!(rig.lowest()? > -1e-6);
        }
    }
    Ok(())
}

#[test]
fn on_a_slope_it_sticks_under_the_friction_angle_and_slides_over_it() -> Result<()> {
    let mesh = block([0.3, 0.075, 0.3], 7, Vec3::ZERO)?;
    // The pair's coefficient is the geometric mean, 0.4.
    let (colliders, limit) = ([floor().friction(0.8)], 0.4_f32.atan());
    for (method, young) in [(Newton, 1e6), (Newton, 2e7), (Newton, 1e10), (Projective, 1e5)] {
        let settings =
            SoftBodySettings::default().method(method).young_modulus(young).friction(0.2);
        for angle in [limit - 0.035, limit + 0.035, limit + 0.2] {
            let gravity = Vec3::new(angle.sin(), -angle.cos(), 0.0) * 9.81;
            let mut rig = Rig::new(&mesh, &settings, 60.0, gravity, &colliders)?;
            rig.run(20)?;
            let before = rig.centre()?.1.x;
            rig.run(15)?;
            let after = rig.centre()?.1.x;
            if angle < limit {
                assert!(after.abs() < 1e-4, "{method:?} {young}: {after}");
            } else {
                assert_near((after - before) * 4.0, gravity.x + 0.4 * gravity.y, 0.03);
            }
        }
    }
    Ok(())
}

#[test]
fn nothing_enters_a_sphere_a_box_or_a_capsule() -> Result<()> {
    let mesh = block([0.5, 0.1, 0.5], 7, Vec3::Y * 0.25)?;
    let across = Pose::from_degrees(Vec3::ZERO, Vec3::Z * 90.0);
    let shapes: [(Shape, &dyn Fn(DVec3) -> f64); 3] = [
        (Shape::Sphere(0.2), &|x| x.length() - 0.2),
        (Shape::Box(Vec3::new(0.4, 0.3, 0.2)), &|x| {
            (x.abs() - DVec3::new(0.15, 0.2, 0.1)).max_element()
        }),
        (Shape::Capsule { radius: 0.2, length: 0.3 }, &|x| {
            x.with_x((x.x.abs() - 0.15).max(0.0)).length() - 0.2
        }),
    ];
    for (shape, distance) in shapes {
        let settings = SoftBodySettings::default().young_modulus(5e4).damping(3.0);
        let mut rig =
            Rig::new(&mesh, &settings, 30.0, GRAVITY, &[Collider::new(shape).pose(across)])?;
        let mut nearest = f64::INFINITY;
        for _ in 0..20 {
            rig.run(1)?;
            nearest = rig.positions()?.into_iter().map(distance).fold(f64::INFINITY, f64::min);
            assert!(nearest > -1e-5, "{shape:?}: {nearest}");
        }
        // Its faces lie on the box's edges, and its overhang arches it between those.
        let gap = if matches!(shape, Shape::Box(_)) { 1e-3 } else { 1e-4 };
        assert!(nearest < gap && rig.centre()?.0.y > 0.15, "{shape:?}: {nearest}");
    }
    Ok(())
}

#[test]
fn a_fast_body_does_not_cross_a_thin_wall() -> Result<()> {
    let mesh = block([0.2; 3], 5, Vec3::Y * 0.3)?;
    let wall = Collider::new(Shape::Box(Vec3::new(9.0, 0.002, 9.0)));
    let settings = SoftBodySettings::default().young_modulus(1e7).velocity(Vec3::NEG_Y * 30.0);
    let mut rig = Rig::new(&mesh, &settings, 60.0, Vec3::ZERO, &[wall])?;
    for _ in 0..8 {
        assert!(rig.run(1)?.energy() < 0.5 * 8.0 * 900.0);
        assert!(rig.lowest()? > 0.0);
    }
    assert_eq!(rig.run(1)?.inverted_tets, 0);
    Ok(())
}

#[test]
fn a_tilted_block_survives_a_step_of_three_times_its_size() -> Result<()> {
    let tilt = Pose::from_degrees(Vec3::Y * 0.3, Vec3::new(10.0, 0.0, 15.0));
    let mesh = block([0.2; 3], 9, Vec3::ZERO)?.mapped(|vertex| tilt.apply(vertex))?;
    let settings = SoftBodySettings::default().velocity(Vec3::new(5.0, -20.0, 0.0));
    let mut rig = Rig::new(&mesh, &settings, 30.0, GRAVITY, &[floor()])?;
    for _ in 0..5 {
        let measures = rig.run(1)?;
        assert!(measures.energy() < 0.5 * 8.0 * 425.0, "{measures:?}");
    }
    assert_eq!(rig.run(1)?.inverted_tets, 0);
    Ok(())
}

#[test]
fn a_moving_platform_lifts_and_carries_a_block() -> Result<()> {
    let mesh = block([0.3, 0.1, 0.3], 5, Vec3::ZERO)?;
    let mut rig =
        Rig::new(&mesh, &SoftBodySettings::default().substeps(2), 30.0, GRAVITY, &[floor()])?;
    let pose = |frame: u8| Pose::at(Vec3::new(1.0, 0.5, 0.0) * (f32::from(frame) / 30.0).powi(2));
    for frame in 0..15 {
        rig.environment.move_collider(&mut rig.gpu, 0, pose(frame), pose(frame + 1))?;
        rig.run(1)?;
    }
    assert!(rig.centre()?.0.abs_diff_eq(DVec3::new(0.25, 0.175, 0.0), 1e-3));
    Ok(())
}

#[test]
fn a_block_settles_into_a_corner_among_many_colliders() -> Result<()> {
    let far = |x: f32| Collider::new(Shape::Sphere(0.1)).pose(Pose::at(Vec3::splat(x)));
    let wall = |normal| Collider::new(Shape::Plane(normal)).friction(0.0);
    let colliders = [far(2.0), wall(Vec3::X), far(3.0), wall(Vec3::Y), wall(Vec3::Z)];
    let mesh = block([0.2; 3], 4, Vec3::new(0.15, 0.1, 0.2))?;
    let mut rig =
        Rig::new(&mesh, &SoftBodySettings::default(), 30.0, Vec3::splat(-5.0), &colliders)?;
    assert!(rig.run(30)?.kinetic_energy < 1e-6);
    assert!(rig.centre()?.0.abs_diff_eq(DVec3::splat(0.1), 1e-3));
    Ok(())
}

#[test]
fn a_body_that_starts_inside_the_floor_comes_out_gently() -> Result<()> {
    let mesh = block([0.2; 3], 5, Vec3::NEG_Y * 0.08)?;
    let mut rig = Rig::new(&mesh, &SoftBodySettings::default(), 30.0, GRAVITY, &[floor()])?;
    for _ in 0..25 {
        assert!(rig.run(1)?.kinetic_energy < 0.5 * 8.0 * 0.3 * 0.3);
    }
    assert!(rig.lowest()?.abs() < 1e-6);
    Ok(())
}
