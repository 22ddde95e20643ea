//! Viscosity, surface tension, and the energy of coupled scenes.

use passflow::Result;

use crate::lottery::{LIQUIDS, SOLIDS, greatest_gain, landing, plunge};
use crate::syrup::{self, Slope, film_speed};

#[test]
#[ignore = "long"]
fn films_from_water_to_honey_run_as_the_closed_form_says() -> Result<()> {
    let slopes =
        [Slope::Raised("plane = [0, 1, 0]"), Slope::Raised("sheet = [9, 9]"), Slope::Tilted];
    let on_floor =
        LIQUIDS.into_iter().flat_map(|it| [(it, 1e-3, Slope::Floor), (it, 10.0, Slope::Floor)]);
    for (method, viscosity, slope) in on_floor.chain(slopes.map(|it| ("flip", 10.0, it))) {
        let speed =
            film_speed(method, viscosity, if method.ends_with("sph") { 5 } else { 8 }, slope)?;
        println!("{method}, {viscosity} Pa·s, {slope:?}: {speed:.3}");
        assert!((speed - 1.0).abs() < 0.1);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_thread_of_honey_coils() -> Result<()> {
    let (mut tank, mut sway) = (syrup::honey(60.0, 0.2, 0.002)?, 0.0_f32);
    for _ in 0..56 {
        tank.run(1)?;
        let slice =
            Vec::from_iter(tank.positions()?.into_iter().filter(|at| (at.y - 0.04).abs() < 0.002));
        sway = sway.max(
            (slice.iter().sum::<passflow::glam::Vec3>().with_y(0.0) / slice.len().max(1) as f32)
                .length(),
        );
    }
    tank.picture("honey")?;
    println!("4 cm over the floor, the thread swings {:.1} mm from its axis", 1e3 * sway);
    assert!(sway > 0.006);
    Ok(())
}

#[test]
#[ignore = "long"]
fn drops_on_a_grid_ring_at_rayleighs_frequency() -> Result<()> {
    for (method, radius) in [("flip", 10.0), ("flip", 16.0), ("apic", 10.0), ("apic", 16.0)] {
        let [period, _] = syrup::flip_drop(method, radius)?;
        println!("{method}, a radius of {radius} spacings: a frequency of {:.3}", period.recip());
        assert!((period.recip() - 1.0).abs() < 0.1);
    }
    Ok(())
}

/// Fails once it has run all the `scenes`.
fn gain_no_energy(scenes: impl Iterator<Item = (String, String)>) {
    let mut worst = 0.0_f64;
    for (name, scene) in scenes {
        let gain =
            greatest_gain(&scene, 300).inspect_err(|it| println!("{it}")).unwrap_or(f64::INFINITY);
        println!("{name}: {:.2}%", 100.0 * gain);
        worst = worst.max(gain);
    }
    assert!(worst < 0.01);
}

#[test]
#[ignore = "long"]
fn no_solid_gives_a_liquid_energy() {
    let pairs = LIQUIDS.into_iter().flat_map(|liquid| SOLIDS.map(|solid| (liquid, solid)));
    gain_no_energy(
        (0..).zip(pairs).map(|(seed, pair)| (format!("{pair:?}"), plunge(pair.0, pair.1, seed))),
    );
}

#[test]
#[ignore = "long"]
fn no_solid_gives_another_energy() {
    let pairs = SOLIDS.into_iter().flat_map(|bearer| SOLIDS.map(|load| (bearer, load)));
    gain_no_energy((0..).zip(pairs).map(|(seed, (bearer, load))| {
        let is_tied = seed % 2 == 1 && load[0] != "rigid";
        (format!("{bearer:?}, {load:?}, tied: {is_tied}"), landing(bearer, load, is_tied, seed))
    }));
}
