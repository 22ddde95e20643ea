//! What the benchmarks share.

#![allow(dead_code)]

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use passflow::Result;

/// Each sample is long, so a few are enough.
pub fn criterion() -> Criterion {
    Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1)).configure_from_args()
}

/// Benchmarks `work`, and returns its median time in s, which criterion does not.
pub fn median(
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    mut work: impl FnMut() -> Result<()>,
) -> f64 {
    median_of(criterion, group, name, || {
        let start = Instant::now();
        work().map(|()| start.elapsed())
    })
}

/// The same for work that times itself, to leave its preparation out.
pub fn median_of(
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    mut timed: impl FnMut() -> Result<Duration>,
) -> f64 {
    let mut samples = Vec::new();
    criterion.benchmark_group(group).sampling_mode(SamplingMode::Flat).bench_function(
        name,
        |bencher| {
            bencher.iter_custom(|count| {
                let first = samples.len();
                samples.extend((0..count).map(|_| timed().unwrap()));
                samples[first..].iter().sum()
            });
        },
    );
    samples.sort_unstable();
    samples.get(samples.len() / 2).map_or(f64::NAN, Duration::as_secs_f64)
}

/// The least count that is enough, to within 5%.
pub fn least(mut is_enough: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    let (mut low, mut high) = (0, 16);
    while !is_enough(high)? {
        assert!(high < 1 << 14, "the solver does not converge");
        (low, high) = (high, 2 * high);
    }
    while high - low > (high / 20).max(1) {
        let middle = low.midpoint(high);
        *if is_enough(middle)? { &mut high } else { &mut low } = middle;
    }
    Ok(high)
}
