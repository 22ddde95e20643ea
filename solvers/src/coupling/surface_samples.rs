//! Samples of the closed solids' surfaces, at which a liquid looks for narrow gaps.

use glam::{Vec2, Vec3};

use super::records::{Site, SurfaceSample};

/// The side of the square that a surface sample stands for, in spacings.
const SIDE: f32 = 1.25;
/// About the most that a solid has.
const MOST: f32 = 4096.0;

/// Spreads surface samples evenly over a solid's `triangles`, of which the first has the number `first`.
pub(super) fn surface_samples(
    triangles: &[[Vec3; 3]],
    first: usize,
    spacing: f32,
) -> Vec<SurfaceSample> {
    let wanted = (SIDE * spacing).powi(2).max(triangles.iter().map(area_of).sum::<f32>() / MOST);
    let (mut surface_samples, mut area) = (Vec::new(), 0.0);
    for (triangle, corners) in (first as u32..).zip(triangles) {
        let parts = (area_of(corners) / wanted).sqrt().ceil().max(1.0);
        for place in centres(parts as u32) {
            // Small triangles share a surface sample.
            area += area_of(corners) / parts.powi(2);
            if area > wanted / 4.0 {
                let site = Site { triangle, second: place.x, third: place.y };
                surface_samples.push(SurfaceSample { site, area: std::mem::take(&mut area) });
            }
        }
    }
    surface_samples
}

/// Of the triangles that come from cutting each side into equal `parts`.
fn centres(parts: u32) -> impl Iterator<Item = Vec2> {
    let cells = (0..parts).flat_map(move |row| (0..parts - row).map(move |column| (row, column)));
    cells.flat_map(move |(row, column)| {
        let halves = 1 + u32::from(row + column + 1 < parts);
        let corner = Vec2::new(row as f32, column as f32);
        (1..=halves).map(move |half| (corner + half as f32 / 3.0) / parts as f32)
    })
}

pub(super) fn area_of([a, b, c]: &[Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}
