//! The general operators against the CPU.

use passflow::glam::{Vec3, Vec4};
use passflow::{Graph, Result, ops};

use crate::{assert_near, devices, evaluate};

/// Empty, around the edges of a workgroup and of a reduction's block, and over a million.
pub const SIZES: [usize; 9] = [0, 1, 63, 64, 65, 1023, 1024, 1025, 1_100_003];

fn random(len: usize, seed: u64) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| rng.f32() - 0.25).collect()
}

#[test]
fn elementwise_operators_match_the_cpu() -> Result<()> {
    let mut gpu = devices::open()?;
    for len in SIZES {
        let (xs, ys) = (random(len, 1), random(len, 2));
        let (x, y, copy) = (gpu.upload("x", &xs), gpu.upload("y", &ys), gpu.zeroed("copy", len));
        let filled = gpu.zeroed("filled", len);
        let mut graph = Graph::new();
        ops::copy(&mut graph, y, copy);
        ops::axpy(&mut graph, 2.0, x, y);
        ops::zero(&mut graph, x);
        ops::fill(&mut graph, filled, Vec3::new(1.0, 2.0, 3.0));
        gpu.run_once(&graph)?;
        assert!(gpu.read(copy)? == ys && gpu.read(x)? == vec![0.0; len]);
        assert!(gpu.read(y)?.into_iter().eq(xs.iter().zip(&ys).map(|(x, y)| 2.0 * x + y)));
        assert!(gpu.read(filled)? == vec![Vec3::new(1.0, 2.0, 3.0); len]);
    }
    Ok(())
}

#[test]
fn reductions_match_f64() -> Result<()> {
    let mut gpu = devices::open()?;
    for len in SIZES {
        let (xs, ys) = (random(4 * len, 3), random(4 * len, 4));
        let (x, y) = (gpu.upload("x", &xs), gpu.upload("y", &ys));
        let wide = || xs.iter().map(|&x| f64::from(x));
        assert_near(evaluate(&mut gpu, |g| ops::sum(g, x))?[0], wide().sum::<f64>(), 1e-5);
        let sums = evaluate(&mut gpu, |g| ops::sum(g, x.cast::<Vec4>()))?[0];
        assert_near(sums.y, wide().skip(1).step_by(4).sum::<f64>(), 1e-5);
        let dot: f64 = wide().zip(&ys).map(|(x, &y)| x * f64::from(y)).sum();
        assert_near(evaluate(&mut gpu, |g| ops::dot(g, x.cast::<Vec4>(), y.cast()))?[0], dot, 1e-5);
        assert_eq!(
            evaluate(&mut gpu, |g| ops::min(g, x))?,
            [xs.iter().fold(f32::MAX, |a, &b| a.min(b))]
        );
        assert_eq!(
            evaluate(&mut gpu, |g| ops::max(g, x))?,
            [xs.iter().fold(f32::MIN, |a, &b| a.max(b))]
        );
        let largest = xs.iter().fold(0.0, |most, x| x.abs().max(most));
        assert_eq!(evaluate(&mut gpu, |g| ops::max_abs(g, x))?, [largest]);
    }
    Ok(())
}

#[test]
fn sixteen_million_values_sum_without_drift() -> Result<()> {
    let mut gpu = devices::open()?;
    let sum = evaluate(&mut gpu, |g| {
        let x = g.transient("x", 1 << 24);
        ops::fill(g, x, 0.1_f32);
        ops::sum(g, x)
    })?;
    assert_near(sum[0], 0.1 * f64::from(1 << 24), 1e-6);
    Ok(())
}

#[test]
fn the_largest_magnitude_keeps_a_nan_and_ignores_signs() -> Result<()> {
    let mut gpu = devices::open()?;
    let (x, y) = (gpu.upload("x", &[1.0, f32::NAN, 2.0]), gpu.upload("y", &[1.0, -3.0]));
    assert!(evaluate(&mut gpu, |g| ops::max_abs(g, x))?[0].is_nan());
    assert_eq!(evaluate(&mut gpu, |g| ops::max_abs(g, y))?, [3.0]);
    let error = evaluate(&mut gpu, |g| ops::dot(g, x, y)).unwrap_err();
    assert_eq!(error.to_string(), "dot: `y` has 2 elements, and 3 are needed");
    Ok(())
}
