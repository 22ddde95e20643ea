//! Cloth in motion, by each of its methods.

use passflow::cloth::ClothMethod::{Fem, Springs, Xpbd};
use passflow::cloth::{Air, ClothSettings, Curve, Integrator, PbdStiffness};
use passflow::constraints::Projection;
use passflow::glam::{DVec3, Quat, Vec2, Vec3, Vec3Swizzles};
use passflow::mesh::TriangleMesh;
use passflow::{Pose, Result};

use crate::assert_near;
use crate::cloth_rig::*;
use crate::rig::GRAVITY;

pub fn each_method() -> [ClothSettings; 4] {
    let usual = ClothSettings::default;
    [
        usual().method(Fem),
        usual().method(Springs),
        usual().method(Xpbd),
        usual().integrator(Integrator::Explicit),
    ]
}

#[test]
fn a_hung_sheet_swings_without_stretching_or_gaining_energy_and_repeats_to_the_bit() -> Result<()> {
    let jacobi = ClothSettings::default().method(Xpbd).projection(Projection::Jacobi);
    for settings in each_method().into_iter().chain([jacobi]) {
        let (mesh, settings) = hung_sheet(12, settings)?;
        let [mut rig, mut twin] =
            [(); 2].map(|()| ClothRig::new(&mesh, &settings, 60.0, GRAVITY, &[]).unwrap());
        rig.program.check_hazards()?;
        assert_eq!(rig.run(3)?, twin.run(3)?);
        assert!(rig.positions()? == twin.positions()?);
        for frame in 4..45 {
            let measures = rig.run(1)?;
            assert!(
                measures.energy() < 0.0 && measures.mean_stretch < 0.012,
                "{frame}: {measures:?} {settings:?}"
            );
        }
        assert!(rig.centre()?.0.z < -0.7, "{settings:?}");
    }
    Ok(())
}

#[test]
fn free_cloth_keeps_its_curved_shape_and_falls_as_a_point_does() -> Result<()> {
    let dome = sheet(0.5, 0.5, 6)?.mapped(|at| at.with_y(at.length_squared()) + 3.0)?;
    for settings in each_method() {
        let mut rig =
            ClothRig::new(&dome, &settings.velocity(Vec3::X).damping(2.0), 100.0, GRAVITY, &[])?;
        assert!(rig.run(20)?.mean_stretch < 1e-4);
        let decay = (-0.4_f64).exp();
        let exact = DVec3::new(decay, -9.81 / 2.0 * (1.0 - decay), 0.0);
        assert!(rig.centre()?.1.abs_diff_eq(exact, 0.02), "{}", rig.centre()?.1);
        let positions = rig.positions()?;
        assert!((positions[0].y - positions[14].y - 0.12).abs() < 1e-4);
    }
    Ok(())
}

#[test]
fn thousands_of_tiny_steps_leave_a_free_flight_as_it_is() -> Result<()> {
    let velocity = Vec3::new(0.7, 1.3, 1e-4);
    for settings in &each_method()[2..] {
        let settings = settings.clone().velocity(velocity).substeps(777);
        let mut rig = ClothRig::new(
            &sheet(1.0, 1.0, 2)?.mapped(|at| at + 2.0)?,
            &settings,
            60.0,
            Vec3::ZERO,
            &[],
        )?;
        rig.run(3)?;
        let (centre, kept) = rig.centre()?;
        assert!(kept.abs_diff_eq(velocity.into(), 1e-5), "{kept}");
        assert!(centre.abs_diff_eq(velocity.as_dvec3() / 20.0 + 2.0, 1e-6), "{centre}");
    }
    Ok(())
}

#[test]
fn a_pin_carries_and_turns_the_cloth() -> Result<()> {
    let mesh = sheet(0.3, 0.3, 5)?.mapped(|at| Vec3::new(at.x, -at.z - 0.15, 0.0))?;
    let pose = |frame: u8| {
        let share = (f32::from(frame) / 15.0).min(1.0);
        Pose { position: Vec3::X * share, rotation: Quat::from_rotation_y(share * 1.5) }
    };
    for settings in each_method() {
        let settings = settings.damping(12.0).pins(vec![pin_where(&mesh, |at| at.y > -1e-6)]);
        let mut rig = ClothRig::new(&mesh, &settings, 20.0, GRAVITY, &[])?;
        for frame in 0..50 {
            rig.cloth.move_pin(&mut rig.gpu, 0, pose(frame), pose(frame + 1))?;
            rig.run(1)?;
        }
        for (at, rest) in rig.positions()?.iter().zip(mesh.vertices()) {
            let limit = if rest.y > -1e-6 { 1e-6 } else { 3e-3 };
            assert!(at.as_vec3().distance(pose(99).apply(*rest)) < limit, "{at} {settings:?}");
        }
    }
    Ok(())
}

