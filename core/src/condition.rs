//! Tests that the device makes on the first element of a buffer.

use crate::{Buffer, RawBuffer};

/// The comparison that a [`Condition`] makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    /// The `f32` is less than this.
    Below(f32),
    /// The `f32` is greater than this.
    Above(f32),
    /// The `u32` is zero.
    Zero,
    /// The `u32` is not zero.
    NonZero,
}

/// A test of one value on the device, which ends a `repeat_until` or opens a `when`.
///
/// Make one with [`Buffer::below`], [`Buffer::above`], [`Buffer::is_zero`] or
/// [`Buffer::is_nonzero`]. A NaN or an infinity passes no test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Condition {
    #[doc(hidden)]
    pub value: RawBuffer,
    #[doc(hidden)]
    pub test: Test,
}

impl Buffer<f32> {
    /// Holds when the first element is less than `threshold`.
    pub fn below(self, threshold: f32) -> Condition {
        Condition { value: self.raw(), test: Test::Below(threshold) }
    }

    /// Holds when the first element is greater than `threshold`.
    pub fn above(self, threshold: f32) -> Condition {
        Condition { value: self.raw(), test: Test::Above(threshold) }
    }
}

impl Buffer<u32> {
    /// Holds when the first element is zero.
    pub fn is_zero(self) -> Condition {
        Condition { value: self.raw(), test: Test::Zero }
    }

    /// Holds when the first element is not zero.
    pub fn is_nonzero(self) -> Condition {
        Condition { value: self.raw(), test: Test::NonZero }
    }
}
