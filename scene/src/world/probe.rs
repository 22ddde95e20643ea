//! What reads an object's metrics from a frame.

use passflow_core::Result;
use passflow_graph::{Ending, Frame, Loop, Readback};

type ReadValues = dyn Fn(&Frame, &mut [f64]) -> Result<()> + Send;

/// Reads some named quantities from each frame. They become the metrics `NAME.QUANTITY`, and a
/// step fails if one is not finite. The default reads none.
pub struct Probe {
    pub(super) quantities: Vec<String>,
    pub(super) read: Box<ReadValues>,
}

impl Default for Probe {
    fn default() -> Self {
        Self::new(&[], |_| Ok([]))
    }
}

impl Probe {
    /// `read` gives a value for each of the `quantities`.
    pub fn new<const N: usize>(
        quantities: &[&str; N],
        read: impl Fn(&Frame) -> Result<[f32; N]> + Send + 'static,
    ) -> Self {
        Self::of_many(quantities.map(String::from).into(), move |frame, values| {
            values.copy_from_slice(&read(frame)?.map(f64::from));
            Ok(())
        })
    }

    /// For `quantities` that are known only at run time. `read` sets a value for each.
    pub fn of_many(
        quantities: Vec<String>,
        read: impl Fn(&Frame, &mut [f64]) -> Result<()> + Send + 'static,
    ) -> Self {
        Self { quantities, read: Box::new(read) }
    }

    /// How the iterations of an implicit step went.
    pub(super) fn of_loops(solves: Vec<[Loop; 2]>) -> Self {
        Self::new(&["iterations", "linear_iterations", "residual", "capped_steps"], move |frame| {
            let has_run = |it: &&[Loop; 2]| frame.outcome(it[0]).is_ok_and(|it| it.runs > 0);
            let &[outer, linear] = solves.iter().find(has_run).unwrap_or(&solves[0]);
            let (outcome, linear) = (frame.outcome(outer)?, frame.outcome(linear)?);
            let residual =
                if outcome.ending == Ending::NonFinite { f32::NAN } else { outcome.value };
            let [iterations, linear, capped] =
                [outcome.total_iterations, linear.total_iterations, outcome.capped_runs]
                    .map(|n| n as f32);
            Ok([iterations, linear, residual, capped])
        })
    }

    /// Reads the element at `index`.
    pub(super) fn of_count(quantity: &str, counts: Readback<u32>, index: usize) -> Self {
        Self::new(&[quantity], move |frame| Ok([frame.get(counts)?[index] as f32]))
    }
}
