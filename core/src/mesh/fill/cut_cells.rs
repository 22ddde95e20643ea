//! How much of a solid each tet holds, and where.
//!
//! The tets around a thin wall are thicker than it is. Summing their energy over the solid alone gives the wall its
//! true stiffness, as in the finite cell method of Parvizian, Düster and Rank (2007).

use glam::{DMat3, DVec3, Mat3, Vec3};

use crate::mesh::{Appendages, Moments, Solid, TetMesh, bounds};

/// The void counts as this share of the solid, so that no tet is limp.
const VOID: f64 = 3e-4;
/// It is less where it would add over this share to an appendage's stiffness in bending.
const MOST_STIFFENING: f64 = 0.01;

/// The weights of a point in a tet that no regular surface passes through.
const INNER_POINT: [f64; 4] = [0.2377, 0.2459, 0.2551, 0.2613];

/// The part of a tet that a solid fills, as a smaller tet with the same moments up to the second.
#[derive(Clone, Copy, Debug)]
pub struct CutCell {
    /// Of the tet's volume.
    pub share: f32,
    /// From the tet's centre to its own, in m.
    pub offset: Vec3,
    /// Takes the way from the tet's centre to a corner into the same of its own.
    pub spread: Mat3,
}

impl CutCell {
    /// That of a tet which is full.
    pub const WHOLE: Self = Self { share: 1.0, offset: Vec3::ZERO, spread: Mat3::IDENTITY };

    /// One for each tet of a `mesh`.
    pub fn all_of(mesh: &TetMesh, solid: &Solid, appendages: Option<Appendages>) -> Vec<Self> {
        let cubed_cell = 12.0 * mesh.volume() / mesh.tets().len() as f64;
        let most = |it: Appendages| MOST_STIFFENING * f64::from(it.thickness).powi(3) / cubed_cell;
        let void = appendages.map_or(VOID, most).clamp(VOID / 100.0, VOID);
        let of_tet =
            |tet: &[u32; 4]| Self::new(tet.map(|at| mesh.vertices()[at as usize]), solid, void);
        mesh.tets().iter().map(of_tet).collect()
    }

    /// Whether the solid in a tet with these `corners` counts for less than its void.
    pub(super) fn is_empty(corners: [Vec3; 4], solid: &Solid) -> bool {
        Self::new(corners, solid, VOID).share < 2.0 * VOID as f32
    }

    /// Seen from a point within the tet, each face of the solid adds or takes away its own shadow.
    fn new(corners: [Vec3; 4], solid: &Solid, void: f64) -> Self {
        let weighted = corners.iter().zip(INNER_POINT).map(|(at, weight)| at.as_dvec3() * weight);
        let apex = weighted.sum::<DVec3>().as_vec3();
        let from_apex = |at: Vec3| at.as_dvec3() - apex.as_dvec3();
        let (arms @ [a, b, c, d], faces) =
            (corners.map(from_apex), solid.hierarchy.faces_within(bounds(&corners)));
        let mut whole = Moments::default();
        whole.add(arms, 1.0);
        let mut filled = Moments::default();
        filled.add(arms, f64::from(solid.hierarchy.winding_number(apex)) * (1.0 - void) + void);
        for [x, y, z] in [[b, c, d], [a, d, c], [a, b, d], [a, c, b]] {
            let axes = DMat3::from_cols(x, y, z);
            let inverse = axes.inverse();
            for face in &faces {
                let polygon = within_unit_tet(face.map(|at| inverse * from_apex(at)));
                for next in 2..polygon.len() {
                    let near = [0, next - 1, next].map(|at| polygon[at]);
                    let far = near.map(|at| at / at.element_sum().max(f64::MIN_POSITIVE));
                    for ([x, y, z], sign) in [(near, 1.0), (far, -1.0)] {
                        let cone = [DVec3::ZERO, axes * x, axes * y, axes * z];
                        filled.add(cone, sign * (1.0 - void));
                    }
                }
            }
        }
        let cut_cell = Self {
            share: (filled.volume() / whole.volume()) as f32,
            offset: (filled.centre() - whole.centre()).as_vec3(),
            spread: (filled.root() * whole.root().inverse()).as_mat3(),
        };
        // Where a surface passes through itself, it may hold a place twice, or less than not at all.
        let is_sound = (void as f32 / 2.0..1.0).contains(&cut_cell.share);
        if is_sound && cut_cell.spread.is_finite() { cut_cell } else { Self::WHOLE }
    }
}

/// Clips a triangle to the tet of the origin and the three unit vectors, after Sutherland and Hodgman.
fn within_unit_tet(triangle: [DVec3; 3]) -> Vec<DVec3> {
    let planes = [(DVec3::X, 0.0), (DVec3::Y, 0.0), (DVec3::Z, 0.0), (DVec3::NEG_ONE, 1.0)];
    planes.into_iter().fold(triangle.to_vec(), |polygon, (normal, offset)| {
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [start, end] = [from, to].map(|at| normal.dot(at) + offset);
            kept.extend((start >= 0.0).then_some(from));
            kept.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
        }
        kept
    })
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::Result;
    use crate::mesh::{Shape, TriangleMesh};

    #[test]
    fn coarse_tets_hold_the_volume_and_the_thickness_of_a_slanted_plate() -> Result<()> {
        let turn = Quat::from_scaled_axis(Vec3::new(0.3, 1.0, -0.5));
        let plate = TriangleMesh::from_shape(Shape::Box(Vec3::new(1.0, 0.1, 0.8)), 3)?;
        let solid = Solid::new(&plate.mapped(|at| turn * at)?)?;
        let mesh = TetMesh::from_shape(Shape::Box(Vec3::splat(1.5)), 5)?;
        let (mut volume, mut squared_height) = (0.0, 0.0);
        for (tet, cut_cell) in mesh.tets().iter().zip(CutCell::all_of(&mesh, &solid, None)) {
            let corners = tet.map(|at| mesh.vertices()[at as usize]);
            let centre = corners.iter().sum::<Vec3>() / 4.0;
            let own = cut_cell.share * 1.5_f32.powi(3) / mesh.tets().len() as f32;
            for corner in corners {
                let point =
                    centre + cut_cell.offset + cut_cell.spread * (corner - centre) / 5_f32.sqrt();
                squared_height += own / 4.0 * point.dot(turn * Vec3::Y).powi(2);
            }
            volume += own;
        }
        let with_void = |solid: f32, cube: f32| solid + VOID as f32 * (cube - solid);
        let expected = with_void(0.08 * 0.01, 1.5_f32.powi(5)) / 12.0;
        assert!((volume / with_void(0.08, 1.5_f32.powi(3)) - 1.0).abs() < 1e-4, "{volume}");
        assert!((squared_height / expected - 1.0).abs() < 1e-4, "{squared_height}");
        Ok(())
    }
}
