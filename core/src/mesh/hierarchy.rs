//! A tree of boxes over triangles that do not move.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::bounds;
use crate::element;

/// Nodes are stored depth first, and each knows the first one after its subtree. So a walk needs no
/// stack, here or in a kernel.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// The lowest corner of its box.
    pub low: Vec3,
    /// The first node that is not below it.
    pub after: u32,
    /// The highest corner of its box.
    pub high: Vec3,
    /// The face of a leaf, and otherwise `u32::MAX`.
    pub face: u32,
}
element!(Node { low, after, high, face });

/// Triangles, with a tree to search them by.
pub struct Hierarchy {
    /// The tree, from its root.
    pub nodes: Vec<Node>,
    /// The corners of each triangle, in the order given.
    pub faces: Vec<[Vec3; 3]>,
}

/// Where a path passes through a face.
pub struct Crossing {
    /// The face.
    pub face: usize,
    /// How far along the path, from 0 to 1.
    pub share: f64,
    /// Whether it goes the way that the face's normal points.
    pub is_outward: bool,
}

impl Hierarchy {
    /// The tree over the `triangles` of these `vertices`.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let faces: Vec<_> = triangles.iter().map(|it| it.map(|at| vertices[at as usize])).collect();
        let mut centres: Vec<(Vec3, u32)> =
            faces.iter().map(|it| it.iter().sum()).zip(0..).collect();
        let mut hierarchy = Self { nodes: Vec::new(), faces };
        if !centres.is_empty() {
            hierarchy.add_subtree(&mut centres);
        }
        hierarchy
    }

    /// The nearest face within `reach` of `point`, and its nearest point.
    pub fn nearest(&self, point: Vec3, mut reach: f32) -> Option<(usize, Vec3)> {
        let mut nearest = None;
        self.walk(|node| {
            let is_near = point.distance_squared(point.clamp(node.low, node.high)) < reach * reach;
            if let Some(&face) = self.faces.get(node.face as usize).filter(|_| is_near) {
                let foot =
                    point + nearest_to_origin(face.map(|at| (at - point).as_dvec3())).as_vec3();
                if point.distance(foot) < reach {
                    (nearest, reach) = (Some((node.face as usize, foot)), point.distance(foot));
                }
            }
            is_near
        });
        nearest
    }

    /// The faces whose boxes meet the one between these corners.
    pub(super) fn faces_within(&self, corners: (Vec3, Vec3)) -> Vec<[Vec3; 3]> {
        self.indices_within(corners).into_iter().map(|it| self.faces[it]).collect()
    }

    /// Whether a `triangle` passes through any face.
    pub(super) fn meets(&self, triangle: [Vec3; 3]) -> bool {
        let pierces = |[a, b, c]: [Vec3; 3], face: &[Vec3; 3]| {
            [[a, b], [b, c], [c, a]].into_iter().any(|ends| crossing(ends, face).is_some())
        };
        let faces = self.faces_within(bounds(&triangle));
        faces.iter().any(|&face| pierces(triangle, &face) || pierces(face, &triangle))
    }

    fn indices_within(&self, (low, high): (Vec3, Vec3)) -> Vec<usize> {
        let mut found = Vec::new();
        self.walk(|node| {
            let meets = node.low.cmple(high).all() && low.cmple(node.high).all();
            found.extend(Some(node.face as usize).filter(|&it| meets && it < self.faces.len()));
            meets
        });
        found
    }

    /// Each crossing of the straight path between two points, in no order.
    pub fn crossings(&self, start: Vec3, end: Vec3) -> Vec<Crossing> {
        let (ends, start, path) =
            ([start, end], start.as_dvec3(), end.as_dvec3() - start.as_dvec3());
        let slowness = DVec3::select(path.cmpeq(DVec3::ZERO), DVec3::splat(1e100), path.recip());
        let mut crossings = Vec::new();
        self.walk(|node| {
            let [low, high] = [node.low, node.high].map(|at| (at.as_dvec3() - start) * slowness);
            let meets =
                low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(1.0) + 1e-9;
            let face = self.faces.get(node.face as usize).filter(|_| meets);
            if let Some((share, is_outward)) = face.and_then(|face| crossing(ends, face)) {
                crossings.push(Crossing { face: node.face as usize, share, is_outward });
            }
            meets
        });
        crossings
    }

    /// The faces that pass through others, with repeats. Those that merely touch do not count.
    pub fn crossed_faces(&self) -> Vec<usize> {
        const MARGIN: f64 = 1e-3;
        let mut crossed = Vec::new();
        for (own, &[a, b, c]) in self.faces.iter().enumerate() {
            for other in self.indices_within(bounds(&[a, b, c])) {
                let face = &self.faces[other];
                let is_through = |ends: &[Vec3; 2]| {
                    !ends.iter().any(|it| face.contains(it))
                        && crossing(*ends, face)
                            .is_some_and(|it| (MARGIN..1.0 - MARGIN).contains(&it.0))
                };
                if [[a, b], [b, c], [c, a]].iter().any(is_through) {
                    crossed.extend([own, other]);
                }
            }
        }
        crossed
    }

    /// How many times closed faces wind around `point`: 1 inside a solid, and 0 outside.
    pub fn winding_number(&self, point: Vec3) -> i32 {
        let Some(whole) = self.nodes.first().filter(|it| point == point.clamp(it.low, it.high))
        else {
            return 0;
        };
        // Askew, so that it does not run through an edge of a regular mesh.
        let ray = Vec3::new(0.267_31, 0.887_17, 0.377_53) * 1.1 * whole.low.distance(whole.high);
        self.crossings(point, point + ray).iter().map(|it| if it.is_outward { 1 } else { -1 }).sum()
    }

    /// Visits the root, and the children of each node for which `enter` holds.
    fn walk(&self, mut enter: impl FnMut(&Node) -> bool) {
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            at = if enter(node) { at + 1 } else { node.after as usize };
        }
    }

    fn add_subtree(&mut self, centres: &mut [(Vec3, u32)]) -> Node {
        let at = self.nodes.len();
        self.nodes.push(Node::zeroed());
        let (low, high, face) = if let [(_, face)] = *centres {
            let (low, high) = bounds(&self.faces[face as usize]);
            (low, high, face)
        } else {
            let points = centres.iter().map(|(centre, _)| *centre);
            let spread =
                points.clone().fold(Vec3::MIN, Vec3::max) - points.fold(Vec3::MAX, Vec3::min);
            let (axis, half) = (spread.max_position(), centres.len() / 2);
            centres.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            let (first, second) = centres.split_at_mut(half);
            let (first, second) = (self.add_subtree(first), self.add_subtree(second));
            (first.low.min(second.low), first.high.max(second.high), u32::MAX)
        };
        self.nodes[at] = Node { low, after: self.nodes.len() as u32, high, face };
        self.nodes[at]
    }
}

