//! Position-based cloth, in many short steps (Macklin et al. 2019).

use glam::Vec4;
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::bending::Hinge;
use super::rest::{Rest, Triangle};
use super::system::{Problem, System};
use super::tethers::Tethers;
use super::{ClothSettings, Fabric};
use crate::Environment;
use crate::constraints::{Constraint, Constraints};
use crate::stepping::PositionBased;

/// A substep passes a pull on by about one edge, so too few leave the cloth stretchy. The default
/// keeps that stretch near this share, under the cloth's own weight and before tethers.
const FALSE_STRAIN: f32 = 0.02;
/// They leave it limp too. This many go into the time that a bend takes to cross an edge.
const STEPS_PER_BEND: f32 = 10.0;

pub(super) struct Xpbd {
    pub projection: PositionBased,
    tethers: Option<Tethers>,
}

/// The default substeps in a second.
pub(super) fn substep_rate(rest: &Rest, fabric: &Fabric) -> f32 {
    let speed = (Environment::EARTH_GRAVITY.length() * rest.size / FALSE_STRAIN).sqrt();
    let to_bend =
        STEPS_PER_BEND * (fabric.bending / fabric.area_density).sqrt() / rest.spacing.powi(2);
    to_bend.max(speed / rest.spacing).max(PositionBased::LEAST_RATE)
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
        let iterations = settings.iterations.unwrap_or(PositionBased::usual_iterations(projection));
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
        let constraints = vec![
            Constraints::new(store, &kernel("cloth/dihedral"), pinned.len(), &bends, projection)?,
            Constraints::new(
                store,
                &kernel("cloth/stretch"),
                pinned.len(),
                &stretches,
                projection,
            )?,
        ];
        let tethers = settings.tethers.then(|| Tethers::new(store, mesh, rest, pinned, fabric));
        Ok(Self { projection: PositionBased { constraints, iterations }, tethers })
    }

    pub fn advance(&self, g: &mut Graph, system: &System, problem: Problem) -> Buffer<Vec4> {
        let System { state, contact, .. } = system;
        let displacement = state.integrate(g, problem.forces, problem.air_springs);
        self.projection.project(g, state, contact, displacement, |g| {
            self.tethers.iter().for_each(|tethers| tethers.project(g, state, displacement));
        });
        displacement
    }
}
