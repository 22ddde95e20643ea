//! The values that a setting may take. A rule is one of these, a range, a pair of rules, or a
//! function of the value and its key.

use std::fmt::{Debug, Display, LowerExp};
use std::ops::{Bound, Range, RangeBounds, RangeFrom, RangeInclusive, RangeToInclusive};

use glam::Vec3;

use super::{Choice, Settings};
use crate::{Result, require, require_finite, require_non_negative, require_positive};

/// A rule for settings of type `T`.
pub trait Rule<T> {
    /// Refuses a value of the setting `_key` that breaks it.
    fn check(&self, _: &T, _key: &'static str) -> Result<()> {
        Ok(())
    }

    /// The values that keep it, for the reference. It is empty if those go without saying.
    fn allowed(&self) -> String {
        String::new()
    }
}

/// Any value of the type.
pub struct Any;
/// A finite number above zero.
pub struct Positive;
/// A finite number that is not negative.
pub struct NonNegative;
/// A vector with no NaN or infinity.
pub struct Finite;
/// Any of a [`Choice`]'s words, which the reference lists.
pub struct AnyVariant;
/// A table whose own keys keep their rules.
pub struct Nested;
/// What the reference says of values that are checked elsewhere.
pub struct Described(pub &'static str);

impl<T> Rule<T> for Any {}

impl<T> Rule<T> for Described {
    fn allowed(&self) -> String {
        self.0.into()
    }
}

impl Rule<f32> for Positive {
    fn check(&self, value: &f32, key: &'static str) -> Result<()> {
        require_positive(key, *value)
    }

    fn allowed(&self) -> String {
        "positive".into()
    }
}

impl Rule<f32> for NonNegative {
    fn check(&self, value: &f32, key: &'static str) -> Result<()> {
        require_non_negative(key, *value)
    }

    fn allowed(&self) -> String {
        "zero or more".into()
    }
}

impl Rule<Vec3> for Finite {
    fn check(&self, value: &Vec3, key: &'static str) -> Result<()> {
        require_finite(key, *value)
    }
}

impl<T: Choice> Rule<T> for AnyVariant {
    fn allowed(&self) -> String {
        format!("`{}`", T::WORDS.join("`, `"))
    }
}

impl<T: Settings> Rule<T> for Nested {
    fn check(&self, table: &T, _: &'static str) -> Result<()> {
        table.check()
    }
}

impl<T, F: Fn(&T, &'static str) -> Result<()>> Rule<T> for F {
    fn check(&self, value: &T, key: &'static str) -> Result<()> {
        self(value, key)
    }
}

impl<T, A: Rule<T>, B: Rule<T>> Rule<T> for (A, B) {
    fn check(&self, value: &T, key: &'static str) -> Result<()> {
        self.0.check(value, key).and(self.1.check(value, key))
    }

    fn allowed(&self) -> String {
        format!("{}, {}", self.0.allowed(), self.1.allowed())
    }
}

macro_rules! ranges {
    ($($range:ident),*) => {$(
        impl<T: Debug + Display + LowerExp + PartialOrd> Rule<T> for $range<T> {
            fn check(&self, value: &T, key: &'static str) -> Result<()> {
                require(self.contains(value), key, &in_words(self), value)
            }

            fn allowed(&self) -> String {
                in_words(self)
            }
        }
    )*};
}
ranges!(Range, RangeFrom, RangeInclusive, RangeToInclusive);

fn in_words<T: Display + LowerExp>(range: &impl RangeBounds<T>) -> String {
    match (range.start_bound().map(short_number), range.end_bound().map(short_number)) {
        (Bound::Included(low), Bound::Included(high)) => format!("from {low} to {high}"),
        (Bound::Included(low), Bound::Excluded(high)) => format!("from {low} to under {high}"),
        (Bound::Included(low), Bound::Unbounded) => format!("at least {low}"),
        (_, Bound::Included(high)) => format!("at most {high}"),
        _ => String::new(),
    }
}

/// With an exponent, if it would otherwise be long.
pub fn short_number<T: Display + LowerExp>(number: &T) -> String {
    let plain = number.to_string();
    if plain.len() <= 6 { plain } else { format!("{number:e}") }
}
