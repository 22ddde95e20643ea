//! What a body collides by once it has a jagged cut.
//!
//! The teeth of such a cut would lock. So contact has a copy of the tets that is split along the smooth
//! surface, and is embedded in the tets on its own side, as in the virtual node method of Molino, Bao and Fedkiw (2004).

use std::collections::BTreeSet;

use glam::{Vec3, Vec4};
use passflow_core::mesh::{Embedded, TetMesh, keep_used, split_edges};
use passflow_core::{Lists, Store};

use super::cut::Seam;
use super::cut_surface::heights;
use crate::deformable::{Exterior, Hull, KeptPoints};

/// The most that a flat seam strays from a plane, over its width.
const FLATNESS: f32 = 1e-4;

/// The rings of tets in which a point's carrier is sought.
const RINGS: usize = 3;

/// A point at rest, and the body's tet that carries it.
#[derive(Clone, Copy)]
struct Point {
    at: Vec3,
    carrier: usize,
}

pub(super) struct CutHull {
    points: Vec<Point>,
    tets: Vec<[u32; 4]>,
    boundary: Vec<[u32; 3]>,
    pub places: KeptPoints,
}

impl CutHull {
    /// What an `old` one becomes when `mesh` is parted at a `seam`. Flat cuts alone need none.
    pub fn after(
        store: &mut Store,
        old: Option<Self>,
        mesh: &TetMesh,
        (seam, leaves): (&Seam, &[bool]),
        parts: usize,
    ) -> Option<Self> {
        if old.is_none() && is_flat(mesh, &seam.vertices) {
            return None;
        }
        let stars = mesh.stars();
        let (mut points, mut tets) = old.map(|it| (it.points, it.tets)).unwrap_or_else(|| {
            let point = |(&at, star): (&Vec3, &[u32])| Point { at, carrier: star[0] as usize };
            (mesh.vertices().iter().zip(stars.iter()).map(point).collect(), mesh.tets().to_vec())
        });
        let of_vertices = heights(mesh, seam, leaves, parts);
        let height = |point: &Point| {
            let Embedded { corners, weights } = point.within(mesh);
            let all = Vec4::from(corners.to_array().map(|at| of_vertices[at as usize]));
            let height = all.dot(weights).clamp(all.min_element(), all.max_element());
            if height.abs() > 1e-3 { height } else { 0.0 }
        };
        let mut heights = Vec::from_iter(points.iter().map(height));
        tets = split_at_zero(&mut points, &heights, tets);
        heights.resize(points.len(), 0.0);

        let mut twins = vec![[None; 2]; points.len()];
        let mut parted = Vec::with_capacity(points.len());
        for tet in &mut tets {
            let sum: f32 = tet.iter().map(|&at| heights[at as usize]).sum();
            let side = if sum == 0.0 { leaves[points[tet[0] as usize].carrier] } else { sum > 0.0 };
            for corner in tet {
                *corner = *twins[*corner as usize][usize::from(side)].get_or_insert_with(|| {
                    parted.push(
                        points[*corner as usize].carried(mesh, &stars, |it| leaves[it] == side),
                    );
                    parted.len() as u32 - 1
                });
            }
        }
        let boundary = TetMesh::boundary_of(parted.len(), &tets);
        let count = BTreeSet::from_iter(boundary.as_flattened()).len();
        let places = KeptPoints {
            positions: store.zeroed("cut hull", count),
            is_stale: store.upload("hull is stale", &[1]),
        };
        Some(Self { points: parted, tets, boundary, places })
    }

    pub fn hull(&self, mesh: &TetMesh, exterior: Exterior) -> Hull {
        let mut triangles = self.boundary.clone();
        let used = keep_used(self.points.clone(), triangles.as_flattened_mut());
        Hull {
            carriers: used.iter().map(|it| it.within(mesh)).collect(),
            kept: Some(self.places),
            ..Hull::of_vertices(&Vec::from_iter(used.iter().map(|it| it.at)), triangles, exterior)
        }
    }
}

impl Point {
    fn within(&self, mesh: &TetMesh) -> Embedded {
        Embedded::new(mesh.vertices(), mesh.tets()[self.carrier], self.at)
    }

    /// With the tet nearby that holds it best, of those that `may_carry` it.
    fn carried(
        self,
        mesh: &TetMesh,
        stars: &Lists<u32>,
        may_carry: impl Fn(usize) -> bool,
    ) -> Self {
        let depth = |carrier: usize| Self { carrier, ..self }.within(mesh).weights.min_element();
        let ring = |tets: &[usize]| {
            let corners = BTreeSet::from_iter(tets.iter().flat_map(|&tet| mesh.tets()[tet]));
            let around = corners.into_iter().flat_map(|at| &stars[at as usize]);
            let mut ring = Vec::from_iter(around.map(|&tet| tet as usize));
            ring.sort_unstable();
            ring.dedup();
            ring
        };
        let mut best =
            (if may_carry(self.carrier) { depth(self.carrier) } else { f32::MIN }, self.carrier);
        let mut near = vec![self.carrier];
        for _ in 0..RINGS {
            if best.0 > -1e-4 {
                break;
            }
            near = ring(&near);
            let others = near.iter().filter(|&&it| may_carry(it)).map(|&it| (depth(it), it));
            match others.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some(found) if found.0 <= best.0 => break,
                Some(found) => (best, near) = (found, vec![found.1]),
                None => {}
            }
        }
        Self { carrier: best.1, ..self }
    }
}

/// Splits each edge where its height is zero, and the tets around it.
fn split_at_zero(points: &mut Vec<Point>, heights: &[f32], tets: Vec<[u32; 4]>) -> Vec<[u32; 4]> {
    let height = |at: u32| heights.get(at as usize).unwrap_or(&0.0);
    let add = |[a, b]: [u32; 2]| {
        let [from, to] = [a, b].map(|at| points[at as usize]);
        let at = from.at.lerp(to.at, height(a) / (height(a) - height(b)));
        points.push(Point { at, ..from });
        points.len() as u32 - 1
    };
    split_edges(tets, |&[a, b]| height(a) * height(b) < 0.0, add)
}

fn is_flat(mesh: &TetMesh, vertices: &[u32]) -> bool {
    let points = mesh.vertices();
    let arms = || vertices.iter().map(|&at| points[at as usize] - points[vertices[0] as usize]);
    let longest = |a: &Vec3, b: &Vec3| a.length_squared().total_cmp(&b.length_squared());
    let width = arms().max_by(longest).unwrap_or_default();
    let normal = arms().map(|arm| arm.cross(width)).max_by(longest).unwrap_or_default();
    arms().all(|arm| arm.dot(normal.normalize_or_zero()).abs() <= FLATNESS * width.length())
}
