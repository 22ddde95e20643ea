//! A compute-graph framework for physics on Vulkan.
//!
//! A solver is a [`Graph`] of passes, and a pass is plain data: a [`Kernel`], its buffers and a
//! size. A [`Gpu`] checks the graph against the kernels, derives every barrier, and records it
//! once as a [`Program`] that can be run any number of times.
//!
//! ```
//! use passflow::{Gpu, Graph, Kernel, ops};
//!
//! let halve = Kernel::glsl("halve", "
//!     #version 450
//!     #include <passflow/each.glsl>
//!     buffer X { float x[]; };
//!     void each(uint i) { x[i] /= 2; }");
//!
//! let mut gpu = Gpu::open()?;
//! let x = gpu.upload("x", &[8.0_f32, 2.0]);
//!
//! let mut graph = Graph::new();
//! let shrink = graph.repeat_until("shrink", 100, |g| {
//!     g.pass(&halve).update("x", x).over(x.len());
//!     ops::max_abs(g, x).below(1.5)
//! });
//! let result = graph.readback(x);
//!
//! let mut program = gpu.compile(&graph)?;
//! let frame = gpu.run(&mut program)?;
//! assert_eq!(frame.outcome(shrink)?.iterations, 3);
//! assert_eq!(frame.get(result)?, [1.0, 0.25]);
//! # Ok::<(), passflow::Error>(())
//! ```
//!
//! [`ops`], [`linear`] and [`constraints`] hold operators to compose, [`soft_body`], [`shell_body`],
//! [`cloth`], [`liquid`], [`mpm`] and [`rigid`] are solvers built from them, [`collision`] makes bodies collide,
//! [`coupling`] joins any of them, a [`world`] steps, draws and records them, and a [`scene`] describes one.
//! Units are SI, with y up.

pub use passflow_core::{
    Buffer, Condition, Element, Error, ErrorKind, Kernel, Lease, Param, Pose, Result, ScalarValue,
    Store, element, settings,
};
pub use passflow_graph::profile::{Profile, ProfileEntry};
pub use passflow_graph::{
    CompileOptions, Ending, Frame, Graph, Issued, Loop, Outcome, PassBuilder, Readback, Timing,
};
pub use passflow_solvers::{
    Collider, Environment, MaterialScale, collision, coupling, linear, liquid, material, mpm, ops,
    rigid, shell_body, soft_body, sparse_grid,
};
pub use passflow_vk::{DeviceInfo, DeviceKind, Gpu, GpuOptions, Program};
pub use {bytemuck, glam};

/// Cloth: finite elements with measured curves, springs, or position-based constraints.
pub mod cloth {
    pub use passflow_scene::load_curve;
    pub use passflow_solvers::cloth::*;
}

/// Position-based constraints of any kind, and points that step under them.
pub mod constraints {
    pub use passflow_solvers::constraints::*;
    pub use passflow_solvers::point_masses::*;
}

/// Meshes and shapes on the host.
pub mod mesh {
    pub use passflow_core::mesh::{Shape, TetMesh, TriangleMesh};
    pub use passflow_scene::{Loaded, Mesh, load_mesh, load_tet_mesh, load_triangle_mesh};
}

/// Pictures, drawn on the device with no display.
pub mod picture {
    pub use passflow_scene::picture::{Camera, Paint, Painter, Portrait};
}

/// Worlds: solvers and colliders that step together, and the files that record them.
pub mod world {
    pub use passflow_scene::Checkpoint;
    pub use passflow_scene::live::{Pending, WorldThread};
    pub use passflow_scene::output::{Format, Recorder};
    pub use passflow_scene::world::*;
}

/// Scene files, which describe worlds.
pub mod scene {
    pub use passflow_scene::live::{Pending, WorldThread};
    pub use passflow_scene::world::{Grabbed, World};
    pub use passflow_scene::{Checkpoint, Entry, Kind, Kinds, Scene};
}

#[cfg(feature = "cli")]
pub mod cli;

/// Compiles the snippets of the manual.
#[cfg(all(doctest, feature = "cli"))]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal,)*) => {$(
            #[doc = include_str!(concat!("../", $path))]
            mod $name {}
        )*};
    }

    pages! {
        readme: "README.md",
        checkpoints: "docs/checkpoints.md",
        cloth: "docs/cloth.md",
        contact: "docs/contact.md",
        coupling: "docs/coupling.md",
        graph: "docs/graph.md",
        guide: "docs/guide.md",
        liquids: "docs/liquids.md",
        live: "docs/live.md",
        materials: "docs/materials.md",
        mpm: "docs/mpm.md",
        rigid: "docs/rigid.md",
        robots: "docs/robots.md",
        soft_body: "docs/soft-body.md",
        surfaces: "docs/surfaces.md",
        tools: "docs/tools.md",
        tutorial: "docs/tutorial.md",
        world: "docs/world.md",
    }
}
