//! Which triangles of a mesh meet along each edge.

use crate::Lists;

/// The sides of a mesh's triangles. Side `3 * triangle + corner` lies opposite that corner.
pub struct Sides {
    /// The sides that lie along each edge.
    pub edges: Lists<u32>,
    /// The vertices that each side runs from and to.
    pub ends: Vec<[u32; 2]>,
}

impl Sides {
    /// The sides of `triangles`, whose corners must be under `vertex_count`.
    pub fn new(vertex_count: usize, triangles: &[[u32; 3]]) -> Self {
        let ends: Vec<_> =
            triangles.iter().flat_map(|&[a, b, c]| [[b, c], [c, a], [a, b]]).collect();
        let by_lower = (0..).zip(&ends).map(|(side, &[a, b])| (a.min(b), (a.max(b), side)));
        let by_lower: Lists<(u32, u32)> = Lists::group(vertex_count, by_lower).sorted_unique();
        let edges = by_lower.iter().flat_map(|sides| sides.chunk_by(|a, b| a.0 == b.0));
        Self { edges: edges.map(|sides| sides.iter().map(|&(_, side)| side)).collect(), ends }
    }

    /// For each side, the one across its edge. Where more than two meet, they pair off in order.
    pub fn twins(&self) -> Vec<Option<usize>> {
        let mut twins = vec![None; self.ends.len()];
        for &[a, b] in self.edges.iter().flat_map(|sides| sides.as_chunks().0) {
            (twins[a as usize], twins[b as usize]) = (Some(b as usize), Some(a as usize));
        }
        twins
    }

    /// Whether two sides along one edge belong to triangles that are wound alike.
    pub fn agree(&self, a: usize, b: usize) -> bool {
        self.ends[a] != self.ends[b]
    }

    /// Whether as many sides run one way along each edge as the other.
    pub fn are_closed(&self) -> bool {
        let rises = |side: &&u32| self.ends[**side as usize].is_sorted();
        self.edges.iter().all(|sides| 2 * sides.iter().filter(rises).count() == sides.len())
    }
}
