//! Splits a covering where appendages leave the bulk.
//!
//! A tet that held some of both would be as stiff as the bulk, and so shorten the appendage by most of a cell.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use crate::Result;
use crate::mesh::appendages::area_vector;
use crate::mesh::splitting::edges_of;
use crate::mesh::{Appendages, CutCell, Solid, TetMesh, keep_used, split_edges};

/// No edge is split nearer to its end than this share of its length.
const LEAST_SHARE: f32 = 0.04;

/// Where an edge passes through the bulk's surface.
#[derive(Clone, Copy)]
struct Plane {
    point: Vec3,
    normal: Vec3,
}

/// Splits the edges around each tet that an appendage passes through, where they leave the bulk.
pub(super) fn split(mesh: &TetMesh, solid: &Solid, appendages: Appendages) -> Result<TetMesh> {
    let surface = &solid.hierarchy;
    let ends = |edge: [u32; 2]| edge.map(|at| mesh.vertices()[at as usize]);
    let (mut planes, mut are_thin) = (BTreeMap::new(), BTreeSet::new());
    let edges = BTreeSet::from_iter(mesh.tets().iter().flat_map(edges_of));
    for &edge in &edges {
        let [from, to] = ends(edge);
        for crossing in surface.crossings(from, to) {
            let point = from.lerp(to, crossing.share as f32);
            if appendages.is_on_bulk(surface, crossing.face, point) {
                let normal = area_vector(surface.faces[crossing.face]);
                planes.insert(edge, Plane { point, normal });
            } else {
                are_thin.insert(edge);
            }
        }
    }
    // A narrow appendage may pass between a tet's edges.
    let holds_part = |tet: &&[u32; 4]| {
        let is_beyond = !edges_of(tet).iter().any(|it| planes.contains_key(it))
            && !solid.holds(mesh.vertices()[tet[0] as usize]);
        is_beyond || edges_of(tet).iter().any(|it| are_thin.contains(it))
    };
    let nodes = BTreeSet::from_iter(mesh.tets().iter().filter(holds_part).flatten());
    let around = edges.iter().filter(|edge| edge.iter().any(|it| nodes.contains(it)));

    let split_point = |&edge: &[u32; 2]| {
        let [from, to] = ends(edge);
        let distance = |it: &Plane| {
            let along = (it.point - from).dot(to - from) / from.distance_squared(to);
            it.point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
        };
        // An edge that runs into an appendage meets no face there, so the nearest of the bulk's goes on across the root.
        let plane = planes.values().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let share = (plane.point - from).dot(plane.normal) / (to - from).dot(plane.normal);
        let is_within = (LEAST_SHARE..1.0 - LEAST_SHARE).contains(&share);
        (is_within && distance(plane) < from.distance(to)).then(|| (edge, from.lerp(to, share)))
    };
    let splits = BTreeMap::from_iter(around.filter_map(split_point));
    let mut points = mesh.vertices().to_vec();
    let add = |edge| {
        points.push(splits[&edge]);
        points.len() as u32 - 1
    };
    let mut tets = split_edges(mesh.tets().to_vec(), |it| splits.contains_key(it), add);
    // What now lies wholly outside would only be crushed.
    tets.retain(|tet| !CutCell::is_empty(tet.map(|at| points[at as usize]), solid));
    TetMesh::new(keep_used(points, tets.as_flattened_mut()), tets)
}
