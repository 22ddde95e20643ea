//! The library, through its facade, against closed forms and f64 references.

mod actuation;
mod assembly;
mod budgets;
mod checkpoint_file;
mod checkpoints;
mod clash;
mod cloth;
mod cloth_contact;
mod cloth_rig;
mod cloth_scenes;
mod collision;
mod collision_scenes;
mod constraints;
mod contact;
mod copies;
mod counts;
mod coupling;
mod cutting;
mod devices;
mod droplet;
mod elements;
mod encounter;
mod endurance;
mod energy;
mod fabric;
mod faults;
mod files;
mod filter;
mod flip;
mod flip_phases;
mod glsl;
mod hosting;
mod islands;
mod joints;
mod layers;
mod linear;
mod linkage;
mod liquid_scenes;
mod lists;
mod loads;
mod lottery;
mod masonry;
mod materials;
mod mixed_methods;
mod mixtures;
mod models;
mod motion;
mod mpm;
mod ops;
mod own_solver;
mod pallet;
mod pictures;
mod pond;
mod portrait;
#[path = "../reference/mod.rs"]
mod reference;
mod rig;
mod rigid;
mod rigid_impacts;
mod rigid_shapes;
mod rigid_sleep;
mod robots;
mod sandpit;
mod scenes;
mod sharp_colliders;
mod shell_body;
mod shell_rig;
mod soft_body;
mod solids;
mod sparse_grid;
mod sph;
mod spikes;
mod squeeze;
mod stacks;
mod stage;
mod steering;
mod stiffness;
mod surfaces;
mod surfacing;
mod syrup;
mod tank;
mod viscosity;
mod windows;
mod worlds;
mod yard;

use passflow::{Buffer, Element, Gpu, Graph, Result};

/// Runs the passes of `build` once, and returns the buffer that it gives.
fn evaluate<T: Element>(
    gpu: &mut Gpu,
    build: impl FnOnce(&mut Graph) -> Buffer<T>,
) -> Result<Vec<T>> {
    let mut graph = Graph::new();
    let buffer = build(&mut graph);
    let result = graph.readback(buffer);
    let mut program = gpu.compile(&graph)?;
    program.check_hazards()?;
    Ok(gpu.run(&mut program)?.get(result)?.to_vec())
}

#[track_caller]
fn assert_near(value: impl Into<f64>, expected: impl Into<f64>, share: f64) {
    let (value, expected) = (value.into(), expected.into());
    assert!((value - expected).abs() <= share * expected.abs(), "{value} is not {expected}");
}
