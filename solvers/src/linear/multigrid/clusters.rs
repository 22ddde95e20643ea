//! Clusters by furthest-point sampling. Distance runs along the matrix's links, so a cluster
//! never joins two limbs across a gap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use passflow_core::Lists;

/// The cluster of a node that is left out.
pub(super) const NO_CLUSTER: u32 = u32::MAX;

pub(super) struct Clusters {
    pub count: usize,
    pub of_node: Vec<u32>,
}

/// Splits the nodes into `wanted` clusters, or more if they fall into more separate pieces.
/// `coupled` lists each node first, then its neighbours; a node with none is left out.
pub(super) fn sample(coupled: &Lists<u32>, centres: &[DVec3], wanted: usize) -> Clusters {
    let is_member = |node: usize| coupled[node].len() > 1;
    let mut of_node = vec![NO_CLUSTER; coupled.len()];
    let mut distances = vec![f32::INFINITY; coupled.len()];
    // The bits of a distance order as the distance does. Distances only fall, so an entry that
    // has gone stale is put right when it comes to the top.
    let members = (0..coupled.len()).filter(|&node| is_member(node));
    let mut furthest: BinaryHeap<_> =
        members.map(|node| (f32::INFINITY.to_bits(), Reverse(node))).collect();
    let mut front = BinaryHeap::new();
    let mut count = 0;
    let length = link_lengths(coupled, centres);
    while let Some((bits, Reverse(seed))) = furthest.pop() {
        if bits != distances[seed].to_bits() {
            furthest.push((distances[seed].to_bits(), Reverse(seed)));
            continue;
        }
        if distances[seed] == 0.0 || (count >= wanted && distances[seed].is_finite()) {
            break;
        }
        distances[seed] = 0.0;
        front.push(Reverse((0, seed)));
        while let Some(Reverse((bits, node))) = front.pop() {
            if bits != distances[node].to_bits() {
                continue;
            }
            of_node[node] = count as u32;
            for other in coupled[node][1..].iter().map(|&other| other as usize) {
                let distance = distances[node] + length(node, other);
                if distance < distances[other] && is_member(other) {
                    distances[other] = distance;
                    front.push(Reverse((distance.to_bits(), other)));
                }
            }
        }
        count += 1;
    }
    Clusters { count, of_node }
}

/// Lengths in units of the links nearby, so that a graded mesh gets clusters of even counts.
fn link_lengths(coupled: &Lists<u32>, centres: &[DVec3]) -> impl Fn(usize, usize) -> f32 {
    let mean_length = |(nodes, centre): (&[u32], &DVec3)| {
        let lengths = nodes[1..].iter().map(|&other| centre.distance(centres[other as usize]));
        lengths.sum::<f64>() / (nodes.len() - 1).max(1) as f64
    };
    let means: Vec<f64> = coupled.iter().zip(centres).map(mean_length).collect();
    move |a, b| match centres[a].distance(centres[b]) {
        0.0 => 1.0,
        length => (2.0 * length / (means[a] + means[b])) as f32,
    }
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
