//! The edges and corners of the colliders, which could pass between a cloth's vertices.
//!
//! They join the surfaces as nodes that nothing can move, and make pairs as any others do.

use glam::{BVec3, Vec3, Vec4};
use passflow_core::mesh::{Shape, TriangleMesh};
use passflow_core::{Buffer, Result};
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::Sweep;
use super::surfaces::Node;
use crate::environment::{Clock, Environment, Form};

/// An edge is flat if the cosine between its two triangles' normals is over this.
const FLAT: f32 = 0.999_99;

/// One collider's, in its own frame.
#[derive(Default)]
pub(super) struct Wireframe {
    pub points: Vec<Vec3>,
    /// A lone point is an edge from itself to itself.
    pub edges: Vec<[u32; 2]>,
    /// The radius around them, in m.
    pub rounding: f32,
}

impl Wireframe {
    pub fn of(form: &Form) -> Result<Self> {
        Ok(match *form {
            Form::Shape(Shape::Plane(_)) => Self::default(),
            Form::Shape(Shape::Sphere(rounding)) => {
                Self { points: vec![Vec3::ZERO], edges: vec![[0, 0]], rounding }
            }
            Form::Shape(Shape::Capsule { radius: rounding, length }) => {
                let points = [-0.5, 0.5].map(|end| Vec3::Y * (end * length)).into();
                Self { points, edges: vec![[0, 1]], rounding }
            }
            Form::Shape(Shape::Box(sides)) => {
                let is_high = |corner: u32| BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
                let points = (0..8).map(|it| Vec3::select(is_high(it), sides, -sides) / 2.0);
                let edges = (0..8).flat_map(|low| [1, 2, 4].map(|bit| [low, low | bit]));
                let edges = edges.filter(|[low, high]| low != high).collect();
                Self { points: points.collect(), edges, rounding: 0.0 }
            }
            Form::Shape(shape @ (Shape::Sheet(_) | Shape::Torus { .. } | Shape::Cup { .. })) => {
                Self::of_mesh(&shape.smooth_surface()?)
            }
            Form::Mesh(ref mesh) => Self::of_mesh(mesh),
        })
    }

    fn of_mesh(mesh: &TriangleMesh) -> Self {
        let (sides, points) = (mesh.sides(), mesh.vertices());
        let normal = |side: u32| {
            let [a, b, c] = mesh.triangles()[side as usize / 3].map(|at| points[at as usize]);
            (b - a).cross(c - a).normalize_or_zero()
        };
        let is_flat = |along: &[u32]| matches!(*along, [a, b] if normal(a).dot(normal(b)) > FLAT);
        let sharp = sides.edges.iter().filter(|it| !is_flat(it));
        let edges = sharp.map(|along| sides.ends[along[0] as usize]).collect();
        Self { points: points.into(), edges, rounding: 0.0 }
    }
}

/// The nodes of all the wireframes.
pub(super) struct ColliderNodes {
    /// They come after the bodies'.
    pub first: usize,
    pub environment: Environment,
}

impl ColliderNodes {
    /// Writes their places at the start of the step that `clock` shows, or their paths through it.
    pub fn follow(
        &self,
        g: &mut Graph,
        (nodes, clock): (Buffer<Node>, &Clock),
        vectors: Buffer<Vec4>,
        is_path: bool,
    ) {
        g.pass(&kernel("collision/follow_colliders"))
            .read("nodes", nodes)
            .read("clock", clock.state)
            .param("travels", self.environment.travels.param)
            .write("vectors", vectors)
            .constant("first", self.first as u32)
            .constant("is_path", is_path)
            .over(nodes.len() - self.first);
    }

    /// As `select.comp` reads it.
    pub fn find_buried(&self, g: &mut Graph, sweep: Sweep) -> Buffer<u32> {
        let (colliders, buried) = (self.environment.colliders, g.transient("buried", self.first));
        (colliders.bind(g.pass(&colliders.fit(kernel("collision/find_buried")))))
            .read("clock", sweep.clock.state)
            .param("travels", self.environment.travels.param)
            .read("places", sweep.places)
            .write("buried", buried)
            .over(self.first);
        buried
    }
}
