//! What the benchmarks share.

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
    let mut samples = Vec::new();
    criterion.benchmark_group(group).sampling_mode(SamplingMode::Flat).bench_function(
        name,
        |bencher| {
            bencher.iter(|| {
                let start = Instant::now();
                work().unwrap();
                samples.push(start.elapsed());
            });
        },
    );
    samples.sort_unstable();
    samples.get(samples.len() / 2).map_or(f64::NAN, Duration::as_secs_f64)
}
