//! What the solvers' settings share.

use passflow_core::{Result, require};

pub(crate) const MAX_SUBSTEPS: usize = 100_000;

/// Checks the settings of an implicit step.
pub(crate) fn check_stepping(
    substeps: Option<usize>,
    iterations: Option<usize>,
    tolerance: f32,
) -> Result<()> {
    let (substeps, iterations) = (substeps.unwrap_or(1), iterations.unwrap_or(1));
    require((1e-12..1.0).contains(&tolerance), "tolerance", "from 1e-12 to under 1", tolerance)?;
    require((1..=MAX_SUBSTEPS).contains(&substeps), "substeps", "from 1 to 100,000", substeps)?;
    require(iterations > 0, "iterations", "at least 1", iterations)
}

/// Checks those of a position-based step, whose iterations are all recorded.
pub(crate) fn check_projecting(substeps: Option<usize>, iterations: Option<usize>) -> Result<()> {
    check_stepping(substeps, iterations, 0.5)?;
    let iterations = iterations.unwrap_or(1);
    require(iterations <= 10_000, "iterations", "at most 10,000", iterations)
}

/// Defines a struct of settings with a default and a setter for each, so that later releases can
/// add more. An optional setting is absent until its setter is called.
macro_rules! settings {
    (
        $(#[$about:meta])*
        pub struct $name:ident {
            $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr,)*
            $(@optional { $($(#[$optional_doc:meta])* $optional:ident: $optional_type:ty,)* })?
        }
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        #[must_use]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
            $($($(#[$optional_doc])* pub $optional: Option<$optional_type>,)*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($($optional: None,)*)? }
            }
        }

        impl $name {
            $(#[doc = concat!("Sets the field `", stringify!($field), "`.")]
            pub fn $field(self, $field: $type) -> Self {
                Self { $field, ..self }
            })*
            $($(#[doc = concat!("Sets the field `", stringify!($optional), "`.")]
            pub fn $optional(self, $optional: $optional_type) -> Self {
                Self { $optional: Some($optional), ..self }
            })*)?
        }
    };
}
pub(crate) use settings;
