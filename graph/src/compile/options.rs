//! What a program does besides its passes.

/// What a profile's timestamps surround.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timing {
    /// Each pass. Passes then run one at a time.
    Passes,
    /// Each batch of independent passes, which still overlap.
    Batches,
}

/// How to compile a graph. The default adds nothing to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct CompileOptions {
    /// What is timed, if anything.
    pub profile: Option<Timing>,
    /// Whether runs look for faults.
    pub check: bool,
}

impl CompileOptions {
    /// Times every run with Vulkan timestamps, for the program's profile.
    pub fn profile(self, timing: Timing) -> Self {
        Self { profile: Some(timing), ..self }
    }

    /// Looks for faults, at several times the cost. A run fails at the first index out of range, race between
    /// writes, sum that wraps, read of what was never written, NaN, infinity or failed `assert`.
    /// Independent passes are shuffled, and `print` reaches the host.
    pub fn check(self, check: bool) -> Self {
        Self { check, ..self }
    }
}
