//! Where a party is and how fast it moves, which says whom it can meet.

use glam::{Mat4, Vec3};
use passflow_core::Result;
use passflow_core::mesh::bounds as corners;
use passflow_graph::{Frame, Graph, Readback};

use super::{Particles, Parties};
use crate::deformable::Deformable;
use crate::environment::Region;
use crate::ops::{Among, bounds};
use crate::rigid::RigidBodies;

/// How far contact can reach past a body's thickness, as a share of its size.
const MARGIN: f32 = 0.01;

/// The boxes around all that a party can touch, and around its velocities.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// In m.
    pub space: Region,
    /// In m/s.
    pub velocities: Region,
    /// Whether pins or walls keep it from falling.
    pub is_held: bool,
    /// A collider that curves with less than this radius, in m, would reach in between its vertices.
    pub sharp_radius: f32,
    /// The same two boxes for the particles of a liquid, which can touch all of its domain.
    pub particles: Option<[Region; 2]>,
}

/// Takes an [`Extent`] from each run of the graph that it was made with.
#[derive(Clone, Copy, Debug)]
pub struct ExtentReadback {
    points: Points,
    /// How far past them it reaches, in m.
    reach: f32,
    is_held: bool,
    sharp_radius: f32,
}

#[derive(Clone, Copy, Debug)]
enum Points {
    Measured(Readback<Mat4>),
    Within(Region, Readback<Mat4>),
}

impl ExtentReadback {
    /// Of the first deformable body or set of particles among the `parties`, if there is one.
    pub fn of_party(g: &mut Graph, parties: &Parties) -> Option<Self> {
        match (parties.bodies.first(), parties.particle_solvers.first()) {
            (Some(&(_, body)), _) => Some(Self::of_body(g, body)),
            (_, particles) => particles.map(|(_, it)| Self::of_particles(g, it.particles)),
        }
    }

    /// Of some groups of rigid bodies.
    pub fn of_groups(g: &mut Graph, bodies: &RigidBodies, groups: std::ops::Range<usize>) -> Self {
        let (among, radius) = bodies.span_of(groups);
        let boxes = bounds(g, [bodies.positions(), bodies.velocities()], among);
        let points = Points::Measured(g.readback(boxes));
        Self { points, reach: radius * (1.0 + 2.0 * MARGIN), is_held: false, sharp_radius: 0.0 }
    }

    fn of_body(g: &mut Graph, body: Deformable) -> Self {
        let (state, hull) = (body.0.state(), body.0.hull());
        let (low, high) = corners(&hull.points);
        let mut reach = hull.exterior.thickness(hull.spacing(), low.distance(high));
        if hull.own_positions.is_some() {
            // A carried surface may stand out of its tets.
            let (vertices, edges) = body.0.edges();
            let length = |&[a, b]: &[u32; 2]| vertices[a as usize].distance(vertices[b as usize]);
            reach += edges.iter().map(length).fold(0.0, f32::max) / 2.0;
        }
        let boxes = bounds(g, [state.positions, state.velocities], Among::All);
        let (points, is_held) = (Points::Measured(g.readback(boxes)), !state.pins.is_empty());
        Self {
            points,
            reach: reach + MARGIN * low.distance(high),
            is_held,
            sharp_radius: body.sharp_radius(),
        }
    }

    fn of_particles(g: &mut Graph, particles: Particles) -> Self {
        let among = particles.count.map_or(Among::All, Among::Counted);
        let boxes = bounds(g, [particles.positions, particles.velocities], among);
        let boxes = g.readback(boxes);
        let (points, reach) = match particles.liquid {
            // An emitter can fill any part of a liquid's domain.
            Some(it) => {
                (Points::Within(particles.bounds, boxes), 2.0 * it.least_thickness.max(it.spacing))
            }
            None => (Points::Measured(boxes), 2.0 * particles.radius),
        };
        Self { points, reach, is_held: particles.liquid.is_some(), sharp_radius: 0.0 }
    }

    /// None for particles of which there are none.
    ///
    /// # Errors
    /// If `frame` is another graph's.
    pub fn read(&self, frame: &Frame) -> Result<Option<Extent>> {
        let (Points::Measured(boxes) | Points::Within(_, boxes)) = self.points;
        let boxes = frame.get(boxes)?[0];
        let measured =
            [0, 2].map(|at| Region::new(boxes.col(at).truncate(), -boxes.col(at + 1).truncate()));
        let is_any = |[space, _]: &[Region; 2]| space.min.cmple(space.max).all();
        let (whole, particles) = match self.points {
            Points::Within(region, _) => {
                ([region, Region::new(Vec3::ZERO, Vec3::ZERO)], Some(measured).filter(is_any))
            }
            Points::Measured(_) => (measured, None),
        };
        let (Self { reach, is_held, sharp_radius, .. }, [space, velocities]) = (*self, whole);
        let extent =
            Extent { space: space.grown(reach), velocities, is_held, sharp_radius, particles };
        Ok(is_any(&whole).then_some(extent))
    }
}
