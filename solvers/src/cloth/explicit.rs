//! The explicit step, and how short it must be.

use glam::Vec4;
use passflow_core::{Buffer, Error, Result};
use passflow_graph::Graph;

use super::rest::{Rest, Triangle};
use super::system::{Problem, System};
use super::{ClothMethod, ClothSettings, Curve};
use crate::settings::MAX_SUBSTEPS;

/// A viscosity of this many steps quietens the mesh's own highest modes, and little else.
const VISCOUS_STEPS: f32 = 0.2;

/// Leaves room for that viscosity, and for strain that stiffens the mesh.
const SAFETY: f32 = 0.75;

/// In s, for so many `substeps`.
pub(super) fn added_viscosity(frame_time: f32, substeps: usize) -> f32 {
    VISCOUS_STEPS * frame_time / substeps as f32
}

pub(super) fn advance(g: &mut Graph, system: &System, problem: Problem) -> Buffer<Vec4> {
    let System { state, elasticity, contact, .. } = system;
    let corner_forces =
        elasticity.corner_forces(g, state, state.residues, "cloth/forces", |pass| {
            pass.read("velocities", state.velocities)
        });
    let forces = elasticity.corners.gather(g, corner_forces, problem.forces, state.residues);
    let displacement = state.integrate(g, forces, problem.air_springs);
    contact.iterate(g, state, displacement, 1, |_| ());
    displacement
}

/// A bound on its highest frequency, in rad/s, however far along its curves the fabric goes.
pub(super) fn frequency(rest: &Rest, settings: &ClothSettings) -> f32 {
    let fabric = &settings.fabric;
    let [weft, warp, shear] = fabric.curves().map(Curve::steepest);
    let modulus = |triangle: &Triangle| match settings.method {
        ClothMethod::Springs => {
            triangle.gradients().iter().map(|it| fabric.modulus_along(it.perp().normalize())).sum()
        }
        _ => weft.max(warp).max(2.0 * shear),
    };
    // Gershgorin's bound on the highest frequency, from each vertex's row of the stiffness.
    let row_of = |vertex| {
        let of_corner = |(triangle, corner): (&Triangle, usize)| {
            let gradients = triangle.gradients();
            let row: f32 = gradients.iter().map(|other| other.dot(gradients[corner]).abs()).sum();
            modulus(triangle) * triangle.area * row
        };
        rest.around(vertex).map(of_corner).sum()
    };
    let mut rows: Vec<f32> = (0..rest.masses.len()).map(row_of).collect();
    for hinge in &rest.bending.hinges {
        for (vertex, leverage) in hinge.vertices.into_iter().zip(hinge.leverage) {
            rows[vertex as usize] +=
                hinge.stiffness_bound * leverage * hinge.leverage.iter().sum::<f32>();
        }
    }
    rows.iter().zip(&rest.masses).map(|(row, mass)| row / mass).fold(0.0, f32::max).sqrt()
}

/// The fewest substeps that keep a frame stable at that `frequency`.
pub(super) fn stable_substeps(frequency: f32, viscosity: f32, frame_time: f32) -> Result<usize> {
    let damping = viscosity * frequency / 2.0;
    let needed = frame_time * frequency * (damping.hypot(1.0) + damping) / (2.0 * SAFETY);
    if needed > MAX_SUBSTEPS as f32 {
        let message =
            format!("an explicit frame would need {needed:.1e} substeps, and 100,000 are allowed");
        let help = "step implicitly, or use a softer fabric or a mesh without tiny triangles";
        return Err(Error::input(message).help(help).about("integrator"));
    }
    Ok((needed.ceil() as usize).max(1))
}
