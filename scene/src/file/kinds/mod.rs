//! The kinds of table that a scene file has, and the keys of the built-in ones.

mod attach;
mod body;
mod cloth;
mod collider;
mod controls;
mod custom;
mod fill;
mod filter;
mod joint;
mod keyframes;
mod liquid;
mod materials;
mod model;
mod motor;
mod mpm;
mod pins;
mod placement;
mod rigid;
mod robot;
mod shape;
mod shell_body;
mod soft_body;
mod solid;

pub(crate) use body::BodyKeys;
pub(crate) use cloth::ClothKeys;
pub(crate) use collider::ColliderKeys;
pub(crate) use filter::FilterKeys;
use glam::Vec3;
pub(crate) use joint::JointKeys;
pub(crate) use liquid::LiquidKeys;
pub(crate) use mpm::MpmKeys;
use passflow_core::{Footprint, Result};
pub(crate) use rigid::RigidKeys;
pub(crate) use robot::RobotKeys;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use shell_body::ShellBodyKeys;
pub(crate) use soft_body::SoftBodyKeys;

use super::source::Entry;
use crate::Loaded;
use crate::world::WorldBuilder;

/// The keys of a scene file's table `[KIND.NAME]`, and the object that they describe.
///
/// With `#[serde(default, deny_unknown_fields)]`, a misspelt key is an error that suggests the nearest.
pub trait Kind: DeserializeOwned + Serialize + Send + Sync + 'static {
    /// The `KIND` of its tables, in lower case.
    const NAME: &str;

    /// Adds the object to the `world`, under the name of its `entry`.
    ///
    /// # Errors
    /// Any is reported with the table's line, or with that of the key which it is
    /// [`about`](passflow_core::Error::about).
    fn add(&self, entry: &Entry, world: &mut WorldBuilder) -> Result<()>;
}

/// A [`Kind`] that is added in two steps. Solvers are made for the tanks' walls, which depend on
/// where the solids start, so all solids are loaded first.
pub(super) trait SolidKind {
    const NAME: &str;
    type Geometry;

    fn load(&self, entry: &Entry) -> Result<Loaded<Self::Geometry>>;

    /// Its cells and their number, and what they would take: those of its `geometry`, or before that is loaded those of its `shape`.
    fn footprint(&self, geometry: Option<&Self::Geometry>) -> (&'static str, f64, Footprint);

    fn solid(&self) -> &solid::SolidKeys;

    /// The box around each of its bodies at the start.
    fn bounds(geometry: &Self::Geometry) -> Vec<(Vec3, Vec3)>;

    fn add(&self, geometry: Self::Geometry, entry: &Entry, world: &mut WorldBuilder) -> Result<()>;
}
