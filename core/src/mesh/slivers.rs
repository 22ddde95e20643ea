//! Takes the thinnest triangles out of a surface, without opening it.

use glam::Vec3;

use super::Sides;

/// A triangle is a sliver only if it is lower than this share of its longest side.
const ASPECT: f32 = 0.05;
/// Mending one sliver can make another.
const ROUNDS: usize = 8;

/// The same surface to within `height`, with no triangle that is lower than that and thin too. A needle's
/// short side is collapsed, and a cap's long side is flipped. The points stay, though some go unused.
pub fn without_slivers(
    points: &[Vec3],
    mut triangles: Vec<[u32; 3]>,
    height: f32,
) -> Vec<[u32; 3]> {
    for _ in 0..ROUNDS {
        let flaw = |(at, &corners)| Some((at, Flaw::of(points, corners, height)?));
        let flaws = Vec::from_iter(triangles.iter().enumerate().filter_map(flaw));
        if flaws.is_empty() || flaws.len() == triangles.len() {
            break;
        }
        let twins = Sides::new(points.len(), &triangles).twins();
        let (mut merged, mut is_busy) =
            (Vec::from_iter(0..points.len() as u32), vec![false; points.len()]);
        for (at, Flaw { corner, is_needle }) in flaws {
            let [tip, from, to] = [0, 1, 2].map(|step| triangles[at][(corner + step) % 3]);
            let twin = twins[3 * at + corner];
            let beyond = twin.map_or(tip, |it| triangles[it / 3][it % 3]);
            if [tip, from, to, beyond].iter().any(|&it| is_busy[it as usize]) {
                continue;
            }
            [tip, from, to, beyond].iter().for_each(|&it| is_busy[it as usize] = true);
            if is_needle {
                merged[to as usize] = from;
            } else {
                triangles[at] = [tip, from, beyond];
                twin.iter().for_each(|it| triangles[it / 3] = [tip, beyond, to]);
            }
        }
        triangles.as_flattened_mut().iter_mut().for_each(|it| *it = merged[*it as usize]);
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    }
    triangles
}

struct Flaw {
    /// The one opposite the side that must go.
    corner: usize,
    is_needle: bool,
}

impl Flaw {
    fn of(points: &[Vec3], corners: [u32; 3], height: f32) -> Option<Self> {
        let [a, b, c] = corners.map(|at| points[at as usize]);
        let sides = Vec3::new(b.distance(c), c.distance(a), a.distance(b));
        let least = height.min(ASPECT * sides.max_element());
        let is_needle = sides.min_element() < 2.0 * least;
        let corner = if is_needle { sides.min_position() } else { sides.max_position() };
        ((b - a).cross(c - a).length() < least * sides.max_element())
            .then_some(Self { corner, is_needle })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_surface_loses_its_caps_and_needles_and_keeps_its_volume() {
        // Near the middle of an edge of a tetrahedron, then near one of its corners.
        for split in [Vec3::new(0.5, 1e-5, 0.0), Vec3::new(1e-5, 1e-5, 0.0)] {
            let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, split];
            let triangles = vec![[0, 4, 1], [1, 4, 2], [2, 4, 0], [0, 1, 3], [1, 2, 3], [2, 0, 3]];
            let mended = without_slivers(&points, triangles, 1e-3);
            assert!(Sides::new(points.len(), &mended).are_closed());
            let corners = || mended.iter().map(|it| it.map(|at| points[at as usize]));
            assert!(corners().all(|[a, b, c]| (b - a).cross(c - a).length() > 0.4));
            let volume: f32 = corners().map(|[a, b, c]| a.cross(b).dot(c)).sum();
            assert!((volume - 1.0).abs() < 1e-4, "{volume}");
        }
    }
}