/// The `share` and `is_outward` of a [`Crossing`].
fn crossing([start, end]: [Vec3; 2], face: &[Vec3; 3]) -> Option<(f64, bool)> {
    let [a, b, c, path] =
        [face[0], face[1], face[2], end].map(|at| at.as_dvec3() - start.as_dvec3());
    let turns = DVec3::new(a.cross(b).dot(path), b.cross(c).dot(path), c.cross(a).dot(path));
    let (share, is_outward) = (a.cross(b).dot(c) / turns.element_sum(), turns.min_element() > 0.0);
    ((is_outward || turns.max_element() < 0.0) && (0.0..=1.0).contains(&share))
        .then_some((share, is_outward))
}

fn nearest_to_origin([a, b, c]: [DVec3; 3]) -> DVec3 {
    let (normal, sides) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if sides.iter().all(|(from, to)| from.cross(*to).dot(normal) > 0.0) {
        return a.project_onto(normal);
    }
    let on_side = |(from, to): (DVec3, DVec3)| {
        from.lerp(to, (from.dot(from - to) / from.distance_squared(to).max(1e-300)).clamp(0.0, 1.0))
    };
    let nearer = |best: DVec3, next: DVec3| {
        if next.length_squared() < best.length_squared() { next } else { best }
    };
    sides.map(on_side).into_iter().fold(a, nearer)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Result;
    use crate::mesh::{Shape, TriangleMesh};

    #[test]
    fn distances_and_insides_match_a_boxs_closed_form() -> Result<()> {
        let cube = TriangleMesh::from_shape(Shape::Box(Vec3::splat(2.0)), 5)?;
        let hierarchy = Hierarchy::new(cube.vertices(), cube.triangles());
        for index in 0..1000 {
            let point =
                Vec3::new((index % 10) as f32, (index / 10 % 10) as f32, (index / 100) as f32)
                    * 0.4
                    - 1.7;
            let beyond = point.abs() - 1.0;
            let exact = beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0);
            let found =
                hierarchy.nearest(point, 9.0).map_or(f32::NAN, |(_, foot)| foot.distance(point));
            assert!((found - exact.abs()).abs() < 1e-6, "{point}");
            assert_eq!(hierarchy.winding_number(point), i32::from(exact < 0.0), "{point}");
        }
        Ok(())
    }
}
