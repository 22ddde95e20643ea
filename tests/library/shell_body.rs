//! Shell bodies.

use passflow::glam::{DVec3, Vec3};
use passflow::mesh::{Shape, TriangleMesh};
use passflow::shell_body::{ShellBody, ShellBodySettings};
use passflow::{Environment, Pose, Result, Store};

use crate::assert_near;
use crate::reference::shell::CpuShell;
use crate::reference::surface::winding_number;
use crate::reference::widen;
use crate::shell_rig::{ShellRig, ball, squash};

#[test]
fn the_device_agrees_with_a_plain_cpu_step_through_a_landing() -> Result<()> {
    let surface = ball(5, 0.02)?.mapped(|at| at.with_x(at.x + 0.4 * at.y))?;
    let settings = ShellBodySettings::default()
        .substeps(5)
        .iterations(2)
        .internal_damping(0.0)
        .rolling_friction(0.0);
    let mut rig = ShellRig::new(&surface, &settings, 60.0)?;
    rig.program.check_hazards()?;
    let masses = rig.gpu.read(rig.body.masses())?;
    assert_near(masses.iter().sum::<f32>(), 1000.0 * surface.volume().unwrap(), 1e-5);
    let mut cpu = CpuShell::new(rig.body.layers(), &masses, &settings);
    rig.run(15)?;
    (0..75).for_each(|_| cpu.step(1.0 / 300.0, DVec3::Y * -9.81));
    let worst = rig
        .positions()?
        .iter()
        .zip(&cpu.positions)
        .map(|(a, b)| a.distance(*b))
        .fold(0.0, f64::max);
    assert!(worst < 2e-5, "{worst}");
    Ok(())
}

#[test]
fn layers_stay_inside_thin_and_concave_parts_and_inside_each_other() -> Result<()> {
    // A ball with a thin fin and a deep dent, wound inward.
    let warp = |at: Vec3| {
        let thinness = 1.0 - 0.95 * (at.x * 4.0).clamp(0.0, 1.0);
        -Vec3::new(
            at.x * 2.0,
            at.y * thinness,
            at.z - 0.6 * (-12.0 * at.with_z(at.z - 0.5).length_squared()).exp() * 0.5,
        )
    };
    let surface = TriangleMesh::from_shape(Shape::Sphere(0.5), 10)?.mapped(warp)?;
    let mut store = Store::default();
    let environment = Environment::new(&mut store, 0.01, Vec3::ZERO, &[])?;
    let body = ShellBody::new(
        &mut store,
        &surface,
        &ShellBodySettings::default().shells(4).shell_spacing(0.06),
        &environment,
    )?;
    let layers: Vec<_> = body.layers().points().chunks(surface.vertices().len()).collect();
    assert_eq!(layers[0], surface.vertices());
    for pair in layers.windows(2) {
        // No way leads inward from a crumpled spot, so its copies stay on the surface.
        let moved: Vec<_> = pair[1].iter().zip(pair[0]).filter(|(a, b)| a != b).collect();
        assert!(moved.len() > pair[0].len() * 99 / 100);
        for (&point, _) in moved {
            assert_near(
                winding_number(pair[0], body.layers().surface().triangles(), point),
                1.0,
                1e-3,
            );
        }
    }
    let depths = || layers[0].iter().zip(layers[3]).map(|(a, b)| a.distance(*b));
    assert_near(depths().fold(0.0, f32::max), 0.18, 1e-4);
    assert!(depths().any(|depth| depth < 0.02));
    Ok(())
}

#[test]
fn more_layers_spacing_stiffness_or_iterations_each_make_it_more_rigid() -> Result<()> {
    let usual =
        || ShellBodySettings::default().substeps(12).shells(2).shell_spacing(0.05).stiffness(0.5);
    let soft = squash(7, usual())?;
    for stiffer in [
        usual().shells(4),
        usual().shell_spacing(0.15),
        usual().stiffness(1.0),
        usual().iterations(3),
    ] {
        let firm = squash(7, stiffer.clone())?;
        assert!(firm > 0.0 && firm < 0.9 * soft, "{firm} {soft} {stiffer:?}");
    }
    Ok(())
}

