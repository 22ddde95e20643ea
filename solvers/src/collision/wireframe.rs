//! The edges and corners of the colliders, which could pass between a body's vertices.

use glam::{BVec3, Vec3};
use passflow_core::mesh::{Shape, Solid, TriangleMesh, bounds};
use passflow_core::{Pose, Result};

use crate::environment::{Environment, Form, Region};

/// In radians. An edge is flat under the first angle, and over the second it is sharp for any mesh.
const CREASES: [f32; 2] = [0.0045, 0.16];

/// One collider's, in its own frame.
#[derive(Default)]
pub struct Wireframe {
    pub(super) points: Vec<Vec3>,
    /// A lone point is an edge from itself to itself.
    pub(super) edges: Vec<[u32; 2]>,
    /// The radius around them, in m.
    pub(super) rounding: f32,
    /// That of the surface's curvature at each edge, in m. Infinite where a solid cannot meet it.
    radii: Vec<f32>,
    /// For each point, the shift that takes it 1 m under all its faces. Zero on an open mesh, which solids stay off.
    inward: Vec<Vec3>,
    /// About how deep its middle is, in m.
    depth: f32,
}

impl Wireframe {
    /// # Errors
    /// If the shape is not valid.
    pub fn of(form: &Form) -> Result<Self> {
        let round = |points: Vec<Vec3>, rounding: f32| {
            let (edges, inward) =
                (vec![[0, points.len() as u32 - 1]], vec![Vec3::ZERO; points.len()]);
            Self { points, edges, rounding, radii: vec![rounding], inward, depth: rounding }
        };
        Ok(match *form {
            Form::Shape(Shape::Plane(_)) => Self::default(),
            Form::Shape(Shape::Sphere(radius)) => round(vec![Vec3::ZERO], radius),
            Form::Shape(Shape::Capsule { radius, length }) => {
                round([-0.5, 0.5].map(|end| Vec3::Y * (end * length)).into(), radius)
            }
            Form::Shape(Shape::Box(sides)) => {
                let is_high = |corner: u32| BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
                let inward = Vec::from_iter(
                    (0..8).map(|it| Vec3::select(is_high(it), -Vec3::ONE, Vec3::ONE)),
                );
                let points = inward.iter().map(|it| it * sides / -2.0).collect();
                let edges = (0..8).flat_map(|low| [1, 2, 4].map(|bit| [low, low | bit]));
                let edges = edges.filter(|[low, high]| low != high).collect();
                let depth = sides.min_element() / 2.0;
                Self { points, edges, rounding: 0.0, radii: vec![0.0; 12], inward, depth }
            }
            Form::Shape(
                shape @ (Shape::Sheet(_)
                | Shape::Torus { .. }
                | Shape::Cup { .. }
                | Shape::Cylinder { .. }
                | Shape::Cone { .. }),
            ) => Self::of_mesh(&shape.smooth_surface()?),
            Form::Mesh(ref mesh) => Self::of_mesh(mesh),
        })
    }

    pub(super) fn of_all(environment: &Environment) -> Result<Vec<Self>> {
        environment.colliders.placed.iter().map(|it| Self::of(it.parts().0)).collect()
    }

    fn of_mesh(mesh: &TriangleMesh) -> Self {
        let solid = mesh.volume().and_then(|_| Solid::new(mesh).ok());
        let mesh = solid.as_ref().map_or(mesh, |it| &it.surface);
        let (sides, points) = (mesh.sides(), mesh.vertices());
        let area = |side: u32| {
            let [a, b, c] = mesh.triangles()[side as usize / 3].map(|at| points[at as usize]);
            (b - a).cross(c - a) / 2.0
        };
        let tip = |side: u32| points[mesh.triangles().as_flattened()[side as usize] as usize];
        let crease = |along: &[u32]| {
            let ends = sides.ends[along[0] as usize];
            let [a, b] = *along else { return Some((ends, 0.0)) };
            let angle = area(a).cross(area(b)).length().atan2(area(a).dot(area(b)));
            let length = points[ends[0] as usize].distance(points[ends[1] as usize]);
            let radius = match solid.is_none() || area(a).dot(tip(b) - tip(a)) < 0.0 {
                false => f32::INFINITY,
                true if angle > CREASES[1] => 0.0,
                true => (area(a).length() + area(b).length()) / length / angle,
            };
            (angle > CREASES[0]).then_some((ends, radius))
        };
        let (edges, radii) = sides.edges.iter().filter_map(crease).unzip();

        let normals = vertex_normals(points, mesh.triangles());
        let mut cosines = vec![1.0_f32; points.len()];
        for (side, &at) in (0..).zip(mesh.triangles().as_flattened()) {
            let cosine = area(side).normalize_or_zero().dot(normals[at as usize]);
            cosines[at as usize] = cosines[at as usize].min(cosine.max(0.5));
        }
        let under = |(normal, cosine): (&Vec3, f32)| -*normal / cosine * f32::from(solid.is_some());
        let inward = normals.iter().zip(cosines).map(under).collect();
        let depth = solid.as_ref().map_or(f32::INFINITY, |it| (it.volume / mesh.area()) as f32);
        Self { points: points.into(), edges, rounding: 0.0, radii, inward, depth }
    }

    /// The edges with less than this `radius`, moved about `depth` in, and how far that came to.
    ///
    /// A solid's vertices lie on the collider, and its faces would catch on an edge that was level with them.
    pub(super) fn for_solids(&self, radius: f32, depth: f32) -> (Self, f32) {
        let (edges, depth) =
            (Vec::from_iter(self.sharp_edges(radius)), self.depth.clamp(depth / 4.0, depth));
        let points = self.points.iter().zip(&self.inward).map(|(at, inward)| at + inward * depth);
        let points = points.filter(|_| !edges.is_empty()).collect();
        (
            Self { points, edges, rounding: (self.rounding - depth).max(0.0), ..Self::default() },
            depth,
        )
    }

    /// Whether an edge with less than this `radius` may pass through `space`, as it moves between two `poses`.
    pub fn comes_within(&self, radius: f32, space: Region, poses: [Pose; 2]) -> bool {
        let corner =
            |it: u32| Vec3::select([1, 2, 4].map(|bit| it & bit != 0).into(), space.max, space.min);
        let corners: [Vec3; 16] = std::array::from_fn(|it| {
            let pose = poses[it / 8];
            pose.rotation.inverse() * (corner(it as u32) - pose.position)
        });
        let (low, high) = bounds(&corners);
        self.sharp_edges(radius).any(|ends| {
            let [a, b] = ends.map(|at| self.points[at as usize]);
            (a.min(b) - self.rounding).cmple(high).all()
                && (a.max(b) + self.rounding).cmpge(low).all()
        })
    }

    pub(super) fn sharp_edges(&self, radius: f32) -> impl Iterator<Item = [u32; 2]> {
        self.edges.iter().zip(&self.radii).filter(move |it| *it.1 < radius).map(|it| *it.0)
    }
}

/// Each triangle counts by its angle there.
pub(super) fn vertex_normals(points: &[Vec3], corners: &[[u32; 3]]) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; points.len()];
    for &[a, b, c] in corners {
        for [own, next, last] in [[a, b, c], [b, c, a], [c, a, b]] {
            let [to_next, to_last] =
                [next, last].map(|at| points[at as usize] - points[own as usize]);
            normals[own as usize] +=
                to_next.cross(to_last).normalize_or_zero() * to_next.angle_between(to_last);
        }
    }
    normals.into_iter().map(Vec3::normalize_or_zero).collect()
}
