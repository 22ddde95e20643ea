//! The places in a sanitized kernel at which it may find a fault, or print.

use crate::ScalarKind;

/// One such place. Its number is its index in [`Interface::sites`](crate::Interface::sites).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// As `FILE:LINE`, if that is known.
    pub line: Option<String>,
    /// What happens there.
    pub check: Check,
}

/// What a [`Site`] looks for. A `slot` is a block's binding number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Check {
    /// An index past the end of a block's run-time array.
    Range { slot: usize, is_write: bool },
    /// The same in an array of a fixed length.
    FixedRange { name: String, is_write: bool },
    /// A read of a word that nothing has written.
    Unwritten { slot: usize },
    /// A plain write of a word that another invocation writes too.
    Race { slot: usize },
    /// An atomic sum of `int`s that overflows.
    Wrap { slot: usize },
    /// A NaN or an infinity that is written.
    NonFinite { slot: usize },
    /// A condition that does not hold.
    Assertion { message: String },
    /// A line for the host. Each argument is given by its scalars.
    Print { format: String, arguments: Vec<Vec<ScalarKind>> },
}
