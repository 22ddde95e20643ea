//! Position-based cloth, in many short steps (Macklin et al. 2019).

use glam::{Vec3, Vec4};
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Buffer, Result, Store};
use passflow_graph::Graph;

use super::constraints::{hinged, plates};
use super::rest::{Rest, Triangle};
use super::system::{Problem, System};
use super::tethers::Tethers;
use super::{ClothSettings, Fabric};
use crate::Environment;
use crate::constraints::Projection;
use crate::deformable::PositionBased;

/// A substep passes a pull on by about one edge. Classic PBD's default keeps the stretch that this leaves near
/// this share, under the cloth's own weight and before tethers.
const PBD_STRAIN: f32 = 0.02;

/// A hinge alone rings this many times as fast as √(B/ρ) over the square of its edge.
const HINGE_FREQUENCY: f32 = 4.0;

pub(super) struct Xpbd {
    pub projection: PositionBased,
    /// Of its own constraints, and not those that a user adds.
    pub softnesses: Vec<Buffer<f32>>,
    pub tethers: Option<Tethers>,
}

/// The default substeps in a second.
pub(super) fn substep_rate(rest: &Rest, settings: &ClothSettings) -> f32 {
    if settings.pbd.is_none() {
        return PositionBased::rate(frequency(rest, &settings.fabric), settings.projection);
    }
    let speed = (Environment::EARTH_GRAVITY.length() * rest.size / PBD_STRAIN).sqrt();
    (speed / rest.spacing).max(PositionBased::LEAST_RATE)
}

/// That at which a row alone would ring, in rad/s.
pub(super) fn frequency(rest: &Rest, fabric: &Fabric) -> f32 {
    // One over its side, for half a square. A sliver counts for little, having little area.
    let fineness = |it: &Triangle| {
        it.gradients().iter().map(|it| it.length_squared() / 4.0).sum::<f32>().sqrt()
    };
    let total = |term: &dyn Fn(&Triangle) -> f32| {
        rest.triangles.iter().map(|it| f64::from(it.area * term(it))).sum::<f64>()
    };
    let fineness = (total(&fineness) / total(&|_| 1.0)) as f32;
    let stretching = (fabric.stiffnesses() * Vec3::new(1.0, 1.0, 2.0)).max_element().sqrt();
    let bending = HINGE_FREQUENCY * fabric.bending.sqrt() * fineness;
    stretching.max(bending) * fineness / fabric.area_density.sqrt()
}

impl Xpbd {
    pub fn new(
        store: &mut Store,
        mesh: &TriangleMesh,
        rest: &Rest,
        pinned: &[bool],
        settings: &ClothSettings,
        has_true_stiffness: bool,
    ) -> Result<Self> {
        let ClothSettings { ref fabric, projection, .. } = *settings;
        let iterations = settings.iterations.unwrap_or(PositionBased::usual_iterations(projection));
        let weight = fabric.area_density * Environment::EARTH_GRAVITY.length();
        let resolves_bending = (fabric.bending / weight).cbrt() > rest.spacing;
        let constraints =
            match has_true_stiffness && resolves_bending && projection == Projection::Coloured {
                true => vec![plates(store, rest, fabric, iterations)?],
                false => hinged(store, mesh, rest, settings, iterations)?,
            };
        let tethers = (settings.tethers == Some(true))
            .then(|| Tethers::new(store, mesh, rest, pinned, fabric));
        let softnesses = constraints.iter().map(|it| it.softness).collect();
        Ok(Self { projection: PositionBased { constraints, iterations }, softnesses, tethers })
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
