//! Runs compiled graphs on Vulkan: devices, memory, shader compilation and recording. All of
//! passflow's `unsafe` code is here, and none of its physics.
//!
//! This package is internal and may change in any release. Use the `passflow` crate.

#![allow(unsafe_code)]

mod adapter;
mod backup;
mod commands;
mod descriptors;
mod device;
mod error;
mod faults;
mod gpu;
mod host_memory;
mod instance;
mod interleave;
mod lockstep;
mod memory;
mod options;
mod part;
mod pipeline;
mod pipeline_cache;
mod program;
mod program_memory;
mod queue;
mod record;
mod run;
mod shader;
mod timestamps;
mod transfers;

pub use adapter::{DeviceInfo, DeviceKind};
pub use backup::Backup;
pub use gpu::Gpu;
pub use options::GpuOptions;
pub use part::Part;
pub use program::Program;
