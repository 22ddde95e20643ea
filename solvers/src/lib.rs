//! Operators and solvers. Each is a function, or a struct of buffer handles, that appends passes
//! to a graph through the same API that users have.
//!
//! This package is internal and may change in any release. Use the `passflow` crate.

// `mpm` names things as an outside crate does.
extern crate self as passflow;

pub mod cloth;
mod collider_contact;
pub mod collision;
pub mod constraints;
pub mod coupling;
mod deformable;
mod environment;
mod implicit;
pub mod linear;
pub mod liquid;
mod loads;
pub mod material;
pub mod mpm;
pub mod ops;
pub mod point_masses;
pub mod rigid;
mod settings;
pub mod shell_body;
pub mod soft_body;
pub mod sparse_grid;
mod stepping;

use ::glam;
pub use deformable::grip::Grip;
pub use environment::{
    Collider, ContactMaterial, Environment, Form, SharedMaterial, Side, Touch, Travels,
};
pub use loads::LoadsReadback;
use passflow_core::{Buffer, Error, Kernel, Param, Result, Store, settings};
use passflow_graph::{Frame, Graph, PassBuilder, Readback};
pub use rigid::grip::RigidGrip;
pub use stepping::{CustomCode, CustomPass, MaterialScale, Moduli, Vertices};
