//! The energy of linear fabric, straight from its pattern coordinates.

use passflow::glam::{DVec2, DVec3};

/// A triangle's place in the pattern, and in space.
pub type Corners = [(DVec2, DVec3); 3];

fn area_and_threads([(a, x), (b, y), (c, z)]: Corners) -> (f64, DVec3, DVec3) {
    let twice_area = (b - a).perp_dot(c - a);
    let weft = (x * (b.y - c.y) + y * (c.y - a.y) + z * (a.y - b.y)) / twice_area;
    let warp = (x * (c.x - b.x) + y * (a.x - c.x) + z * (b.x - a.x)) / twice_area;
    (twice_area.abs() / 2.0, weft, warp)
}

/// With these stiffnesses in weft, warp and shear.
pub fn woven_energy(corners: Corners, stiffnesses: DVec3) -> f64 {
    let (area, weft, warp) = area_and_threads(corners);
    let strain = DVec3::new(weft.length() - 1.0, warp.length() - 1.0, weft.dot(warp));
    0.5 * area * stiffnesses.dot(strain * strain)
}

/// Of a spring along each side, with the modulus that such a fabric has in that direction.
pub fn spring_energy(corners: Corners, stiffnesses: DVec3) -> f64 {
    let of_side = |side: usize| {
        let ((a, x), (b, y)) = (corners[side], corners[(side + 1) % 3]);
        let DVec2 { x: cos, y: sin } = (b - a).normalize();
        let compliance = DVec3::new(cos.powi(4), sin.powi(4), (cos * sin).powi(2)) / stiffnesses;
        (x.distance(y) / a.distance(b) - 1.0).powi(2) / compliance.element_sum()
    };
    0.5 * area_and_threads(corners).0 * (0..3).map(of_side).sum::<f64>()
}
