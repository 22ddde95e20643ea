//! How far inward each vertex can be projected, without layers that cross or leave the body.

use glam::Vec3;
use passflow_core::Lists;
use passflow_core::mesh::{Hierarchy, Solid};

/// A vertex goes at most this share of the way to the far side.
const SHARE_OF_THICKNESS: f32 = 0.45;
/// A smoothed normal must keep this cosine with the triangles around it.
const LEAST_COSINE: f32 = 0.35;
const MAX_SMOOTHING_ROUNDS: f32 = 20.0;
/// A triangle of an inner layer must keep this share of its area.
const LEAST_AREA: f32 = 0.05;
/// Each round of repair leaves this share of an offender's depth.
const SHRINKING: f32 = 0.7;
/// A surface that crosses itself would go on offending for ever.
const MAX_REPAIR_ROUNDS: usize = 14;

/// What lies under each vertex.
pub(super) struct Beneath {
    normals: Vec<Vec3>,
    /// The way to the far side, in m.
    pub thicknesses: Vec<f32>,
}

impl Beneath {
    /// For layers that go about this many `edges` deep. No thickness is over `reach`.
    pub fn new(solid: &Solid, edges: f32, reach: f32) -> Self {
        let normals = normals(solid, (edges * edges).min(MAX_SMOOTHING_ROUNDS) as usize);
        let thickness = |(vertex, (&point, &normal)): (u32, (&Vec3, &Vec3))| {
            let crossings = solid.hierarchy.crossings(point, point - normal * reach);
            let others = crossings.iter().filter(|it| !solid.closed[it.face].contains(&vertex));
            reach * others.map(|it| it.share as f32).fold(1.0, f32::min)
        };
        let thicknesses =
            (0..).zip(solid.surface.vertices().iter().zip(&normals)).map(thickness).collect();
        Self { normals, thicknesses }
    }
}

/// For each vertex, the way to its place in the innermost layer, at most `depth` long.
pub(super) fn inward_offsets(
    solid: &Solid,
    beneath: &Beneath,
    depth: f32,
    layers: usize,
) -> Vec<Vec3> {
    let points = solid.surface.vertices();
    let limited =
        |(normal, thickness): (&Vec3, &f32)| -normal * depth.min(SHARE_OF_THICKNESS * thickness);
    let mut offsets: Vec<Vec3> =
        beneath.normals.iter().zip(&beneath.thicknesses).map(limited).collect();
    for round in (0..=MAX_REPAIR_ROUNDS).filter(|_| layers > 1) {
        let is_outside = |vertex: usize| {
            (1..layers).any(|layer| {
                !solid.holds(points[vertex] + offsets[vertex] * layer as f32 / (layers - 1) as f32)
            })
        };
        let mut offends: Vec<bool> = (0..points.len()).map(is_outside).collect();
        let is_last = round == MAX_REPAIR_ROUNDS;
        if !is_last {
            folded(solid, &offsets)
                .chain(crossed(solid, &offsets))
                .for_each(|it| offends[it as usize] = true);
        }
        if !offends.contains(&true) {
            break;
        }
        let offenders = offsets.iter_mut().zip(offends).filter(|(_, offends)| *offends);
        offenders.for_each(|(offset, _)| *offset *= if is_last { 0.0 } else { SHRINKING });
    }
    offsets
}

/// Outward, and smoothed so that neighbours' ways do not meet at once under small bumps.
fn normals(solid: &Solid, smoothing_rounds: usize) -> Vec<Vec3> {
    let (points, fans) = (solid.surface.vertices(), solid.surface.fans());
    let sides = |vertex: usize| {
        fans[vertex]
            .iter()
            .map(move |far| far.map(|at| (points[at as usize] - points[vertex]).normalize()))
    };
    let facing: Lists<Vec3> = (0..points.len())
        .map(|vertex| sides(vertex).map(|[a, b]| a.cross(b).normalize_or_zero()))
        .collect();
    let most_averted = |vertex: usize, normal: Vec3| {
        facing[vertex]
            .iter()
            .copied()
            .min_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)))
            .unwrap_or(normal)
    };
    let first_normal = |vertex: usize| {
        let weighted =
            sides(vertex).zip(&facing[vertex]).map(|([a, b], normal)| normal * a.angle_between(b));
        let mean = weighted.sum::<Vec3>().normalize_or(Vec3::Y);
        // At a sharp saddle the mean can point through one of the triangles.
        let clearance = |normal: Vec3| most_averted(vertex, normal).dot(normal);
        let (mut normal, mut best) = (mean, mean);
        for step in (2..100).take_while(|_| clearance(mean) < LEAST_COSINE) {
            normal = (normal + most_averted(vertex, normal) / step as f32).normalize();
            best = if clearance(normal) > clearance(best) { normal } else { best };
        }
        best
    };
    (0..smoothing_rounds).fold(
        (0..points.len()).map(first_normal).collect(),
        |normals: Vec<Vec3>, _| {
            let smoothed = |(vertex, &own): (usize, &Vec3)| {
                let mean = (own
                    + fans[vertex].iter().map(|far| normals[far[0] as usize]).sum::<Vec3>())
                .normalize_or(own);
                if most_averted(vertex, mean).dot(mean) > LEAST_COSINE { mean } else { own }
            };
            normals.iter().enumerate().map(smoothed).collect()
        },
    )
}

/// The corners of the triangles that turn over, or nearly vanish, on their way in.
fn folded(solid: &Solid, offsets: &[Vec3]) -> impl Iterator<Item = u32> {
    let is_folded = |face: &&[u32; 3]| {
        let area_at = |share: f32| {
            let [a, b, c] =
                face.map(|at| solid.surface.vertices()[at as usize] + offsets[at as usize] * share);
            (b - a).cross(c - a)
        };
        let outer = area_at(0.0);
        let keeps_facing = |inner: Vec3, axis: Vec3| {
            outer.dot(axis) <= 0.0 || inner.dot(axis) > LEAST_AREA * outer.dot(axis)
        };
        let axes = face.iter().map(|&at| -offsets[at as usize]).chain([outer]);
        !axes.into_iter().all(|axis| {
            [0.25, 0.5, 0.75, 1.0].iter().all(|&share| keeps_facing(area_at(share), axis))
        })
    };
    solid.surface.triangles().iter().filter(is_folded).flatten().copied()
}

/// The vertices where the innermost layer passes through itself or through the surface.
fn crossed(solid: &Solid, offsets: &[Vec3]) -> Vec<u32> {
    let (points, triangles) = (solid.surface.vertices(), solid.surface.triangles());
    let inner: Vec<_> = points.iter().zip(offsets).map(|(point, offset)| point + offset).collect();
    let (hierarchy, sides, mut offenders) =
        (Hierarchy::new(&inner, triangles), solid.surface.sides(), Vec::new());
    for ends in sides.edges.iter().map(|edge| sides.ends[edge[0] as usize]) {
        let through = |faces: &Hierarchy, places: &[Vec3]| {
            faces.crossings(places[ends[0] as usize], places[ends[1] as usize])
        };
        let hit = through(&hierarchy, &inner).into_iter().map(|it| triangles[it.face]);
        for face in hit.filter(|face| !ends.iter().any(|end| face.contains(end))) {
            offenders.extend(face.into_iter().chain(ends));
        }
        if !through(&solid.hierarchy, &inner).is_empty() {
            offenders.extend(ends);
        }
        offenders.extend(through(&hierarchy, points).iter().flat_map(|it| triangles[it.face]));
    }
    offenders
}
