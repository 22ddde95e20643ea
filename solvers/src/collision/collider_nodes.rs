//! The colliders' wireframes as nodes that nothing can move, which make pairs as any others do.

use glam::{Vec3, Vec4};
use passflow_core::Buffer;
use passflow_graph::Graph;
use passflow_shaders::kernel;

use super::Sweep;
use super::node::{Node, OF_CLOTH, OF_SOLIDS};
use super::wireframe::Wireframe;
use crate::environment::{Clock, Environment};

/// A node is inside a collider if it is deeper than this share of the solids' radius.
const BURIED: f32 = 0.1;

/// The nodes of all the wireframes.
pub(super) struct ColliderNodes {
    /// They come after the bodies'.
    pub first: usize,
    environment: Environment,
    /// As in `find_buried.comp`.
    least_depth: f32,
}

impl ColliderNodes {
    /// Adds a copy of the `wireframes` to the `nodes` and `corners` for any cloth, and one of their edges under
    /// `sharp_radius` for any solids. Their nodes follow the `first`. Also returns where the edges' centres start.
    pub fn add(
        environment: &Environment,
        wireframes: &[Wireframe],
        sharp_radius: f32,
        first: Node,
        (nodes, corners): (&mut Vec<Node>, &mut Vec<[u32; 3]>),
    ) -> (Self, Vec<Vec3>) {
        let (count, mut centres) = (nodes.len(), Vec::new());
        let radii = nodes.iter().filter(|it| it.wireframe == OF_SOLIDS).map(|it| it.radius);
        let depth = radii.reduce(f32::min).unwrap_or(0.0);
        for wireframe in [OF_CLOTH, OF_SOLIDS] {
            let margins = nodes.iter().filter(|it| it.wireframe == wireframe).map(|it| it.margin);
            let Some(margin) = margins.reduce(f32::max) else { continue };
            for (index, (placed, whole)) in
                (0..).zip(environment.colliders.placed.iter().zip(wireframes))
            {
                let inset = (wireframe == OF_SOLIDS).then(|| whole.for_solids(sharp_radius, depth));
                let (own, radius) = inset.as_ref().map_or((whole, 0.0), |it| (&it.0, it.1));
                let (material, collider) = (first.material + index, index + 1);
                let like = Node { radius, margin, material, collider, wireframe, ..first };
                let added = add_wireframe(own, like, nodes, corners);
                centres.extend(added.map(|it| placed.pose.apply(it)));
            }
        }
        let environment = environment.clone();
        (Self { first: count, environment, least_depth: BURIED * depth }, centres)
    }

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
            .param("travels", self.environment.colliders.travels.param)
            .write_within("vectors", vectors, self.first..nodes.len())
            .constant("first", self.first as u32)
            .constant("is_path", is_path)
            .over(nodes.len() - self.first);
    }

    /// As `select.comp` reads it.
    pub fn find_buried(&self, g: &mut Graph, sweep: Sweep) -> Buffer<u32> {
        let (colliders, buried) = (&self.environment.colliders, g.transient("buried", self.first));
        (colliders.bind(g.pass(&colliders.fit(kernel("collision/find_buried")))))
            .read("clock", sweep.clock.state)
            .param("travels", self.environment.colliders.travels.param)
            .read("places", sweep.places)
            .write("buried", buried)
            .constant("least_depth", self.least_depth)
            .over(self.first);
        buried
    }
}

/// Adds each edge as a triangle that repeats its end, with nodes `like` this one. Returns the edges' centres.
fn add_wireframe<'a>(
    Wireframe { points, edges, rounding, .. }: &'a Wireframe,
    like: Node,
    nodes: &mut Vec<Node>,
    corners: &mut Vec<[u32; 3]>,
) -> impl Iterator<Item = Vec3> + use<'a> {
    corners.extend(edges.iter().map(|&[a, b]| [a, b, b].map(|at| nodes.len() as u32 + at)));
    nodes.extend(points.iter().map(|&rest| Node { rest, rounding: *rounding, ..like }));
    edges.iter().map(|&[a, b]| points[a as usize].midpoint(points[b as usize]))
}
