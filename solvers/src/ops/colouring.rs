//! Colours a graph at set-up, so that the members of each colour can be updated together.

use passflow_core::Lists;

/// A colour for each node, from 0, that none of its `neighbours` has. The lists must be mutual.
pub(crate) fn colour(neighbours: &Lists<u32>) -> Vec<u32> {
    let mut colours = vec![u32::MAX; neighbours.len()];
    // For each colour, the last node that found it taken.
    let mut taken_for = Vec::new();
    for node in smallest_last(neighbours).into_iter().rev() {
        for &other in &neighbours[node] {
            if let Some(mark) = taken_for.get_mut(colours[other as usize] as usize) {
                *mark = node;
            }
        }
        let free = taken_for.iter().position(|&mark| mark != node).unwrap_or_else(|| {
            taken_for.push(node);
            taken_for.len() - 1
        });
        colours[node] = free as u32;
    }
    colours
}

/// The nodes in the order of removing, each time, the one with the fewest neighbours left.
/// Colouring in the reverse order takes few colours, and each colour costs a dispatch.
fn smallest_last(neighbours: &Lists<u32>) -> Vec<usize> {
    let mut degrees: Vec<Option<usize>> = neighbours.iter().map(|list| Some(list.len())).collect();
    let mut buckets = vec![Vec::new(); neighbours.iter().map(<[u32]>::len).max().unwrap_or(0) + 1];
    neighbours.iter().enumerate().for_each(|(node, list)| buckets[list.len()].push(node));
    let mut order = Vec::with_capacity(neighbours.len());
    let mut lowest = 0;
    while order.len() < neighbours.len() {
        match buckets[lowest].pop() {
            None => lowest += 1,
            Some(node) if degrees[node] == Some(lowest) => {
                degrees[node] = None;
                order.push(node);
                for &other in &neighbours[node] {
                    if let Some(degree) = &mut degrees[other as usize] {
                        *degree -= 1;
                        buckets[*degree].push(other as usize);
                    }
                }
                lowest = lowest.saturating_sub(1);
            }
            Some(_moved_since) => {}
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangulated_plane_takes_few_colours_and_neighbours_differ() {
        let steps = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1)];
        let around = |node: i32| {
            let places = steps.into_iter().map(move |(x, y)| (node % 20 + x, node / 20 + y));
            places
                .filter(|&(x, y)| x.min(y) >= 0 && x.max(y) < 20)
                .map(|(x, y)| (20 * y + x) as u32)
        };
        let neighbours: Lists<u32> = (0..400).map(around).collect();
        let colours = colour(&neighbours);
        assert!(colours.iter().all(|&colour| colour < 4));
        for (node, others) in neighbours.iter().enumerate() {
            assert!(others.iter().all(|&other| colours[other as usize] != colours[node]));
        }
    }
}