#[test]
fn in_still_air_a_level_sheet_reaches_its_terminal_speed() -> Result<()> {
    for settings in each_method() {
        let settings =
            settings.fabric(fabric(50.0).area_density(0.02)).air(Air::default().drag(1.5));
        let mut rig = ClothRig::new(&sheet(1.0, 1.0, 4)?, &settings, 60.0, GRAVITY, &[])?;
        rig.run(25)?;
        // Skin friction adds 0.03 to the coefficient.
        assert_near(-rig.centre()?.1.y, (2.0 * 0.02 * 9.81 / (1.2 * 1.53_f64)).sqrt(), 0.01);
    }
    Ok(())
}

#[test]
fn wind_drags_a_slanted_sheet_along_and_lifts_it_across() -> Result<()> {
    let (sin, cos) = 0.5_f32.sin_cos();
    let mesh = sheet(1.0, 1.0, 3)?.mapped(|at| Vec3::new(at.x * cos, -at.x * sin, at.z))?;
    for settings in each_method() {
        let settings = settings
            .fabric(fabric(50.0).area_density(100.0))
            .air(Air::default().drag(1.0).lift(0.6));
        let mut rig = ClothRig::new(&mesh, &settings, 100.0, Vec3::ZERO, &[])?;
        rig.cloth.set_wind(&mut rig.gpu, Vec3::X * 10.0)?;
        rig.run(1)?;
        let (force, pressure) = (rig.centre()?.1 * 100.0 / 0.01, 0.5 * 1.2 * 100.0);
        assert_near(force.x, pressure * (sin + 0.03), 0.01);
        assert_near(force.y, pressure * 0.6 * sin * cos, 0.01);
    }
    Ok(())
}

/// How much a strip of 1 m at 100 N/m stretches under its weight, over what it should.
fn xpbd_sag(settings: ClothSettings) -> Result<f64> {
    let mesh = sheet(1.0, 0.1, 11)?;
    let settings = settings.method(Xpbd).fabric(fabric(100.0)).damping(50.0);
    let settings = settings.pins(vec![pin_where(&mesh, |at| at.x < -0.499)]);
    let mut rig = ClothRig::new(&mesh, &settings, 60.0, Vec3::X * 9.81, &[])?;
    rig.run(20)?;
    Ok((rig.mean_of(&pin_where(&mesh, |at| at.x > 0.499))?.x - 0.5) / (0.2 * 9.81 / 200.0))
}

#[test]
fn xpbd_sag_converges_to_the_closed_form_with_iterations_and_with_substeps() -> Result<()> {
    let loose = || ClothSettings::default().tethers(false);
    let (rough, tethered) =
        (xpbd_sag(loose().substeps(1))?, xpbd_sag(ClothSettings::default().substeps(1))?);
    assert!(rough > 3.0 && tethered < 0.7 * rough, "{rough} {tethered}");
    for settings in [
        loose().substeps(4).iterations(40),
        loose().substeps(120),
        loose().substeps(120).projection(Projection::Jacobi),
        ClothSettings::default().substeps(16).iterations(8),
    ] {
        assert_near(xpbd_sag(settings)?, 1.0, 0.02);
    }
    Ok(())
}

#[test]
fn by_default_xpbd_stretches_under_a_load_and_bends_as_the_closed_forms_say() -> Result<()> {
    let mesh = sheet(0.2, 0.04, 21)?;
    let (tip, clamp) = (pin_where(&mesh, |at| at.x > 0.099), pin_where(&mesh, |at| at.x < -0.089));
    let card = fabric(5000.0).bending(0.05);
    let settings = ClothSettings::default().method(Xpbd).fabric(card).pins(vec![clamp]);
    // The second, along it, is as if it carried a thousand times its weight.
    for (gravity, damping, frames) in [(GRAVITY, 90.0, 9), (Vec3::X * 9810.0, 2000.0, 2)] {
        let mut rig = ClothRig::new(&mesh, &settings.clone().damping(damping), 60.0, gravity, &[])?;
        rig.run(frames)?;
        let (moved, load) = (rig.mean_of(&tip)? - DVec3::X * 0.1, 0.2 * gravity.as_dvec3());
        let theory = DVec3::new(0.19_f64.powi(2) / 1e4, 0.19_f64.powi(4) / 0.4, 0.0) * load;
        assert_near(moved.dot(theory) / theory.length_squared(), 1.0, 0.05);
    }
    Ok(())
}

