//! Clusters by furthest-point sampling. Distance runs along the matrix's links, so a cluster
//! never joins two limbs across a gap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use passflow_core::Lists;

/// The cluster of a node that is left out.
pub(super) const NO_CLUSTER: u32 = u32::MAX;

/// The nodes that share an entry in the search for the furthest.
const BLOCK: usize = 32;

pub(super) struct Clusters {
    pub count: usize,
    pub of_node: Vec<u32>,
}

/// Splits the nodes into `wanted` clusters, or more if they fall into more separate pieces.
/// `coupled` lists each node first, then its neighbours; a node with none is left out.
pub(super) fn sample(coupled: &Lists<u32>, centres: &[DVec3], wanted: usize) -> Clusters {
    let links = links(coupled, centres);
    let mut of_node = vec![NO_CLUSTER; coupled.len()];
    // A node that is left out starts at zero, so it is never chosen and never reached.
    let start = |nodes: &[u32]| if nodes.len() > 1 { f32::INFINITY } else { 0.0 };
    let mut distances: Vec<f32> = coupled.iter().map(start).collect();
    // Each block's greatest distance, whose bits order as it does. Distances only fall, so an
    // entry that has gone stale is put right when it comes to the top.
    let blocks = (0..coupled.len()).step_by(BLOCK);
    let mut furthest: BinaryHeap<_> = blocks.map(|first| (u32::MAX, Reverse(first))).collect();
    let mut front = BinaryHeap::new();
    let mut count = 0;
    while let Some(mut top) = furthest.peek_mut() {
        let Reverse(first) = top.1;
        let block = (first..).zip(&distances[first..]).take(BLOCK);
        let best = block.map(|(node, distance)| (distance.to_bits(), Reverse(node))).max();
        let (bits, Reverse(seed)) = best.unwrap_or_default();
        if bits != top.0 {
            top.0 = bits;
            continue;
        }
        if distances[seed] == 0.0 || (count >= wanted && distances[seed].is_finite()) {
            break;
        }
        distances[seed] = 0.0;
        front.push(Reverse((0, seed as u32)));
        while let Some(Reverse((bits, node))) = front.pop() {
            let distance = distances[node as usize];
            if bits != distance.to_bits() {
                continue;
            }
            of_node[node as usize] = count as u32;
            for &(other, length) in &links[node as usize] {
                if distance + length < distances[other as usize] {
                    distances[other as usize] = distance + length;
                    front.push(Reverse(((distance + length).to_bits(), other)));
                }
            }
        }
        count += 1;
    }
    Clusters { count, of_node }
}

/// Each node's neighbours, with their distances in units of the links nearby, so that a graded
/// mesh gets clusters of even counts.
fn links(coupled: &Lists<u32>, centres: &[DVec3]) -> Lists<(u32, f32)> {
    let mut links: Lists<(u32, f32)> = (coupled.iter().zip(centres))
        .map(|(nodes, centre)| {
            nodes[1..].iter().map(|&to| (to, centre.distance(centres[to as usize]) as f32))
        })
        .collect();
    let mean = |links: &[(u32, f32)]| {
        links.iter().map(|link| link.1).sum::<f32>() / links.len().max(1) as f32
    };
    let means: Vec<f32> = links.iter().map(mean).collect();
    for (ends, own) in links.starts.windows(2).zip(&means) {
        for (other, length) in &mut links.items[ends[0] as usize..ends[1] as usize] {
            *length =
                if *length > 0.0 { 2.0 * *length / (own + means[*other as usize]) } else { 1.0 };
        }
    }
    links
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clusters_follow_links_and_leave_out_lone_nodes() {
        // A hairpin of 8 nodes whose two arms nearly touch, a separate pair, and a lone node.
        let chain = |node: u32, ends: [u32; 2]| {
            let others = [node.wrapping_sub(1), node + 1].into_iter();
            [node].into_iter().chain(others.filter(move |n| (ends[0]..=ends[1]).contains(n)))
        };
        let ends = |node| [[0, 7], [8, 9], [10, 10]][usize::from(node > 7) + usize::from(node > 9)];
        let coupled: Lists<u32> = (0..11).map(|node| chain(node, ends(node))).collect();
        let heights = [0, 1, 2, 3, 3, 2, 1, 0, 0, 1, 0];
        let place = |(node, y): (u32, i32)| DVec3::new(0.01 * f64::from(node), y.into(), 0.0);
        let centres: Vec<_> = (0..).zip(heights).map(place).collect();
        assert_eq!(
            sample(&coupled, &centres, 3).of_node,
            [0, 0, 0, 0, 2, 2, 2, 2, 1, 1, NO_CLUSTER]
        );
        assert_eq!(sample(&coupled, &centres, 1).count, 2);
        assert_eq!(sample(&coupled, &centres, 99).count, 10);
    }
}