#[test]
fn it_lands_and_rests_even_in_single_steps_of_a_thirtieth_of_a_second() -> Result<()> {
    let surface = ball(6, 0.5)?;
    let damped = ShellBodySettings::default().internal_damping(20.0).rolling_friction(0.08);
    for (settings, motion_left) in [
        (ShellBodySettings::default(), 0.03),
        (damped.clone(), 1e-3),
        (damped.stiffness(1.0).substeps(1).iterations(60), 1e-3),
    ] {
        let mut rig = ShellRig::new(&surface, &settings, 30.0)?;
        let start = rig.run(1)?;
        for _ in 0..60 {
            let now = rig.run(1)?;
            assert!(now.kinetic_energy + now.potential_energy < start.potential_energy * 1.01);
            assert!(rig.positions()?.iter().all(|at| at.y > -1e-6));
        }
        let end = rig.run(90)?;
        assert!(
            end.kinetic_energy < motion_left * start.potential_energy
                && end.volume > 0.9 * start.volume,
            "{end:?} {settings:?}"
        );
    }
    Ok(())
}

#[test]
fn a_limp_skin_keeps_its_volume_only_if_asked() -> Result<()> {
    let (surface, limp) =
        (ball(7, 0.0)?, ShellBodySettings::default().shells(1).stiffness(0.02).damping(5.0));
    let share = |settings| {
        Ok::<_, passflow::Error>(
            f64::from(ShellRig::new(&surface, settings, 30.0)?.run(25)?.volume)
                / surface.volume().unwrap(),
        )
    };
    assert!(share(&limp)? < 0.8);
    assert_near(share(&limp.clone().preserve_volume(true))?, 1.0, 0.005);
    Ok(())
}

#[test]
fn separate_pieces_fly_on_with_their_own_momentum_and_spin() -> Result<()> {
    let one = ball(4, 5.0)?;
    let count = one.vertices().len();
    let vertices =
        [0.0, 3.0].iter().flat_map(|&x| one.vertices().iter().map(move |at| at + Vec3::X * x));
    let triangles = [0, count as u32]
        .into_iter()
        .flat_map(|first| one.triangles().iter().map(move |it| it.map(|at| at + first)));
    let mut rig = ShellRig::new(
        &TriangleMesh::new(vertices.collect(), triangles.collect())?,
        &ShellBodySettings::default(),
        60.0,
    )?;
    rig.environment.set_timing(&mut rig.gpu, 1.0 / 60.0, Vec3::ZERO)?;
    let spin = |at: &Vec3| if at.x < 1.0 { Vec3::Y.cross(*at) + Vec3::Z } else { Vec3::ZERO };
    let start: Vec<_> = rig.body.layers().points().iter().map(|at| spin(at).extend(0.0)).collect();
    rig.gpu.write(rig.body.velocities(), &start)?;
    let first = rig.run(1)?.kinetic_energy;
    assert_near(rig.run(20)?.kinetic_energy, first, 1e-3);
    assert!(
        widen(&rig.gpu.read(rig.body.velocities())?)[count..2 * count]
            .iter()
            .all(|it| it.length() < 1e-3)
    );
    Ok(())
}

#[test]
fn a_pin_lifts_it() -> Result<()> {
    let surface = ball(5, 0.0)?;
    let top = (0..)
        .zip(surface.vertices())
        .filter(|(_, at)| at.y > 0.9)
        .map(|(vertex, _)| vertex)
        .collect();
    let settings = ShellBodySettings::default().internal_damping(20.0).pins(vec![top]);
    let mut rig = ShellRig::new(&surface, &settings, 20.0)?;
    let pose = |frame: u8| Pose::at(Vec3::Y * f32::from(frame.min(10)) / 20.0);
    for frame in 0..20 {
        rig.body.move_pin(&mut rig.gpu, 0, pose(frame), pose(frame + 1))?;
        rig.run(1)?;
    }
    for (at, rest) in rig.positions()?.iter().zip(surface.vertices()) {
        assert!(
            (at.as_vec3() - rest)
                .abs_diff_eq(Vec3::Y / 2.0, if rest.y > 0.9 { 1e-6 } else { 0.03 })
        );
    }
    Ok(())
}
