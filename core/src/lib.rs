//! The plain data that passflow's other packages share: typed handles, the buffer store, kernel
//! descriptions, errors, and host-side meshes and geometry.
//!
//! This package is internal and may change in any release. Use the `passflow` crate.

mod condition;
mod draft;
mod element;
mod error;
mod handle;
mod interface;
mod kernel;
mod lease;
mod lists;
pub mod mesh;
mod motion;
mod require;
mod room;
pub mod schema;
mod site;
mod store;

pub use condition::{Condition, Test};
pub use draft::{Draft, Edit, Span, with_twins};
pub use element::{Element, Layout, Scalar, ScalarKind, ScalarValue};
pub use error::{Error, ErrorKind, Result, suggest};
pub use handle::{Buffer, Id, Owner, Param, RawBuffer};
pub use interface::{BlockKind, ConstantSlot, Interface, Qualifier, Slot};
pub use kernel::{Kernel, KernelSource};
pub use lease::{Lease, Loan, Resident};
pub use lists::Lists;
pub use motion::{Easing, Motion, Pose};
pub use require::{require, require_finite, require_non_negative, require_pose, require_positive};
#[doc(hidden)]
pub use room::{Footprint, Room};
pub use site::{Check, Site};
pub use store::{BufferInfo, Contents, Download, Store};
