//! A body's vertices against the colliders. [`collision`](crate::collision) has bodies against bodies.

mod augmented;
mod planes;
mod prediction;
mod support;

pub(crate) use augmented::{Multipliers, Penalty, Reactions};
pub(crate) use planes::{ColliderContact, Contacts, Skin};
