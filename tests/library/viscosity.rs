//! Viscosity in every method, and FLIP's surface tension.

use passflow::Result;
use passflow::glam::Vec3Swizzles;

use crate::assert_near;
use crate::syrup::{self, Slope, film_speed};

#[test]
fn a_film_runs_down_a_slope_as_the_closed_form_says() -> Result<()> {
    assert_near(film_speed("flip", 10.0, 6, Slope::Raised("plane = [0, 1, 0]"))?, 1.0, 0.1);
    assert_near(film_speed("apic", 1e-3, 6, Slope::Floor)?, 1.0, 0.1);
    assert_near(film_speed("pcisph", 10.0, 4, Slope::Floor)?, 1.0, 0.1);
    Ok(())
}

#[test]
fn a_thread_of_honey_stays_whole_and_thins() -> Result<()> {
    let mut tank = syrup::honey(10.0, 0.08, 0.002)?;
    tank.run(14)?;
    let all = tank.positions()?;
    let mut heights = Vec::from_iter(all.iter().map(|at| at.y));
    heights.sort_by(f32::total_cmp);
    assert!(heights[0] < 0.002 && heights.windows(2).all(|it| it[1] - it[0] < 0.001));
    let width_at = |height: f32| {
        let slice = Vec::from_iter(all.iter().filter(|at| (at.y - height).abs() < 0.005));
        slice.iter().map(|at| (at.xz() - passflow::glam::Vec2::X * 0.001).length()).sum::<f32>()
            / slice.len() as f32
    };
    assert!(width_at(0.035) < 0.85 * width_at(0.075), "{}", width_at(0.035) / width_at(0.075));
    Ok(())
}

#[test]
fn a_drop_on_a_grid_rings_at_rayleighs_frequency_and_keeps_its_particles() -> Result<()> {
    let [period, furthest] = syrup::flip_drop("flip", 12.0)?;
    assert_near(period, 1.0, 0.1);
    assert!(furthest < 1.15, "{furthest}");
    Ok(())
}
