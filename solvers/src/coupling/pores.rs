//! Samples of the closed solids' surfaces, at which a liquid looks for gaps to seep into.

use glam::{Vec2, Vec3};

use super::records::{Pore, Site};
use super::swelling::area_of;

/// The side of the square that a pore stands for, in spacings.
const SIDE: f32 = 1.25;
/// About the most that a solid has.
const MOST: f32 = 4096.0;

/// Spreads pores evenly over a solid's `triangles`, of which the first has the number `first`.
pub(super) fn pores(triangles: &[[Vec3; 3]], first: usize, spacing: f32) -> Vec<Pore> {
    let wanted = (SIDE * spacing).powi(2).max(triangles.iter().map(area_of).sum::<f32>() / MOST);
    let (mut pores, mut area) = (Vec::new(), 0.0);
    for (triangle, corners) in (first as u32..).zip(triangles) {
        let parts = (area_of(corners) / wanted).sqrt().ceil().max(1.0);
        for place in centres(parts as u32) {
            // Small triangles share a pore.
            area += area_of(corners) / parts.powi(2);
            if area > wanted / 4.0 {
                let site = Site { triangle, second: place.x, third: place.y };
                pores.push(Pore { site, area: std::mem::take(&mut area) });
            }
        }
    }
    pores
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
