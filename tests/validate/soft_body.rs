//! The soft body at full size.

use passflow::glam::Vec3;
use passflow::scene::{Scene, World};
use passflow::soft_body::SoftBodySettings;
use passflow::{Ending, Gpu, Result};

use crate::real_mesh;
use crate::reference::hanging::top;
use crate::rig::{GRAVITY, Rig, block, vertices_where};

#[test]
#[ignore = "long"]
fn a_cantilever_sags_as_timoshenko_says() -> Result<()> {
    let (side, young, poisson) = (0.1_f64, 1e9, 0.3);
    let (load, area) = (1000.0 * 9.81 * side * side, side * side);
    // Cowper's shear coefficient for a rectangle.
    let shear = 10.0 * (1.0 + poisson) / (12.0 + 11.0 * poisson) * young / (2.0 + 2.0 * poisson);
    let exact = load / (8.0 * young * side.powi(4) / 12.0) + load / (2.0 * shear * area);

    let mesh = block([1.0, 0.1, 0.1], 141, Vec3::ZERO)?;
    let clamp = vertices_where(&mesh, |vertex| vertex.x < -0.499);
    let settings =
        SoftBodySettings::default().young_modulus(1e9).poisson_ratio(0.3).pins(vec![clamp]);
    // Steps of a second leave no motion.
    let mut rig = Rig::new(&mesh, &settings, 1.0, GRAVITY, &[])?;
    rig.run(3)?;
    let (positions, tip) = (rig.positions()?, vertices_where(&mesh, |vertex| vertex.x > 0.499));
    let sag = 0.05
        - tip.iter().map(|&vertex| positions[vertex as usize].y).sum::<f64>() / tip.len() as f64;
    println!(
        "cantilever of {} tets: {:.4} mm, against {:.4} mm",
        mesh.tets().len(),
        sag * 1e3,
        exact * 1e3
    );
    assert!((sag / exact - 1.0).abs() < 0.05);
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_cube_that_a_press_has_flattened_recovers() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let mut world = World::new(&mut gpu, &Scene::built_in("crush", &[])?)?;
    let metric = |world: &World, name| world.metrics().find(|(known, _)| *known == name).unwrap().1;
    let mut least = f64::INFINITY;
    for _ in 0..120 {
        world.step(&mut gpu)?;
        least = least.min(metric(&world, "cube.volume").abs() / 0.027);
    }
    let share = metric(&world, "cube.volume") / 0.027;
    println!("crushed to {least:.0e} of its volume, and back to {share:.4} under its own weight");
    // Its faces may not cross, so contact's thickness of about 1 mm is left.
    assert!(
        least < 4e-3 && (share - 1.0).abs() < 0.02 && metric(&world, "cube.inverted_tets") == 0.0
    );
    Ok(())
}

/// Hangs the mesh by its top and gives it a push. It must swing to and fro for 2 s, with every
/// step converged and no energy gained, and do the same again to the bit.
fn hangs_and_swings(name: &str) -> Result<()> {
    let mesh = real_mesh(name)?;
    let settings = SoftBodySettings::default().pins(vec![top(&mesh)]).velocity(Vec3::Z);
    let mut rigs = [(); 2].map(|()| Rig::new(&mesh, &settings, 30.0, GRAVITY, &[]).unwrap());
    let [rig, twin] = &mut rigs;
    let first = rig.run(1)?;
    let (mut turns, mut heading, mut iterations, mut last) = (0, 1.0, 0, first);
    for frame in 2..=60 {
        last = rig.run(1)?;
        let outcome = rig.outcome.unwrap();
        assert_eq!(outcome.ending, Ending::Converged, "frame {frame}");
        assert!(last.energy() <= first.energy(), "frame {frame}: {last:?}");
        iterations += outcome.iterations;
        if rig.centre()?.1.z * heading < 0.0 {
            (turns, heading) = (turns + 1, -heading);
        }
        if frame == 5 {
            twin.run(5)?;
            assert!(
                twin.positions()? == rig.positions()? && twin.velocities()? == rig.velocities()?
            );
        }
    }
    let (mean, volume) = (f64::from(iterations) / 59.0, f64::from(last.volume) / mesh.volume());
    println!("{name}: {turns} turns, {mean:.1} iterations a step, {volume:.3} of its volume");
    assert!(turns >= 2 && (volume - 1.0).abs() < 0.05);
    Ok(())
}

#[test]
#[ignore = "long"]
fn the_papers_armadillo_hangs_and_swings() -> Result<()> {
    hangs_and_swings("xian_armadillo_10k.1.node")
}

#[test]
#[ignore = "long"]
fn the_papers_octopus_hangs_and_swings() -> Result<()> {
    hangs_and_swings("xian_octopus_40k.node")
}
