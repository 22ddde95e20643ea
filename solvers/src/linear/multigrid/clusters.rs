//! Clusters by furthest-point sampling. Distance runs along the matrix's links, so a cluster
//! never joins two limbs across a gap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::repeat_n;

use passflow_core::Lists;

use super::basis::Geometry;

/// The cluster of a node that is left out.
pub(super) const NO_CLUSTER: u32 = u32::MAX;

/// The nodes that share an entry in the search for the furthest.
const BLOCK: usize = 32;

/// A link joins two materials if the stiffness at one end is this many times that at the other.
const CONTRAST: f32 = 3.0;
/// It then counts as this many times as long, so each material gets seeds and keeps its own nodes.
/// Cutting it would leave a speckled body with no coarse level to speak of.
const DETOUR: f32 = 30.0;

#[derive(Debug)]
pub(super) struct Clusters {
    pub count: usize,
    pub of_node: Vec<u32>,
}

impl Clusters {
    /// The cluster of each row, and the rows of each cluster.
    pub fn rows(&self, node_rows: usize) -> (Vec<u32>, Lists<u32>) {
        let parents: Vec<u32> =
            self.of_node.iter().flat_map(|&it| repeat_n(it, node_rows)).collect();
        let members = parents.iter().copied().zip(0..).filter(|&(parent, _)| parent != NO_CLUSTER);
        let children = Lists::group(self.count, members);
        (parents, children)
    }

    /// Gives each loose part of the `suspect` clusters, but the first, a new one. Returns the cluster
    /// that each of those came from.
    pub fn separate(&mut self, coupled: &Lists<u32>, suspect: &[u32]) -> Vec<u32> {
        let (members, mut origins) = (self.rows(1).1, Vec::new());
        let mut is_reached = vec![false; coupled.len()];
        for &cluster in suspect {
            for (order, &seed) in members[cluster as usize].iter().enumerate() {
                if std::mem::replace(&mut is_reached[seed as usize], true) {
                    continue;
                }
                let part = if order == 0 { cluster } else { (self.count + origins.len()) as u32 };
                origins.extend((order > 0).then_some(cluster));
                let mut front = vec![seed];
                while let Some(node) = front.pop() {
                    self.of_node[node as usize] = part;
                    front.extend(coupled[node as usize].iter().filter(|&&other| {
                        self.of_node[other as usize] == cluster
                            && !std::mem::replace(&mut is_reached[other as usize], true)
                    }));
                }
            }
        }
        self.count += origins.len();
        origins
    }
}

/// Splits the nodes into `wanted` clusters, or more if they fall into more separate pieces.
/// `coupled` lists each node first, then its neighbours; a node with none is left out.
pub(super) fn sample(coupled: &Lists<u32>, geometry: &Geometry, wanted: usize) -> Clusters {
    let links = links(coupled, geometry);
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
fn links(
    coupled: &Lists<u32>,
    Geometry { centres, stiffnesses, .. }: &Geometry,
) -> Lists<(u32, f32)> {
    let mut links: Lists<(u32, f32)> = (coupled.iter().zip(centres))
        .map(|(nodes, centre)| {
            nodes[1..].iter().map(|&to| (to, centre.distance(centres[to as usize]) as f32))
        })
        .collect();
    let mean = |links: &[(u32, f32)]| {
        links.iter().map(|link| link.1).sum::<f32>() / links.len().max(1) as f32
    };
    let means: Vec<f32> = links.iter().map(mean).collect();
    for ((ends, own), &stiffness) in links.starts.windows(2).zip(&means).zip(stiffnesses) {
        for (other, length) in &mut links.items[ends[0] as usize..ends[1] as usize] {
            *length =
                if *length > 0.0 { 2.0 * *length / (own + means[*other as usize]) } else { 1.0 };
            let beyond = stiffnesses[*other as usize];
            if stiffness.max(beyond) > CONTRAST * stiffness.min(beyond) {
                *length *= DETOUR;
            }
        }
    }
    links
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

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
        let place = |(node, y): (u32, i32)| Vec3::new(0.01 * node as f32, y as f32, 0.0);
        let points: Vec<_> = (0..).zip(heights).map(place).collect();
        let centres = Geometry::of_points(&points, None, 1);
        assert_eq!(
            sample(&coupled, &centres, 3).of_node,
            [0, 0, 0, 0, 2, 2, 2, 2, 1, 1, NO_CLUSTER]
        );
        assert_eq!(sample(&coupled, &centres, 1).count, 2);
        assert_eq!(sample(&coupled, &centres, 99).count, 10);

        let stiffnesses = [1, 1, 9, 9, 9, 9, 9, 9, 1, 1, 1].map(|it: u8| it.into());
        let two_materials = Geometry::of_points(&points, Some(&stiffnesses), 1);
        assert_eq!(sample(&coupled, &two_materials, 3).of_node[..8], [0, 0, 2, 2, 2, 2, 2, 2]);
    }
}
