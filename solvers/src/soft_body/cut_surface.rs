//! The smooth surface that a jagged cut stands for.

use std::collections::HashSet;

use glam::{Vec3, Vec4};
use passflow_core::mesh::{TET_EDGES, TetMesh};

use super::cut::Seam;

/// Rounds of averaging, which reach about four edges.
const SMOOTHING: usize = 40;

/// In edges. A vertex this near to the surface counts as on it, which saves slivers.
const SNAP: f32 = 0.02;

/// How far each vertex lies beyond that surface, toward the tets that `leave`, in edges. It is a level set, by
/// moving least squares, and stays within the elements at the `seam`, each of which is so many `parts`.
pub(super) fn heights(mesh: &TetMesh, seam: &Seam, leaves: &[bool], parts: usize) -> Vec<f32> {
    let (points, tets) = (mesh.vertices(), mesh.tets());
    let mut is_near = vec![false; tets.len() / parts];
    seam.staying.iter().chain(&seam.leaving).for_each(|&tet| is_near[tet / parts] = true);
    let near = (0..tets.len()).filter(|&tet| is_near[tet / parts]);
    let edges = Vec::from_iter(
        near.flat_map(|tet| TET_EDGES.map(|ends| ends.map(|end| tets[tet][end] as usize))),
    );
    let edge =
        edges.iter().map(|&[a, b]| points[a].distance(points[b])).sum::<f32>() / edges.len() as f32;

    // Teeth cancel in the sum of the faces' area vectors, and in that of their centres.
    let origin = points[seam.vertices[0] as usize];
    let mut sums = vec![(Vec3::ZERO, Vec4::ZERO); points.len()];
    for face in faces(mesh, seam) {
        let [a, b, c] = face.map(|at| (points[at as usize] - origin) / edge);
        let area = (b - a).cross(c - a);
        for at in face.map(|at| at as usize) {
            sums[at] =
                (sums[at].0 + area, sums[at].1 + ((a + b + c) / 3.0).extend(1.0) * area.length());
        }
    }
    let mut degrees = vec![0.0_f32; points.len()];
    edges.as_flattened().iter().for_each(|&at| degrees[at] += 1.0);
    for _ in 0..SMOOTHING * parts.isqrt() {
        let before = sums.clone();
        for &[a, b] in &edges {
            let share = 1.0 / degrees[a].max(degrees[b]);
            let (normal, centre) =
                ((before[b].0 - before[a].0) * share, (before[b].1 - before[a].1) * share);
            (sums[a], sums[b]) = (
                (sums[a].0 + normal, sums[a].1 + centre),
                (sums[b].0 - normal, sums[b].1 - centre),
            );
        }
    }

    let height = |(&point, (normal, centre)): (&Vec3, (Vec3, Vec4))| {
        let height =
            normal.normalize_or_zero().dot((point - origin) / edge - centre.truncate() / centre.w);
        if height.abs() > SNAP { height } else { 0.0 }
    };
    let mut heights = Vec::from_iter(points.iter().zip(sums).map(height));
    for tet in (0..tets.len()).filter(|&tet| !is_near[tet / parts]) {
        let side = if leaves[tet] { 1.0 } else { -1.0 };
        tets[tet]
            .iter()
            .for_each(|&at| heights[at as usize] = side * (side * heights[at as usize]).max(SNAP));
    }
    heights
}

/// Those that the two sides share, facing the leaving one.
fn faces(mesh: &TetMesh, seam: &Seam) -> Vec<[u32; 3]> {
    let boundary = |tets: &[usize]| {
        TetMesh::boundary_of(
            mesh.vertices().len(),
            &Vec::from_iter(tets.iter().map(|&it| mesh.tets()[it])),
        )
    };
    let sorted = |mut face: [u32; 3]| {
        face.sort_unstable();
        face
    };
    let others = HashSet::<_>::from_iter(boundary(&seam.leaving).into_iter().map(sorted));
    boundary(&seam.staying).into_iter().filter(|&it| others.contains(&sorted(it))).collect()
}
