//! The colliders' triangles and their trees, in two arrays for `mesh.glsl`.

use glam::{Vec3, Vec4};
use passflow_core::mesh::{Hierarchy, Node, TriangleMesh};

/// The three corners, then the normal.
pub(crate) type Face = [Vec4; 4];

#[derive(Default)]
pub(crate) struct Hierarchies {
    pub nodes: Vec<Node>,
    pub faces: Vec<Face>,
}

impl Hierarchies {
    /// Adds a tree whose boxes are `margin` wider than their faces, and returns its root.
    pub fn add(&mut self, mesh: &TriangleMesh, margin: f32) -> u32 {
        let (root, first_face) = (self.nodes.len() as u32, self.faces.len() as u32);
        let Hierarchy { nodes, faces } = Hierarchy::new(mesh.vertices(), mesh.triangles());
        self.nodes.extend(nodes.into_iter().map(|node| Node {
            low: node.low - margin,
            after: node.after + root,
            high: node.high + margin,
            face: node.face.saturating_add(first_face),
        }));
        self.faces.extend(faces.into_iter().map(|[a, b, c]: [Vec3; 3]| {
            let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize().as_vec3();
            [a, b, c, normal].map(|vector| vector.extend(0.0))
        }));
        root
    }
}
