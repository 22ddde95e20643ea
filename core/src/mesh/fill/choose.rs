//! Which of the lattice's tets stand for a solid.

use glam::Vec3;

use super::Fit;
use super::lattice::Lattice;
use crate::Lists;
use crate::mesh::{Solid, roots};

/// In cells. A node this far inside is deep: its tets can all be pressed to the surface and stay sound.
const DEEP: f32 = 0.25;
/// In cells. Surface that is further than this from any deep node is thin.
const THIN: f32 = 1.1;
/// The points that are tested along a cell's length of surface.
const SAMPLES: f32 = 4.0;

/// What of the solid a tet holds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Holds {
    NoSurface,
    Surface,
    ThinSurface,
}

/// The tets around deep nodes and over thin parts, or all that touch it, and any more that it takes to join them firmly.
pub(super) fn tets(lattice: &Lattice, solid: &Solid, fit: Fit) -> Vec<[u32; 4]> {
    let positions = || (0..lattice.node_count()).map(|node| lattice.position(node));
    let is_inside: Vec<bool> = positions().map(|at| solid.holds(at)).collect();
    let is_clear = |at| solid.hierarchy.nearest(at, DEEP * lattice.spacing).is_none();
    let is_deep: Vec<bool> =
        positions().zip(&is_inside).map(|(at, &is_inside)| is_inside && is_clear(at)).collect();

    let mut held = vec![Holds::NoSurface; 6 * is_deep.len()];
    for point in
        solid.hierarchy.faces.iter().flat_map(|&face| samples(face, lattice.spacing / SAMPLES))
    {
        let is_near = |node: u32| {
            is_deep[node as usize]
                && lattice.position(node).distance(point) < THIN * lattice.spacing
        };
        let held = &mut held[lattice.tet_at(point) as usize];
        if *held < Holds::ThinSurface {
            *held = if lattice.nodes_near(point).any(is_near) {
                Holds::Surface
            } else {
                Holds::ThinSurface
            };
        }
    }

    let touching = lattice.tets().filter_map(|tet| {
        let (corners, held) = (lattice.corners(tet), held[tet as usize]);
        let has = |flags: &[bool]| corners.iter().any(|&node| flags[node as usize]);
        (held > Holds::NoSurface || has(&is_inside))
            .then(|| (corners, fit == Fit::Outside || held == Holds::ThinSurface || has(&is_deep)))
    });
    let (tets, is_chosen) = touching.unzip();
    let mut choice = Choice::new(is_deep.len(), tets, is_chosen);
    while choice.brace_joints() || choice.reach_from_islands() {}
    choice.chosen().collect()
}

/// Points over a triangle, at most `spacing` apart.
fn samples(mut face: [Vec3; 3], spacing: f32) -> impl Iterator<Item = Vec3> {
    // Rows run along the shortest side, so that a sliver has few points.
    let opposite = Vec3::from([0, 1, 2].map(|at| face[(at + 1) % 3].distance(face[(at + 2) % 3])));
    face.rotate_left(opposite.min_position());
    let [tip, left, right] = face;
    let shares = move |length: f32| {
        let steps = (length / spacing).ceil().max(1.0);
        (0..=steps as u32).map(move |step| step as f32 / steps)
    };
    shares(opposite.max_element()).flat_map(move |down| {
        let (from, to) = (tip.lerp(left, down), tip.lerp(right, down));
        shares(from.distance(to)).map(move |across| from.lerp(to, across))
    })
}

/// A choice among the tets that touch the solid.
struct Choice {
    tets: Vec<[u32; 4]>,
    is_chosen: Vec<bool>,
    /// The tets around each node.
    stars: Lists<u32>,
}

impl Choice {
    fn new(node_count: usize, tets: Vec<[u32; 4]>, is_chosen: Vec<bool>) -> Self {
        let uses = (0..).zip(&tets).flat_map(|(tet, corners)| corners.map(|node| (node, tet)));
        Self { stars: Lists::group(node_count, uses), tets, is_chosen }
    }

    fn chosen(&self) -> impl Iterator<Item = [u32; 4]> {
        self.tets
            .iter()
            .zip(&self.is_chosen)
            .filter_map(|(&tet, &is_chosen)| is_chosen.then_some(tet))
    }

    /// Fills in around each node whose tets meet only at it or along an edge, where they would
    /// swing freely. Returns whether that added any.
    fn brace_joints(&mut self) -> bool {
        let is_loose = |node: &usize| {
            let chosen = self.stars[*node].iter().filter(|&&tet| self.is_chosen[tet as usize]);
            let star: Vec<_> = chosen.map(|&tet| self.tets[tet as usize]).collect();
            let share_a_face = |&[a, b]: &[u32; 2]| {
                star[a as usize].iter().filter(|it| star[b as usize].contains(it)).count() == 3
            };
            let pairs = (0..star.len() as u32).flat_map(|a| (0..a).map(move |b| [a, b]));
            star.len() < self.stars[*node].len()
                && roots(star.len(), pairs.filter(share_a_face)).iter().any(|&root| root != 0)
        };
        self.fill_around((0..self.stars.len()).filter(is_loose).collect())
    }

    /// Grows each piece that has come apart from a larger one. Returns whether that added any.
    fn reach_from_islands(&mut self) -> bool {
        let count = self.stars.len();
        let (whole, parts) = (roots(count, self.tets.iter().copied()), roots(count, self.chosen()));
        let (mut sizes, mut largest) = (vec![0; count], vec![(0, 0); count]);
        parts.iter().for_each(|&part| sizes[part as usize] += 1);
        for (part, &size) in sizes.iter().enumerate() {
            largest[whole[part] as usize] = largest[whole[part] as usize].max((size, part as u32));
        }
        let is_apart = |&node: &usize| {
            sizes[parts[node] as usize] > 1 && parts[node] != largest[whole[node] as usize].1
        };
        self.fill_around((0..count).filter(is_apart).collect())
    }

    fn fill_around(&mut self, nodes: Vec<usize>) -> bool {
        let around = nodes.into_iter().flat_map(|node| &self.stars[node]);
        around.filter(|&&tet| !std::mem::replace(&mut self.is_chosen[tet as usize], true)).count()
            > 0
    }
}
