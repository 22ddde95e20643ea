//! Position-based cloth, in many short steps (Macklin et al. 2019).

use glam::Vec4;
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::bending::Hinge;
use super::rest::{Rest, Triangle};
use super::settings::MAX_SUBSTEPS;
use super::system::{Problem, System};
use super::tethers::Tethers;
use super::{ClothSettings, Fabric};
use crate::Environment;
use crate::constraints::{Constraint, Constraints, MovingParticles, Projection};
use crate::ops::{axpy, zeros};

/// A substep passes a pull on by about one edge, so too few leave the cloth stretchy. The default
/// keeps that stretch near this share, under the cloth's own weight and before tethers.
const FALSE_STRAIN: f32 = 0.02;
/// They leave it limp too. This many go into the time that a bend takes to cross an edge.
const STEPS_PER_BEND: f32 = 10.0;
/// The fewest and the most substeps in a second, by default.
const SUBSTEP_RATES: [f32; 2] = [1200.0, 24_000.0];

pub(super) struct Xpbd {
    pub constraints: Vec<Constraints>,
    tethers: Option<Tethers>,
    iterations: usize,
}

pub(super) fn default_substeps(rest: &Rest, fabric: &Fabric, frame_time: f32) -> usize {
    let speed = (Environment::EARTH_GRAVITY.length() * rest.size / FALSE_STRAIN).sqrt();
    let to_bend =
        STEPS_PER_BEND * (fabric.bending / fabric.area_density).sqrt() / rest.spacing.powi(2);
    let [fewest, most] = SUBSTEP_RATES;
    ((frame_time * to_bend.max(speed / rest.spacing).clamp(fewest, most)).round() as usize)
        .clamp(1, MAX_SUBSTEPS)
}

impl Xpbd {
    pub fn new(
        store: &mut Store,
        mesh: &TriangleMesh,
        rest: &Rest,
        pinned: &[bool],
        settings: &ClothSettings,
    ) -> Result<Self> {
        let ClothSettings { ref fabric, ref pbd, projection, .. } = *settings;
        let iterations =
            settings.iterations.unwrap_or(if projection == Projection::Jacobi { 4 } else { 1 });
        let stretch = |triangle: &Triangle| {
            let [_, first, second] = triangle.gradients();
            let constraint = Constraint::new(triangle.corners.into(), Vec4::from((first, second)));
            match pbd {
                Some(pbd) => {
                    constraint.pbd_stiffness([pbd.stretch, pbd.stretch, pbd.shear], iterations)
                }
                None => {
                    constraint.compliance((fabric.stiffnesses() * triangle.area).recip().into())
                }
            }
        };
        let bend = |hinge: &Hinge| {
            let constraint = Constraint::new(hinge.vertices, hinge.rest_angle);
            match pbd {
                Some(pbd) => constraint.pbd_stiffness([pbd.bending], iterations),
                None => constraint.compliance([hinge.stiffness.recip()]),
            }
        };
        let stretches: Vec<Constraint<_, 3, 3>> = rest.triangles.iter().map(stretch).collect();
        let hinges = rest.bending.hinges.iter().filter(|it| pbd.is_some() || it.stiffness > 0.0);
        let bends: Vec<_> = hinges.map(bend).collect();
        Ok(Self {
            constraints: vec![
                Constraints::new(
                    store,
                    &kernel("cloth/dihedral"),
                    pinned.len(),
                    &bends,
                    projection,
                )?,
                Constraints::new(
                    store,
                    &kernel("cloth/stretch"),
                    pinned.len(),
                    &stretches,
                    projection,
                )?,
            ],
            tethers: settings.tethers.then(|| Tethers::new(store, mesh, rest, pinned, fabric)),
            iterations,
        })
    }

    pub fn advance(&self, g: &mut Graph, system: &System, problem: Problem) -> Buffer<Vec4> {
        let System { state, contact, .. } = system;
        let displacement = state.integrate(g, problem.forces, problem.air_springs);
        let particles = MovingParticles::new(state.positions, displacement, state.clock.step());
        let contacts = contact.find(g, state, displacement);
        self.constraints.iter().for_each(|constraints| constraints.restart(g));
        g.repeat("project", self.iterations, |g| {
            self.tethers.iter().for_each(|tethers| tethers.project(g, state, displacement));
            self.constraints.iter().for_each(|constraints| constraints.project(g, particles));
            contact.project(g, contacts, displacement);
        });
        contact.push_out(g, state, contacts, displacement);
        displacement
    }

    /// One element: what the constraints hold, in J.
    pub fn energy(&self, g: &mut Graph, system: &System) -> Buffer<f32> {
        let total = zeros(g, "energy", 1);
        for constraints in &self.constraints {
            let energy = constraints.energy(g, system.state.clock.step());
            axpy(g, 1.0, energy, total);
        }
        total
    }
}
