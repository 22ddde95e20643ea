//! Trees of boxes over the colliders' triangles, built once in each collider's own frame.
//!
//! Nodes are stored depth first, and each knows the first node after its subtree. So a kernel
//! walks a tree without a stack.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use passflow_core::element;
use passflow_core::mesh::{TriangleMesh, bounds};

const NO_FACE: u32 = u32::MAX;

/// As in `mesh.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    low: Vec3,
    after: u32,
    high: Vec3,
    face: u32,
}
element!(Node { low, after, high, face });

/// As in `mesh.glsl`: the three corners, then the normal.
pub(crate) type Face = [Vec4; 4];

#[derive(Default)]
pub(crate) struct Hierarchies {
    pub nodes: Vec<Node>,
    pub faces: Vec<Face>,
}

impl Hierarchies {
    /// Adds a tree whose boxes are `margin` wider than their faces, and returns its root.
    pub fn add(&mut self, mesh: &TriangleMesh, is_inside_out: bool, margin: f32) -> u32 {
        let root = self.nodes.len() as u32;
        let outward = |[a, b, c]: [Vec3; 3]| if is_inside_out { [a, c, b] } else { [a, b, c] };
        self.add_subtree(&mut mesh.faces().map(outward).collect::<Vec<_>>(), margin);
        root
    }

    fn add_subtree(&mut self, faces: &mut [[Vec3; 3]], margin: f32) {
        let ((low, high), at) = (bounds(faces.as_flattened()), self.nodes.len());
        self.nodes.push(Node { low: low - margin, after: 0, high: high + margin, face: NO_FACE });
        if let [[a, b, c]] = *faces {
            let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize().as_vec3();
            self.nodes[at].face = self.faces.len() as u32;
            self.faces.push([a, b, c, normal].map(|vector| vector.extend(0.0)));
        } else {
            let (axis, half) = ((high - low).max_position(), faces.len() / 2);
            let along = |face: &[Vec3; 3]| face.iter().sum::<Vec3>()[axis];
            faces.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
            let (first, second) = faces.split_at_mut(half);
            self.add_subtree(first, margin);
            self.add_subtree(second, margin);
        }
        self.nodes[at].after = self.nodes.len() as u32;
    }
}
