//! Contact with colliders.

mod collider;
mod implicit;

pub use collider::Collider;
pub(crate) use collider::ColliderRecord;
pub(crate) use implicit::{ColliderContact, Contacts, Friction, Iterate, Skin};
