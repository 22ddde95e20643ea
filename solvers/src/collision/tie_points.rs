//! Where the ties between bodies take hold.

use std::collections::HashSet;

use glam::{Mat3, UVec4, Vec3, Vec4};
use passflow_core::mesh::{Embedded, Hierarchy};

use super::{Deformable, Hull};
use crate::deformable::at_vertex;

/// Some points of one body, each held to a point of another.
pub(crate) struct Tied {
    /// The index of the body that is held, and of the one that holds.
    pub bodies: [usize; 2],
    pub tie_points: Vec<TiePoint>,
}

pub(crate) struct TiePoint {
    /// Where it starts.
    pub point: Vec3,
    pub held: Embedded,
    pub anchor: Anchor,
}

#[derive(Clone, Copy)]
pub(crate) struct Anchor {
    pub foot: Embedded,
    /// From there to the point, in two sides of the first three corners' triangle and their cross product.
    pub offset: Vec3,
}

/// Each point that the body's pins could name, and the vertices that carry it.
pub(crate) fn nameable_points(body: Deformable) -> Vec<(Vec3, Embedded)> {
    let hull = body.0.hull();
    match hull.own_positions {
        Some(_) => hull.points.into_iter().zip(hull.carriers).collect(),
        None => body.0.edges().0.iter().copied().zip((0..).map(at_vertex)).collect(),
    }
}

/// Finds the anchor of a point on the nearest triangle of `body`.
pub(crate) fn anchors_on(body: Deformable) -> impl Fn(Vec3) -> Anchor + use<> {
    let Hull { points, triangles, carriers, .. } = body.0.boundary();
    let tree = Hierarchy::new(&points, &triangles);
    move |point| {
        let (face, foot) = tree.nearest(point, f32::MAX).unwrap_or((0, point));
        let [a, b, c] = triangles[face].map(|at| points[at as usize]);
        let to_sides = Mat3::from_cols(b - a, c - a, (b - a).cross(c - a)).inverse();
        let shares = to_sides * (foot - a);
        let [first, second, third] = triangles[face].map(|at| carriers[at as usize].corners.x);
        Anchor {
            foot: Embedded {
                corners: UVec4::new(first, second, third, first),
                weights: Vec4::new(1.0 - shares.x - shares.y, shares.x, shares.y, 0.0),
            },
            offset: to_sides * (point - foot),
        }
    }
}

/// For all the triangles of the `hulls`, whether each has a tied corner, or lies by one that has.
pub(super) fn triangles_at(ties: &[Tied], hulls: &[Hull]) -> Vec<bool> {
    let mut are_tied: Vec<_> = hulls.iter().map(|it| vec![false; it.triangles.len()]).collect();
    let bits = |point: Vec3| point.to_array().map(f32::to_bits);
    for Tied { bodies: [held, holder], tie_points } in ties {
        let tied: HashSet<_> = tie_points.iter().map(|tie_point| bits(tie_point.point)).collect();
        let (own, other, mut patch) = (&hulls[*held], &hulls[*holder], Vec::new());
        for (corners, is_tied) in own.triangles.iter().zip(&mut are_tied[*held]) {
            if corners.iter().any(|&at| tied.contains(&bits(own.points[at as usize]))) {
                *is_tied = true;
                patch.push(*corners);
            }
        }
        if patch.is_empty() {
            continue;
        }
        let tree = Hierarchy::new(&own.points, &patch);
        let margin = patch.iter().map(|&it| ball_around(own, it).1).fold(0.0, f32::max);
        for (&corners, is_tied) in other.triangles.iter().zip(&mut are_tied[*holder]) {
            let (centre, radius) = ball_around(other, corners);
            *is_tied |= tree.nearest(centre, radius + margin).is_some();
        }
    }
    are_tied.concat()
}

fn ball_around(hull: &Hull, corners: [u32; 3]) -> (Vec3, f32) {
    let corners = corners.map(|at| hull.points[at as usize]);
    let centre = corners.iter().sum::<Vec3>() / 3.0;
    (centre, corners.iter().map(|it| it.distance(centre)).fold(0.0, f32::max))
}
