//! The material point method at full size.

use passflow::Result;

use crate::sandpit::{repose, ringing, run_out};

#[test]
#[ignore = "long"]
fn a_bar_rings_within_three_percent_at_any_spacing() -> Result<()> {
    for spacing in [0.05, 0.025, 0.0125] {
        let period = ringing(spacing)?;
        println!("at a spacing of {spacing} m, the period is {period:.4} of the closed form's");
        assert!((period - 1.0).abs() < 0.03);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn heaps_come_to_rest_at_their_friction_angle() -> Result<()> {
    for [friction_angle, slope] in
        [[20.0, 17.0], [30.0, 27.0], [40.0, 37.0], [20.0, 30.0], [30.0, 40.0]]
    {
        let keys = format!("young_modulus = 2e5\nfriction_angle = {friction_angle}");
        let [angle, speed] = repose(slope, 0.006, 180, &keys)?;
        println!(
            "a cone of {slope}°, with a friction angle of {friction_angle}°, ends at {angle:.1}° and {speed:.4} m/s"
        );
        let within = if slope < friction_angle { 0.5 } else { 3.0 };
        assert!((angle - slope.min(friction_angle)).abs() < within && speed < 0.02);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn columns_run_out_by_the_published_scaling() -> Result<()> {
    // The exponent of the aspect ratio is 1 for low columns, and 1/2 for tall ones.
    let mut worst = 0.0_f64;
    for (radius, aspects, exponent) in [(0.1, [0.5, 1.5], 1.0), (0.04, [3.0, 12.0], 0.5)] {
        let [low, high] = aspects.map(|it| run_out(radius, it, 0.004, "young_modulus = 1e5"));
        let (low, high) = (low?, high?);
        let found = (high[0] / low[0]).ln() / (aspects[1] / aspects[0]).ln();
        println!(
            "aspect ratios {aspects:?}: run-outs against Lube's of {low:.2?} and {high:.2?}, and an exponent of {found:.2}"
        );
        worst = worst.max((found - exponent).abs());
    }
    assert!(worst < 0.15);
    Ok(())
}
