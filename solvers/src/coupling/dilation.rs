//! How much a thin solid is dilated for a liquid, and what that displaces.

use std::f32::consts::PI;

use glam::{IVec3, Vec3};

use super::Wetness;
use super::records::MoverSolid;

/// In spacings, as in `crowd.glsl`.
const CROWD_DEPTH: f32 = 2.5;

/// The solid with these `triangles`. One with no `thickness` is cloth.
pub(super) fn dilated(
    triangles: &[[Vec3; 3]],
    thickness: Option<f32>,
    material: u32,
    liquid: Option<Wetness>,
) -> MoverSolid {
    let solid = MoverSolid {
        dilation: 0.0,
        displaced_share: 0.0,
        material,
        is_closed: thickness.is_some().into(),
    };
    let Some(Wetness { least_thickness: [of_closed, of_cloth], spacing, .. }) = liquid else {
        return solid;
    };
    let dilation = thickness.map_or(of_cloth, |it| of_closed - it) / 2.0;
    if dilation <= 0.0 {
        return solid;
    }
    let (area, width) =
        (triangles.iter().map(area_of).sum::<f32>(), mean_width(triangles.as_flattened()));
    // Steiner's formula for the volume within a distance of a convex body.
    let within = |r: f32| match thickness {
        Some(_) => r * (area + r * (2.0 * PI * width + r * 4.0 / 3.0 * PI)),
        None => r,
    };
    let crowd = within(dilation + CROWD_DEPTH * spacing) - within(dilation);
    MoverSolid { dilation, displaced_share: within(dilation) / crowd, ..solid }
}

pub(super) fn area_of([a, b, c]: &[Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

/// Twice the volume over the area, which is right for a plate.
pub(super) fn mean_thickness(points: &[Vec3], triangles: &[[u32; 3]]) -> f32 {
    let (mut volume, mut area) = (0.0, 0.0);
    for corners in triangles {
        let [a, b, c] = corners.map(|at| (points[at as usize] - points[0]).as_dvec3());
        volume += a.dot(b.cross(c)) / 6.0;
        area += (b - a).cross(c - a).length() / 2.0;
    }
    (2.0 * volume / area) as f32
}

/// Over the 62 directions from the middle of a block of 5³ points to half of the others.
fn mean_width(points: &[Vec3]) -> f32 {
    let width = |at: i32| {
        let way = (IVec3::new(at % 5, at / 5 % 5, at / 25) - 2).as_vec3().normalize();
        let along = points.iter().map(|it| it.dot(way));
        along.clone().fold(f32::MIN, f32::max) - along.fold(f32::MAX, f32::min)
    };
    (0..62).map(width).sum::<f32>() / 62.0
}