#[test]
fn xpbd_bends_alike_along_either_bias_of_a_mesh() -> Result<()> {
    let edge = 0.01 * std::f32::consts::SQRT_2;
    for turn in [45.0_f32, -45.0] {
        let (grid, turn) = (sheet(0.32, 0.32, 33)?, Quat::from_rotation_y(turn.to_radians()));
        let points = Vec::from_iter(grid.vertices().iter().map(|&at| turn * at));
        let is_kept =
            |&at: &u32| points[at as usize].xz().abs().cmplt(Vec2::new(7.1, 2.1) * edge).all();
        let kept = grid.triangles().iter().filter(|it| it.iter().all(is_kept));
        let mut numbers = Vec::from_iter(kept.clone().flatten().copied());
        numbers.sort();
        numbers.dedup();
        let mesh = TriangleMesh::new(
            numbers.iter().map(|&at| points[at as usize]).collect(),
            kept.map(|it| it.map(|at| numbers.partition_point(|&it| it < at) as u32)).collect(),
        )?;
        let settings =
            (ClothSettings::default().fabric(fabric(2000.0).bending(0.01)).damping(50.0))
                .pins(vec![pin_where(&mesh, |at| at.x < -5.9 * edge)]);
        let sag = |settings| {
            let mut rig = ClothRig::new(&mesh, &settings, 60.0, GRAVITY, &[])?;
            rig.run(18).and(rig.lowest())
        };
        assert_near(sag(settings.clone().method(Xpbd))?, sag(settings)?, 0.04);
    }
    Ok(())
}

#[test]
fn classic_pbd_is_set_by_its_stiffness_and_not_by_the_fabric() -> Result<()> {
    let sag = |stretch, iterations| {
        let settings = ClothSettings::default().tethers(false).iterations(iterations);
        xpbd_sag(settings.pbd(PbdStiffness::default().stretch(stretch)))
    };
    let (soft, stiff) = (sag(0.05, 1)?, sag(1.0, 1)?);
    assert!(stiff < 0.2 && soft > 10.0 * stiff, "{soft} {stiff}");
    assert_near(sag(0.05, 5)?, soft, 0.1);
    Ok(())
}

#[test]
fn slivers_fins_and_a_crushed_start_stay_finite_and_recover() -> Result<()> {
    let plain = sheet(0.4, 0.4, 5)?;
    let (mut vertices, mut triangles) = (plain.vertices().to_vec(), plain.triangles().to_vec());
    vertices.extend([Vec3::new(-0.15, 0.0, -0.2001), Vec3::new(-0.05, 0.1, 0.0)]);
    triangles.extend([[0, 1, 25], [11, 12, 26]]);
    let mesh = TriangleMesh::new(vertices, triangles)?;
    for method in [Fem, Springs, Xpbd] {
        let settings = ClothSettings::default().method(method).damping(10.0);
        let mut rig = ClothRig::new(
            &mesh,
            &settings.fabric(fabric(50.0).shear(Curve::linear(20.0))),
            60.0,
            Vec3::ZERO,
            &[],
        )?;
        let squeezed = |at: &Vec3| at.as_dvec3() * DVec3::new(1.0, 1.0, 1e-4);
        rig.place(&mesh.vertices().iter().map(squeezed).collect::<Vec<_>>())?;
        assert_near(rig.run(30)?.area, mesh.area(), 0.02);
        for frames in 1..12 {
            rig.place(&vec![DVec3::ONE; 27])?;
            assert!(rig.run(2)?.energy().is_finite(), "{method:?}");
            rig.place(&Vec::from_iter(mesh.vertices().iter().map(squeezed)))?;
            rig.run(if method == Fem { 22 + frames } else { 0 })?;
        }
    }
    Ok(())
}
