//! A spanning tree for each set of bodies that joints connect, and the joints that are left to close its loops.

use std::collections::VecDeque;
use std::ops::Range;

use passflow_core::Lists;
use petgraph::unionfind::UnionFind;

pub(super) struct Link {
    pub body: usize,
    /// None for a root that floats.
    pub joint: Option<usize>,
    pub parent: Option<usize>,
    /// The first link that is not below it.
    pub after: usize,
    pub depth: usize,
}

pub(super) struct Tree {
    pub links: Range<usize>,
    pub closures: Vec<usize>,
}

/// An edge of the graph: its first side, unless that is fixed, and its second.
pub(super) type Edge = (Option<usize>, usize);

#[derive(Default)]
pub(super) struct Forest {
    /// In depth-first order.
    pub links: Vec<Link>,
    pub trees: Vec<Tree>,
}

impl Forest {
    /// The trees take the `edges` of the highest `rank` first, since those in a tree are solved exactly.
    pub fn new(bodies: usize, edges: &[Edge], rank: impl Fn(usize) -> u8) -> Self {
        let mut order = Vec::from_iter(0..edges.len());
        order.sort_by_key(|&it| std::cmp::Reverse(rank(it)));
        let (mut sets, mut spanning, mut others) = (UnionFind::new(bodies), Vec::new(), Vec::new());
        for joint in order {
            match edges[joint] {
                (Some(first), second) if sets.union(first, second) => {
                    spanning.extend([(first as u32, joint), (second as u32, joint)]);
                }
                _ => others.push(joint),
            }
        }
        let neighbours = Lists::group(bodies, spanning.into_iter());
        let of_set =
            Lists::group(bodies, others.iter().map(|&it| (sets.find(edges[it].1) as u32, it)));
        let (mut forest, mut is_planted) = (Self::default(), vec![false; bodies]);
        for &(first, second) in edges {
            let set = sets.find(second);
            if !std::mem::replace(&mut is_planted[set], true) {
                let mut closures = VecDeque::from_iter(of_set[set].iter().copied());
                let grounding = closures.iter().position(|&it| edges[it].0.is_none());
                let joint = grounding.and_then(|at| closures.remove(at));
                let root = joint.map_or(first.unwrap_or(second), |it| edges[it].1);
                let links = forest.grow((root, joint), edges, &neighbours);
                forest.trees.push(Tree { links, closures: closures.into() });
            }
        }
        forest
    }

    fn grow(
        &mut self,
        (root, joint): (usize, Option<usize>),
        edges: &[Edge],
        neighbours: &Lists<usize>,
    ) -> Range<usize> {
        let (start, mut waiting) =
            (self.links.len(), vec![Link { body: root, joint, parent: None, after: 0, depth: 1 }]);
        while let Some(link) = waiting.pop() {
            let at = self.links.len();
            let below = neighbours[link.body].iter().rev().filter(|&&it| Some(it) != link.joint);
            waiting.extend(below.map(|&joint| Link {
                body: edges[joint].0.filter(|&it| it != link.body).unwrap_or(edges[joint].1),
                joint: Some(joint),
                parent: Some(at),
                after: 0,
                depth: link.depth + 1,
            }));
            self.links.push(Link { after: at + 1, ..link });
        }
        for at in (start..self.links.len()).rev() {
            let Link { parent: Some(parent), after, .. } = self.links[at] else { continue };
            self.links[parent].after = self.links[parent].after.max(after);
        }
        start..self.links.len()
    }
}
