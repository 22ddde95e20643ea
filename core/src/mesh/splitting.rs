//! Splitting tets at their edges.

use std::collections::BTreeMap;

use super::TET_EDGES;

/// Splits the tets around each edge that `is_split`, at the vertex that `add` gives once for it. An edge's lower end
/// comes first. All tets take their edges in one order, so they conform.
pub fn split_edges(
    mut left: Vec<[u32; 4]>,
    is_split: impl Fn(&[u32; 2]) -> bool,
    mut add: impl FnMut([u32; 2]) -> u32,
) -> Vec<[u32; 4]> {
    let (mut whole, mut added) = (Vec::with_capacity(left.len()), BTreeMap::new());
    while let Some(tet) = left.pop() {
        let Some(edge) = edges_of(&tet).into_iter().filter(&is_split).min() else {
            whole.push(tet);
            continue;
        };
        let middle = *added.entry(edge).or_insert_with(|| add(edge));
        left.extend(edge.map(|end| tet.map(|it| if it == end { middle } else { it })));
    }
    whole
}

/// Each with its lower end first.
pub(super) fn edges_of(tet: &[u32; 4]) -> [[u32; 2]; 6] {
    TET_EDGES.map(|ends| ends.map(|end| tet[end])).map(|[a, b]| [a.min(b), a.max(b)])
}
