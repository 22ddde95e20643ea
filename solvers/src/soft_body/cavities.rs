//! The pressure in a body's closed cavities.

use std::collections::HashMap;
use std::iter::empty;

use glam::{Vec3, Vec4};
use passflow_core::mesh::{Solid, embed, roots};
use passflow_core::{Buffer, Error, Result, Store};
use passflow_graph::Graph;

use super::rest::Rest;
use crate::collision::Attachment;
use crate::deformable::Inflation;
use crate::implicit::NewtonStep;
use crate::ops::zeros;
use crate::stepping::State;

pub(super) struct Cavities {
    pub inflation: Inflation,
    /// The points of their walls, unless those are the tets' own vertices.
    points: Option<Attachment>,
}

impl Cavities {
    /// Those of the tets, or of the solid that they have `covered`.
    pub fn new(
        store: &mut Store,
        rest: &Rest,
        covered: Option<&Solid>,
        state: &State,
        pressure: f32,
    ) -> Result<Self> {
        let Some(Solid { surface, closed, .. }) = covered else {
            let walls = walls(rest.mesh.vertices(), &rest.mesh.boundary())?;
            let inflation = Inflation::new(store, &walls, &state.pins.holds, pressure);
            return Ok(Self { inflation, points: None });
        };
        let mut points = Vec::new();
        for wall in walls(surface.vertices(), closed)? {
            bisect(wall.map(|at| surface.vertices()[at as usize]), rest.spacing, &mut points);
        }
        let (count, carriers) = (points.len(), embed(&rest.mesh, &points));
        let walls = Vec::from_iter((0..count as u32).step_by(3).map(|at| [at, at + 1, at + 2]));
        Ok(Self {
            inflation: Inflation::new(store, &walls, &vec![false; count], pressure),
            points: Some(Attachment::of_points(store, &carriers, empty(), false, state, 0)),
        })
    }

    /// As [`Inflation::add_forces`].
    pub fn add_forces(&self, g: &mut Graph, places: [Buffer<Vec4>; 2], forces: Buffer<Vec4>) {
        let Some(points) = &self.points else {
            return self.inflation.add_forces(g, places, forces);
        };
        let (places, on_walls) =
            (places.map(|it| self.at_walls(g, it)), zeros(g, "on walls", points.count()));
        self.inflation.add_forces(g, places, on_walls);
        points.add_forces(g, on_walls, forces);
    }

    /// As [`Inflation::remainders`].
    pub fn remainders(
        &self,
        g: &mut Graph,
        places: [Buffer<Vec4>; 2],
        step: NewtonStep,
    ) -> Buffer<Vec4> {
        let places = places.map(|it| self.at_walls(g, it));
        let direction = self.at_walls(g, step.direction);
        self.inflation.remainders(g, places, NewtonStep { direction, ..step })
    }

    fn at_walls(&self, g: &mut Graph, values: Buffer<Vec4>) -> Buffer<Vec4> {
        let Some(points) = &self.points else { return values };
        let gathered = g.transient("at walls", points.count());
        points.gather(g, values, gathered);
        gathered
    }
}

/// The parts of a closed `boundary` that lie around cavities, turned to face the solid.
fn walls(vertices: &[Vec3], boundary: &[[u32; 3]]) -> Result<Vec<[u32; 3]>> {
    let (surface_of, mut volumes) =
        (roots(vertices.len(), boundary.iter().copied()), HashMap::<u32, f64>::new());
    for corners in boundary {
        let surface = surface_of[corners[0] as usize];
        let [a, b, c] =
            corners.map(|at| (vertices[at as usize] - vertices[surface as usize]).as_dvec3());
        *volumes.entry(surface).or_default() += a.cross(b).dot(c);
    }
    let inner = boundary.iter().filter(|it| volumes[&surface_of[it[0] as usize]] < 0.0);
    let walls = Vec::from_iter(inner.map(|&[a, b, c]| [a, c, b]));
    if walls.is_empty() {
        let error = Error::input("it has no closed cavity for a `pressure` to act in");
        return Err(error
            .help("give it a hollow mesh, or use cloth for a balloon")
            .about("pressure"));
    }
    Ok(walls)
}

/// Adds the corners of a triangle's parts, whose sides are at most the `longest`. A force acts only at those.
fn bisect(mut triangle: [Vec3; 3], longest: f32, corners: &mut Vec<Vec3>) {
    let sides = Vec3::from([0, 1, 2].map(|at| triangle[at].distance(triangle[(at + 1) % 3])));
    if sides.max_element() <= longest {
        return corners.extend(triangle);
    }
    triangle.rotate_left(sides.max_position());
    let [a, b, c] = triangle;
    for half in [[a, a.midpoint(b), c], [a.midpoint(b), b, c]] {
        bisect(half, longest, corners);
    }
}
