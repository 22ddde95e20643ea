//! Slow and certain geometry of closed surfaces.

use passflow::glam::{DVec3, Vec3};

/// From the solid angles of the triangles (Van Oosterom and Strackee 1983).
pub fn winding_number(vertices: &[Vec3], triangles: &[[u32; 3]], point: Vec3) -> f64 {
    let half_angle = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|at| (vertices[at as usize] - point).as_dvec3().normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f64>() / std::f64::consts::TAU
}

/// The least and the greatest dihedral angle of any tet, in degrees.
pub fn dihedral_range(vertices: &[Vec3], tets: &[[u32; 4]]) -> (f64, f64) {
    let orders =
        [[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 1, 2], [1, 2, 0, 3], [1, 3, 0, 2], [2, 3, 0, 1]];
    let angles = tets.iter().flat_map(|tet| {
        orders.map(|order| {
            let [a, b, c, d]: [DVec3; 4] =
                order.map(|corner| vertices[tet[corner] as usize].as_dvec3());
            (b - a).cross(c - a).angle_between((b - a).cross(d - a)).to_degrees()
        })
    });
    angles.fold((180.0, 0.0), |(least, most), angle| (angle.min(least), angle.max(most)))
}
